"""The gate, for the length of one run: each attempt is counted, admitted or refused, and recorded."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, replace
from itertools import takewhile
from typing import Any

from arbitre.secrets import redact
from arbitre.serialize import Json, dumps, to_json
from arbitre.store import approvals
from arbitre.tools import executor, validation
from arbitre.tools.tool import Call, Tool
from arbitre.tools.validation import Schema
from arbitre.trace.events import Run, new_id

LIMIT_REACHED = "The limit of {} calls is reached."
DENIED = "A person denied this call. Do not ask for it again."
INTERRUPTED = "Interrupted: the outcome is unknown."
_REPEATED = "You have already made this very call. This is its result again: answer from it."
_SETTLED = "A person has already settled this very call."
_LONGEST_NAME = 200


class Gate:
    """`earlier` are the calls of the run that this one resumes: they count against the same budget."""

    def __init__(
        self, tools: Iterable[Tool], run: Run, *, max_calls: int | None = None, earlier: Iterable[Call] = ()
    ) -> None:
        self._calls = {call.id: call for call in earlier}
        self._tools = {tool.name: tool for tool in tools}
        self._schemas = {name: tool.schema for name, tool in self._tools.items()}
        self._run = run
        self._max_calls = max_calls

    @property
    def calls(self) -> list[Call]:
        """Return every attempt as it stands, in the order that they were made."""
        return list(self._calls.values())

    @property
    def pending(self) -> Call | None:
        """Return the call that waits for a person. A run has at most one."""
        return next((call for call in self.calls if call.status == "pending"), None)

    @property
    def exhausted(self) -> bool:
        """Return whether an attempt was made past the budget."""
        return self._max_calls is not None and len(self._calls) > self._max_calls

    async def call(self, name: object, arguments: object) -> Call:
        call = self.admit(name, arguments, self._schemas)
        if call.status == "refused":
            return call
        if call.sensitive:
            return self._hold(call)
        if same := self._same_as(call):
            return self.settle(replace(same, id=call.id, repeats=same.repeats or same.id))
        return await self._run_tool(call)

    def admit(self, name: object, arguments: object, schemas: Mapping[str, Schema]) -> Call:
        """Return the attempt as a refused call, or as one that may be given to `start`."""
        if self._max_calls is not None and len(self._calls) >= self._max_calls:
            return self.refuse(name, arguments, LIMIT_REACHED.format(self._max_calls))
        if reason := validation.refusal(name, arguments, schemas):
            return self.refuse(name, arguments, reason)
        return Call(
            new_id(), str(name), validation.recordable(arguments), "pending", sensitive=self._is_sensitive(str(name))
        )

    def start(self, call: Call) -> None:
        """Count and record a call before it runs, so that calls made side by side cannot overdraw the budget."""
        self._calls[call.id] = replace(call, status="error", reason=INTERRUPTED)
        self._run.record("call", id=call.id, tool=call.tool, arguments=call.arguments, status="started")

    def refuse(self, name: object, arguments: object, reason: str) -> Call:
        """Count and record an attempt that runs nothing."""
        shown = name if isinstance(name, str) else dumps(validation.recordable(name))
        call = Call(new_id(), shown[:_LONGEST_NAME], validation.recordable(arguments), "refused", reason=redact(reason))
        return self.settle(replace(call, sensitive=self._is_sensitive(shown)))

    async def decide(self, *, approved: bool) -> Call:
        """Run the pending call or refuse it. The caller has claimed it in the store first."""
        call = self.pending
        assert call is not None
        self._run.record("approval", id=call.id, decision="approved" if approved else "denied")
        if not approved:
            return self.settle(replace(call, status="refused", reason=DENIED, denied=True))
        reason = validation.refusal(call.tool, call.arguments, self._schemas)
        return self.settle(replace(call, status="refused", reason=reason)) if reason else await self._run_tool(call)

    def _is_sensitive(self, name: str) -> bool:
        return name in self._tools and self._tools[name].sensitive

    def _same_as(self, call: Call) -> Call | None:
        """Return an identical call's success, unless a sensitive tool has run since and may have changed things."""
        since = takewhile(lambda one: not (one.sensitive and _is_settled(one)), reversed(self.calls))
        return next((one for one in since if one.status == "ok" and _is_same(one, call)), None)

    def _hold(self, call: Call) -> Call:
        if self.pending:
            return self.refuse(call.tool, call.arguments, "Another call awaits approval. Ask again once it is settled.")
        if same := next((one for one in self.calls if _is_settled(one) and _is_same(one, call)), None):
            return self.settle(replace(call, status="refused", reason=_SETTLED, repeats=same.id))
        held = replace(
            call, id=approvals.fingerprint(self._run.id, call.tool, call.arguments), reason="Awaiting approval."
        )
        return self.settle(held)

    async def _run_tool(self, call: Call) -> Call:
        self.start(call)
        return self.settle(await executor.outcome(self._tools[call.tool], call))

    def settle(self, call: Call) -> Call:
        """Record a call's outcome, and return the call."""
        self._calls[call.id] = call
        outcome = {"result": call.result} if call.status == "ok" else {"reason": call.reason}
        outcome |= {key: value for key, value in (("notes", call.notes), ("repeats", call.repeats)) if value}
        self._run.record("tool", id=call.id, tool=call.tool, arguments=call.arguments, status=call.status, **outcome)
        return call


def report(call: Call) -> dict[str, Json]:
    """Return what the model is told of a call."""
    if call.status == "ok":
        notes = {key: to_json(note) for key, note in call.notes.items()} | ({"note": _REPEATED} if call.repeats else {})
        return {"status": "ok", "result": to_json(call.result), **notes}
    return {"status": call.status, "reason": call.reason}


def calls_of(events: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """Return the fields of each call as a run's events leave it. The first is its `start`."""
    sensitive = [tool["name"] for tool in events[0].get("tools", ()) if tool["sensitive"]]
    denied = {event["id"] for event in events if event.get("decision") == "denied"}
    calls = {call["id"]: call for call in events[0].get("calls", ())}
    for event in (event for event in events if event["event"] == "tool"):
        given = {one.name: event[one.name] for one in fields(Call) if one.name in event}
        calls[event["id"]] = given | {"denied": event["id"] in denied, "sensitive": event["tool"] in sensitive}
    return list(calls.values())


def _is_settled(call: Call) -> bool:
    return call.status in ("ok", "error") or call.denied


def _is_same(one: Call, other: Call) -> bool:
    return (one.tool, one.arguments) == (other.tool, other.arguments)
