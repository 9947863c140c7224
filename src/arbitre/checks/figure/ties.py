"""Which records of a list each figure is said of. Only the order of names and figures tells, never their values."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import NamedTuple

from arbitre.checks.facts import FactIndex
from arbitre.checks.figure.affinity import PLAIN, affinity
from arbitre.checks.figure.naming import Naming, Supports, between, is_expected
from arbitre.text.clauses import Clause
from arbitre.text.parser import Document
from arbitre.text.records import FORMER, PRICE, Column, Records, Table
from arbitre.text.sentences import STOPS
from arbitre.text.subjects import is_content
from arbitre.text.types import Figure, Firmness

_ENDS = STOPS | frozenset(";•·")
_JOINTS = frozenset(",/&-|")
_SENTENCES_BACK = 3

_Item = Naming | Figure


class Link(NamedTuple):
    """The values of one option that a figure is said of."""

    values: tuple[Records, ...]
    is_plain: bool
    """The wording leaves no doubt."""
    is_close: bool = True
    """They stand in its own clause."""
    is_range: bool = False
    """They are only the ends, as in "S to XL"."""


@dataclass(eq=False)
class Tie:
    table: Table
    column: Column
    links: list[Link] = field(default_factory=list)
    hints: list[Link] = field(default_factory=list)
    """What was named last of the options that have no link. It may support the figure, and never refuses it."""
    run: tuple[Figure, ...] = ()
    """The figures of its column that no name parts from it, itself included."""

    @property
    def records(self) -> Records:
        """Return the records that the figure is said of, which are all of them if the text names none."""
        return among(self.links, frozenset(range(self.table.size)))


def among(links: list[Link], records: Records) -> Records:
    """Return those of the records that each link names."""
    return records.intersection(*(frozenset().union(*link.values) for link in links))


def ties(
    document: Document, index: FactIndex, supports: Supports, namings: dict[Table, list[list[Naming]]]
) -> dict[Figure, Tie]:
    """Return the tie of each figure that stands for a record's value."""
    found: dict[Figure, Tie] = {}
    for table, named in namings.items():
        naming = {figure for some in named for one in some for figure in one.figures}
        columns: dict[Column, dict[Figure, Tie]] = defaultdict(dict)
        for figure in supports:
            if figure not in naming and (column := _column(figure, table, supports, named, document)):
                columns[column][figure] = Tie(table, column, run=(figure,))
        for some in columns.values():
            for names in named or [[]]:
                _Pairing(document, index, some).link([one for one in names if one.is_subject])
            # Of two lists that have its value, the one whose records the text names has the figure.
            found |= {one: tie for one, tie in some.items() if one not in found or (tie.links and not found[one].links)}
    return found


def _column(
    figure: Figure, table: Table, supports: Supports, named: list[list[Naming]], document: Document
) -> Column | None:
    """Return the column that a figure speaks of, if its value or its dimension tells."""
    if not figure.amounts or figure.firmness < Firmness.FIRM:
        return None
    held = list(dict.fromkeys(table.places[one][0] for one in supports[figure] if one in table.places))
    if supports[figure] and not held:
        return None
    if PRICE in table.columns and (figure.measures == "money" or (held and not figure.surely_counts)):
        is_price = not held or any(one.role in (PRICE, FORMER) for one in held)
        if is_price and figure.measures in ("money", "count") and all(one.sample.measures == "money" for one in held):
            return table.columns[FORMER if FORMER in table.columns and _is_old(figure, named, document) else PRICE]
    alike = held or [one for one in table.columns.values() if one.sample.measures == figure.measures != "count"]
    scores = {one: affinity(figure, one.sample) for one in alike}
    best = [one for one, score in scores.items() if score == max(scores.values())]
    # A bare number has the value of a column by chance, unless a word ties them.
    is_told = best and (best[0].sample.measures == figure.measures != "count" or scores[best[0]] >= PLAIN)
    return best[0] if len(best) == 1 and is_told else None


def _is_old(figure: Figure, named: list[list[Naming]], document: Document) -> bool:
    """Return whether a price, or its list, is called an old one. In "Regular £18", the word may be a variant's name."""
    opening = figure.series[0] if figure.series and not figure.edge and not figure.is_former else figure
    clause = document.clauses.around(opening.first)
    marks = document.lexicon.words["former"].within(document.tokens, clause.first, clause.last)
    are_names = marks and all(any(between(names, mark.start, mark.end) for names in named) for mark in marks)
    return opening.is_former and not are_names


class _Pairing:
    """Links the figures of one column to the names of one option, a sentence or a table's row at a time."""

    def __init__(self, document: Document, index: FactIndex, ties: dict[Figure, Tie]) -> None:
        self._document, self._index, self._ties = document, index, ties
        self._figures = list(ties)

    def link(self, names: list[Naming]) -> None:
        last: list[Naming] = []
        since, was_heading, is_heading = 0, False, False
        for sentence in self._sentences():
            links = dict(self._in_sentence(sentence, names))
            said = [one for one in between(names, sentence[0].first, sentence[-1].last) if not one.is_adjective]
            figures = between(self._figures, sentence[0].first, sentence[-1].last)
            for figure in figures:
                tie, before = self._ties[figure], [one for one in said if one.first < figure.first][-1:] or last
                if link := links.get(figure) or self._under_top(figure, names):
                    tie.links.append(link)
                elif is_heading and not said and not figure.bound and not figure.edge and self._opens(figure):
                    tie.links.append(Link(last[0].values, last[0].is_whole))
                elif before:
                    tie.hints.append(Link(before[0].values, is_plain=False))
            since = 0 if said else since + 1
            if said:
                # Of several names, one a line, the last is no heading of what follows.
                stands_alone = len(said) == 1 and not figures and self._is_alone(said[0], sentence)
                is_heading, was_heading = stands_alone and not was_heading, stands_alone
                last = said if len({one.values for one in said}) == 1 else []
            else:
                is_heading, was_heading = is_heading and not figures and since < _SENTENCES_BACK, False
                last = last if since < _SENTENCES_BACK else []

    def _sentences(self) -> Iterator[list[Clause]]:
        """Yield the clauses of each sentence. Unlike the parser's, it may be long and may cross a table's cells."""
        sentence: list[Clause] = []
        for clause in self._document.clauses:
            sentence.append(clause)
            if self._document.tokens[clause.last - 1].key in _ENDS or clause is self._document.clauses[-1]:
                if clause.last - sentence[0].first > 1 or self._document.tokens[clause.first].kind != "sign":
                    yield sentence
                sentence = []

    def _in_sentence(self, sentence: list[Clause], names: list[Naming]) -> Iterator[tuple[Figure, Link]]:
        """Yield the links within each stretch that has both names and figures, then those among what is left."""
        left: list[_Item] = []
        for stretch in self._stretches(sentence, names):
            if _has_both(stretch):
                yield from self._alternating(stretch, is_close=True)
            else:
                left += (one for one in stretch if not (isinstance(one, Naming) and one.is_adjective))
        yield from self._alternating(left, is_close=False)

    def _stretches(self, sentence: list[Clause], names: list[Naming]) -> list[list[_Item]]:
        """Return the items of each clause, with those of its brackets and of a list that runs on from it."""
        clauses: list[list[_Item]] = []
        for before, clause in zip([None, *sentence], sentence, strict=False):
            items: list[_Item] = [*between(names, clause.first, clause.last)]
            items = sorted(items + between(self._figures, clause.first, clause.last), key=lambda one: one.first)
            if clause.aside and before and not _has_both(items) and not _has_both(clauses[-1]):
                clauses[-1] += items
            else:
                clauses.append(items)
        stretches: list[list[_Item]] = []
        previous: list[_Item] = []
        for items in filter(None, clauses):
            if previous and self._are_listed(previous[-1], items[0]) and not (_has_both(previous) and _has_both(items)):
                stretches[-1] += items
            else:
                stretches.append(list(items))
            previous = items
        return stretches

    def _alternating(self, items: list[_Item], *, is_close: bool) -> Iterator[tuple[Figure, Link]]:
        """Yield links where runs of names and runs of figures take turns. Whichever opens, opens each pair."""
        runs = [list(run) for _, run in groupby(items, type)]
        for at, run in enumerate(runs):
            figures = [one for one in run if isinstance(one, Figure)]
            for figure in figures:
                self._ties[figure].run = tuple(figures)
            is_paired = len(runs) % 2 == 0
            sides = [runs[at ^ 1]] if is_paired else [*runs[max(at - 1, 0) : at], *runs[at + 1 : at + 2]]
            names = [one for side in sides for one in side if isinstance(one, Naming)]
            if figures and names and is_paired:
                yield from self._pair(names, figures, is_close=is_close)
            elif names:
                link = Link((frozenset().union(*(value for one in names for value in one.values)),), False, False)
                yield from ((figure, link) for figure in figures)

    def _pair(self, names: list[Naming], figures: list[Figure], *, is_close: bool) -> Iterator[tuple[Figure, Link]]:
        names = [one for one in names if not one.is_adjective] or names
        leads = names[0].first < figures[0].first
        is_plain = is_close or (self._opens(figures[0]) and (leads or self._opens_sentence(figures[0])))
        is_range = any(self._spans(*pair) for pair in pairwise(names))
        is_one_by_one = not is_range and not any(self._is_part(one) for one in figures)
        if is_one_by_one and len(names) == len(figures) > 1:
            for name, figure in zip(names, figures, strict=True):
                yield figure, Link(name.values, is_plain and _is_sure(name), is_close)
            return
        breaks = [at for at, pair in enumerate(pairwise(names), 1) if not self._are_listed(*pair)]
        if breaks and len(figures) == 1:
            names = names[breaks[-1] :] if leads else names[: breaks[0]]
        values = tuple(value for one in names for value in one.values)
        is_plain = is_plain and all(map(_is_sure, names)) and (not breaks or len(set(values)) == 1)
        link = Link(values, is_plain, is_close and not any(one.is_adjective for one in names), is_range)
        yield from ((figure, link) for figure in figures)

    def _is_part(self, figure: Figure) -> bool:
        """Return whether a figure is one end of a range or one side of a size."""
        return figure.is_size or (bool(figure.edge) and all(one in self._ties for one in figure.series))

    def _under_top(self, figure: Figure, names: list[Naming]) -> Link | None:
        """Return the link to the name at the top of a figure's column in a table."""
        tokens, top = self._document.tokens, self._document.cell_at(figure.span).top
        above = between(names, *(bisect_left(tokens, at, key=lambda one: one.start) for at in top)) if top else []
        values = tuple(value for one in above for value in one.values)
        return Link(values, all(map(_is_sure, above))) if above else None

    def _are_listed(self, one: _Item, other: _Item) -> bool:
        """Return whether two names, or two figures, follow each other as in "the small and the large"."""
        if type(one) is not type(other):
            return False
        if isinstance(one, Figure) and one.bound and self._document.tokens[one.last].key == ",":
            return False  # In "from £18, and £24 for the large", only the second is the large one's.
        tokens, words = self._document.tokens, self._document.lexicon.words
        return all(
            tokens[at].key in _JOINTS - {"|"}
            or any(words[role].at(tokens, at) for role in ("list", "the", "to", "within"))
            or (isinstance(one, Naming) and words["of_variant"].at(tokens, at))
            for at in range(one.last, other.first)
        )

    def _spans(self, one: Naming, other: Naming) -> bool:
        to = self._document.lexicon.words["to"].within(self._document.tokens, one.last, other.first)
        return any(to) and self._are_listed(one, other)

    def _opens(self, figure: Figure) -> bool:
        """Return whether no word before a figure in its clause may be a new subject, as "the bigger one" is."""
        document = self._document
        before = range(document.clauses.around(figure.first).first, figure.first)
        words = (at for at in before if is_content(document.tokens[at], document.lexicon))
        return all(is_expected(at, document, self._index) or self._is_in_figure(at) for at in words)

    def _is_in_figure(self, at: int) -> bool:
        return any(one.first <= at < one.last for one in self._document.clauses.around(at).figures)

    def _opens_sentence(self, figure: Figure) -> bool:
        """Return whether a figure is all that stands before its subject, as in "At £24, the large"."""
        tokens, clause = self._document.tokens, self._document.clauses.around(figure.first)
        is_first = tokens[clause.first - 1].key in _ENDS and figure.first <= clause.first + 1
        return is_first and tokens[clause.last - 1].key in _JOINTS

    def _is_alone(self, name: Naming, sentence: list[Clause]) -> bool:
        """Return whether a name is all of its line, but for words such as "size"."""
        document, (first, last) = self._document, (sentence[0].first, sentence[-1].last)
        others = (at for at in range(first, last) if not name.first <= at < name.last)
        is_bare = all(document.tokens[at].kind == "sign" or is_expected(at, document, self._index) for at in others)
        return is_bare and document.tokens[last - 1].key == "\n"


def _has_both(items: list[_Item]) -> bool:
    return len(set(map(type, items))) == 2


def _is_sure(name: Naming) -> bool:
    return name.is_whole and not name.is_adjective
