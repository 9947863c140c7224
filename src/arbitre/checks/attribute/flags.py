"""A clause does not affirm what a fact denies, nor deny what it affirms."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from arbitre.checks.attribute.types import Departure
from arbitre.checks.facts import FactIndex
from arbitre.text.cells import Cell
from arbitre.text.clauses import Clause
from arbitre.text.lemmas import is_lemma, lemma
from arbitre.text.lexicon import Lexicon
from arbitre.text.memo import once_each
from arbitre.text.normalize import Span
from arbitre.text.numbers import tokenize
from arbitre.text.parser import Document
from arbitre.text.phrase_table import PhraseMatch
from arbitre.text.polarity import ROLES, Denial, Stance, denials, role_in, stance
from arbitre.verdict import Code

_MOST_FLAGS = 200
_MOST_PLACES = 20
_SHORTEST_PREFIX = 5
_PLAIN_CLAUSE = 2
"""A clause is plain if it has at most this many other words."""


class _Flag(NamedTuple):
    words: tuple[str, ...]
    role: str | None
    holds: bool
    span: Span
    is_keyed: bool = False


def departures(document: Document, index: FactIndex) -> Iterator[Departure]:
    flags = _flags(index)
    for flag in flags:
        affirmations = list(_affirmations(flag, document)) if not flag.holds else []
        for span, said in affirmations if affirmations and not _is_also_affirmed(flag, index) else ():
            code: Code = "attribute.reversed" if said == "affirms" else "attribute.unsure"
            yield Departure(code, span, flag.span, said == "affirms")
    for denial in islice(denials(document), _MOST_FLAGS):
        about = [flag for flag in flags if {*flag.words} & {*denial.words}]
        same = (flag.span for flag in about if flag.holds and {*flag.words} == {*denial.words})
        if fact := next(same, None) if about else _affirmed(denial, document, index):
            yield Departure("attribute.reversed", document.span(denial.first, denial.last), fact, True)


def speaks_of(document: Document, cell: Cell, index: FactIndex) -> bool:
    return any(_mentions(document, _keyed(cell, index).words))


@once_each
def _flags(index: FactIndex) -> list[_Flag]:
    """Return the yes/no columns, and what the prose denies."""
    brief = index.document
    cells = [cell for cell in brief.cells if cell.answer is not None and cell.span[1] <= index.facts_end]
    flags = [_keyed(cell, index) for cell in cells[:_MOST_FLAGS]]
    for denial in islice(denials(brief), _MOST_FLAGS):
        span = brief.span(denial.first, denial.last)
        if span[1] <= index.facts_end and index.cell_at(span).answer is None:
            flags.append(_Flag(denial.words, denial.role, False, span))
    return [flag for flag in flags if flag.words]


def _keyed(cell: Cell, index: FactIndex) -> _Flag:
    words, role, is_reversed = _asked(cell.headers[0].text.rpartition(".")[2] or cell.key, index.document.lexicon)
    return _Flag(words, role, bool(cell.answer) != is_reversed, cell.span, is_keyed=True)


@lru_cache(maxsize=1024)
def _asked(key: str, lexicon: Lexicon) -> tuple[tuple[str, ...], str | None, bool]:
    """Return what a yes/no key is about, what it asks of that, and whether a yes denies it."""
    tokens = tokenize(key, lexicon)
    marks = lexicon.polarity.within(tokens)
    marked = {at for mark in marks for at in range(mark.start, mark.end)}
    words = tuple(lemma(one.text) for at, one in enumerate(tokens) if at not in marked and is_lemma(one, lexicon))
    words = () if any(one.number for one in tokens) else words  # "Première main" is not about hands.
    role = next((mark.meaning for mark in marks if mark.meaning in ROLES), None)
    is_reversed = any(mark.meaning.startswith("denies") for mark in marks)  # "Gluten-free: yes" denies gluten.
    return words, role, is_reversed


def _affirmations(flag: _Flag, document: Document) -> Iterator[tuple[Span, Stance]]:
    """Yield where the document may affirm what the flag is about, and how plainly."""
    for clause, first, last in _mentions(document, flag.words):
        said = stance(document, clause)
        role = role_in(document, clause, flag.role) if flag.role else None
        if said != "withholds" and (role or not flag.role):
            is_plain = _is_plain(flag, document, clause, range(first, last), role)
            span = document.span(min(first, role.start), max(last, role.end)) if role else document.span(first, last)
            yield span, said if is_plain else "unclear"


def _is_plain(flag: _Flag, document: Document, clause: Clause, words: range, role: PhraseMatch[str] | None) -> bool:
    if document.lexicon.words["your"].before(document.tokens, words.start):
        return flag.is_keyed  # "Your weekends stay quiet" only speaks of weekends.
    if role and role.start == clause.first and words.start - role.end > _PLAIN_CLAUSE + 2:
        return False
    if role:
        # "£900 with cleaning" may well add what the brief sells apart.
        figures = (one for part in document.clauses.sentences[clause.sentence] for one in part.figures)
        is_after = role_in(document, replace(clause, first=words.stop), role.meaning)
        return role.start > clause.first or bool(is_after) or not any(one.measures == "money" for one in figures)
    article = document.lexicon.words["the"].before(document.tokens, words.start)
    is_subject = (article.start if article else words.start) == clause.first
    goes_on = any(at in document.lemmas.at for at in range(words.stop, clause.last))
    return flag.is_keyed or not (is_subject and goes_on) or bool(role_in(document, clause, "included"))


def _is_also_affirmed(flag: _Flag, index: FactIndex) -> bool:
    """Return whether the brief has the words elsewhere, as for one plan and not another."""
    return any(index.cell_at(span).answer is None for span, _ in _affirmations(flag, index.document))


def _affirmed(denial: Denial, document: Document, index: FactIndex) -> Span | None:
    """Return a short clause of the facts that affirms the denied words, if no other withholds them."""
    brief = index.document
    places = list(_mentions(brief, denial.words))
    is_of_verb = document.lexicon.words["the"].at(document.tokens, denial.first + 1)  # "Ne faites pas la vaisselle".
    is_name = document.tokens[denial.last - 1].text.istitle() and document.tokens[denial.last - 2].text.istitle()
    if not places or is_of_verb or is_name or any(stance(brief, clause) != "affirms" for clause, *_ in places):
        return None
    clause, first, last = places[0]
    span = brief.span(first, last)
    is_short = (
        sum(at in brief.lemmas.at for at in range(clause.first, clause.last)) <= len(denial.words) + _PLAIN_CLAUSE
    )
    is_value = index.cell_at(span).span[0] <= span[0] < index.facts_end and not clause.figures
    # "With a photo ID" does not say that one is included.
    has_role = not denial.role or role_in(brief, replace(clause, first=first), denial.role)
    return span if is_short and is_value and has_role else None


def _mentions(document: Document, words: tuple[str, ...]) -> Iterator[tuple[Clause, int, int]]:
    """Yield each clause that has all the words, with the tokens from the first of them to the last."""
    joined = document.lemmas.places.get("".join(words), []) if words[1:] else []
    yield from ((document.clauses.around(at), at, at + 1) for at in joined[:_MOST_PLACES])
    places = [_places(document, word) for word in words]
    for start in places[0] if places else ():
        clause = document.clauses.around(start)
        inside = [next((at for at in some if clause.first <= at < clause.last), -1) for some in places[1:]]
        if -1 not in inside:
            yield clause, min([start, *inside]), max([start, *inside]) + 1


def _places(document: Document, word: str) -> list[int]:
    """Return where a word stands, or one that is made from it: "decaffeinated", "climatisé" for "climatisation"."""
    places = document.lemmas.places
    if word in places or len(word) < _SHORTEST_PREFIX:
        return places.get(word, [])[:_MOST_PLACES]
    root = word.removesuffix("ation") if len(word) >= 2 * _SHORTEST_PREFIX else word
    return [at for other, some in places.items() if other.startswith(root) for at in some][:_MOST_PLACES]
