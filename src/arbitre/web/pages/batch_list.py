"""The list of batches, and renaming or deleting one."""

from pathlib import PurePath

from fastapi import APIRouter, Response

from arbitre.batch import Records
from arbitre.batch.records import claimed
from arbitre.review.rows import ReviewedBatch
from arbitre.store import batches, originals, templates
from arbitre.store.database import connect
from arbitre.text.normalize import bare
from arbitre.web.bodies import reply
from arbitre.web.jobs import JobsDep
from arbitre.web.pages.batch_address import CHANGED, Search, address, opened
from arbitre.web.pages.forms import BriefForm
from arbitre.web.pages.render import PageDep, Refusal
from arbitre.web.pages.running import idle
from arbitre.web.pages.templates import Named
from arbitre.web.security import PAGE
from arbitre.web.settings import SettingsDep

router = APIRouter(prefix="/batches")


@router.get("")
def listed(page: PageDep, settings: SettingsDep, jobs: JobsDep, q: Search = "") -> Response:
    shown = []
    with connect(settings.store) as database:
        for batch in Records(database).batches():
            if all(word in bare(f"{batch.name} {PurePath(batch.layout.name).name}") for word in bare(q).split()):
                is_preparing = (run := jobs.batches.get(batch.id)) and run.is_preparing
                standings = {} if is_preparing else ReviewedBatch(database, batch, settings.trace).standings()
                has_news = originals.count_news(database, batch.id).keys() - {"kept"}
                shown.append((batch, address(batch.id, change=CHANGED) if has_news else address(batch.id), standings))
        saved = templates.names(database)
    return page.show(
        "batches.html", batches=shown, q=q, saved=saved, form=BriefForm(), writer=settings.model_of("writer")
    )


@router.get("/{batch_id}/manage")
def manage(batch_id: str, page: PageDep, settings: SettingsDep) -> Response:
    with opened(settings, batch_id) as (database, batch):
        return page.show("batch_manage.html", batch=batch, loss=batches.loss(database, batch_id))


@router.post("/{batch_id}/rename")
def rename(batch_id: str, body: Named, settings: SettingsDep) -> Response:
    with opened(settings, batch_id) as (database, _):
        batches.rename(database, batch_id, body.tidy_name() or None)
    return reply({"next": address(batch_id)})


@router.post("/{batch_id}/delete")
def delete(batch_id: str, settings: SettingsDep, jobs: JobsDep) -> Response:
    with opened(settings, batch_id) as (database, _), idle(batch_id, settings, jobs), claimed(batch_id, settings.store):
        # A file that is being read may be about to start from this batch's texts.
        if any(run.is_preparing for run in jobs.batches.values()):
            raise Refusal(409, "preparing")
        batches.delete(database, batch_id)
        jobs.batches.pop(batch_id, None)
    return reply({"next": f"{PAGE}/batches"})
