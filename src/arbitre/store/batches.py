"""What people do to a batch as a whole: name it, limit it, search it and delete it."""

from collections.abc import Iterator
from sqlite3 import Connection
from typing import Literal, NamedTuple

from arbitre.store.database import transaction

_USES = """
WITH own AS (SELECT batch, key FROM batch_rows UNION SELECT batch, key FROM versions),
uses AS (
    SELECT batch, key FROM own
    UNION SELECT batch, json_extract(coalesce(link, change), '$.previous') FROM own JOIN changes USING (key)
    UNION SELECT batch, json_extract(link, '$.known') FROM own JOIN changes USING (key)
)
SELECT key FROM uses WHERE key NOT NULL GROUP BY key HAVING min(batch = :batch)
"""
"""The keys that no other batch has, has had, or works out a text from."""
_OWNED = (
    "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c "
    "WHERE t.type = 'table' AND c.name IN ('batch', 'key', 'subject')"
)
"""Each table that files something under a batch or a text, and the column that says which."""


class Loss(NamedTuple):
    """How many of a batch's rows have what would go with it."""

    texts: int
    reviewed: int
    signed: int


def rename(database: Connection, batch: str, title: str | None) -> None:
    with transaction(database):
        database.execute("UPDATE batches SET title = ? WHERE id = ?", (title, batch))


def spending(database: Connection, batch: str) -> tuple[str, str]:
    """Return the batch's ceiling and what it has spent, as JSON."""
    found = database.execute("SELECT ceiling, spent FROM spending WHERE batch = ?", (batch,)).fetchone()
    return tuple(found) if found else ("{}", "{}")


def keep_spending(database: Connection, batch: str, column: Literal["ceiling", "spent"], amount: str) -> None:
    update = f"ON CONFLICT DO UPDATE SET {column} = excluded.{column}"
    database.execute(f"INSERT INTO spending (batch, {column}) VALUES (?, ?) {update}", (batch, amount))


def words(database: Connection, batch: str) -> Iterator[tuple[int, str]]:
    """Yield each row's number with its cells and its text, then the same number with the cells of each variant."""
    cells = "(SELECT group_concat(value, ' ') FROM json_each(cells, '$.cells'))"
    edit = "(SELECT group_concat(atom, ' ') FROM json_tree(edit))"
    query = (
        f"SELECT number, {cells} || ' ' || coalesce({edit}, json_extract(result, '$.text'), '') FROM batch_rows "
        "LEFT JOIN results USING (key) LEFT JOIN reviews ON subject = key WHERE batch = :batch "
        f"UNION ALL SELECT lead, {cells} FROM variant_rows WHERE batch = :batch"
    )
    return ((number, text) for number, text in database.execute(query, {"batch": batch}))


def loss(database: Connection, batch: str) -> Loss:
    query = (
        "SELECT count(*), count(subject), count(nullif(key IN (SELECT subject FROM sign_offs), 0)) "
        "FROM batch_rows JOIN results USING (key) LEFT JOIN reviews ON subject = key "
        f"WHERE batch = :batch AND key IN ({_USES})"
    )
    return Loss(*database.execute(query, {"batch": batch}).fetchone())


def delete(database: Connection, batch: str) -> None:
    """Delete the batch, with each result and review that is its alone."""
    with transaction(database):
        database.execute(f"CREATE TEMP TABLE lost AS {_USES}", {"batch": batch})
        for table, column in database.execute(_OWNED).fetchall():
            owned = "batch = :batch" if column == "batch" else f"{column} IN lost"
            database.execute(f"DELETE FROM {table} WHERE {owned}", {"batch": batch})
        database.execute("DELETE FROM batches WHERE id = ?", (batch,))
        database.execute("DROP TABLE lost")
