"""Small real runs that show whether a model can play its roles. They send what any run would."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass

from google.adk.models.llm_request import LlmRequest
from google.genai import types

from arbitre.assistant.api import opening
from arbitre.assistant.loop import Assistant
from arbitre.assistant.result import Turn
from arbitre.brief import Brief
from arbitre.languages.messages import message
from arbitre.models.guard import Meter
from arbitre.models.registry import Models
from arbitre.models.replies import Reply
from arbitre.models.reply_text import Schema, fault
from arbitre.models.requests import user_turn
from arbitre.models.specs import BUILTIN, Role
from arbitre.models.usage import Failure
from arbitre.tools.builtin import equip
from arbitre.tools.tool import Call
from arbitre.trace import Run
from arbitre.workshop.api import Workshop

_SCHEMA: Schema = {"type": "object", "properties": {"score": {"type": "integer"}}, "required": ["score"]}
_TOKENS = 100
_BRIEF = Brief(facts="The Nimbus kettle costs £39.", language="en")
_TEXT = "The Nimbus kettle is yours for £39."
_CALL = Call("earlier", "calculate", {"expression": "6 * 7"}, "ok", 42)
_EARLIER = Turn("earlier", "What is 6 * 7?", "en", "That makes 42.", (_CALL,))
"""A server may take a call that it has just made, and refuse one that is rebuilt from the store."""
_QUESTION = "What is 7919 * 6841?"
_MOST_CALLS = 3


@dataclass(frozen=True)
class Probe:
    model: str
    ability: str
    """`key`, `schema`, `critic` or `tools`."""
    ok: bool
    detail: str = ""


async def probe(models: Models, roles: Sequence[Role]) -> AsyncIterator[Probe]:
    """Yield the outcome of a call under a schema for each model, then of the critic's work and of the assistant's."""
    answering: dict[str, bool] = {}
    for role in roles:
        name = models.choice(role).name
        if name == BUILTIN or name.startswith("script:"):
            continue
        if name not in answering:
            reply = await _under_a_schema(models, role)
            answering[name] = isinstance(reply, Reply)
            yield Probe(name, "key", answering[name], "" if isinstance(reply, Reply) else reply.message)
            if isinstance(reply, Reply):
                wrong = fault(reply.text, _SCHEMA)
                yield Probe(name, "schema", not wrong, wrong or "")
        if answering[name] and role in _WORK:
            ability, work = _WORK[role]
            wrong = await work(models)
            yield Probe(name, ability, not wrong, wrong)


async def _under_a_schema(models: Models, role: Role) -> Reply | Failure:
    config = types.GenerateContentConfig(system_instruction="Do exactly as asked.", max_output_tokens=_TOKENS)
    config.response_schema, config.response_mime_type = _SCHEMA, "application/json"
    request = LlmRequest(contents=[user_turn('Reply with the JSON object {"score": 4}.')], config=config)
    guard = models.guard(role)
    assert guard is not None
    response = await guard.ask(request, Meter(Run()))
    return response if isinstance(response, Failure) else Reply.of(response)


async def _proofread(models: Models) -> str:
    """Return why the critic gave no account that can be used. Whether it judges well is for the exam."""
    result = await Workshop(models, max_rounds=1, purpose="proofread").run(_BRIEF, Run(), draft=_TEXT)
    return result.failure.message if result.failure else ""


async def _converse(models: Models) -> str:
    """Return why the assistant did not get through a call and the turn after it."""
    assistant = Assistant(models, equip(None, None, None).toolbox)
    answer = await assistant.answer(opening(_QUESTION, _MOST_CALLS, [_EARLIER]), Run())
    if answer.failure:
        return answer.failure.message
    if not any(call.status == "ok" for call in answer.calls):
        return (answer.calls[-1].reason if answer.calls else None) or message("models.tool_not_called")
    return message("models.no_answer") if answer.status == "exhausted" else ""


_WORK = {"critic": ("critic", _proofread), "assistant": ("tools", _converse)}
