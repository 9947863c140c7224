"""The Review screen, for a text of its own or for a batch's row."""

from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response
from pydantic import Field, TypeAdapter

from arbitre.store import reviews
from arbitre.store.database import connect
from arbitre.web.bodies import Body
from arbitre.web.page.desk import Desk
from arbitre.web.page.rendering import Page, Refusal, Shown
from arbitre.web.page.review import Review, Subject
from arbitre.web.settings import Served
from arbitre.workshop.result import Result

PER_PAGE = 50
PageNumber = Annotated[int, Query(alias="page", ge=1, le=1_000_000)]

_RESULT = TypeAdapter(Result)
_Name = Annotated[str, Field(max_length=100)]

router = APIRouter()


class Act(Body):
    seen: str
    """The digest of the text on the reviewer's screen."""


class Edit(Act):
    text: str | dict[str, str]


class Withdrawal(Act):
    finding: str


class Waiving(Withdrawal):
    reason: Annotated[str, Field(max_length=1000)]
    reviewer: _Name


class Signing(Act):
    reviewer: _Name


def _text_desk(text_id: str, settings: Served) -> Desk:
    with connect(settings.store) as database:
        text = reviews.find_text(database, text_id)
    if text is None:
        raise Refusal(404, "not_found")
    result = _RESULT.validate_json(text.result) if text.result else None
    return Desk(settings, Subject(text.id, text.brief, text.draft, text.status, result))


@router.get("/texts")
def texts(page: Shown, settings: Served, number: PageNumber = 1) -> Response:
    with connect(settings.store) as database:
        found = reviews.latest_texts(database, limit=PER_PAGE + 1, offset=(number - 1) * PER_PAGE)
    return page.show("texts.html", texts=found[:PER_PAGE], number=number, more=len(found) > PER_PAGE)


@router.get("/texts/{text_id}")
def text(page: Shown, desk: Annotated[Desk, Depends(_text_desk)]) -> Response:
    return page.show("review.html", review=desk.read(), place=None)


def acts(find_desk: Callable[..., Desk]) -> APIRouter:
    """The routes under a review's own address. `find_desk` is the dependency that reads that address."""
    routes = APIRouter()
    opened = Depends(find_desk)

    @routes.post("/edit")
    def edit(body: Edit, page: Shown, desk: Annotated[Desk, opened]) -> Response:
        return _changed(page, desk.edit(body.seen, body.text))

    @routes.post("/waive")
    def waive(body: Waiving, page: Shown, desk: Annotated[Desk, opened]) -> Response:
        return _changed(page, desk.waive(body.seen, body.finding, body.reason, body.reviewer))

    @routes.post("/withdraw")
    def withdraw(body: Withdrawal, page: Shown, desk: Annotated[Desk, opened]) -> Response:
        return _changed(page, desk.withdraw(body.seen, body.finding))

    @routes.post("/sign-off")
    def sign_off(body: Signing, page: Shown, desk: Annotated[Desk, opened]) -> Response:
        return _changed(page, desk.sign_off(body.seen, body.reviewer))

    return routes


def _changed(page: Page, review: Review) -> Response:
    return page.show("review_update.html", review=review)


router.include_router(acts(_text_desk), prefix="/texts/{text_id}")
