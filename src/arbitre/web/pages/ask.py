"""The Ask screen: conversations with the assistant, each of its calls, and the sensitive ones that a person settles."""

import re
from collections.abc import Callable
from sqlite3 import Connection
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import RedirectResponse

from arbitre.assistant.api import MAX_QUESTION
from arbitre.store import approvals, turns
from arbitre.store.approvals import Decision, Pending, ResumeInfo
from arbitre.store.database import connect
from arbitre.store.turns import StoredTurn
from arbitre.tools.tool import Call
from arbitre.trace.events import new_id
from arbitre.web import conversations
from arbitre.web.bodies import Body
from arbitre.web.jobs import Jobs, JobsDep
from arbitre.web.pages.render import PER_PAGE, PageDep, PageNumber, Refusal
from arbitre.web.security import PAGE
from arbitre.web.settings import Settings, SettingsDep

_COOKIE = "arbitre_conversation"
_ID = re.compile(r"[0-9a-f]{12}")
_LATEST = 5

_Settled = tuple[Decision, Call, StoredTurn | None]

router = APIRouter()


class Question(Body):
    question: str


def _conversation_view(
    conversation: str, page: PageDep, settings: SettingsDep, jobs: JobsDep
) -> Callable[[str], Response]:
    """Return a function that renders the conversation, as it stands when that is called."""
    if not _ID.fullmatch(conversation):
        raise Refusal(404, "not_found")

    def show(template: str) -> Response:
        # This is read first, so that work that ends during the queries is not shown as interrupted.
        going = set(jobs.answers)
        waiting = [(call, _is_ours(call, settings, jobs)) for call in approvals.waiting(settings.store)]
        with connect(settings.store) as database:
            return page.show(
                template,
                conversation=conversation,
                exchanges=[
                    conversations.exchange(database, one) for one in turns.of_conversation(database, conversation)
                ],
                openings=turns.openings(database, limit=_LATEST + 1, offset=0),
                decided=_settled(database, approvals.decided(database, limit=_LATEST + 1, offset=0)),
                started=_settled(database, approvals.unknown(database)),
                going=going | set(jobs.answers),
                waiting=waiting,
                latest=_LATEST,
                fresh=new_id(),
                longest=MAX_QUESTION,
                tools=jobs.tools,
                name=settings.name,
                is_sample=jobs.catalogue is None,
                withheld=jobs.catalogue.withheld if jobs.catalogue else (),
            )

    return show


_Show = Annotated[Callable[[str], Response], Depends(_conversation_view)]


@router.get("/ask")
def last_seen(request: Request) -> Response:
    """Go to the last conversation, or to a new one. It has its address at once, so that a reload finds it."""
    seen = request.cookies.get(_COOKIE, "")
    return RedirectResponse(f"{PAGE}/ask/{seen if _ID.fullmatch(seen) else new_id()}", 303)


@router.get("/ask/{conversation}")
def screen(conversation: str, show: _Show) -> Response:
    response = show("ask.html")
    response.set_cookie(_COOKIE, conversation, httponly=True, samesite="lax")
    return response


@router.post("/ask/{conversation}")
def ask(conversation: str, body: Question, show: _Show, settings: SettingsDep, jobs: JobsDep) -> Response:
    """Reply once the question is kept. The page then waits for its answer, as it does after a reload."""
    if not body.question.strip():
        raise Refusal(422, "no_question")
    with connect(settings.store) as database:
        last = next(reversed(turns.of_conversation(database, conversation)), None)
    if last and (job := jobs.answers.get(last.id)) and not job.done():
        raise Refusal(409, "still_answering")
    jobs.ask(body.question, after=last.id if last else None, conversation=conversation)
    return show("ask_update.html")


@router.post("/ask/{conversation}/wait/{key}")
def wait(key: str, show: _Show, jobs: JobsDep) -> Response:
    jobs.wait(key)
    return show("ask_update.html")


@router.post("/ask/{conversation}/calls/{call_id}/{decision}")
def decide(
    call_id: str, decision: Literal["approve", "deny"], show: _Show, settings: SettingsDep, jobs: JobsDep
) -> Response:
    with connect(settings.store) as database:
        if call_id in jobs.answers or approvals.decision(database, call_id):
            raise Refusal(409, "already_decided")
        pending = approvals.find(call_id, settings.store)
        if not _is_ours(pending, settings, jobs):
            raise Refusal(409, "other_tools", id=pending.id)
        # A question from the command line gets a conversation, where its answer can be read.
        if pending.conversation and not turns.of_run(database, pending.run):
            turns.add(database, pending.run, pending.run, None, pending.conversation.question)
    jobs.settle(call_id, approved=decision == "approve")
    return wait(call_id, show, jobs)


@router.get("/conversations")
def every_conversation(page: PageDep, settings: SettingsDep, number: PageNumber = 1) -> Response:
    with connect(settings.store) as database:
        found = turns.openings(database, limit=PER_PAGE + 1, offset=(number - 1) * PER_PAGE)
    return page.show(
        "ask_list.html", kind="conversations", found=found[:PER_PAGE], number=number, more=found[PER_PAGE:]
    )


@router.get("/calls")
def every_decision(page: PageDep, settings: SettingsDep, number: PageNumber = 1) -> Response:
    with connect(settings.store) as database:
        found = _settled(database, approvals.decided(database, limit=PER_PAGE + 1, offset=(number - 1) * PER_PAGE))
    return page.show("ask_list.html", kind="decided", found=found[:PER_PAGE], number=number, more=found[PER_PAGE:])


def _settled(database: Connection, decisions: list[Decision]) -> list[_Settled]:
    return [(one, conversations.call_of(one), turns.of_run(database, one.run)) for one in decisions]


def _is_ours(pending: Pending, settings: Settings, jobs: Jobs) -> bool:
    """Return whether the call's tools and catalogue are this server's, since a click must load no other file."""
    ours = ResumeInfo.of(tools=settings.tools, catalogue=jobs.catalogue.path if jobs.catalogue else None)
    its = pending.setup
    return bool(its.tools) and set(its.tools) <= set(ours.tools) and its.catalogue in (None, ours.catalogue)
