"""The batch that an address names."""

from collections.abc import Iterator
from contextlib import contextmanager
from sqlite3 import Connection
from typing import Annotated
from urllib.parse import urlencode

from fastapi import Query

from arbitre.batch import Batch, Records
from arbitre.errors import UsageError
from arbitre.review.rows import ReviewedBatch
from arbitre.store.database import connect
from arbitre.web.jobs import Jobs
from arbitre.web.pages.render import Refusal
from arbitre.web.security import PAGE
from arbitre.web.settings import Settings

CHANGED = "any"
"""The filter that passes every kind of change."""
Search = Annotated[str, Query(max_length=200)]


def address(batch_id: str, **query: str) -> str:
    return f"{PAGE}/batches/{batch_id}?{urlencode(query)}".removesuffix("?")


@contextmanager
def opened(settings: Settings, batch_id: str) -> Iterator[tuple[Connection, Batch]]:
    with connect(settings.store) as database:
        with found():
            batch = Records(database).batch(batch_id)
        yield database, batch


@contextmanager
def opened_for_review(settings: Settings, jobs: Jobs, batch_id: str) -> Iterator[tuple[Connection, ReviewedBatch]]:
    """Yield the batch as reviewers have left it, unless it is taking a newer version."""
    if (run := jobs.batches.get(batch_id)) and run.is_preparing:
        raise Refusal(409, "preparing")
    with opened(settings, batch_id) as (database, batch):
        yield database, ReviewedBatch(database, batch, settings.trace)


@contextmanager
def found() -> Iterator[None]:
    try:
        yield
    except UsageError:
        raise Refusal(404, "not_found") from None
