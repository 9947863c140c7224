"""What providers' caches can serve of a batch's prompts, and what their tokens then cost."""

import json
from decimal import Decimal
from itertools import takewhile
from pathlib import Path

import pytest

import arbitre
from tests.batch.shop import TEMPLATE, faithful, one_client, statuses, stock
from tests.offer import BRIEF, GOOD, PASS
from tests.provider import Say

SHARED = ("A mug that says good morning.", "Warm and brief", "Orders leave our workshop within 2 days.", "ultimate")
HOUSE = """
examples: [A mug that says good morning.]
voice: Warm and brief
must_include: ["{name}"]
must_avoid: [ultimate]
"""
AS_MAPPING = "facts: {delivery: Orders leave our workshop within 2 days.}"
claude = pytest.mark.parametrize("provider", ["anthropic"], indirect=True)


def common_start(requests):
    columns = zip(*(seen.system + seen.user for seen in requests), strict=False)
    return "".join(column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns))


def answer(seen):
    """As `faithful`, for facts in any layout."""
    return faithful(seen) if seen.schema else Say(f"The Mug{seen.user.split('Mug')[1][0]} is here.")


@one_client
@pytest.mark.parametrize("facts", [AS_MAPPING, "facts: Orders leave our workshop within 2 days."])
def test_what_rows_share_opens_every_prompt(cli, provider, facts):
    provider.answer = answer
    assert cli(*stock(3, TEMPLATE + HOUSE + facts), "--model", provider.spec).status == 0
    to_writer, to_critic = ([one for one in provider.requests if bool(one.schema) == asks] for asks in (False, True))
    assert [words in common_start(to_writer) for words in SHARED] == [True] * 4
    assert [words in common_start(to_critic) for words in SHARED] == [False, True, True, True]
    assert all(seen.user.count("within 2 days") == seen.user.count("£10") == 1 for seen in provider.requests)


@one_client
def test_the_critic_cites_shared_facts_by_the_numbers_that_it_was_shown(cli, provider):
    def objecting(seen):
        if not seen.schema:
            return answer(seen)
        assert list(seen.numbered("F").values()) == [f"delivery: {SHARED[2]}", "name: Mug1", "price: £101"]
        return {"scores": {"clarity": 5}, "sentences": {"S1": {"facts": [1], "status": "contradicted"}}}

    provider.answer = objecting
    ran = cli(*stock(1, TEMPLATE + AS_MAPPING), "--model", provider.spec, "--max-rounds", 1)
    assert statuses() == ["rejected"]
    assert "delivery: Orders leave" in ran.out
    assert (cli("audit").status, cli("replay").status) == (0, 0)


@one_client
def test_facts_that_name_a_column_are_a_rows_own(cli, provider):
    provider.answer = answer
    cli(*stock(2, TEMPLATE + HOUSE + "facts: {care: 'Wash the {name} by hand.'}"), "--model", provider.spec)
    assert "Warm and brief" in common_start([seen for seen in provider.requests if not seen.schema])


@claude
def test_claude_is_asked_to_cache_the_start_that_has_come_back(cli, provider):
    provider.answer = answer
    cli(*stock(4, TEMPLATE + HOUSE + AS_MAPPING), "--model", provider.spec, "--concurrency", 1)
    blocks = [seen.body["messages"][0]["content"] for seen in provider.requests if not seen.schema]
    assert [["cache_control" in block for block in one] for one in blocks] == [[False]] * 2 + [[True, False]] * 2
    assert blocks[2][0] == blocks[3][0]
    assert all(words in blocks[3][0]["text"] for words in SHARED)
    assert "".join(block["text"] for block in blocks[3]) == blocks[0][0]["text"].replace("Mug1", "Mug4").replace(
        "101", "104"
    )


@pytest.mark.parametrize(
    ("provider", "cache", "dollars_a_million"),
    [
        ("gemini", (0, 0), "0.30"),
        ("gemini", (800, 0), "0.084"),
        ("openai", (800, 0), "0.09"),
        ("openai", (1001, 0), "0.15"),
        ("anthropic", (800, 0), "0.28"),
        ("anthropic", (0, 800), "1.20"),
    ],
    indirect=["provider"],
)
def test_cached_tokens_cost_their_own_price(cli, provider, cache, dollars_a_million):
    def spent(**counts):
        provider.answer = lambda seen: Say(json.dumps(seen.accounted(PASS)) if seen.schema else GOOD, **counts)
        return arbitre.write(BRIEF, model=provider.spec, trace="outputs/trace.jsonl").usage

    without = spent(tokens=(1, 20))
    usage = spent(tokens=(1000, 20), cache=cache)
    assert usage.input_tokens == 2000
    assert (usage.cost - without.cost) * 500 == pytest.approx(Decimal(dollars_a_million), rel=Decimal("0.005"))
    replies = [one for one in map(json.loads, Path("outputs/trace.jsonl").read_bytes().splitlines()) if "tokens" in one]
    assert replies[-1].get("cache") == (list(cache) if 0 < sum(cache) <= 1000 else None)
    assert cli("replay").status == 0
