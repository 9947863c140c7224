"""A set of declared tools, and single calls to them."""

from collections.abc import Iterable, Iterator

from arbitre import checks
from arbitre.errors import UsageError
from arbitre.languages.messages import message
from arbitre.store import approvals
from arbitre.store.database import StorePath
from arbitre.sync import run_sync
from arbitre.tools.gate import Gate
from arbitre.tools.tool import Call, Tool
from arbitre.trace import Run, TracePath, sink_for


class Toolbox:
    """A set of tools behind the gate."""

    def __init__(self, tools: Iterable[Tool]) -> None:
        self._tools: dict[str, Tool] = {}
        for tool in tools:
            if not isinstance(tool, Tool):
                raise UsageError(message("tools.not_tool", tool=tool))
            if tool.name in self._tools:
                raise UsageError(message("tools.same_name", name=tool.name))
            self._tools[tool.name] = tool

    def __iter__(self) -> Iterator[Tool]:
        return iter(self._tools.values())

    def call(self, name: str, arguments: object, *, trace: TracePath = None, store: StorePath = None) -> Call:
        """Make one call. A sensitive one waits in the store for `approve` or `deny`."""
        return run_sync(self.acall(name, arguments, trace=trace, store=store))

    async def acall(self, name: str, arguments: object, *, trace: TracePath = None, store: StorePath = None) -> Call:
        """Make one call from async code."""
        return await call_once(self, name, arguments, Run(sink_for(trace)), store, approvals.ResumeInfo.of(trace=trace))


async def call_once(
    toolbox: Toolbox, name: object, arguments: object, run: Run, store: StorePath, setup: approvals.ResumeInfo
) -> Call:
    """Make one call, as a run of its own."""
    gate = Gate(toolbox, run)
    run.start("call", checks.VERSION, tools=[tool.declaration for tool in toolbox])
    status, text = "interrupted", ""
    try:
        call = await gate.call(name, arguments)
        if call.status == "pending":
            approvals.hold(approvals.Pending(call.id, run.id, call.tool, call.arguments, setup), store)
        status, text = call.status, call.reason or ""
    finally:
        run.record("end", status=status, text=text)
    return call
