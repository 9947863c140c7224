import json

from tests.provider import KEY, Say

RATE = Say(calls=[("rate", {"score": 4})])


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


def test_on_request_it_proves_the_key_the_schema_and_tool_calling(cli, provider):
    provider.says({"score": 4}, RATE)
    ran = cli("doctor", "--call", "--json", "--model", provider.spec)
    assert [(one["ability"], one["ok"]) for one in json.loads(ran.out)["probes"]] == [
        ("key", True),
        ("schema", True),
        ("tools", True),
    ]
    assert [(bool(seen.schema), seen.tools) for seen in provider.requests] == [(True, []), (False, ["rate"])]


def test_what_a_model_cannot_do_is_named(cli, provider):
    provider.says("Four.", "Four.")
    ran = cli("doctor", "--call", "--model", provider.spec)
    assert (ran.status, ran.out.count("FAILED")) == (3, 2)


def test_a_refused_key_stops_at_one_call_and_is_not_shown(cli, provider):
    provider.says(Say(f"Wrong key {KEY}", status=401))
    ran = cli("doctor", "--call", "--model", provider.spec)
    assert (ran.status, len(provider.requests)) == (3, 1)
    assert "the key was refused" in ran.out
    assert KEY not in ran.out
