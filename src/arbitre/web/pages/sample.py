"""Reading a sample of a batch on the Review screen, and signing the rest."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass

from fastapi import APIRouter, Response

from arbitre import sampling
from arbitre.review.sample import Draw, Sampler
from arbitre.web.bodies import reply
from arbitre.web.jobs import JobsDep
from arbitre.web.pages.batch_address import address, opened_for_review
from arbitre.web.pages.batches import Place, RowNumber, ShownRow, row_actions, shown_row
from arbitre.web.pages.render import PageDep
from arbitre.web.pages.review import Signing, action_routes
from arbitre.web.settings import SettingsDep

router = APIRouter(prefix="/batches/{batch_id}/sample")


@dataclass(frozen=True)
class Step:
    """One row of a draw."""

    draw: Draw
    home: str
    number: int

    @property
    def in_sample(self) -> bool:
        return self.number in self.draw.numbers(self.draw.sample)

    @property
    def is_fault(self) -> bool:
        return self.number in self.draw.numbers(self.draw.faults)

    def neighbours(self) -> tuple[str | None, str]:
        """Return the address of the row before, and that of the next one to read, or else of the statement."""
        draw = self.draw
        if self.in_sample:
            order, unread = draw.numbers(draw.sample), set(draw.unread)
            at = order.index(self.number)
            before, after = order[:at], [number for number in order[at + 1 :] if number in unread]
        else:
            before = draw.first[: bisect_left(draw.first, self.number)]
            after = draw.first[bisect_right(draw.first, self.number) :] or draw.unread
        return f"{self.home}/{before[-1]}" if before else None, _first_of(self.home, after)


@router.post("")
def start(batch_id: str, settings: SettingsDep, jobs: JobsDep) -> Response:
    with opened_for_review(settings, jobs, batch_id) as (database, reviewed):
        draw = Sampler(database, reviewed, settings.trace).start()
    # Whoever skipped ahead to the sample comes back to it.
    has_begun = draw.is_open and len(draw.unread) < len(draw.sample)
    return reply({"next": _first_of(_home(batch_id), draw.unread if has_begun else draw.first or draw.unread)})


@router.get("")
def statement(batch_id: str, page: PageDep, settings: SettingsDep, jobs: JobsDep) -> Response:
    with opened_for_review(settings, jobs, batch_id) as (database, reviewed):
        sampler = Sampler(database, reviewed, settings.trace)
        draw, records = sampler.read(), sampler.records()
    return page.show("sample.html", batch=reviewed.batch, draw=draw, records=records, bound=sampling.bound)


@router.post("/sign-off")
def sign_off(batch_id: str, body: Signing, settings: SettingsDep, jobs: JobsDep) -> Response:
    with opened_for_review(settings, jobs, batch_id) as (database, reviewed):
        Sampler(database, reviewed, settings.trace).sign(body.seen, body.reviewer)
    return reply({"next": _home(batch_id)})


@router.get("/{number}")
def row(batch_id: str, number: RowNumber, page: PageDep, settings: SettingsDep, jobs: JobsDep) -> Response:
    review = row_actions(shown_row(batch_id, number, settings), settings).read()
    with opened_for_review(settings, jobs, batch_id) as (database, reviewed):
        step = Step(Sampler(database, reviewed, settings.trace).read(), _home(batch_id), number)
        place = Place(reviewed.batch.name, reviewed.line(number), step.home, *step.neighbours())
    return page.show("review.html", review=review, place=place, step=step)


@router.post("/{number}/wrong")
def wrong(
    batch_id: str, shown: ShownRow, body: Signing, page: PageDep, settings: SettingsDep, jobs: JobsDep
) -> Response:
    review = row_actions(shown, settings).mark_wrong(body.seen, body.reviewer)
    with opened_for_review(settings, jobs, batch_id) as (database, reviewed):
        step = Step(Sampler(database, reviewed, settings.trace).read(), _home(batch_id), shown.number)
    return page.show("review_update.html", review=review, step=step)


def _home(batch_id: str) -> str:
    return f"{address(batch_id)}/sample"


def _first_of(home: str, numbers: list[int]) -> str:
    return f"{home}/{numbers[0]}" if numbers else home


router.include_router(action_routes(row_actions), prefix="/{number}")
