"""An MCP server over stdio, so that any assistant can have its draft checked. Each call is a run through the gate."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from mcp import MCPError, types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from arbitre.brief import Brief
from arbitre.brief.schema import SCHEMA
from arbitre.checks import Given, check
from arbitre.errors import ArbitreError
from arbitre.serialize import dumps, to_json
from arbitre.tools.builtin import CatalogueSource, equip
from arbitre.tools.tool import Call, Tool
from arbitre.trace import TraceFile, TracePath
from arbitre.verdict import Verdict
from arbitre.version import VERSION

_LONGEST_VERDICT = 1_000_000
_BRIEF = {"type": "object", "properties": SCHEMA["properties"], "required": ["facts"]}
_ANY_BRIEF: dict[str, object] = _BRIEF | {"properties": {key: {} for key in SCHEMA["properties"]}}
"""What the gate enforces. `Brief` then takes looser spellings than clients are shown, and explains a wrong value."""
_FIELD_TEXT = {"anyOf": [{"type": "string"}, {"type": "array", "items": {"type": "string"}}]}
_TEXT = {
    "anyOf": [{"type": "string"}, {"type": "object", "additionalProperties": _FIELD_TEXT}],
    "description": "The draft. If the brief has fields, an object with the text of each.",
}
_TEXT_AND_BRIEF = {"type": "object", "properties": {"text": _TEXT, "brief": _ANY_BRIEF}, "required": ["text", "brief"]}
_LONGEST_RUN = 3600
"""In seconds. Each attempt to reach the model has its own, shorter, deadline."""


def build(catalogue: CatalogueSource, trace: TracePath, model: str | None = None) -> Server[Any]:
    """Return the SDK's low-level server, which leaves every call, valid or not, to the gate."""
    paid = _model_tools(model, trace) if model else []
    toolbox = equip(catalogue, [_check_tool(), *paid], trace).toolbox
    if trace is not None:
        # A client may start us in a folder that cannot be written to. Say so now, and not at each call.
        TraceFile(trace).append([])
    harmless = types.ToolAnnotations(read_only_hint=True, open_world_hint=False)
    outgoing = types.ToolAnnotations(read_only_hint=True, open_world_hint=True)

    async def list_tools(context: object, params: object) -> types.ListToolsResult:
        offered = [
            types.Tool(
                name=tool.name,
                description=tool.description,
                input_schema=_typed(tool),
                annotations=outgoing if tool in paid else harmless,
            )
            for tool in toolbox
        ]
        return types.ListToolsResult(tools=offered)

    async def call_tool(context: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            call = await toolbox.acall(params.name, params.arguments or {}, trace=trace)
        except ArbitreError as error:
            raise MCPError(types.INTERNAL_ERROR, str(error)) from None
        if all(tool.name != params.name for tool in toolbox):
            raise MCPError(types.INVALID_PARAMS, str(call.reason))
        return _reply(call)

    return Server("arbitre", version=VERSION, on_list_tools=list_tools, on_call_tool=call_tool)


async def serve(server: Server[Any]) -> None:
    async with stdio_server() as (reading, writing):
        await server.run(reading, writing, server.create_initialization_options())


def _typed(tool: Tool) -> dict[str, Any]:
    """Return the schema that clients are shown. Some send an argument that has no type as a string."""
    arguments = {name: _BRIEF if one == _ANY_BRIEF else one for name, one in tool.schema["properties"].items()}
    return {**tool.schema, "properties": arguments}


def _check_tool() -> Tool:
    def checked(text: Given, brief: Mapping[str, object]) -> Verdict:
        return check(text, Brief(**brief))

    return Tool(
        "check",
        checked,
        _TEXT_AND_BRIEF,
        "Hold a draft against its brief, by rule and with no model: figures, references, claims, length, mandatory "
        "and forbidden terms. Correct each finding whose severity is error, then check again. "
        "Passing means that nothing the checks can see contradicts or exceeds the brief, not that the text is true.",
        max_result=_LONGEST_VERDICT,
    )


def _model_tools(model: str, trace: TracePath) -> list[Tool]:
    from arbitre.workshop.api import aproofread, awrite

    async def proofread(text: Given, brief: Mapping[str, object]) -> Verdict:
        return await aproofread(text, Brief(**brief), model=model, trace=trace)

    async def write(brief: Mapping[str, object], draft: Given | None = None) -> dict[str, object]:
        result = await awrite(Brief(**brief), draft=draft, model=model, trace=trace)
        # Every earlier draft would fill the client's context. They are in the trace.
        return {key: value for key, value in vars(result).items() if key != "history"}

    paid = partial(Tool, timeout=_LONGEST_RUN, max_result=_LONGEST_VERDICT)
    return [
        paid(
            "proofread",
            proofread,
            _TEXT_AND_BRIEF,
            "Run check and then, if it passes, have a model hold each sentence against the facts. "
            "This also finds invented features and contradictions in other words. It makes a paid call.",
        ),
        paid(
            "write",
            write,
            {"type": "object", "properties": {"brief": _ANY_BRIEF, "draft": _TEXT}, "required": ["brief"]},
            "Have a model write a text from a brief, or mend the draft that is given, and have it judged. "
            "Only a result whose status is accepted is fit to publish. It makes paid calls.",
        ),
    ]


def _reply(call: Call) -> types.CallToolResult:
    if call.status != "ok":
        return types.CallToolResult(content=[types.TextContent(text=f"{call.status}: {call.reason}")], is_error=True)
    result = to_json(call.result)
    # Clients of earlier protocol versions take only an object as structured content.
    structured = result if isinstance(result, dict) else {"result": result}
    texts = [result if isinstance(result, str) else dumps(result)]
    if call.notes:
        texts.append(dumps(call.notes))
    return types.CallToolResult(
        content=[types.TextContent(text=text) for text in texts],
        structured_content=structured,
        is_error=bool(structured.get("failure")),  # The model failed, and the result keeps any draft that was paid for.
    )
