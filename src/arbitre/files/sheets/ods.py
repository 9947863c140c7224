"""OpenDocument spreadsheets, streamed. Each cell stores the text that it shows, so formats need no reading."""

import datetime
import re
from collections.abc import Iterator, Mapping
from itertools import chain
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from arbitre.files.sheets import number_formats, types
from arbitre.files.sheets.elements import Events, stream
from arbitre.files.sheets.rich_text import PLAIN, Font, show_runs
from arbitre.files.sheets.types import MAX_CELL, MAX_COLUMNS, Area, Cell, Merges, Row, Tab, Value
from arbitre.languages.messages import message

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{part}:1.0}}" for part in ("office", "style", "table", "text")
)
_SEPARATOR = re.compile(r"[\s.,]")
_DATE_PART = re.compile(r"\d+|[^\W\d]+")
_SPACES = {f"{_TEXT}s": " ", f"{_TEXT}tab": "\t", f"{_TEXT}line-break": "\n"}
_FORMULA = f"{_TABLE}formula"
_ROW = f"{_TABLE}table-row"
_RAISED = re.compile(r"super|[1-9]")

_Styles = Mapping[str, Element]
"""The properties of text that each style sets, by the style's name."""


def read_tabs(archive: ZipFile, name: str, *, all_numbers: bool = False) -> Iterator[Tab]:
    """Yield each tab. Its rows must be read before the next tab's.

    A number that is shown with a format has a value only under `all_numbers`.
    """
    hidden_styles, styles = set(), {}
    with archive.open("content.xml") as xml:
        events = stream(xml, _ROW)
        for event, element in events:
            if event == "end" and element.tag == f"{_STYLE}style":
                style = element.get(f"{_STYLE}name", "")
                if element.find(f"{_STYLE}table-properties[@{_TABLE}display='false']") is not None:
                    hidden_styles.add(style)
                if (text := element.find(f"{_STYLE}text-properties")) is not None:
                    styles[style] = text
            elif event == "start" and element.tag == f"{_TABLE}table":
                visible = element.get(f"{_TABLE}style-name", "") not in hidden_styles
                tab = Tab(element.get(f"{_TABLE}name", ""), visible, "content.xml")
                tab.rows = _Table(tab, styles, name, all_numbers).rows(events)
                yield tab


class _Table:
    def __init__(self, tab: Tab, styles: _Styles, name: str, all_numbers: bool) -> None:
        self._tab = tab
        self._styles = styles
        self._name = name
        self._all_numbers = all_numbers
        self._merges = Merges()
        self._columns: list[str] = []
        """The style of each column's cells, for those that name none."""

    def rows(self, events: Events) -> Iterator[Row]:
        number = 1
        for element in (element for event, element in events if event == "end"):
            if element.tag == f"{_TABLE}table":
                return
            if element.tag == f"{_TABLE}table-column":
                self._add_columns(element)
            elif element.tag == _ROW:
                repeats = _count(element, f"{_TABLE}number-rows-repeated")
                yield from self._repeated(element, range(number, number + repeats))
                number += repeats

    def _add_columns(self, element: Element) -> None:
        first = len(self._columns)
        repeats = min(_count(element, f"{_TABLE}number-columns-repeated"), MAX_COLUMNS - first)
        self._columns += [element.get(f"{_TABLE}default-cell-style-name", "")] * repeats
        if _is_hidden(element):
            self._tab.hidden.update(range(first, first + repeats))

    def _repeated(self, row: Element, numbers: range) -> Iterator[Row]:
        if not (filled := self._cells(row, numbers[0])):
            return
        if numbers[-1] > types.MAX_ROWS:
            raise types.too_many_rows(self._name)
        if len(numbers) * (max(filled) + 1) > types.MAX_CELLS:
            raise types.too_many_cells(self._name)
        for number in numbers:
            if _is_hidden(row):
                self._tab.hide_row(number)
            yield self._merges.row(number, filled)

    def _cells(self, row: Element, number: int) -> dict[int, Cell]:
        filled: dict[int, Cell] = {}
        index = 0
        for element in row:
            repeats = _count(element, f"{_TABLE}number-columns-repeated")
            if element.tag == f"{_TABLE}table-cell" and (cell := self._read(element, number, index))[0]:
                if index + repeats > MAX_COLUMNS:
                    raise types.too_many_columns(self._name, number)
                filled |= dict.fromkeys(range(index, index + repeats), cell)
                self._merges.add(number, index, number + _count(element, f"{_TABLE}number-rows-spanned") - 1)
            if any(key.endswith("-spanned") for key in element.attrib):
                self._add_areas(element, number, index)
            index += repeats
        return filled

    def _add_areas(self, cell: Element, number: int, index: int) -> None:
        for kind in ("", "matrix-"):
            rows, columns = (_count(cell, f"{_TABLE}number-{kind}{way}-spanned") for way in ("rows", "columns"))
            if rows * columns > 1:
                self._tab.areas.add(Area(number, index, number + rows - 1, index + columns - 1, is_formula=bool(kind)))

    def _read(self, cell: Element, number: int, index: int) -> Cell:
        if _FORMULA in cell.attrib and not len(cell) and not any(key.endswith("value") for key in cell.attrib):
            self._tab.uncalculated = self._tab.uncalculated or message("sheets.cell", column=index + 1, number=number)
            return "", None
        inherited = self._columns[index] if index < len(self._columns) else ""
        font = self._font(cell.get(f"{_TABLE}style-name", inherited), PLAIN)
        runs, length = [], 0
        for paragraph in cell.iterfind(f"{_TEXT}p"):
            for run in chain(self._runs(paragraph, font), [("\n", font)]):
                runs.append(run)
                if (length := length + len(run[0])) > MAX_CELL + 1:
                    raise types.cell_too_long(self._name, number)
        shown = show_runs(runs).strip()
        if self._all_numbers and (amount := cell.get(f"{_OFFICE}value")):
            return shown, Value(float(amount))
        return (shown, None) if font.struck else _typed(cell, shown)

    def _runs(self, element: Element, outer: Font) -> Iterator[tuple[str, Font]]:
        font = self._font(element.get(f"{_TEXT}style-name", ""), outer)
        yield element.text or "", font
        for child in element:
            if child.tag in _SPACES:
                yield _SPACES[child.tag] * min(_count(child, f"{_TEXT}c"), MAX_CELL + 1), font
            else:
                yield from self._runs(child, font)
            yield child.tail or "", font

    def _font(self, style: str, outer: Font) -> Font:
        if (text := self._styles.get(style)) is None:
            return outer
        # LibreOffice may give the line's type without its style.
        line = {text.get(f"{_STYLE}text-line-through-{key}") for key in ("style", "type")} - {None}
        position = text.get(f"{_STYLE}text-position")
        return Font(
            "none" not in line if line else outer.struck, bool(_RAISED.match(position)) if position else outer.raised
        )


def _is_hidden(element: Element) -> bool:
    return element.get(f"{_TABLE}visibility", "visible") != "visible"


def _typed(cell: Element, shown: str) -> Cell:
    kind = cell.get(f"{_OFFICE}value-type")
    if kind == "date" and 0 < len(_DATE_PART.findall(shown)) < 3 and not re.search(r"\d{5}", shown):
        return shown, None  # The day or the year that it hides is the spreadsheet's, and nobody typed it.
    if kind == "date":
        moment = datetime.datetime.fromisoformat(cell.get(f"{_OFFICE}date-value", ""))
        text = number_formats.show_moment(moment)
        return text, Value(number_formats.count_days(moment), "yyyy-mm-dd hh:mm" if " " in text else "yyyy-mm-dd")
    if kind == "boolean":
        truth = cell.get(f"{_OFFICE}boolean-value") == "true"
        return str(truth).lower(), Value(truth)
    if kind in ("float", "percentage", "currency"):
        if cell.find(f"{_TEXT}p") is not None and "#" not in shown and not any(map(str.isalnum, shown)):
            return "", None  # A dash or a blank says that there is no amount.
        return _number(float(cell.get(f"{_OFFICE}value", "")), kind, shown)
    return shown or cell.get(f"{_OFFICE}string-value", ""), None


def _number(number: float, kind: str, shown: str) -> Cell:
    plain = number_formats.show_number(number, "General%" if kind == "percentage" else "")
    same_digits = _SEPARATOR.sub("", shown or plain) == plain.replace(".", "")
    if kind == "float" and same_digits and abs(number) < 1e300:
        return plain, Value(int(number) if number.is_integer() else number)
    return shown or plain, None


def _count(element: Element, attribute: str) -> int:
    return max(int(element.get(attribute, 1)), 1)
