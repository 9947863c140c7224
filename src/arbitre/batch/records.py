"""Batches as the store holds them, whichever process ran them."""

import heapq
import json
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from typing import Any, TypeVar, cast, get_args

from filelock import Timeout
from pydantic import TypeAdapter

from arbitre.batch.types import Batch, BatchRow, Change, RowStatus, SheetInfo
from arbitre.brief import Brief
from arbitre.errors import FileError, UsageError
from arbitre.files.sheets import Row, Value
from arbitre.languages.messages import cause_of, message
from arbitre.serialize import dumps
from arbitre.store import damage, database, items, results
from arbitre.workshop.result import Result

_Kind = TypeVar("_Kind")


class Records:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def batches(self) -> list[Batch]:
        """Return every batch, the latest first."""
        return list(map(self._batch, results.batches(self._connection)))

    def batch(self, batch: str) -> Batch:
        for stored in results.batches(self._connection, batch):
            return self._batch(stored)
        raise UsageError(message("batch.unknown_batch", batch=batch[:60]))

    def numbers(self, batch: str, *, status: RowStatus | None = None, code: str | None = None) -> list[int]:
        """Return the numbers of the rows in that status with a finding under that code or rule, in order."""
        return results.numbers(self._connection, batch, status, code)

    def row(self, batch: str, number: int) -> BatchRow:
        if stored := results.row(self._connection, batch, number):
            return read_row(stored)
        raise UsageError(message("batch.unknown_row", batch=batch[:60], number=number))

    def rows(self, batch: str) -> Iterator[BatchRow]:
        return map(read_row, results.rows(self._connection, batch))

    def in_order(self, batch: str) -> Iterator[tuple[Row, BatchRow | int]]:
        """Yield every row of the sheet: with its item, or with the number of the row that it belongs to."""
        leads = ((row.input, row) for row in self.rows(batch))
        others = ((read_cells(at, cells), lead) for at, lead, cells in items.variant_rows(self._connection, batch))
        return heapq.merge(leads, others, key=lambda pair: pair[0].number)

    def codes(self, batch: str) -> Counter[str]:
        """Return, for each code and for each rule, how many rows have a finding under it."""
        return results.count_codes(self._connection, batch)

    def _batch(self, stored: results.StoredBatch) -> Batch:
        counts = results.count_statuses(self._connection, stored.id)
        by_status = {status: counts[status] for status in get_args(RowStatus)}
        layout = load(SheetInfo, stored.layout)
        return Batch(stored.id, stored.created_at, stored.updated_at, layout, by_status, stored.title)


@contextmanager
def open_records(store: database.StorePath = None) -> Iterator[Records]:
    with database.connect(store) as connection:
        yield Records(connection)


@contextmanager
def claimed(batch: str, store: database.StorePath) -> Iterator[None]:
    """Keep a second process from paying for the same rows. The system frees the lock however this one ends."""
    try:
        lock = database.lock(store, batch, timeout=0)
        lock.acquire()
    except Timeout:
        raise UsageError(message("batch.running")) from None
    except OSError as error:
        raise FileError(message("batch.no_lock", filename=error.filename, cause=cause_of(error))) from None
    try:
        yield
    finally:
        lock.release()


def is_running(batch: str, store: database.StorePath) -> bool:
    try:
        with claimed(batch, store):
            return False
    except UsageError:
        return True


def read_row(stored: results.StoredRow) -> BatchRow:
    result = load(Result, stored.result) if stored.result else None
    change = load(Change, stored.change) if stored.change else None
    row = read_cells(stored.number, stored.cells)
    return BatchRow(row, stored.key, cast(RowStatus, stored.status), result, stored.problem, stored.brief, change)


def read_cells(number: int, text: str) -> Row:
    with damage.reading(text):
        cells = json.loads(text)
        values = {int(index): Value(**value) for index, value in cells["values"].items()}
        return Row(number, tuple(cells["cells"]), values)


@lru_cache(1)
def read_brief(text: str) -> Brief:
    """Return a stored brief. An item asks for that of its last version several times in a row."""
    with damage.reading(text):
        return Brief(**json.loads(text))


def read_result(database: sqlite3.Connection, key: str) -> Result | None:
    """Return the result under a key, as it was paid for."""
    return load(Result, stored) if (stored := results.result_of(database, key)) else None


def save_result(database: sqlite3.Connection, key: str, result: Result, basis: int) -> None:
    results.save(database, key, result.status, (finding.code for finding in result.findings), basis, dumps(result))


def load(kind: type[_Kind], text: str) -> _Kind:
    """Return the value that `serialize.dumps` wrote as `text`."""
    with damage.reading(text):
        return cast(_Kind, _adapter(cast(Any, kind)).validate_json(text))


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
