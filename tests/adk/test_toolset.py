"""The standard tools in a plain ADK agent, on ADK's own model classes."""

import asyncio
import json

import pytest
from google.adk.agents import LlmAgent
from google.adk.apps import App
from google.adk.integrations.openai import OpenAILlm
from google.adk.models.google_llm import Gemini
from google.adk.runners import InMemoryRunner

import arbitre
from arbitre.adk import GatePlugin, tools
from arbitre.models.requests import user_turn
from tests.offer import BRIEF, EXAMPLES, GOOD, events, faulty
from tests.provider import Say

pytestmark = pytest.mark.filterwarnings(r"ignore:\[EXPERIMENTAL\]")

COURSES = EXAMPLES / "assistant/courses.csv"


@pytest.fixture(params=["alone", "gated"])
def results(provider, request):
    """Have a model make these calls, and give what it is told of each. With the plugin, the trace must agree."""

    def run(given, *calls, **state):
        plugins = [GatePlugin(trace="trace.jsonl")] if request.param == "gated" else []

        async def converse():
            model = Gemini(model="gemini-2.5-flash") if provider.kind == "gemini" else OpenAILlm(model="gpt-4o-mini")
            agent = LlmAgent(name="desk", model=model, tools=given)
            runner = InMemoryRunner(app=App(name="test", root_agent=agent, plugins=plugins))
            who = {"user_id": "me", "session_id": "one"}
            await runner.session_service.create_session(app_name="test", **who, state=state)
            seen = [event async for event in runner.run_async(**who, new_message=user_turn("Go."))]
            await (model.api_client.aio.aclose() if provider.kind == "gemini" else model._openai_client.close())
            return [one.response for event in seen for one in event.get_function_responses()]

        provider.says(*(Say(calls=[call]) for call in calls), "Done.")
        told = asyncio.run(converse())
        if plugins:
            assert arbitre.audit("trace.jsonl").problems == ()
            assert [one["status"] for one in events() if one["event"] == "tool"] == [one["status"] for one in told]
        return told

    return run


def test_a_calculation_is_exact_and_its_arguments_are_validated(results, provider):
    tried = {"expression": "0.1+0.2"}, {"expression": "1/0"}, {"expression": 2}, {"expression": "1", "round": 2}, {}
    told = results(tools(), *(("calculate", arguments) for arguments in tried))
    assert provider.requests[0].tools == ["calculate", "find_course", "check"]
    assert [one["status"] for one in told] == ["ok", "error", "refused", "refused", "refused"]
    assert str(told[0]["result"]) == "0.3"


def test_a_search_is_typed_and_counted_and_shows_no_private_column(results, provider):
    tried = (
        {"topic": "tableur", "ville": ["Nantes", "Rennes"], "limit": 1},
        {"limit": "1"},
        {"prix_d_achat": {"max": 300}},
    )
    found, *others = results(tools(COURSES), *(("find_course", arguments) for arguments in tried))
    assert ([row["Ville"] for row in found["result"]], found["matched"]) == (["Nantes"], 2)
    assert [one["status"] for one in others] == ["refused", "refused"]
    sent = json.dumps(provider.requests[1].body)
    assert ("640 " in sent, "achat" in sent, "280 " in sent) == (True, False, False)


@pytest.mark.parametrize("source", [{"brief": BRIEF}, {"brief_key": "offer"}], ids=["fixed", "state"])
def test_the_model_cannot_change_the_brief_that_the_app_gives_the_check(results, source):
    tried = {"text": GOOD}, {"text": faulty(98)}, {"text": faulty(98), "brief": faulty(98)}
    good, wrong, other = results(tools(**source), *(("check", one) for one in tried), offer=BRIEF.facts)
    assert (good["result"]["passed"], other["status"]) == (True, "refused")
    assert [finding["code"] for finding in wrong["result"]["findings"]] == ["figure.changed"]


def test_without_a_brief_of_the_app_s_the_model_gives_one(results):
    fields = json.dumps({"facts": BRIEF.facts, "fields": {"title": {"words": [1, 2]}}})
    tried = {"text": GOOD, "brief": BRIEF.facts}, {"text": json.dumps({"title": GOOD}), "brief": fields}
    told = results(tools(only=["check"]), *(("check", one) for one in tried))
    assert [one["result"]["passed"] for one in told] == [True, False]


def test_a_missing_brief_is_told_to_the_model(results):
    [told] = results(tools(brief_key="offer"), ("check", {"text": GOOD}))
    assert told["reason"].startswith("state['offer']: no brief was given.")


def test_an_unknown_tool_is_refused_with_the_nearest_name():
    with pytest.raises(arbitre.ArbitreError, match="'calculate'"):
        tools(only=["calculator"])
