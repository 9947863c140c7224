"""Values that the brief has, put on the wrong thing (the deposit given as the rent) or under the wrong date.

A rival is another fact of the figure's kind. The figure leans to it when the words around the figure are the rival's
rather than its own fact's. `DatedValues` does the same job for a table, where dates tell the rows apart.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from arbitre.checks.facts import CROWD, FactIndex
from arbitre.checks.figure.rounding import closeness
from arbitre.checks.figure.types import Match, Relation, Support
from arbitre.text.lexicon import group
from arbitre.text.parser import Document
from arbitre.text.subjects import topics
from arbitre.text.types import Date, Figure, Firmness

_MOST_RIVALS = 8
_CLOSE = 2
"""A word in the figure's own clause has this weight; one elsewhere in its sentence weighs 1."""
_MOST_TOKENS_TO_DATE = 7
_MOST_ROWS = 400
"""Most values compared under one date. A year of daily values fits."""


class _Lean(NamedTuple):
    rival: Figure
    pull: int
    """The weight of the words that point to the rival."""
    hold: int
    """The weight of the words that point to the figure's own facts."""


def misplaced(supported: Support, index: FactIndex) -> Iterator[tuple[Figure, Match]]:
    """Yield each figure that has one fact's value and another fact's words, with the match that says so."""
    citing: dict[Figure, list[Figure]] = defaultdict(list)
    for figure, facts in supported.items():
        for fact in facts:
            citing[fact].append(figure)
    for figure, facts in supported.items():
        if len(facts) >= CROWD or figure.firmness < Firmness.SOFT or figure.measures == "weekday":
            continue
        others = rivals(figure, index, frozenset(facts[0].kinds))
        leans = [_lean(figure, facts, rival) for rival in others if _competes(rival, figure, facts)]
        matches = [_misplacement(figure, facts, lean, citing[lean.rival][:CROWD], supported) for lean in leans]
        worst = max(filter(None, matches), key=lambda match: match.relation, default=None)
        if not worst or (index.is_data and (worst.reason != "swapped" or worst.facts[0].measures == "count")):
            continue
        # Among many figures, one shared word is weak evidence.
        is_weak = index.is_data or (worst.reason != "swapped" and len(index.by_number) > CROWD)
        yield figure, replace(worst, relation=Relation.DOUBTFUL) if is_weak else worst


def rivals(figure: Figure, index: FactIndex, also: frozenset[str] = frozenset()) -> list[Figure]:
    """Return the facts of the figure's kind that share a label with it, the closest first."""
    kinds = figure.kinds | also
    sharing = (index.by_label.get(label, ()) for label in sorted(figure.near | figure.wide))
    found = {fact: None for facts in sharing if len(facts) < CROWD for fact in facts if fact.kinds & kinds}
    return sorted(found, key=lambda fact: -affinity(figure, fact))[:_MOST_RIVALS]


def affinity(figure: Figure, fact: Figure) -> int:
    """Return the weight of the words that the figure and the fact share."""
    ours, theirs = _weights(figure.near, figure.wide), _weights(fact.near, fact.wide)
    return sum(ours[label] * theirs[label] for label in ours.keys() & theirs.keys())


@lru_cache(maxsize=2048)
def _weights(near: frozenset[str], wide: frozenset[str]) -> dict[str, int]:
    generic = group("generic")
    return dict.fromkeys(wide - generic, 1) | dict.fromkeys(near - generic, _CLOSE)


def _competes(rival: Figure, figure: Figure, facts: Sequence[Figure]) -> bool:
    if rival in facts or rival.firmness < Firmness.SOFT:
        return False
    if figure.edge and not rival.edge and any(fact.edge == figure.edge for fact in facts):
        return False  # A range that is the brief's does not stand in for a single value.
    if not any(rival.kinds & fact.kinds for fact in facts):
        return False
    return all(rival not in fact.series and rival.edge in (None, fact.edge or rival.edge) for fact in facts)


def _lean(figure: Figure, facts: Sequence[Figure], rival: Figure) -> _Lean:
    pull = hold = 0
    theirs, owns = _weights(rival.near, rival.wide), [_weights(fact.near, fact.wide) for fact in facts]
    for label, weight in _weights(figure.near, figure.wide).items():
        lead = theirs.get(label, 0) - max([own.get(label, 0) for own in owns])
        pull += max(lead, 0) * weight
        hold += max(-lead, 0) * weight
    return _Lean(rival, pull, hold)


def _misplacement(
    figure: Figure, facts: Sequence[Figure], lean: _Lean, others: Sequence[Figure], supported: Support
) -> Match | None:
    """Return a match if the figure stands in the rival's place. `others` are the figures with the rival's value."""
    if figure in others or _are_alternatives(facts[0], lean.rival) or set(lean.rival.values) & set(facts[0].values):
        return None
    counts_another = all(fact.nouns and not fact.nouns & figure.nouns for fact in facts)
    if counts_another and _counts_same(figure, lean.rival) and not any(_counts_same(one, lean.rival) for one in others):
        return Match(Relation.WRONG, (lean.rival,), "misplaced")
    # Staff and children are both people, so only their own words show that they have traded numbers.
    traded = _counts_same(figure, lean.rival) and any(_counts_same(one, facts[0]) for one in others)
    if traded and not any(_counts_same(figure, fact) for fact in facts):
        return Match(Relation.WRONG, (lean.rival,), "swapped")
    if lean.pull <= lean.hold:
        return None
    backs = [_lean(other, supported[other], fact) for other in others for fact in facts[:3]]
    if any(back.pull > back.hold for back in backs) and all(back.pull >= back.hold for back in backs):
        is_firm = not lean.hold and any(not back.hold and min(back.pull, lean.pull) >= _CLOSE**2 for back in backs)
        is_in_order = any(_keeps_order(figure, other, facts[0], lean.rival) for other in others)
        if is_in_order and (not is_firm or _differ_in_shape(figure, lean.rival)):
            return Match(Relation.DOUBTFUL, (lean.rival,), "misplaced")
        return Match(Relation.WRONG, (lean.rival,), "swapped")
    is_one_sided = not lean.hold and lean.pull >= _CLOSE**2 and all(back.hold <= back.pull for back in backs)
    if not is_one_sided or (lean.rival.measures == "count" and not figure.nouns & lean.rival.nouns):
        return None
    relation = Relation.WRONG if _is_clear_cut(figure, facts, lean) else Relation.DOUBTFUL
    return Match(relation, (lean.rival,), "misplaced")


def _are_alternatives(fact: Figure, rival: Figure) -> bool:
    """Return whether no word tells two neighbouring facts apart, as in "routes of 5 km or 10 km"."""
    early, late = sorted((fact, rival), key=lambda one: one.first)
    return late.first - early.last == 1 and early.sentence == late.sentence and not (early.near and late.near)


def _keeps_order(figure: Figure, other: Figure, fact: Figure, rival: Figure) -> bool:
    """Return whether two values of a sentence keep the brief's order, so that only the words may be misassigned."""
    return figure.sentence == other.sentence and (figure.first < other.first) == (fact.first < rival.first)


def _differ_in_shape(figure: Figure, rival: Figure) -> bool:
    """Return whether one is in a range and the other in a list or in dimensions; those are never swapped."""
    return bool(figure.series and rival.series) and bool(figure.edge) != bool(rival.edge)


def _is_clear_cut(figure: Figure, facts: Sequence[Figure], lean: _Lean) -> bool:
    """Return whether the brief says what each value is for, and the text's words are clearly the rival's."""
    words = (figure.near & lean.rival.near, *(fact.near for fact in facts))
    if lean.rival.bound and not figure.bound and not any(fact.bound for fact in facts):
        return False  # A price does not take the place of a threshold.
    has_topics = all(topics(one) - group("generic") for one in words)
    return has_topics or (any(fact.near for fact in facts) and lean.pull > _CLOSE**2)


def _counts_same(figure: Figure, fact: Figure) -> bool:
    """Return whether both count the same noun, by the very word: a synonym is too weak a reason to refuse a text."""
    return bool(figure.nouns & fact.nouns - topics(figure.nouns)) and figure.ordinal == fact.ordinal


class DatedValues:
    def __init__(self, index: FactIndex) -> None:
        self._values: dict[Date, list[Figure]] = defaultdict(list)
        self._dated: set[Figure] = set()
        for sentence in index.document.clauses.sentences:
            figures = [one for clause in sentence for one in clause.figures if one.firmness == Firmness.FIRM]
            if len(figures) > 1 and (date := _as_date(figures[0])) and not figures[0].series:
                values = [one for one in figures[1:] if one.amounts]
                self._dated.update(values)
                for form in {date, date._replace(day=None), Date(date.year), date._replace(year=None)}:
                    self._values[form] += values

    def misdated(self, document: Document, supported: Support) -> Iterator[tuple[Figure, Match]]:
        """Yield each value that the text puts under another date than the brief's table does."""
        stated = [one for one in document.figures if one.firmness == Firmness.FIRM] if len(self._dated) > CROWD else []
        for figure, date in _dated(stated, document):
            if not supported.get(figure) or not self._dated.issuperset(supported[figure]):
                continue
            rows = self._values.get(date, [])
            if rows and len(rows) <= _MOST_ROWS and not any(_agrees_with_row(figure, row) for row in rows):
                nearest = min(rows, key=lambda row: abs(row.amounts[0].number - figure.amounts[0].number))
                yield figure, Match(Relation.WRONG, (nearest,), "misdated")


dated_values_of = lru_cache(2)(DatedValues)


def _as_date(figure: Figure) -> Date | None:
    if figure.measures == "date":
        return figure.dates[0]._replace(weekday=None)
    is_year = figure.measures == "count" and 1800 < figure.amounts[0].number < 2100 and figure.amounts[0].step == 1
    return Date(int(figure.amounts[0].number)) if is_year and not figure.surely_counts else None


def _dated(figures: list[Figure], document: Document) -> Iterator[tuple[Figure, Date]]:
    """Yield each value with its date: the one just after it in its clause or, if none follows, the one just before."""
    for _, members in groupby(figures, lambda figure: figure.sentence):
        sentence = list(members)
        for before, figure, after in zip([None, *sentence], sentence, [*sentence[1:], None], strict=False):
            if not figure.amounts or figure.series or _as_date(figure):
                continue
            if after and (date := _as_date(after)):
                together = document.clauses.around(figure.first) is document.clauses.around(after.first)
                if together and not after.series and after.first - figure.last <= _MOST_TOKENS_TO_DATE:
                    yield figure, date
            elif before and (date := _as_date(before)) and not before.series:
                yield figure, date


def _agrees_with_row(figure: Figure, row: Figure) -> bool:
    """Return whether the figure is the row's value, with its decimals rounded or cut."""
    scales = (1, 100) if figure.measures == "share" else (1,)
    pairs = ((amount, stated.number * scale) for amount in figure.amounts for stated in row.amounts for scale in scales)
    return any(
        abs(amount.number - exact) < amount.step or closeness(amount, exact, figure.bound) < Relation.WRONG
        for amount, exact in pairs
    )
