"""Batches, their rows, and results.

A result is filed under a key made from what it was paid for, not under a row. So it outlives any edit of the sheet
that leaves its row's brief the same. Layouts, cells, briefs and results are JSON text, which `arbitre.batch` reads.

A result stays as it was paid for. What later checks make of it is a verdict, which a batch sees in its place.
"""

import sqlite3
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields

from arbitre.store.database import now, transaction
from arbitre.store.items import NewVersion
from arbitre.verdict import with_rules

_PAGE = 200
_STATUS = "CASE WHEN problem IS NULL THEN coalesce(verdicts.status, results.status, 'pending') ELSE 'invalid' END"
_CODES = "coalesce(verdicts.codes, results.codes)"
_JOINED = "FROM batch_rows LEFT JOIN results USING (key) LEFT JOIN verdicts USING (key, batch) WHERE batch = :batch"
_CHANGE = "(SELECT change FROM changes WHERE changes.key = batch_rows.key)"
_HAS_CODE = f"instr({_CODES}, ' ' || :code || ' ') OR instr({_CODES}, ' ' || :code || '.')"
_FILTERED = f"{_JOINED} AND coalesce({_STATUS} = :status, 1) AND (:code IS NULL OR {_HAS_CODE})"
_RESULT = "coalesce(verdicts.result, results.result)"
_ROW = f"SELECT number, key, problem, cells, brief, {_STATUS}, {_RESULT}, coalesce(attempts, 0), {_CHANGE}"
_REVIEWED = {
    "reviews": "edit, changed_at",
    "waivers": "finding, reason, reviewer, run, at",
    "readings": "run, round, reading",
    "replaced": "draft",
    "sign_offs": "digest, reviewer, run, at, text, waivers, sample",
    "faults": "reviewer, run, at",
}
_STAGED = {
    "staged": "number, key, problem, cells, brief, link, item, setup, view, terms, origin, live",
    "staged_variants": "number, lead, cells",
}
_FROM_STAGED = (
    "DELETE FROM batch_rows WHERE batch = :batch",
    "DELETE FROM variant_rows WHERE batch = :batch",
    "INSERT INTO batch_rows SELECT :batch, number, key, problem, cells, brief FROM staged",
    "INSERT INTO variant_rows SELECT :batch, * FROM staged_variants",
    "INSERT OR IGNORE INTO changes SELECT key, link, NULL FROM staged WHERE link NOT NULL",
    "INSERT INTO versions SELECT item, :batch, key, setup, view, terms, origin, live, brief, :now FROM staged "
    "WHERE item NOT NULL ON CONFLICT DO UPDATE "
    "SET setup = excluded.setup, view = excluded.view, live = excluded.live, brief = excluded.brief",
)


@dataclass(frozen=True)
class StoredBatch:
    id: str
    created_at: str
    updated_at: str
    layout: str
    title: str | None


@dataclass(frozen=True)
class NewRow:
    number: int
    key: str | None
    problem: str | None
    """Why the row makes no brief. It then has no key."""
    cells: str
    brief: str | None


@dataclass(frozen=True)
class StoredRow(NewRow):
    status: str
    result: str | None
    attempts: int
    change: str | None


@dataclass(frozen=True)
class NewItem:
    row: NewRow
    others: Sequence[tuple[int, str]] = ()
    """The number and the cells of each of its other rows."""
    version: NewVersion | None = None
    link: str | None = None
    """What its text is to be worked out from, as JSON."""


@dataclass(frozen=True)
class Queued:
    """A job as it stood when the run began. Another batch may do it before its turn comes."""

    number: int
    copies: int
    """How many rows share it."""
    status: str
    attempts: int


def tune_for_batch(database: sqlite3.Connection) -> None:
    """With a write-ahead log, readers never block a batch, and a result survives `kill -9` without an fsync.

    A power cut may take the last few results with it, but cannot corrupt the file.
    """
    with suppress(sqlite3.OperationalError):  # The switch needs the file to itself; the next batch tries again.
        if database.execute("PRAGMA journal_mode = WAL").fetchone()[0] == "wal":
            database.execute("PRAGMA synchronous = NORMAL")


def replace_batch(
    database: sqlite3.Connection, batch: str, layout: str, items: Iterable[NewItem], first: Callable[[], None]
) -> None:
    """Make the batch hold exactly `items`, or change nothing if they raise. The store is locked only to copy them.

    `first` writes what must change with them.
    """
    _stage(database, items)
    with transaction(database):
        first()
        database.execute(
            "INSERT INTO batches (id, created_at, updated_at, layout) VALUES (:id, :now, :now, :layout) "
            "ON CONFLICT DO UPDATE SET updated_at = :now, layout = :layout",
            {"id": batch, "now": now("milliseconds"), "layout": layout},
        )
        query = "REPLACE INTO models SELECT json_extract(layout, '$.models'), updated_at FROM batches WHERE id = ?"
        database.execute(query, (batch,))
        for statement in _FROM_STAGED:
            database.execute(statement, {"batch": batch, "now": now("milliseconds")})


def _stage(database: sqlite3.Connection, items: Iterable[NewItem]) -> None:
    for name, columns in _STAGED.items():
        database.execute(f"DROP TABLE IF EXISTS temp.{name}")
        database.execute(f"CREATE TEMP TABLE {name} ({columns})")
    database.execute("BEGIN")
    with database:
        for item in items:
            version = vars(item.version).values() if item.version else [None] * len(fields(NewVersion))
            values = (*vars(item.row).values(), item.link, *version)
            database.execute(f"INSERT INTO staged VALUES ({', '.join('?' * len(values))})", values)
            others = ((number, item.row.number, cells) for number, cells in item.others)
            database.executemany("INSERT INTO staged_variants VALUES (?, ?, ?)", others)


def batches(database: sqlite3.Connection, batch: str | None = None) -> list[StoredBatch]:
    """Return every batch, the latest first, or only the one named."""
    query = "SELECT * FROM batches WHERE coalesce(id = ?, 1) ORDER BY updated_at DESC"
    return [StoredBatch(*found) for found in database.execute(query, (batch,))]


def models(database: sqlite3.Connection) -> list[str]:
    """Return each set of models that a batch has used, as JSON, the latest first."""
    return [names for (names,) in database.execute("SELECT names FROM models ORDER BY used_at DESC")]


def count_statuses(database: sqlite3.Connection, batch: str) -> Counter[str]:
    query = f"SELECT {_STATUS}, count(*) {_JOINED} GROUP BY 1"
    return Counter(dict(map(tuple, database.execute(query, {"batch": batch}))))


def count_codes(database: sqlite3.Connection, batch: str) -> Counter[str]:
    """Return, for each code and for each rule, how many rows have a finding under it."""
    counts: Counter[str] = Counter()
    for codes, rows in database.execute(f"SELECT {_CODES}, count(*) {_JOINED} GROUP BY 1", {"batch": batch}):
        counts.update(dict.fromkeys(with_rules((codes or "").split()), rows))
    return counts


def numbers(database: sqlite3.Connection, batch: str, status: str | None, code: str | None) -> list[int]:
    query = f"SELECT number {_FILTERED} ORDER BY number"
    return [number for (number,) in database.execute(query, {"batch": batch, "status": status, "code": code})]


def row(database: sqlite3.Connection, batch: str, number: int) -> StoredRow | None:
    found = database.execute(f"{_ROW} {_JOINED} AND number = :number", {"batch": batch, "number": number}).fetchone()
    return StoredRow(*found) if found else None


def queued_row(database: sqlite3.Connection, batch: str, queued: Queued) -> StoredRow:
    stored = row(database, batch, queued.number)
    assert stored is not None  # Nothing changes a batch's rows while it is claimed.
    return stored


def rows(database: sqlite3.Connection, batch: str) -> Iterator[StoredRow]:
    return (StoredRow(*found) for found in database.execute(f"{_ROW} {_JOINED} ORDER BY number", {"batch": batch}))


def briefs(database: sqlite3.Connection, batch: str) -> Iterator[tuple[int, str]]:
    """Yield the number and the brief of each row that has a result. The store may be written to in between."""
    query = (
        "SELECT number, brief FROM batch_rows WHERE batch = ? AND number > ? AND key IN (SELECT key FROM results) "
        f"ORDER BY number LIMIT {_PAGE}"
    )
    after = 0
    while page := database.execute(query, (batch, after)).fetchall():
        after = page[-1][0]
        yield from map(tuple, page)


def to_do(database: sqlite3.Connection, batch: str, statuses: Collection[str]) -> Iterator[Queued]:
    """Yield each distinct job in those statuses.

    The least tried come first, so that rows which always fail cannot keep the others from their turn.
    """
    wanted = {"batch": batch, "statuses": " ".join(statuses)}
    database.execute("DROP TABLE IF EXISTS temp.queue")
    database.execute(
        f"CREATE TEMP TABLE queue AS SELECT min(number), count(*), {_STATUS}, coalesce(attempts, 0) {_JOINED} "
        f"AND instr(:statuses, {_STATUS}) GROUP BY key ORDER BY 4, 1",
        wanted,
    )
    done = 0
    # In pages, because an open cursor would keep the log from ever being folded back into the file.
    while page := database.execute("SELECT * FROM queue WHERE rowid > ? LIMIT ?", (done, _PAGE)).fetchall():
        done += len(page)
        yield from (Queued(*found) for found in page)


def status_of(database: sqlite3.Connection, key: str) -> str:
    found = database.execute("SELECT status FROM results WHERE key = ?", (key,)).fetchone()
    return found[0] if found else "pending"


def has_text(database: sqlite3.Connection, key: str) -> bool:
    query = "SELECT 1 FROM results WHERE key = ? AND json_extract(result, '$.text') != ''"
    return bool(database.execute(query, (key,)).fetchone())


def outdated(database: sqlite3.Connection, key: str, basis: int) -> str | None:
    """Return the result under that key, if it was judged on another basis."""
    found = database.execute("SELECT result FROM results WHERE key = ? AND basis != ?", (key, basis)).fetchone()
    return found[0] if found else None


def result_of(database: sqlite3.Connection, key: str) -> str | None:
    found = database.execute("SELECT result FROM results WHERE key = ?", (key,)).fetchone()
    return found[0] if found else None


def save(database: sqlite3.Connection, key: str, status: str, codes: Iterable[str], basis: int, result: str) -> None:
    database.execute(
        "INSERT INTO results VALUES (:key, :status, :codes, 1, :basis, :now, :result) ON CONFLICT DO UPDATE SET "
        "status = :status, codes = :codes, attempts = attempts + 1, basis = :basis, finished_at = :now, "
        "result = :result",
        {"key": key, "now": now("milliseconds")} | _judged(status, codes, basis, result),
    )
    database.execute("DELETE FROM verdicts WHERE key = ?", (key,))
    database.execute("DELETE FROM standings WHERE subject = ?", (key,))


def count_attempt(database: sqlite3.Connection, key: str) -> None:
    """Note an attempt that did no better than the result that is there."""
    database.execute("UPDATE results SET attempts = attempts + 1 WHERE key = ?", (key,))


def copy(database: sqlite3.Connection, old: str, new: str) -> None:
    """File a result under another key too, with all that people did to it. It is left to be judged again."""
    keys = {"old": old, "new": new}
    with transaction(database):
        query = (
            "INSERT OR IGNORE INTO results SELECT :new, status, codes, attempts, 0, finished_at, result FROM results"
        )
        if database.execute(f"{query} WHERE key = :old", keys).rowcount:
            copy_review(database, old, new)


def copy_review(database: sqlite3.Connection, old: str, new: str, tables: Iterable[str] = tuple(_REVIEWED)) -> None:
    """File what people did to one text under another key too, from each of those tables."""
    for table in tables:
        query = f"INSERT OR IGNORE INTO {table} SELECT ?, {_REVIEWED[table]} FROM {table} WHERE subject = ?"
        database.execute(query, (new, old))


def on_other_basis(database: sqlite3.Connection, batch: str, basis: int, after: int) -> list[StoredRow]:
    """Return the next few rows, past that number, whose result was judged on another basis."""
    query = (
        f"{_ROW} {_JOINED} AND number > :after AND coalesce(verdicts.basis, results.basis) != :basis "
        f"ORDER BY number LIMIT {_PAGE}"
    )
    return [StoredRow(*found) for found in database.execute(query, {"batch": batch, "basis": basis, "after": after})]


def save_verdict(
    database: sqlite3.Connection, batch: str, row: StoredRow, basis: int, status: str, codes: Iterable[str], result: str
) -> bool:
    """Return whether the verdict was kept. It is not if the row was meanwhile written again, or judged by another."""
    saved = database.execute(
        "INSERT INTO verdicts SELECT key, :batch, :basis, :status, :codes, nullif(:result, result) FROM results "
        "WHERE key = :key AND attempts = :attempts ON CONFLICT DO UPDATE SET "
        "basis = :basis, status = :status, codes = :codes, result = excluded.result WHERE basis != :basis",
        {"key": row.key, "batch": batch, "attempts": row.attempts} | _judged(status, codes, basis, result),
    )
    database.execute("DELETE FROM standings WHERE subject = ? AND batch = ?", (row.key, batch))
    return bool(saved.rowcount)


def _judged(status: str, codes: Iterable[str], basis: int, result: str) -> dict[str, object]:
    return {"status": status, "codes": f" {' '.join(sorted(set(codes)))} ", "basis": basis, "result": result}
