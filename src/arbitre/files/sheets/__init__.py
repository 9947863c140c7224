"""Spreadsheets as people save them: CSV, TSV, XLSX, ODS, JSON Lines and JSON.

with open_sheet(path) as sheet:
    records = [dict(zip(sheet.columns, row.cells)) for row in sheet.rows()]
"""

from arbitre.files.sheets.model import MAX_BYTES, Dialect, Row, Value
from arbitre.files.sheets.opening import Sheet, open_sheet

__all__ = ["MAX_BYTES", "Dialect", "Row", "Sheet", "Value", "open_sheet"]
