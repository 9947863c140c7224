"""Any file is a sheet or an ArbitreError, and its export reads back with only the given cells changed.

pip install atheris && python fuzz/sheets.py -max_total_time=180
"""

import io
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import atheris
from openpyxl import Workbook

with atheris.instrument_imports(include=["arbitre.files"]):
    from arbitre import ArbitreError
    from arbitre.files.sheets import ods, open_sheet, xlsx  # noqa: F401 (the readers are loaded on first use)
    from arbitre.files.sheets.csv import undeclared
    from arbitre.files.sheets.lines import read_lines
    from arbitre.files.sheets.ods_writer import ODS_SPACE
    from arbitre.files.sheets.quoting import read_records, rule_of
    from arbitre.files.sheets.rewriting import rewrite
    from arbitre.files.sheets.rewriting import xlsx as _  # noqa: F401

FOLDER = TemporaryDirectory()
HEADERS = ("name", "text", "price")
NEW_TEXTS = ["New", "", "a, b; c", 'a 12" pan', '"Tern"', "one\ntwo", "<p>é &amp; 😀</p>", "a\\b\\", "_x0041_", "a  b"]

# Random bytes would seldom get past the syntax, so most of a file is made of these pieces.
CSV_CELLS = ["Mug", "", "18", '"a,b;c"', '"a\nb"', '"a ""b"""', ' "a"', '"a" b', '12"', r'"a \"b\""', "'=1", "é", "\\"]
JSON_VALUES = ['"Mug"', '""', "null", "1.50", "true", "NaN", '["a"]', "[]", "{}", '{"en": "a"}', '[{"a": 1}]', r'"\"}"']
JSON_KEYS = [*HEADERS, "text.en", " note", r"te\u0078t", "", "#"]
XLSX_CELLS = [
    '<c r="{at}" t="inlineStr"><is><t>Mug</t></is></c>',
    '<c t="inlineStr"><is><r><rPr><strike/></rPr><t>a</t></r><r><t>b</t></r></is></c>',
    '<c r="{at}"><v>{n}</v></c>',
    '<c r="{at}" t="b"><v>1</v></c>',
    '<c r="{at}" t="str"><f t="shared" si="0" ref="A1:D9">A{n}&amp;"x"</f><v>x</v></c>',
    '<c r="{at}" t="str"><f t="shared" si="0"/><v>y</v></c>',
    '<c r="{at}"><f t="array" ref="{at}:C{n}">1</f><v>1</v></c>',
    '<c r="{at}" s="{n}"/>',
    "",
]
ODS_CELLS = [
    "<t:table-cell><text:p>Mug</text:p></t:table-cell>",
    '<t:table-cell t:number-columns-repeated="{n}"><text:p>a<text:s/>b</text:p></t:table-cell>',
    '<t:table-cell t:number-rows-spanned="2"><text:p>Tall</text:p></t:table-cell>',
    '<t:table-cell t:number-columns-spanned="2"><text:p>Wide</text:p></t:table-cell><t:covered-table-cell/>',
    '<t:table-cell office:value-type="float" office:value="{n}"><text:p>{n}</text:p></t:table-cell>',
    "<t:table-cell><office:annotation><text:p>Note</text:p></office:annotation></t:table-cell>",
    '<t:table-cell t:number-columns-repeated="{n}"/>',
    "<t:covered-table-cell/>",
]


def table(source, pieces):
    """Return a few rows, most of which have a piece under each header."""
    widths = [source.PickValueInList([3, 3, 3, 3, 2, 4, 0]) for _ in range(source.ConsumeIntInRange(1, 5))]
    return [[source.PickValueInList(pieces) for _ in range(width)] for width in widths]


def spoilt(source, text):
    """Return the text, at times with a few random characters in it."""
    if source.ConsumeIntInRange(0, 3):
        return text
    at = source.ConsumeIntInRange(0, len(text))
    return text[:at] + source.ConsumeUnicodeNoSurrogates(4) + text[at + source.ConsumeIntInRange(0, 4) :]


def as_csv(source):
    delimiter, end = source.PickValueInList([",", ";", "\t"]), source.PickValueInList(["\n", "\r\n", "\r"])
    start = source.PickValueInList(["", "", "\ufeff", f"sep={delimiter}{end}", f"Our range{end}{end}"])
    text = start + end.join(map(delimiter.join, [HEADERS, *table(source, CSV_CELLS)])) + end * source.ConsumeBool()
    return spoilt(source, text).encode(source.PickValueInList(["utf-8", "utf-8", "utf-16"]))


def objects(source):
    for row in table(source, JSON_VALUES):
        keys = [source.PickValueInList([usual, *JSON_KEYS]) for usual in (*HEADERS, "more")]
        yield "{" + ", ".join(f'"{key}": {value}' for key, value in zip(keys, row, strict=False)) + "}"


def as_jsonl(source):
    return spoilt(source, source.PickValueInList(["\n", ",\r\n", "\n// {\n"]).join(objects(source))).encode()


def as_json(source):
    frame = source.PickValueInList(["[%s]", "/* [ */ [\n%s,\n]", '{"tags": [1], "data": {"items": [%s]}}'])
    return spoilt(source, frame % ",\n".join(objects(source))).encode()


def zipped(members):
    with ZipFile(content := io.BytesIO(), "w") as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def empty_xlsx():
    Workbook().save(content := io.BytesIO())
    with ZipFile(content) as archive:
        return {name: archive.read(name) for name in archive.namelist() if "theme" not in name}


EMPTY_XLSX = empty_xlsx()


def as_xlsx(source):
    header = [XLSX_CELLS[0].replace("Mug", name) for name in HEADERS]
    rows = ""
    for number, row in enumerate([header, *table(source, XLSX_CELLS)], 1):
        places = zip("ABCD", row, strict=False)
        cells = (cell.format(at=f"{column}{number}", n=source.ConsumeIntInRange(0, 6)) for column, cell in places)
        rows += f'<row r="{number}">{"".join(cells)}</row>'
    merge = source.PickValueInList(["A2:A3", "B2:B4", "A3:B3", "B3:C9", "B1:B2", "F2:G2"])
    merge = "F2:G2" if "array" in rows else merge  # No spreadsheet merges the cells of an array formula.
    body = spoilt(source, f'<sheetData>{rows}</sheetData><mergeCells><mergeCell ref="{merge}"/></mergeCells>')
    xml = f'<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">{body}</worksheet>'
    return zipped(EMPTY_XLSX | {"xl/worksheets/sheet1.xml": xml})


def as_ods(source):
    rows = f"<t:table-row>{''.join(ODS_CELLS[0].replace('Mug', name) for name in HEADERS)}</t:table-row>"
    for row in table(source, ODS_CELLS):
        cells = "".join(cell.format(n=source.ConsumeIntInRange(1, 3)) for cell in row)
        below = cells.replace(ODS_CELLS[2], "<t:covered-table-cell/>")
        rows += f"<t:table-row>{cells}</t:table-row>"
        rows += f'<t:table-row t:number-rows-repeated="{source.ConsumeIntInRange(1, 3)}">{below}</t:table-row>'
    prefixes = {"office": "office", "t": "table", "text": "text"}
    spaces = " ".join(f'xmlns:{prefix}="{ODS_SPACE}:{name}:1.0"' for prefix, name in prefixes.items())
    body = spoilt(source, f'<t:table t:name="Items">{rows}</t:table>')
    return zipped({"content.xml": f"<office:document-content {spaces}>{body}</office:document-content>"})


MAKERS = [(".csv", as_csv), (".jsonl", as_jsonl), (".json", as_json), (".xlsx", as_xlsx), (".ods", as_ods)]


def filled(path):
    """Return each cell that holds something, by its row's number and its column's name, and the columns."""
    with open_sheet(path) as sheet:
        cells = ((row.number, *pair) for row in sheet.rows() for pair in zip(sheet.columns, row.cells, strict=True))
        return {(number, column): cell for number, column, cell in cells if cell}, sheet.columns


def check_table(path, target, given, notes):
    (expected, columns), (found, new_columns) = filled(path), filled(target)
    # New texts may change which row looks like the header.
    if new_columns == columns:
        for (number, index), text in given.items():
            place = number, columns[index]
            is_list = "json" in path.suffix and found.get(place) == text.replace("\n", "; ")
            expected[place] = found.get(place) if notes or is_list else text
        # A row whose only cell of its own was emptied is no longer a row, whatever is merged into it.
        gone = {number for (number, _), text in given.items() if not text} - {number for number, _ in found}
        expected = {place: cell for place, cell in expected.items() if cell and place[0] not in gone}
        assert found == expected, (given, found, expected)


def check_csv(path, target, given, notes, dialect):
    """A CSV's quoting is guessed from its cells, so the export is read under the rule of the file that it came from."""
    old, new = (
        list(undeclared(read_lines(io.BytesIO(one.read_bytes()), dialect.encoding, ""))) for one in (path, target)
    )
    rule = rule_of(lambda: iter(old), dialect.delimiter)
    before, after = (list(read_records(lines, dialect.delimiter, rule)) for lines in (old, new))
    # Text after a closing quote is read only in a record of one line.
    if not any(record.loose for record in before):
        expected, found = (
            {
                (number, index): cell
                for number, one in enumerate(records, 1)
                for index, cell in enumerate(one.cells)
                if cell
            }
            for records in (before, after)
        )
        expected |= {place: text.replace("\n", " ") if notes else text for place, text in given.items()}
        assert found == {place: cell for place, cell in expected.items() if cell}, (given, found, expected)


def one_input(data):
    source = atheris.FuzzedDataProvider(data)
    suffix, make = source.PickValueInList(MAKERS)
    path, target = Path(FOLDER.name, f"in{suffix}"), Path(FOLDER.name, f"out{suffix}")
    path.write_bytes(make(source))
    try:
        with open_sheet(path) as sheet:
            index = source.ConsumeIntInRange(0, len(sheet.columns) - 1)
            texts = {row.number: source.PickValueInList(NEW_TEXTS) for row in sheet.rows() if source.ConsumeBool()}
            notes = rewrite(path, sheet, target, [(number, {index: text}) for number, text in texts.items()])
    except ArbitreError:
        return
    given = {(number, index): text for number, text in texts.items()}
    if sheet.dialect.format == "csv":
        check_csv(path, target, given, notes, sheet.dialect)
    else:
        # A merge that is split has a note too, and its cells must still get their texts.
        check_table(path, target, given, [note for note in notes if "formula" in note])


atheris.Setup(sys.argv, one_input)
atheris.Fuzz()
