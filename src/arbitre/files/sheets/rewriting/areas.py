"""Changes to cells that are merged, or that one formula fills together."""

import pickle
from collections.abc import Iterable, Iterator
from tempfile import TemporaryFile

from arbitre.files.sheets.reader import Sheet
from arbitre.files.sheets.rewriting.changes import Change, Changes, Notes, Texts
from arbitre.files.sheets.types import Area, Format, Row
from arbitre.languages.messages import message


def settled(sheet: Sheet, changes: Iterable[Change], parted: set[Area], notes: Notes) -> Iterator[Change]:
    """Yield the changes that make each row show its own text, once `parted` holds the merges to undo for that.

    A merge stays if all its rows get the same text. That is known only at its end, so the changes wait on disk.
    """
    if not sheet.origin.areas:
        yield from changes
        return
    queue = Changes(changes)
    shown: dict[Area, int] = {}
    with TemporaryFile() as spool:
        for row, areas in _covered(sheet):
            texts = _outside_formulas(queue.take(row.number), areas, row.number, notes)
            for area in (area for area in areas if not area.is_formula):
                own = hash((row.cells[area.left], texts[area.left]) if area.left in texts else None)
                is_cut = area.left in texts and area not in shown and row.number > area.top
                if shown.setdefault(area, own) != own or is_cut or any(texts.get(i) for i in _columns(area)[1:]):
                    parted.add(area)
            pickle.dump(texts, spool)
        queue.finish()
        spool.seek(0)
        for row, areas in _covered(sheet):
            texts = _spread(row, pickle.load(spool), areas, parted, sheet.dialect.format)
            # An ODS tells of a merge in its first row, which must then be written again.
            if texts or not parted.isdisjoint(areas):
                yield row.number, texts
    for area in sorted(parted):
        notes.add(message("sheets.unmerged"), area.top)


def _covered(sheet: Sheet) -> Iterator[tuple[Row, list[Area]]]:
    """Yield each row with the areas that cross it."""
    waiting = sorted((area for area in sheet.origin.areas if area.left < len(sheet.columns)), reverse=True)
    areas: list[Area] = []
    for row in sheet.rows():
        while waiting and waiting[-1].top <= row.number:
            areas.append(waiting.pop())
        areas = [area for area in areas if area.bottom >= row.number]
        yield row, areas


def _outside_formulas(texts: Texts, areas: list[Area], number: int, notes: Notes) -> Texts:
    filled = {index for area in areas if area.is_formula for index in texts if index in _columns(area)}
    if filled:
        notes.add(message("sheets.array_formula"), number)
    return {index: text for index, text in texts.items() if index not in filled}


def _spread(row: Row, texts: Texts, areas: list[Area], parted: set[Area], kind: Format) -> Texts:
    """Return the texts with what a parted merge showed in this row, and without what a kept one hides."""
    spread = dict(texts)
    for area in areas:
        for index in _columns(area)[row.number == area.top : len(row.cells) - area.left]:
            if area in parted:
                spread.setdefault(index, row.cells[index])
            elif kind == "xlsx" and index in texts:
                spread[index] = ""  # A merge may hide an old text here, which a shop would read.
            else:
                spread.pop(index, None)
    return spread


def _columns(area: Area) -> range:
    return range(area.left, area.right + 1)
