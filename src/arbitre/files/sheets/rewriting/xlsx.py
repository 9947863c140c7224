"""New cells in one tab of an XLSX. openpyxl would drop charts, images and the results of formulas."""

import io
import re
from collections.abc import Iterator, Mapping, Set
from tempfile import TemporaryFile
from typing import IO, BinaryIO
from xml.etree.ElementTree import fromstring
from xml.sax.saxutils import escape
from zipfile import ZipFile

from openpyxl.formula.tokenizer import TokenizerError
from openpyxl.formula.translate import Translator, TranslatorError
from openpyxl.utils.cell import coordinate_to_tuple, get_column_letter

from arbitre.errors import FileError
from arbitre.files.sheets.reader import Sheet
from arbitre.files.sheets.rewriting import archive
from arbitre.files.sheets.rewriting.changes import Changes, Texts
from arbitre.files.sheets.rewriting.nodes import Node, Tags, element, pieces
from arbitre.files.sheets.types import Area
from arbitre.files.sheets.xlsx import area_of
from arbitre.languages.messages import message

_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")
_PLACES = {("worksheet", "dimension"), ("cols", "col"), ("sheetData", "row"), ("worksheet", "mergeCells")}


def write(old: BinaryIO, new: BinaryIO, sheet: Sheet, changes: Changes, added: Texts, parted: Set[Area]) -> None:
    tab = _Tab(changes, added, parted, sheet.origin.header_row)
    with ZipFile(old) as book, book.open(sheet.origin.part) as xml, TemporaryFile() as changed:
        try:
            for piece in pieces(xml, lambda tags: tuple(tag for tag, _ in tags[-2:]) in _PLACES):
                changed.write(tab.rewritten(piece) if isinstance(piece, Node) else piece)
        except (TokenizerError, TranslatorError):
            raise FileError(message("sheets.damaged_part", name=sheet.name)) from None
        changes.finish()
        others = dict(_without_chain(book)) if tab.lost_formula else {}
        archive.copy(book, new, {**others, sheet.origin.part: changed})


def _without_chain(book: ZipFile) -> Iterator[tuple[str, IO[bytes] | None]]:
    """Yield the members that change when the order of calculation goes. Excel refuses one that lists a plain cell."""

    def names_chain(tags: Tags) -> bool:
        return any(value.endswith("calcChain.xml") for value in tags[-1][1].values())

    for name in book.namelist():
        if name.endswith("/calcChain.xml"):
            yield name, None
        elif name == "[Content_Types].xml" or name.endswith("workbook.xml.rels"):
            with book.open(name) as xml:
                yield name, io.BytesIO(b"".join(one for one in pieces(xml, names_chain) if isinstance(one, bytes)))


class _Tab:
    def __init__(self, changes: Changes, added: Texts, parted: Set[Area], header_row: int) -> None:
        self.lost_formula = False
        self._changes = changes
        self._added = added
        self._parted = parted
        self._header_row = header_row
        self._number = 0
        self._columns: list[Mapping[str, str]] = []
        self._orphans: dict[str, Translator] = {}
        """The shared formulas whose first cell, which alone spells them, now holds a text."""

    def rewritten(self, node: Node) -> bytes:
        if node.tag == "row":
            self._number = int(float(node.attributes.get("r", self._number + 1)))
            texts = self._changes.take(self._number)
            return self._row(node, texts) if texts or (self._orphans and b"shared" in node.inner) else node.raw
        if node.tag == "col":
            self._columns.append(node.attributes)
        elif node.tag == "dimension" and self._added and ":" in (reference := node.attributes.get("ref", "")):
            area = area_of(reference)
            last = get_column_letter(max(area.right, *self._added) + 1)
            return element(node.name, {"ref": f"{reference.partition(':')[0]}:{last}{area.bottom}"})
        elif node.tag == "mergeCells" and self._parted:
            kept = [one.raw for one in node.children() if area_of(one.attributes["ref"]) not in self._parted]
            return element(node.name, {"count": str(len(kept))}, b"".join(kept)) if kept else b""
        return node.raw

    def _row(self, row: Node, texts: Texts) -> bytes:
        children = row.children()
        cells: dict[int, Node] = {}
        index = -1
        for cell in (child for child in children if child.tag == "c"):
            index = coordinate_to_tuple(cell.attributes["r"])[1] - 1 if cell.attributes.get("r") else index + 1
            cells[index] = cell
        written = []
        for index in sorted({*cells, *texts}):
            place = f"{get_column_letter(index + 1)}{self._number}"
            if index not in texts:
                written.append(self._kept(cells[index], place))
                continue
            if index in cells:
                self._drop_formula(cells[index], place)
            style = self._style(row, cells, index)
            written.append(_cell(row.prefix, {"r": place} | ({"s": style} if style else {}), texts[index]))
        written += [child.raw for child in children if child.tag != "c"]
        # The span of a row's cells is only a hint, and may no longer hold.
        return element(row.name, {k: v for k, v in row.attributes.items() if k != "spans"}, b"".join(written))

    def _style(self, row: Node, cells: Mapping[int, Node], index: int) -> str | None:
        """Return the style that the cell shows, even if the file leaves it out. A new header takes its neighbour's."""
        if self._number == self._header_row and index in self._added:
            index = min(self._added) - 1
        if index in cells:
            return cells[index].attributes.get("s")
        if row.attributes.get("customFormat") in ("1", "true"):
            return row.attributes.get("s")
        around = (one for one in self._columns if int(one["min"]) <= index + 1 <= int(one.get("max", one["min"])))
        return next((column.get("style") for column in around), None)

    def _drop_formula(self, cell: Node, place: str) -> None:
        for formula in (child for child in cell.children() if child.tag == "f"):
            self.lost_formula = True
            if formula.attributes.get("t") == "shared" and formula.inner:
                text = fromstring(b"<f>%b</f>" % formula.inner).text
                self._orphans[formula.attributes.get("si", "")] = Translator(f"={text}", place)

    def _kept(self, cell: Node, place: str) -> bytes:
        if not self._orphans or b"shared" not in cell.inner:
            return cell.raw
        inner = b""
        for child in cell.children():
            shared = self._orphans.get(child.attributes.get("si", "")) if child.tag == "f" else None
            inner += (
                element(child.name, {}, escape(shared.translate_formula(place)[1:]).encode()) if shared else child.raw
            )
        return element(cell.name, cell.attributes, inner)


def _cell(prefix: str, attributes: Mapping[str, str], text: str) -> bytes:
    """Return a cell that holds its text itself, so that the shared strings stay as they are."""
    if not text:
        return element(f"{prefix}c", attributes)
    string = element(f"{prefix}t", {"xml:space": "preserve"}, escape(_ESCAPE.sub("_x005F_", text)).encode())
    return element(f"{prefix}c", {**attributes, "t": "inlineStr"}, element(f"{prefix}is", {}, string))
