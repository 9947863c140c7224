"""The gate as a plugin, in front of the user's own ADK tools."""

from dataclasses import dataclass, field, replace
from typing import Any

from google.adk import Context
from google.adk.agents.invocation_context import InvocationContext
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from google.adk.plugins.base_plugin import BasePlugin
from google.adk.tools.base_tool import BaseTool
from google.genai import types
from pydantic import ValidationError

from arbitre import checks
from arbitre.adk.toolset import GatedTool
from arbitre.errors import UsageError
from arbitre.languages.messages import message
from arbitre.models.replies import Reply
from arbitre.models.requests import declarations
from arbitre.secrets import redact
from arbitre.tools import validation
from arbitre.tools.gate import LIMIT_REACHED, Gate, report
from arbitre.tools.tool import Call, CallStatus
from arbitre.trace import Run, TracePath, sink_for

_Arguments = dict[str, Any]


@dataclass
class _Invocation:
    run: Run
    gate: Gate
    schemas: dict[str, dict[str, validation.Schema]] = field(default_factory=dict)
    """The schemas that the model was last told of, by agent and then by tool."""
    declared: dict[str, validation.Schema] = field(default_factory=dict)
    """What the trace was last told of."""
    running: dict[str | None, Call] = field(default_factory=dict)

    def settle(self, context: Context, status: CallStatus, result: object = None, reason: str | None = None) -> None:
        if call := self.running.pop(context.function_call_id, None):
            self.gate.settle(replace(call, status=status, result=result, reason=reason))


class GatePlugin(BasePlugin):
    """An ADK plugin that lets a tool run only if it was declared and the arguments fit its schema exactly."""

    def __init__(self, *, max_calls: int = 8, trace: TracePath = None, name: str = "arbitre_gate") -> None:
        if max_calls < 1:
            raise UsageError(message("tools.too_few_calls", max_calls=max_calls))
        super().__init__(name)
        self._max_calls = max_calls
        self._sink = sink_for(trace)
        self._invocations: dict[str, _Invocation] = {}

    async def before_run_callback(self, *, invocation_context: InvocationContext) -> None:
        self._of(invocation_context)

    async def before_model_callback(self, *, callback_context: Context, llm_request: LlmRequest) -> LlmResponse | None:
        invocation = self._of(callback_context)
        invocation.schemas[callback_context.agent_name] = {
            declaration.name or "": _schema(declaration) for declaration in declarations(llm_request)
        }
        # Refusals alone would not stop a model that keeps asking.
        return Reply(LIMIT_REACHED.format(self._max_calls)).response() if invocation.gate.exhausted else None

    async def after_model_callback(self, *, callback_context: Context, llm_response: LlmResponse) -> LlmResponse | None:
        reply = Reply.of(llm_response)
        if reply.finish == "MALFORMED_FUNCTION_CALL":
            return self._give_up(callback_context, [("", reply.detail)], "The call was malformed.")
        if reply.calls and reply.finish != "STOP":
            calls: list[tuple[str, object]] = [(call.tool, call.arguments) for call in reply.calls]
            return self._give_up(callback_context, calls, "The reply that held the call was cut or blocked.")
        return None

    async def on_model_error_callback(
        self, *, callback_context: Context, llm_request: LlmRequest, error: Exception
    ) -> LlmResponse | None:
        """Refuse arguments that are no object. They make the client raise, before any tool's hook is called."""
        faults = error.errors() if isinstance(error, ValidationError) else []
        calls: list[tuple[str, object]] = [("", fault["input"]) for fault in faults if "args" in fault["loc"]]
        return self._give_up(callback_context, calls, "The arguments must be a JSON object.") if calls else None

    async def before_tool_callback(
        self, *, tool: BaseTool, tool_args: _Arguments, tool_context: Context
    ) -> _Arguments | None:
        invocation = self._of(tool_context)
        schemas = invocation.schemas.get(tool_context.agent_name) or self._resumed(tool, tool_context)
        call = invocation.gate.admit(tool.name, tool_args, schemas)
        if call.status == "refused":
            return report(call)
        if invocation.declared.get(tool.name) != schemas[tool.name]:
            invocation.declared[tool.name] = schemas[tool.name]
            invocation.run.record(
                "declare", tools=[{"name": tool.name, "schema": schemas[tool.name], "sensitive": False}]
            )
        invocation.running[tool_context.function_call_id] = call
        invocation.gate.start(call)
        return None

    async def on_tool_error_callback(
        self, *, tool: BaseTool, tool_args: _Arguments, tool_context: Context, error: Exception
    ) -> _Arguments:
        reason = redact(f"{type(error).__name__}: {error}")
        self._of(tool_context).settle(tool_context, status="error", reason=reason)
        return {"status": "error", "reason": reason}

    async def after_tool_callback(
        self, *, tool: BaseTool, tool_args: _Arguments, tool_context: Context, result: _Arguments
    ) -> None:
        if tool_context.function_call_id in tool_context.actions.requested_tool_confirmations:
            self._of(tool_context).settle(tool_context, status="error", reason="ADK holds it for confirmation.")
        elif isinstance(tool, GatedTool) and result.get("status") == "error":
            self._of(tool_context).settle(tool_context, status="error", reason=result["reason"])
        else:
            self._of(tool_context).settle(tool_context, status="ok", result=validation.recordable(result))

    async def after_run_callback(self, *, invocation_context: InvocationContext) -> None:
        self._end(invocation_context, "done")

    async def on_run_error_callback(self, *, invocation_context: InvocationContext, error: Exception) -> None:
        self._end(invocation_context, "interrupted")

    def _of(self, context: Context | InvocationContext) -> _Invocation:
        if context.invocation_id not in self._invocations:
            run = Run(self._sink)
            run.start("adk", checks.VERSION, tools=[], max_calls=self._max_calls)
            self._invocations[context.invocation_id] = _Invocation(run, Gate((), run, max_calls=self._max_calls))
        return self._invocations[context.invocation_id]

    def _resumed(self, tool: BaseTool, context: Context) -> dict[str, validation.Schema]:
        """Return the schema for a call that a person has just confirmed. It runs before any request declares one."""
        declaration = tool._get_declaration() if context.tool_confirmation else None
        return {tool.name: _schema(declaration)} if declaration else {}

    def _give_up(self, context: Context, calls: list[tuple[str, object]], reason: str) -> LlmResponse:
        for name, arguments in calls:
            self._of(context).gate.refuse(name, arguments, reason)
        return Reply(f"A tool call was refused. {reason}").response()

    def _end(self, context: InvocationContext, status: str) -> None:
        if invocation := self._invocations.pop(context.invocation_id, None):
            invocation.run.record("end", status="interrupted" if invocation.running else status)


def _schema(declaration: types.FunctionDeclaration) -> validation.Schema:
    schema = declaration.parameters_json_schema
    if schema is None and declaration.parameters:
        schema = declaration.parameters.json_schema.model_dump(mode="json", by_alias=True, exclude_none=True)
    return validation.checked(schema or {"type": "object"}, name=declaration.name or "")
