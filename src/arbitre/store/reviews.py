"""What people did to texts on the review page: edits, waivers and sign-offs.

A subject names the text under review: one kept in `texts`, by its id, or a batch's row, by the key of its result.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import astuple, dataclass, field, replace
from functools import partial
from sqlite3 import Connection, Row

from arbitre.brief import Brief, saved
from arbitre.brief.facts import FactsText
from arbitre.serialize import dumps
from arbitre.store import damage
from arbitre.store.database import now
from arbitre.text.normalize import bare
from arbitre.verdict import with_rules

Draft = str | Mapping[str, str]


@dataclass(frozen=True)
class Text:
    """A text written or pasted on the page, outside any batch."""

    id: str
    brief: Brief
    draft: Draft
    status: str
    basis: int
    """The version of the checks that gave it that status."""
    result: str | None = None
    """The workshop's result as JSON; None for a pasted text."""
    made_at: str = field(default_factory=now)
    root: str = ""
    """The id of its first version. Each brief that it has had makes one."""
    name: str = ""
    change: str | None = None
    """How it follows from the version before, as JSON."""
    is_own: bool = False
    """Whether a person wrote the draft."""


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
    text: Draft | None
    """None in a sign-off of an earlier format, when only its digest tells."""
    waivers: frozenset[str]
    """The runs of the waivers that had been given by then."""
    at: str = field(default_factory=now)
    sample: str | None = None
    """The sample that was read in this text's place. The digest is then that of the text alone."""


@dataclass(frozen=True)
class Fault:
    """A person's word that a text is wrong."""

    reviewer: str
    run: str
    at: str = field(default_factory=now)


@dataclass(frozen=True)
class Notes:
    edit: Draft | None = None
    waivers: Mapping[str, Waiver] = field(default_factory=dict)
    sign_offs: tuple[SignOff, ...] = ()
    """Oldest first, the lapsed ones too."""
    readings: tuple[str, ...] = ()
    """What the critic said each time that a person asked, as JSON, oldest first."""
    mending: str | None = None
    """The model's version that is on offer, as JSON."""
    replaced: tuple[Draft, ...] = ()
    """The texts that such versions took the place of."""
    fault: Fault | None = None

    def shown(self, written: Draft) -> Draft:
        """Return the text as a person has left it, given the one that was written."""
        return written if self.edit is None else self.edit


@dataclass(frozen=True)
class ReviewedRow:
    status: str
    """The status that the batch gave it."""
    first_codes: tuple[str, ...]
    standing: str
    """The status that its review has given it; empty when that has to be worked out."""
    codes: tuple[str, ...]


def keep_text(database: Connection, text: Text) -> None:
    database.execute(
        f"INSERT INTO texts ({', '.join(vars(text))}) VALUES (:{', :'.join(vars(text))})",
        vars(text) | {"brief": dumps(saved(text.brief)), "draft": dumps(text.draft), "root": text.root or text.id},
    )


def update_text(database: Connection, text: Text) -> bool:
    """Keep a text that was judged again, and return whether it was still on another basis."""
    query = "UPDATE texts SET draft = :draft, status = :status, basis = :basis, result = :result WHERE id = :id"
    return bool(database.execute(f"{query} AND basis != :basis", vars(text) | {"draft": dumps(text.draft)}).rowcount)


def find_text(database: Connection, text_id: str) -> Text | None:
    row = database.execute("SELECT * FROM texts WHERE id = ?", (text_id,)).fetchone()
    return _text(row) if row else None


def latest_texts(database: Connection, *, limit: int, offset: int = 0, sought: str = "") -> list[Text]:
    """Return the last version of each text that has every word `sought` in its name, task, facts or text."""
    database.create_function("holds", 3, partial(_holds, _folded(sought).split()))
    rows = database.execute(
        "SELECT texts.* FROM texts LEFT JOIN reviews ON subject = id "
        "WHERE texts.rowid = (SELECT max(rowid) FROM texts AS other WHERE other.root = texts.root) "
        "AND holds(name, brief, coalesce(edit, draft)) ORDER BY texts.rowid DESC LIMIT ? OFFSET ?",
        (limit, offset),
    )
    return [_text(row) for row in rows]


def versions(database: Connection, text_id: str) -> list[Text]:
    """Return all the versions of a text, given any of them, the oldest first."""
    query = "SELECT * FROM texts WHERE root = (SELECT root FROM texts WHERE id = ?) ORDER BY rowid"
    return [_text(row) for row in database.execute(query, (text_id,))]


def rename_text(database: Connection, root: str, name: str) -> None:
    database.execute("UPDATE texts SET name = ? WHERE root = ?", (name, root))


def delete_text(database: Connection, root: str) -> None:
    """Delete every version of a text, and whatever any table has filed under one."""
    query = "SELECT t.name FROM sqlite_master AS t, pragma_table_info(t.name) AS c WHERE c.name = 'subject'"
    for (table,) in database.execute(query).fetchall():
        database.execute(f"DELETE FROM {table} WHERE subject IN (SELECT id FROM texts WHERE root = ?)", (root,))
    database.execute("DELETE FROM texts WHERE root = ?", (root,))


def notes(database: Connection, subject: str) -> Notes:
    def select(columns: str, table: str) -> list[Row]:
        return database.execute(f"SELECT {columns} FROM {table} WHERE subject = ? ORDER BY rowid", [subject]).fetchall()

    return Notes(
        next((json.loads(row["edit"]) for row in select("edit", "reviews")), None),
        {row["finding"]: Waiver(*row) for row in select("finding, reason, reviewer, run, at", "waivers")},
        tuple(map(_sign_off, select("*", "sign_offs"))),
        tuple(row["reading"] for row in select("reading", "readings")),
        next((row["mending"] for row in select("mending", "mendings")), None),
        tuple(json.loads(row["draft"]) for row in select("draft", "replaced")),
        next((Fault(*row) for row in select("reviewer, run, at", "faults")), None),
    )


def is_touched(database: Connection, subject: str) -> bool:
    """Return whether a person has edited, waived, signed or faulted the text."""
    tables = ("reviews", "waivers", "sign_offs", "faults")
    return any(database.execute(f"SELECT 1 FROM {one} WHERE subject = ?", (subject,)).fetchone() for one in tables)


def is_sampled(database: Connection, subject: str) -> bool:
    return bool(database.execute("SELECT 1 FROM sign_offs WHERE subject = ? AND sample NOT NULL", [subject]).fetchone())


def reviewed_rows(database: Connection, batch: str, basis: int) -> dict[ReviewedRow, list[int]]:
    """Return the numbers of a batch's rows that were edited, signed or faulted. A sample may sign thousands alike."""
    groups = database.execute(
        "SELECT coalesce(verdicts.status, results.status), coalesce(verdicts.codes, results.codes), "
        "coalesce(standing, ''), coalesce(standings.codes, ''), json_group_array(number) FROM batch_rows "
        "JOIN results USING (key) LEFT JOIN verdicts USING (key, batch) "
        "LEFT JOIN standings ON subject = key AND standings.batch = :batch AND standings.basis = :basis "
        "WHERE batch_rows.batch = :batch AND (batch_rows.key IN (SELECT subject FROM reviews) "
        "OR batch_rows.key IN (SELECT subject FROM sign_offs) OR batch_rows.key IN (SELECT subject FROM faults)) "
        "GROUP BY 1, 2, 3, 4",
        {"batch": batch, "basis": basis},
    )
    found: dict[ReviewedRow, list[int]] = {}
    for status, first, standing, codes, numbers in groups:
        row = ReviewedRow(status, with_rules(first.split()), standing, tuple(codes.split()))
        found.setdefault(row, []).extend(json.loads(numbers))
    return found


def standing(database: Connection, subject: str, batch: str, basis: int) -> str | None:
    query = "SELECT standing FROM standings WHERE subject = ? AND batch = ? AND basis = ?"
    found = database.execute(query, (subject, batch, basis)).fetchone()
    return found[0] if found else None


def keep_standing(
    database: Connection, subject: str, batch: str, basis: int, standing: str, codes: Iterable[str]
) -> None:
    query = "INSERT OR REPLACE INTO standings VALUES (?, ?, ?, ?, ?)"
    database.execute(query, (subject, batch, basis, standing, " ".join(codes)))


def save(database: Connection, subject: str, edit: Draft | None) -> None:
    """Close a reviewer's act: keep the edit, or forget it if None, and drop the standings that rested on the last."""
    database.execute("DELETE FROM standings WHERE subject = ?", (subject,))
    if edit is None:
        database.execute("DELETE FROM reviews WHERE subject = ?", (subject,))
    else:
        query = "INSERT OR REPLACE INTO reviews (subject, edit, changed_at) VALUES (?, ?, ?)"
        database.execute(query, (subject, dumps(edit), now("milliseconds")))


def add_waiver(database: Connection, subject: str, waiver: Waiver) -> None:
    database.execute(
        "INSERT OR REPLACE INTO waivers (subject, finding, reason, reviewer, run, at) VALUES (?, ?, ?, ?, ?, ?)",
        (subject, *astuple(waiver)),
    )


def remove_waiver(database: Connection, subject: str, finding: str) -> None:
    database.execute("DELETE FROM waivers WHERE subject = ? AND finding = ?", (subject, finding))


def add_reading(database: Connection, subject: str, run: str, number: int, reading: str) -> None:
    database.execute("INSERT OR REPLACE INTO readings VALUES (?, ?, ?, ?)", (subject, run, number, reading))


def offer_mending(database: Connection, subject: str, mending: str | None) -> None:
    """Put a mending in the place of the one on offer, or only drop that one if None."""
    database.execute("DELETE FROM mendings WHERE subject = ?", (subject,))
    if mending:
        database.execute("INSERT INTO mendings VALUES (?, ?)", (subject, mending))


def take_mending(database: Connection, subject: str, replaced: Draft) -> None:
    offer_mending(database, subject, None)
    database.execute("INSERT OR REPLACE INTO replaced VALUES (?, ?)", (subject, dumps(replaced)))


def add_sign_off(database: Connection, subject: str, sign_off: SignOff) -> None:
    database.execute(
        "INSERT INTO sign_offs (subject, digest, reviewer, run, text, waivers, at, sample) "
        "VALUES (:subject, :digest, :reviewer, :run, :text, :waivers, :at, :sample)",
        vars(sign_off) | {"subject": subject, "text": dumps(sign_off.text), "waivers": " ".join(sign_off.waivers)},
    )


def add_fault(database: Connection, subject: str, fault: Fault) -> None:
    database.execute("INSERT INTO faults VALUES (?, ?, ?, ?)", (subject, *astuple(fault)))
    database.execute("DELETE FROM standings WHERE subject = ?", (subject,))


def _sign_off(row: Row) -> SignOff:
    text, waivers = json.loads(row["text"] or "null"), frozenset(row["waivers"].split())
    return SignOff(row["digest"], row["reviewer"], row["run"], text, waivers, row["at"], row["sample"])


def _text(row: Row) -> Text:
    with damage.reading(row["brief"]):
        brief = Brief(**json.loads(row["brief"]))
    is_own = bool(row["is_own"]) or row["result"] is None
    return replace(Text(**dict(row)), brief=brief, draft=json.loads(row["draft"]), is_own=is_own)


def _holds(words: list[str], name: str, brief: str, draft: str) -> bool:
    if not words:
        return True
    keys, shown = json.loads(brief), json.loads(draft)
    texts = [shown] if isinstance(shown, str) else shown.values()
    text = _folded(" ".join((name, keys.get("task", ""), FactsText(keys["facts"]).text, *texts)))
    return all(word in text for word in words)


def _folded(text: str) -> str:
    # Word by word, as `bare` remembers those.
    return " ".join(map(bare, text.split()))
