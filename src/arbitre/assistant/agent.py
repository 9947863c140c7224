"""The ADK agent. ADK is told of the tools but holds none of their functions: every call it makes ends at the gate."""

import asyncio
from collections.abc import Iterable, Sequence
from typing import Any

from google.adk.agents import LlmAgent
from google.adk.agents.callback_context import CallbackContext
from google.adk.models.base_llm import BaseLlm
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from google.adk.runners import Runner
from google.adk.tools.base_tool import BaseTool
from google.adk.tools.tool_context import ToolContext
from google.adk.utils.content_utils import SKIP_THOUGHT_SIGNATURE_VALIDATOR
from google.genai import types

from arbitre.languages import say
from arbitre.models.replies import Reply, arguments_of, carried
from arbitre.models.requests import user_turn
from arbitre.models.runner import Sessions, run_to_end
from arbitre.serialize import Json, to_json
from arbitre.tools.gate import Gate
from arbitre.tools.tool import Call, Tool

_STOPPED = "(stopped by the gate)"


class Agent:
    """One conversation with a model."""

    def __init__(self, llm: BaseLlm, tools: Iterable[Tool], gate: Gate, language: str, max_calls: int) -> None:
        self._gate = gate
        self._language = language
        # Each reply but the last spends an attempt, so the gate stops a run before ADK has to.
        self._max_model_calls = max_calls + 2
        self._one_at_a_time = asyncio.Lock()
        self._opening: list[types.Content] = []
        self._said: list[types.Content] = []
        self._text: str | None = None
        agent = LlmAgent(
            name="assistant",
            model=llm,
            tools=[_Declared(tool) for tool in tools],
            before_model_callback=self._before_model,
            after_model_callback=self._after_model,
            before_tool_callback=self._before_tool,
        )
        self._runner = Runner(app_name="arbitre", agent=agent, session_service=Sessions())

    async def ask(self, question: str) -> str | None:
        """The model's answer; None if the gate stopped the run first."""
        return await self._reply([user_turn(question), *_history(self._gate.calls)])

    async def ask_again(self, complaint: str) -> str | None:
        return await self._reply([*self._said, user_turn(complaint)])

    async def _reply(self, opening: list[types.Content]) -> str | None:
        self._opening, self._text = opening, None
        await run_to_end(self._runner, "ask", max_model_calls=self._max_model_calls)
        return self._text

    def _before_model(self, callback_context: CallbackContext, llm_request: LlmRequest) -> LlmResponse | None:
        if self._gate.pending or self._gate.exhausted:
            self._text = None
            return Reply(_STOPPED).response()
        llm_request.config.system_instruction = say(self._language, "assistant.prompts.system")
        # The session's first turn only starts the agent. The true opening may come from another process.
        self._said = llm_request.contents = [*self._opening, *llm_request.contents[1:]]
        return None

    def _after_model(self, callback_context: CallbackContext, llm_response: LlmResponse) -> None:
        self._text = Reply.of(llm_response).text
        if llm_response.content:
            self._said = [*self._said, llm_response.content]

    async def _before_tool(self, tool: BaseTool, args: dict[str, Any], tool_context: ToolContext) -> dict[str, Json]:
        """ADK calls this for unknown names too, before it drops or converts any argument, and stops at its answer."""
        async with self._one_at_a_time:
            return _told(await self._gate.call(tool.name, arguments_of(args)))


class _Declared(BaseTool):
    def __init__(self, tool: Tool) -> None:
        super().__init__(name=tool.name, description=tool.description)
        self._schema = {"type": "object", "properties": {}, **tool.schema}

    def _get_declaration(self) -> types.FunctionDeclaration:
        return types.FunctionDeclaration(
            name=self.name, description=self.description, parameters_json_schema=self._schema
        )


def _told(call: Call) -> dict[str, Json]:
    """What the model learns of a call."""
    if call.status == "ok":
        return {"status": "ok", "result": to_json(call.result)}
    return {"status": call.status, "reason": call.reason}


def _history(calls: Sequence[Call]) -> list[types.Content]:
    """The turns of a run that is resumed, rebuilt from its calls: the store keeps nothing in a provider's format."""
    turns = []
    for number, call in enumerate(call for call in calls if call.status != "refused" or call.denied):
        asked = types.FunctionCall(id=f"earlier{number:02}", name=call.tool, args=carried(call.arguments))
        told = types.FunctionResponse(id=asked.id, name=call.tool, response=_told(call))
        # Gemini 3 refuses a call without the signature of the thought behind it, or this stand-in.
        part = types.Part(function_call=asked, thought_signature=SKIP_THOUGHT_SIGNATURE_VALIDATOR)
        turns.append(types.Content(role="model", parts=[part]))
        turns.append(types.Content(role="user", parts=[types.Part(function_response=told)]))
    return turns
