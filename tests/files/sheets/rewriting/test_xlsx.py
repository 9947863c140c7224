import random
import re
import tracemalloc
import zipfile
from contextlib import contextmanager
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter

from arbitre.errors import FileError
from arbitre.files.sheets import open_sheet
from arbitre.files.sheets.rewriting import rewrite

TAB = "xl/worksheets/sheet1.xml"
ROWS = [("name", "text", "price"), ("Bol", "old", 4.8), ("Tasse", "old", 3), ("Plat", "old", 12)]


@contextmanager
def book(rows=ROWS, name="in.xlsx"):
    with xlsxwriter.Workbook(name) as workbook:
        tab = workbook.add_worksheet("Items")
        for line, row in enumerate(rows):
            tab.write_row(line, 0, row)
        yield workbook, tab


def parts(name):
    with zipfile.ZipFile(name) as archive:
        return {part: archive.read(part) for part in archive.namelist()}


def repack(change):
    members = change(parts("in.xlsx"))
    with zipfile.ZipFile("in.xlsx", "w") as archive:
        for part, data in members.items():
            archive.writestr(part, data)


def result(**options):
    return openpyxl.load_workbook("out.xlsx", **options)["Items"]


def test_every_other_part_and_row_stays_as_it_was(export):
    with book() as (workbook, tab):
        tab.write("B2", "old", workbook.add_format({"italic": True}))
        tab.write_formula("C3", "=1+2", None, 3)
        tab.write_comment("B2", "Check")
        tab.data_validation("C2:C4", {"validate": "decimal", "criteria": ">", "value": 0})
        chart = workbook.add_chart({"type": "bar"})
        chart.add_series({"values": "=Items!$C$2:$C$4"})
        workbook.add_worksheet("Sales").insert_chart("A1", chart)
    export("in.xlsx")
    assert list(parts("out.xlsx").items()) == list(parts("in.xlsx").items())
    assert export("in.xlsx", None, {2: {1: " <p>Thé & 12</p>\n"}})[1] == []
    old, new = parts("in.xlsx"), parts("out.xlsx")
    second = re.compile(rb'<row r="2".*?</row>', re.DOTALL)
    assert second.sub(b"", new.pop(TAB)) == second.sub(b"", old.pop(TAB))
    assert new == old
    assert [cell.value for cell in result()[2]] == ["Bol", " <p>Thé & 12</p>\n", 4.8]
    assert (result()["B2"].font.italic, result()["B3"].value) == (True, "old")


def test_the_tab_that_was_read_is_the_one_that_changes(export):
    with book() as (workbook, _):
        workbook.add_worksheet("Other").write_column("A1", ["name", "Pot"])
    export("in.xlsx", None, {2: {0: "new"}}, tab="other")
    assert [tab["A2"].value for tab in openpyxl.load_workbook("out.xlsx")] == ["Bol", "new"]


@pytest.mark.parametrize("text", ["007", "=1+1", "a_x000D_b_x0041_x0042_", "]]>"])
def test_a_new_text_is_a_string_that_reads_back(export, cells, text):
    with book():
        pass
    export("in.xlsx", None, {2: {2: text}, 3: {1: ""}})
    assert (result()["C2"].data_type, result()["B3"].value) == ("s", None)
    assert cells("out.xlsx")[1][2] == text


def test_an_absent_cell_takes_its_place_and_the_style_that_it_showed(export):
    with book([ROWS[0], ("Bol", None, 1), ("Pot", None, 2)]) as (workbook, tab):
        tab.set_column("B:B", 40, workbook.add_format({"italic": True}))
        tab.set_row(2, None, workbook.add_format({"bold": True}))
    export("in.xlsx", None, {2: {1: "one"}, 3: {1: "two"}})
    assert list(result().values)[1:] == [("Bol", "one", 1), ("Pot", "two", 2)]
    assert (result()["B2"].font.italic, result()["B3"].font.bold) == (True, True)


def test_a_new_column_is_within_the_dimension_and_headed_like_the_others(export):
    with book([("Tarifs",), (), *ROWS]) as (workbook, tab):
        tab.write("C3", "price", workbook.add_format({"bold": True}))
    export("in.xlsx", None, {5: {3: "new"}}, added=["extra"])
    assert b'<dimension ref="A1:D6"/>' in parts("out.xlsx")[TAB]
    assert [cell.value for cell in result()["D"]] == [None, None, "extra", None, "new", None]
    assert result()["D3"].font.bold


def prefixed(xml):
    return re.sub(rb"<(/?)(?=\w)", rb"<\1x:", xml).replace(b"xmlns=", b"xmlns:x=")


@pytest.mark.parametrize(
    "change",
    [
        prefixed,
        lambda xml: re.sub(rb' r="\w+"', b"", xml),
        lambda xml: b"\xef\xbb\xbf" + xml.replace(b"><", b">\n  <").replace(b'"', b"'"),
        lambda xml: xml.replace(b"<row ", b'<!-- <row r="3"></row> --><row '),
    ],
    ids=["prefixes", "no references", "indented", "comments"],
)
def test_any_spelling_of_the_xml_is_changed(export, change):
    with book():
        pass
    repack(lambda members: members | {TAB: change(members[TAB])})
    export("in.xlsx", None, {3: {1: "new"}})
    assert list(result().values) == [*ROWS[:2], ("Tasse", "new", 3), ROWS[3]]


def test_a_strict_workbook_stays_strict(export, cells):
    def strict(xml):
        old, new = b"http://schemas.openxmlformats.org/", b"http://purl.oclc.org/ooxml/"
        xml = xml.replace(old + b"spreadsheetml/2006/main", new + b"spreadsheetml/main")
        return xml.replace(old + b"officeDocument/2006/relationships", new + b"officeDocument/relationships")

    with book():
        pass
    repack(lambda members: {part: strict(xml) for part, xml in members.items()})
    export("in.xlsx", None, {2: {1: "new"}})
    assert cells("out.xlsx")[1] == ("Bol", "new", "4.8")
    assert b"spreadsheetml/2006" not in parts("out.xlsx")[TAB]


def test_a_formula_gives_way_and_those_that_shared_it_get_their_own(export):
    def shared(members):
        xml = members[TAB].replace(b"<f>A2", b'<f t="shared" ref="B2:B4" si="0">A2')
        types = b'<Override PartName="/xl/calcChain.xml" ContentType="application/xml"/></Types>'
        link = b'<Relationship Id="rId9" Type="urn:chain" Target="calcChain.xml"/></Relationships>'
        return members | {
            TAB: re.sub(rb"<f>A\d.*?</f>", b'<f t="shared" si="0"/>', xml),
            "xl/calcChain.xml": b'<calcChain><c r="B2" i="1"/></calcChain>',
            "[Content_Types].xml": members["[Content_Types].xml"].replace(b"</Types>", types),
            "xl/_rels/workbook.xml.rels": members["xl/_rels/workbook.xml.rels"].replace(b"</Relationships>", link),
        }

    with book() as (_, tab):
        for number in (2, 3, 4):
            tab.write_formula(f"B{number}", f'=A{number}&"<"&$C$2', None, "saved")
    repack(shared)
    export("in.xlsx", None, {2: {0: "Pot"}})
    assert "xl/calcChain.xml" in parts("out.xlsx")
    export("in.xlsx", None, {2: {1: "new"}, 3: {0: "Pot"}})
    assert [cell.value for cell in result()["B"][1:]] == ["new", '=A3&"<"&$C$2', '=A4&"<"&$C$2']
    assert result(data_only=True)["B4"].value == "saved"
    assert not [part for part, xml in parts("out.xlsx").items() if "calcChain" in part or b"calcChain" in xml]


def test_a_cell_of_an_array_formula_is_left_with_a_note(export):
    with book() as (_, tab):
        tab.write_array_formula("B2:B4", "{=A2:A4}", None, "Bol")
    _, notes = export("in.xlsx", None, {3: {0: "Pot", 1: "new"}})
    assert notes == ["a cell that an array formula fills is left as it was; paste its column as values: row 3"]
    assert (result()["A3"].value, result()["B3"].value) == ("Pot", 0)


@pytest.mark.parametrize(
    ("texts", "merged"),
    [({}, True), ({2: "a", 3: "a", 4: "a"}, True), ({2: "a"}, False), ({4: "a"}, False), ({2: "a", 3: "b"}, False)],
)
def test_a_merge_stays_only_while_its_rows_have_one_text(export, cells, texts, merged):
    with book() as (workbook, tab):
        tab.merge_range("B2:B4", "old", workbook.add_format())
    _, notes = export("in.xlsx", None, {number: {1: text} for number, text in texts.items()})
    assert [row[1] for row in cells("out.xlsx")[1:]] == [texts.get(number, "old") for number in (2, 3, 4)]
    assert bool(result().merged_cells.ranges) == merged
    assert notes == ([] if merged else ["merged cells are split, as they no longer hold one text: row 2"])


def test_an_old_text_that_a_merge_hides_does_not_outlive_the_new_one(export, cells):
    with book() as (workbook, tab):
        tab.merge_range("B2:B4", "old", workbook.add_format())
        tab.write_column("B3", ["old", "old"])
    export("in.xlsx", None, {number: {1: "new"} for number in (2, 3, 4)})
    assert ([row[1] for row in cells("out.xlsx")[1:]], str(result().merged_cells)) == (["new"] * 3, "B2:B4")


def test_a_text_is_not_hidden_under_a_merge_from_the_left(export):
    with book() as (workbook, tab):
        tab.merge_range("A2:B2", "Bol", workbook.add_format())
        tab.merge_range("A3:B3", "Tasse", workbook.add_format())
    export("in.xlsx", None, {2: {1: "new"}, 3: {0: "Pot"}})
    assert (result()["A2"].value, result()["B2"].value, str(result().merged_cells)) == ("Bol", "new", "A3:B3")


@pytest.mark.parametrize("source", ["in.xlsx", "in.csv"])
def test_a_text_too_long_for_excel_leaves_its_cell(export, source):
    with book():
        Path("in.csv").write_text("name,text\nBol,old\nTasse,old\n")
    _, notes = export(source, None, {2: {1: "x" * 32_768}, 3: {1: "x" * 32_767}}, to="out.xlsx")
    assert notes == ["a new text is over Excel's 32,767 characters, so its cell is left as it was: row 2"]
    tab = openpyxl.load_workbook("out.xlsx").active
    assert (tab["B2"].value, len(tab["B3"].value)) == ("old", 32_767)


@pytest.mark.parametrize("formula", [b"A1", b'"A1'])
def test_a_shared_formula_that_cannot_be_passed_on_is_called_damage(export, formula):
    with book() as (_, tab):
        tab.write_formula("B2", "=FIRST", None, "old")
        tab.write_formula("A3", "=OTHER", None, "Tasse")
    first, other = b'<f t="shared" si="0" ref="A2:B3">%b</f>' % formula, b'<f t="shared" si="0"/>'
    repack(lambda old: old | {TAB: old[TAB].replace(b"<f>FIRST</f>", first).replace(b"<f>OTHER</f>", other)})
    with pytest.raises(FileError, match="a part of it is damaged"):
        export("in.xlsx", None, {2: {1: "new"}})
    assert not Path("out.xlsx").exists()


def test_a_part_that_cannot_be_copied_is_told_beforehand(export):
    with book():
        pass
    repack(lambda members: members | {"xl/media/logo.png": b"a sound picture"})
    with pytest.raises(FileError, match="a part of it is damaged"):
        export("in.xlsx", Path("in.xlsx").read_bytes().replace(b"a sound picture", b"a bent  picture"))


def test_a_tab_in_utf16_is_told_beforehand(export):
    with book():
        pass
    repack(lambda members: members | {TAB: members[TAB].decode().replace("UTF-8", "UTF-16").encode("utf-16")})
    with pytest.raises(FileError, match="not in UTF-8"):
        export("in.xlsx")


@pytest.mark.parametrize("seed", range(10))
def test_only_the_changed_cells_differ_for_another_reader(export, monkeypatch, seed):
    chance = random.Random(seed)
    monkeypatch.setattr("arbitre.files.sheets.rewriting.nodes._CHUNK", chance.randint(1, 90))
    rows = [ROWS[0], *((f"A{n}", *chance.choices([None, "é <c>", 4.8, True], k=2)) for n in range(9))]
    with book(rows):
        pass
    changes = {
        n: {chance.choice([1, 2]): chance.choice(["", "🫖 &\n"])} for n in sorted(chance.sample(range(2, 11), 5))
    }
    export("in.xlsx", None, changes)
    expected = [[changes.get(n, {}).get(*cell) or None for cell in enumerate(row)] for n, row in enumerate(rows, 1)]
    assert list(map(list, result().values)) == expected


def test_memory_does_not_grow_with_the_rows():
    def peak(size):
        with book([ROWS[0], *(("Bol", "old", number) for number in range(size))]):
            pass
        with open_sheet("in.xlsx") as sheet:
            tracemalloc.start()
            rewrite(Path("in.xlsx"), sheet, Path("out.xlsx"), ((n, {1: "x" * 2000}) for n in range(2, size + 2)))
            most = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
        return most

    small = peak(700)
    assert peak(2100) < small * 1.5
