"""One more attempt at a row: who may make it, where it starts from, and which result then stays."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from sqlite3 import Connection

from arbitre.batch import updates
from arbitre.batch.keys import is_by_rules, texts_to_check
from arbitre.batch.records import is_running
from arbitre.batch.types import BatchRow, SheetInfo
from arbitre.store import claims
from arbitre.store.database import StorePath
from arbitre.workshop.decision import best, merit
from arbitre.workshop.drafts import Draft
from arbitre.workshop.result import Result, draft_of

_POLL_SECONDS = 0.1


@asynccontextmanager
async def claim(connection: Connection, key: str, batch: str, store: StorePath) -> AsyncIterator[None]:
    """Wait until no other batch that is still running has this row in flight, and hold it."""
    while (holder := claims.take(connection, key, batch)) != batch:
        if is_running(holder, store):
            await asyncio.sleep(_POLL_SECONDS)
        else:
            claims.release(connection, holder)
    try:
        yield
    finally:
        claims.release(connection, batch, key)


def start_of(row: BatchRow, layout: SheetInfo) -> tuple[Draft, tuple[str, ...]]:
    """Return the draft that a row's next attempt starts from, if any, and why it is in doubt."""
    earlier, change = row.result, row.change
    # What was paid for before a model failed goes on.
    paid = draft_of(earlier) if earlier and earlier.status == "failed" else ""
    if row.brief and change and change.kind == "reread" and row.status in ("pending", "failed"):
        return paid or change.draft, updates.doubts(change, row.brief.language)
    return paid or texts_to_check(layout, row.input) or "", ()


def is_better(new: Result, earlier: Result | None) -> bool:
    """Return whether a result takes the place of the row's earlier one."""
    if not earlier or not earlier.text:
        return True
    if is_by_rules(new.models) and not is_by_rules(earlier.models):
        return False
    if not new.text or (new.status == "failed" != earlier.status and new.text == earlier.text):
        return False
    # A failed row goes on from its own draft, so the new result has that too.
    return new.status == "accepted" or earlier.status == "failed" or _merit(new) > _merit(earlier)


def _merit(result: Result) -> tuple[int, int]:
    kept = best(result.history)
    return merit(result.findings, kept.scores if kept else {})
