"""Items: the rows that share an `id`, and what each is known by from one version of its sheet to the next."""

import pickle
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import groupby

from arbitre.batch.shop import Shop
from arbitre.errors import FileError
from arbitre.files.sheets import Row, Sheet, is_error
from arbitre.languages import pattern
from arbitre.languages.messages import message
from arbitre.serialize import digest
from arbitre.text.headers import header_text
from arbitre.text.normalize import bare

Rows = Callable[[], Iterable[Row]]
"""Gives a sheet's rows, as often as it is called."""


@dataclass(frozen=True)
class Item:
    row: Row
    """The row that the item's text belongs to."""
    others: tuple[Row, ...] = ()
    id: str | None = None
    """A hash of what it is known by, if anything."""


class Items:
    """How the rows of a sheet make items."""

    def __init__(self, shop: Shop, sheet: Sheet) -> None:
        self._shop = shop
        self.key = shop.id or _evident_key(sheet)
        """The columns that an item is known by: the first that it fills."""

    def of(self, rows: Rows) -> Iterator[Item]:
        """Yield the items in the order of their rows."""
        if self._shop.id:
            return self._grouped(rows)
        shared = _repeated(map(self._id, rows())) if self.key else set()
        return (Item(row, (), None if (name := self._id(row)) in shared else name) for row in rows())

    def _id(self, row: Row) -> str | None:
        for index in self.key:
            if (cell := row.cells[index]) and not is_error(cell):
                return digest((bare(self._shop.labels[index]), cell))[:32]
        return None

    def _grouped(self, rows: Rows) -> Iterator[Item]:
        """An item's rows may stand anywhere, so they are sorted on disk."""
        firsts: dict[str, int] = {}
        for row in rows():
            for name in self._names(row):
                firsts.setdefault(name, row.number)

        def lead(row: Row) -> int:
            parent = row.cells[self._shop.parent] if self._shop.parent is not None else ""
            return firsts.get(f"parent {parent}") or firsts.get(self._id(row) or "", row.number)

        try:
            with closing(sqlite3.connect("")) as spool:
                spool.execute("CREATE TABLE rows (lead, number, row)")
                placed = ((lead(row), row.number, pickle.dumps(row)) for row in rows())
                spool.executemany("INSERT INTO rows VALUES (?, ?, ?)", placed)
                found = spool.execute("SELECT lead, row FROM rows ORDER BY lead, number != lead, number")
                for _, group in groupby(found, lambda pair: pair[0]):
                    first, *others = (pickle.loads(row) for _, row in group)
                    yield Item(first, tuple(others), self._id(first))
        except sqlite3.Error as error:
            raise FileError(message("batch.unsorted", error=error)) from None

    def _names(self, row: Row) -> Iterator[str]:
        """Yield what other rows may call this one. WooCommerce's Parent holds a SKU, or "id:12"."""
        yield from filter(None, [self._id(row)])
        if self._shop.parent is not None and not row.cells[self._shop.parent]:
            cells = [(self._shop.labels[index].lower(), row.cells[index]) for index in self.key if row.cells[index]]
            yield from (f"parent {label}:{cell}" for label, cell in cells)
            yield from (f"parent {cell}" for _, cell in cells[-1:])


def _evident_key(sheet: Sheet) -> tuple[int, ...]:
    """Return the column of codes, or else of names, that tells most rows apart."""
    words = [" ".join(header_text(name).strip(" *#.").split()) for name in sheet.columns]
    for kind in ("key", "name"):
        for index in (index for index, name in enumerate(words) if pattern("batch", kind).fullmatch(name)):
            if len({hash(row.cells[index]) for row in sheet.rows() if row.cells[index]}) * 2 > sheet.size:
                return (index,)
    return ()


def _repeated(names: Iterable[str | None]) -> set[str | None]:
    seen: set[int] = set()
    repeated = set()
    for name in names:
        if hash(name) in seen:
            repeated.add(name)
        seen.add(hash(name))
    return repeated
