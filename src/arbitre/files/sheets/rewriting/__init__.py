"""A user's own sheet with new texts in some cells, and all the rest as it came."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from arbitre.errors import FileError
from arbitre.files.atomic import replacing, require_writable
from arbitre.files.sheets.reader import Sheet, checksum
from arbitre.files.sheets.rewriting import archive, areas, conversion, csv, json, ods, text
from arbitre.files.sheets.rewriting.changes import Changes, Notes, fitted
from arbitre.files.sheets.types import EXTENSIONS, Area
from arbitre.files.sheets.writer import format_of, require_fits
from arbitre.files.text import open_bytes
from arbitre.languages.messages import message

__all__ = ["foresee", "rewrite"]

_WORKBOOKS = ("xlsx", "ods")
_OTHER_WORKBOOKS = (".xlsm", ".xltx", ".xltm", ".ots")
"""They read like the usual ones, but Excel refuses them under another extension."""


def foresee(source: Path, sheet: Sheet, target: Path, delimiter: str | None = None) -> list[str]:
    """Return the notes that `rewrite` will give whatever the new texts are, or raise the error that it would."""
    in_place = _keeps_format(sheet, target, delimiter)
    if not source.is_file():
        raise FileError(message("sheets.read_once", name=sheet.name))
    with open_bytes(source) as file:
        if checksum(file) != sheet.origin.checksum:
            raise FileError(message("sheets.changed", name=sheet.name))
        require_writable(target)
        if not in_place:
            require_fits(target, sheet)
            return conversion.losses(sheet, target)
        if sheet.dialect.format in _WORKBOOKS:
            archive.require_sound(file, sheet)
            return []
    return text.losses(sheet)


def rewrite(
    source: Path,
    sheet: Sheet,
    target: Path,
    changes: Iterable[tuple[int, Mapping[int, str]]],
    added: Sequence[str] = (),
    delimiter: str | None = None,
) -> list[str]:
    """Write `source`, which `sheet` was read from, to `target`, and return notes on what could not be kept.

    `changes` gives row numbers in ascending order, each with new texts by the index of their column. `added` are the
    headers of new columns, whose indexes follow the sheet's. A CSV whose `delimiter` is another is converted.
    """
    foreseen, notes = foresee(source, sheet, target, delimiter), Notes()
    in_place = _keeps_format(sheet, target, delimiter)
    changes = fitted(changes, notes, for_excel=(sheet.dialect.format if in_place else format_of(target)) == "xlsx")
    if in_place:
        with replacing(target) as new, open_bytes(source) as old:
            _copy(old, new, sheet, changes, dict(enumerate(added, len(sheet.columns))), notes)
    else:
        conversion.write(source, sheet, target, Changes(changes), added)
    return [*foreseen, *notes]


def _keeps_format(sheet: Sheet, target: Path, delimiter: str | None) -> bool:
    if sheet.dialect.format == "csv" and delimiter not in (None, sheet.dialect.delimiter):
        return False
    own, wanted = Path(sheet.name).suffix.lower(), target.suffix.lower()
    # A feed named .txt, or tabs in a .csv, is taken back in the form that it came in.
    if wanted == own and not (wanted in EXTENSIONS and {sheet.dialect.format, EXTENSIONS[wanted]} & {*_WORKBOOKS}):
        return True
    is_tabbed = sheet.dialect.extension == ".tsv"
    return format_of(target) == sheet.dialect.format and (wanted == ".tsv") == is_tabbed and own not in _OTHER_WORKBOOKS


def _copy(
    old: BinaryIO,
    new: BinaryIO,
    sheet: Sheet,
    changes: Iterable[tuple[int, Mapping[int, str]]],
    added: Mapping[int, str],
    notes: Notes,
) -> None:
    if sheet.dialect.format in ("json", "jsonl"):
        json.write(old, new, sheet, Changes(changes), added)
        return
    parted: set[Area] = set()
    header = fitted([(sheet.origin.header_row, added)], notes)
    queue = Changes(chain(header, areas.settled(sheet, changes, parted, notes)))
    if sheet.dialect.format == "csv":
        csv.write(old, new, sheet, queue, added, notes)
    elif sheet.dialect.format == "ods":
        ods.write(old, new, sheet, queue, parted)
    else:
        from arbitre.files.sheets.rewriting import xlsx  # openpyxl is slow to load.

        xlsx.write(old, new, sheet, queue, added, parted)
