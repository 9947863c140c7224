"""A batch's job on the server: read its file if that is new, bring its texts up to date, then do what is left."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from typing import Literal

from arbitre.batch import Plan, Summary, run
from arbitre.batch.estimate import remainder
from arbitre.batch.runner import bring_up_to_date
from arbitre.batch.spending import spending_of
from arbitre.models.usage import Usage
from arbitre.review.rows import open_reviewed
from arbitre.store.database import connect
from arbitre.trace import TracePath

Planner = Callable[[Callable[[int], None]], Plan]
"""Gives the plan, and tells the function that it is given how many rows it has read."""


class _StoppedError(Exception):
    pass


class BatchRun:
    future: Future[Summary | None]
    """It ends only once the batch is free again, with no summary if it did not get to the end of a run."""

    def __init__(self, planner: Planner, name: str, size: int, trace: TracePath, *, confirmed: bool) -> None:
        self._planner: Planner | None = planner
        self.name, self._trace, self._confirmed = name, trace, confirmed
        self._task: asyncio.Task[Summary | None] | None = None
        self.phase: Literal["reading", "updating", "running"] = "reading"
        self.count, self.size = 0, size
        self.stopping = False
        self.outlook: tuple[Usage, Usage] | None = None
        """The least and the most that the rest would use, if the job has ended to ask for them."""

    def done(self) -> bool:
        return self.future.done()

    def result(self, timeout: float | None = None) -> Summary | None:
        return self.future.result(timeout)

    @property
    def is_preparing(self) -> bool:
        """Return whether the batch's rows are changing. To list them now would do the job's work in a request."""
        return self.phase != "running" and not self.done()

    @property
    def was_priced(self) -> bool:
        return self._confirmed or self.outlook is not None

    def abandon(self) -> None:
        """Stop without waiting for the rows in flight."""
        self.stopping = True
        task, self._task = self._task, None
        if task:
            task.get_loop().call_soon_threadsafe(task.cancel)

    async def work(self) -> Summary | None:
        try:
            plan, leave = await asyncio.to_thread(self._prepare)
            with connect(plan.store) as database:
                limits = spending_of(database, plan.batch.id).left()
            if self.outlook or not limits:
                return None
            self.phase, self._task = "running", asyncio.current_task()
            return await run(plan, limits, leave=leave, trace=self._trace, stopping=lambda: self.stopping)
        except (_StoppedError, asyncio.CancelledError):
            self.stopping = True  # A server that is closing waits for the thread.
            return None

    def _prepare(self) -> tuple[Plan, list[int]]:
        """Return the plan, and the rows to leave because a person's text would hide whatever a model wrote."""
        assert self._planner is not None
        planner, self._planner = self._planner, None  # It holds the file, and this job is kept after its end.
        plan = planner(self._advance)
        self.phase, self.count, self.size = "updating", 0, plan.batch.size
        bring_up_to_date(plan, self._trace, self._advance)
        with open_reviewed(plan.batch.id, plan.store, self._trace) as reviewed:
            leave = reviewed.to_leave()
        if not self._confirmed:
            least, most = remainder(plan, set(leave))
            self.outlook = (least, most) if most.calls else None
        return plan, leave

    def _advance(self, count: int) -> None:
        if self.stopping:
            raise _StoppedError
        self.count = count
