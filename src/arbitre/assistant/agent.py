"""The ADK agent. ADK is told of the tools but holds none of their functions: every call it makes ends at the gate."""

import asyncio
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import Any

from google.adk.agents import LlmAgent
from google.adk.agents.callback_context import CallbackContext
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from google.adk.runners import Runner
from google.adk.tools.base_tool import BaseTool
from google.adk.tools.tool_context import ToolContext
from google.adk.utils.content_utils import SKIP_THOUGHT_SIGNATURE_VALIDATOR
from google.genai import types

from arbitre.assistant.result import Turn
from arbitre.languages import say
from arbitre.models.guard import Guard, Meter
from arbitre.models.replies import Reply, arguments_of, carried
from arbitre.models.requests import user_turn
from arbitre.models.runner import Sessions, run_to_end
from arbitre.models.usage import Failure
from arbitre.serialize import Json
from arbitre.store.approvals import Conversation
from arbitre.tools.gate import Gate, report
from arbitre.tools.tool import Call, Tool


class Agent:
    """One conversation with a model. Each reply but the last spends an attempt, so the gate's budget ends it."""

    def __init__(
        self, guard: Guard, meter: Meter, tools: Iterable[Tool], gate: Gate, conversation: Conversation
    ) -> None:
        self.failure: Failure | None = None
        self._guard, self._meter, self._gate, self._language = guard, meter, gate, conversation.language
        self._one_at_a_time = asyncio.Lock()
        self._opening: list[types.Content] = []
        self._said: list[types.Content] = []
        self._text: str | None = None
        given = {key: value for key in ("name", "today") if (value := getattr(conversation, key))}
        self._system = "\n".join(say(self._language, f"assistant.prompts.{key}", **given) for key in ("system", *given))
        agent = LlmAgent(
            name="assistant",
            model=guard.backend.llm,
            tools=[Declared(tool) for tool in tools],
            before_model_callback=self._ask_model,
            before_tool_callback=self._before_tool,
        )
        self._runner = Runner(app_name="arbitre", agent=agent, session_service=Sessions())

    async def ask(self, question: str, earlier: Sequence[Turn] = ()) -> str | None:
        """Return the model's answer; None if the model failed, or the gate stopped the run first."""
        opening, numbers = [], count()
        for turn in earlier:
            said = types.Content(role="model", parts=[types.Part(text=turn.text)])
            opening += [user_turn(turn.question), *_history(turn.calls, numbers), said]
        if earlier:
            self._system += "\n" + say(self._language, "assistant.prompts.earlier")
        return await self._reply([*opening, user_turn(question), *_history(self._gate.calls, numbers)])

    async def ask_again(self, complaint: str) -> str | None:
        return await self._reply([*self._said, user_turn(complaint)])

    async def _reply(self, opening: list[types.Content]) -> str | None:
        self._opening, self._text = opening, None
        await run_to_end(self._runner, "ask")
        return self._text

    async def _ask_model(self, callback_context: CallbackContext, llm_request: LlmRequest) -> LlmResponse:
        """Return the guard's reply, in place of ADK's own call. An empty response ends the turn."""
        self._text = None
        if self._gate.pending or self._gate.exhausted:
            return LlmResponse()
        llm_request.config.system_instruction = self._system
        # The session's first turn only starts the agent. The true opening may come from another process.
        llm_request.contents = [*self._opening, *llm_request.contents[1:]]
        response = await self._guard.ask(llm_request, self._meter)
        if isinstance(response, Failure):
            self.failure = response
            return LlmResponse()
        self._text = Reply.of(response).text
        self._said = [*llm_request.contents, *filter(None, [response.content])]
        return response

    async def _before_tool(self, tool: BaseTool, args: dict[str, Any], tool_context: ToolContext) -> dict[str, Json]:
        """Return the gate's answer, in place of ADK's own call. Unknown names and raw arguments come here too."""
        async with self._one_at_a_time:
            return report(await self._gate.call(tool.name, arguments_of(args)))


class Declared(BaseTool):
    """A tool as ADK tells a model of it."""

    def __init__(self, tool: Tool) -> None:
        super().__init__(name=tool.name, description=tool.description)
        self._schema = {"type": "object", "properties": {}, **tool.schema}

    def _get_declaration(self) -> types.FunctionDeclaration:
        return types.FunctionDeclaration(
            name=self.name, description=self.description, parameters_json_schema=self._schema
        )


def _history(calls: Sequence[Call], numbers: Iterator[int]) -> list[types.Content]:
    """Return the turns of an earlier run, rebuilt from its calls: the store keeps nothing in a provider's format."""
    turns = []
    for call in (call for call in calls if call.status != "refused" or call.denied):
        asked = types.FunctionCall(id=f"earlier{next(numbers):02}", name=call.tool, args=carried(call.arguments))
        told = types.FunctionResponse(id=asked.id, name=call.tool, response=report(call))
        # Gemini 3 refuses a call without the signature of the thought behind it, or this stand-in.
        part = types.Part(function_call=asked, thought_signature=SKIP_THOUGHT_SIGNATURE_VALIDATOR)
        turns.append(types.Content(role="model", parts=[part]))
        turns.append(types.Content(role="user", parts=[types.Part(function_response=told)]))
    return turns
