"""In a table of dated values, a value belongs to its date: "a peak of 37.8 in May 2021" must stand in May's rows."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import groupby

from arbitre.checks.figure.rounding import closeness
from arbitre.checks.figure.rulings import Grade, Ruling
from arbitre.checks.sources import CROWD, Sources
from arbitre.reading.figures import Date, Figure, Firmness
from arbitre.reading.reader import Reading

_LONGEST_GAP = 7
"""In tokens, from a value to its date."""
_MOST_ROWS = 400
"""Under one date. A year of daily values fits."""


class Rows:
    def __init__(self, sources: Sources) -> None:
        self._values: dict[Date, list[Figure]] = defaultdict(list)
        self._dated: set[Figure] = set()
        for sentence in sources.reading.clauses.sentences:
            figures = [one for clause in sentence for one in clause.figures if one.firmness == Firmness.FIRM]
            if len(figures) > 1 and (date := _when(figures[0])) and not figures[0].series:
                values = [one for one in figures[1:] if one.amounts]
                self._dated.update(values)
                for form in {date, date._replace(day=None), Date(date.year), date._replace(year=None)}:
                    self._values[form] += values

    def misdated(
        self, reading: Reading, supported: Mapping[Figure, Sequence[Figure]]
    ) -> Iterator[tuple[Figure, Ruling]]:
        """`supported` maps figures of the text to the facts that have their value."""
        stated = [one for one in reading.figures if one.firmness == Firmness.FIRM] if len(self._dated) > CROWD else []
        for figure, date in _dated(stated, reading):
            if not supported.get(figure) or not self._dated.issuperset(supported[figure]):
                continue
            rows = self._values.get(date, [])
            if rows and len(rows) <= _MOST_ROWS and not any(_agrees(figure, row) for row in rows):
                nearest = min(rows, key=lambda row: abs(row.amounts[0].number - figure.amounts[0].number))
                yield figure, Ruling(Grade.WRONG, (nearest,), "misdated")


rows_of = lru_cache(2)(Rows)


def _when(figure: Figure) -> Date | None:
    if figure.measures == "date":
        return figure.dates[0]._replace(weekday=None)
    is_year = figure.measures == "count" and 1800 < figure.amounts[0].number < 2100 and figure.amounts[0].step == 1
    return Date(int(figure.amounts[0].number)) if is_year and not figure.surely_counts else None


def _dated(figures: list[Figure], reading: Reading) -> Iterator[tuple[Figure, Date]]:
    """Each value with its date: the one that follows in its clause or, if its sentence has none later, the last."""
    for _, group in groupby(figures, lambda figure: figure.sentence):
        sentence = list(group)
        for before, figure, after in zip([None, *sentence], sentence, [*sentence[1:], None], strict=False):
            if not figure.amounts or figure.series or _when(figure):
                continue
            if after and (date := _when(after)):
                together = reading.clauses.around(figure.first) is reading.clauses.around(after.first)
                if together and not after.series and after.first - figure.last <= _LONGEST_GAP:
                    yield figure, date
            elif before and (date := _when(before)) and not before.series:
                yield figure, date


def _agrees(figure: Figure, row: Figure) -> bool:
    """Prose about a curve cuts decimals as often as it rounds them."""
    scales = (1, 100) if figure.measures == "share" else (1,)
    pairs = ((amount, stated.number * scale) for amount in figure.amounts for stated in row.amounts for scale in scales)
    return any(
        abs(amount.number - exact) < amount.step or closeness(amount, exact, figure.bound) < Grade.WRONG
        for amount, exact in pairs
    )
