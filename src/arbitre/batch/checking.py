"""Checking the texts that a sheet holds, a page of rows at a time, stored in one order on any number of cores."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Iterable, Sequence
from concurrent.futures import Future
from itertools import islice
from sqlite3 import Connection
from typing import NamedTuple

from arbitre.batch import attempts, jobs, updates, verdicts
from arbitre.batch.records import load, read_row
from arbitre.batch.types import Batch, SheetInfo
from arbitre.cores import Cores
from arbitre.serialize import dumps
from arbitre.store import results
from arbitre.store.database import transaction
from arbitre.store.results import Queued, StoredRow
from arbitre.trace import Event, Run, Sink
from arbitre.workshop.result import Result

_PAGE = 32
_PAGES_A_CORE = 2
"""A process has its next page in hand, and memory does not grow with the sheet."""


class _Checked(NamedTuple):
    """A row's result as it is stored, so that the storing process has little left to do."""

    status: str
    codes: list[str]
    result: str | None
    """None if the row's earlier result is as good."""
    events: list[Event]


async def check(
    database: Connection, batch: Batch, queue: Iterable[Queued], sink: Sink | None, cores: Cores
) -> AsyncGenerator[list[tuple[Queued, str]], None]:
    """Yield each page of rows with their statuses, once it is in the store and the trace."""
    basis, waiting = verdicts.basis_of(batch.layout.choices), iter(queue)
    out: deque[tuple[list[Queued], list[StoredRow], Future[list[_Checked]]]] = deque()
    ahead = _PAGES_A_CORE * cores.count if cores.pool else 1
    while True:
        while len(out) < ahead and (page := list(islice(waiting, _PAGE))):
            rows = [results.queued_row(database, batch.id, one) for one in page]
            out.append((page, rows, cores.submit(_check_each, rows, batch.layout)))
        if not out:
            return
        page, rows, task = out.popleft()
        checked = await asyncio.wrap_future(task)
        with transaction(database):
            for row, one in zip(rows, checked, strict=True):
                _keep(database, row, one, basis)
            if sink:
                sink([event for one in checked for event in one.events])
        yield [(queued, one.status) for queued, one in zip(page, checked, strict=True)]


def _check_each(rows: Sequence[StoredRow], layout: SheetInfo) -> list[_Checked]:
    return [_check(row, layout) for row in rows]


def _check(stored: StoredRow, layout: SheetInfo) -> _Checked:
    row, events = read_row(stored), list[Event]()
    assert row.brief is not None
    result = jobs.check(attempts.start_of(row, layout)[0], row.brief, Run(events.extend))
    if not attempts.is_better(result, row.result):
        return _Checked(stored.status, [], None, events)
    return _Checked(result.status, [finding.code for finding in result.findings], dumps(result), events)


def _keep(database: Connection, row: StoredRow, checked: _Checked, basis: int) -> None:
    assert row.key is not None
    if checked.result is None:
        results.count_attempt(database, row.key)
        return
    results.save(database, row.key, checked.status, checked.codes, basis, checked.result)
    if row.change:
        updates.keep_review(database, read_row(row), load(Result, checked.result))
