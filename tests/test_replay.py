import json

import pytest

import arbitre
from arbitre.store import approvals
from tests.offer import ALSO_GOOD, BRIEF, EXAMPLES, GOOD, PASS, WEAK, events, faulty, script
from tests.provider import Say

TRACE = "outputs/trace.jsonl"


@pytest.mark.parametrize(
    ("replies", "judge"),
    [
        ([faulty(98), Say(status=503), GOOD, "Nice.", WEAK, Say(GOOD, finish="length"), ALSO_GOOD, PASS], "arbiter"),
        ([GOOD, "Put the price first.", ALSO_GOOD, Say(calls=[("exit_loop", {})])], "critic"),
        ([GOOD, Say(status=401)], "arbiter"),
    ],
)
def test_a_run_replays_the_same_with_no_request(cli, provider, replies, judge):
    provider.says(*replies)
    result = arbitre.write(BRIEF, model=provider.spec, judge=judge, trace=TRACE)
    recorded = events(TRACE)
    ran = cli("replay")
    assert (ran.status, ran.out) == (0, f"replay_ok run={result.run} same={len(recorded)}\n")
    assert (len(provider.requests), events(TRACE)) == (len(replies), recorded)


def test_a_run_with_no_model_replays_and_is_found_by_the_start_of_its_id(cli):
    first = arbitre.write(EXAMPLES / "offer/brief.yaml", trace=TRACE)
    arbitre.write(BRIEF, trace=TRACE)
    assert cli("replay", first.run[:8]).out.startswith(f"replay_ok run={first.run}")


def test_the_first_request_that_differs_is_named(cli, monkeypatch):
    arbitre.write(BRIEF, model=script(writer=[faulty(98)], reviser=[GOOD], critic=[PASS]), trace=TRACE)
    monkeypatch.setitem(arbitre.languages.load("en", "prompts"), "reviser", "Try harder.")
    ran = cli("replay")
    assert ran.status == 1
    assert ran.out.startswith('event 5 (request reviser) differs at system\n  recorded: "You are a careful editor.')
    assert 'replayed: "Try harder.' in ran.out


def test_the_first_decision_that_differs_is_named(cli, monkeypatch):
    arbitre.write(BRIEF, model=script(writer=[faulty(98)], reviser=[GOOD], critic=[PASS]), trace=TRACE)
    monkeypatch.setattr("arbitre.workshop.decision.MOST_INSTRUCTIONS", 0)
    difference = json.loads(cli("replay", "--json").out)["difference"]
    assert (difference["seq"], difference["event"], difference["key"]) == (4, "decision", "instructions[0]")


def test_an_unknown_run_says_how_to_list_them(cli):
    arbitre.write(BRIEF, trace=TRACE)
    ran = cli("replay", "zzz")
    assert ran.status == 2
    assert "arbitre show --list" in ran.err


@pytest.mark.parametrize(
    "question", ["0,1 + 0,2", "1/0", "Combien coûte la formation RAG local pour 3 personnes ?", "Quel temps fait-il ?"]
)
def test_a_planned_answer_replays_the_same(cli, question):
    arbitre.ask(question, trace=TRACE)
    assert cli("replay").out.startswith("replay_ok")


def test_a_model_s_answer_replays_with_its_refusals_and_its_second_try(cli, provider):
    bad = [("delete_file", {}), ("calculate", [1]), ("calculate", {"expression": "1/0"})]
    cut = Say(calls=[("calculate", {"expression": "1"})], finish="length")
    provider.says(Say(calls=bad), cut, Say(calls=[("calculate", {"expression": "6*7"})]), "It is 48.", "It is 42.")
    assert arbitre.ask("What is 6 times 7?", model=provider.spec, trace=TRACE).text == "It is 42."
    assert cli("replay").out.startswith("replay_ok")
    assert cli("audit").out.endswith("forbidden_tools=0 invalid_arguments=0 refused=3\n")


def test_replaying_an_approval_runs_no_tool_and_leaves_nothing_pending(cli):
    enrolled = []
    tool = arbitre.Tool("enrol", lambda: enrolled.append(1) or "done", {"type": "object"}, sensitive=True)
    model = script(assistant=[{"tool": "enrol"}, "You are enrolled."])
    held = arbitre.ask("Enrol me", tools=[tool], model=model, trace=TRACE)
    done = arbitre.approve(held.calls[0].id, tools=[tool])
    assert [cli("replay", answer.run).out.split()[0] for answer in (held, done)] == ["replay_ok"] * 2
    assert (enrolled, approvals.waiting(), arbitre.audit(TRACE).ok) == ([1], [], True)
