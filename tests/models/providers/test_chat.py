"""What the table of servers cannot show: what is sent after a refusal, and what is never sent."""

import json
from pathlib import Path

import pytest

import arbitre
from arbitre.models.guard import ATTEMPTS
from tests.models.servers import sound
from tests.models.servers.chat_completions import FLAGGED, NO_SCHEMA, completion, error, groq, vllm
from tests.offer import BRIEF, GOOD, PASS, events
from tests.provider import Say

pytestmark = pytest.mark.parametrize("provider", ["openai"], indirect=True)

SUM = Say(calls=[("calculate", {"expression": "6 * 7"})])


def batch(cli, provider, products):
    Path("shop.csv").write_text("product,price\n" + "".join(f"{name},£89\n" for name in products), encoding="utf-8")
    cli("batch", "shop.csv", "--model", provider.spec, "-o", "out.jsonl")
    return [row["status"] for row in events("out.jsonl")]


def shop(seen):
    return sound(seen) if seen.numbered("S") else "It is yours for £89."


def test_a_refusal_takes_no_attempt_and_is_not_counted(provider):
    provider.says(GOOD, *[Say(status=503)] * 3, NO_SCHEMA, NO_SCHEMA, PASS)
    result = arbitre.write(BRIEF, model=provider.spec)
    assert (result.status, result.usage.calls, result.usage.input_tokens) == ("accepted", 5, 200)
    formats = [seen.body.get("response_format", {}).get("type") for seen in provider.requests[-3:]]
    assert formats == ["json_schema", "json_object", None]


def test_a_refusal_that_no_change_cures_ends(provider):
    provider.answer = lambda seen: NO_SCHEMA
    assert arbitre.write(BRIEF, draft=GOOD, model=provider.spec).failure.kind == "bad_request"
    assert len(provider.requests) == 3


def test_rows_in_flight_all_adapt_and_later_ones_remember(provider, cli):
    provider.answer = lambda seen: NO_SCHEMA if seen.schema else shop(seen)
    assert batch(cli, provider, [f"Kettle {'X' * size}" for size in range(1, 41)]) == ["accepted"] * 40
    assert sum(bool(seen.schema) for seen in provider.requests) < 20


def test_flagged_rows_fail_alone_however_many(provider, cli):
    provider.answer = lambda seen: FLAGGED if "Dagger" in seen.user else shop(seen)
    statuses = batch(cli, provider, [*(f"Dagger {'X' * size}" for size in range(1, 31)), "Kettle"])
    assert (statuses, len(provider.requests)) == (["failed"] * 30 + ["accepted"], 32)


def test_bounds_that_are_refused_are_told_in_words_and_still_held(provider):
    @arbitre.tool
    def print_it(format: str) -> str:
        """Prints."""
        return format

    too_many = Say(calls=[("find_course", {"topic": "python", "limit": 10_000})])
    provider.says(error("For 'integer' type, property 'minimum' is not supported"), too_many, "I cannot.")
    answer = arbitre.ask("Any course?", tools=[print_it], model=provider.spec)
    sent = {one["function"]["name"]: one["function"]["parameters"] for one in provider.requests[1].body["tools"]}
    assert '"minimum"' not in json.dumps(sent)
    assert "minimum: 1" in sent["find_course"]["properties"]["limit"]["description"]
    assert (list(sent["print_it"]["properties"]), answer.calls[0].status) == (["format"], "refused")


def test_scores_that_cannot_be_bounded_are_listed(provider):
    provider.says(error("For 'integer' type, properties maximum, minimum are not supported"), PASS)
    arbitre.write(BRIEF, draft=GOOD, model=provider.spec)
    assert provider.requests[1].schema["properties"]["scores"]["properties"]["style"]["enum"] == [1, 2, 3, 4, 5]


def test_each_turn_gets_its_own_reasoning_back_and_the_trace_none(provider):
    signed = {"extra_content": {"google": {"thought_signature": "c2ln"}}}
    details = [{"type": "reasoning.encrypted", "data": "abc"}]
    first, second = (completion(SUM, signed, reasoning_content=one, reasoning_details=details) for one in ("Un", "Été"))
    provider.says(first, second, "That makes 42.")
    assert arbitre.ask("What is 6 * 7?", model=provider.spec, trace="trace.jsonl").status == "answered"
    turns = provider.requests[2].body["messages"][2:]
    assert [turn.get("reasoning_content") or turn["tool_call_id"] for turn in turns] == [
        "Un",
        "call_0",
        "Été",
        "call_0",
    ]
    assert (turns[0]["reasoning_details"], turns[0]["tool_calls"][0] | signed) == (details, turns[0]["tool_calls"][0])
    assert "Été" not in str(events())


@pytest.mark.parametrize("server", [vllm(2000), groq(2000)])
def test_a_reply_cut_at_all_the_room_there_is_is_paid_once(provider, cli, server):
    provider.answer = lambda seen: server(seen, Say("Nimbus", finish="length", tokens=(300, 1700)))
    result = arbitre.write(BRIEF, model=provider.spec, trace="trace.jsonl")
    assert (result.failure.kind, result.usage.calls, result.usage.output_tokens) == ("no_room", 1, 1700)
    assert "2000" in result.reason
    assert cli("replay", "--trace", "trace.jsonl").status == 0


@pytest.mark.parametrize(
    ("written", "tool"), [('{"name": "delete_file", "arguments": {}}', "delete_file"), ("<function=calculate{", "")]
)
def test_a_call_that_the_server_withheld_is_traced_and_the_run_goes_on(provider, written, tool):
    provider.says(error("Failed", code="tool_use_failed", failed_generation=written), SUM, "That makes 42.")
    answer = arbitre.ask("What is 6 * 7?", model=provider.spec, trace="trace.jsonl")
    assert (answer.status, answer.usage.calls) == ("answered", 3)
    calls = [(event["tool"], event["status"]) for event in events() if event["event"] == "tool"]
    assert calls == [(tool, "refused"), ("calculate", "ok")]


def test_an_object_that_the_server_withheld_is_asked_for_again(provider):
    provider.says(error("Failed", code="json_validate_failed", failed_generation='{"scores": {}}'), PASS)
    assert arbitre.write(BRIEF, draft=GOOD, model=provider.spec).status == "accepted"
    assert "is a required property" in provider.requests[1].user


def test_an_administrator_s_key_is_never_sent(provider, monkeypatch):
    monkeypatch.setenv("OPENAI_ADMIN_KEY", "sk-admin-0123456789")
    provider.says(PASS)
    arbitre.write(BRIEF, draft=GOOD, model=provider.spec)
    assert "sk-admin" not in str(provider.requests[0].headers)


@pytest.mark.parametrize(
    "thinking",
    [
        f"[THINK]{GOOD}",
        f"<|channel>thought\n{GOOD}",
        f"<|channel|>analysis<|message|>{GOOD}<|end|>",
        f"{GOOD}<|end|><|start|>assistant<|channel|>commentary<|message|>Hm",
        f"analysis{GOOD}",
    ],
)
def test_thinking_that_never_ends_is_no_text(provider, thinking):
    provider.answer = lambda seen: thinking
    assert arbitre.write(BRIEF, model=provider.spec).failure.kind == "empty"


def test_a_run_that_sent_a_blocked_request_again_still_replays(provider, cli, monkeypatch):
    provider.says(Say(finish="content_filter"), GOOD, PASS)
    with monkeypatch.context() as before:
        before.setitem(ATTEMPTS, "blocked", 3)
        assert arbitre.write(BRIEF, model=provider.spec, trace="trace.jsonl").status == "accepted"
    assert cli("replay", "--trace", "trace.jsonl").status == 0
