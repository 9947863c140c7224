"""Items from one version of their sheet to the next: their briefs, how their texts changed, and what was exported."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from sqlite3 import Connection

from arbitre.store.database import transaction

_PAGE = 200


@dataclass(frozen=True)
class NewVersion:
    item: str
    setup: str
    """A hash of what is asked of the text, whatever the facts."""
    view: str
    """The columns that the template hides and shows, as JSON."""
    terms: str
    """Who wrote and judged, as JSON."""
    origin: str
    """A hash of the brief."""
    live: str
    """The texts that the sheet held for the item, as JSON."""


@dataclass(frozen=True)
class Version(NewVersion):
    batch: str
    key: str
    brief: str
    made_at: str = ""
    touched_at: str = ""
    """When a person last edited or signed its text."""


def versions(database: Connection, item: str) -> list[Version]:
    """Return the item's versions that have a result to start from, the latest first."""
    query = (
        "SELECT item, setup, view, terms, origin, live, batch, key, brief, made_at, coalesce(changed_at, '') "
        "FROM versions JOIN results USING (key) LEFT JOIN reviews ON subject = key "
        "WHERE item = ? AND (status != 'failed' OR subject NOT NULL) ORDER BY versions.rowid DESC"
    )
    return [Version(*found) for found in database.execute(query, (item,))]


def row_of(database: Connection, batch: str, key: str) -> int | None:
    """Return the row that has this text now, or a later one of the same item."""
    query = (
        "SELECT number FROM batch_rows WHERE batch = :batch AND (key = :key OR key IN (SELECT key FROM versions "
        "WHERE item IN (SELECT item FROM versions WHERE batch = :batch AND key = :key))) ORDER BY key != :key"
    )
    found = database.execute(query, {"batch": batch, "key": key}).fetchone()
    return found[0] if found else None


def variant_rows(database: Connection, batch: str) -> Iterator[tuple[int, int, str]]:
    """Yield the number of each row that belongs to another, that row's number, and its own cells."""
    query = "SELECT number, lead, cells FROM variant_rows WHERE batch = ? ORDER BY number"
    return ((number, lead, cells) for number, lead, cells in database.execute(query, (batch,)))


def links(database: Connection, batch: str, after: int) -> list[tuple[int, str]]:
    """Return the number and the link of the next few rows whose change is yet to be worked out."""
    query = (
        "SELECT number, link FROM batch_rows JOIN changes USING (key) WHERE batch = ? AND number > ? AND link NOT NULL "
        f"ORDER BY number LIMIT {_PAGE}"
    )
    return [(number, link) for number, link in database.execute(query, (batch, after))]


def change(database: Connection, key: str) -> str | None:
    found = database.execute("SELECT change FROM changes WHERE key = ?", (key,)).fetchone()
    return found[0] if found else None


def keep_change(database: Connection, key: str, change: str) -> bool:
    """Return whether the change was kept. It is not if another process has worked it out meanwhile."""
    query = "UPDATE changes SET change = ?, link = NULL WHERE key = ? AND link NOT NULL"
    return bool(database.execute(query, (change, key)).rowcount)


def count_to_reread(database: Connection, batch: str) -> int:
    """Return how many of the batch's rows wait for the critic to read their text again."""
    query = (
        "SELECT count(*) FROM batch_rows JOIN changes USING (key) LEFT JOIN results USING (key) WHERE batch = ? "
        "AND json_extract(change, '$.kind') = 'reread' AND coalesce(status, 'failed') = 'failed'"
    )
    return int(database.execute(query, (batch,)).fetchone()[0])


def was_exported(database: Connection, item: str, fingerprint: str | None = None) -> bool:
    """Return whether that text, or else any, was exported for the item."""
    query = "SELECT 1 FROM versions JOIN exports USING (key) WHERE item = ? AND coalesce(fingerprint = ?, 1)"
    return bool(database.execute(f"{query} LIMIT 1", (item, fingerprint)).fetchall())


def keep_exports(database: Connection, exported: Iterable[tuple[str, str]]) -> None:
    with transaction(database):
        database.executemany("INSERT OR IGNORE INTO exports VALUES (?, ?)", exported)
