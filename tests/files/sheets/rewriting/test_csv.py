import csv
import io
import os
import random
from pathlib import Path

import pytest

from arbitre.errors import FileError
from arbitre.files.sheets import open_sheet
from arbitre.files.sheets.rewriting import foresee, rewrite

UNTIDY = (
    "\ufeffsep=;\r\nTarifs été\r\n\r\nréf;nom;texte;prix\r\n"
    '\'3760123450010; "Bol; grès" ;OLD;  4,80 \r\n;;;\n="007";"Tasse\r\n""fine""";gardé;\'-2\r\nTotal;;;2,80'
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_every_byte_outside_the_changed_cell_stays(export, encoding):
    assert export("in.csv", UNTIDY.encode(encoding)) == (UNTIDY.encode(encoding), [])
    assert export("in.csv", None, {4: {2: 'Un "bol";\nété'}}) == (
        UNTIDY.replace("OLD", '"Un ""bol"";\nété"').encode(encoding),
        [],
    )


@pytest.mark.parametrize(
    ("before", "texts", "after"),
    [
        ("a,b\n1,x", {1: "new"}, "a,b\n1,new"),
        ("a,b\r1,x\r2,y\r\x1a", {1: ""}, "a,b\r1,\r2,y\r\x1a"),
        ("a,b\n\ufeffx,1\n", {0: "new"}, "a,b\n\ufeffnew,1\n"),
        ('"a","b"\n"1","x"\n', {1: "new"}, '"a","b"\n"1","new"\n'),
        ("a,b,c\n1,2\n3,4\n5,6\n", {2: "new"}, "a,b,c\n1,2,new\n3,4\n5,6\n"),
        ('a,b\n"Tern, big" kettle,x\n', {1: "new"}, 'a,b\n"Tern, big" kettle,new\n'),
        ("a,b\n1,x\n", {1: "1\x002\r\n3"}, 'a,b\n1,"1\ufffd2\n3"\n'),
        ("name\nBol\n", {0: "Bol, grès"}, 'name\n"Bol, grès"\n'),
        ("name\nBol\n", {0: ""}, 'name\n""\n'),
        ('a,b\n"the \\"A,B\\" one",x\n', {1: 'C:\\ "q"'}, 'a,b\n"the \\"A,B\\" one","C:\\\\ \\"q\\""\n'),
    ],
)
def test_a_new_cell_is_written_as_the_file_writes_its_own(export, before, texts, after):
    assert export("in.csv", before, {2: texts}) == (after.encode(), [])


def test_a_code_fence_stays(export):
    assert export("in.csv", "```csv\na,b\n1,x\n```\n", {3: {1: "new"}})[0] == b"```csv\na,b\n1,new\n```\n"


def test_a_code_page_becomes_utf8_with_a_note(export):
    data, notes = export("in.csv", "nom;texte\nThéière;x\n".encode("cp1252"), {2: {1: "≈ 1 L"}}, encoding="cp1252")
    assert data == "nom;texte\nThéière;≈ 1 L\n".encode()
    assert notes == ["the file is written in UTF-8, which shops ask for, not in cp1252"]


@pytest.mark.parametrize("title", ["Lamp", 'Monitor 24"', '"Nova" lamp', '"Slim', '"Lamp"'])
def test_a_tsv_cell_with_quotes_inside_is_bare(export, title):
    text = 'trained_algorithmic_media:"A lamp, in steel."'
    before = f"id\ttitle\ttext\nA1\tCable\tx\nA2\t{title}\ty\n"
    data, _ = export("in.tsv", before, {2: {2: "", 3: text}}, added=["structured_description"])
    assert data.decode() == f"id\ttitle\ttext\tstructured_description\nA1\tCable\t\t{text}\nA2\t{title}\ty\t\n"
    assert list(csv.reader(io.StringIO(data.decode()), delimiter="\t"))[1] == ["A1", "Cable", "", text]


@pytest.mark.parametrize("title", ["Lamp", '"Slim bezel'])
def test_a_feed_keeps_one_row_a_line(export, title):
    data, notes = export("feed.txt", f"id\ttext\nA1\t{title}\nA2\tx\nA3\ty\n", {3: {1: "a\n\nb"}, 4: {1: "c\td"}})
    assert data.decode() == f"id\ttext\nA1\t{title}\nA2\ta b\nA3\tc d\n"
    assert notes == [
        "the feed has one row a line, so a new text's line breaks and tabs become spaces: row 3 and 1 more"
    ]


@pytest.mark.parametrize("text", ['"Nova" lamp', '"Nova"', '"Big" 24""'])
def test_a_text_that_starts_with_a_quote_reads_back_from_a_feed(export, cells, text):
    export("in.tsv", 'id\ttext\nA1\t"Slim bezel\nA2\tx\n', {3: {1: text}})
    assert cells("out.tsv")[1:] == [("A1", '"Slim bezel'), ("A2", text)]


def test_a_tsv_that_quotes_its_cells_takes_line_breaks(export):
    assert export("in.tsv", 'id\ttext\nA1\t"a\nb"\n', {2: {1: "c\nd"}}) == (b'id\ttext\nA1\t"c\nd"\n', [])


def test_a_new_column_reaches_every_row_of_the_table_and_a_repeated_header(export):
    data, _ = export("in.csv", "Tarifs\n\na,b\nx,1\n\na,b\ny,2\n", {7: {2: "new"}}, added=["c"])
    assert data == b"Tarifs\n\na,b,c\nx,1,\n\na,b,c\ny,2,new\n"


def test_a_new_column_under_a_header_of_two_rows_has_its_own_name(export, cells):
    export("in.csv", "Name,Price,\n,Month,Year\nBasic,5,50\n", {3: {3: "new"}}, added=["text"])
    assert cells("out.csv") == [("Name", "Price / Month", "Price / Year", "text"), ("Basic", "5", "50", "new")]


def test_tabs_in_a_file_named_csv_stay(export):
    assert export("in.csv", "a\tb\n1\tx\n", {2: {1: "new"}}) == (b"a\tb\n1\tnew\n", [])


def test_a_source_with_no_extension_keeps_its_format(export):
    assert export("upload", "a;b\n1;x\n", {2: {1: "new"}}, to="out.csv") == (b"a;b\n1;new\n", [])


@pytest.mark.parametrize("seed", range(30))
def test_only_the_changed_cells_differ_for_another_reader(export, seed):
    chance = random.Random(seed)

    def text():
        # The reader takes a cell with both delimiters and line breaks for two rows that a stray quote has joined.
        signs = chance.choice([",;\t|", "\n"])
        return "w" + "".join(chance.choices([*signs, *"é \"'🫖", "\\n", "12"], k=5)) + "z"

    def spelt(rows):
        file = io.StringIO()
        csv.writer(file, **options).writerows(rows)
        return file.getvalue().encode(encoding)

    encoding = chance.choice(["utf-8", "utf-8-sig", "utf-16"])
    options = {
        "delimiter": chance.choice(",;\t|"),
        "lineterminator": chance.choice(["\n", "\r\n"]),
        "quoting": chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    }
    rows = [["id", "name", "text"], *([f"A{number}", text(), text()] for number in range(8))]
    assert export("in.csv", spelt(rows))[0] == spelt(rows)
    changes = {number: {chance.choice([1, 2]): text()} for number in sorted(chance.sample(range(2, 10), 4))}
    data, _ = export("in.csv", None, changes)
    expected = [[changes.get(number, {}).get(*cell) for cell in enumerate(row)] for number, row in enumerate(rows, 1)]
    assert list(csv.reader(io.StringIO(data.decode(encoding), newline=""), **options)) == expected


def test_a_sheet_that_changed_since_it_was_read_is_refused():
    source = Path("in.csv")
    source.write_text("a,b\n1,x\n2,y\n")
    with open_sheet(source) as sheet:
        source.write_text("a,b\n2,y\n1,x\n")
        with pytest.raises(FileError, match=r"in\.csv: changed since it was read"):
            rewrite(source, sheet, Path("out.csv"), [(2, {1: "new"})])
    assert not Path("out.csv").exists()


def test_a_pipe_is_refused_beforehand():
    Path("in.csv").write_text("a,b\n1,x\n")
    os.mkfifo("pipe")
    with open_sheet("in.csv") as sheet, pytest.raises(FileError, match="not a file that can be read again"):
        foresee(Path("pipe"), sheet, Path("out.csv"))


def test_an_unknown_extension_is_refused(export):
    with pytest.raises(FileError, match="names no format"):
        export("in.csv", "a,b\n1,x\n", to="out.xls")


def test_a_change_that_finds_no_row_is_not_dropped_in_silence(export):
    with pytest.raises(ValueError, match="row 2 is out of order"):
        export("in.csv", "a,b\n1,x\n2,y\n", {3: {1: "new"}, 2: {1: "late"}})
    assert list(Path().iterdir()) == [Path("in.csv")]


def test_a_text_with_escaped_quotes_and_both_delimiters_reads_back(export, cells):
    text = 'The "Tern", in steel; light'
    export("in.csv", '"id","name","text"\n"A1","\\"A\\"","x"\n"A2","B","y"\n', {2: {2: text}, 3: {2: text}})
    assert cells("out.csv")[1:] == [("A1", '"A"', text), ("A2", "B", text)]
