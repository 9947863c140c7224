"""Finding the table on a page: under a title, between a row of units and a row of totals."""

import re
from collections.abc import Iterable, Iterator, Sequence

from arbitre.files.sheets.model import Row

SAMPLE = 50
"""How many rows are looked at."""

_NUMERIC = re.compile(r"[-+(€$£ ]{0,3}\d")
_TOTAL = re.compile(r"(grand |(?P<part>sub-?|sous[- ]))?(totals?|totaux)( général)?\s?:?", re.IGNORECASE)
_UNIT = re.compile(r"[(\[]?([^\d\s()\[\]]{1,8}( \w{2,3})?)[)\]]?")


def find_header(rows: Sequence[Row]) -> int:
    """The index of the row that names the columns. What stands above it is narrower, and set apart."""
    widths = [_width(row) for row in rows]
    for index in range(1, len(rows)):
        above = max(widths[:index])
        if widths[index] <= above:
            continue
        gap = rows[index].number > rows[index - 1].number + 1
        set_apart = gap or above * 2 <= widths[index] or _heads_numbers(rows, index)
        if set_apart and _are_names(rows[index]) and widths[index] * 2 > max(widths):
            return index
        if above * 2 > max(widths):
            break
    return 0


def units(row: Row, below: Sequence[Row]) -> dict[int, str]:
    """By column, the units that `row` gives, if it holds nothing but a unit above each of some columns of numbers."""
    found = {index: _UNIT.fullmatch(cell) for index, cell in enumerate(row.cells) if cell and cell != "-"}
    if all(match and _is_numeric(below, index) for index, match in found.items()):
        return {index: match[1] for index, match in found.items() if match}
    return {}


def without_totals(rows: Iterable[Row], notes: list[str]) -> Iterator[Row]:
    """Subtotals go wherever they stand, a total only at the end: Total is also a brand."""
    held: list[Row] = []
    for row in rows:
        label, *rest = filter(None, row.cells)
        total = _TOTAL.fullmatch(label) if rest and all(map(_NUMERIC.match, rest)) else None
        if total and total["part"]:
            notes.append(f"row {row.number} holds totals and is left out")
        elif total and len(held) < SAMPLE:
            held.append(row)
        else:
            yield from (*held, row)
            held.clear()
    notes += [f"row {row.number} holds totals and is left out" for row in held]


def unique_names(headers: Sequence[str]) -> tuple[str, ...]:
    names: dict[str, str] = {}
    for index, header in enumerate(headers, 1):
        base = " ".join(header.split()) or f"column {index}"
        name, copy = base, 1
        while name.casefold() in names:
            copy += 1
            name = f"{base} ({copy})"
        names[name.casefold()] = name
    return tuple(names.values())


def _width(row: Row) -> int:
    return sum(map(bool, row.cells))


def _are_names(row: Row) -> bool:
    cells = list(filter(None, row.cells))
    prose = any(len(cell) > 120 or (cell.endswith(".") and cell.count(" ") > 2) for cell in cells)
    return not prose and sum(bool(_NUMERIC.match(cell)) for cell in cells) * 4 <= len(cells) - 1


def _heads_numbers(rows: Sequence[Row], index: int) -> bool:
    """Whether the row has words where all those below have numbers."""
    return any(
        cell and not _NUMERIC.match(cell) and _is_numeric(rows[index + 1 :], column)
        for column, cell in enumerate(rows[index].cells)
    ) and not any(map(_NUMERIC.match, rows[index].cells))


def _is_numeric(rows: Sequence[Row], column: int) -> bool:
    cells = [row.cells[column] for row in rows if column < len(row.cells) and row.cells[column]]
    return bool(cells) and all(map(_NUMERIC.match, cells))
