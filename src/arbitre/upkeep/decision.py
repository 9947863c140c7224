"""Whether a text stays, takes new figures, or must be read again."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from decimal import localcontext
from itertools import groupby

from arbitre import checks
from arbitre.brief import Brief
from arbitre.checks.text import Text
from arbitre.text.types import EXACT
from arbitre.upkeep.account import Account
from arbitre.upkeep.changes import Changes
from arbitre.upkeep.judgements import moves
from arbitre.upkeep.swaps import Swaps
from arbitre.upkeep.types import Swap, Update
from arbitre.verdict import Evidence, Finding, Sentence, Verdict

_Draft = str | Mapping[str, str]
_Texts = Mapping[str | None, Text]
"""Parsed fields by name. The one text of a brief with no fields is under None."""


def update(
    draft: _Draft, sentences: Sequence[Sentence], before: Brief, after: Brief, *, by_hand: bool = False
) -> Update:
    """Return what becomes of a draft that was written for `before`, now that the brief is `after`.

    `sentences` is the critic's account of it. `by_hand` says that a person edited it, so that no model will read it.
    """
    with localcontext(EXACT):
        texts = {field: Text.of(text, before, field) for field, text in checks.texts_of(draft, before).items()}
        old = checks.check_parsed(draft, before, texts)
        changes = Changes(before, after)
        account = Account(sentences, old.sentences, changes, before.language, by_hand=by_hand)
        swapped, swaps, doubts = _swapped(texts, old, account, changes, after)
    draft = _with_texts(draft, swapped)
    new = checks.check_parsed(draft, after, swapped)
    if len(new.sentences) != len(old.sentences):
        # A swap moved the end of a sentence, or the fields are others, so that no account can be carried over.
        return Update("reread", draft, swaps, new.sentences, changes.names(), _is_reworded(changes), new)
    doubts |= {at for at, one in enumerate(old.sentences) if account.is_reworded(one, _evidence(one, old))}
    faults = list(_new_faults(old, new))
    doubts |= {at for at in faults if at is not None}
    pairs = zip(old.sentences, new.sentences, strict=True)
    carried = tuple(account.carried(one, other, _evidence(other, new)) for one, other in pairs)
    return Update(
        "reread" if doubts or faults else "figures" if swaps else "kept",
        draft,
        swaps,
        tuple(carried[at] for at in sorted(doubts)),
        changes.names(),
        _is_reworded(changes),
        Verdict(new.findings, new.evidence, carried),
    )


def outdated(before: Brief, after: Brief) -> list[str]:
    """Return the old wordings that `after` no longer has: each changed figure with its unit, each reworded value."""
    with localcontext(EXACT):
        return list(dict.fromkeys(Changes(before, after).outdated()))


def _swapped(
    texts: _Texts, old: Verdict, account: Account, changes: Changes, after: Brief
) -> tuple[_Texts, tuple[Swap, ...], set[int]]:
    """Return the fields that took new figures, the swaps, and the rank of each sentence that is now in doubt."""
    swapped, swaps, doubts = {}, list[Swap](), set[int]()
    moved, first = moves(changes), 0
    if not moved.kinds and not changes.pairing.unpaired:
        return {}, (), doubts
    for field, group in groupby(old.sentences, lambda one: one.field):
        sentences = list(group)
        own = Swaps(texts[field], sentences, changes, moved)
        own.held |= {at for at, one in enumerate(sentences) if account.hides_a_figure(one, own.stated[at])}
        if made := own.made(after):
            swapped[field] = made[0]
            swaps += made[1]
        doubts |= {first + at for at in own.held}
        first += len(sentences)
    return swapped, tuple(swaps), doubts


def _with_texts(draft: _Draft, texts: _Texts) -> _Draft:
    if isinstance(draft, str):
        return texts[None].source if texts else draft
    return {name: texts[name].source if name in texts else text for name, text in draft.items()}


def _is_reworded(changes: Changes) -> bool:
    return bool(changes.reworded or changes.added)


def _evidence(sentence: Sentence, verdict: Verdict) -> list[Evidence]:
    return list(filter(sentence.holds, verdict.evidence))


def _new_faults(old: Verdict, new: Verdict) -> Iterator[int | None]:
    """Yield the rank of the sentence, if it has one, of each error and each warning on a figure that is new."""
    for is_kept in (_is_error, _is_error_or_on_figure):
        had, has = (Counter(_place(one, verdict) for one in verdict.findings if is_kept(one)) for verdict in (old, new))
        yield from (rank for *_, rank in has - had)


def _is_error(finding: Finding) -> bool:
    return finding.severity == "error"


def _is_error_or_on_figure(finding: Finding) -> bool:
    return _is_error(finding) or finding.rule == "figure"


def _place(finding: Finding, verdict: Verdict) -> tuple[str, str | None, int | None]:
    """Return what a finding is known by. Its code and its message change with the facts, and its span with a swap."""
    rank = next((at for at, one in enumerate(verdict.sentences) if one.holds(finding)), None)
    return finding.rule if rank is not None else finding.code, finding.field, rank
