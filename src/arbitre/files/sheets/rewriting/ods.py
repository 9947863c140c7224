"""New cells in one tab of an ODS, where one element may stand for many rows or cells that are alike."""

from collections.abc import Iterator, Set
from tempfile import TemporaryFile
from typing import BinaryIO
from zipfile import ZipFile

from arbitre.files.sheets.ods_writer import ODS_SPACE, ods_paragraphs
from arbitre.files.sheets.reader import Sheet
from arbitre.files.sheets.rewriting import archive
from arbitre.files.sheets.rewriting.changes import Changes, Texts
from arbitre.files.sheets.rewriting.nodes import Node, Tags, element, local, pieces
from arbitre.files.sheets.types import Area

_ROWS, _COLUMNS = "number-rows-repeated", "number-columns-repeated"
_SPANS = ("number-rows-spanned", "number-columns-spanned")
_KEPT = ("style-name", "content-validation-name", "protect", "protected", *_SPANS)
# The file may give these namespaces other prefixes.
_STRING = {
    "xmlns:office": f"{ODS_SPACE}:office:1.0",
    "xmlns:text": f"{ODS_SPACE}:text:1.0",
    "office:value-type": "string",
}


def write(old: BinaryIO, new: BinaryIO, sheet: Sheet, changes: Changes, parted: Set[Area]) -> None:
    def is_row(tags: Tags) -> bool:
        names = (value for tag, keys in tags if tag == "table" for key, value in keys.items() if local(key) == "name")
        return tags[-1][0] == "table-row" and next(names, "") == sheet.origin.tab

    number = 1
    with ZipFile(old) as book, book.open(sheet.origin.part) as xml, TemporaryFile() as changed:
        for piece in pieces(xml, is_row):
            if isinstance(piece, bytes):
                changed.write(piece)
                continue
            end = number + _count(piece, _ROWS)
            while (at := changes.before(end)) is not None and at >= number:
                cells = b"".join(_cells(piece, at, changes.take(at), parted))
                changed.write(_repeated(piece, _ROWS, at - number) + _repeated(piece._replace(inner=cells), _ROWS, 1))
                number = at + 1
            changed.write(piece.raw if end - number == _count(piece, _ROWS) else _repeated(piece, _ROWS, end - number))
            number = end
        changes.finish()
        archive.copy(book, new, {sheet.origin.part: changed})


def _cells(row: Node, number: int, texts: Texts, parted: Set[Area]) -> Iterator[bytes]:
    cells = row.children()
    missing = max(texts, default=0) + 1 - sum(_count(cell, _COLUMNS) for cell in cells)
    if missing > 0:
        cells.append(Node(f"{row.prefix}table-cell", {row.prefix + _COLUMNS: str(missing)}, b"", b""))
    index = 0
    for cell in cells:
        end = index + _count(cell, _COLUMNS)
        if Area(number, index, number + _count(cell, _SPANS[0]) - 1, index + _count(cell, _SPANS[1]) - 1) in parted:
            cell = cell._replace(attributes={k: v for k, v in cell.attributes.items() if local(k) not in _SPANS})
        for at in sorted(at for at in texts if index <= at < end):
            yield _repeated(cell, _COLUMNS, at - index) + _cell(cell, texts[at])
            index = at + 1
        yield _repeated(cell, _COLUMNS, end - index)
        index = end


def _cell(old: Node, text: str) -> bytes:
    """Return the cell with another text. Its comment and the pictures that are tied to it stay."""
    attributes = {key: value for key, value in old.attributes.items() if local(key) in _KEPT}
    others = b"".join(child.raw for child in old.children() if child.tag not in ("p", "h"))
    return element(
        f"{old.prefix}table-cell", attributes | (_STRING if text else {}), others + ods_paragraphs(text).encode()
    )


def _repeated(node: Node, key: str, count: int) -> bytes:
    attributes = {name: value for name, value in node.attributes.items() if local(name) != key}
    repeats = {node.prefix + key: str(count)} if count > 1 else {}
    return element(node.name, attributes | repeats, node.inner) if count else b""


def _count(node: Node, key: str) -> int:
    return max(int(node.attributes.get(node.prefix + key, 1)), 1)
