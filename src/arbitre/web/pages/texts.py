"""The list of single texts: searching, renaming and deleting."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query, Response
from pydantic import Field

from arbitre.review import texts
from arbitre.store import reviews
from arbitre.store.database import connect, transaction
from arbitre.store.reviews import Text
from arbitre.web.bodies import Body, reply
from arbitre.web.pages.render import PER_PAGE, PageDep, PageNumber, Refusal
from arbitre.web.settings import SettingsDep

router = APIRouter()


class Naming(Body):
    name: Annotated[str, Field(max_length=120)]


def stored(text_id: str, settings: SettingsDep) -> Text:
    with connect(settings.store) as database:
        text = texts.stored(database, text_id, settings.trace)
    if text is None:
        raise Refusal(404, "not_found")
    return text


TextDep = Annotated[Text, Depends(stored)]


@router.get("/texts")
def latest(
    page: PageDep, settings: SettingsDep, number: PageNumber = 1, sought: Annotated[str, Query(alias="q")] = ""
) -> Response:
    with connect(settings.store) as database:
        offset = (number - 1) * PER_PAGE
        found = list(texts.latest(database, settings.trace, limit=PER_PAGE + 1, offset=offset, sought=sought))
    return page.show("texts.html", texts=found[:PER_PAGE], number=number, more=len(found) > PER_PAGE, sought=sought)


@router.get("/texts/{text_id}/dialogs/{act}")
def dialog(text: TextDep, act: Literal["rename", "delete"], page: PageDep, settings: SettingsDep) -> Response:
    with connect(settings.store) as database:
        notes = [(one, reviews.notes(database, one.id)) for one in reviews.versions(database, text.root)]
    # What was carried from one version to the next is counted once.
    lost = {
        "versions": len(notes) - 1,
        "edits": int(any(done.edit not in (None, one.draft) for one, done in notes)),
        "waivers": len({waiver.run for _, done in notes for waiver in done.waivers.values()}),
        "sign_offs": len({signed.run for _, done in notes for signed in done.sign_offs}),
    }
    return page.show("text_dialog.html", text=text, act=act, lost=lost, has_trace=bool(settings.trace))


@router.post("/texts/{text_id}/rename")
def rename(text: TextDep, body: Naming, settings: SettingsDep) -> Response:
    with connect(settings.store) as database, transaction(database):
        reviews.rename_text(database, text.root, " ".join(body.name.encode(errors="replace").decode().split()))
    return reply({})


@router.post("/texts/{text_id}/delete")
def delete(text: TextDep, settings: SettingsDep) -> Response:
    with connect(settings.store) as database, transaction(database):
        reviews.delete_text(database, text.root)
    return reply({})
