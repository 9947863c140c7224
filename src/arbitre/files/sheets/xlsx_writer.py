"""A new XLSX, written row by row."""

import re
from contextlib import suppress
from functools import cache
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from arbitre.errors import FileError
from arbitre.files.sheets.cells import EXCEL_CELL, is_number, is_too_long
from arbitre.files.sheets.types import MARK, MAX_ROWS, Table
from arbitre.languages.messages import message

_HALF = re.compile("[\ud800-\udfff]")
_LONG_CELLS = "Long cells"


def too_many_rows(name: str) -> FileError:
    return FileError(message("sheets.unfit_rows", name=name, limit=MAX_ROWS - 1))


def write(file: BinaryIO, table: Table) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    with TemporaryDirectory() as folder:
        workbook = Workbook(file, {"constant_memory": True, "tmpdir": folder})
        try:
            _fill_tab(workbook, workbook.add_worksheet(), table)
            workbook.close()
        except FileCreateError as error:
            raise error.args[0] from None
        finally:
            for tab in workbook.worksheets():
                with suppress(OSError):
                    tab.row_data_fh.close()


def _fill_tab(workbook: Any, tab: Any, table: Table) -> None:
    @cache
    def style(code: str, marked: bool) -> Any:
        colour = {"bg_color": MARK} if marked else {}
        return workbook.add_format({"num_format": code or "General", "text_wrap": True, "valign": "top"} | colour)

    def fitted(text: str, line: int, index: int) -> str:
        return _moved(workbook, text, line, index) if is_too_long(text) else text

    bold = workbook.add_format({"bold": True, "bottom": 1})
    for index, header in enumerate(table.headers):
        tab.set_column(index, index, 60 if index in table.wide else 18, None, {"hidden": index in table.hidden})
        _put_text(tab, 0, index, fitted(header, 0, index), bold)
    tab.freeze_panes(1, 0)
    line = 0
    for line, (row, marked) in enumerate(table.rows, 1):
        if line >= MAX_ROWS:
            raise too_many_rows(message("sheets.row", number=row.number))
        for index, cell in enumerate(row.cells):
            value = row.values.get(index)
            if value and isinstance(value.data, bool):
                tab.write_boolean(line, index, value.data, style("", marked))
            elif value and is_number(value):
                code = value.format or ("0" if cell.isdigit() else "")  # Or a barcode shows as 3.76E+12.
                tab.write_number(line, index, value.data, style(code, marked))
            elif cell or marked:
                _put_text(tab, line, index, fitted(cell, line, index), style("", marked or is_too_long(cell)))
    tab.autofilter(0, 0, line, len(table.headers) - 1)


def _moved(workbook: Any, text: str, line: int, index: int) -> str:
    """Put a text in a second tab, in pieces, and return where it is. A text that was cut could get published."""
    from xlsxwriter.utility import xl_rowcol_to_cell

    tab = workbook.get_worksheet_by_name(_LONG_CELLS) or workbook.add_worksheet(_LONG_CELLS)
    free, size = 0 if tab.dim_rowmax is None else tab.dim_rowmax + 1, EXCEL_CELL // 2
    pieces = (text[start : start + size] for start in range(0, len(text), size))
    for column, piece in enumerate([xl_rowcol_to_cell(line, index), *pieces]):
        _put_text(tab, free, column, piece, workbook.formats[0])
    return f"[Too long for one cell: see row {free + 1} of the tab '{_LONG_CELLS}']"


def _put_text(tab: Any, line: int, index: int, text: str, style: Any) -> None:
    text = _HALF.sub("\ufffd", text)  # XLSX has an escape for every other character.
    if not text:
        tab.write_blank(line, index, None, style)
    elif text.startswith("<r>"):  # XlsxWriter would copy it into the sheet as XML.
        tab.write_rich_string(line, index, text[0], text[1], text[2:], style)
    else:
        tab.write_string(line, index, text, style)
