"""What the Gemini API is documented or reported to do. Each test names its source; `owner/repo#1` is on GitHub."""

import json
from decimal import Decimal
from pathlib import Path

import pytest

import arbitre
from arbitre.models.specs import LIGHT_MODEL, MAIN_MODEL
from arbitre.models.usage import price
from tests.offer import BRIEF, GOOD, PASS
from tests.provider import KEY, Say

pytestmark = pytest.mark.parametrize("provider", ["gemini"], indirect=True)

DEPLETED = "Your prepayment credits are depleted. Please go to AI Studio to manage your project and billing."


def error(code, status, words):
    return Say(status=code, body={"error": {"code": code, "message": words, "status": status}})


@pytest.fixture
def batch(cli, provider):
    Path("shop.csv").write_text("product,price\n" + "".join(f"Kettle {n},£{n}\n" for n in range(20, 40)), "utf-8")
    return lambda *more: json.loads(cli("batch", "shop.csv", "-o", "out.csv", "--json", "--concurrency", 1, *more).out)


@pytest.mark.parametrize(
    ("say", "kind", "told"),
    [
        # dyad-sh/dyad#3626 has the words. Public code shows them under both statuses.
        (error(429, "RESOURCE_EXHAUSTED", DEPLETED), "quota", "Add credit"),
        (error(402, "RESOURCE_EXHAUSTED", DEPLETED), "quota", "Add credit"),
        # google-gemini/gemini-cli#24641
        (error(400, "FAILED_PRECONDITION", "User location is not supported for the API use."), "barred", "country"),
        # FinishReason, in google-genai's types.py
        (Say(finish="PUP_LIMITED_DISABLED"), "barred", "Prohibited Use Policy"),
    ],
)
def test_what_holds_for_every_request_stops_a_batch_at_one_call(provider, batch, say, kind, told):
    provider.answer = lambda seen: say
    summary = batch()
    assert (summary["stopped"], summary["failure"]["kind"], len(provider.requests)) == ("provider", kind, 1)
    assert told in summary["failure"]["message"]


def test_a_reply_to_be_continued_is_a_cut_one(provider):
    """FinishReason, in google-genai's types.py."""
    provider.says(*[Say(GOOD, finish="CONTINUATION")] * 3)
    assert arbitre.write(BRIEF).failure.kind == "truncated"
    assert provider.requests[1].limit == 2 * provider.requests[0].limit


def test_the_default_critic_is_the_current_flash(provider):
    """ai.google.dev/gemini-api/docs/whats-new-gemini-3.5 calls 3.5 Flash deprecated, and points to 3.8 Flash."""
    provider.says(GOOD, PASS)
    assert arbitre.write(BRIEF).status == "accepted"
    assert [seen.model for seen in provider.requests] == ["gemini-3.5-flash-lite", "gemini-3.8-flash"]


def test_the_defaults_have_their_list_prices(provider):
    """genai-prices, after ai.google.dev/gemini-api/docs/pricing. Flash's price doubles on 1 January 2027."""
    assert price(LIGHT_MODEL, 1000, 1000) == Decimal("0.0028")
    assert price(MAIN_MODEL, 1000, 1000) in (Decimal("0.0045"), Decimal("0.009"))


@pytest.mark.parametrize("spec", ["gemini:models/gemini-2.5-flash", "gemini:models/gemini-2.5-flash@low"])
def test_a_name_as_the_api_lists_it_has_its_price(provider, spec):
    provider.says(GOOD, PASS)
    assert arbitre.write(BRIEF, model=spec).usage.cost == Decimal("0.00016")
    assert provider.requests[0].path == "/v1beta/models/gemini-2.5-flash:generateContent"


def looping(words):
    return lambda seen: Say('{"remarks": [' + words * 900, finish="length", tokens=(500, seen.limit))


@pytest.mark.parametrize("words", ['"Put the price first.", ', "\n  "])
def test_a_critic_that_loops_is_given_no_more_room(provider, cli, words):
    """google-gemini/cookbook#368 and #327."""
    provider.answer = looping(words)
    result = arbitre.write(BRIEF, draft=GOOD, trace="trace.jsonl")
    assert (result.failure.kind, [seen.limit for seen in provider.requests]) == ("looped", [630 + 8192] * 3)
    assert cli("replay", "--trace", "trace.jsonl").status == 0


def test_a_critic_that_loops_stays_within_the_budget(provider, batch):
    provider.answer = lambda seen: looping("1, ")(seen) if seen.schema else "A kettle."
    assert Decimal("0.03") < Decimal(batch("--max-cost", "0.10")["usage"]["cost"]) <= Decimal("0.10")


def test_each_role_thinks_at_its_own_level_within_its_own_room(provider, cli):
    """Google's guides: Flash thinks at medium unless told otherwise, and Flash-Lite at minimal."""
    provider.says(GOOD, PASS, GOOD, PASS)
    arbitre.write(BRIEF)
    arbitre.write(BRIEF, model=f"{MAIN_MODEL}@low", writer_model=f"{LIGHT_MODEL}@high", trace="trace.jsonl")
    sent = [list(seen.body["generationConfig"].get("thinkingConfig", {}).values()) for seen in provider.requests]
    assert sent == [[], [], ["HIGH"], ["LOW"]]
    assert [seen.limit for seen in provider.requests] == [154 + 1024, 630 + 8192, 154 + 16_384, 630 + 4096]
    assert cli("replay", "--trace", "trace.jsonl").status == 0


def test_a_mistyped_level_is_refused_with_no_call(provider):
    with pytest.raises(arbitre.ArbitreError, match="one of: minimal, low, medium, high"):
        arbitre.write(BRIEF, model=f"{MAIN_MODEL}@lwo")


def test_the_estimate_counts_thinking(batch):
    def written(level):
        estimate = batch("--dry-run", "--max-rounds", 1, "--model", MAIN_MODEL + level, "--writer-model", LIGHT_MODEL)
        return [estimate[end]["output_tokens"] for end in ("least", "most")]

    (least, most), (low_least, low_most) = written(""), written("@low")
    assert (least - low_least, most - low_most) == (20 * (500 - 100), 20 * (8192 - 4096))


def test_thinking_is_billed_as_output(provider):
    candidate = {"content": {"role": "model", "parts": [{"text": GOOD}]}, "finishReason": "STOP"}
    usage = {"promptTokenCount": 100, "candidatesTokenCount": 20, "thoughtsTokenCount": 700}
    provider.says(Say(body={"candidates": [candidate], "usageMetadata": usage}), PASS)
    assert arbitre.write(BRIEF).usage.output_tokens == 740


def test_with_two_keys_the_one_that_is_used_is_told(provider, cli, monkeypatch, caplog):
    """get_env_api_key, in google-genai's _api_client.py, prefers the other."""
    assert "GOOGLE_API_KEY" not in cli("doctor").err
    monkeypatch.setenv("GOOGLE_API_KEY", "another-key-0123456789")
    ran = cli("doctor")
    assert ("GEMINI_API_KEY is set" in ran.out, "arbitre uses the first" in " ".join(ran.err.split())) == (True, True)
    provider.says(GOOD, PASS)
    arbitre.write(BRIEF)
    assert (provider.requests[0].headers["x-goog-api-key"], "GOOGLE_API_KEY" in caplog.text) == (KEY, False)


def test_a_faulty_key_is_blamed_on_its_own_variable(provider, monkeypatch):
    monkeypatch.delenv("GEMINI_API_KEY")
    monkeypatch.setenv("GOOGLE_API_KEY", "two\nlines")
    with pytest.raises(arbitre.ArbitreError, match="GOOGLE_API_KEY holds a line break"):
        arbitre.write(BRIEF)


def test_the_free_tier_s_terms_are_told(provider, cli):
    """ai.google.dev/terms, "Unpaid Services"."""
    assert "free tier" in cli("doctor").err
    assert "free tier" not in cli("doctor", "--model", "builtin").err
