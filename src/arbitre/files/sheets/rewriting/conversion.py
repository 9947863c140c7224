"""A sheet's table in another format than its own."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from zipfile import ZipFile

from arbitre.files.atomic import replacing
from arbitre.files.sheets import ods
from arbitre.files.sheets.cells import printable
from arbitre.files.sheets.layout import unique_names
from arbitre.files.sheets.number_formats import show_number
from arbitre.files.sheets.quoting import write_cell
from arbitre.files.sheets.reader import Sheet
from arbitre.files.sheets.rewriting.changes import Changes
from arbitre.files.sheets.types import Dialect, Row, Table, Value
from arbitre.files.sheets.writer import format_of, write_sheet
from arbitre.languages.messages import message, quote_all

_AMOUNT = re.compile(
    r"[-−(\s€$£¥]*(?P<digits>\d(?:[\d\s.,'’]*\d)?)[\s€$£¥)]*?(?:HT|TTC|(?P<kept> ?(?:%|(?!TTC)[A-Z]{3})))?"
)
_MOST_DECIMALS = 15


def losses(sheet: Sheet, target: Path) -> list[str]:
    kind, notes = sheet.dialect.format, []
    if others := sheet.origin.other_tabs:
        notes.append(message("sheets.one_tab", name=target.name, tab=sheet.origin.tab, names=quote_all(others)))
    if kind in ("xlsx", "ods"):
        notes.append(message("sheets.values_only", name=target.name))
    if kind == "csv" and Path(sheet.name).suffix.lower() == target.suffix.lower() == ".csv":
        notes.append(message("sheets.commas", name=target.name))
    if kind in ("json", "jsonl"):
        notes.append(message("sheets.flattened", name=target.name))
    elif not _is_whole(sheet):
        notes.append(message("sheets.items_only", name=target.name))
    return notes


def _is_whole(sheet: Sheet) -> bool:
    """Return whether the file has nothing but one row of headers and the items."""
    is_unbroken = all(row.number == number for number, row in enumerate(sheet.rows(), 2))
    return is_unbroken and sheet.origin.last_row == sheet.size + 1


def write(source: Path, sheet: Sheet, target: Path, changes: Changes, added: Sequence[str]) -> None:
    kind, headers = format_of(target), (*sheet.headers, *added)
    has_numbers = sheet.dialect.format in ("xlsx", "ods") and kind not in ("xlsx", "ods")
    rows = _changed(_with_plain_numbers(source, sheet) if has_numbers else sheet.rows(), changes, len(added))
    if kind != "csv":
        table = Table(headers, unique_names(headers), ((row, False) for row in rows), hidden=sheet.hidden)
        write_sheet(target, table, Dialect(kind))
        return
    # A shop is no spreadsheet: it would keep a byte order mark or a protective apostrophe as text.
    delimiter = "\t" if target.suffix.lower() == ".tsv" else ","
    with replacing(target) as file:
        for cells in chain([headers], (row.cells for row in rows)):
            line = delimiter.join(write_cell(printable(cell), delimiter, "doubled") for cell in cells)
            file.write(((line or '""') + sheet.dialect.newline).encode())


def _changed(rows: Iterator[Row], changes: Changes, added: int) -> Iterator[Row]:
    for row in rows:
        texts = changes.take(row.number)
        cells = tuple(texts.get(index, cell) for index, cell in enumerate(row.cells + ("",) * added))
        yield Row(row.number, cells, {index: value for index, value in row.values.items() if index not in texts})
    changes.finish()


def _with_plain_numbers(source: Path, sheet: Sheet) -> Iterator[Row]:
    with ZipFile(source) as archive:
        typed = sheet.rows()
        if sheet.dialect.format == "ods":
            tabs = ods.read_tabs(archive, sheet.name, all_numbers=True)
            typed = next(tab.rows for tab in tabs if tab.title == sheet.origin.tab)
        for row in sheet.rows():
            values = next(one.values for one in typed if one.number == row.number)
            cells = tuple(_plain(cell, values.get(index)) for index, cell in enumerate(row.cells))
            yield Row(row.number, cells, row.values)


def _plain(cell: str, value: Value | None) -> str:
    """Return a number as a shop reads it: `1289.50` for `1 289,50 €`, and `0` for `Free`. `007` and dates stay."""
    if not value or isinstance(value.data, bool) or not isinstance(value.data, int | float):
        return cell
    if not any(map(str.isdigit, cell)):
        return cell if value.data else "0"
    if found := _AMOUNT.fullmatch(cell):
        # The digits tell how many decimals are shown, whichever marks stand between them.
        shown = re.sub(r"\D", "", found["digits"])
        for decimals in range(min(len(shown), _MOST_DECIMALS)):
            plain = show_number(value.data, f"0.{'0' * decimals}")
            if re.sub(r"\D", "", plain) == shown:
                return plain + (found["kept"] or "")
    return cell
