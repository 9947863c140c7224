"""Telling a damaged store from any other failure, and saying what is lost and what to do. Nothing here writes."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from arbitre.errors import BriefError, FileError
from arbitre.languages.messages import message, shell_words

_MOST_NAMED = 50
_RECORDS = {
    "results": (("result",), "store.losses.results"),
    "verdicts": (("result",), "store.losses.verdicts"),
    "batches": (("layout",), "store.losses.batches"),
    "originals": (("recipe",), "store.losses.batches"),
    "spending": (("ceiling", "spent"), "store.losses.spending"),
    "batch_rows": (("cells", "brief"), "store.losses.rows"),
    "variant_rows": (("cells",), "store.losses.rows"),
    "versions": (("terms", "live", "brief"), "store.losses.versions"),
    "changes": (("link", "change"), "store.losses.changes"),
    "templates": (("keys",), "store.losses.templates"),
    "texts": (("brief", "draft", "result", "change"), "store.losses.texts"),
    "reviews": (("edit",), "store.losses.reviews"),
    "readings": (("reading",), "store.losses.readings"),
    "mendings": (("mending",), "store.losses.mendings"),
    "replaced": (("draft",), "store.losses.replaced"),
    "sign_offs": (("text",), "store.losses.sign_offs"),
    "drawn": (("text",), "store.losses.drawn"),
    "turns": (("answer",), "store.losses.turns"),
    "approvals": (("arguments", "setup", "conversation", "ended"), "store.losses.approvals"),
}
"""For each table, the columns that hold JSON, and what it costs to drop a row."""
_DERIVED = "; DELETE FROM verdicts WHERE key NOT IN (SELECT key FROM results); DELETE FROM standings"
"""What was worked out from a row must go with it."""
_BAD_DATA = (ValueError, LookupError, TypeError, AttributeError)
_BAD_FILE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class DamageError(FileError):
    """Running the command again will not help."""


class _UnreadableError(DamageError):
    def __init__(self, text: str) -> None:
        super().__init__(message("store.damaged_record"))
        self.text = text


@contextmanager
def reading(text: str) -> Iterator[None]:
    """Blame this stored text if the block cannot make a value of it: damage may leave JSON of another shape."""
    try:
        yield
    except (*_BAD_DATA, BriefError):
        raise _UnreadableError(text) from None


@contextmanager
def explained(database: sqlite3.Connection, place: Path) -> Iterator[None]:
    """Search the store once the block has failed as it would on bad data, so that a sound store costs nothing."""
    try:
        yield
    except _UnreadableError as error:
        _require_sound(database, place, error.text)
        raise
    except (sqlite3.Error, *_BAD_DATA) as error:
        if code_of(error) in (None, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT, *_BAD_FILE):
            _require_sound(database, place)
        if code_of(error) in _BAD_FILE:
            raise of_file(place, str(error)) from None
        raise


def code_of(error: Exception) -> int | None:
    """Return SQLite's primary result code, if the error is SQLite's."""
    code = getattr(error, "sqlite_errorcode", None)
    return None if code is None else int(code) & 0xFF


def of_file(place: Path, cause: str) -> DamageError:
    return DamageError(message("store.damaged_file", place=place, cause=cause, name=place.name))


def of_rows(place: Path, table: str, rows: Sequence[int], then: str = "") -> DamageError:
    statement = f"DELETE FROM {table} WHERE rowid IN ({', '.join(map(str, rows))}){then}"
    return DamageError(
        message(
            "store.damaged_rows",
            place=place,
            table=table,
            loss=message(_RECORDS[table][1]),
            command=shell_words("sqlite3", place, statement),
        )
    )


def _require_sound(database: sqlite3.Connection, place: Path, blamed: str | None = None) -> None:
    try:
        # Recent versions of SQLite would take an argument of this function for a table's name.
        if database.execute("SELECT integrity_check != 'ok' FROM pragma_integrity_check LIMIT 1").fetchone()[0]:
            raise of_file(place, message("store.bad_pages"))
        for table, (columns, _) in _RECORDS.items():
            if rows := sorted(set(islice(_unreadable(database, table, columns, blamed), _MOST_NAMED))):
                raise of_rows(place, table, rows, _DERIVED if _columns(database, "verdicts") else "") from None
    except (sqlite3.Error, UnicodeDecodeError) as error:
        # SQLite's message may quote the damaged bytes, and Python then fails to decode it.
        if isinstance(error, UnicodeDecodeError) or code_of(error) in _BAD_FILE:
            raise of_file(place, message("store.not_database")) from None
        raise


def _unreadable(database: sqlite3.Connection, table: str, columns: Sequence[str], blamed: str | None) -> Iterator[int]:
    for column in _columns(database, table).intersection(columns):
        query = f"SELECT rowid, CAST({column} AS BLOB) FROM {table} WHERE {column} IS NOT NULL"
        for row, value in database.execute(query):
            try:
                json.loads(text := value.decode())
            except ValueError:
                yield row
            else:
                if text == blamed:
                    yield row


def _columns(database: sqlite3.Connection, table: str) -> set[str]:
    """Return the columns that the table has. A store that could not be upgraded lacks some of today's."""
    return {name for (name,) in database.execute("SELECT name FROM pragma_table_info(?)", (table,))}
