"""The Claude API, through ADK's class. `owner/repo#1` is on GitHub."""

import json
from decimal import Decimal
from pathlib import Path
from unittest.mock import AsyncMock

import pytest

import arbitre
from arbitre.models.specs import choose
from tests.offer import BRIEF, GOOD, PASS
from tests.provider import KEY, Say

pytestmark = pytest.mark.parametrize("provider", ["anthropic"], indirect=True)

SUM = Say(calls=[("calculate", {"expression": "6*7"})])


def error(status, kind, words, **more):
    return Say(status=status, body={"type": "error", "error": {"type": kind, "message": words, **more}})


def invalid(words):
    return error(400, "invalid_request_error", words)


def fits_the_rules(schema):
    """platform.claude.com/docs/en/build-with-claude/structured-outputs/schema-rules"""
    inner = [*schema.get("properties", {}).values(), *schema.get("anyOf", ()), *filter(None, [schema.get("items")])]
    is_open = schema.get("type") == "object" and schema.get("additionalProperties") is not False
    return not is_open and not {"minimum", "maximum"} & schema.keys() and all(map(fits_the_rules, inner))


def before(seen, at):
    return seen.system, seen.body.get("tools"), seen.body["messages"][:at]


def fault_of(seen, requests):
    # anthropics/claude-cookbooks#854
    if seen.body.get("tool_choice", {}).get("type") in ("tool", "any"):
        return 'tool_choice: type "tool" and "any" are not supported for this model.'
    if seen.schema and not fits_the_rules(seen.schema):
        return "Invalid schema."
    turns = seen.body["messages"]
    for at, turn in enumerate(turns):
        asked = {block["id"] for block in turn["content"] if block["type"] == "tool_use"}
        if asked and asked != {block.get("tool_use_id") for block in turns[at + 1]["content"]}:
            return "`tool_use` ids were found without `tool_result` blocks immediately after."
        # platform.claude.com/docs/en/build-with-claude/preserved-thinking/fix-bound-to-a-different-conversation
        if turn["content"][0]["type"] == "thinking" and before(seen, at) not in [before(one, None) for one in requests]:
            return "Invalid `signature` in `thinking` block. The block is bound to a different conversation."
    return None


@pytest.fixture(autouse=True)
def _strict(provider):
    scripted = provider.answer
    provider.answer = lambda seen: invalid(fault) if (fault := fault_of(seen, provider.requests)) else scripted(seen)


def test_a_text_is_written_judged_under_a_schema_and_priced(provider, cli):
    provider.says(GOOD, PASS)
    result = arbitre.write(BRIEF, model=provider.spec, trace="trace.jsonl")
    assert (result.status, result.text, result.usage.cost) == ("accepted", GOOD, Decimal("0.0004"))
    writer, critic = provider.requests
    assert (writer.schema, critic.schema["required"], critic.tools) == (None, ["sentences", "scores"], [])
    assert (KEY in str(writer.headers), cli("replay", "--trace", "trace.jsonl").status) == (True, 0)


def test_the_critic_may_end_the_loop_with_a_tool(provider):
    provider.says(GOOD, Say(calls=[("exit_loop", {})]))
    assert arbitre.write(BRIEF, model=provider.spec, judge="critic").status == "accepted"


def test_a_schema_too_large_to_enforce_is_offered_as_a_tool_and_not_tried_again(provider):
    """anthropics/anthropic-sdk-python#1185"""
    provider.says(invalid("The compiled grammar is too large, which would cause performance issues."), "It reads well.")
    account = {"sentences": {"S1": {"facts": [1, 2], "status": "supported"}}}
    provider.says(Say("Here is my verdict.", calls=[("structured_output", PASS | account)]))
    result = arbitre.write(BRIEF, draft=GOOD, model=provider.spec)
    assert (result.status, result.usage.calls) == ("accepted", 2)
    assert [seen.tools for seen in provider.requests] == [[], ["structured_output"], ["structured_output"]]


def test_a_tool_s_result_goes_back_with_the_signed_thought(provider):
    provider.says(SUM, "That makes 43.", "That makes 42.")
    assert arbitre.ask("What is 6 * 7?", model=provider.spec).text == "That makes 42."
    _, asked, told = provider.requests[1].body["messages"]
    assert asked["content"][0] == {"type": "thinking", "thinking": "", "signature": "signed1"}
    assert "42" in told["content"][0]["content"]


def test_a_conversation_goes_on_after_an_approval_and_into_another_turn(provider):
    book = arbitre.Tool("book", lambda: "réservé", {"properties": {}}, sensitive=True)
    provider.says(Say(calls=[*SUM.calls, ("book", {})]), "It is booked.", "You are welcome.")
    pending = arbitre.ask("Book 6 * 7 seats.", tools=[book], model=provider.spec)
    answer = arbitre.approve(pending.calls[-1].id, tools=[book])
    assert answer.text == "It is booked."
    assert "réservé" in provider.requests[1].body["messages"][-1]["content"][0]["content"]
    assert arbitre.ask("Thank you.", after=answer, tools=[book], model=provider.spec).failure is None


@pytest.mark.parametrize("call", [("calculate", "6*7"), ("calculate", [6, 7]), ("", {}), ("delete_file", {})])
def test_a_bad_call_is_refused_and_the_model_goes_on(provider, call):
    provider.says(Say(calls=[call]), SUM, "That makes 42.")
    answer = arbitre.ask("What is 6 * 7?", model=provider.spec)
    assert ([one.status for one in answer.calls], answer.text) == (["refused", "ok"], "That makes 42.")


@pytest.mark.parametrize(
    ("say", "kind", "attempts", "told"),
    [
        # platform.claude.com/docs/en/api/errors has the statuses, and public code the words.
        (error(529, "overloaded_error", "Overloaded"), "unavailable", 4, "(HTTP 529: Overloaded)"),
        (error(429, "rate_limit_error", "Too fast"), "rate_limited", 4, "(HTTP 429: Too fast)"),
        (error(429, "", "Cap", details={"error_code": "enforced_spend_limit_reached"}), "quota", 1, "Cap"),
        (invalid("You have reached your specified workspace API usage limits."), "quota", 1, "usage limits"),
        (invalid("Your credit balance is too low to access the Anthropic API."), "quota", 1, "Add credit"),
        (invalid("prompt is too long: 210000 tokens > 200000 maximum"), "too_long", 1, "210000"),
        (Say(body=b"<html>Log in</html>", headers={"Content-Type": "text/html"}), "unreadable", 3, "Claude API"),
        # StopReason, in the SDK.
        (Say(GOOD, finish="refusal"), "blocked", 1, "blocked"),
        (Say(), "empty", 3, "empty"),
        (Say(GOOD, finish="model_context_window_exceeded"), "too_long", 1, "context"),
        (Say(GOOD, finish="schema_enforcement_failed"), "truncated", 3, "cut off"),
    ],
)
def test_each_failure_has_its_true_cause(provider, say, kind, attempts, told):
    provider.says(*[say] * 5)
    result = arbitre.write(BRIEF, model=provider.spec)
    assert (result.failure.kind, len(provider.requests), result.text) == (kind, attempts, "")
    assert told in result.reason


def test_a_level_is_sent_as_effort_and_the_limit_stays_within_reach(provider):
    provider.says(GOOD, Say(finish="length"), PASS)
    assert arbitre.write(BRIEF, model="anthropic:claude-sonnet-5-5@high").usage.cost == Decimal("0.0012")
    sent = [(seen.model, seen.body["output_config"]["effort"], seen.limit) for seen in provider.requests]
    assert sent == [("claude-sonnet-5-5", "high", limit) for limit in (154 + 16_384, 630 + 16_384, 32_000)]


def test_thinking_is_counted_once(provider):
    usage = {"input_tokens": 100, "output_tokens": 720, "output_tokens_details": {"thinking_tokens": 700}}
    provider.says(
        Say(body={"content": [{"type": "text", "text": GOOD}], "stop_reason": "end_turn", "usage": usage}), PASS
    )
    assert arbitre.write(BRIEF, model=provider.spec).usage.output_tokens == 740


def test_the_key_alone_selects_nothing_and_no_other_credential_stands_in(provider, monkeypatch):
    assert choose("critic").name == "builtin"
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", KEY)
    with pytest.raises(arbitre.ArbitreError, match="Set ANTHROPIC_API_KEY"):
        arbitre.write(BRIEF, model=provider.spec)


@pytest.mark.parametrize("status", [200, 500])
def test_a_reply_without_end_is_not_asked_for_again(provider, status):
    provider.says(Say(status=status, body=b" " * 3_000_000, headers={"Content-Length": 10**12}))
    assert (arbitre.write(BRIEF, model=provider.spec).failure.kind, len(provider.requests)) == ("oversized", 1)


def test_half_of_a_surrogate_pair_breaks_nothing(provider):
    provider.says(f"{GOOD} \ud83d", PASS)
    assert arbitre.write(BRIEF, model=provider.spec).text == f"{GOOD} \ufffd"


def test_a_key_that_the_server_echoes_reaches_neither_result_nor_trace(provider):
    provider.says(error(401, "authentication_error", f"Invalid key {KEY}"))
    result = arbitre.write(BRIEF, model=provider.spec, trace="trace.jsonl")
    assert ("$ANTHROPIC_API_KEY" in result.reason, KEY in Path("trace.jsonl").read_text()) == (True, False)


def test_the_server_s_delay_is_obeyed_by_the_guard_alone(provider, monkeypatch):
    sleep = AsyncMock()
    monkeypatch.setattr("arbitre.models.guard.sleep", sleep)
    provider.says(Say(status=429, headers={"Retry-After": "7"}), Say(drop=True), GOOD, PASS)
    assert arbitre.write(BRIEF, model=provider.spec).usage.calls == len(provider.requests) == 4
    assert sleep.await_args_list[0].args == (7,)


def test_doctor_proves_the_key_the_schema_and_a_second_turn(provider, cli):
    provider.says({"score": 4}, PASS, Say(calls=[("calculate", {"expression": "7919 * 6841"})]), "That makes 54173879.")
    ran = cli("doctor", "--call", "--model", provider.spec)
    assert (ran.status, len(provider.requests)) == (0, 4), ran.out


def test_a_batch_runs_under_a_budget(provider, cli):
    Path("shop.csv").write_text("product,price\nKettle,£89\n", "utf-8")
    provider.says("A kettle for £89.", PASS)
    ran = cli("batch", "shop.csv", "-o", "out.csv", "--json", "--max-cost", "0.20", "--model", provider.spec)
    assert (ran.status, Decimal(json.loads(ran.out)["usage"]["cost"])) == (0, Decimal("0.0004"))
