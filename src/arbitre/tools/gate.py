"""The gate, for the length of one run: each attempt is counted, admitted or refused, and recorded."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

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
        return self._hold(call) if self._tools[call.tool].sensitive else await self._run_tool(call)

    def admit(self, name: object, arguments: object, schemas: Mapping[str, Schema]) -> Call:
        """Return the attempt as a refused call, or as one that may be given to `start`."""
        if self._max_calls is not None and len(self._calls) >= self._max_calls:
            return self.refuse(name, arguments, LIMIT_REACHED.format(self._max_calls))
        if reason := validation.refusal(name, arguments, schemas):
            return self.refuse(name, arguments, reason)
        return Call(new_id(), str(name), validation.recordable(arguments), "pending")

    def start(self, call: Call) -> None:
        """Count and record a call before it runs, so that calls made side by side cannot overdraw the budget."""
        self._calls[call.id] = replace(call, status="error", reason=INTERRUPTED)
        self._run.record("call", id=call.id, tool=call.tool, arguments=call.arguments, status="started")

    def refuse(self, name: object, arguments: object, reason: str) -> Call:
        """Count and record an attempt that runs nothing."""
        shown = name if isinstance(name, str) else dumps(validation.recordable(name))
        call = Call(new_id(), shown[:_LONGEST_NAME], validation.recordable(arguments), "refused", reason=redact(reason))
        return self.settle(call)

    async def decide(self, *, approved: bool) -> Call:
        """Run the pending call or refuse it. The caller has claimed it in the store first."""
        call = self.pending
        assert call is not None
        self._run.record("approval", id=call.id, decision="approved" if approved else "denied")
        if not approved:
            return self.settle(replace(call, status="refused", reason=DENIED, denied=True))
        reason = validation.refusal(call.tool, call.arguments, self._schemas)
        return self.settle(replace(call, status="refused", reason=reason)) if reason else await self._run_tool(call)

    def _hold(self, call: Call) -> Call:
        if self.pending:
            return self.refuse(call.tool, call.arguments, "Another call awaits approval. Ask again once it is settled.")
        if any(_is_settled(one) and (one.tool, one.arguments) == (call.tool, call.arguments) for one in self.calls):
            return self.refuse(call.tool, call.arguments, "A person has already settled this very call.")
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
        self._run.record("tool", id=call.id, tool=call.tool, arguments=call.arguments, status=call.status, **outcome)
        return call


def report(call: Call) -> dict[str, Json]:
    """Return what the model is told of a call."""
    if call.status == "ok":
        return {"status": "ok", "result": to_json(call.result)}
    return {"status": call.status, "reason": call.reason}


def _is_settled(call: Call) -> bool:
    return call.status in ("ok", "error") or call.denied
