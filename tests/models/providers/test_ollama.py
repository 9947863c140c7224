"""Ollama's own API, from a scripted server. `test_real_ollama.py` holds the same against Ollama itself."""

import json

import pytest

import arbitre
from arbitre.models.providers.ollama import host_url
from tests.offer import BRIEF, GOOD, PASS
from tests.provider import KEY, Say

pytestmark = pytest.mark.parametrize("provider", ["ollama"], indirect=True)

# The first is Ollama 0.24's, and the second llama-server's, which later releases run: ggml-org/llama.cpp#17284.
REFUSALS = ["the input length exceeds the context length", "the request exceeds the available context size"]


def lines(*chunks):
    return Say(body="\n".join(map(json.dumps, chunks)).encode())


def write(provider, *replies):
    provider.says(*replies)
    return arbitre.write(BRIEF, model=provider.spec)


def contexts(provider):
    return [seen.body["options"]["num_ctx"] for seen in provider.requests]


@pytest.mark.parametrize(
    ("host", "url"),
    [
        ("", "http://127.0.0.1:11434"),
        ("localhost", "http://localhost:11434"),
        (":8080", "http://127.0.0.1:8080"),
        ("[::1]:9", "http://[::1]:9"),
        ("https://ollama.example/v1/", "https://ollama.example"),
    ],
)
def test_the_host_is_read_in_each_of_its_forms(provider, monkeypatch, host, url):
    monkeypatch.setenv("OLLAMA_HOST", host)
    assert host_url() == url


def test_it_is_free_and_never_gets_the_openai_key(provider, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    result = write(provider, GOOD, PASS)
    assert (result.status, result.text, result.usage.cost, result.usage.output_tokens) == ("accepted", GOOD, 0, 40)
    assert KEY not in str(provider.requests[0].headers)
    assert "scores" in provider.requests[1].schema["properties"]


@pytest.mark.parametrize("read", [2048, 2050, 4096])
def test_it_is_told_to_cut_nothing_so_any_count_is_a_true_one(provider, read):
    """ollama/ollama#17427 reports the cut to half the context, and ollama/ollama#17944 that `truncate` ends it."""
    assert write(provider, Say(GOOD, tokens=(read, 20)), PASS).status == "accepted"
    assert {(seen.body["truncate"], seen.body["shift"]) for seen in provider.requests} == {(False, False)}


def test_a_long_brief_gets_a_context_to_match(provider):
    arbitre.write(arbitre.Brief(facts="Nimbus looks after computers. " * 700), model=provider.spec)
    assert contexts(provider) == [16_384]


@pytest.mark.parametrize(
    "short",
    [
        *(Say(status=400, body={"error": said}) for said in REFUSALS),
        lines({"error": REFUSALS[0]}),
        Say("Written from half a brief.", tokens=(8192, 20)),
    ],
)
def test_a_context_that_is_too_short_is_doubled_and_stays_so(provider, short):
    result = write(provider, short, GOOD, PASS)
    assert (result.status, result.text, contexts(provider)) == ("accepted", GOOD, [8192, 16_384, 16_384])


def test_a_prompt_beyond_the_model_names_what_it_holds(provider):
    provider.shown["model_info"]["qwen3.context_length"] = 10_000
    result = write(provider, *[Say(status=400, body={"error": REFUSALS[0]})] * 2)
    assert (result.failure.kind, contexts(provider)) == ("too_long", [8192, 10_000])
    assert "at most 10,000 tokens" in result.reason


def test_a_reply_that_fills_the_model_is_not_asked_again(provider):
    provider.shown["model_info"]["qwen3.context_length"] = 2048
    result = write(provider, Say(GOOD, finish="length", tokens=(2000, 49)))
    assert (result.failure.kind, result.usage.calls, result.text) == ("no_room", 1, "")


@pytest.mark.parametrize(("abilities", "limit"), [(["completion"], 154), (["completion", "thinking"], 154 + 4096)])
def test_only_a_model_that_thinks_gets_room_to_at_first(provider, abilities, limit):
    provider.shown["capabilities"] = abilities
    write(provider, Say(GOOD, finish="length"), GOOD, PASS)
    assert provider.requests[0].limit == limit
    assert provider.requests[1].limit > 4096


def test_thinking_goes_back_with_its_call_and_stays_out_of_the_answer(provider):
    call = {"function": {"name": "calculate", "arguments": {"expression": "6*7"}}}
    provider.says(
        lines({"message": {"thinking": "Multiply."}}, {"message": {"tool_calls": [call]}, "done": True}),
        lines({"message": {"thinking": "Not 43."}}, {"message": {"content": "That makes 42."}, "done": True}),
    )
    assert arbitre.ask("What is 6*7?", model=provider.spec).text == "That makes 42."
    asked, result = provider.requests[1].body["messages"][-2:]
    assert asked == {"role": "assistant", "content": "", "thinking": "Multiply.", "tool_calls": [call]}
    assert (result["role"], result["tool_name"], "42" in result["content"]) == ("tool", "calculate", True)


@pytest.mark.parametrize(
    ("reply", "kind"),
    [
        (lines({"message": {"content": GOOD}}), "unreachable"),
        (lines({"message": {"content": GOOD}}, {"error": "the runner stopped"}), "unavailable"),
        (Say(status=500, body={"error": "error parsing tool call: raw='{'"}), "unreadable"),  # ollama/ollama#12884
        (Say(status=500, body={"error": "model requires more system memory"}), "no_memory"),  # ollama/ollama#13556
        (Say(body=b"<html>"), "unreadable"),
        (lines({"message": {"content": 1}, "done": True}), "unreadable"),
        (lines({"message": {"content": GOOD}, "done": True, "eval_count": "many"}), "unreadable"),
        (Say(body=b" " * 3_000_000), "oversized"),
        (lines(*[{"message": {"thinking": "a" * 1000}}] * 3000), "oversized"),
    ],
)
def test_no_part_of_a_failed_reply_is_kept(provider, reply, kind):
    result = write(provider, *[reply] * 4)
    assert (result.failure.kind, result.text) == (kind, "")


def test_a_server_that_has_stopped_is_named(provider):
    provider.__exit__()
    assert "start 'ollama serve'" in write(provider).reason
