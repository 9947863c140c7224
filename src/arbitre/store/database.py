"""Opening the store and bringing it to today's format.

Each file under `schema/` is named after the format version that introduced it. A released one never changes.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from arbitre.errors import FileError
from arbitre.languages.messages import message
from arbitre.store import damage, format_1

FORMAT_VERSION = 4

StorePath = str | os.PathLike[str] | None

_SCHEMA = Path(__file__).parent / "schema"
_APPLICATION_ID = 0x41524254  # "ARBT"
_PATIENCE = 30
"""Seconds to wait for another process."""
_IN_USE = "in-use"
"""A file among the locks that says the store had tables: SQLite takes one that was cut to nothing for a new one."""


class _Store(sqlite3.Connection):
    place: Path

    @cached_property
    def turn(self) -> BaseFileLock:
        return lock(self.place, "writer", timeout=_PATIENCE)


def now(precision: str = "seconds") -> str:
    return datetime.now(UTC).isoformat(timespec=precision)


def locate(path: StorePath = None) -> Path:
    return Path(path or os.environ.get("ARBITRE_STORE") or "outputs/store.sqlite")


@contextmanager
def connect(path: StorePath = None) -> Iterator[sqlite3.Connection]:
    """Yield a connection to read from. Every write belongs in a `transaction`."""
    place = locate(path)
    with _explained(place, OSError):
        _create(place)
    with (
        _explained(place, sqlite3.Error),
        closing(sqlite3.connect(place, timeout=_PATIENCE, isolation_level=None, factory=_Store)) as database,
        damage.explained(database, place),
    ):
        database.row_factory, database.place = sqlite3.Row, place
        # With less, a power cut may undo the claim of a call that has run, and it would run twice.
        database.execute("PRAGMA synchronous = EXTRA")
        database.execute("PRAGMA fullfsync = ON")  # On macOS, a plain fsync stops at the disk's cache.
        _migrate(database, place)
        yield database


@contextmanager
def transaction(database: sqlite3.Connection) -> Iterator[None]:
    """Run the block whole or not at all. The write lock is taken first, so that what is read inside stays true.

    Leave no query half read on this connection: SQLite would then fail instead of waiting for another writer.
    """
    assert isinstance(database, _Store)
    # Before SQLite 3.51.3, a commit during another writer's checkpoint can corrupt the file, and SQLite's own lock
    # does not keep the two apart: https://sqlite.org/wal.html#walresetbug
    with _explained(database.place, OSError):
        turn = database.turn.acquire()
    with turn:
        database.execute("BEGIN IMMEDIATE")
        with database:
            yield


def lock(path: StorePath, name: str, *, timeout: float) -> BaseFileLock:
    """Return a lock beside the store, with the store's own mode. The system frees it however a process ends."""
    place = locate(path)
    mode = place.stat().st_mode & 0o666 if place.exists() else 0o600
    _locks(place).mkdir(mode | (mode & 0o444) >> 2, exist_ok=True)  # Whoever may read the folder may enter it.
    return FileLock(_locks(place) / name, timeout=timeout, mode=mode, poll_interval=0.001)


def _locks(place: Path) -> Path:
    return Path(f"{os.path.realpath(place)}.locks")


def _create(place: Path) -> None:
    """Make the file for its owner alone, if there is none. SQLite gives the same mode to those that it adds."""
    if place.exists():
        return
    place.parent.mkdir(0o700, parents=True, exist_ok=True)
    # Closing a file drops this process's SQLite locks on it, so it is opened only while nobody can be writing.
    with lock(place, "writer", timeout=_PATIENCE):
        if not place.exists():
            (_locks(place) / _IN_USE).unlink(missing_ok=True)
            place.touch(0o600)


@contextmanager
def _explained(place: Path, kind: type[Exception]) -> Iterator[None]:
    try:
        yield
    except kind as error:
        if isinstance(error, Timeout) or damage.code_of(error) == sqlite3.SQLITE_BUSY:
            raise FileError(message("store.busy", place=place)) from None
        raise FileError(message("store.unusable", place=place, error=error)) from None


def _migrate(database: sqlite3.Connection, place: Path) -> None:
    if _version(database, place) == FORMAT_VERSION:
        return
    for function in (format_1.with_codes, format_1.with_denials):
        database.create_function(function.__name__, 1, function)
    in_use = _locks(place) / _IN_USE
    with transaction(database):
        version = _version(database, place)
        if not version and in_use.exists():
            raise damage.of_file(place, message("store.emptied"))
        for script in sorted(_SCHEMA.glob("*.sql")):
            if int(script.name.partition("_")[0]) > version:
                for statement in script.read_text(encoding="utf-8").split(";\n"):
                    database.execute(statement)
        database.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
        database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
    with _explained(place, OSError):
        in_use.touch(0o600)


def _version(database: sqlite3.Connection, place: Path) -> int:
    version, application, tables = database.execute(
        "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_master) "
        "FROM pragma_user_version, pragma_application_id"
    ).fetchone()
    if tables and application != _APPLICATION_ID:
        raise FileError(message("store.foreign", place=place))
    if version > FORMAT_VERSION:
        raise FileError(message("store.newer", place=place, version=version, known=FORMAT_VERSION))
    return int(version)
