"""The file that each batch comes from, and which of its rows differ from the file before."""

import zlib
from collections.abc import Collection
from sqlite3 import Connection

from arbitre.serialize import dumps
from arbitre.store.database import transaction

_NEW_VERSION = (
    "UPDATE spending SET spent = '{}' WHERE batch = :batch",
    "DELETE FROM news WHERE batch = :batch",
    # A batch's first file is news only where it follows another batch's.
    "WITH earlier AS (SELECT key FROM batch_rows WHERE batch = :batch AND key NOT NULL) "
    "INSERT INTO news SELECT :batch, number, NULL FROM staged WHERE key NOT NULL "
    "AND (key NOT IN (SELECT key FROM results) OR (key NOT IN earlier AND EXISTS (SELECT 1 FROM earlier))) "
    "AND EXISTS (SELECT 1 FROM earlier UNION ALL SELECT 1 FROM staged WHERE link NOT NULL)",
)


def keep(database: Connection, batch: str, fingerprint: str, recipe: str, packed: bytes | None) -> None:
    """Keep the batch's file. This belongs in `results.replace_batch`, while its old rows and its new are both there."""
    if batch not in with_fingerprint(database, fingerprint):
        for statement in _NEW_VERSION:
            database.execute(statement, {"batch": batch})
    database.execute("REPLACE INTO originals VALUES (?, ?, ?, ?)", (batch, fingerprint, recipe, packed))


def with_fingerprint(database: Connection, fingerprint: str) -> list[str]:
    return [batch for (batch,) in database.execute("SELECT batch FROM originals WHERE fingerprint = ?", (fingerprint,))]


def recipe(database: Connection, batch: str) -> str | None:
    found = database.execute("SELECT recipe FROM originals WHERE batch = ?", (batch,)).fetchone()
    return found[0] if found else None


def content(database: Connection, batch: str) -> bytes | None:
    """Return the file, unless it was too large to keep or has been damaged."""
    found = database.execute("SELECT content FROM originals WHERE batch = ? AND content NOT NULL", (batch,)).fetchone()
    try:
        return zlib.decompress(found[0]) if found else None
    except zlib.error:
        return None


def holding(database: Connection, items: Collection[str]) -> list[str]:
    """Return the batches that have had most of these items, the latest first."""
    query = (
        "SELECT batch FROM versions JOIN originals USING (batch) WHERE item IN (SELECT value FROM json_each(?)) "
        "GROUP BY batch HAVING count(DISTINCT item) * 2 > ? ORDER BY max(originals.rowid) DESC"
    )
    return [batch for (batch,) in database.execute(query, (dumps(list(items)), len(items)))]


def settle_news(database: Connection, batch: str) -> None:
    """Give each changed row its kind, so that a list need not read every change."""
    kind = (
        "SELECT json_extract(change, '$.kind') FROM batch_rows JOIN changes USING (key) "
        "WHERE batch = news.batch AND number = news.number"
    )
    with transaction(database):
        database.execute(f"UPDATE news SET kind = coalesce(({kind}), 'new') WHERE batch = ? AND kind IS NULL", (batch,))


def count_news(database: Connection, batch: str) -> dict[str | None, int]:
    query = "SELECT kind, count(*) FROM news WHERE batch = ? GROUP BY kind"
    return dict(map(tuple, database.execute(query, (batch,))))


def news(database: Connection, batch: str) -> dict[int, str]:
    """Return the kind of change of each row whose text is not simply kept."""
    query = "SELECT number, kind FROM news WHERE batch = ? AND kind != 'kept'"
    return dict(map(tuple, database.execute(query, (batch,))))
