"""What a spreadsheet's cell can hold."""

import re

from arbitre.files.sheets.types import Value

EXCEL_CELL = 32_767
_BREAK = re.compile("\r\n?|[\v\f\x85]")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def is_too_long(cell: str) -> bool:
    """Return whether Excel refuses the cell. It counts an emoji as two characters."""
    return len(cell) * 2 > EXCEL_CELL and len(cell.encode("utf-16-le", "replace")) > EXCEL_CELL * 2


def printable(cell: str) -> str:
    """Return the cell with a visible mark for each control character. Dropping one could join two numbers."""
    return _CONTROL.sub("\ufffd", _BREAK.sub("\n", cell))


def is_number(value: Value) -> bool:
    """Return whether the value is a number that a spreadsheet can hold without losing a digit."""
    return isinstance(value.data, int | float) and not isinstance(value.data, bool) and abs(value.data) < 1e15
