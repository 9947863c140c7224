"""Opening a sheet of any format. It is read once, whole, so that every fault shows before any row is used."""

import os
import pickle
import re
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, BinaryIO, cast

from arbitre.errors import FileError
from arbitre.files.sheets import csv, json, layout, rich_text, types
from arbitre.files.sheets.layout import last_filled
from arbitre.files.sheets.lines import read_lines
from arbitre.files.sheets.ragged import Widths
from arbitre.files.sheets.totals import without_totals
from arbitre.files.sheets.types import Dialect, Origin, Row, Tab
from arbitre.files.sheets.workbook import Workbook
from arbitre.files.text import encoding_of, open_bytes
from arbitre.languages.messages import cause_of, guess, message, quote

_IN_MEMORY = 1 << 20
_LINE_END = re.compile(r"\r\n?")
_NOISE = re.compile(r"[\0\ud800-\udfff]|\x1b\[[\d;]{0,20}m")  # Padding, half characters, a terminal's colours.
_JSON_START = re.compile(r'\s*(\{\s*("|$)|\[\s*(\{|\]|$))')
_GUESSED = 20
"""So many rows tell in which language to speak of a sheet."""
_OTHER_FILES = {
    b"\xd0\xcf\x11\xe0": "xls",
    b"%PDF": "pdf",
    b"\x1f\x8b": "compressed",
    b"<!doctype html": "html",
    b"<html": "html",
    b"<?xml": "xml",
}


@dataclass(frozen=True)
class Sheet:
    name: str
    dialect: Dialect
    headers: tuple[str, ...]
    """The headers as the file has them: some may be empty or the same."""
    columns: tuple[str, ...]
    """The headers made into distinct names."""
    size: int
    """How many rows hold data. It may be 0."""
    notes: tuple[str, ...]
    """What was left out or chosen, for whoever should know: a title, a row of totals, another tab."""
    _spool: IO[bytes] = field(repr=False)
    hidden: frozenset[int] = frozenset()
    """The indexes of the columns that the workbook hides. Their cells are read like any other."""
    origin: Origin = field(default_factory=Origin, repr=False)

    def rows(self) -> Iterator[Row]:
        """Yield the rows in order, without the empty ones, each with one cell a column."""
        width = len(self.columns)
        for row in _spooled(self._spool, self.size):
            values = {index: value for index, value in row.values.items() if index < width}
            yield Row(row.number, row.cells[:width] + ("",) * (width - len(row.cells)), values)


def _spooled(spool: IO[bytes], size: int) -> Iterator[Row]:
    position = 0
    for _ in range(size):
        spool.seek(position)
        row: Row = pickle.load(spool)
        position = spool.tell()
        yield row


@contextmanager
def open_sheet(
    path: str | os.PathLike[str], *, name: str | None = None, tab: str | None = None, encoding: str | None = None
) -> Iterator[Sheet]:
    """Read a sheet, whose format is told by its content. Its rows wait in a temporary file, not in memory.

    `name` stands for the path in messages. `tab` chooses a tab of a workbook.
    """
    name = name or str(path)
    with SpooledTemporaryFile(_IN_MEMORY) as spool:
        try:
            with ExitStack() as stack:
                file = _seekable(stack.enter_context(open_bytes(Path(path))), stack, name)
                sheet = _read(file, name, tab, encoding, spool)
                sheet = replace(sheet, origin=replace(sheet.origin, checksum=checksum(file)))
        except OSError as error:
            raise FileError(message("sheets.unread", name=name, cause=cause_of(error))) from None
        yield sheet


def checksum(file: BinaryIO) -> int:
    """Return a number that changes when the content of the file does."""
    file.seek(0)
    total = 0
    while chunk := file.read(_IN_MEMORY):
        total = zlib.crc32(chunk, total)
    return total


def _seekable(file: BinaryIO, stack: ExitStack, name: str) -> BinaryIO:
    if not file.seekable():
        copy = stack.enter_context(SpooledTemporaryFile(_IN_MEMORY))  # noqa: SIM115
        while copy.tell() <= types.MAX_BYTES and (chunk := file.read(_IN_MEMORY)):
            copy.write(chunk)
        file = cast(BinaryIO, copy)
    if file.seek(0, os.SEEK_END) > types.MAX_BYTES:
        raise FileError(message("sheets.too_large", name=name, limit=types.MAX_BYTES))
    file.seek(0)
    return file


def _read(file: BinaryIO, name: str, tab: str | None, encoding: str | None, spool: IO[bytes]) -> Sheet:
    start = file.read(16)
    for signature, what in _OTHER_FILES.items():
        if start.lower().startswith(signature.lower()):
            raise FileError(message("sheets.other_file", name=name, what=message(f"sheets.kinds.{what}")))
    if start.startswith(b"PK\x03\x04"):
        workbook, notes = Workbook(file, name), list[str]()
        sheet = _table(workbook.rows(tab, notes), Dialect(workbook.format), name, notes, spool)
        return _in_tab(sheet, workbook.tab, workbook.titles)
    if tab:
        raise FileError(message("sheets.no_tabs", name=name, tab=tab))
    encoding = encoding_of(file, name=name, encoding=encoding)
    first = next(filter(str.strip, read_lines(file, encoding, name, limit=json.MAX_DOCUMENT)), "")
    guess("".join(line[:1000] for line in islice(read_lines(file, encoding, name, limit=json.MAX_DOCUMENT), _GUESSED)))
    if _JSON_START.match(first[:1000]) or types.EXTENSIONS.get(Path(name).suffix.lower()) in ("json", "jsonl"):
        return _objects(file, encoding, name, spool)
    dialect = csv.sniff(file, encoding, name)
    return _table(csv.read_rows(file, dialect, name), dialect, name, [], spool)


def _in_tab(sheet: Sheet, tab: Tab, titles: list[str]) -> Sheet:
    hidden = frozenset(index for index in tab.hidden if index < len(sheet.columns))
    others = tuple(title for title in titles if title != tab.title)
    origin = replace(sheet.origin, tab=tab.title, part=tab.part, other_tabs=others, areas=frozenset(tab.areas))
    return replace(sheet, hidden=hidden, notes=(*sheet.notes, *_remarks(tab, sheet.columns)), origin=origin)


def _remarks(tab: Tab, columns: tuple[str, ...]) -> Iterator[str]:
    if tab.hidden_rows:
        more = message("common.more", count=tab.hidden_rows - 1) if tab.hidden_rows > 1 else ""
        yield message("sheets.hidden_rows", number=tab.first_hidden_row, more=more)
    if bare := [quote(name) for index, name in enumerate(columns) if index in tab.lacks_currency - tab.hidden]:
        yield message("sheets.no_currency", names=", ".join(bare[:10]))


def _objects(file: BinaryIO, encoding: str, name: str, spool: IO[bytes]) -> Sheet:
    lines = json.is_lines(file, encoding, name)
    found = (json.from_lines if lines else json.from_document)(file, encoding, name)
    keys: dict[str, int] = {}
    paths: list[json.Keys] = []
    size = 0
    for row in _tidied(json.as_rows(found, keys, paths, name), name):
        pickle.dump(row, spool)
        size += 1
    if not keys:
        raise _empty(name)
    headers = tuple(map(_tidy, keys))
    dialect, origin = Dialect("jsonl" if lines else "json"), Origin(encoding=encoding, keys=tuple(paths))
    return Sheet(name, dialect, headers, layout.unique_names(headers), size, (), spool, origin=origin)


def _table(raw: Iterator[Row], dialect: Dialect, name: str, notes: list[str], spool: IO[bytes]) -> Sheet:
    rows = _tidied(raw, name)
    sample = list(islice(rows, layout.SAMPLE))
    if not sample:
        raise _empty(name)
    guess(" ".join(cell[:200] for row in sample[:_GUESSED] for cell in row.cells))
    tops, headers, body = layout.split(sample, notes)
    top = max(tops, key=lambda row: len(row.cells))
    if body and (units := layout.units(body[0], body[1:])):
        headers |= {index: f"{headers.get(index, '')} ({unit})".strip() for index, unit in units.items()}
        notes.append(message("sheets.units", number=body.pop(0).number))
    size, width = 0, max(map(last_filled, tops))
    widths = Widths(top, name, dialect.delimiter) if dialect.format == "csv" else None
    last = sample[-1]
    for row in without_totals(chain(body, (last := one for one in rows)), notes):
        if all(map(rich_text.is_struck, filter(None, row.cells))):
            notes.append(message("sheets.struck", number=row.number))
        elif all(row.cells != one.cells for one in tops) or len(top.cells) == 1:  # Joined exports repeat their header.
            if widths:
                widths.add(row)
            size, width = size + 1, max(width, last_filled(row))
            pickle.dump(row, spool)
    names = tuple(rich_text.unstruck(headers.get(index, "")) for index in range(width))
    columns = layout.unique_names(names)
    if widths:
        widths.require_aligned(lambda: _spooled(spool, size), columns, notes)
    origin = Origin(encoding=dialect.encoding, header_row=tops[0].number, last_row=last.number)
    return Sheet(name, dialect, names, columns, size, tuple(notes[:20]), spool, origin=origin)


def _tidied(rows: Iterable[Row], name: str) -> Iterator[Row]:
    """Yield the rows that hold something, within the limits."""
    characters = count = 0
    for row in rows:
        if row.number > types.MAX_ROWS:
            raise types.too_many_rows(name)
        if max(map(len, row.cells), default=0) > types.MAX_CELL:
            raise types.cell_too_long(name, row.number)
        if any(row.cells[types.MAX_COLUMNS :]):
            raise types.too_many_columns(name, row.number)
        # A workbook can repeat one long text in every cell at no cost to its own size.
        characters, count = characters + sum(map(len, row.cells)), count + min(len(row.cells), types.MAX_COLUMNS)
        if characters > types.MAX_BYTES or count > types.MAX_CELLS:
            raise types.too_many_cells(name)
        cells = tuple(map(_tidy, row.cells[: types.MAX_COLUMNS]))
        if any(cells):
            yield Row(row.number, cells, row.values)


def _tidy(cell: str) -> str:
    if cell.isascii() and cell.isprintable():
        return cell.strip()
    return unicodedata.normalize("NFC", _LINE_END.sub("\n", _NOISE.sub("", cell))).strip()


def _empty(name: str) -> FileError:
    return FileError(message("sheets.empty", name=name))
