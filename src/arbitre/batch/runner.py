"""Running what is left of a batch, a bounded number of rows at a time. Each result is stored as it comes."""

import asyncio
import sqlite3
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable, Collection, Iterator, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from decimal import Decimal
from itertools import takewhile
from typing import cast

from arbitre.batch import attempts, checking, jobs, updates, verdicts
from arbitre.batch.keys import is_by_rules
from arbitre.batch.limits import Limiter, is_cut_short
from arbitre.batch.pace import Pace
from arbitre.batch.records import Records, claimed, read_row, save_result
from arbitre.batch.spending import keep_ceiling, spending_of
from arbitre.batch.types import (
    WORKERS_MODEL,
    BatchRow,
    ChangeKind,
    Job,
    Limits,
    Plan,
    RowRunner,
    RowStatus,
    Stop,
    Summary,
)
from arbitre.cores import Cores
from arbitre.errors import UsageError
from arbitre.languages.messages import message
from arbitre.models.budget import Account, Amount
from arbitre.models.specs import BUILTIN
from arbitre.models.usage import price
from arbitre.serialize import dumps
from arbitre.store import batches, claims, database, originals, results
from arbitre.trace import Run, Sink, TracePath, sink_for
from arbitre.trace.buffer import EventBuffer
from arbitre.workshop.result import Purpose

USUAL_CONCURRENCY = 8
_ONE_AT_A_TIME = ("script:", "local:", "ollama:")
"""A script's replies come in order, and a model on this machine gains nothing from a queue but timeouts."""


def statuses_to_run(retry_rejected: bool) -> tuple[RowStatus, ...]:
    return ("pending", "failed", "rejected", "impossible") if retry_rejected else ("pending", "failed")


def bring_up_to_date(
    plan: Plan, trace: TracePath, on_progress: Callable[[int], None] | None = None
) -> dict[ChangeKind, int]:
    """Do what new facts ask of the batch's texts and needs no call. Return how many items each kind of change has."""
    with database.connect(plan.store) as connection, claimed(plan.batch.id, plan.store):
        results.tune_for_batch(connection)
        applied = updates.apply(connection, plan.batch, sink_for(trace), on_progress)
        originals.settle_news(connection, plan.batch.id)
        return updates.tally(connection, Records(connection).batch(plan.batch.id), applied)


async def run(
    plan: Plan,
    limits: Limits | None = None,
    *,
    retry_rejected: bool = False,
    leave: Collection[int] = (),
    trace: TracePath = None,
    on_progress: Callable[[Summary], None] = lambda summary: None,
    stopping: Callable[[], bool] = lambda: False,
    cores: Cores | None = None,
) -> Summary:
    """Do the rows that are pending or failed, but for the numbers in `leave`.

    Once `stopping` says so, the rows in flight are finished and no other starts. Cancelling loses only those.
    Rows that need no model are shared among the `cores`.
    """
    limits = limits or Limits()
    _require_enforceable(plan, limits)
    sink = sink_for(trace)
    with database.connect(plan.store) as connection, claimed(plan.batch.id, plan.store):
        results.tune_for_batch(connection)
        claims.release(connection, plan.batch.id)  # A run that was killed has left some.
        updates.apply(connection, plan.batch, sink)
        verdicts.update(connection, plan.batch, sink)
        events = EventBuffer(sink)
        driver = _Driver(plan, connection, limits, statuses_to_run(retry_rejected), leave, events, on_progress)
        if not driver.summary().to_do:
            return driver.summary()
        if not (purpose := plan.batch.layout.purpose):
            return await driver.check(sink, cores or Cores(), stopping)
        async with _open_runner(plan, limits, purpose) as run_row:
            return await driver.drive(run_row, stopping)


class _Driver:
    def __init__(
        self,
        plan: Plan,
        connection: sqlite3.Connection,
        limits: Limits,
        statuses: Sequence[RowStatus],
        leave: Collection[int],
        events: EventBuffer,
        on_progress: Callable[[Summary], None],
    ) -> None:
        records = Records(connection)
        self._batch = records.batch(plan.batch.id)
        self._basis = verdicts.basis_of(self._batch.layout.choices)
        self._connection = connection
        self._store = plan.store
        self._statuses = statuses
        self._leave = {number for number in leave if records.row(plan.batch.id, number).status in statuses}
        self._events = events
        self._on_progress = on_progress
        serial = any(name.startswith(_ONE_AT_A_TIME) for name in self._batch.layout.models.values())
        usual = 1 if serial and not plan.options.temporal else USUAL_CONCURRENCY
        self._limiter = Limiter(limits, limits.concurrency or usual, plan.options, self._batch.layout.models)
        self._counts = Counter(self._batch.counts)
        self._to_do = sum(self._counts[status] for status in statuses) - len(self._leave)
        self._done = 0
        self._models = self._batch.layout.models
        self._before = spending_of(connection, plan.batch.id)

    def summary(self, stopped: Stop | None = None) -> Summary:
        budget, failure = self._limiter.budget, self._limiter.failure
        progress = dict(self._counts), self._to_do, self._done
        return Summary(self._batch.id, *progress, budget.usage, self._models, stopped, failure, budget.uncounted)

    async def check(self, sink: Sink | None, cores: Cores, stopping: Callable[[], bool]) -> Summary:
        self._on_progress(self.summary())
        queue = takewhile(lambda _: not stopping(), self._queue())
        async for page in checking.check(self._connection, self._batch, queue, sink, cores):
            for queued, status in page:
                self._count(queued, status)
            self._on_progress(self.summary())
        return self.summary("interrupted" if self._done < self._to_do and stopping() else None)

    async def drive(self, run_row: RowRunner, stopping: Callable[[], bool]) -> Summary:
        if limit := self._limiter.budget.limit:
            keep_ceiling(self._connection, self._batch.id, self._before.plus(limit))
        self._on_progress(self.summary())
        stopped: Stop | None = None
        flying: set[asyncio.Task[None]] = set()
        try:
            for queued in self._queue():
                row = read_row(results.queued_row(self._connection, self._batch.id, queued))
                draft, doubts = attempts.start_of(row, self._batch.layout)
                if doubts and is_by_rules(self._batch.layout.models):
                    continue  # Only a model can read a text again, so the row waits for one.
                self._limiter.line_up(row.brief, draft)
                while self._limiter.hold(len(flying)):
                    await _land(flying)
                if stopped := "interrupted" if stopping() else None if flying else self._limiter.stop():
                    break
                flying.add(asyncio.create_task(self._do(row, queued, run_row, self._limiter.admit())))
                await asyncio.sleep(self._limiter.stagger())
            while flying:
                await _land(flying)
        finally:
            for task in flying:
                task.cancel()
            await asyncio.gather(*flying, return_exceptions=True)
            self._events.flush()
            self._on_progress(self.summary())  # After Ctrl-C, this counts the calls that were out.
            with database.transaction(self._connection):
                self._keep_spent()
        return self.summary(stopped or self._limiter.cut_short)

    async def _do(self, row: BatchRow, queued: results.Queued, run_row: RowRunner, account: Account) -> None:
        assert row.key is not None
        is_free = set(self._batch.layout.models.values()) <= {BUILTIN}
        with account:
            async with (
                nullcontext() if is_free else attempts.claim(self._connection, row.key, self._batch.id, self._store)
            ):
                stored = results.queued_row(self._connection, self._batch.id, queued)
                is_left = stored.attempts == queued.attempts or stored.status == "failed"
                status = await self._attempt(row, stored, run_row, account) if is_left else stored.status
        if status:
            self._events.flush()
            self._count(queued, status)
            self._on_progress(self.summary())

    def _queue(self) -> Iterator[results.Queued]:
        queue = results.to_do(self._connection, self._batch.id, self._statuses)
        return (queued for queued in queue if queued.number not in self._leave)

    def _count(self, queued: results.Queued, status: str) -> None:
        self._counts[cast(RowStatus, queued.status)] -= queued.copies
        self._counts[cast(RowStatus, status)] += queued.copies
        self._done += queued.copies

    async def _attempt(
        self, row: BatchRow, stored: results.StoredRow, run_row: RowRunner, account: Account
    ) -> str | None:
        """Return the row's status, or None if the budget stopped it before it had a draft."""
        assert row.brief is not None
        assert row.key is not None
        # Another batch may have tried the row while this one waited for it.
        batch, latest = self._batch, read_row(stored) if stored.result else row
        name = f"arbitre/{batch.id}/{batch.created_at}/{row.key}/{stored.attempts}"
        job = Job(name, row.brief, *attempts.start_of(latest, batch.layout))
        started = time.monotonic()
        result = await run_row(job, self._events.append)
        self._limiter.count(result, account, time.monotonic() - started)
        self._models = result.models or self._models
        if is_cut_short(result) and not result.history:
            return None
        if not attempts.is_better(result, latest.result):
            with database.transaction(self._connection):
                results.count_attempt(self._connection, row.key)
            return stored.status
        with database.transaction(self._connection):
            save_result(self._connection, row.key, result, self._basis)
            updates.keep_review(self._connection, row, result)
            self._keep_spent()
        return result.status

    def _keep_spent(self) -> None:
        """Under a limit, a call that gave no count is taken at its worst case."""
        budget, usage = self._limiter.budget, self._limiter.budget.usage
        spent = Amount(usage.input_tokens + usage.output_tokens, usage.cost or Decimal(0)).at_least(budget.spent)
        if spent:
            batches.keep_spending(self._connection, self._batch.id, "spent", dumps(self._before.spent + spent))


async def _land(flying: set[asyncio.Task[None]]) -> None:
    landed, _ = await asyncio.wait(flying, return_when=asyncio.FIRST_COMPLETED)
    for task in landed:
        task.result()
        flying.remove(task)


def _require_enforceable(plan: Plan, limits: Limits) -> None:
    if plan.options.temporal and limits.rpm:
        raise UsageError(message("batch.rpm"))
    for name in plan.batch.layout.models.values():
        if limits.max_cost and (name == WORKERS_MODEL or price(name, 1, 1) is None):
            raise UsageError(message("batch.no_price", name=name))


def _open_runner(plan: Plan, limits: Limits, purpose: Purpose) -> AbstractAsyncContextManager[RowRunner]:
    if plan.options.temporal:
        from arbitre.batch.cluster import submitter

        return submitter.open_runner(plan.options, purpose)
    return _writing(plan, limits, purpose)


@asynccontextmanager
async def _writing(plan: Plan, limits: Limits, purpose: Purpose) -> AsyncIterator[RowRunner]:
    async with jobs.open_writer(plan.options, Pace(limits.rpm), purpose) as write:
        yield lambda job, sink: write(job.brief, Run(sink), job.draft, job.doubts)
