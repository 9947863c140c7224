"""Starting, stopping and resuming a batch's job, and the limit that it runs under."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import Field

from arbitre.batch import Batch, ModelOptions, Plan
from arbitre.batch.keys import filed_names
from arbitre.batch.limits import SmallBudgetError
from arbitre.batch.records import is_running
from arbitre.batch.spending import Spending, keep_ceiling, spending_of
from arbitre.models.budget import Amount
from arbitre.models.usage import Usage, price
from arbitre.secrets import redact
from arbitre.web.bodies import Body, reply
from arbitre.web.jobs import Jobs, JobsDep
from arbitre.web.pages.batch_address import opened
from arbitre.web.pages.render import Refusal
from arbitre.web.runs import BatchRun
from arbitre.web.settings import Settings, SettingsDep

_STARTING = threading.Lock()

router = APIRouter(prefix="/batches/{batch_id}")


class BudgetForm(Body):
    max_cost: Annotated[str, Field(pattern=r"^([0-9]{0,9}\.?[0-9]{1,9})?$")] = ""
    max_tokens: Annotated[str, Field(pattern=r"^[0-9]{0,15}$")] = ""

    def ceiling(self) -> Amount:
        if any(given and not Decimal(given) for given in (self.max_cost, self.max_tokens)):
            raise Refusal(422, "zero_limit")
        return Amount(int(self.max_tokens or 0), Decimal(self.max_cost or 0))


@dataclass(frozen=True)
class Remainder:
    """What a batch that is not running has left to do."""

    left: int
    resumable: bool
    """Its results are filed under its models, so only a server with the same ones may add to them."""
    stopped: str | None = None
    problem: str | None = None
    least_limit: Amount | None = None
    """The limit that one more row needs, if the batch's own did not let any start."""
    outlook: tuple[Usage, Usage] | None = None


@router.post("/resume")
def resume(batch_id: str, body: BudgetForm, settings: SettingsDep, jobs: JobsDep) -> Response:
    with idle(batch_id, settings, jobs), opened(settings, batch_id) as (database, batch):
        if not _is_resumable(batch, settings):
            raise Refusal(409, "stale")
        before, latest = spending_of(database, batch_id), jobs.batches.get(batch_id)
        ceiling = body.ceiling() if body.model_fields_set else before.ceiling
        if not Spending(ceiling, before.spent).left():
            raise Refusal(422, "limit_spent")
        keep_ceiling(database, batch_id, ceiling)
        # A job that was cut short before its first call may have yet to show its price.
        seen = before.spent or (latest and latest.was_priced)
        plan = Plan(batch, options_of(settings), (), settings.store)
        launch(batch_id, BatchRun(lambda _: plan, batch.name, batch.size, settings.trace, confirmed=bool(seen)), jobs)
    return reply({})


@router.post("/stop")
def stop(batch_id: str, jobs: JobsDep) -> Response:
    if run := jobs.batches.get(batch_id):
        run.stopping = True
    return reply({})


@router.post("/abandon")
def abandon(batch_id: str, jobs: JobsDep) -> Response:
    if run := jobs.batches.get(batch_id):
        run.abandon()
    return reply({})


@contextmanager
def idle(batch_id: str, settings: Settings, jobs: Jobs) -> Iterator[None]:
    """Refuse a batch that is running, here or in a command, and let this server start none during the block."""
    with _STARTING:
        latest = jobs.batches.get(batch_id)
        if (latest and not latest.done()) or is_running(batch_id, settings.store):
            raise Refusal(409, "running")
        yield


def launch(batch_id: str, run: BatchRun, jobs: Jobs) -> None:
    run.future = jobs.start(run.work)
    jobs.batches[batch_id] = run


def remainder(
    batch: Batch, standings: Mapping[str, int], spending: Spending, settings: Settings, ended: BatchRun | None
) -> Remainder:
    left, resumable = standings.get("pending", 0) + standings.get("failed", 0), _is_resumable(batch, settings)
    error = ended and ended.future.exception()
    if isinstance(error, SmallBudgetError):
        return Remainder(left, resumable, least_limit=spending.plus(error.need))
    if error:
        return Remainder(left, resumable, problem=redact(str(error)))
    if summary := ended and ended.result():
        return Remainder(
            left, resumable, summary.stopped, summary.failure.message if summary.failure and left else None
        )
    return Remainder(left, resumable, outlook=ended.outlook if ended else None)


def unit_of(models: Mapping[str, str]) -> str | None:
    """Return what a limit on these models is counted in, or None if they are free."""
    prices = [price(name, 1, 1) for name in models.values()]
    return "tokens" if None in prices else "cost" if any(prices) else None


def options_of(settings: Settings) -> ModelOptions:
    return ModelOptions(settings.model, settings.writer_model, settings.max_rounds, timeout=settings.timeout)


def _is_resumable(batch: Batch, settings: Settings) -> bool:
    stored = filed_names(batch.layout.models)[0]
    return any(stored.items() <= names.items() for names in filed_names(options_of(settings).names))
