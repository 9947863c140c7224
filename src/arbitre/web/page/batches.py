"""The Batches screens: the list, one batch's rows, a row under review, and the download."""

import shutil
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePath
from tempfile import mkdtemp
from typing import Annotated, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Response
from fastapi import Path as InPath
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from arbitre.batch import Records, open_records
from arbitre.errors import UsageError
from arbitre.store.database import connect
from arbitre.web.guards import PAGE
from arbitre.web.jobs import Running
from arbitre.web.page.desk import Desk
from arbitre.web.page.forms import BriefForm
from arbitre.web.page.launching import progress
from arbitre.web.page.ledger import Ledger, Line, subject_of
from arbitre.web.page.rendering import Refusal, Shown
from arbitre.web.page.reviewing import PER_PAGE, PageNumber, acts
from arbitre.web.page.writing import writer_of
from arbitre.web.settings import Served, Settings

RowNumber = Annotated[int, InPath(ge=0, le=10_000_000)]

router = APIRouter(prefix="/batches")


@dataclass(frozen=True)
class Filter:
    status: str = ""
    rule: str = ""
    """A rule, or one of its codes."""

    @property
    def query(self) -> dict[str, str]:
        return {name: value for name, value in vars(self).items() if value}


@dataclass(frozen=True)
class Place:
    """Where a row stands among those that pass the filter, as addresses."""

    batch: str
    line: Line
    up: str
    previous: str | None
    next: str | None


@router.get("")
def batches(page: Shown, settings: Served) -> Response:
    with connect(settings.store) as database:
        found = [(batch, Ledger(database, batch).standings()) for batch in Records(database).batches()]
    return page.show("batches.html", batches=found, form=BriefForm(), writer=writer_of(settings))


@router.get("/{batch_id}")
def rows(
    batch_id: str,
    page: Shown,
    settings: Served,
    jobs: Running,
    chosen: Annotated[Filter, Depends()],
    number: PageNumber = 1,
) -> Response:
    run = jobs.batches.get(batch_id)
    running = run is not None and not run.done()  # Asked first, so that a run that has ended is shown whole.
    with _ledger(settings, batch_id) as ledger:
        numbers = ledger.numbers(chosen.status, chosen.rule)
        number = min(number, max(len(numbers) - 1, 0) // PER_PAGE + 1)
        return page.show(
            "batch.html",
            batch=ledger.batch,
            standings=ledger.standings(),
            codes=ledger.codes(),
            chosen=chosen,
            matching=len(numbers),
            lines=[ledger.line(one) for one in numbers[(number - 1) * PER_PAGE : number * PER_PAGE]],
            number=number,
            more=len(numbers) > number * PER_PAGE,
            running=running,
            progress=progress(ledger, settings, None if running else run),
        )


@router.get("/{batch_id}/download.{kind}")
def download(batch_id: str, kind: Literal["xlsx", "csv", "tsv", "ods", "jsonl", "json"], settings: Served) -> Response:
    folder = mkdtemp(prefix="arbitre-")
    path = Path(folder, f"download.{kind}")
    try:
        with _ledger(settings, batch_id) as ledger:
            ledger.export(path, settings.store)
    except BaseException:
        shutil.rmtree(folder)
        raise
    name = f"{PurePath(ledger.batch.layout.name).stem}-arbitre.{kind}"
    return FileResponse(path, filename=name, background=BackgroundTask(shutil.rmtree, folder))


@router.get("/{batch_id}/rows/{number}")
def row(
    batch_id: str, number: RowNumber, page: Shown, settings: Served, chosen: Annotated[Filter, Depends()]
) -> Response:
    with _ledger(settings, batch_id) as ledger:
        place = _place(ledger, number, chosen)
    if place.line.standing in ("pending", "invalid"):
        return page.show("unwritten.html", place=place)
    return page.show("review.html", review=_row_desk(batch_id, number, settings).read(), place=place)


def _place(ledger: Ledger, number: int, chosen: Filter) -> Place:
    """The row itself may no longer pass the filter: correcting it is what takes it out."""
    numbers = ledger.numbers(chosen.status, chosen.rule)
    before, after = bisect_left(numbers, number), bisect_right(numbers, number)
    home, query = f"{PAGE}/batches/{ledger.batch.id}", urlencode(chosen.query)
    return Place(
        PurePath(ledger.batch.layout.name).name,
        ledger.line(number),
        up=f"{home}?{urlencode({**chosen.query, 'page': before // PER_PAGE + 1})}#row-{number}",
        previous=f"{home}/rows/{numbers[before - 1]}?{query}" if before else None,
        next=f"{home}/rows/{numbers[after]}?{query}" if after < len(numbers) else None,
    )


def _row_desk(batch_id: str, number: RowNumber, settings: Served) -> Desk:
    with _found(), open_records(settings.store) as records:
        subject = subject_of(records.row(batch_id, number))
    if subject is None:
        raise Refusal(409, "stale")
    return Desk(settings, subject)


@contextmanager
def _ledger(settings: Settings, batch_id: str) -> Iterator[Ledger]:
    with _found(), connect(settings.store) as database:
        yield Ledger(database, Records(database).batch(batch_id))


@contextmanager
def _found() -> Iterator[None]:
    try:
        yield
    except UsageError:
        raise Refusal(404, "not_found") from None


router.include_router(acts(_row_desk), prefix="/{batch_id}/rows/{number}")
