import zipfile

import pytest

SPACES = " ".join(
    f'xmlns:{name[0] if name == "table" else name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "table", "text")
)


def cell(text="", keys="", before=""):
    return f"<t:table-cell {keys}>{before}<text:p>{text}</text:p></t:table-cell>"


def row(*cells, times=1):
    return f'<t:table-row t:number-rows-repeated="{times}">{"".join(cells)}</t:table-row>'


OTHER = f'<t:table t:name="Notes">{row(cell("Note"), times=3)}</t:table>'


def book(*rows):
    table = f'<t:table t:name="Items">{row(cell("name"), cell("text"), cell("price"))}{"".join(rows)}</t:table>'
    with zipfile.ZipFile("in.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("content.xml", f"<office:document-content {SPACES}>{OTHER}{table}</office:document-content>")
        archive.writestr("styles.xml", "<styles/>", zipfile.ZIP_DEFLATED)


def content(name):
    with zipfile.ZipFile(name) as archive:
        assert [(part.filename, part.compress_type) for part in archive.infolist()][::2] == [
            ("mimetype", zipfile.ZIP_STORED),
            ("styles.xml", zipfile.ZIP_DEFLATED),
        ]
        return archive.read("content.xml").decode()


def test_repeated_rows_and_cells_are_split_around_a_change(export, cells):
    book(row(times=2), row(cell("x", 't:number-columns-repeated="3"'), times=4), row(cell("y")), row(times=1_000_000))
    export("in.ods")
    assert content("out.ods") == content("in.ods")
    _, notes = export("in.ods", None, {5: {1: "a  <b>\nc"}, 6: {0: ""}, 8: {3: "d"}}, added=["extra"])
    assert cells("out.ods") == [
        ("name", "text", "price", "extra"),
        ("x", "x", "x", ""),
        ("x", "a  <b>\nc", "x", ""),
        ("", "x", "x", ""),
        ("x", "x", "x", ""),
        ("y", "", "", "d"),
    ]
    assert (notes, OTHER in content("out.ods")) == ([], True)


def test_a_cell_keeps_its_style_and_its_comment_and_loses_its_formula(export, cells):
    comment = "<office:annotation><text:p>Check</text:p></office:annotation>"
    keys = 't:style-name="own" t:formula="of:=1+1" office:value-type="float" office:value="2"'
    book(row(cell("Bol"), cell("2", keys, comment)))
    export("in.ods", None, {2: {1: "new"}})
    xml = content("out.ods")
    assert (comment in xml, 't:style-name="own"' in xml, "formula" in xml) == (True, True, False)
    assert cells("out.ods")[1] == ("Bol", "new", "")


@pytest.mark.parametrize(("texts", "merged"), [({2: "a", 3: "a"}, True), ({2: "a"}, False), ({3: "a"}, False)])
def test_a_merge_stays_only_while_its_rows_have_one_text(export, cells, texts, merged):
    book(row(cell("Bol"), cell("old", 't:number-rows-spanned="2"')), row(cell("Pot"), "<t:covered-table-cell/>"))
    export("in.ods", None, {number: {1: text} for number, text in texts.items()})
    assert [one[1] for one in cells("out.ods")[1:]] == [texts.get(2, "old"), texts.get(3, "old")]
    assert ("spanned" in content("out.ods"), "covered" in content("out.ods")) == (merged, merged)


def test_a_cell_of_an_array_formula_is_left(export):
    book(row(cell("Bol"), cell("a", 't:number-matrix-rows-spanned="2"')), row(cell("Pot"), cell("b")))
    assert "array formula" in export("in.ods", None, {3: {1: "new"}})[1][0]
    assert content("out.ods") == content("in.ods")


@pytest.mark.parametrize(
    ("number", "shown", "plain"),
    [("1289.5", "1\u202f289,50 €", "1289.50"), ("-12.5", "-12,50", "-12.50"), ("5", "5,00 EUR", "5.00 EUR")],
)
def test_an_amount_reaches_a_csv_as_a_shop_reads_it(export, number, shown, plain):
    book(row(cell("Bol"), cell("1,50 €"), cell(shown, f'office:value-type="currency" office:value="{number}"')))
    assert export("in.ods", to="out.csv")[0].decode() == f'name,text,price\r\nBol,"1,50 €",{plain}\r\n'
