"""One batch: its rows, a row under review, and the texts that are alike."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from sqlite3 import Connection
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Header, Response
from fastapi import Path as InPath
from fastapi.responses import RedirectResponse

from arbitre.batch import BatchRow
from arbitre.batch.originals import recipe_of
from arbitre.batch.records import read_row
from arbitre.batch.spending import spending_of
from arbitre.review.actions import Actions
from arbitre.review.rows import ReviewedBatch, RowSummary, subject_of
from arbitre.review.state import PUBLISHABLE
from arbitre.store import batches, items, originals, results
from arbitre.store.database import connect
from arbitre.text.normalize import bare
from arbitre.web.jobs import JobsDep
from arbitre.web.pages.batch_address import CHANGED, Search, address, found, opened, opened_for_review
from arbitre.web.pages.downloads import is_importable
from arbitre.web.pages.render import PER_PAGE, PageDep, PageNumber, Refusal
from arbitre.web.pages.review import action_routes
from arbitre.web.pages.running import remainder, unit_of
from arbitre.web.security import PAGE
from arbitre.web.settings import Settings, SettingsDep

RowNumber = Annotated[int, InPath(ge=0, le=10_000_000)]
_Shown = Annotated[str, Header(alias="Arbitre-Shown")]

_MOST_GROUPS, _MOST_ALIKE = 20, 8

router = APIRouter(prefix="/batches")


@dataclass(frozen=True)
class Filter:
    status: str = ""
    rule: str = ""
    """A rule, or one of its codes."""
    change: str = ""
    q: Search = ""

    @property
    def query(self) -> dict[str, str]:
        return {name: value for name, value in vars(self).items() if value}

    def numbers(self, database: Connection, reviewed: ReviewedBatch) -> list[int]:
        """Return the numbers of the rows that pass, in order."""
        batch, numbers = reviewed.batch.id, reviewed.numbers(self.status, self.rule)
        if self.change:
            news = originals.news(database, batch)
            numbers = [number for number in numbers if number in news and self.change in (CHANGED, news[number])]
        if words := bare(self.q).split():
            texts = ((number, bare(text)) for number, text in batches.words(database, batch))
            matching = {number for number, text in texts if all(word in text for word in words)}
            numbers = [number for number in numbers if number in matching]
        return numbers


@dataclass(frozen=True)
class Place:
    """Where a row stands among those that pass the filter, as addresses."""

    batch: str
    line: RowSummary
    up: str
    previous: str | None
    next: str | None


@router.get("/{batch_id}")
def rows(
    batch_id: str,
    page: PageDep,
    settings: SettingsDep,
    jobs: JobsDep,
    chosen: Annotated[Filter, Depends()],
    number: PageNumber = 1,
    again: str = "",
) -> Response:
    run = jobs.batches.get(batch_id)
    # The job is looked at before the rows, so that one that has ended is shown with all its results.
    running = run if run and not run.done() else None
    if running and running.phase != "running":
        return page.show("batch_preparing.html", batch={"id": batch_id, "name": running.name}, running=running)
    if run and run.phase == "reading" and not _exists(batch_id, settings):
        run.result()  # This raises what kept its first file from being read, unless that was stopped.
        return RedirectResponse(f"{PAGE}/batches")
    with opened(settings, batch_id) as (database, batch):
        reviewed = ReviewedBatch(database, batch, settings.trace)
        standings, spending = reviewed.standings(), spending_of(database, batch_id)
        numbers = chosen.numbers(database, reviewed)
        number = min(number, max(len(numbers) - 1, 0) // PER_PAGE + 1)
        return page.show(
            "batch.html",
            batch=reviewed.batch,
            recipe=recipe_of(database, batch_id),
            importable=is_importable(batch),
            unfit=sum(count for standing, count in standings.items() if standing not in PUBLISHABLE),
            standings=standings,
            codes=reviewed.codes(),
            changes=originals.count_news(database, batch_id),
            news=originals.news(database, batch_id),
            chosen=chosen,
            matching=len(numbers),
            lines=[reviewed.line(one) for one in numbers[(number - 1) * PER_PAGE : number * PER_PAGE]],
            number=number,
            more=len(numbers) > number * PER_PAGE,
            again=again,
            running=running,
            spending=spending,
            unit=unit_of(batch.layout.models),
            progress=remainder(batch, standings, spending, settings, None if running else run),
        )


@router.get("/{batch_id}/alike")
def alike(batch_id: str, page: PageDep, settings: SettingsDep, jobs: JobsDep) -> Response:
    """Show the texts that are alike. That reads them all, so it has a screen of its own."""
    with jobs.place(), opened_for_review(settings, jobs, batch_id) as (_, reviewed):
        likeness = reviewed.likeness()
        groups = [*((one.words, one.rows) for one in likeness.openings), *(("", rows) for rows in likeness.copies)]
        shown = [(words, rows, [*map(reviewed.line, rows[:_MOST_ALIKE])]) for words, rows in groups[:_MOST_GROUPS]]
        return page.show("batch_alike.html", batch=reviewed.batch, groups=shown, others=len(groups) - len(shown))


@router.get("/{batch_id}/rows/{number}")
def row(
    batch_id: str,
    number: RowNumber,
    page: PageDep,
    settings: SettingsDep,
    jobs: JobsDep,
    chosen: Annotated[Filter, Depends()],
) -> Response:
    with found(), opened_for_review(settings, jobs, batch_id) as (database, reviewed):
        place = _place(reviewed, number, chosen, chosen.numbers(database, reviewed))
    if place.line.standing in ("pending", "invalid"):
        return page.show("unwritten.html", place=place)
    review = row_actions(shown_row(batch_id, number, settings), settings).read()
    return page.show("review.html", review=review, place=place)


def _exists(batch_id: str, settings: Settings) -> bool:
    with connect(settings.store) as database:
        return bool(results.batches(database, batch_id))


def _place(reviewed: ReviewedBatch, number: int, chosen: Filter, numbers: list[int]) -> Place:
    """Return the row's place among `numbers`, which no longer hold it if it was corrected out of the filter."""
    before, after = bisect_left(numbers, number), bisect_right(numbers, number)
    home, query = address(reviewed.batch.id), urlencode(chosen.query)
    return Place(
        reviewed.batch.name,
        reviewed.line(number),
        up=f"{home}?{urlencode({**chosen.query, 'page': before // PER_PAGE + 1})}#row-{number}",
        previous=f"{home}/rows/{numbers[before - 1]}?{query}" if before else None,
        next=f"{home}/rows/{numbers[after]}?{query}" if after < len(numbers) else None,
    )


def shown_row(batch_id: str, number: RowNumber, settings: SettingsDep, shown: _Shown = "") -> BatchRow:
    """Return the row of the text that is `shown`, which a newer version of the sheet may have moved."""
    with connect(settings.store) as database:
        row = results.row(database, batch_id, number)
        if shown and not (row and row.key == shown):
            if (moved := items.row_of(database, batch_id, shown)) is None:
                raise Refusal(409, "row_gone")
            row = results.row(database, batch_id, moved)
        if row is None:
            raise Refusal(404, "not_found")
        return read_row(row)


ShownRow = Annotated[BatchRow, Depends(shown_row)]


def row_actions(row: ShownRow, settings: SettingsDep) -> Actions:
    subject = subject_of(row)
    if subject is None:
        raise Refusal(409, "stale")
    return Actions(subject, settings.store, settings.trace)


router.include_router(action_routes(row_actions), prefix="/{batch_id}/rows/{number}")
