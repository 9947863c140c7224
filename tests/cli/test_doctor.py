import json

import pytest

from tests.models.servers import sound
from tests.provider import KEY, Say


def test_it_says_which_model_and_why_with_no_call(cli, provider, monkeypatch):
    monkeypatch.setenv("ARBITRE_MODEL", provider.spec)
    ran = cli("doctor", "--writer-model", "builtin")
    assert [" ".join(line.split()) for line in ran.out.splitlines()[:2]] == [
        "writer builtin set by --writer-model",
        f"critic {provider.spec} set by ARBITRE_MODEL",
    ]
    assert (ran.status, provider.requests) == (0, [])


def test_a_missing_key_is_found_with_no_call(cli):
    ran = cli("doctor", "--model", "gemini:gemini-3.5-flash")
    assert ran.status == 2
    assert "Set GEMINI_API_KEY" in ran.err


def probes(cli, provider, answer):
    provider.answer = answer
    ran = cli("doctor", "--call", "--json", "--model", provider.spec)
    return ran.status, {one["ability"]: one["detail"] or one["ok"] for one in json.loads(ran.out)["probes"]}


def test_on_request_it_sends_what_real_runs_do(cli, provider):
    assert probes(cli, provider, sound) == (0, {"key": True, "schema": True, "critic": True, "tools": True})
    tools = ["calculate", "find_course"]
    assert [(bool(seen.schema), seen.tools) for seen in provider.requests] == [(True, [])] * 2 + [(False, tools)] * 2


def test_what_a_model_cannot_do_is_named(cli, provider):
    provider.answer = lambda seen: "Four."
    ran = cli("doctor", "--call", "--model", provider.spec)
    assert (ran.status, ran.out.count("FAILED")) == (3, 3)


@pytest.mark.parametrize(
    ("refused", "ability"),
    [("54173879", "tools"), ("6 * 7", "tools"), ("find_course", "tools"), ("no_claim", "critic")],
    ids=["a tool's result", "a call from the store", "a real tool's schema", "the critic's schema"],
)
def test_it_fails_wherever_a_run_would(cli, provider, refused, ability):
    def answer(seen):
        return Say("Not here", status=400) if refused in json.dumps(seen.body) else sound(seen)

    status, found = probes(cli, provider, answer)
    assert (status, [name for name, outcome in found.items() if outcome is not True]) == (3, [ability])
    assert "Not here" in found[ability]


def test_a_model_that_only_calls_tools_fails(cli, provider):
    again = Say(calls=[("calculate", {"expression": "1 + 1"})])
    assert "never answered" in probes(cli, provider, lambda seen: again if seen.tools else sound(seen))[1]["tools"]


def test_a_refused_key_stops_at_one_call_and_is_not_shown(cli, provider):
    provider.says(Say(f"Wrong key {KEY}", status=401))
    ran = cli("doctor", "--call", "--model", provider.spec)
    assert (ran.status, len(provider.requests)) == (3, 1)
    assert "the key was refused" in ran.out
    assert KEY not in ran.out
