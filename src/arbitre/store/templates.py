"""The templates that people saved on the page."""

import json
from collections.abc import Mapping
from sqlite3 import Connection

from arbitre.serialize import dumps
from arbitre.store.database import transaction


def names(database: Connection) -> list[str]:
    return [name for (name,) in database.execute("SELECT name FROM templates ORDER BY name COLLATE NOCASE")]


def find(database: Connection, name: str) -> dict[str, object] | None:
    found = database.execute("SELECT keys FROM templates WHERE name = ?", (name,)).fetchone()
    return json.loads(found[0]) if found else None


def keep(database: Connection, name: str, keys: Mapping[str, object], *, replacing: bool) -> bool:
    """Return whether the template was kept. It is not if another has that name, unless `replacing`."""
    query = (
        "INSERT INTO templates VALUES (?, ?) ON CONFLICT DO UPDATE SET keys = excluded.keys "
        "WHERE ? OR keys = excluded.keys"
    )
    with transaction(database):
        return bool(database.execute(query, (name, dumps(keys), replacing)).rowcount)


def delete(database: Connection, name: str) -> None:
    with transaction(database):
        database.execute("DELETE FROM templates WHERE name = ?", (name,))
