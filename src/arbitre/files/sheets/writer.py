"""Writing a sheet in the format that its extension names. Rows are streamed, and no cell becomes a formula."""

import codecs
import csv
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from arbitre.errors import FileError
from arbitre.files.atomic import replacing
from arbitre.files.sheets.reader import Sheet
from arbitre.files.sheets.types import EXTENSIONS, MAX_ROWS, Dialect, Format, Row, Value
from arbitre.languages.messages import message
from arbitre.serialize import dumps

EXCEL_CELL = 32_767
_MARK = "#FDE3E1"
_FORMULA = re.compile(r"\s*[=+\-@]")
_SIGNED_NUMBER = re.compile(r"[-+]\d+([.,]\d+)?(\s?[%€])?")
_BREAK = re.compile("\r\n?|[\v\f\x85]")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_HALF = re.compile("[\ud800-\udfff]")
_LONG_CELLS = "Long cells"
LINE_ENDS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}
"""JSON allows these raw, but some readers end a line at them."""


@dataclass(frozen=True)
class Table:
    headers: tuple[str, ...]
    columns: tuple[str, ...]
    """Distinct names, for the formats that need them."""
    rows: Iterable[tuple[Row, bool]]
    """Each with whether to mark it, where the format has colour."""
    wide: frozenset[int] = frozenset()
    """The columns that hold prose."""
    hidden: frozenset[int] = frozenset()
    """The columns to hide, where the format can. Those that the input hides thus stay private if this is read."""


def format_of(path: Path) -> Format:
    if path.suffix.lower() not in EXTENSIONS:
        raise FileError(message("sheets.unknown_extension", path=path, names=", ".join(EXTENSIONS)))
    return EXTENSIONS[path.suffix.lower()]


def require_fits(path: Path, sheet: Sheet) -> None:
    """Fail now, not after the work, if the format of `path` cannot hold the sheet's own rows and cells."""
    if format_of(path) != "xlsx":
        return
    if sheet.size >= MAX_ROWS:
        raise _too_many_rows(sheet.name)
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


def is_too_long(cell: str) -> bool:
    """Excel counts an emoji as two characters."""
    return len(cell) * 2 > EXCEL_CELL and len(cell.encode("utf-16-le", "replace")) > EXCEL_CELL * 2


def _too_many_rows(name: str) -> FileError:
    return FileError(message("sheets.unfit_rows", name=name, limit=MAX_ROWS - 1))


def write_sheet(path: Path, table: Table, like: Dialect) -> None:
    """CSV takes its delimiter and line ending from `like`."""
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


def printable(cell: str) -> str:
    """Return the cell with a visible mark for each control character. Dropping one could join two numbers."""
    return _CONTROL.sub("\ufffd", _BREAK.sub("\n", cell))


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


def _xlsx(file: BinaryIO, table: Table) -> None:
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
        colour = {"bg_color": _MARK} if marked else {}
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
            raise _too_many_rows(message("sheets.row", number=row.number))
        for index, cell in enumerate(row.cells):
            value = row.values.get(index)
            if value and isinstance(value.data, bool):
                tab.write_boolean(line, index, value.data, style("", marked))
            elif value and _is_number(value):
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


def _is_number(value: Value) -> bool:
    """Return whether the value is a number that a spreadsheet can hold without losing a digit."""
    return isinstance(value.data, int | float) and not isinstance(value.data, bool) and abs(value.data) < 1e15


_ODS_TYPE = "application/vnd.oasis.opendocument.spreadsheet"
ODS_SPACE = "urn:oasis:names:tc:opendocument:xmlns"
_ODS_MANIFEST = f"""<?xml version="1.0" encoding="UTF-8"?>
<manifest:manifest xmlns:manifest="{ODS_SPACE}:manifest:1.0" manifest:version="1.2">
<manifest:file-entry manifest:full-path="/" manifest:media-type="{_ODS_TYPE}"/>
<manifest:file-entry manifest:full-path="content.xml" manifest:media-type="text/xml"/>
</manifest:manifest>"""
_ODS_START = f"""<?xml version="1.0" encoding="UTF-8"?>
<office:document-content xmlns:office="{ODS_SPACE}:office:1.0" xmlns:style="{ODS_SPACE}:style:1.0"
 xmlns:table="{ODS_SPACE}:table:1.0" xmlns:text="{ODS_SPACE}:text:1.0"
 xmlns:fo="{ODS_SPACE}:xsl-fo-compatible:1.0" office:version="1.2"><office:automatic-styles>
<style:style style:name="wide" style:family="table-column">
<style:table-column-properties style:column-width="12cm"/></style:style>
<style:style style:name="narrow" style:family="table-column">
<style:table-column-properties style:column-width="3.5cm"/></style:style>
<style:style style:name="head" style:family="table-cell"><style:text-properties fo:font-weight="bold"/></style:style>
<style:style style:name="plain" style:family="table-cell">
<style:table-cell-properties fo:wrap-option="wrap" style:vertical-align="top"/></style:style>
<style:style style:name="marked" style:family="table-cell">
<style:table-cell-properties fo:wrap-option="wrap" style:vertical-align="top" fo:background-color="{_MARK}"/>
</style:style></office:automatic-styles><office:body><office:spreadsheet><table:table table:name="Sheet1">"""
_ODS_END = "</table:table></office:spreadsheet></office:body></office:document-content>"


def _ods(file: BinaryIO, table: Table) -> None:
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", _ODS_TYPE, ZIP_STORED)
        archive.writestr("META-INF/manifest.xml", _ODS_MANIFEST)
        with archive.open("content.xml", "w") as xml:
            xml.write(_ODS_START.encode())
            for index in range(len(table.headers)):
                width = "wide" if index in table.wide else "narrow"
                hidden = ' table:visibility="collapse"' if index in table.hidden else ""
                xml.write(f'<table:table-column table:style-name="{width}"{hidden}/>'.encode())
            xml.write(_ods_row(Row(0, table.headers), "head"))
            xml.writelines(_ods_row(row, "marked" if marked else "plain") for row, marked in table.rows)
            xml.write(_ODS_END.encode())


def _ods_row(row: Row, style: str) -> bytes:
    cells = []
    for index, cell in enumerate(row.cells):
        kind = ' office:value-type="string"' if cell else ""
        if (value := row.values.get(index)) and _is_number(value) and not value.format:
            kind = f' office:value-type="float" office:value="{value.data}"'
        cells.append(f'<table:table-cell table:style-name="{style}"{kind}>{ods_paragraphs(cell)}</table:table-cell>')
    return f"<table:table-row>{''.join(cells)}</table:table-row>".encode()


def ods_paragraphs(cell: str) -> str:
    text = re.sub("(?<![^ \n]) ", "<text:s/>", escape(printable(cell))).replace("\t", "<text:tab/>")
    return "".join(f"<text:p>{line}</text:p>" for line in text.split("\n")) if cell else ""


_WRITERS: Mapping[Format, Callable[[BinaryIO, Table], None]] = {
    "xlsx": _xlsx,
    "ods": _ods,
    "jsonl": _jsonl,
    "json": _json,
}
