"""The export: the sheet as its shop takes it back, with the texts in place and every other cell as it came."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from arbitre.batch import columns, shop_text
from arbitre.batch.keys import texts_to_check
from arbitre.batch.records import Records
from arbitre.batch.shop import Target
from arbitre.batch.sources import fingerprint
from arbitre.batch.types import BatchRow, SheetInfo, Source
from arbitre.brief import parts
from arbitre.errors import UsageError
from arbitre.files.sheets import Row, Sheet
from arbitre.files.sheets.rewriting import foresee, rewrite
from arbitre.languages.messages import message, quote_all
from arbitre.store import items
from arbitre.store.database import StorePath, connect
from arbitre.text.markup import seen
from arbitre.text.words import count_characters
from arbitre.workshop.drafts import Draft

_NUMBERS_SHOWN = 10


@dataclass(frozen=True)
class Shipped:
    """What an export holds."""

    written: int
    """Items that have their new text."""
    old: int
    """Items that keep the text that they came with."""
    notes: tuple[str, ...]


def foreseen(source: Source, sheet: Sheet, layout: SheetInfo) -> list[str]:
    """Return what the export will not hold. If it cannot be made at all, this raises before anything is paid for."""
    assert source.export is not None
    if not layout.targets:
        example = f"fields: {{{layout.fields[0]}: {{column: Description}}}}" if layout.fields else "column: Description"
        raise UsageError(message("batch.export_unnamed", example=example))
    for target in layout.targets:
        if target.index is None and not target.marked:
            raise UsageError(message("batch.export_no_column", name=target.name))
    placed = {name for target in layout.targets for name in target.fields}
    left = quote_all(name for name in layout.fields if name not in placed)
    notes = [message("batch.not_exported", fields=left)] if left else []
    if columns.from_earlier_run(sheet.columns):
        raise UsageError(message("batch.export_of_output"))
    return notes + foresee(source.sheet, sheet, source.export, layout.delimiter)


def write(
    batch: str, source: Source, path: Path, text_of: Callable[[BatchRow], Draft | None], store: StorePath
) -> Shipped:
    """Write the export. `text_of` gives an item's text if it is fit to publish; any other keeps its cells."""
    with connect(store) as database, source.open() as sheet:
        filler = _Filler(Records(database), batch, text_of)
        read = replace(sheet, origin=replace(sheet.origin, checksum=filler.layout.checksum))
        notes = rewrite(source.sheet, read, path, filler.changes(), filler.added, filler.layout.delimiter)
        items.keep_exports(database, filler.exported)
    if filler.too_long:
        numbers = ", ".join(map(str, filler.too_long[:_NUMBERS_SHOWN])) + "…" * (len(filler.too_long) > _NUMBERS_SHOWN)
        notes.append(message("batch.shared_column", numbers=numbers))
    return Shipped(filler.written, filler.size - filler.written, tuple(notes))


class _Filler:
    def __init__(self, records: Records, batch: str, text_of: Callable[[BatchRow], Draft | None]) -> None:
        found = records.batch(batch)
        self._records, self._batch, self._text_of, self.layout = records, batch, text_of, found.layout
        self.added = [one.marked for one in found.layout.targets if one.marked and one.marked_index is None]
        self.size, self.written = found.size, 0
        self.exported: list[tuple[str, str]] = []
        self.too_long: list[int] = []
        self._latest: tuple[int, Mapping[Target, str]] = 0, {}

    def changes(self) -> Iterator[tuple[int, dict[int, str]]]:
        for row, item in self._records.in_order(self._batch):
            cells = self._of_lead(item) if isinstance(item, BatchRow) else self._of_other(row, item)
            if changed := {index: text for pair in cells.items() for index, text in self._placed(*pair)}:
                yield row.number, changed

    def _of_lead(self, item: BatchRow) -> Mapping[Target, str]:
        cells = self._cells(item)
        if cells is None:
            self.too_long.append(item.number)
        self._latest = item.number, cells or {}
        if not (cells and item.key and item.brief):
            return {}
        self.written += 1
        marks = {target: fingerprint(cell) for target, cell in cells.items()}
        self.exported += [(item.key, mark) for mark in marks.values()]
        # A text that was edited in the shop may have markup there which its field cannot hold.
        fields = parts(item.brief)
        plain = (one for one in cells if not one.marked and fields[one.fields[0]].format != "html")
        same = {
            one for one in plain if one.format == "html" and marks[one] == fingerprint(shop_text.live(one, item.input))
        }
        return {target: cell for target, cell in cells.items() if target not in same}

    def _of_other(self, row: Row, lead: int) -> Mapping[Target, str]:
        wanted = [one for one in self.layout.targets if one.each_row or (one.repeats and shop_text.live(one, row))]
        if wanted and self._latest[0] != lead:
            self._latest = lead, self._cells(self._records.row(self._batch, lead)) or {}
        return {target: self._latest[1][target] for target in wanted if target in self._latest[1]}

    def _cells(self, item: BatchRow) -> dict[Target, str] | None:
        """Return the item's new cells, or None if texts that were each short enough are too long together."""
        draft = self._text_of(item)
        # A text that was only checked, or needed no mending, is its owner's as it stands.
        if not (item.brief and draft) or draft == texts_to_check(self.layout, item.input):
            return {}
        cells = {target: shop_text.cell_of(target, item.brief, draft) for target in self.layout.targets}
        joined = ((one.most, cell) for one, cell in cells.items() if len(one.fields) > 1)
        if any(most and count_characters(seen(cell)) > most for most, cell in joined):
            return None
        olds = {one: shop_text.live(one, item.input) if one.format == "html" else "" for one in cells}
        return {target: shop_text.with_media(cell, olds[target]) for target, cell in cells.items() if cell}

    def _placed(self, target: Target, cell: str) -> Iterator[tuple[int, str]]:
        if target.index is not None:
            yield target.index, "" if target.marked else cell
        if target.marked:
            added = len(self.layout.columns) + self.added.index(target.marked) if target.marked in self.added else 0
            yield added if target.marked_index is None else target.marked_index, shop_text.marked(target, cell)
