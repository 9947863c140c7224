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
from temporalio.exceptions import ApplicationError
from temporalio.worker import Worker

from arbitre.batch import jobs
from arbitre.batch.cluster import wire
from arbitre.batch.cluster.workflow import ACTIVITY, HEARTBEAT, RowWorkflow
from arbitre.batch.limits import Pace, is_cut_short
from arbitre.batch.runner import USUAL_CONCURRENCY
from arbitre.batch.types import Limits, ModelOptions
from arbitre.brief import Brief
from arbitre.errors import ArbitreError
from arbitre.languages import DEFAULT
from arbitre.languages.messages import message, read_in
from arbitre.models.budget import Account, Amount, Budget
from arbitre.models.usage import Failure
from arbitre.trace import Event, Run
from arbitre.workshop.result import Purpose

_GRACE = timedelta(minutes=2)
"""How long a worker that is asked to stop waits for its rows."""
_BEAT = HEARTBEAT / 5
_SIGNALS = (signal.SIGINT, signal.SIGTERM)


async def work_until_signalled(address: str, own: ModelOptions, limits: Limits, tell: Callable[[str], None]) -> None:
    """Do rows until SIGINT or SIGTERM. `own` gives the models for the batches that name none."""
    async with AsyncExitStack() as stack:
        rows = _Rows(own, Pace(limits.rpm), stack)
        await rows.writer(own)  # Proves the worker's own settings, and loads ADK before a heartbeat is due.
        worker = Worker(
            await wire.connect(address),
            task_queue=wire.queue(),
            workflows=[RowWorkflow],
            activities=[rows.write],
            max_concurrent_activities=limits.concurrency or USUAL_CONCURRENCY,
            max_cached_workflows=0,  # A cached workflow waits for its own worker, even a dead one.
            max_heartbeat_throttle_interval=_BEAT,
            graceful_shutdown_timeout=_GRACE,
        )
        async with worker:
            signalled = _on_first_signal()
            models = ", ".join(dict.fromkeys(own.names.values()))
            tell(message("batch.waiting", queue=wire.queue(), address=address, models=models))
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
    async def write(self, job: bytes) -> bytes:
        beating = asyncio.create_task(_beat())
        try:
            parts = wire.unpack(job)
            with read_in(parts.get("reader", DEFAULT)):
                return await self._write(parts)
        except ArbitreError as error:
            raise ApplicationError(str(error), non_retryable=True) from None
        finally:
            beating.cancel()

    async def _write(self, parts: dict[str, Any]) -> bytes:
        tokens, cost = parts.get("allowance", (0, 0))
        budget = Budget(Amount(tokens, Decimal(cost)))
        if budget.limit and activity.info().attempt > 1:
            raise ApplicationError("a worker was lost with the row's allowance", type=wire.LOST, non_retryable=True)
        asked = ModelOptions(**parts["casting"])
        options = dataclasses.replace(
            asked,
            model=asked.model or self._own.model,
            writer_model=asked.writer_model or self._own.writer_model,
        )
        try:
            write = await self.writer(options, parts.get("purpose", "write"))
        except ArbitreError as error:
            # Such as a missing key. Every row would meet it, so it goes back as a failure that stops the batch.
            return wire.pack(result=jobs.failed(Failure("auth", message("batch.on_worker", error=error))), events=())
        events: list[Event] = []
        with Account(budget):
            start = parts.get("draft", ""), tuple(parts.get("doubts", ()))
            result = await write(Brief(**parts["brief"]), Run(events.extend), *start)
        bill = (budget.spent.tokens, str(budget.spent.cost), budget.uncounted) if budget.limit else None
        outcome = wire.pack(result=dataclasses.replace(result, usage=budget.usage), events=events, bill=bill)
        if is_cut_short(result) and not result.history:
            raise ApplicationError("the row's allowance is spent", outcome, type=wire.CUT_SHORT, non_retryable=True)
        return outcome


async def _beat() -> None:
    while True:
        activity.heartbeat()
        await asyncio.sleep(_BEAT.total_seconds())
