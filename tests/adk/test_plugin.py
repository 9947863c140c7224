"""The plugin in front of a plain ADK agent, on ADK's own model classes."""

import asyncio

import pytest
from google.adk.agents import LlmAgent
from google.adk.apps import App
from google.adk.integrations.openai import OpenAILlm
from google.adk.models.google_llm import Gemini
from google.adk.runners import InMemoryRunner
from google.adk.tools.function_tool import FunctionTool
from google.genai import types

import arbitre
from arbitre.adk import GatePlugin
from arbitre.models.requests import user_turn
from tests.offer import events
from tests.provider import Say

pytestmark = pytest.mark.filterwarnings(r"ignore:\[EXPERIMENTAL\]")


@pytest.fixture
def talk(provider):
    """Run an agent on these replies. Gives what really ran, and the status of each attempt in the trace."""

    def run(*replies, confirm=False):
        ran = []

        def book(seats: int) -> dict:
            """Book seats."""
            ran.append(seats)
            return {"each": 100 // seats}

        async def converse():
            model = Gemini(model="gemini-2.5-flash") if provider.kind == "gemini" else OpenAILlm(model="gpt-4o-mini")
            agent = LlmAgent(name="desk", model=model, tools=[FunctionTool(book, require_confirmation=confirm)])
            gate = GatePlugin(max_calls=3, trace="trace.jsonl")
            runner = InMemoryRunner(app=App(name="test", root_agent=agent, plugins=[gate]))
            who = {"user_id": "me", "session_id": "one"}
            await runner.session_service.create_session(app_name="test", **who)
            seen = [event async for event in runner.run_async(**who, new_message=user_turn("Book."))]
            for call in (call for event in seen for call in event.get_function_calls() if call.name.startswith("adk_")):
                yes = types.FunctionResponse(id=call.id, name=call.name, response={"confirmed": True})
                message = types.Content(role="user", parts=[types.Part(function_response=yes)])
                seen += [event async for event in runner.run_async(**who, new_message=message)]
            await (model.api_client.aio.aclose() if provider.kind == "gemini" else model._openai_client.close())

        provider.says(*replies, "Done.")
        asyncio.run(converse())
        found = arbitre.audit("trace.jsonl")
        assert (found.problems, found.interrupted) == ((), ())
        return ran, [event["status"] for event in events() if event["event"] == "tool"]

    return run


def test_a_valid_call_runs(talk):
    assert talk(Say(calls=[("book", {"seats": 2})])) == ([2], ["ok"])


@pytest.mark.parametrize(
    "reply",
    [
        Say(calls=[("delete_file", {})]),
        Say(calls=[("book", {"seats": 2, "free": True})]),
        Say(calls=[("book", {"seats": "two"})]),
        Say(calls=[("book", {})]),
        Say(calls=[("book", [2])]),
        Say(calls=[("book", '{"seats": 2')]),
        Say(calls=[("book", {"seats": 2})], finish="length"),
    ],
)
def test_a_bad_call_is_recorded_and_runs_nothing(talk, reply):
    assert talk(reply) == ([], ["refused"])


def test_a_tool_s_exception_goes_back_to_the_model(talk, provider):
    assert talk(Say(calls=[("book", {"seats": 0})])) == ([0], ["error"])
    assert "ZeroDivisionError" in str(provider.requests[1].body)


def test_the_budget_holds_within_one_reply_and_ends_the_turn(talk, provider):
    ran, statuses = talk(Say(calls=[("book", {"seats": 1})] * 50))
    assert (ran, statuses.count("refused"), len(provider.requests)) == ([1] * 3, 47, 1)


def test_adk_s_own_confirmation_still_works(talk):
    assert talk(Say(calls=[("book", {"seats": 2})]), confirm=True) == ([2], ["error", "ok"])
