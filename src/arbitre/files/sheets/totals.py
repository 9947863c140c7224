"""The rows of a table that are its totals, and no items."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from arbitre.files.sheets.layout import NUMERIC, SAMPLE, count_filled
from arbitre.files.sheets.types import Row
from arbitre.languages.messages import message
from arbitre.text.numbers import parse_number
from arbitre.text.tokens import DIGITS

_TOTAL = re.compile(r"(grand |(?P<part>sub-?|sous[- ]))?(totals?|totaux)( général)?\s?:?", re.IGNORECASE)
_DIGITS = re.compile(DIGITS, re.VERBOSE)
_ROUNDING = 0.02


def is_total(row: Row) -> bool:
    """Return whether the row is named as a total is."""
    return bool(_TOTAL.fullmatch(next(filter(None, row.cells), "")))


def without_totals(rows: Iterable[Row], notes: list[str]) -> Iterator[Row]:
    """Yield the rows but for subtotals and a closing total, and add a line to `notes` for each row left out."""
    held: list[Row] = []
    sums: defaultdict[int, float] = defaultdict(float)
    last, doubtful = Row(0, ()), False
    for row in rows:
        label, *rest = filter(None, row.cells)
        total = _TOTAL.fullmatch(label) if rest and all(map(NUMERIC.match, rest)) else None
        if total and total["part"]:
            notes.append(message("sheets.totals", number=row.number))
        elif total and len(held) < SAMPLE and (label.casefold() != "total" or _closes(row, last, sums)):
            held.append(row)
        else:
            for last in (*held, row):
                for index, amount in _amounts(last):
                    sums[index] += amount
                yield last
            held.clear()
            doubtful = bool(total)
    if doubtful:
        notes.append(message("sheets.no_sum", number=last.number))
    notes += [message("sheets.totals", number=row.number) for row in held]


def _closes(row: Row, last: Row, sums: Mapping[int, float]) -> bool:
    """Return whether the row has less in it than an item has, or holds the sum of a column."""
    return count_filled(row) < count_filled(last) or any(
        index in sums and math.isclose(amount, sums[index], abs_tol=_ROUNDING) for index, amount in _amounts(row)
    )


def _amounts(row: Row) -> Iterator[tuple[int, float]]:
    """Yield the number in each cell that starts with one, with the index of its column."""
    for index, cell in enumerate(row.cells):
        start = NUMERIC.match(cell)
        if start and (digits := _DIGITS.search(cell)) and (readings := parse_number(digits[0])):
            value = max(readings.values())
            # "1.250" is taken for 1250, so "0.250" must be 250 for a column with three decimals to add up.
            amount = float(value * 1000 if value.as_tuple().exponent == -3 else value)
            yield index, -amount if "-" in start[0] else amount
