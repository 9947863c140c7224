"""The Review screen, for a text of its own or for a batch's row."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Response
from pydantic import Field

from arbitre.checks.feasibility import require_feasible
from arbitre.review import texts
from arbitre.review.actions import Actions
from arbitre.review.state import Review
from arbitre.serialize import digest
from arbitre.store import reviews
from arbitre.store.database import connect
from arbitre.store.reviews import Text
from arbitre.web.bodies import Body
from arbitre.web.jobs import Jobs, JobsDep
from arbitre.web.pages import streams
from arbitre.web.pages.render import Page, PageDep, Refusal
from arbitre.web.settings import Settings, SettingsDep
from arbitre.workshop.drafts import reworded
from arbitre.workshop.result import Result, draft_of

_Job = Literal["proofread", "mend"]
_Name = Annotated[str, Field(max_length=100)]

router = APIRouter()


class Act(Body):
    seen: str
    """The digest of the text on the reviewer's screen."""


class EditBody(Act):
    text: str | dict[str, str]


class Comparing(Body):
    text: str | dict[str, str]


class Withdrawal(Act):
    finding: str


class Waiving(Withdrawal):
    reason: Annotated[str, Field(max_length=1000)]
    reviewer: _Name


class Signing(Act):
    reviewer: _Name


def _with_versions(text_id: str, settings: Settings) -> tuple[Actions, list[Text]]:
    with connect(settings.store) as database:
        subject, versions = texts.find(database, text_id, settings.trace), reviews.versions(database, text_id)
    if subject is None:
        raise Refusal(404, "not_found")
    if versions and versions[-1].id != text_id:
        subject = replace(subject, superseded_by=versions[-1].id)
    return Actions(subject, settings.store, settings.trace), versions


def _text_actions(text_id: str, settings: SettingsDep) -> Actions:
    return _with_versions(text_id, settings)[0]


@router.get("/texts/{text_id}")
def text(text_id: str, page: PageDep, settings: SettingsDep) -> Response:
    actions, versions = _with_versions(text_id, settings)
    return page.show("review.html", review=actions.read(), place=None, versions=versions)


def action_routes(find_actions: Callable[..., Actions]) -> APIRouter:
    """Return the routes under a review's own address. `find_actions` is the dependency that reads that address."""
    routes = APIRouter()
    opened = Depends(find_actions)

    @routes.post("/edit")
    def edit(body: EditBody, page: PageDep, actions: Annotated[Actions, opened]) -> Response:
        return _changed(page, actions.edit(body.seen, body.text))

    @routes.post("/waive")
    def waive(body: Waiving, page: PageDep, actions: Annotated[Actions, opened]) -> Response:
        return _changed(page, actions.waive(body.seen, body.finding, body.reason, body.reviewer))

    @routes.post("/withdraw")
    def withdraw(body: Withdrawal, page: PageDep, actions: Annotated[Actions, opened]) -> Response:
        return _changed(page, actions.withdraw(body.seen, body.finding))

    @routes.post("/sign-off")
    def sign_off(body: Signing, page: PageDep, actions: Annotated[Actions, opened]) -> Response:
        return _changed(page, actions.sign_off(body.seen, body.reviewer))

    @routes.post("/decline")
    def decline(body: Act, page: PageDep, actions: Annotated[Actions, opened]) -> Response:
        return _changed(page, actions.decline(body.seen))

    @routes.post("/compare")
    def compare(body: Comparing, page: PageDep, actions: Annotated[Actions, opened]) -> Response:
        """Return the review as it stands, and how the text on the reviewer's screen differs."""
        return page.show("review_update.html", review=actions.read(), mine=body.text)

    @routes.post("/model/{job}")
    def send_to_model(
        job: _Job,
        body: Act,
        page: PageDep,
        settings: SettingsDep,
        jobs: JobsDep,
        actions: Annotated[Actions, opened],
    ) -> Response:
        return _send_to_model(job, body.seen, page, settings, jobs, actions)

    return routes


def _send_to_model(job: _Job, seen: str, page: Page, settings: Settings, jobs: Jobs, actions: Actions) -> Response:
    sent = actions.to_send(seen)
    if not settings.model_of("reviser" if job == "mend" else "critic"):
        raise Refusal(409, "no_model")
    if job == "mend":
        require_feasible(sent.brief)
    elif not sent.verdict.passed:
        raise Refusal(409, "to_correct")
    asked = (sent.subject.id, job, digest(sent.draft))
    if (running := jobs.readings.get(asked)) and not running.has_ended:
        return running.response(page)

    async def work(stream: streams.Stream) -> None:
        jobs.readings[asked] = stream
        result = await stream.run(sent.brief, job, draft=sent.draft)
        now = await asyncio.to_thread(actions.keep_run, sent, result) if result.history else sent
        problem = result.reason if result.status in ("failed", "impossible") else None
        stream.tell("review_outcome.html", problem=problem, said=_outcome(job, sent, result, now))

    return streams.start(page, settings, jobs, work)


def _outcome(job: _Job, sent: Review, result: Result, now: Review) -> str | None:
    """Return what to say of a run, as a key under `review.outcome`. A mending that is offered speaks for itself."""
    if job == "proofread":
        return "late" if reworded(sent.draft, now.draft) else "refused" if now.refused else "cleared"
    if draft_of(result) != sent.draft:
        return None
    return "sound" if result.status == "accepted" else "unmended"


def _changed(page: Page, review: Review) -> Response:
    return page.show("review_update.html", review=review)


router.include_router(action_routes(_text_actions), prefix="/texts/{text_id}")
