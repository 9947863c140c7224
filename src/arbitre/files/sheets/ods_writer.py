"""A new ODS, written row by row."""

import re
from typing import BinaryIO
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from arbitre.files.sheets.cells import is_number, printable
from arbitre.files.sheets.types import MARK, Row, Table

_TYPE = "application/vnd.oasis.opendocument.spreadsheet"
ODS_SPACE = "urn:oasis:names:tc:opendocument:xmlns"
_MANIFEST = f"""<?xml version="1.0" encoding="UTF-8"?>
<manifest:manifest xmlns:manifest="{ODS_SPACE}:manifest:1.0" manifest:version="1.2">
<manifest:file-entry manifest:full-path="/" manifest:media-type="{_TYPE}"/>
<manifest:file-entry manifest:full-path="content.xml" manifest:media-type="text/xml"/>
</manifest:manifest>"""
_START = f"""<?xml version="1.0" encoding="UTF-8"?>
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
<style:table-cell-properties fo:wrap-option="wrap" style:vertical-align="top" fo:background-color="{MARK}"/>
</style:style></office:automatic-styles><office:body><office:spreadsheet><table:table table:name="Sheet1">"""
_END = "</table:table></office:spreadsheet></office:body></office:document-content>"


def write(file: BinaryIO, table: Table) -> None:
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", _TYPE, ZIP_STORED)
        archive.writestr("META-INF/manifest.xml", _MANIFEST)
        with archive.open("content.xml", "w") as xml:
            xml.write(_START.encode())
            for index in range(len(table.headers)):
                width = "wide" if index in table.wide else "narrow"
                hidden = ' table:visibility="collapse"' if index in table.hidden else ""
                xml.write(f'<table:table-column table:style-name="{width}"{hidden}/>'.encode())
            xml.write(_row(Row(0, table.headers), "head"))
            xml.writelines(_row(row, "marked" if marked else "plain") for row, marked in table.rows)
            xml.write(_END.encode())


def _row(row: Row, style: str) -> bytes:
    cells = []
    for index, cell in enumerate(row.cells):
        kind = ' office:value-type="string"' if cell else ""
        if (value := row.values.get(index)) and is_number(value) and not value.format:
            kind = f' office:value-type="float" office:value="{value.data}"'
        cells.append(f'<table:table-cell table:style-name="{style}"{kind}>{ods_paragraphs(cell)}</table:table-cell>')
    return f"<table:table-row>{''.join(cells)}</table:table-row>".encode()


def ods_paragraphs(cell: str) -> str:
    text = re.sub("(?<![^ \n]) ", "<text:s/>", escape(printable(cell))).replace("\t", "<text:tab/>")
    return "".join(f"<text:p>{line}</text:p>" for line in text.split("\n")) if cell else ""
