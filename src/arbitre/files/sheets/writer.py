"""Writing a sheet in the format that its extension names. Rows are streamed, and no cell becomes a formula."""

import codecs
import csv
import re
from collections.abc import Callable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from arbitre.errors import FileError
from arbitre.files.atomic import replacing
from arbitre.files.sheets import ods_writer, xlsx_writer
from arbitre.files.sheets.cells import EXCEL_CELL, is_too_long, printable
from arbitre.files.sheets.reader import Sheet
from arbitre.files.sheets.types import EXTENSIONS, MAX_ROWS, Dialect, Format, Table
from arbitre.languages.messages import message
from arbitre.serialize import dumps

_FORMULA = re.compile(r"\s*[=+\-@]")
_SIGNED_NUMBER = re.compile(r"[-+]\d+([.,]\d+)?(\s?[%€])?")
LINE_ENDS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}
"""JSON allows these raw, but some readers end a line at them."""


def format_of(path: Path) -> Format:
    if path.suffix.lower() not in EXTENSIONS:
        raise FileError(message("sheets.unknown_extension", path=path, names=", ".join(EXTENSIONS)))
    return EXTENSIONS[path.suffix.lower()]


def require_fits(path: Path, sheet: Sheet) -> None:
    """Fail now, not after the work, if the format of `path` cannot hold the sheet's own rows and cells."""
    if format_of(path) != "xlsx":
        return
    if sheet.size >= MAX_ROWS:
        raise xlsx_writer.too_many_rows(sheet.name)
    for row in sheet.rows():
        for column, cell in zip(sheet.columns, row.cells, strict=True):
            if is_too_long(cell):
                raise FileError(
                    message(
                        "sheets.unfit_cell",
                        name=sheet.name,
                        number=row.number,
                        column=column,
                        limit=EXCEL_CELL,
                        output=path.name,
                    )
                )


def write_sheet(path: Path, table: Table, like: Dialect) -> None:
    """Write the table. A CSV takes its delimiter and its line ending from `like`."""
    kind = format_of(path)
    with replacing(path) as file:
        if kind == "csv":
            _csv(file, table, like, "\t" if path.suffix.lower() == ".tsv" else like.delimiter)
        else:
            _WRITERS[kind](file, table)


def _csv(file: BinaryIO, table: Table, like: Dialect, delimiter: str) -> None:
    # Excel needs the byte order mark, and a model's text may not fit the input's code page.
    text = codecs.getwriter("utf-16" if like.encoding.startswith("utf-16") else "utf-8-sig")(file)
    writer = csv.writer(text, delimiter=delimiter, lineterminator=like.newline)
    for cells in chain([table.headers], (row.cells for row, _ in table.rows)):
        writer.writerow(map(_guarded, cells))


def _guarded(cell: str) -> str:
    cell = printable(cell)
    return f"'{cell.lstrip()}" if _FORMULA.match(cell) and not _SIGNED_NUMBER.fullmatch(cell) else cell


def _objects(table: Table) -> Iterator[str]:
    for row, _ in table.rows:
        typed = {index: value.data for index, value in row.values.items() if not value.format}
        yield dumps({name: typed.get(index, row.cells[index]) for index, name in enumerate(table.columns)})


def _jsonl(file: BinaryIO, table: Table) -> None:
    file.writelines(f"{line.translate(LINE_ENDS)}\n".encode() for line in _objects(table))


def _json(file: BinaryIO, table: Table) -> None:
    file.write(b"[")
    file.writelines(f"{',' * bool(index)}\n{line}".encode() for index, line in enumerate(_objects(table)))
    file.write(b"\n]\n")


_WRITERS: Mapping[Format, Callable[[BinaryIO, Table], None]] = {
    "xlsx": xlsx_writer.write,
    "ods": ods_writer.write,
    "jsonl": _jsonl,
    "json": _json,
}
