"""What a batch would cost, from the prompts that it would send. Nothing is called and nothing is stored."""

from collections.abc import Collection, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace
from sqlite3 import Connection
from typing import get_args

from arbitre.batch import attempts, keys, updates, verdicts
from arbitre.batch.intake import take
from arbitre.batch.lineage import Placed
from arbitre.batch.records import Records, load
from arbitre.batch.runner import statuses_to_run
from arbitre.batch.types import Change, ChangeKind, ModelOptions, Plan, SheetInfo, Source
from arbitre.brief import Brief
from arbitre.files.sheets import Row
from arbitre.models.usage import Usage
from arbitre.store import database, items, results, reviews
from arbitre.workshop.decision import REREADING_ROUNDS
from arbitre.workshop.forecast import Forecast
from arbitre.workshop.result import Result


@dataclass(frozen=True)
class Estimate:
    rows: int
    to_do: int
    """Distinct briefs that have no result to keep."""
    least: Usage
    """Every text is as short as it may be, and accepted at once."""
    most: Usage
    """Every text is long and takes every round. Retries come on top."""
    models: Mapping[str, str]
    facts: tuple[str, ...]
    """The columns that the model would see."""
    language: str
    notes: tuple[str, ...]
    changes: Mapping[ChangeKind, int] | None
    """How many items each kind of change concerns. None if nothing tells an item from one version to the next."""
    sheet_rows: int
    """Set if several rows may make one item; `rows` then counts the items."""


def estimate(
    source: Source, options: ModelOptions, *, retry_rejected: bool = False, store: database.StorePath = None
) -> Estimate:
    forecast = Forecast(options.max_rounds, options.judge)
    rows, to_do, changes = 0, set[str](), dict.fromkeys(get_args(ChangeKind), 0)
    with take(source, options) as intake, ExitStack() as stack:
        layout = intake.layout
        connection = stack.enter_context(database.connect(store)) if database.locate(store).exists() else None
        inherited = keys.inherited(connection, layout, intake.withheld) if connection else ()
        filed_under = {one.new: one.old for one in inherited}
        for taken in intake.items(connection, filed_under):
            rows += 1
            if not (placed := taken.placed):
                continue
            placed = replace(placed, key=filed_under.get(placed.key, placed.key))
            kind, change, is_left = _foreseen(connection, placed, taken.item.row, layout, retry_rejected)
            changes[kind] += 1
            if is_left and placed.key not in to_do:
                to_do.add(placed.key)
                if change and kind == "reread":
                    forecast.add(placed.brief, "mend", change.draft, REREADING_ROUNDS)
                elif layout.purpose:
                    forecast.add(placed.brief, layout.purpose, keys.texts_to_check(layout, taken.item.row) or "")
    usage, notes = forecast.range(layout.models), tuple(intake.notes)
    known = changes if layout.key else None
    return Estimate(rows, len(to_do), *usage, layout.models, intake.facts, layout.language, notes, known, layout.rows)


def remainder(plan: Plan, leave: Collection[int]) -> tuple[Usage, Usage]:
    """Return the least and the most that the rows left would use, in a batch that has been brought up to date."""
    forecast, batch = Forecast(plan.options.max_rounds, plan.options.judge), plan.batch
    with database.connect(plan.store) as connection:
        for queued in results.to_do(connection, batch.id, statuses_to_run(retry_rejected=False)):
            row = Records(connection).row(batch.id, queued.number)
            if row.brief and batch.layout.purpose and row.number not in leave:
                draft, doubts = attempts.start_of(row, batch.layout)
                purpose = "mend" if doubts else batch.layout.purpose
                forecast.add(row.brief, purpose, draft, REREADING_ROUNDS if doubts else None)
    return forecast.range(batch.layout.models)


def _foreseen(
    connection: Connection | None, placed: Placed, row: Row, layout: SheetInfo, retry_rejected: bool
) -> tuple[ChangeKind, Change | None, bool]:
    """Return what would become of an item, and whether it would be run."""
    if not connection:
        return "new", None, True
    stored = items.change(connection, placed.key)
    if placed.link and not stored:
        outcome = updates.work_out(connection, placed.link, placed.brief, row, layout)
        is_retried = outcome.result and outcome.result.status in statuses_to_run(retry_rejected)
        is_left = not outcome.result or (bool(is_retried) and not reviews.is_touched(connection, placed.link.previous))
        return outcome.change.kind, outcome.change, is_left and outcome.edit is None
    change = load(Change, stored) if stored else None
    is_left = _is_left(connection, placed.key, placed.brief, verdicts.basis_of(layout.choices), retry_rejected)
    if not is_left or results.status_of(connection, placed.key) not in ("pending", "failed"):
        return "kept", None, is_left
    return "reread" if change and change.kind == "reread" else "new", change, True


def _is_left(connection: Connection, key: str, brief: Brief, basis: int, retry_rejected: bool) -> bool:
    status = results.status_of(connection, key)
    if status == "failed":
        return reviews.notes(connection, key).edit is None
    if status != "pending" and reviews.is_touched(connection, key):
        return False
    if (retry_rejected or status == "rejected") and (stored := results.outdated(connection, key, basis)):
        status = verdicts.judge_again(brief, load(Result, stored), touched=False).status
    return status in statuses_to_run(retry_rejected)
