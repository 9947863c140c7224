import errno
import json
from pathlib import Path

import openpyxl
import pytest

from arbitre.errors import FileError
from arbitre.files.sheets import Dialect, Row, Value, open_sheet
from arbitre.files.sheets.types import Table
from arbitre.files.sheets.writer import require_fits, write_sheet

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


@pytest.mark.parametrize("text", ["x" * 40_000, "🫖" * 20_000], ids=["letters", "emoji"])
def test_a_text_too_long_for_excel_is_kept_whole_in_a_second_tab(text):
    rows = [(Row(2, ("a", text)), False), (Row(3, ("b", "short")), False), (Row(4, ("c", text)), False)]
    first, second = openpyxl.load_workbook(write("out.xlsx", rows))
    assert [cell.value for cell in first["B"][1:]] == [
        "[Too long for one cell: see row 1 of the tab 'Long cells']",
        "short",
        "[Too long for one cell: see row 2 of the tab 'Long cells']",
    ]
    assert [(place, "".join(pieces)) for place, *pieces in second.values] == [("B2", text), ("B4", text)]


def test_an_input_that_excel_cannot_hold_is_told_beforehand():
    with open_sheet(
        write("in.csv", [(Row(2, ("a", "x" * 32_767)), False), (Row(3, ("b", "x" * 32_768)), False)])
    ) as sheet:
        require_fits(Path("out.ods"), sheet)
        with pytest.raises(FileError, match=r"in.csv: row 3, text: over the 32,767 .* write a \.csv"):
            require_fits(Path("out.xlsx"), sheet)


def test_rows_that_excel_cannot_hold_are_not_dropped(monkeypatch):
    for module in ("writer", "xlsx_writer"):
        monkeypatch.setattr(f"arbitre.files.sheets.{module}.MAX_ROWS", len(ROWS))
    with open_sheet(write("in.csv")) as sheet, pytest.raises(FileError, match="XLSX holds 7 rows"):
        require_fits(Path("out.xlsx"), sheet)
    with pytest.raises(FileError, match="XLSX holds 7 rows"):
        write("out.xlsx")


def test_no_control_character_reaches_a_csv_cell():
    data = write("out.csv", [(Row(2, ("\v=1+1", "1\x002\x1b[2J\x7f\x9b\ud800\va\tb")), False)]).read_bytes()
    assert data.decode().endswith('\r\n\'=1+1,"1\ufffd2\ufffd[2J\ufffd\ufffd\ufffd\na\tb"\r\n')


@pytest.mark.parametrize("extension", ["csv", "xlsx", "ods", "jsonl", "json"])
def test_a_character_that_the_format_cannot_hold_costs_no_row(extension):
    rows = [(Row(2, ("a", "x\x00\x08\ud800\uffffy")), False), (Row(3, ("b", "fine")), False)]
    with open_sheet(write(f"out.{extension}", rows)) as sheet:
        first, second = (row.cells[1] for row in sheet.rows())
    assert (first[0], first[-1], second) == ("x", "y", "fine")


@pytest.mark.parametrize("extension", ["xlsx", "ods"])
def test_a_hidden_column_stays_hidden(extension):
    write_sheet(Path(f"out.{extension}"), Table(HEADERS, HEADERS, ROWS, hidden=frozenset({0})), COMMAS)
    with open_sheet(f"out.{extension}") as sheet:
        assert sheet.hidden == {0}


def test_an_unknown_extension_is_refused():
    with pytest.raises(FileError, match=r"\.xlsx"):
        write("out.xls")
