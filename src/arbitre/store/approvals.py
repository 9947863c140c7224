"""Sensitive calls that wait for a person.

A call goes from `pending` to `denied`, or to `claimed` before its tool runs and `done` after. It never goes back.
"""

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from arbitre.errors import FileError, UsageError
from arbitre.languages.messages import message
from arbitre.secrets import redact
from arbitre.serialize import Json, dumps
from arbitre.store import damage
from arbitre.store.database import StorePath, connect, locate, now, transaction

_Place = str | os.PathLike[str]


@dataclass(frozen=True)
class ResumeInfo:
    """What another process needs in order to go on. Paths are absolute."""

    tools: tuple[str, ...] = ()
    catalogue: str | None = None
    model: str | None = None
    trace: str | None = None
    objects: tuple[str, ...] = ()
    """Which of `catalogue` and `model` were objects, and must be given again."""
    encoding: str | None = None
    """The catalogue's encoding, if the user named one."""
    faq: str | None = None

    @classmethod
    def of(
        cls,
        *,
        tools: Iterable[_Place] = (),
        catalogue: _Place | None = None,
        trace: _Place | None = None,
        faq: _Place | None = None,
    ) -> "ResumeInfo":
        def absolute(place: _Place | None) -> str | None:
            return None if place is None else str(Path(place).absolute())

        return cls(
            tuple(str(absolute(place)) for place in tools),
            absolute(catalogue),
            trace=absolute(trace),
            faq=absolute(faq),
        )


@dataclass(frozen=True)
class Conversation:
    """A question, and how far its answer has come."""

    question: str
    language: str
    max_calls: int
    calls: Sequence[Mapping[str, Any]] = ()
    """Every attempt so far, the pending one included: the fields of a `Call`."""
    replies: int = 0
    """How many the model has given, so that a script can go on where it stopped."""
    earlier: Sequence[Mapping[str, Any]] = ()
    """The turns before this one: the fields of a `Turn`."""
    today: str = ""
    """The day on which it was asked, in ISO form."""
    name: str = ""
    """What the provider calls the assistant."""
    outline: Mapping[str, Any] = field(default_factory=dict)
    """What the built-in planner is told of the catalogue: the fields of an `Outline`."""


@dataclass(frozen=True)
class Pending:
    """A call that has not run."""

    id: str
    run: str
    tool: str
    arguments: Json
    setup: ResumeInfo
    conversation: Conversation | None = None
    """None for a call that was made directly."""
    asked_at: str = field(default_factory=now)


@dataclass(frozen=True)
class Decision:
    """A call that a person has settled."""

    id: str
    run: str
    tool: str
    arguments: Json
    at: str
    fate: Literal["denied", "unknown", "ok", "error", "refused"]
    """Once approved, it is `unknown` until the tool has ended, and then the call's status."""
    ended: str | None
    """The JSON of the `Call` as it ended."""


def fingerprint(run: str, tool: str, arguments: Json) -> str:
    """Return the id of a pending call. Whoever approves an id thereby approves this tool with these arguments."""
    return hashlib.sha256(json.dumps([run, tool, arguments], sort_keys=True).encode()).hexdigest()[:16]


def hold(call: Pending, store: StorePath = None) -> None:
    arguments, conversation = dumps(call.arguments), redact(dumps(call.conversation))
    # Escaped, since a path need not be valid UTF-8.
    setup = json.dumps(vars(call.setup))
    with connect(store) as database, transaction(database):
        database.execute(
            "INSERT INTO approvals (id, run, tool, arguments, setup, conversation, asked_at, state) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, 'pending')",
            (call.id, call.run, call.tool, arguments, setup, conversation, call.asked_at),
        )


def waiting(store: StorePath = None) -> list[Pending]:
    """Return the calls that await a decision, oldest first."""
    if not locate(store).exists():
        return []
    with connect(store) as database:
        rows = database.execute("SELECT rowid, * FROM approvals WHERE state = 'pending' ORDER BY asked_at, rowid")
        return [_read(row, store) for row in rows]


def decided(database: sqlite3.Connection, *, limit: int, offset: int) -> list[Decision]:
    """Return the calls that were denied or have ended, the latest first."""
    return _decisions(database, "+state IN ('denied', 'done')", limit=limit, offset=offset)


def unknown(database: sqlite3.Connection) -> list[Decision]:
    """Return the calls that were started and have no outcome: they are running, or their process ended."""
    return _decisions(database, "state = 'claimed'")


def decision(database: sqlite3.Connection, call_id: str) -> Decision | None:
    return next(iter(_decisions(database, "state != 'pending' AND id = ?", call_id)), None)


def _decisions(
    database: sqlite3.Connection, where: str, *values: str, limit: int = -1, offset: int = 0
) -> list[Decision]:
    rows = database.execute(
        "SELECT id, run, tool, arguments, decided_at, "
        "CASE state WHEN 'denied' THEN state WHEN 'done' THEN outcome ELSE 'unknown' END, ended "
        f"FROM approvals WHERE {where} ORDER BY decided_at DESC, rowid DESC LIMIT ? OFFSET ?",
        (*values, limit, offset),
    )
    return [Decision(call, run, tool, json.loads(arguments), *rest) for call, run, tool, arguments, *rest in rows]


def find(call_id: str, store: StorePath = None) -> Pending:
    """Return the pending call `call_id`. If it is not pending, the error says what became of it."""
    if not locate(store).exists():
        raise _unknown(call_id, store)
    with connect(store) as database:
        return _pending(database, call_id, store)


def claim(call_id: str, store: StorePath = None, *, approved: bool) -> None:
    """Take the decision. Of all the processes that try, one returns and the others raise."""
    with connect(store) as database, transaction(database):
        _pending(database, call_id, store)
        state = "claimed" if approved else "denied"
        database.execute("UPDATE approvals SET state = ?, decided_at = ? WHERE id = ?", (state, now(), call_id))


def finish(call_id: str, outcome: str, ended: object, store: StorePath = None) -> None:
    """Note the status of a claimed call, and the call itself, once its tool has run."""
    with connect(store) as database, transaction(database):
        database.execute(
            "UPDATE approvals SET state = 'done', outcome = ?, ended = ? WHERE id = ? AND state = 'claimed'",
            (outcome, redact(dumps(ended)), call_id),
        )


def _pending(database: sqlite3.Connection, call_id: str, store: StorePath) -> Pending:
    row = database.execute("SELECT rowid, * FROM approvals WHERE id = ?", (ascii(call_id).strip("'"),)).fetchone()
    if row is None:
        raise _unknown(call_id, store)
    if row["state"] != "pending":
        raise UsageError(message("store.settled", call_id=call_id, tool=row["tool"], fate=_fate(row)))
    call = _read(row, store)
    if fingerprint(call.run, call.tool, call.arguments) != call.id:
        raise FileError(message("store.altered_call", store=locate(store), call_id=call_id))
    return call


def _fate(row: sqlite3.Row) -> str:
    if row["state"] == "denied":
        return message("store.denied", decided_at=row["decided_at"])
    if row["state"] == "done":
        return message("store.has_run", decided_at=row["decided_at"], outcome=row["outcome"])
    return message("store.unknown_outcome", decided_at=row["decided_at"])


def _unknown(call_id: str, store: StorePath) -> UsageError:
    return UsageError(message("store.unknown_call", call_id=call_id, store=locate(store)))


def _read(row: sqlite3.Row, store: StorePath) -> Pending:
    try:
        setup, conversation = json.loads(row["setup"]), json.loads(row["conversation"])
        return Pending(
            row["id"],
            row["run"],
            row["tool"],
            json.loads(row["arguments"]),
            ResumeInfo(**setup | {key: tuple(setup[key]) for key in ("tools", "objects")}),
            conversation and Conversation(**conversation),
            row["asked_at"],
        )
    except (ValueError, TypeError, KeyError):
        raise damage.of_rows(locate(store), "approvals", [row["rowid"]]) from None
