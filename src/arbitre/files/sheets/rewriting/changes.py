"""New texts on their way into a file, and notes on those that cannot go in as they are."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from arbitre.files.sheets.cells import EXCEL_CELL, is_too_long, printable
from arbitre.languages.messages import message

Texts = Mapping[int, str]
"""A row's new texts, by the index of their column."""
Change = tuple[int, Texts]


class Changes:
    """Hands out the changes as the file's rows go by."""

    def __init__(self, changes: Iterable[Change]) -> None:
        self._changes = iter(changes)
        self._next = next(self._changes, None)

    def before(self, number: int) -> int | None:
        """Return the number of the next row to change, if it is less than `number`."""
        return self._next[0] if self._next and self._next[0] < number else None

    def take(self, number: int) -> Texts:
        """Return the new texts of this row, of which there may be none."""
        if not self._next or self._next[0] != number:
            return {}
        texts, self._next = self._next[1], next(self._changes, None)
        return texts

    def finish(self) -> None:
        if self._next:
            raise ValueError(f"row {self._next[0]} is out of order, or not in the sheet")


class Notes:
    """One note for each thing that happened, however many rows it happened to."""

    def __init__(self) -> None:
        self._first: dict[str, int] = {}
        self._counts: Counter[str] = Counter()

    def add(self, what: str, number: int) -> None:
        self._first.setdefault(what, number)
        self._counts[what] += 1

    def __iter__(self) -> Iterator[str]:
        for what, count in self._counts.items():
            yield message("sheets.at_row", what=what, number=self._first[what]) + (
                message("common.more", count=count - 1) if count > 1 else ""
            )


def fitted(changes: Iterable[Change], notes: Notes, *, for_excel: bool = False) -> Iterator[Change]:
    """Yield the changes without control characters, and without the texts that a cell cannot hold."""
    for number, texts in changes:
        kept = {index: printable(text) for index, text in texts.items() if not (for_excel and is_too_long(text))}
        if len(kept) < len(texts):
            notes.add(message("sheets.long_text", limit=EXCEL_CELL), number)
        if kept:
            yield number, kept
