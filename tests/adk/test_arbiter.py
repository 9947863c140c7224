import asyncio
import json
import runpy
import sys

import pytest
from google.adk import Workflow
from google.adk.agents import LlmAgent
from google.adk.cli.utils.agent_loader import AgentLoader
from google.adk.runners import InMemoryRunner
from google.adk.workflow import START

import arbitre
from arbitre import Brief
from arbitre.adk import Arbiter
from arbitre.models.providers.scripted import Scripted
from arbitre.models.replies import Attempt, Reply
from arbitre.models.requests import user_turn
from tests.offer import ALSO_GOOD, BRIEF, EXAMPLES, GOOD, PASS, WEAK, faulty

pytestmark = pytest.mark.filterwarnings("ignore:(Loop|Sequential)Agent is deprecated", r"ignore:\[EXPERIMENTAL\]")

classic = runpy.run_path(str(EXAMPLES / "adk/classic.py"))


def cast(**replies):
    def reply(step):
        return step if isinstance(step, Reply) else Reply(step if isinstance(step, str) else json.dumps(step))

    roles = ("writer", "critic", "reviser")
    return {
        role: Scripted(model=role, replies=[reply(one).response() for one in replies.get(role, [])]) for role in roles
    }


def run_classic(models):
    return asyncio.run(classic["run"](classic["with_arbiter"](BRIEF, models), BRIEF))


def states(node, messages=1, text="Go."):
    """The state after each message of one session."""

    async def talk():
        runner = InMemoryRunner(node=node, app_name="test")
        who = {"user_id": "me", "session_id": "one"}
        await runner.session_service.create_session(app_name="test", **who)
        for _ in range(messages):
            async for _ in runner.run_async(**who, new_message=user_turn(text)):
                pass
            yield (await runner.session_service.get_session(app_name="test", **who)).state

    async def gather():
        return [state async for state in talk()]

    return asyncio.run(gather())


def test_the_classic_form_reaches_the_workshop_s_text_on_the_same_script():
    script = {"writer": [GOOD], "critic": [WEAK, PASS], "reviser": [f"Here is the text:\n{ALSO_GOOD}"]}
    state = run_classic(cast(**script))
    result = arbitre.write(BRIEF, model=cast(**script).get)
    assert (state["status"], state["draft"], state["rounds"]) == (result.status, result.text, result.rounds)
    assert (state["accepted"], state["draft"]) == (True, ALSO_GOOD)
    assert state["history"][0]["instructions"] == list(result.history[0].instructions)


@pytest.mark.parametrize("iterations", [4, 2])
def test_the_classic_form_never_ends_on_an_unjudged_revision(iterations):
    models = cast(writer=[GOOD], critic=[WEAK] * 4, reviser=[faulty(91), faulty(92), faulty(93), faulty(94)])
    agent = classic["with_arbiter"](BRIEF, models)
    agent.sub_agents[1].max_iterations = iterations
    state = asyncio.run(classic["run"](agent, BRIEF))
    assert (state["status"], state["draft"], state["rounds"]) == ("rejected", GOOD, iterations)
    assert len(models["reviser"].replies) == 4 - (iterations - 1)


def test_a_blocked_critic_does_not_leave_the_last_draft_s_scores_in_force():
    state = run_classic(cast(writer=[faulty(98)], critic=[PASS, Reply(finish="SAFETY")], reviser=[GOOD]))
    assert (state["status"], state["accepted"], state["draft"]) == ("failed", False, GOOD)


def test_a_cut_revision_is_no_draft():
    state = run_classic(cast(writer=[faulty(98)], critic=[PASS, PASS], reviser=[Reply(GOOD, finish="MAX_TOKENS")]))
    assert (state["status"], state["draft"]) == ("failed", faulty(98))


def test_after_exit_loop_the_reviser_is_not_called_and_nothing_was_checked():
    approval = Reply(calls=(Attempt("exit_loop", {}),))
    models = cast(writer=[GOOD], critic=["Shorter.", approval], reviser=[faulty(98), "never asked for"])
    state = asyncio.run(classic["run"](classic["with_exit_loop"](models), BRIEF))
    assert [Reply.of(reply).text for reply in models["reviser"].replies] == ["never asked for"]
    assert state["draft"] == faulty(98)


def test_in_a_workflow_each_message_starts_a_new_history():
    brief = Brief(facts=BRIEF.facts, fields={"title": {}, "body": {}})
    wrong, right = ({"title": "Nimbus", "body": body} for body in (faulty(98), GOOD))
    models = cast(writer=[wrong, right], reviser=[right])
    writer, reviser = (LlmAgent(name=role, model=models[role], output_key="draft") for role in ("writer", "reviser"))
    arbiter = Arbiter(brief=brief, evaluation_key=None)
    flow = Workflow(name="flow", edges=[(START, writer, arbiter), (arbiter, {"revise": reviser}), (reviser, arbiter)])
    assert [(state["accepted"], state["rounds"], state["draft"]) for state in states(flow, 2)] == [
        (True, 2, right),
        (True, 1, right),
    ]


def test_a_list_that_a_writer_gives_becomes_its_points():
    brief = Brief(facts=BRIEF.facts, fields={"points": {"items": 2}})
    model = cast(writer=[{"points": ["- Nimbus", "- £89 a month"]}])["writer"]
    writer = LlmAgent(name="writer", model=model, output_key="draft")
    arbiter = Arbiter(brief=brief, evaluation_key=None)
    [state] = states(Workflow(name="flow", edges=[(START, writer, arbiter)]), 1)
    assert (state["accepted"], state["draft"]) == (True, {"points": "Nimbus\n£89 a month"})


@pytest.mark.parametrize("provider", ["gemini"], indirect=True)
def test_adk_s_loader_finds_the_example_s_root_agent_which_takes_the_message_as_its_brief(provider, monkeypatch):
    monkeypatch.setattr("sys.path", [*sys.path])
    good = arbitre.write(EXAMPLES / "offer/brief.yaml", model="builtin").text
    brief = (EXAMPLES / "offer/brief.yaml").read_text(encoding="utf-8")
    provider.says(good.replace("89", "98"), good, good)
    agent = AgentLoader(str(EXAMPLES / "adk")).load_agent("offer_agent")
    found = [(state["status"], state["rounds"], state["draft"]) for state in states(agent, 2, brief)]
    assert found == [("accepted", 2, good), ("accepted", 1, good)]
    assert provider.requests[0].turns == provider.requests[2].turns == [("user", brief)]
    assert "98" in provider.requests[1].system
