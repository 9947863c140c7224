"""Small real calls that show whether a model can play its roles."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass

from google.adk.models.llm_request import LlmRequest
from google.genai import types

from arbitre.languages.messages import message
from arbitre.models.guard import Meter
from arbitre.models.registry import Models
from arbitre.models.replies import Reply
from arbitre.models.reply_text import Schema, fault
from arbitre.models.requests import user_turn
from arbitre.models.specs import BUILTIN, Role
from arbitre.models.usage import Failure
from arbitre.trace import Run

_SCHEMA: Schema = {
    "type": "object",
    "properties": {"score": {"type": "integer", "minimum": 1, "maximum": 5}},
    "required": ["score"],
}
_TOKENS = 100


@dataclass(frozen=True)
class Probe:
    model: str
    ability: str
    """`key`, `schema` or `tools`."""
    ok: bool
    detail: str = ""


async def probe(models: Models, roles: Sequence[Role]) -> AsyncIterator[Probe]:
    """Yield the outcome of one call under a schema for each model, and of one with a tool for the assistant's.

    They cannot be one call: most Gemini models take a schema or tools, not both.
    """
    answering: dict[str, bool] = {}
    for role in roles:
        name = models.choice(role).name
        if name == BUILTIN or name.startswith("script:"):
            continue
        if name not in answering:
            reply, failure = await _ask(models, role, _under_a_schema())
            answering[name] = not failure
            yield Probe(name, "key", not failure, failure)
            if not failure:
                wrong = fault(reply.text, _SCHEMA)
                yield Probe(name, "schema", not wrong, wrong or "")
        if role == "assistant" and answering[name]:
            reply, failure = await _ask(models, role, _with_a_tool())
            called = [call.tool for call in reply.calls] == ["rate"]
            yield Probe(name, "tools", called, "" if called else failure or message("models.tool_not_called"))


def _under_a_schema() -> LlmRequest:
    request = _request('Reply with the JSON object {"score": 4}.')
    request.config.response_schema, request.config.response_mime_type = _SCHEMA, "application/json"
    return request


def _with_a_tool() -> LlmRequest:
    request = _request("Call the tool rate with a score of 4.")
    rate = types.FunctionDeclaration(name="rate", description="Records a score.", parameters_json_schema=_SCHEMA)
    request.config.tools = [types.Tool(function_declarations=[rate])]
    return request


def _request(text: str) -> LlmRequest:
    config = types.GenerateContentConfig(system_instruction="Do exactly as asked.", max_output_tokens=_TOKENS)
    return LlmRequest(contents=[user_turn(text)], config=config)


async def _ask(models: Models, role: Role, request: LlmRequest) -> tuple[Reply, str]:
    guard = models.guard(role)
    assert guard is not None
    response = await guard.ask(request, Meter(Run()))
    return (Reply(), response.message) if isinstance(response, Failure) else (Reply.of(response), "")
