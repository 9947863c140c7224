"""The conversations held with the server. A question is kept before it is answered, so that none is lost."""

from dataclasses import dataclass
from sqlite3 import Connection

from arbitre.secrets import redact
from arbitre.serialize import dumps, encodable
from arbitre.store.database import now, transaction

_BY_RUN = "(SELECT turn FROM turn_runs WHERE run = ?)"


@dataclass(frozen=True)
class StoredTurn:
    id: str
    conversation: str
    follows: str | None
    question: str
    asked_at: str
    answer: str | None


def add(database: Connection, turn: str, conversation: str, follows: str | None, question: str) -> None:
    """Keep a question. Until it has a run, its own id stands for one."""
    with transaction(database):
        database.execute(
            "INSERT OR IGNORE INTO turns VALUES (?, ?, ?, ?, ?, NULL)",
            (turn, conversation, follows, redact(question), now()),
        )
        database.execute("INSERT OR IGNORE INTO turn_runs VALUES (?, ?)", (turn, turn))


def answered(database: Connection, before: str, run: str, answer: object) -> None:
    """Give the answer of `run` to the turn that the run `before` belongs to, if it is kept here."""
    with transaction(database):
        database.execute(f"UPDATE turns SET answer = ? WHERE id = {_BY_RUN}", (redact(dumps(answer)), before))
        database.execute("INSERT INTO turn_runs SELECT ?, turn FROM turn_runs WHERE run = ?", (run, before))


def of_run(database: Connection, run: str) -> StoredTurn | None:
    row = database.execute(f"SELECT * FROM turns WHERE id = {_BY_RUN}", (encodable(run),)).fetchone()
    return StoredTurn(*row) if row else None


def of_conversation(database: Connection, conversation: str) -> list[StoredTurn]:
    rows = database.execute("SELECT * FROM turns WHERE conversation = ? ORDER BY rowid", (conversation,))
    return [StoredTurn(*row) for row in rows]


def openings(database: Connection, *, limit: int, offset: int) -> list[StoredTurn]:
    """Return the first turn of each conversation, starting with the one that was last added to."""
    rows = database.execute(
        "SELECT turns.* FROM (SELECT min(rowid) AS first, max(rowid) AS last FROM turns GROUP BY conversation "
        "ORDER BY last DESC LIMIT ? OFFSET ?) JOIN turns ON turns.rowid = first ORDER BY last DESC",
        (limit, offset),
    )
    return [StoredTurn(*row) for row in rows]
