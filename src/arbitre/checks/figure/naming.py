"""Where a text names records of a list: "the large", "XL", "160 x 250 cm", "all sizes"."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple, TypeVar

from arbitre.checks.facts import FactIndex
from arbitre.text.cells import Cell
from arbitre.text.lemmas import is_lemma, lemma, lemmas_of
from arbitre.text.lexicon import Lexicon, group
from arbitre.text.memo import once_each
from arbitre.text.numbers import tokenize
from arbitre.text.parser import Document
from arbitre.text.records import Records, Table, stated, value_of
from arbitre.text.subjects import is_content, labels
from arbitre.text.tokens import Token, is_hyphen, size_of
from arbitre.text.types import Figure, Firmness

_LONGEST_NAME = 12
_REACH = 3

Supports = Mapping[Figure, list[Figure]]
"""The facts that have the value of each figure of a text."""


class Naming(NamedTuple):
    first: int
    last: int
    values: tuple[Records, ...]
    """The records that have each value that it names. Only "all sizes" names several."""
    is_whole: bool = True
    """It is the value itself, and not one word of it or a translation."""
    is_adjective: bool = False
    """It may be said of something else, as in "a large handle"."""
    figures: tuple[Figure, ...] = ()
    is_subject: bool = True
    """It is not merely compared with, as in "bigger than the small", nor a limit, as in "up to 28 cm"."""


_Placed = TypeVar("_Placed", Naming, Figure)


class Option:
    """The ways to name the values of one key, such as a size."""

    def __init__(self, cells: dict[int, Cell], lexicon: Lexicon) -> None:
        self.cells = cells
        self.figures = {figure for cell in cells.values() for figure in stated(cell) if figure.amounts}
        values: dict[str, set[int]] = defaultdict(set)
        for record, cell in cells.items():
            values[cell.value].add(record)
        self.values = {value: frozenset(records) for value, records in values.items()}
        self.named: dict[Hashable, Records] = {}
        """The records under each of the keys that `_keys` gives."""
        for records in self.values.values():
            for key in _keys(cells[min(records)], lexicon):
                self.named[key] = self.named.get(key, frozenset()) | records
        self.key_labels = self.labels = next(iter(cells.values())).headers[0].labels - group("generic")
        """What its key calls its values, and what a text may."""
        is_measured = all(stated(cell) for cell in cells.values())
        if is_measured or any(("size", name) in self.named for name in ("small", "large")):
            self.labels |= {"@size"}


@lru_cache(maxsize=16)
def options_of(table: Table, lexicon: Lexicon) -> list[Option]:
    return [Option(cells, lexicon) for cells in table.options]


def _keys(cell: Cell, lexicon: Lexicon) -> Iterator[Hashable]:
    """Yield what a value is known by: its figures, its words and each start of them, its size, its parts."""
    tokens = tokenize(cell.value, lexicon)
    words = tuple(_word(token) for token in tokens if token.kind != "sign")[:_LONGEST_NAME]
    if figures := [one for one in stated(cell) if one.amounts]:
        yield "figures", *sorted(map(value_of, figures))
    if any(token.kind != "sign" and not token.number for token in tokens):
        yield "words", *words
        yield from (("start", *words[:size]) for size in range(1, len(words)))
    sizes = lexicon.sizes.within(tokens)
    yield from (("size", one.meaning) for one in sizes if not tokens[one.start - 1].number)
    if not figures and not sizes:
        yield from (("part", word) for word in lemmas_of(cell.value, lexicon))
        yield from (("part", name) for one in lexicon.choices.within(tokens) for name in one.meanings)


def _word(token: Token) -> str:
    """Return what a word is matched on. A letter keeps its case, since "M" is a size and "m" is not."""
    return token.text if len(token.key) == 1 else lemma(token.text)


def namings(table: Table, document: Document, index: FactIndex, supports: Supports) -> list[list[Naming]]:
    """Return, for each option of a table, the places where the text names its values, in order."""
    return [_namings(one, document, index, supports) for one in options_of(table, index.document.lexicon)]


def between(items: list[_Placed], first: int, last: int) -> list[_Placed]:
    """Return those of some ordered names or figures that start within these tokens."""
    start, end = (bisect_left(items, at, key=lambda one: one.first) for at in (first, last))
    return items[start:end]


def _namings(option: Option, document: Document, index: FactIndex, supports: Supports) -> list[Naming]:
    measured = {at for one in supports if one.amounts and one.amounts[0].unit for at in range(one.first, one.last)}
    found = [*_by_figure(option, document, supports)]
    for at, token in enumerate(document.tokens[: size_of(document.tokens)]):
        if token.kind != "sign":
            found += (one for one in _by_word(option, at, document, index) if at not in measured or one.last > at + 1)
    kept: list[Naming] = []
    for one in sorted(found, key=lambda one: (one.first, -one.last, not one.is_whole)):
        if kept and one.first < kept[-1].last:
            kept[-1] = kept[-1]._replace(figures=kept[-1].figures + one.figures)
        else:
            kept.append(one)
    return [one._replace(is_subject=not _is_set_aside(one, document)) for one in kept]


def _by_word(option: Option, at: int, document: Document, index: FactIndex) -> Iterator[Naming]:
    tokens, lexicon = document.tokens, document.lexicon

    def naming(last: int, *keys: Hashable, is_whole: bool = True) -> Iterator[Naming]:
        records = frozenset().union(*(option.named.get(key, ()) for key in keys))
        if records and len(records) < len(option.cells):
            is_code = tokens[last - 1].text.isupper() and tokens[at].key not in ("a", "i")
            is_adjective = not is_code and not tokens[at].number and _qualifies(last, document, index)
            yield Naming(at, last, (records,), is_whole, is_adjective)

    words: tuple[str, ...] = ()
    for last in range(at, size_of(tokens)):
        if tokens[last].kind != "sign":
            words += (_word(tokens[last]),)
            yield from naming(last + 1, ("words", *words))
            if ("start", *words) not in option.named:
                break
        elif tokens[last].key in ".,;|\n":
            break
    # The "large" of "extra large" names no size of its own.
    if (size := lexicon.sizes.at(tokens, at)) and lexicon.sizes.before(tokens, size.end) == size:
        yield from naming(size.end, ("size", size.meaning))
    if is_lemma(tokens[at], lexicon) and lemma(tokens[at].text) not in _item_words(index):
        yield from naming(at + 1, ("part", lemma(tokens[at].text)), is_whole=False)
    if choice := lexicon.choices.at(tokens, at):
        yield from naming(choice.end, *(("part", name) for name in choice.meanings), is_whole=False)
    if (every := lexicon.words["every"].at(tokens, at)) and option.labels & labels(
        tokens, every.end, every.end + 1, lexicon
    ):
        yield Naming(at, every.end + 1, tuple(option.values.values()))


def _by_figure(option: Option, document: Document, supports: Supports) -> Iterator[Naming]:
    for sides in _sizes(document, supports) if option.figures else ():
        facts = [next((fact for fact in supports[one] if fact in option.figures), None) for one in sides]
        own = [fact for one, fact in zip(sides, facts, strict=True) if fact and _may_name(one, fact, supports)]
        if len(own) == len(sides) and (records := option.named.get(("figures", *sorted(map(value_of, own))))):
            yield Naming(sides[0].first, sides[-1].last, (records,), figures=tuple(sides))


def _sizes(document: Document, supports: Supports) -> list[list[Figure]]:
    """Return the text's figures, with the sides of each size together."""
    found: list[list[Figure]] = []
    for figure in (one for one in supports if one.amounts and one.firmness == Firmness.FIRM):
        link = document.lexicon.words["by"].before(document.tokens, figure.first)
        if link and found and found[-1][-1].last == link.start:
            found[-1].append(figure)
        else:
            found.append([figure])
    return found


def _may_name(figure: Figure, fact: Figure, supports: Supports) -> bool:
    """Return whether a figure that has an option's value stands for it, as "£38" and "38 washes" do not for size 38."""
    if figure.measures == "money":
        # "Le 38 à 89 €" reads as a range, which no price of 38 bears out.
        return figure.kinds != {one.measures for one in figure.amounts} and not any(
            one.measures == "money" for one in supports[figure]
        )
    return not figure.surely_counts or bool(figure.nouns & fact.near)


def _is_set_aside(naming: Naming, document: Document) -> bool:
    tokens, words = document.tokens, document.lexicon.words
    article = words["the"].before(tokens, naming.first)
    is_bounded = any(one.bound and one.bound.side != "about" for one in naming.figures)
    return is_bounded or bool(words["compares"].before(tokens, article.start if article else naming.first))


def _qualifies(last: int, document: Document, index: FactIndex) -> bool:
    """Return whether the words from `last` on may be another thing than the item, of which a name is then said."""
    tokens, lexicon = document.tokens, document.lexicon
    start = last + is_hyphen(tokens, last)
    for at in range(start, start + _REACH):
        if is_expected(at, document, index):
            return False
        if not is_content(tokens[at], lexicon):
            return at > start
    return True


def is_expected(at: int, document: Document, index: FactIndex) -> bool:
    """Return whether a word brings in no other thing: it names the item or a variant, or says what one costs."""
    tokens, lexicon = document.tokens, document.lexicon
    if lexicon.words["of_variant"].at(tokens, at) or lexicon.sizes.at(tokens, at):
        return True
    return lemma(tokens[at].text) in _item_words(index) or _word(tokens[at]) in _option_words(index)


@once_each
def item_labels(index: FactIndex) -> frozenset[str]:
    """Return the labels that name the item or its records, and so tell none of its figures from another."""
    lexicon = index.document.lexicon
    each = (tokenize(name, lexicon) for name in _item_names(index) | _option_names(index))
    return frozenset().union(*(labels(tokens, 0, size_of(tokens), lexicon) for tokens in each))


@once_each
def _item_words(index: FactIndex) -> frozenset[str]:
    return frozenset(word for name in _item_names(index) for word in lemmas_of(name, index.document.lexicon))


@once_each
def _option_words(index: FactIndex) -> frozenset[str]:
    return frozenset(word for name in _option_names(index) for word in lemmas_of(name, index.document.lexicon))


def _item_names(index: FactIndex) -> set[str]:
    """Return the item's own names: its first fact, and any that is called a name."""
    cells = index.document.cells
    names = (one for one in cells if not one.block and (one is cells[0] or "@name" in one.headers[0].labels))
    return {one.value for one in names if len(one.value.split()) <= _LONGEST_NAME}


def _option_names(index: FactIndex) -> set[str]:
    """Return every option's key and values."""
    cells = (cell for table in index.tables for option in table.options for cell in option.values())
    return {name for one in cells for name in (one.key, one.value)}
