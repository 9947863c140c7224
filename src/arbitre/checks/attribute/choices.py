"""The text has no other value of a set in place of the brief's: linen stays linen, and a CDI a CDI."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from arbitre.brief import Brief, values_under
from arbitre.checks.attribute.types import Departure
from arbitre.checks.facts import FactIndex
from arbitre.text.lemmas import lemmas_of
from arbitre.text.memo import once_each
from arbitre.text.normalize import Span
from arbitre.text.numbers import tokenize
from arbitre.text.parser import Document
from arbitre.text.subjects import cognate_key

_MOST_MENTIONS = 200
_SHORT_VALUE = 3
_RUN = 6


class _Mention(NamedTuple):
    """A value from the lists of the language data."""

    kind: str
    """Its set, such as "colour"."""
    values: frozenset[str]
    """A shade may belong to several colours."""
    first: int
    last: int


def departures(document: Document, index: FactIndex, brief: Brief) -> Iterator[Departure]:
    yield from _from_lists(document, index)
    for key, members in {**brief.sheet_choices, **brief.choices}.items():
        others = [place for member in members for place in _unknown(member, document, index)]
        others += _other_letters(key, members, document, brief) if key in brief.choices else []
        values = _distinct(map(index.rendered, values_under(brief, key)), index) if others else []
        if key not in brief.choices:
            others = [place for place in others if not _may_be_own_size(place, values, document, index)]
        if others and not values and key in brief.choices:
            found = (index.document.lemmas.find(lemmas_of(member, document.lexicon)) for member in members)
            values = [index.document.span(*place) for places in found for place in places]
        for first, last in others if values else ():
            is_absent = not any(_is_present(document, value, index, range(first, last)) for value in values)
            is_readers = document.lexicon.words["your"].before(document.tokens, first)
            yield _departure(document.span(first, last), values[0], is_absent and not is_readers)


def gives(document: Document, value: Span, index: FactIndex) -> bool:
    """Return whether the text has each word of a value, or its translation from the lists."""
    said = {(one.kind, name) for one in _mentions(document) for name in one.values}
    translated = [one for one in _within(value, index) if said & {(one.kind, name) for name in one.values}]
    brief, keys = index.document, _keys(document, range(0))
    words = [at for at in _tokens(value, index) if not any(one.first <= at < one.last for one in translated)]
    if not words and not translated:
        return brief.text[value[0] : value[1]].strip() in (token.text for token in document.tokens)
    return all(cognate_key(brief.tokens[at].key) in keys for at in words)


def _distinct(values: Iterable[Span], index: FactIndex) -> list[Span]:
    """Return where each value first stands, since many variants may share one."""
    firsts: dict[str, Span] = {}
    for start, end in values:
        firsts.setdefault(index.document.text[start:end], (start, end))
    return list(firsts.values())


def _may_be_own_size(place: tuple[int, int], values: list[Span], document: Document, index: FactIndex) -> bool:
    """Return whether a word such as "large" may stand for the brief's "L", or for a size given as a measure."""
    said = document.lexicon.sizes.before(document.tokens, place[1])
    if not said or said.start > place[0]:
        return False
    words = index.document.lexicon
    each = (tokenize(index.document.text[start:end], words) for start, end in values)
    own = {size.meaning for tokens in each for size in words.sizes.within(tokens)}
    return not own or said.meaning in own


def _departure(span: Span, fact: Span, is_absent: bool) -> Departure:
    return Departure("attribute.changed" if is_absent else "attribute.added", span, fact, is_absent)


def _unknown(member: str, document: Document, index: FactIndex) -> list[tuple[int, int]]:
    """Return where a value of a set stands in the text, unless the brief has it too."""
    words = lemmas_of(member, document.lexicon)
    places = list(document.lemmas.find(words)) if words and words[0] in document.lemmas.places else []
    return [] if not places or any(index.document.lemmas.find(words)) else places


def _other_letters(key: str, members: Sequence[str], document: Document, brief: Brief) -> list[tuple[int, int]]:
    """Return where a value of one letter follows its key, as in "size L", unless the brief has it too."""
    own = {word for start, end in values_under(brief, key) for word in re.findall(r"\w+", brief.facts_text[start:end])}
    ends = (
        last + (document.tokens[last].key == ":") for _, last in document.lemmas.find(lemmas_of(key, document.lexicon))
    )
    return [(at, at + 1) for at in ends if len(letter := document.tokens[at].text) == 1 and letter in {*members} - own]


def _is_present(document: Document, value: Span, index: FactIndex, other: range, kind: str | None = None) -> bool:
    """Return whether the text has, outside the tokens of `other`, a word of the value or a translation of one."""
    keys = _keys(document, other)
    if any(cognate_key(index.document.tokens[at].key) in keys for at in _tokens(value, index)):
        return True
    owns = [own for own in _within(value, index) if kind in (None, own.kind)]
    return any(one.kind == own.kind and one.values & own.values for own in owns for one in _mentions(document))


def _from_lists(document: Document, index: FactIndex) -> Iterator[Departure]:
    brief, stated = index.document, _mentions(index.document)
    for mention in _mentions(document) if stated else ():
        owns = [one for one in stated if one.kind == mention.kind]
        is_known = any(one.values & mention.values for one in owns)
        if is_known or all(
            brief.lemmas.places.get(document.lemmas.at.get(at, "")) for at in range(mention.first, mention.last)
        ):
            continue
        facts = [_fact_of(one, index) for one in owns if _is_about(one, mention, document, index)]
        absent = [
            fact
            for fact in facts
            if not _is_present(document, fact, index, range(mention.first - 1, mention.last + 1), mention.kind)
        ]
        for fact in (absent or facts)[:1]:
            yield _departure(document.span(mention.first, mention.last), fact, bool(absent))


def _fact_of(mention: _Mention, index: FactIndex) -> Span:
    """Return the short value that a mention of the brief is part of, or else the run of such mentions it is in."""
    brief = index.document
    cell = index.cell_at(brief.span(mention.first, mention.last))
    if cell.key and len(cell.value.split()) <= _SHORT_VALUE:
        return cell.span
    run = [
        one for one in _within(cell.span, index) if one.kind == mention.kind and abs(one.first - mention.first) <= _RUN
    ]
    return brief.span(run[0].first, run[-1].last)


def _is_about(own: _Mention, said: _Mention, document: Document, index: FactIndex) -> bool:
    """Return whether the brief's value is one that the text's could replace."""
    brief = index.document
    span = brief.span(own.first, own.last)
    cell = index.cell_at(span)
    if span[1] > index.facts_end or (span[1] <= cell.span[0] and not cell.answer):
        return False
    if own.kind == "colour":
        # A colour is often part of a name, or said of something else: "Earl Grey", "Origin: Bordeaux".
        is_named = document.tokens[said.first].text.istitle() and document.tokens[said.first - 1].text.istitle()
        return not is_named and (
            "@colour" in cell.headers[0].labels if cell.key else not brief.tokens[own.first].text.istitle()
        )
    if own.kind != "frequency":
        return True
    # A frequency is of something, and beside a price it is a rate, which the figure check judges.
    ours, theirs = document.clauses.around(said.first), brief.clauses.around(own.first)
    shared = document.clauses.labels(ours) & brief.clauses.labels(theirs)
    return bool(shared) and not any(one.per for one in (*ours.figures, *theirs.figures))


@once_each
def _mentions(document: Document) -> list[_Mention]:
    found = []
    for match in document.lexicon.choices.within(document.tokens):
        for kind in dict.fromkeys(kind for kind, _ in match.meanings if kind != "none"):
            values = frozenset(value for own, value in match.meanings if own == kind)
            found.append(_Mention(kind, values, match.start, match.end))
    return found[:_MOST_MENTIONS]


def _within(span: Span, index: FactIndex) -> list[_Mention]:
    return [one for one in _mentions(index.document) if span[0] <= index.document.tokens[one.last - 1].start < span[1]]


def _tokens(span: Span, index: FactIndex) -> list[int]:
    """Return the indexes of the content words in a span of the brief."""
    return [at for at in index.document.lemmas.at if span[0] <= index.document.tokens[at].start < span[1]]


def _keys(document: Document, but: range) -> set[str]:
    return {cognate_key(document.tokens[at].key) for at in document.lemmas.at if at not in but}
