"""The server's conversations: what a question follows, and where each turn stands."""

from dataclasses import dataclass, replace
from sqlite3 import Connection

from arbitre.assistant import fallback, history
from arbitre.assistant.result import Answer, Turn
from arbitre.batch.records import load
from arbitre.store import approvals, turns
from arbitre.store.approvals import Decision
from arbitre.store.turns import StoredTurn
from arbitre.tools.gate import DENIED, INTERRUPTED
from arbitre.tools.tool import Call


@dataclass(frozen=True)
class Exchange:
    turn: StoredTurn
    answer: Answer | None
    decision: Decision | None = None
    """What a person decided of the call that the answer waited for, when no answer has followed from it."""


def exchange(database: Connection, turn: StoredTurn) -> Exchange:
    if turn.answer is None:
        return Exchange(turn, None)
    answer = load(Answer, turn.answer)
    held = next((call for call in answer.calls if call.status == "pending"), None)
    if not held or not (decision := approvals.decision(database, held.id)):
        return Exchange(turn, answer)
    calls = tuple(call_of(decision) if call is held else call for call in answer.calls)
    text = fallback.plainly("failed", calls, answer.language)
    return Exchange(turn, replace(answer, status="failed", text=text, calls=calls), decision)


def call_of(decision: Decision) -> Call:
    """Return the call as it stands. An earlier release kept its status, and not its result."""
    if decision.ended:
        return load(Call, decision.ended)
    call = Call(decision.id, decision.tool, decision.arguments, "error", reason=INTERRUPTED, sensitive=True)
    if decision.fate == "denied":
        return replace(call, status="refused", reason=DENIED, denied=True)
    return call if decision.fate == "unknown" else replace(call, status=decision.fate, reason=None)


def up_to(database: Connection, turn: StoredTurn | None) -> list[Turn]:
    """Return the answered turns that lead to this one, and itself, as they stand now."""
    found: list[Turn] = []
    while turn and len(found) < history.MAX_TURNS:
        if answer := exchange(database, turn).answer:
            found.append(history.turn_of(answer))
        turn = turns.of_run(database, turn.follows) if turn.follows else None
    return found[::-1]
