"""Leaving out the rows of totals. Total is also a brand, so the word alone is not enough."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from arbitre.files.sheets.header import NUMERIC, SAMPLE
from arbitre.files.sheets.model import Row

_TOTAL = re.compile(r"(grand |(?P<part>sub-?|sous[- ]))?(totals?|totaux)( général)?\s?:?", re.IGNORECASE)
_AMOUNT = re.compile(r"(?P<whole>\d{1,15}(?:[\s.,']\d{3}(?!\d)){0,4})(?:[.,](?P<fraction>\d{1,20}))?")
_ROUNDING = 0.02


def without_totals(rows: Iterable[Row], notes: list[str]) -> Iterator[Row]:
    """Subtotals go wherever they stand, a total only at the end."""
    held: list[Row] = []
    sums: defaultdict[int, float] = defaultdict(float)
    last, doubtful = Row(0, ()), False
    for row in rows:
        label, *rest = filter(None, row.cells)
        total = _TOTAL.fullmatch(label) if rest and all(map(NUMERIC.match, rest)) else None
        if total and total["part"]:
            notes.append(f"row {row.number} holds totals and is left out")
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
        notes.append(f"row {last.number} is named Total but holds no sum, so it is kept. If it is a total, delete it")
    notes += [f"row {row.number} holds totals and is left out" for row in held]


def _closes(row: Row, last: Row, sums: Mapping[int, float]) -> bool:
    """Whether the row has less in it than an item has, or holds the sum of a column."""
    return sum(map(bool, row.cells)) < sum(map(bool, last.cells)) or any(
        index in sums and math.isclose(amount, sums[index], abs_tol=_ROUNDING) for index, amount in _amounts(row)
    )


def _amounts(row: Row) -> Iterator[tuple[int, float]]:
    for index, cell in enumerate(row.cells):
        if (start := NUMERIC.match(cell)) and (found := _AMOUNT.search(cell)):
            amount = float(f"{''.join(filter(str.isdecimal, found['whole']))}.{found['fraction'] or 0}")
            yield index, -amount if "-" in start[0] else amount
