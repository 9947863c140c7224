"""What people did to texts on the review page: edits, waivers and sign-offs.

A subject names the text under review: one kept in `texts`, by its id, or a batch's row, by the key of its result.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import astuple, dataclass, field
from sqlite3 import Connection, Row

from arbitre.brief import Brief, saved
from arbitre.serialize import dumps
from arbitre.store.database import now
from arbitre.verdict import with_rules

Draft = str | Mapping[str, str]


@dataclass(frozen=True)
class Text:
    """A text written or pasted on the page, outside any batch."""

    id: str
    brief: Brief
    draft: Draft
    status: str
    result: str | None = None
    """The workshop's result as JSON; None for a pasted text."""
    made_at: str = field(default_factory=now)


@dataclass(frozen=True)
class Waiver:
    finding: str
    """The finding's key, which holds for as long as the sentence at fault is unchanged."""
    reason: str
    reviewer: str
    run: str
    at: str = field(default_factory=now)


@dataclass(frozen=True)
class SignOff:
    digest: str
    """The hash of the exact brief, text and waivers that were signed."""
    reviewer: str
    run: str
    at: str = field(default_factory=now)


@dataclass(frozen=True)
class Notes:
    edit: Draft | None = None
    waivers: Mapping[str, Waiver] = field(default_factory=dict)
    sign_offs: tuple[SignOff, ...] = ()
    """Oldest first, the lapsed ones too."""


@dataclass(frozen=True)
class ReviewedRow:
    status: str
    """The status that the batch gave it."""
    first_codes: tuple[str, ...]
    standing: str
    """The status that its review has given it."""
    codes: tuple[str, ...]


def keep_text(database: Connection, text: Text) -> None:
    database.execute(
        "INSERT INTO texts (id, brief, draft, status, result, made_at) VALUES (?, ?, ?, ?, ?, ?)",
        (text.id, dumps(saved(text.brief)), dumps(text.draft), text.status, text.result, text.made_at),
    )


def find_text(database: Connection, text_id: str) -> Text | None:
    row = database.execute("SELECT * FROM texts WHERE id = ?", (text_id,)).fetchone()
    return _text(row) if row else None


def latest_texts(database: Connection, *, limit: int, offset: int = 0) -> list[Text]:
    """Return the newest texts first, each with the draft and the status that its review has reached."""
    rows = database.execute(
        "SELECT id, brief, coalesce(edit, draft) AS draft, coalesce(standing, status) AS status, NULL AS result, "
        "made_at FROM texts LEFT JOIN reviews ON subject = id ORDER BY texts.rowid DESC LIMIT ? OFFSET ?",
        (limit, offset),
    )
    return [_text(row) for row in rows]


def notes(database: Connection, subject: str) -> Notes:
    def select(columns: str, table: str) -> list[Row]:
        return database.execute(f"SELECT {columns} FROM {table} WHERE subject = ? ORDER BY rowid", [subject]).fetchall()

    return Notes(
        next((json.loads(row["edit"]) for row in select("edit", "reviews")), None),
        {row["finding"]: Waiver(*row) for row in select("finding, reason, reviewer, run, at", "waivers")},
        tuple(SignOff(*row) for row in select("digest, reviewer, run, at", "sign_offs")),
    )


def reviewed_rows(database: Connection, batch: str) -> dict[int, ReviewedRow]:
    """Return the rows of a batch that were edited or signed off, by their number."""
    rows = database.execute(
        "SELECT number, status, results.codes, standing, reviews.codes FROM batch_rows "
        "JOIN reviews ON subject = batch_rows.key JOIN results USING (key) WHERE batch = ?",
        (batch,),
    )
    return {
        number: ReviewedRow(status, with_rules(first.split()), standing, with_rules(codes.split()))
        for number, status, first, standing, codes in rows
    }


def save(database: Connection, subject: str, edit: Draft, standing: str, codes: Iterable[str]) -> None:
    """The edit, and what follows from it, so that a list need not check each text again."""
    database.execute(
        "INSERT OR REPLACE INTO reviews (subject, edit, standing, codes, changed_at) VALUES (?, ?, ?, ?, ?)",
        (subject, dumps(edit), standing, " ".join(dict.fromkeys(codes)), now()),
    )


def forget_edit(database: Connection, subject: str) -> None:
    database.execute("DELETE FROM reviews WHERE subject = ?", (subject,))


def add_waiver(database: Connection, subject: str, waiver: Waiver) -> None:
    database.execute(
        "INSERT OR REPLACE INTO waivers (subject, finding, reason, reviewer, run, at) VALUES (?, ?, ?, ?, ?, ?)",
        (subject, *astuple(waiver)),
    )


def remove_waiver(database: Connection, subject: str, finding: str) -> None:
    database.execute("DELETE FROM waivers WHERE subject = ? AND finding = ?", (subject, finding))


def add_sign_off(database: Connection, subject: str, sign_off: SignOff) -> None:
    database.execute(
        "INSERT INTO sign_offs (subject, digest, reviewer, run, at) VALUES (?, ?, ?, ?, ?)",
        (subject, *astuple(sign_off)),
    )


def _text(row: Row) -> Text:
    brief, draft = Brief(**json.loads(row["brief"])), json.loads(row["draft"])
    return Text(row["id"], brief, draft, row["status"], row["result"], row["made_at"])
