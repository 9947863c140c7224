"""The samples drawn from batches: their texts in the order of reading, and the record of those that were signed."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, field
from sqlite3 import Connection
from typing import Literal, NamedTuple

from arbitre.store.database import now
from arbitre.store.reviews import Draft

_RESULT = "coalesce(verdicts.result, results.result)"
_ACCEPTED = f"""
SELECT key, number,
    coalesce(nullif(json_extract({_RESULT}, '$.fields'), '{{}}'), json_quote(json_extract({_RESULT}, '$.text'))),
    trim(coalesce(verdicts.codes, results.codes)) = '' AND json_array_length({_RESULT}, '$.sentences')
        AND NOT instr(json_extract({_RESULT}, '$.sentences'), '"status":"unread"'),
    coalesce(standing, 'accepted'),
    key IN (SELECT subject FROM reviews) OR key IN (SELECT subject FROM faults)
        OR key IN (SELECT key FROM drawn WHERE found = 'wrong')
FROM batch_rows JOIN results USING (key) LEFT JOIN verdicts USING (key, batch)
LEFT JOIN standings ON subject = key AND standings.batch = :batch AND standings.basis = :basis
WHERE batch_rows.batch = :batch AND coalesce(verdicts.status, results.status) = 'accepted'
    AND coalesce(verdicts.basis, results.basis) = :basis
ORDER BY number
"""


class Accepted(NamedTuple):
    """A text that its batch accepted, whatever people have done to it since."""

    key: str
    number: int
    """Its first row."""
    text: str
    """As JSON, which most callers need only compare."""
    is_plain: bool
    """Whether it has no warning, and the critic read each sentence."""
    standing: str
    is_touched: bool
    """Whether a person has edited it, signed it or found it wrong."""


class Drawn(NamedTuple):
    position: int
    key: str
    text: str
    is_counted: bool
    """Whether it has been counted as a fault."""
    is_marked: bool
    """Whether a person has said that it is wrong."""
    edit: Draft | None


@dataclass(frozen=True)
class Record:
    """What a sample showed, and who signed on the strength of it. It counts texts."""

    reviewer: str
    population: int
    read: int
    wrong: int
    signed: int
    at: str = field(default_factory=now)


def accepted(database: Connection, batch: str, basis: int) -> dict[str, Accepted]:
    """Return the batch's accepted texts by their keys, in the order of its rows."""
    found: dict[str, Accepted] = {}
    for row in database.execute(_ACCEPTED, {"batch": batch, "basis": basis}):
        found.setdefault(row[0], Accepted(*row))
    return found


def rows(database: Connection, batch: str) -> dict[str, list[int]]:
    """Return the numbers of the batch's rows under each key."""
    query = "SELECT key, json_group_array(number) FROM batch_rows WHERE batch = ? GROUP BY key"
    return {key: json.loads(numbers) for key, numbers in database.execute(query, (batch,))}


def add(database: Connection, sample: str, batch: str, texts: Sequence[Accepted]) -> None:
    database.execute("INSERT INTO samples (id, batch, drawn_at) VALUES (?, ?, ?)", (sample, batch, now()))
    order = ((sample, batch, position, one.key, one.text) for position, one in enumerate(texts))
    database.executemany("INSERT INTO drawn VALUES (?, ?, ?, ?, ?, NULL)", order)


def current(database: Connection, batch: str) -> str | None:
    """Return the id of the batch's latest sample, unless it has been signed."""
    found = database.execute("SELECT id, at FROM samples WHERE batch = ? ORDER BY rowid DESC", (batch,)).fetchall()
    return found[0]["id"] if found and not found[0]["at"] else None


def drawn(database: Connection, sample: str | None) -> list[Drawn]:
    order = database.execute(
        "SELECT position, key, text, found IS 'wrong', key IN (SELECT subject FROM faults), edit FROM drawn "
        "LEFT JOIN reviews ON subject = key WHERE sample = ? ORDER BY position",
        (sample,),
    )
    return [Drawn(at, key, text, one, marked, edit and json.loads(edit)) for at, key, text, one, marked, edit in order]


def follow(database: Connection, batch: str, old: str, new: str) -> None:
    """Keep a text's place in an open draw when new facts leave its words as they were."""
    query = (
        "UPDATE drawn SET key = ? WHERE key = ? AND sample IN (SELECT id FROM samples WHERE batch = ? AND at IS NULL)"
    )
    database.execute(query, (new, old, batch))


def note(database: Connection, sample: str | None, texts: Iterable[Drawn], found: Literal["right", "wrong"]) -> None:
    query = "UPDATE drawn SET found = ? WHERE sample = ? AND position = ?"
    database.executemany(query, ((found, sample, one.position) for one in texts))


def close(database: Connection, sample: str | None, record: Record) -> None:
    query = "UPDATE samples SET (reviewer, population, read, wrong, signed, at) = (?, ?, ?, ?, ?, ?) WHERE id = ?"
    database.execute(query, (*astuple(record), sample))


def records(database: Connection, batch: str) -> list[Record]:
    """Return what the batch's signed samples showed, the latest first."""
    query = "SELECT reviewer, population, read, wrong, signed, at FROM samples WHERE batch = ? AND at NOT NULL"
    return [Record(*row) for row in database.execute(f"{query} ORDER BY rowid DESC", (batch,))]
