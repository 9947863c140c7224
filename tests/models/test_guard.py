"""Every way in which a provider fails, through the real clients."""

import asyncio
import gzip
import json
import socket
from decimal import Decimal
from pathlib import Path

import pytest
from google.adk.models.base_llm import BaseLlm

import arbitre
from arbitre.models.registry import Models
from arbitre.models.replies import Reply
from arbitre.models.usage import Usage
from arbitre.trace import Run
from arbitre.workshop.api import Workshop
from tests.offer import BRIEF, GOOD, PASS, WEAK, faulty
from tests.provider import KEY, Say

only = lambda *kinds: pytest.mark.parametrize("provider", kinds, indirect=True)  # noqa: E731


def write(provider, *replies, **options):
    provider.says(*replies)
    return arbitre.write(BRIEF, model=provider.spec, **options)


@pytest.fixture
def waits(monkeypatch):
    """The seconds that the guard would sleep between attempts."""
    seconds = []

    async def sleep(duration):
        seconds.append(duration)

    monkeypatch.setattr("arbitre.models.guard.sleep", sleep)
    return seconds


def test_tokens_and_cost_are_counted(provider):
    usage = write(provider, GOOD, PASS).usage
    cost = {"gemini": "0.00016", "openai": "0.000054"}[provider.kind]
    assert (usage.calls, usage.input_tokens, usage.output_tokens, usage.cost) == (2, 200, 40, Decimal(cost))


def test_passing_faults_are_tried_again(provider):
    result = write(provider, Say(status=429), Say(status=503), Say(drop=True), GOOD, PASS)
    assert (result.status, result.usage.calls) == ("accepted", 5)


@pytest.mark.parametrize(
    ("fault", "kind", "attempts"),
    [
        (Say(status=429), "rate_limited", 4),
        (Say(status=500), "unavailable", 4),
        (Say(status=502, body=b"<html>Bad gateway</html>"), "unavailable", 4),
        (Say(drop=True), "unreachable", 4),
        (Say(status=400), "bad_request", 1),
        (Say(status=401), "auth", 1),
        (Say(status=403), "auth", 1),
        (Say("API key not valid. Please pass a valid API key.", status=400), "auth", 1),
        (Say(status=404), "not_found", 1),
        (Say("This model's maximum context length is 8192 tokens", status=400), "too_long", 1),
        (Say(status=429, headers={"Retry-After": "3600"}), "quota", 1),
        (Say(status=429, body={"error": {"code": "insufficient_quota", "message": "No credit"}}), "quota", 1),
        (Say(status=429, body={"error": {"details": [{"quotaId": "RequestsPerDayPerProject"}]}}), "quota", 1),
        (Say(GOOD, finish="length"), "truncated", 3),
        (Say(GOOD, finish="content_filter"), "blocked", 1),
        (Say(finish="content_filter"), "blocked", 1),
        (Say(" \n"), "empty", 3),
        (Say(), "empty", 3),
        (Say(body={"candidates": [], "choices": []}), "empty", 3),
        (Say(body=b"<html>Log in to the Wi-Fi</html>", headers={"Content-Type": "text/html"}), "unreadable", 3),
        (Say(body=b'{"candidates": [{"con'), "unreadable", 3),
        (Say(body={"candidates": [1], "choices": [1]}), "unreadable", 3),
        (Say(calls=[("delete_file", {})]), "unreadable", 3),
    ],
)
def test_each_failure_is_named_bounded_and_never_a_draft(provider, fault, kind, attempts):
    result = write(provider, faulty(98), *[fault] * 5)
    assert (result.status, result.failure.kind, len(provider.requests)) == ("failed", kind, 1 + attempts)
    assert (result.text, result.rounds) == (faulty(98), 1)
    assert provider.spec in result.reason


@pytest.mark.parametrize("slow", [Say(GOOD, delay=2), Say(GOOD, drip=0.05)])
def test_the_timeout_is_a_deadline_on_each_attempt(provider, slow):
    result = write(provider, *[slow] * 4, timeout=0.1)
    assert (result.failure.kind, result.usage.calls) == ("timeout", 4)


@pytest.mark.parametrize(
    ("hint", "seconds"),
    [
        (Say(status=429, headers={"Retry-After": "7"}), 7),
        (Say(status=503, headers={"retry-after-ms": "1500"}), 1.5),
        (Say(status=503, headers={"Retry-After": "Wed, 21 Oct 2015 07:28:00 GMT"}), 0),
        (Say(status=429, body={"error": {"details": [{"@type": "google.rpc.RetryInfo", "retryDelay": "37s"}]}}), 37),
    ],
)
def test_the_server_s_delay_is_obeyed(provider, waits, hint, seconds):
    assert write(provider, hint, GOOD, PASS).status == "accepted"
    assert waits == [seconds]


@pytest.mark.parametrize(
    "reply",
    [
        "It reads well.",
        '{"scores": {"clarity": 5, "relev',
        {"scores": {"clarity": 5}},
        {"scores": PASS["scores"] | {"style": 9}},
        {"scores": PASS["scores"] | {"style": 4.5}},
        {"scores": PASS["scores"] | {"style": "5"}},
        {"scores": PASS["scores"] | {"style": True}},
        PASS | {"unsuported": ["computers"]},
        Say(json.dumps(PASS), finish="length"),
        f"{json.dumps(WEAK)} Once fixed it would be {json.dumps(PASS)}",
    ],
)
def test_an_unusable_evaluation_is_never_an_approval(provider, reply):
    result = write(provider, GOOD, *[reply] * 3)
    assert (result.status, result.text, result.history[0].scores) == ("failed", GOOD, {})


def test_the_critic_is_told_what_was_wrong_and_its_wrapping_is_forgiven(provider):
    loose = json.dumps(
        PASS | {"sentences": {"S1": {"facts": [1, 2], "status": "supported"}}, "remarks": None, "impossible": False}
    )
    wrapped = f'<think>{{"scores": 1}}</think>My verdict:\n```json\n{loose}\n```'
    assert write(provider, GOOD, {"scores": {"clarity": 5}}, wrapped).status == "accepted"
    assert "'relevance' is a required property" in provider.requests[2].user


@pytest.mark.parametrize(
    ("provider", "room"), [("gemini", 8192), ("openai", 4096), ("ollama", 4096)], indirect=["provider"]
)
def test_every_call_has_a_limit_with_room_to_think_and_a_cut_reply_gets_twice_that(provider, room):
    write(provider, Say(GOOD, finish="length"), GOOD, PASS)
    provider.says("I do not know.")
    arbitre.ask("Who are you?", model=provider.spec)
    assert [seen.limit for seen in provider.requests[:4]] == [154 + room, 2 * (154 + room), 630 + room, 1024 + room]


@only("ollama")
def test_the_limit_reaches_ollama_whatever_the_model_is_named(provider):
    provider.says(GOOD, PASS)
    arbitre.write(BRIEF, model="ollama:me/o1-tuned")
    assert provider.requests[0].body["max_tokens"] == 154 + 4096


def test_a_call_that_timed_out_counts_its_prompt(provider):
    usage = write(provider, Say(GOOD, delay=3), Say(status=401), timeout=1).usage
    seen = provider.requests[0]
    assert (usage.calls, usage.output_tokens, usage.cost > 0) == (2, 0, True)
    assert usage.input_tokens == pytest.approx(len(seen.system + seen.user) / 3, rel=0.1)


def test_a_call_that_reached_no_server_counts_no_token(provider, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for name in ("GOOGLE_GEMINI_BASE_URL", "OPENAI_BASE_URL"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{closed.getsockname()[1]}")
        assert write(provider).usage == Usage(calls=4)


@only("openai")
def test_thinking_that_only_the_total_shows_is_counted(provider):
    choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": GOOD}}
    usage = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 920}
    assert write(provider, Say(body={"choices": [choice], "usage": usage}), PASS).usage.output_tokens == 840


@pytest.mark.parametrize(
    "endless",
    [
        Say(body=b" " * 3_000_000, headers={"Content-Length": 10**12}),
        Say(status=500, body=b" " * 3_000_000, headers={"Content-Length": 10**12}),
        Say(body=gzip.compress(b" " * 3_000_000), headers={"Content-Encoding": "gzip"}),
    ],
)
def test_a_reply_without_end_is_dropped_and_not_asked_for_again(provider, endless):
    assert (write(provider, endless, timeout=5).failure.kind, len(provider.requests)) == ("oversized", 1)


def test_a_compressed_reply_is_read(provider):
    candidate = {"content": {"role": "model", "parts": [{"text": GOOD}]}, "finishReason": "STOP"}
    choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": GOOD}}
    body = gzip.compress(json.dumps({"candidates": [candidate], "choices": [choice]}).encode())
    assert write(provider, Say(body=body, headers={"Content-Encoding": "gzip"}), PASS).text == GOOD


def test_a_model_object_is_given_a_limit_and_stopped_if_it_streams_on():
    limits = []

    class Rambling(BaseLlm):
        async def generate_content_async(self, llm_request, stream=False):
            limits.append(llm_request.config.max_output_tokens)
            for _ in range(1000):
                yield Reply("word " * 1000).response()

    assert (arbitre.write(BRIEF, model=Rambling(model="mine")).failure.kind, limits) == ("oversized", [154 + 4096])


@only("openai")
def test_a_refusal_is_a_blocked_reply(provider):
    choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "refusal": "I cannot."}}
    assert write(provider, *[Say(body={"choices": [choice]})] * 3).failure.kind == "blocked"


@only("openai")
def test_a_compatible_server_may_name_its_end_otherwise(provider):
    assert write(provider, Say(GOOD, finish="eos"), PASS).status == "accepted"


@only("openai")
@pytest.mark.parametrize("finish", ["abort", "model_length"])
def test_any_other_end_is_a_cut_reply(provider, finish):
    assert write(provider, *[Say(GOOD, finish=finish)] * 3).failure.kind == "truncated"


def test_half_of_a_surrogate_pair_breaks_nothing(provider):
    assert write(provider, f"{GOOD} \ud83d", PASS).text == f"{GOOD} \ufffd"


@only("gemini")
def test_a_blocked_prompt_gives_its_reason(provider):
    result = write(provider, *[Say(body={"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}})] * 3)
    assert "blocked (PROHIBITED_CONTENT)" in result.reason


def test_a_key_that_the_server_echoes_reaches_neither_result_nor_trace(provider):
    result = write(provider, Say(f"Incorrect API key: {KEY}", status=401), trace="trace.jsonl")
    assert KEY in str(provider.requests[0].headers)
    assert KEY not in repr(result) + Path("trace.jsonl").read_text()


def test_the_pace_hears_of_each_attempt_and_each_429(provider, waits):
    heard = []

    class Listening:
        slow_down = heard.append

        async def wait(self):
            heard.append("wait")

    async def run():
        async with Models(provider.spec, pace=Listening()) as models:
            await Workshop(models).run(BRIEF, Run())

    provider.says(Say(status=429, headers={"Retry-After": "3"}), GOOD, PASS)
    asyncio.run(run())
    assert heard == ["wait", 3, "wait", "wait"]
