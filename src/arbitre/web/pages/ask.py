"""The Ask screen: the assistant, each of its calls, and the sensitive ones that wait for a person."""

from typing import Literal

from fastapi import APIRouter, Response

from arbitre.assistant.result import Answer
from arbitre.store import approvals
from arbitre.store.approvals import Pending, ResumeInfo
from arbitre.web.api import AskRequest
from arbitre.web.jobs import JobsDep
from arbitre.web.pages.render import Page, PageDep, Refusal
from arbitre.web.settings import Settings, SettingsDep

router = APIRouter()


@router.get("/ask")
def screen(page: PageDep, settings: SettingsDep, jobs: JobsDep) -> Response:
    return page.show("ask.html", waiting=_waiting(settings), tools=jobs.tools)


@router.post("/ask")
def ask(body: AskRequest, page: PageDep, settings: SettingsDep, jobs: JobsDep) -> Response:
    return _answered(page, settings, body.question, jobs.run(lambda: jobs.ask(body.question)))


@router.post("/calls/{call_id}/{decision}")
def decide(
    call_id: str, decision: Literal["approve", "deny"], page: PageDep, settings: SettingsDep, jobs: JobsDep
) -> Response:
    pending = approvals.find(call_id, settings.store)
    if not _is_ours(pending, settings):
        raise Refusal(409, "other_tools", id=pending.id)
    answer = jobs.run(lambda: jobs.settle(call_id, approved=decision == "approve"))
    return _answered(page, settings, pending.conversation.question if pending.conversation else pending.tool, answer)


def _answered(page: Page, settings: Settings, question: str, answer: Answer) -> Response:
    return page.show("ask_update.html", question=question, answer=answer, waiting=_waiting(settings))


def _waiting(settings: Settings) -> list[tuple[Pending, bool]]:
    return [(pending, _is_ours(pending, settings)) for pending in approvals.waiting(settings.store)]


def _is_ours(pending: Pending, settings: Settings) -> bool:
    """A click must not load a file that the server was not started with, nor run a namesake of the tool asked for."""
    ours, its = ResumeInfo.of(tools=settings.tools, catalogue=settings.catalogue), pending.setup
    return bool(its.tools) and set(its.tools) <= set(ours.tools) and its.catalogue in (None, ours.catalogue)
