"""The worker's side. It writes no file: results and events go back through Temporal."""

import asyncio
import dataclasses
import signal
from collections.abc import Callable
from contextlib import AsyncExitStack
from datetime import timedelta
from decimal import Decimal
from typing import Any

from temporalio import activity
from temporalio.common import RawValue
from temporalio.exceptions import ApplicationError, ApplicationErrorCategory
from temporalio.worker import Worker

from arbitre.batch import jobs
from arbitre.batch.cluster import connection, wire
from arbitre.batch.cluster.journal import BEAT, Journal
from arbitre.batch.cluster.workflow import ACTIVITY, RowWorkflow
from arbitre.batch.limits import is_cut_short
from arbitre.batch.pace import Pace
from arbitre.batch.runner import USUAL_CONCURRENCY
from arbitre.batch.types import Limits, ModelOptions
from arbitre.brief import Brief
from arbitre.errors import ArbitreError
from arbitre.languages import DEFAULT
from arbitre.languages.messages import message, read_in
from arbitre.models.budget import Account, Amount
from arbitre.models.usage import Failure
from arbitre.trace import Run
from arbitre.workshop.result import Purpose

_GRACE = timedelta(minutes=2)
"""How long a worker that is asked to stop waits for its rows."""
_SIGNALS = (signal.SIGINT, signal.SIGTERM)


async def work_until_signalled(address: str, own: ModelOptions, limits: Limits, tell: Callable[[str], None]) -> None:
    """Do rows until SIGINT or SIGTERM. `own` gives the models for the batches that name none."""
    async with AsyncExitStack() as stack:
        rows = _Rows(own, Pace(limits.rpm), stack)
        await rows.writer(own)  # Proves the worker's own settings, and loads ADK before a heartbeat is due.
        worker = Worker(
            await connection.connect(address),
            task_queue=connection.queue(),
            workflows=[RowWorkflow],
            activities=[rows.write],
            max_concurrent_activities=limits.concurrency or USUAL_CONCURRENCY,
            max_cached_workflows=0,  # A cached workflow waits for its own worker, even a dead one.
            max_heartbeat_throttle_interval=BEAT,
            graceful_shutdown_timeout=_GRACE,
        )
        async with worker:
            signalled = _on_first_signal()
            models = ", ".join(dict.fromkeys(own.names.values()))
            tell(message("batch.waiting", queue=connection.queue(), address=address, models=models))
            await signalled.wait()
            tell(message("batch.finishing"))


def _on_first_signal() -> asyncio.Event:
    """Return an event that the first SIGINT or SIGTERM sets. The second ends the process."""
    loop, event = asyncio.get_running_loop(), asyncio.Event()

    def handle(*_: object) -> None:
        for number in _SIGNALS:
            signal.signal(number, signal.SIG_DFL)
        loop.call_soon_threadsafe(event.set)

    for number in _SIGNALS:
        signal.signal(number, handle)
    return event


class _Rows:
    def __init__(self, own: ModelOptions, pace: Pace, stack: AsyncExitStack) -> None:
        self._own = own
        self._pace = pace
        self._stack = stack
        self._writers: dict[tuple[ModelOptions, Purpose], jobs.Writer] = {}

    async def writer(self, options: ModelOptions, purpose: Purpose = "write") -> jobs.Writer:
        if (options, purpose) not in self._writers:
            opening = jobs.open_writer(options, self._pace, purpose)
            self._writers[options, purpose] = await self._stack.enter_async_context(opening)
        return self._writers[options, purpose]

    @activity.defn(name=ACTIVITY)
    async def write(self, _: object = None) -> RawValue:
        """A row that was queued before an upgrade comes with a copy of itself, which is not needed."""
        journal, info = Journal(), activity.info()
        beating = asyncio.create_task(journal.beat())
        try:
            row, _ = await wire.read(
                activity.client().get_workflow_handle(str(info.workflow_id), run_id=info.workflow_run_id)
            )
            with read_in(row.get("reader", DEFAULT)):
                return await self._write(row, journal)
        except ArbitreError as error:
            raise ApplicationError(str(error), non_retryable=True) from None
        finally:
            beating.cancel()

    async def _write(self, row: dict[str, Any], journal: Journal) -> RawValue:
        tokens, cost = row.get("allowance", (0, 0))
        journal.budget.limit = Amount(tokens, Decimal(cost))
        asked = ModelOptions(**row["casting"])
        options = dataclasses.replace(
            asked,
            model=asked.model or self._own.model,
            writer_model=asked.writer_model or self._own.writer_model,
        )
        try:
            write = await self.writer(options, row.get("purpose", "write"))
        except ArbitreError as error:
            # Such as a missing key. Every row would meet it, so it goes back as a failure that stops the batch.
            return journal.outcome(jobs.failed(Failure("auth", message("batch.on_worker", error=error))))
        with Account(journal.budget, journal.announce):
            start = journal.draft or row.get("draft", ""), tuple(row.get("doubts", ()))
            result = await write(Brief(**row["brief"]), Run(journal.events.extend), *start)
        if journal.error:
            raise ApplicationError(journal.error.message, category=ApplicationErrorCategory.BENIGN)
        outcome = journal.outcome(result)
        if is_cut_short(result) and not result.history:
            raise ApplicationError("the row's allowance is spent", outcome, type=wire.CUT_SHORT, non_retryable=True)
        return outcome
