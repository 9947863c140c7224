import json

import openpyxl
import pytest

from arbitre.errors import FileError

VALUES = "out.csv holds the cells' values, without the workbook's formatting, formulas and pictures"


def book(*rows, code="General", others=(), name="in.xlsx"):
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    workbook.active["B2"].number_format = code
    for title in others:
        workbook.create_sheet(title)
    workbook.save(name)


@pytest.mark.parametrize("tab", [None, "Sheet"])
def test_a_workbook_becomes_a_plain_csv_and_the_notes_say_what_is_lost(export, tab):
    book(["Tarifs"], [], ["nom", "texte"], ["-20 °C", "old"], ["Thé", "- kept"], others=["Ventes", "Notes"])
    data, notes = export("in.xlsx", None, {4: {1: 'a, "b"', 2: "c"}}, to="out.csv", added=["extra"], tab=tab)
    assert data.decode() == 'nom,texte,extra\r\n-20 °C,"a, ""b""",c\r\nThé,- kept,\r\n'
    assert notes == [
        "out.csv holds the tab 'Sheet', not 'Ventes', 'Notes'",
        VALUES,
        "out.csv holds one header and the items, without title rows, totals and empty rows",
    ]


@pytest.mark.parametrize(
    ("number", "code", "plain"),
    [
        (1289.5, '#,##0.00 "€"', "1289.50"),
        (-19.992, '"£"0.00', "-19.99"),
        (12, '0.00 "€ TTC"', "12.00"),
        (999, '0.00 "EUR"', "999.00 EUR"),
        (0, '0;-0;"-"', "0"),
        (0, '0;-0;"Free"', "0"),
        (3760123450010, "0.00E+00", "3760123450010"),
        (7, "000", "007"),
        (7, '"REF-"0', "REF-7"),
        (0.2, "0%", "20%"),
        (46447, "dd/mm/yyyy", "2027-03-01"),
    ],
)
def test_a_number_is_written_as_a_shop_reads_it(export, number, code, plain):
    book(["name", "value"], ["Bol", number], code=code)
    assert export("in.xlsx", to="out.csv") == (f"name,value\r\nBol,{plain}\r\n".encode(), [VALUES])


def test_delimiters_follow_the_extension(export):
    assert export("in.csv", "\ufeffa;b\n1,5;x\n", {2: {1: 'ai:"new"'}}, to="out.tsv") == (b'a\tb\n1,5\tai:"new"\n', [])
    assert export("out.tsv", to="out.csv") == (b'a,b\n"1,5","ai:""new"""\n', [])


@pytest.mark.parametrize("extension", ["xlsx", "ods", "json", "jsonl", "csv"])
def test_each_format_takes_the_table(export, cells, extension):
    export("in.tsv", "id\ttext\n007\told\n008\tkept\n", {2: {1: "new", 2: "x"}}, to=f"out.{extension}", added=["more"])
    assert cells(f"out.{extension}") == [("id", "text", "more"), ("007", "new", "x"), ("008", "kept", "")]


def test_a_new_text_replaces_a_number(export):
    book(["name", "text"], ["Bol", 1], ["Pot", 2])
    data, _ = export("in.xlsx", None, {2: {1: "new"}}, to="out.json")
    assert json.loads(data) == [{"name": "Bol", "text": "new"}, {"name": "Pot", "text": 2}]


def test_a_workbook_with_macros_is_copied_only_under_its_own_extension(export):
    book(["name", "text"], ["Bol", "old"], name="in.xlsm")
    assert export("in.xlsm")[1] == []
    assert export("in.xlsm", to="out.xlsx")[1] == [VALUES.replace("csv", "xlsx")]


def test_a_cell_that_excel_cannot_hold_is_told_beforehand(export):
    with pytest.raises(FileError, match="over the 32,767"):
        export("in.csv", f"a,b\n1,{'x' * 40_000}\n", to="out.xlsx")
