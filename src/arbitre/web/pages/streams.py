"""A job that is watched as it runs, and can be cancelled. `static/stream.js` is the other side.

Each line is JSON: a string of HTML that the job has to tell, or an object that says how far it has got.
"""

import asyncio
import threading
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import replace
from typing import cast

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse

from arbitre.batch.jobs import check
from arbitre.batch.records import load
from arbitre.brief import Brief
from arbitre.errors import ArbitreError
from arbitre.models.registry import Models
from arbitre.models.usage import Usage
from arbitre.secrets import redact
from arbitre.serialize import dumps
from arbitre.trace import Event, Run, sink_for
from arbitre.trace.events import new_id
from arbitre.web.bodies import reply
from arbitre.web.jobs import Jobs, JobsDep
from arbitre.web.pages.render import Page, PageDep, Refusal
from arbitre.web.security import PAGE
from arbitre.web.settings import Settings
from arbitre.workshop.api import Workshop
from arbitre.workshop.decision import best
from arbitre.workshop.drafts import Draft
from arbitre.workshop.result import Purpose, Result, Round, draft_of
from arbitre.workshop.state import OnRound

_MOST_ENDED = 20
"""Ended jobs are remembered for a reader who was on another screen just then."""

router = APIRouter()


class Stream:
    """One job, for any number of readers, each from its beginning and in their own language."""

    def __init__(self, page: Page, settings: Settings) -> None:
        self.id = new_id()
        self.is_cancelled = self.has_ended = False
        self._page, self._settings = page, settings
        self._told: list[tuple[str, dict[str, object]]] = []
        self._changed = threading.Condition()
        self._began = time.monotonic()
        self._calls: asyncio.Task[Result] | None = None
        self._sink = sink_for(settings.trace)
        self._last: dict[str, Event] = {}
        """The latest event of each kind."""
        self._rounds: list[Round] = []

    def tell(self, template: str, /, **values: object) -> None:
        with self._changed:
            self._told.append((template, values))
            self._changed.notify_all()

    async def run(
        self,
        brief: Brief,
        purpose: Purpose = "write",
        *,
        draft: Draft = "",
        doubts: Sequence[str] = (),
        on_round: OnRound | None = None,
    ) -> Result:
        """Return the workshop's result. That of a cancelled job is `failed`, and has the draft that was paid for."""
        settings, run = self._settings, Run(self._record)

        def judged(one: Round) -> None:
            self._rounds.append(one)
            if on_round:
                on_round(one)

        async with Models(settings.model, settings.writer_model, timeout=settings.timeout) as models:
            workshop = Workshop(models, max_rounds=settings.max_rounds, purpose=purpose)
            self._calls = asyncio.create_task(workshop.run(brief, run, judged, draft=draft, doubts=doubts))
            if self.is_cancelled:
                self._calls.cancel()
            try:
                result = await self._calls
            except asyncio.CancelledError:
                self.is_cancelled = True
                return self._so_far(brief, run)
            if result.status == "accepted":
                models.require_scripts_used()
        return result

    def cancel(self) -> None:
        """Only the calls are stopped, so that the job goes on to keep what they gave."""
        was_cancelled, self.is_cancelled = self.is_cancelled, True
        if self._calls and not (was_cancelled or self._calls.done()):
            self._calls.get_loop().call_soon_threadsafe(self._calls.cancel)

    def end(self) -> None:
        with self._changed:
            self.has_ended = True
            self._changed.notify_all()

    def response(self, page: Page) -> Response:
        lines = (dumps(line) + "\n" for line in self._lines(page))
        address = {"Content-Location": f"{PAGE}/streams/{self.id}"}
        return StreamingResponse(lines, headers=address, media_type="application/x-ndjson")

    def _lines(self, page: Page) -> Iterator[object]:
        """Yield what the job tells, and its progress each second, which frees the thread of a reader who has left."""
        sent = 0
        while True:
            with self._changed:
                if sent == len(self._told) and not self.has_ended:
                    self._changed.wait(1)
                news, has_ended = self._told[sent:], self.has_ended
            sent += len(news)
            yield from (page.html(template, **values) for template, values in news)
            if has_ended:
                return
            yield self._progress(page)

    def _progress(self, page: Page) -> dict[str, str]:
        minutes, seconds = divmod(int(time.monotonic() - self._began), 60)
        step = page.html("progress_step.html", last=self._last.copy(), number=len(self._rounds) + 1)
        return {"step": step, "time": f"{minutes}:{seconds:02}"}

    def _record(self, events: Sequence[Event]) -> None:
        if self._sink:
            self._sink(events)
        with self._changed:
            self._last |= {str(event["event"]): event for event in events}
            self._changed.notify_all()

    def _so_far(self, brief: Brief, run: Run) -> Result:
        """Return the draft that the critic was reading, or else the best that was judged."""
        verdict, kept = self._last.get("verdict", {}), best(self._rounds)
        if kept and verdict["round"] == len(self._rounds):
            result = replace(check(draft_of(kept), brief, Run()), findings=kept.findings, sentences=kept.sentences)
        elif verdict:
            result = check(cast(Draft, verdict.get("fields") or verdict["text"]), brief, Run())
        else:
            result = Result("failed", "", {}, 0, (), (), (), Usage(), None, "arbiter", {}, None, run.id)
        return replace(
            result,
            status="failed",
            reason=self._page.say("progress.cancelled"),
            rounds=len(self._rounds),
            history=tuple(self._rounds),
            usage=load(Usage, dumps(self._last.get("end", {}).get("usage", Usage()))),
            models=cast(dict[str, str], self._last.get("start", {}).get("models", {})),
            run=run.id,
        )


def start(page: Page, settings: Settings, jobs: Jobs, work: Callable[[Stream], Awaitable[None]]) -> Response:
    """Run `work` as a job, to its end even if the reader leaves, and return what it tells as it comes."""
    stream = Stream(page, settings)

    async def job() -> None:
        try:
            await work(stream)
        except ArbitreError as error:
            stream.tell("progress_problem.html", problem=redact(str(error)))

    jobs.start(job).add_done_callback(lambda _: stream.end())
    for old in [one for one in list(jobs.streams.values()) if one.has_ended][:-_MOST_ENDED]:
        jobs.streams.pop(old.id, None)
    jobs.streams[stream.id] = stream
    return stream.response(page)


@router.get("/streams/{stream_id}")
def watch(stream_id: str, page: PageDep, jobs: JobsDep) -> Response:
    return _found(stream_id, jobs).response(page)


@router.post("/streams/{stream_id}/cancel")
def cancel(stream_id: str, jobs: JobsDep) -> Response:
    _found(stream_id, jobs).cancel()
    return reply({})


def _found(stream_id: str, jobs: Jobs) -> Stream:
    if stream := jobs.streams.get(stream_id):
        return stream
    raise Refusal(404, "not_found")
