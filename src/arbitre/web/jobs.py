"""The work that spends money: a bounded number at once, each carried to its end even if its caller leaves."""

import asyncio
import threading
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any, Self, TypeVar

from fastapi import Depends, HTTPException, Request

from arbitre import batch
from arbitre.assistant import api
from arbitre.assistant.result import Answer
from arbitre.brief import Brief
from arbitre.checks import Given
from arbitre.models.specs import choose
from arbitre.tools.builtin import equip, open_catalogue
from arbitre.verdict import Verdict
from arbitre.web.settings import Settings
from arbitre.workshop.api import aproofread, awrite
from arbitre.workshop.result import Result
from arbitre.workshop.state import OnRound

if TYPE_CHECKING:
    from arbitre.web.pages.streams import Stream

_Value = TypeVar("_Value")
_Work = Callable[[], Coroutine[object, object, _Value]]
_STOPPING = "The server is stopping. Send the request again once it is back."


class Jobs:
    """Jobs have their own thread and event loop, so that a long batch does not hold up the page."""

    def __init__(self, settings: Settings) -> None:
        self.batches: dict[str, Future[batch.Summary]] = {}
        """The latest run of each batch that this server has started."""
        self._settings = settings
        self._catalogue = open_catalogue(settings.catalogue, settings.encoding)
        self.tools = tuple(equip(self._catalogue, settings.tools, None)[0])
        self.streams: dict[str, Stream] = {}
        self._free = threading.BoundedSemaphore(settings.max_jobs)

    def __enter__(self) -> Self:
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._serve, name="arbitre jobs", daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def _serve(self) -> None:
        """On its way out the runner cancels what is left, and waits for each run to close its trace."""
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.get_loop().run_forever()

    def stop(self) -> None:
        if self._thread.is_alive():
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()

    def start(self, work: _Work[_Value]) -> Future[_Value]:
        self._take_place()
        job = asyncio.run_coroutine_threadsafe(work(), self._loop)
        job.add_done_callback(lambda _: self._free.release())
        return job

    def run(self, work: _Work[_Value]) -> _Value:
        """Wait for the job, from a route's own thread."""
        with self.place():
            try:
                return asyncio.run_coroutine_threadsafe(work(), self._loop).result()
            except CancelledError:
                raise HTTPException(503, _STOPPING) from None

    @contextmanager
    def place(self) -> Iterator[None]:
        """Count as a job for as long as the block lasts."""
        self._take_place()
        try:
            yield
        finally:
            self._free.release()

    def _take_place(self) -> None:
        """There is no queue: a caller who has given up should not be paid for later."""
        if not self._thread.is_alive():
            raise HTTPException(503, _STOPPING)
        if not self._free.acquire(blocking=False):
            raise HTTPException(
                429,
                f"The server is running all the jobs it may ({self._settings.max_jobs}). "
                "Try again shortly, or raise --max-jobs.",
                {"Retry-After": "5"},
            )

    async def write(self, brief: Brief, on_round: OnRound | None = None, *, draft: Given | None = None) -> Result:
        settings = self._settings
        return await awrite(
            brief,
            draft=draft,
            model=settings.model,
            writer_model=settings.writer_model,
            max_rounds=settings.max_rounds,
            timeout=settings.timeout,
            trace=settings.trace,
            on_round=on_round,
        )

    async def proofread(self, text: Given, brief: Brief) -> Verdict:
        settings = self._settings
        return await aproofread(text, brief, model=settings.model, timeout=settings.timeout, trace=settings.trace)

    async def ask(self, question: str) -> Answer:
        return await api.aask(question, max_calls=self._settings.max_calls, **self._assistant())

    async def settle(self, call_id: str, *, approved: bool) -> Answer:
        return await api.settle(call_id, approved=approved, **self._assistant())

    def _assistant(self) -> dict[str, Any]:
        """The model is named even when it is the default, or a pending call would go on with the one it remembers."""
        settings = self._settings
        return {
            "model": choose("assistant", settings.model).model,
            "catalogue": self._catalogue,
            "tools": settings.tools,
            "timeout": settings.timeout,
            "trace": settings.trace,
            "store": settings.store,
        }


async def _jobs(request: Request) -> Jobs:
    jobs: Jobs = request.app.state.jobs
    return jobs


JobsDep = Annotated[Jobs, Depends(_jobs)]
