import errno
import json
from pathlib import Path

import openpyxl
import pytest

from arbitre.errors import FileError
from arbitre.files.sheets import Dialect, Row, Value, open_sheet
from arbitre.files.sheets.writer import Table, write_sheet

HEADERS = ("réf", "text")
TEXTS = ["=1+1", "@SUM(A1)", "-20 °C", "+33 2 40", "-5", 'a "b";\n\nc,  d\te', "<r><f>1</f></r>", "& <b> 👩‍🔬 \u2028 x"]
ROWS = [(Row(number, ("007", text)), number == 3) for number, text in enumerate(TEXTS, 2)]
COMMAS = Dialect("csv")


def write(name, rows=ROWS, like=COMMAS):
    write_sheet(Path(name), Table(HEADERS, HEADERS, rows, frozenset({1})), like)
    return Path(name)


@pytest.mark.parametrize("extension", ["csv", "tsv", "xlsx", "ods", "jsonl", "json"])
def test_each_format_reads_back_as_it_was_written(extension):
    with open_sheet(write(f"new/out.{extension}")) as sheet:
        assert (sheet.columns, sheet.dialect.extension) == (HEADERS, f".{extension}")
        assert [row.cells for row in sheet.rows()] == [row.cells for row, _ in ROWS]


def test_csv_keeps_the_dialect_has_a_byte_order_mark_and_holds_no_formula():
    data = write("out.csv", ROWS[:5], Dialect("csv", ";", "cp1252", "\n")).read_bytes()
    assert data.decode() == "\ufeffréf;text\n007;'=1+1\n007;'@SUM(A1)\n007;'-20 °C\n007;'+33 2 40\n007;-5\n"


def test_utf16_stays_utf16():
    data = write("out.tsv", [], Dialect("csv", "\t", "utf-16")).read_bytes()
    assert data == "réf\ttext\r\n".encode("utf-16")


def test_xlsx_wraps_freezes_marks_and_holds_no_formula():
    tab = openpyxl.load_workbook(write("out.xlsx")).active
    assert tab.freeze_panes == "A2"
    assert {cell.data_type for row in tab.iter_rows() for cell in row} == {"s"}
    assert tab["B2"].alignment.wrap_text
    assert [tab.cell(line, 1).fill.fill_type for line in (2, 3, 4)] == [None, "solid", None]


def test_numbers_and_dates_keep_their_type_where_the_format_has_one():
    rows = [(Row(2, ("4.8", "2027-03-01"), {0: Value(4.8), 1: Value(46447, "dd/mm/yyyy")}), False)]
    tab = openpyxl.load_workbook(write("out.xlsx", rows)).active
    assert (tab["A2"].value, str(tab["B2"].value.date()), tab["B2"].number_format) == (4.8, "2027-03-01", "dd/mm/yyyy")
    assert json.loads(write("out.jsonl", rows).read_bytes()) == {"réf": 4.8, "text": "2027-03-01"}


@pytest.mark.parametrize("extension", ["csv", "xlsx", "ods"])
def test_a_write_that_fails_leaves_the_old_file_and_nothing_else(extension):
    def rows():
        yield ROWS[0]
        raise OSError(errno.ENOSPC, "No space left on device")

    path = Path(f"out.{extension}")
    path.write_text("old")
    with pytest.raises(FileError, match="No space left"):
        write(path, rows())
    assert (list(Path().iterdir()), path.read_text()) == ([path], "old")


def test_a_cell_too_long_for_excel_is_refused_not_cut():
    with pytest.raises(FileError, match="row 2 has a cell over Excel's 32,767"):
        write("out.xlsx", [(Row(2, ("a", "x" * 40_000)), False)])


def test_an_unknown_extension_is_refused():
    with pytest.raises(FileError, match=r"\.xlsx"):
        write("out.xls")
