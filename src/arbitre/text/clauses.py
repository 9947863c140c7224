"""Sentences and clauses, and from them what each figure is about."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from arbitre.text.lexicon import Lexicon
from arbitre.text.qualifiers import ONCE, PERIODS
from arbitre.text.sentences import STOPS
from arbitre.text.subjects import labels
from arbitre.text.tokens import Tokens, size_of
from arbitre.text.types import Amount, Date, Figure, Firmness

_STOPS = STOPS | frozenset(";|•·")
"""In notes, these signs end a sentence as a full stop does in prose."""
_PAUSES = frozenset(",()")
_SIGNS = _STOPS | _PAUSES | {"/", "-", "+"}
_MOST_FIGURES = 12
_BOUND_REACH = 5
_MOST_TOKENS = 40
_MOST_CLAUSES = 12
"""A clause or a sentence is cut at these sizes, so that the work for one figure is bounded."""


@dataclass(slots=True)
class Clause:
    first: int
    last: int
    sentence: int
    figures: list[Figure]
    aside: bool
    """It is in brackets, so it speaks of what comes before."""
    _labels: frozenset[str] | None = None
    _all_labels: frozenset[str] | None = None


class Clauses(list[Clause]):
    def __init__(self, tokens: Tokens, figures: list[Figure], lexicon: Lexicon) -> None:
        super().__init__(_split(tokens, figures, lexicon))
        self._tokens, self._lexicon = tokens, lexicon
        self._firsts = [clause.first for clause in self]
        self.sentences = [list(group) for _, group in groupby(self, lambda clause: clause.sentence)]
        for figure in figures:
            clause = self.around(figure.first)
            clause.figures.append(figure)
            figure.sentence = clause.sentence

    def around(self, at: int) -> Clause:
        return self[bisect_right(self._firsts, at) - 1]

    def labels(self, clause: Clause) -> frozenset[str]:
        """Return the labels of the clause's words, leaving out its figures."""
        if clause._labels is None:
            found: set[str] = set()
            start = clause.first
            for figure in clause.figures:
                if figure.firmness > Firmness.FAINT:
                    found |= labels(self._tokens, start, figure.first, self._lexicon)
                    start = figure.last
            clause._labels = frozenset(found | labels(self._tokens, start, clause.last, self._lexicon))
        return clause._labels

    def labels_at(self, at: int) -> frozenset[str]:
        """Return the labels of the first three tokens from `at` on, within their clause."""
        return frozenset(labels(self._tokens, at, min(at + 3, self.around(at).last), self._lexicon))

    def describe(self) -> None:
        """Give each figure its labels, and the qualifiers that stand further off in its clause."""
        for sentence in self.sentences:
            for index, clause in enumerate(sentence):
                for figure in clause.figures:
                    if figure.firmness == Firmness.IMPLIED and not self._lexicon.mixed:
                        continue  # In a text, such a figure is never judged.
                    start, end = _reach(clause, figure, self._tokens)
                    whole = (start, end) == (clause.first, clause.last)
                    words = self.labels(clause) if whole else self._between(start, end, figure)
                    others = [one for one in clause.figures if start <= one.first < end and not _alike(one, figure)]
                    figure.near = words.union(figure.nouns, figure.per, *map(_as_labels, others))
                    figure.wide = frozenset().union(*map(self.all_labels, _neighbours(sentence, index, figure)))
                    figure.negated = self._is_negated(figure, clause)
                    self._qualify_from_afar(figure, clause)

    def _is_negated(self, figure: Figure, clause: Clause) -> bool:
        """Return whether the figure is denied. A weekday may be from either side: "not Monday", "Monday is shut"."""
        tokens, words = self._tokens, self._lexicon.words
        if figure.firmness == Firmness.IMPLIED and not figure.dates:
            return False
        if figure.measures != "weekday":
            # A limit may be denied afterwards: "orders under ten are not taken".
            for denial in words["denial"].within(tokens, figure.last, clause.last) if figure.bound else ():
                if tokens[denial.start - 1].key in self._lexicon.stop_words:
                    return True
            return bool(words["not"].within(tokens, clause.first, figure.first))
        members = figure.series or (figure,)
        start, end = self.around(members[0].first).first, self.around(members[-1].first).last
        return any(any(words[role].within(tokens, start, end)) for role in ("not", "closed"))

    def _between(self, start: int, end: int, figure: Figure) -> frozenset[str]:
        tokens, lexicon = self._tokens, self._lexicon
        return frozenset(labels(tokens, start, figure.first, lexicon) | labels(tokens, figure.last, end, lexicon))

    def all_labels(self, clause: Clause) -> frozenset[str]:
        """Return the labels of the clause's words and of its figures."""
        if clause._all_labels is None:
            clause._all_labels = self.labels(clause).union(*map(_as_labels, clause.figures))
        return clause._all_labels

    def _qualify_from_afar(self, figure: Figure, clause: Clause) -> None:
        """Give the figure the qualifiers elsewhere in its clause, as "annual" in "the annual salary is £34,000"."""
        if figure.measures not in ("money", "duration", "count", "data", "length", "mass", "volume") or figure.ordinal:
            return
        tokens, lexicon = self._tokens, self._lexicon
        members = figure.series or (figure,)
        others = [one for one in clause.figures if one not in members and one.firmness > Firmness.FAINT]
        start = max([clause.first, *(one.last for one in others if one.last <= figure.first)])
        end = min([clause.last, *(one.first for one in others if one.first >= figure.last)])
        priced = figure.measures == "money"
        after, before = (members[-1].last, end), (start, members[0].first)
        self._bound_from_afar(figure, after, before)
        for low, high in (after, before) if priced or start == clause.first else (after,):
            for basis in lexicon.bases.within(tokens, low, high) if priced else ():
                if basis.meaning[0] not in figure.basis and basis.meaning[0] not in ("days", "size"):
                    figure.basis[basis.meaning[0]] = basis.meaning[1]
                    figure.afar[basis.meaning[0]] = tokens[basis.start].start, tokens[basis.end - 1].end
            if not priced and any(map(_is_price, others)):
                continue  # The rate is that of the price.
            for rate in lexicon.rates.within(tokens, low, high):
                is_rate = rate.meaning in PERIODS | {ONCE} and not tokens[rate.end - 1].number
                # In "saves £48 over monthly billing", the rate is that of the other thing.
                if (
                    is_rate
                    and not lexicon.bounds_before.before(tokens, rate.start)
                    and not figure.per & (PERIODS | {ONCE})
                ):
                    figure.per |= {rate.meaning}
                    figure.near |= {rate.meaning}
                    figure.afar["per"] = tokens[rate.start].start, tokens[rate.end - 1].end
                    for other in clause.figures:
                        if other.first == rate.start:
                            other.firmness = Firmness.IMPLIED  # The "a day" of a rate is no duration.

    def _bound_from_afar(self, figure: Figure, after: tuple[int, int], before: tuple[int, int]) -> None:
        """Give the figure a bound that stands a few words away, as in "the minimum order is £20"."""
        tokens, lexicon = self._tokens, self._lexicon
        if figure.bound or figure.edge:
            return
        later = lexicon.bounds_after.within(tokens, after[0], min(after[1], after[0] + _BOUND_REACH))
        bounds = [one for one in later if tokens[one.end].kind == "sign" and one.meaning.side != "about"]
        bounds += lexicon.limits.within(tokens, max(before[0], before[1] - _BOUND_REACH), before[1])
        if bounds:
            figure.bound = bounds[0].meaning
            figure.afar["bound"] = tokens[bounds[0].start].start, tokens[bounds[0].end - 1].end


def _is_price(figure: Figure) -> bool:
    return figure.measures == "money" and not figure.per


def _split(tokens: Tokens, figures: list[Figure], lexicon: Lexicon) -> Iterator[Clause]:
    inside = {at for one in figures for at in range(one.first, one.series[-1].last if one.edge else one.last)}
    starts = {one.first for one in figures}
    joints = lexicon.words["clause"].firsts
    marks = _SIGNS | joints
    first = sentence = count = 0
    for at in range(size_of(tokens)):
        token = tokens[at]
        if at in inside:
            if at in starts and (at - first > _MOST_TOKENS or _is_crowded(starts, first, at)):
                yield Clause(first, at, sentence, [], False)
                first, sentence, count = at, sentence + 1, 0
            continue
        if token.key not in marks and at - first <= _MOST_TOKENS:
            continue
        spaced = not token.glued and not tokens[at + 1].glued
        stops = token.key in _STOPS or (token.key == "/" and spaced)
        pauses = token.key in _PAUSES or (token.key in "-+" and spaced) or token.key in joints
        if token.kind == "word" and at == first:
            continue
        if stops or pauses or at - first > _MOST_TOKENS:
            # A word that joins two clauses opens the second.
            end = at + (token.kind == "sign")
            yield Clause(first, end, sentence, [], tokens[first - 1].key == "(")
            first, count = end, count + 1
            if stops or count >= _MOST_CLAUSES:
                sentence, count = sentence + 1, 0
    yield Clause(first, size_of(tokens), sentence, [], False)


def _is_crowded(starts: set[int], first: int, last: int) -> bool:
    return last - first > _MOST_FIGURES and len(starts.intersection(range(first, last))) >= _MOST_FIGURES


def _alike(one: Figure, other: Figure) -> bool:
    if one is other or one in other.series:
        return True
    if one.firmness <= Firmness.FAINT or other.firmness <= Firmness.FAINT:
        return False
    return not one.kinds.isdisjoint(other.kinds) and (one.measures != "count" or not one.nouns)


def _reach(clause: Clause, figure: Figure, tokens: Tokens) -> tuple[int, int]:
    """Return the part of the clause that speaks of the figure, where others of its kind share the clause.

    Words between two figures go with the later one if the clause opens with words, else with the earlier.
    """
    peers = [one for one in clause.figures if one is not figure and one not in figure.series and _alike(one, figure)]
    if not peers:
        return clause.first, clause.last
    members = figure.series or (figure,)
    before = [one.last for one in peers if one.first < figure.first]
    after = [one.first for one in peers if one.first > figure.first]
    trailing = tokens[max(figure.last, peers[-1].last)].kind == "word" and clause.last > peers[-1].last + 1
    opening = min(figure.first, peers[0].first)
    if (opening > clause.first + 1 and tokens[opening - 1].key != ":") or not trailing:
        return max(before, default=clause.first), members[-1].last if after else clause.last
    return members[0].first if before else clause.first, min(after, default=clause.last)


def _neighbours(sentence: list[Clause], index: int, figure: Figure) -> Iterator[Clause]:
    """Yield the other clauses that speak of the figure: those around it that have no figure of its kind."""

    def is_taken(clause: Clause) -> bool:
        return any(_alike(one, figure) for one in clause.figures)

    for clause in reversed(sentence[:index]):
        if is_taken(clause) and not sentence[index].aside:
            break
        if not clause.aside:
            yield clause
        if is_taken(clause):
            break
    later = sentence[index + 1 :]
    yield from (clause for clause in later[:1] if clause.aside) if any(map(is_taken, later)) else later


def _as_labels(figure: Figure) -> frozenset[str]:
    """Return the labels by which a figure says what another is about, as "Tuesday" does in "Tuesday 7 pm"."""
    if figure.firmness == Firmness.IMPLIED:
        return figure.nouns
    return figure.nouns | _value_label(figure.values[0])


@lru_cache(maxsize=1024)
def _value_label(value: Amount | Date) -> frozenset[str]:
    name = f"{value.base.normalize():f}" if not isinstance(value, Date) else f"{value[1:3] if value.month else value}"
    return frozenset([f"#{name}"])
