"""The key that a row's result is filed under, and the earlier results that a row keeps though its key has changed."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from sqlite3 import Connection
from typing import Any, NamedTuple, get_args

from arbitre.batch import verdicts
from arbitre.batch.records import load, read_row
from arbitre.batch.types import BatchRow, SheetInfo
from arbitre.brief import Brief, identity
from arbitre.brief.confidential import may_hold_secrets
from arbitre.files.sheets import Row
from arbitre.models.specs import BUILTIN, FORMER_MAIN_MODELS, MAIN_MODEL, split_level
from arbitre.serialize import digest
from arbitre.store import results, reviews
from arbitre.text.words import find_phrase
from arbitre.verdict import Sentence, Verdict
from arbitre.workshop.result import Judge, Result

CHECKED = 1
"""Stands for the models in the key of a text that is only checked. It never changes, or edits would be lost."""

Terms = tuple[Mapping[str, str], Judge] | int
"""Who wrote and judged. The round limit is left out, so that raising it for some rows does not pay again for all."""
Texts = str | Mapping[str, str] | None


class Inherited(NamedTuple):
    old: str
    new: str


def key_of(brief: str, texts: Texts, terms: Terms) -> str:
    """Return the key for a brief's identity."""
    return digest((brief, texts, terms))[:32]


def filed_names(models: Mapping[str, str]) -> list[Mapping[str, str]]:
    """Return the names that these models' texts are filed under, then those that they had under an earlier default.

    The level of thinking is left out, so that lowering it halfway through a sheet does not pay again for all.
    """
    names = {role: split_level(model)[0] for role, model in models.items()}
    is_default = "writer" in names and names["critic"] == MAIN_MODEL
    return [names, *(names | {"critic": former} for former in FORMER_MAIN_MODELS if is_default)]


def former_terms(terms: Terms) -> list[Terms]:
    """Return what these terms were under each earlier default."""
    return [] if isinstance(terms, int) else [(names, terms[1]) for names in filed_names(terms[0])[1:]]


def texts_to_check(layout: SheetInfo, row: Row) -> Texts:
    cells = [row.cells[index] for index in layout.checked]
    if not cells:
        return None
    return dict(zip(layout.fields, cells, strict=True)) if layout.fields else cells[0]


def terms_used(store: Connection) -> list[tuple[Mapping[str, str], Judge]]:
    """Return all the terms that a result of this store may have, the latest first."""
    used = (filed_names(json.loads(names))[0] for names in results.models(store))
    return [(names, judge) for names in used if names for judge in get_args(Judge)]


def is_by_rules(models: Mapping[str, str]) -> bool:
    return models.get("writer") == BUILTIN


def inherited(store: Connection, layout: SheetInfo, withheld: Collection[str]) -> Iterator[Inherited]:
    """Yield the results that were made from more than today's brief shows, and that do without it.

    Their briefs had some of the `withheld` columns, or a fact that is marked confidential.
    """
    used: list[Terms] = [CHECKED, *terms_used(store)]
    for batch in results.batches(store):
        earlier = load(SheetInfo, batch.layout)
        if (earlier.columns, earlier.checked) != (layout.columns, layout.checked):
            continue
        for number, saved in results.briefs(store, batch.id):
            keys = json.loads(saved)
            facts = without(keys["facts"], withheld)
            if not facts or (facts == keys["facts"] and not may_hold_secrets(str(facts))):
                continue
            brief = Brief(**keys | {"facts": facts, "sheet_choices": layout.choices})
            if brief.facts != keys["facts"] and (stored := results.row(store, batch.id, number)):
                yield from _kept(store, read_row(stored), earlier, keys["facts"], brief, used)


def without(facts: Any, columns: Collection[str]) -> Any:
    """Return a row's facts less some columns. A list joins its cells to facts of another shape, or holds variants."""
    if isinstance(facts, Mapping):
        own = ((key, value) for key, value in facts.items() if key not in columns)
        return {key: _each_without(value, columns) if isinstance(value, list) else value for key, value in own}
    if not isinstance(facts, list):
        return facts
    parts = _each_without(facts, columns)
    return parts[0] if len(parts) == 1 < len(facts) else parts


def _each_without(parts: list[Any], columns: Collection[str]) -> list[Any]:
    left = (without(part, columns) if isinstance(part, Mapping) else part for part in parts)
    return [part for part in left if part != {}]


def is_spoilt(result: Result, row: Row, brief: Brief) -> bool:
    """Return whether a text needs something that its brief no longer shows."""
    judged = verdicts.judge_again(brief, result, touched=False)
    # A failed row's draft would be sent on to a model.
    before, after = (len(Verdict(one.findings).errors) for one in (result, judged))
    has_new_error = result.status in ("accepted", "failed") and after > before
    rests = any(_rests_on_withheld(sentence, brief) for sentence in result.sentences)
    return has_new_error or rests or _quotes_withheld(judged, row, brief)


def _kept(
    store: Connection, row: BatchRow, layout: SheetInfo, facts: object, brief: Brief, used: Sequence[Terms]
) -> Iterator[Inherited]:
    assert row.key is not None
    assert row.result is not None
    name, texts = identity(brief), texts_to_check(layout, row.input)
    wide = json.dumps(json.loads(name) | {"facts": facts}, sort_keys=True)
    for new in (key_of(name, texts, terms) for terms in used if key_of(wide, texts, terms) == row.key):
        is_free = results.status_of(store, new) == "pending"
        if is_free and (reviews.is_touched(store, row.key) or not is_spoilt(row.result, row.input, brief)):
            yield Inherited(row.key, new)


def _rests_on_withheld(sentence: Sentence, brief: Brief) -> bool:
    return bool(sentence.facts) and not any(fact.quote in brief.facts_text for fact in sentence.facts)


def _quotes_withheld(result: Result, row: Row, brief: Brief) -> bool:
    """Return whether a text has a name or a phrase that only a withheld cell gave. The checks would only warn of it."""
    phrases = (cell for cell in row.cells if len(cell) > 3 and (cell[0].isupper() or " " in cell))
    withheld = (cell for cell in phrases if cell != result.text and not find_phrase(brief.facts_text, cell))
    return result.status != "rejected" and any(find_phrase(result.text, cell) for cell in withheld)
