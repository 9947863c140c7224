"""What XLSX and ODS share: a ZIP archive that may be huge or broken, and several tabs to choose from."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import BinaryIO
from zipfile import BadZipFile, ZipFile

from arbitre.errors import ArbitreError, FileError, suggest
from arbitre.files.sheets.covers import is_cover
from arbitre.files.sheets.layout import SAMPLE, count_filled
from arbitre.files.sheets.types import MAX_BYTES, Format, Row, Tab
from arbitre.languages.messages import message, quote_all

_SMALL_PART = 10_000_000
_MOST_PACKED = 300
"""Real sheets pack some 10 times. One endless cell or row packs 1,000 times, and would be read whole."""


class Workbook:
    def __init__(self, file: BinaryIO, name: str) -> None:
        self._file = file
        self._name = name
        try:
            self._archive = ZipFile(file)
        except (BadZipFile, NotImplementedError, ValueError):
            raise self._damaged() from None
        # zipfile never yields more than a member declares, so the declared sizes can be trusted.
        if sum(member.file_size for member in self._archive.infolist()) > MAX_BYTES:
            raise FileError(message("sheets.large_unpacked", name=name, limit=MAX_BYTES))
        for member in self._archive.infolist():
            if member.file_size > max(_SMALL_PART, _MOST_PACKED * member.compress_size):
                raise FileError(message("sheets.overpacked", name=name, limit=_MOST_PACKED))
        self.format: Format = "ods" if "content.xml" in self._archive.namelist() else "xlsx"
        self.tab = Tab("", visible=False)
        """The tab that `rows` has read."""
        self.titles: list[str] = []
        """The titles of all the tabs, once `rows` has ended."""

    def rows(self, tab: str | None, notes: list[str]) -> Iterator[Row]:
        """Yield the rows of the tab named, or else of the first visible one that holds a table and is no cover."""
        try:
            yield from self._named(tab) if tab else self._first_table(notes)
        except (ArbitreError, MemoryError):
            raise
        except Exception:  # noqa: BLE001  A damaged archive can make the libraries raise anything.
            raise self._damaged() from None
        if self.tab.uncalculated:
            raise FileError(message("sheets.uncalculated", name=self._name, cell=self.tab.uncalculated))

    def _named(self, title: str) -> Iterator[Row]:
        found = False
        for tab in self._tabs():
            if not found and tab.title.strip().casefold() == title.strip().casefold():
                found, self.tab = True, tab
                yield from tab.rows
        if not found:
            raise FileError(
                message("sheets.unknown_tab", name=self._name, title=title, hint=suggest(title, self.titles))
            )

    def _first_table(self, notes: list[str]) -> Iterator[Row]:
        chosen, cover, filled = None, None, []
        for tab in self._tabs():
            head = list(islice(tab.rows, 1 if chosen else SAMPLE)) if tab.visible else []
            filled += [tab.title] if head else []
            if chosen or sum(count_filled(row) > 1 for row in head) < 2:
                continue
            if is_cover(tab.title, head):
                cover = cover or tab.title
            else:
                chosen, self.tab = tab.title, tab
                yield from chain(head, tab.rows)
        if filled and not chosen:
            yield from self._named(chosen := cover or filled[0])
        if others := [title for title in filled if title != chosen]:
            notes.append(message("sheets.tab_read", chosen=chosen, names=quote_all(others)))

    def _tabs(self) -> Iterator[Tab]:
        if self.format == "ods":
            from arbitre.files.sheets import ods

            tabs = ods.read_tabs(self._archive, self._name)
        else:
            from arbitre.files.sheets import xlsx

            tabs = xlsx.read_tabs(self._file, self._archive, self._name)
        self.titles = []
        for tab in tabs:
            self.titles.append(tab.title)
            yield tab

    def _damaged(self) -> FileError:
        return FileError(message("sheets.damaged", name=self._name))
