"""XLSX. openpyxl finds the parts and decodes the values.

Its rows would hide what an owner sees: hidden columns, fonts within a cell, merges, and whether a value is a formula's.
"""

import datetime
import re
import shutil
import warnings
from collections.abc import Iterator
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import IO, BinaryIO
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import is_date_format, is_timedelta_format
from openpyxl.utils.cell import get_column_letter, range_boundaries
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import WorkSheetParser
from openpyxl.xml.constants import REL_NS, SHARED_STRINGS, SHEET_MAIN_NS

from arbitre.files.sheets import number_formats, totals, types
from arbitre.files.sheets.elements import stream
from arbitre.files.sheets.rich_text import Font, show_runs
from arbitre.files.sheets.spool import SpooledList
from arbitre.files.sheets.types import MAX_COLUMNS, MAX_ROWS, Area, Cell, Merges, Row, Tab, Value
from arbitre.files.sheets.xlsx_styles import Style, read_font, read_styles

_COLUMN, _ROW, _FORMULA, _VALUE, _INLINE, _STRING, _RUN, _FONT, _TEXT = (
    f"{{{SHEET_MAIN_NS}}}{tag}" for tag in ("col", "row", "f", "v", "is", "si", "r", "rPr", "t")
)
_STRICT = {
    b"http://purl.oclc.org/ooxml/spreadsheetml/main": SHEET_MAIN_NS.encode(),
    b"http://purl.oclc.org/ooxml/officeDocument/relationships": REL_NS.encode(),
}
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})"')
_TRUE = ("1", "true")
_CHUNK = 1 << 18

_Text = str | list[tuple[str, Font | None]]
"""Plain text, or its runs. A run with no font has that of its cell."""


def read_tabs(file: BinaryIO, archive: ZipFile, name: str) -> Iterator[Tab]:
    warnings.filterwarnings("ignore", module="openpyxl")  # They tell what would be lost on saving, which we never do.
    with ExitStack() as stack:
        is_strict = "_rels/.rels" in archive.namelist() and b"//purl.oclc.org/ooxml/" in archive.read("_rels/.rels")
        source = _transitional(archive, stack.enter_context(TemporaryFile())) if is_strict else file
        yield from _Book(source, stack, name).tabs()


def _transitional(archive: ZipFile, copy: IO[bytes]) -> IO[bytes]:
    """Return a copy of a strict workbook under the usual namespaces, which each part declares at its start."""
    with ZipFile(copy, "w", ZIP_DEFLATED, compresslevel=1) as target:
        for part in dict.fromkeys(archive.namelist()):
            with archive.open(part) as old, target.open(part, "w") as new:
                start = old.read(_CHUNK)
                for strict, usual in _STRICT.items():
                    start = start.replace(strict, usual)
                new.write(start)
                shutil.copyfileobj(old, new)
    return copy


class _Book:
    def __init__(self, file: IO[bytes], stack: ExitStack, name: str) -> None:
        self._name = name
        self._reader = ExcelReader(file, read_only=True, data_only=True, keep_links=False)
        self._archive: ZipFile = stack.enter_context(self._reader.archive)
        self._reader.read_manifest()
        self._reader.read_workbook()
        self._styles = read_styles(self._archive)
        self._strings = SpooledList(self._shared_strings(), stack.enter_context(TemporaryFile()))  # noqa: SIM115
        # A library that calculates nothing asks the spreadsheet to. Excel drops the request when it saves.
        calculation = fromstring(self._archive.read(self._reader.parser.workbook_part_name)).find("{*}calcPr")
        asked = {} if calculation is None else calculation.attrib
        self._awaits_calculation = asked.get("fullCalcOnLoad") in _TRUE or asked.get("calcOnSave") in ("0", "false")

    def tabs(self) -> Iterator[Tab]:
        for sheet, part in self._reader.parser.find_sheets():
            if part.target in self._reader.valid_files and "chartsheet" not in part.Type:
                tab = Tab(sheet.name, sheet.state == "visible", part.target)
                tab.rows = self._rows(part.target, tab)
                yield tab

    def _shared_strings(self) -> Iterator[_Text]:
        if part := self._reader.package.find(SHARED_STRINGS):
            with self._archive.open(part.PartName[1:]) as xml:
                yield from (_text(one) for event, one in stream(xml, _STRING) if event == "end" and one.tag == _STRING)

    def _rows(self, part: str, tab: Tab) -> Iterator[Row]:
        dates = {index for index, style in self._styles.items() if is_date_format(style.code)}
        durations = {index for index in dates if is_timedelta_format(self._styles[index].code)}
        parser = WorkSheetParser(None, self._strings, True, self._reader.wb.epoch, dates, durations)
        formulas = _Formulas(self._awaits_calculation)
        with self._archive.open(part) as xml:
            merges = _merges(xml, tab)
            xml.seek(0)
            for event, element in stream(xml, _ROW):
                if event == "end" and element.tag == _COLUMN:
                    tab.hidden.update(_hidden(element))
                elif (
                    event == "end"
                    and element.tag == _ROW
                    and (row := self._row(element, parser, merges, formulas, tab))
                ):
                    yield row
        tab.uncalculated = formulas.uncalculated()

    def _row(
        self, element: Element, parser: WorkSheetParser, merges: Merges, formulas: "_Formulas", tab: Tab
    ) -> Row | None:
        number, cells = parser.parse_row(element)
        parser.row_dimensions.clear()  # It would grow with the rows.
        if number > MAX_ROWS:
            raise types.too_many_rows(self._name)
        filled: dict[int, Cell] = {}
        results = {}
        for source, cell in zip(element, cells, strict=True):
            index, style = cell["column"] - 1, self._styles.get(cell["style_id"] or 0, Style())
            if cell["value"] is not None:
                inline = source.find(_INLINE)
                filled[index] = _read(cell["value"] if inline is None else _text(inline), style)
                if style.lacks_currency and filled[index][1]:
                    tab.lacks_currency.add(index)
            if (formula := source.find(_FORMULA)) is not None:
                results[index] = source
                if formula.get("t") in ("array", "dataTable") and ":" in formula.get("ref", ""):
                    tab.areas.add(area_of(formula.attrib["ref"])._replace(is_formula=True))
        if max(filled, default=0) >= MAX_COLUMNS:
            raise types.too_many_columns(self._name, number)
        row = merges.row(number, filled) if filled else None
        for index, source in results.items():
            formulas.add(source, index, row or Row(number, ()))
        if row and element.get("hidden") in _TRUE:
            tab.hide_row(number)
        return row


class _Formulas:
    """Libraries save a formula with no result, or with 0. That 0 is a result if its column has any other."""

    def __init__(self, awaits_calculation: bool) -> None:
        self._awaits_calculation = awaits_calculation
        self._empty: str | None = None
        self._zeros: dict[int, str] = {}
        self._calculated: set[int] = set()

    def add(self, cell: Element, index: int, row: Row) -> None:
        result, place = cell.findtext(_VALUE), f"{get_column_letter(index + 1)}{row.number}"
        if not result and cell.find(_INLINE) is None and (result is None or cell.get("t", "n") == "n"):
            self._empty = self._empty or place
        elif not self._awaits_calculation or result not in ("0", "0.0"):
            self._calculated.add(index)
        elif not totals.is_total(row):
            self._zeros.setdefault(index, place)

    def uncalculated(self) -> str | None:
        return self._empty or next((place for i, place in self._zeros.items() if i not in self._calculated), None)


def _hidden(columns: Element) -> range:
    if columns.get("hidden") not in _TRUE and float(columns.get("width") or 1):
        return range(0)
    first = max(int(columns.attrib["min"]), 1)
    return range(first - 1, min(int(columns.get("max", first)), MAX_COLUMNS))


def area_of(reference: str) -> Area:
    """Return the cells that a reference such as `B2:C4` names."""
    left, top, right, bottom = (bound or 0 for bound in range_boundaries(reference))
    return Area(top, left - 1, bottom, right - 1)


def _merges(xml: IO[bytes], tab: Tab) -> Merges:
    """Return the merges. The file lists them after its rows, so they are read in a pass of their own."""
    merges, tail = Merges(), b""
    while chunk := xml.read(_CHUNK):
        for reference in _MERGED.findall(tail + chunk):
            tab.areas.add(area := area_of(reference.decode()))
            merges.add(area.top, area.left, area.bottom)
        tail = chunk[-100:]
    return merges


def _text(string: Element) -> _Text:
    plain = string.findtext(_TEXT, "")
    runs = [
        (run.findtext(_TEXT, ""), None if (font := run.find(_FONT)) is None else read_font(font))
        for run in string.findall(_RUN)
    ]
    return [(plain, None), *runs] if runs else plain


def _read(value: object, style: Style) -> Cell:
    if isinstance(value, list):
        return unescape(show_runs((text, font or style.font) for text, font in value)), None
    text, typed = _read_plain(value, style.code)
    if style.font.struck:
        return show_runs([(text, style.font)]), None
    return text, typed


def _read_plain(value: object, code: str) -> Cell:
    if isinstance(value, bool):
        return str(value).lower(), Value(value)
    if isinstance(value, int | float):
        return number_formats.show_number(value, code), Value(value, code) if abs(value) < 1e300 else None
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return number_formats.show_moment(value, code), Value(number_formats.count_days(value), code or "yyyy-mm-dd")
    return unescape(str(value)), None
