"""A brief's facts as values that can be compared with another brief's: each with its words and its figures."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from arbitre.brief import Brief, entries
from arbitre.brief.facts import MASK, Entry
from arbitre.checks.facts import FactIndex, index_of
from arbitre.serialize import Json
from arbitre.text.lemmas import is_lemma, lemma
from arbitre.text.normalize import Span, plain
from arbitre.text.sentences import statements
from arbitre.text.tokens import Token
from arbitre.text.types import Amount, Date, Figure, Firmness
from arbitre.verdict import Fact

_MASKED_LINE = re.compile(rf"^[^\w\n]{{0,4}}{re.escape(MASK)}[^\w\n]{{0,4}}$", re.MULTILINE)

Size = tuple[str, Decimal] | Date
"""What a figure comes to, however it is written."""


@dataclass(eq=False)
class Value:
    """A value of the facts, or a sentence of one that has several."""

    index: FactIndex
    keys: tuple[str, ...]
    span: Span
    """In the index's document."""
    fact: Fact
    """Its place in the facts, as a critic's account cites it."""

    @property
    def text(self) -> str:
        return self.index.document.text[slice(*self.span)]

    @cached_property
    def figures(self) -> list[Figure]:
        """Return its amounts and dates. A weekday, or the "a" of "a desk", counts as a word."""
        figures, (start, end) = self.index.document.figures, self.span
        first = bisect_right(figures, start, key=lambda one: one.span[1])
        last = bisect_left(figures, end, key=lambda one: one.span[0])
        found = figures[first:last]
        return [one for one in found if one.firmness > Firmness.IMPLIED and one.measures != "weekday"]

    @cached_property
    def places(self) -> range:
        """Return the index of each of its tokens."""
        tokens = self.index.document.tokens
        return range(*(bisect_left(tokens, edge, key=lambda token: token.start) for edge in self.span))

    @cached_property
    def around_figures(self) -> list[Token]:
        inside = {at for figure in self.figures for at in range(figure.first, figure.last)}
        return [self.index.document.tokens[at] for at in self.places if at not in inside]

    @cached_property
    def shape(self) -> tuple[object, ...]:
        """Return its words with each figure blanked, so that "£18 ex VAT" has the shape of "£20.50 ex VAT"."""
        tokens = self.index.document.tokens
        parts: list[tuple[int, object]] = [(token.start, plain(token.text)) for token in self.around_figures]
        parts += [(tokens[one.first].start, self._blanked(one)) for one in self.figures]
        return tuple(part for _, part in sorted(parts, key=lambda part: part[0]))

    @cached_property
    def meaning(self) -> tuple[object, ...]:
        return self.shape, *(size(figure.values[0]) for figure in self.figures)

    @cached_property
    def words(self) -> frozenset[str]:
        """Return its content words. A yes or a no is told by those of its key."""
        document, cell = self.index.document, self.index.cell_at(self.span)
        words = [one.text for at in self.places if is_lemma(one := document.tokens[at], document.lexicon)]
        of_key = [word for word in cell.key.replace("_", " ").split() if plain(word) not in document.lexicon.stop_words]
        return frozenset(map(lemma, words + of_key * (cell.answer is not None)))

    @cached_property
    def is_figure(self) -> bool:
        """Return whether it says nothing but its figures."""
        lexicon = self.index.document.lexicon
        own = (one for one in self.around_figures if one.start >= self.index.cell_at(self.span).span[0])
        return bool(self.figures) and not any(is_lemma(token, lexicon) for token in own)

    def _blanked(self, figure: Figure) -> tuple[object, ...]:
        if figure.dates or figure.is_hour:
            return bool(figure.dates), figure.bound
        document, unit = self.index.document, figure.amounts[0].unit
        units = document.lexicon.units.within(document.tokens, figure.first, figure.last) if unit else ()
        skipped = {at for one in units for at in range(one.start, one.end)}
        tokens = (document.tokens[at] for at in range(figure.first, figure.last) if at not in skipped)
        words = (one.key.removesuffix("s") for one in tokens if one.kind != "sign" and not one.number)
        return figure.measures, unit and unit.currencies, figure.bound, figure.per, *words


Node = dict[str, "Node"] | list["Node"] | tuple[Value, ...]
"""The facts as they are nested, each of their values being its sentences."""


class Values:
    def __init__(self, brief: Brief) -> None:
        self.index = index_of(brief)
        self._facts = brief.facts_text
        document = self.index.document
        masks = [line.span() for line in _MASKED_LINE.finditer(document.text)]
        self._statements = sorted(statements(document.text, document.tokens, document.lexicon) + masks)
        self.all: list[Value] = []
        self.tree = self._node(brief.facts, iter(entries(brief)))
        self.mentions = self._apart(self.index.facts_end, self.index.tasks_start)
        self.tasks = self._apart(self.index.tasks_start, len(document.text))
        self.under: dict[tuple[str, ...], list[Value]] = {}
        """The values that have the same keys, as the prices of all the variants do."""
        for value in self.all:
            self.under.setdefault(value.keys, []).append(value)

    def cited(self, fact: Fact) -> list[Value]:
        """Return the values that a place in the facts overlaps."""
        if fact.start is None or fact.end is None:
            return []
        first = bisect_right(self.all, fact.start, key=lambda one: one.fact.end or 0)
        return self.all[first : bisect_left(self.all, fact.end, key=lambda one: one.fact.start or 0)]

    def _node(self, facts: Json, found: Iterator[Entry]) -> Node:
        if isinstance(facts, Mapping):
            return {key: self._node(value, found) for key, value in facts.items()}
        if isinstance(facts, list):
            return [self._node(item, found) for item in facts]
        entry = next(found)
        start, end = self.index.rendered((entry.start, entry.end))
        spans = self._within(start, end) or ([(start, end)] if start < end else [])  # A tick is a value too.
        values = tuple(Value(self.index, entry.keys, span, self.index.fact(span)) for span in spans)
        if len(values) == 1 and entry.keys:
            key = self._facts[self._facts.rfind("\n", 0, entry.start) + 1 : entry.start].lstrip(" -")
            first = entry.start - len(key)
            values[0].fact = Fact(self._facts[first : entry.end], first, entry.end)
        self.all += values
        return values

    def _apart(self, start: int, end: int) -> tuple[Value, ...]:
        return tuple(Value(self.index, (), span, Fact("")) for span in self._within(start, end))

    def _within(self, start: int, end: int) -> list[Span]:
        first = bisect_right(self._statements, start, key=lambda span: span[1])
        last = bisect_left(self._statements, end, key=lambda span: span[0])
        spans = ((max(one[0], start), min(one[1], end)) for one in self._statements[first:last])
        return [span for span in spans if span[0] < span[1]]


def size(value: Amount | Date) -> Size:
    return value if isinstance(value, Date) else (value.measures, value.base)


def is_same(one: Figure, other: Figure) -> bool:
    """Return whether two figures are equal. "24.000" may be read in two ways, and one of them is 24."""
    readings = other.values[:1] if other.is_hour else other.values
    return size(one.values[0]) in map(size, readings)
