"""The work that spends money: a bounded number at once, each carried to its end even if its caller leaves."""

import asyncio
import threading
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any, Self, TypeVar
from weakref import WeakValueDictionary

from fastapi import Depends, HTTPException, Request

from arbitre.assistant import api
from arbitre.assistant.result import Answer
from arbitre.brief import Brief
from arbitre.checks import Given
from arbitre.errors import UsageError
from arbitre.languages.messages import message
from arbitre.models.specs import choose
from arbitre.store import turns
from arbitre.store.database import connect
from arbitre.sync import loop_for_a_thread
from arbitre.tools.builtin import equip, open_catalogue
from arbitre.trace.events import new_id
from arbitre.verdict import Verdict
from arbitre.web import conversations
from arbitre.web.runs import BatchRun
from arbitre.web.settings import Settings
from arbitre.workshop.api import aproofread, awrite
from arbitre.workshop.result import Result
from arbitre.workshop.state import OnRound

if TYPE_CHECKING:
    from arbitre.web.pages.streams import Stream

_Value = TypeVar("_Value")
_Work = Callable[[], Coroutine[object, object, _Value]]


class Jobs:
    """Jobs have their own thread and event loop, so that a long batch does not hold up the page."""

    def __init__(self, settings: Settings) -> None:
        self.batches: dict[str, BatchRun] = {}
        """The latest run of each batch that this server has started."""
        self._settings = settings
        self.answers: dict[str, Future[Answer]] = {}
        """The assistant's work, by the id of its turn or of its call, until someone has been told how it ended."""
        self.catalogue = open_catalogue(settings.catalogue, settings.encoding)
        self.tools = tuple(equip(self.catalogue, settings.tools, None, settings.faq).toolbox)
        self.streams: dict[str, Stream] = {}
        self.readings: WeakValueDictionary[tuple[str, ...], Stream] = WeakValueDictionary()
        """The streams in which a model has a text under review, so that asking twice pays once."""
        self._free = threading.BoundedSemaphore(settings.max_jobs)

    def __enter__(self) -> Self:
        self._loop = loop_for_a_thread()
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
                raise HTTPException(503, message("server.stopping")) from None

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
            raise HTTPException(503, message("server.stopping"))
        if not self._free.acquire(blocking=False):
            raise HTTPException(
                429,
                message("server.busy", max_jobs=self._settings.max_jobs),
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

    def ask(self, question: str, *, after: str | None = None, conversation: str | None = None) -> str:
        """Keep a question and start on its answer. Returns the id of its turn, to `wait` for."""
        settings, turn = self._settings, new_id()
        question = api.opening(question, settings.max_calls).question

        async def work() -> Answer:
            answer = await api.aask(
                question,
                after=earlier,
                max_calls=settings.max_calls,
                faq=settings.faq,
                name=settings.name,
                **self._assistant(),
            )
            api.keep(answer, turn, settings.store)
            return answer

        # A question that finds no place is not kept.
        with self.place(), connect(settings.store) as database:
            last = None if after is None else turns.of_run(database, after)
            if after is not None and not last:
                raise UsageError(message("server.unknown_after", after=after[:60]))
            earlier = conversations.up_to(database, last)
            turns.add(database, turn, last.conversation if last else conversation or turn, after, question)
        self.answers[turn] = self.start(work)
        return turn

    def settle(self, call_id: str, *, approved: bool) -> None:
        self.answers[call_id] = self.start(lambda: api.settle(call_id, approved=approved, **self._assistant()))

    def wait(self, key: str) -> Answer | None:
        """Return the answer that a turn or a call leads to; None if someone else has been told of it."""
        try:
            return job.result() if (job := self.answers.get(key)) else None
        except CancelledError:
            raise HTTPException(503, message("server.stopping")) from None
        finally:
            self.answers.pop(key, None)

    def _assistant(self) -> dict[str, Any]:
        """Return the assistant's options. They always name the model, or a pending call would use the one it had."""
        settings = self._settings
        return {
            "model": choose("assistant", settings.model).model,
            "catalogue": self.catalogue,
            "tools": settings.tools,
            "timeout": settings.timeout,
            "trace": settings.trace,
            "store": settings.store,
        }


async def _jobs(request: Request) -> Jobs:
    jobs: Jobs = request.app.state.jobs
    return jobs


JobsDep = Annotated[Jobs, Depends(_jobs)]
