"""A request in plain values: what the trace records, a replay compares and a local model reads."""

from collections.abc import Iterator
from dataclasses import dataclass

from google.adk.models.llm_request import LlmRequest
from google.genai import types

from arbitre.models.replies import arguments_of
from arbitre.serialize import Json, dumps, to_json


@dataclass(frozen=True)
class Prompt:
    system: str
    messages: tuple[dict[str, Json], ...]
    """One a part: `from`, then `text`, or `tool` with its `arguments` or its `result`."""
    offered: tuple[str, ...]
    """The names of the tools that the model is told of."""

    @classmethod
    def of(cls, request: LlmRequest) -> "Prompt":
        return cls(
            system=str(request.config.system_instruction or ""),
            messages=tuple(
                _message(content.role or "user", part)
                for content in request.contents
                for part in content.parts or []
                if not part.thought and (part.text or part.function_call or part.function_response)
            ),
            offered=tuple(declaration.name or "" for declaration in declarations(request)),
        )


def declarations(request: LlmRequest) -> list[types.FunctionDeclaration]:
    tools = [tool for tool in request.config.tools or [] if isinstance(tool, types.Tool)]
    return [declaration for tool in tools for declaration in tool.function_declarations or []]


def function_tools(request: LlmRequest) -> list[Json]:
    """Return the tools in the form that chat templates read."""
    functions: list[Json] = [
        {
            "name": tool.name,
            "description": tool.description or "",
            "parameters": tool.parameters_json_schema or {"type": "object", "properties": {}},
        }
        for tool in declarations(request)
    ]
    return [{"type": "function", "function": function} for function in functions]


def billed_texts(request: LlmRequest, prompt: Prompt) -> Iterator[str]:
    """Yield all that a provider may count as the prompt: the turns, the schema and the tools."""
    yield prompt.system
    yield from (str(message["text"]) if "text" in message else dumps(message) for message in prompt.messages)
    yield dumps(request.config.response_schema)
    yield from (declaration.model_dump_json(exclude_none=True) for declaration in declarations(request))


def user_turn(text: str) -> types.Content:
    return types.Content(role="user", parts=[types.Part(text=text)])


def add_user_text(request: LlmRequest, text: str) -> None:
    """Add to the user's last turn: some chat templates refuse two of those in a row."""
    parts = [*(request.contents[-1].parts or []), types.Part(text=text)]
    request.contents[-1] = types.Content(role="user", parts=parts)


def _message(role: str, part: types.Part) -> dict[str, Json]:
    if call := part.function_call:
        return {"from": role, "tool": call.name or "", "arguments": arguments_of(call.args)}
    if result := part.function_response:
        return {"from": "tool", "tool": result.name or "", "result": to_json(result.response)}
    return {"from": role, "text": part.text}
