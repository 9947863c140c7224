"""Values under dates, as in a table of daily readings. Only the date tells one row from another."""

from collections import defaultdict

from arbitre.checks.facts import CROWD, FactIndex
from arbitre.checks.figure.reading import Reading
from arbitre.checks.figure.rounding import closeness
from arbitre.checks.figure.types import Relation
from arbitre.text.memo import once_each
from arbitre.text.parser import Document
from arbitre.text.types import Date, Figure, Firmness

_MOST_TOKENS_TO_DATE = 7
_MOST_ROWS = 400
"""Most values compared under one date. A year of daily values fits."""


def misdated(figure: Figure, reading: Reading) -> Figure | None:
    """Return the table's value for the date that the text gives, if the figure is that of another date."""
    values, dated = _table(reading.index)
    if len(dated) <= CROWD or not figure.amounts or figure.series or not dated.issuperset(reading.facts[figure]):
        return None
    rows = values.get(_date_of(figure, reading.document) or Date(), [])
    if not 0 < len(rows) <= _MOST_ROWS or any(_agrees(figure, row) for row in rows):
        return None
    return min(rows, key=lambda row: abs(row.amounts[0].number - figure.amounts[0].number))


@once_each
def _table(index: FactIndex) -> tuple[dict[Date, list[Figure]], set[Figure]]:
    """Return the values under each way to cite their date, and all of them."""
    values: dict[Date, list[Figure]] = defaultdict(list)
    for sentence in index.document.clauses.sentences:
        figures = [one for clause in sentence for one in clause.figures if one.firmness == Firmness.FIRM]
        if len(figures) > 1 and (date := _as_date(figures[0])) and not figures[0].series:
            for form in {date, date._replace(day=None), Date(date.year), date._replace(year=None)} - {Date()}:
                values[form] += [one for one in figures[1:] if one.amounts]
    return values, {one for some in values.values() for one in some}


def _as_date(figure: Figure) -> Date | None:
    if figure.measures == "date":
        return figure.dates[0]._replace(weekday=None)
    is_year = figure.measures == "count" and 1800 < figure.amounts[0].number < 2100 and figure.amounts[0].step == 1
    return Date(int(figure.amounts[0].number)) if is_year and not figure.surely_counts else None


def _date_of(figure: Figure, document: Document) -> Date | None:
    """Return the date just after the figure in its clause or, if none follows, the one just before."""
    clauses = document.clauses.sentences[figure.sentence]
    figures = [one for clause in clauses for one in clause.figures if one.firmness == Firmness.FIRM]
    if figure not in figures or _as_date(figure):
        return None
    at = figures.index(figure)
    for after in filter(_as_date, figures[at + 1 : at + 2]):
        together = document.clauses.around(figure.first) is document.clauses.around(after.first)
        is_close = together and not after.series and after.first - figure.last <= _MOST_TOKENS_TO_DATE
        return _as_date(after) if is_close else None
    return _as_date(figures[at - 1]) if at and not figures[at - 1].series else None


def _agrees(figure: Figure, row: Figure) -> bool:
    """Return whether the figure is the row's value, with its decimals rounded or cut."""
    scales = (1, 100) if figure.measures == "share" else (1,)
    pairs = ((amount, stated.number * scale) for amount in figure.amounts for stated in row.amounts for scale in scales)
    return any(
        abs(amount.number - exact) < amount.step or closeness(amount, exact, figure.bound) < Relation.WRONG
        for amount, exact in pairs
    )
