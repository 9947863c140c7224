import json

import pytest

import arbitre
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
    monkeypatch.setattr("arbitre.workshop.arbiter.MOST_INSTRUCTIONS", 0)
    difference = json.loads(cli("replay", "--json").out)["difference"]
    assert (difference["seq"], difference["event"], difference["key"]) == (4, "decision", "instructions[0]")


def test_an_unknown_run_says_how_to_list_them(cli):
    arbitre.write(BRIEF, trace=TRACE)
    ran = cli("replay", "zzz")
    assert ran.status == 2
    assert "arbitre show --list" in ran.err
