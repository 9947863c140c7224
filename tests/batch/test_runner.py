import asyncio
import json
import threading
from pathlib import Path

import pytest

from arbitre import checks
from arbitre.batch import ModelOptions, Source, Template, prepare, records
from arbitre.batch.pace import Pace
from tests.batch.shop import TEMPLATE, drafts, faithful, mug, one_client, output, statuses, stock
from tests.provider import Say


@pytest.fixture
def batch(cli, provider):
    provider.answer = faithful
    return lambda command, *more: cli(*command, "--model", provider.spec, *more)


def wrong_for(number):
    return lambda seen: Say("It costs £999.") if mug(seen) == number else faithful(seen)


def test_each_row_gets_its_own_text_and_a_hidden_column_reaches_no_prompt_or_trace(batch, provider):
    command = stock(0, TEMPLATE + "hide: [cost]")
    Path("shop.csv").write_text("name,price,cost\nMug1,£101,£7.77\nMug2,£102,£7.77\n")
    ran = batch(command)
    assert (ran.status, ran.out.split(" · ")[:3]) == (0, ["2 rows", "2 accepted", "4 model calls"])
    assert list(output()[1].items()) == [
        *{"name": "Mug2", "price": "£102", "cost": "£7.77", "text": "The Mug2 costs £102."}.items(),
        *{"status": "accepted", "rounds": "1", "findings": "", "rejected_text": "", "review": "unread"}.items(),
    ]
    assert "7.77" not in json.dumps([seen.body for seen in provider.requests])
    assert "£7.77" not in Path("outputs/trace.jsonl").read_text()


@one_client
def test_a_rerun_pays_only_for_new_rows_wherever_the_others_moved(batch, provider):
    command = stock(4)
    batch(command)
    provider.requests.clear()
    assert (batch(command).status, provider.requests) == (0, [])
    Path("shop.csv").write_text("name,price\nMug4,£104\nMug9,£9\nMug2,£5\nMug1,£101\nMug9,£9\n")
    batch(command)
    assert drafts(provider) == {9: 1}
    assert [row["text"][4:] for row in output()] == [f"{row['name']} costs {row['price']}." for row in output()]


@one_client
def test_another_model_writes_every_row_again(batch, provider):
    batch(stock(2))
    batch(stock(2), "--writer-model", "openai:gpt-4o")
    assert drafts(provider) == {1: 2, 2: 2}


@one_client
def test_a_rejected_text_stands_apart_and_is_retried_only_on_request(batch, provider):
    provider.answer = wrong_for(2)
    ran = batch(command := stock(3))
    rejected = output()[1]
    assert (ran.status, rejected["status"], rejected["text"]) == (1, "rejected", "")
    assert (rejected["rejected_text"], rejected["findings"][:15]) == ("It costs £999.", "figure.changed:")
    assert ran.out.splitlines()[2].split()[:5] == ["figure.changed", "1", "row", "row", "3:"]
    provider.requests.clear()
    provider.answer = faithful
    assert (batch(command).status, provider.requests) == (1, [])
    assert (batch(command, "--retry-rejected", "--max-rounds", 6).status, drafts(provider)) == (0, {2: 1})


@one_client
def test_a_text_that_only_the_critic_refused_says_why(batch, provider):
    low = {"scores": {"clarity": 2}, "remarks": ["Too curt."]}
    provider.answer = lambda seen: low if seen.schema else faithful(seen)
    batch(stock(1), "--max-rounds", 1)
    assert output()[0]["findings"].endswith("Too curt.")


@one_client
@pytest.mark.parametrize("fault", [Say(status=400), Say(status=500), Say(drop=True), Say("word " * 50_000)])
def test_one_bad_row_stops_no_other_and_is_retried_by_the_next_run(batch, provider, fault):
    provider.answer = lambda seen: fault if mug(seen) == 1 else faithful(seen)
    assert batch(command := stock(3), "--concurrency", 1).status == 3
    assert statuses() == ["failed", "accepted", "accepted"]
    provider.requests.clear()
    provider.answer = faithful
    assert (batch(command).status, drafts(provider)) == (0, {1: 1})


@one_client
def test_rows_that_always_fail_do_not_keep_the_others_from_the_next_run(batch, provider):
    provider.answer = lambda seen: Say(status=500) if mug(seen) <= 3 else faithful(seen)
    batch(command := stock(4), "--concurrency", 1)
    assert statuses() == ["failed"] * 3 + ["pending"]
    batch(command, "--concurrency", 1)
    assert statuses() == ["failed"] * 3 + ["accepted"]


@pytest.mark.parametrize(("status", "said"), [(401, "the key was refused"), (503, "the server is failing")])
def test_a_bad_key_or_a_dead_provider_stops_the_batch_with_the_rows_in_flight(batch, provider, status, said):
    provider.answer = lambda seen: Say(status=status)
    ran = batch(stock(50), "--concurrency", 3)
    assert (ran.status, max(drafts(provider)) <= 3, statuses()[3:]) == (3, True, ["pending"] * 47)
    assert said in ran.err


@one_client
def test_a_run_that_achieves_nothing_leaves_the_earlier_output(batch, provider):
    Path("out.csv").write_text("earlier")
    provider.answer = lambda seen: Say(status=401)
    batch(stock(2))
    assert Path("out.csv").read_text() == "earlier"


@one_client
@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--max-cost", 1, "--writer-model", "openai:home-made"], "price of openai:home-made is not known"),
        (["--rpm", "nan"], "--rpm is nan"),
        (["--concurrency", 0], "--concurrency is 0"),
        (["-o", "shop.csv"], "would overwrite shop.csv"),
        (["-o", "out.doc"], "the extension names no format"),
        (["-o", "shop.csv/out.csv"], "cannot be written"),
        (["--temporal", "127.0.0.1:1", "--rpm", 5], "give it to each worker"),
    ],
)
def test_a_wrong_option_is_refused_before_any_call(batch, provider, options, message):
    ran = batch(stock(1), *options)
    assert (ran.status, provider.requests) == (2, [])
    assert message in ran.err


@one_client
def test_a_dry_run_calls_nothing_stores_nothing_and_counts_what_is_left(batch, provider):
    plan = json.loads(batch(stock(5), "--dry-run", "--json").out)
    assert (plan["least"]["calls"], plan["most"]["calls"], plan["facts"]) == (10, 40, ["name", "price"])
    assert 0 < float(plan["least"]["cost"]) < float(plan["most"]["cost"])
    assert (provider.requests, Path("outputs").exists(), Path("out.csv").exists()) == ([], False, False)
    batch(stock(2))
    sent = sum(len(seen.system + seen.user + json.dumps(seen.schema)) for seen in provider.requests) / 4
    assert plan["least"]["input_tokens"] / 5 < sent / 2 < plan["most"]["input_tokens"] / 5
    assert batch(stock(5), "--dry-run").out.startswith("5 rows, 3 to do\n")


@one_client
def test_as_many_rows_are_in_flight_as_asked_and_no_more(batch, provider):
    together, flying, most = threading.Barrier(3, timeout=30), set(), []

    def answer(seen):
        (flying.discard if seen.schema else flying.add)(mug(seen))
        most.append(len(flying))
        together.wait()
        return faithful(seen)

    provider.answer = answer
    assert (batch(stock(6), "--concurrency", 3).status, max(most)) == (0, 3)


@one_client
def test_a_429_on_one_row_reaches_the_pace_that_all_rows_share(batch, provider, monkeypatch):
    paces, pauses = [], []
    wait = Pace.wait
    monkeypatch.setattr(Pace, "wait", lambda self: paces.append(self) or wait(self))
    monkeypatch.setattr(Pace, "slow_down", lambda self, seconds: pauses.append((self, seconds)))
    provider.says(Say(status=429, headers={"Retry-After": "0.01"}))
    provider.answer = lambda seen: provider.replies.pop() if mug(seen) == 1 and provider.replies else faithful(seen)
    assert batch(stock(3)).status == 0
    assert (paces, pauses) == ([paces[0]] * 7, [(paces[0], 0.01)])


def starts(pace, calls, before=lambda: None):
    """When each call may start, on a clock that moves only when someone sleeps."""
    now, times = [0.0], []

    async def sleep(seconds):
        now[0] += seconds

    async def call():
        await pace.wait()
        times.append(round(now[0], 3))

    async def main():
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(asyncio.get_running_loop(), "time", lambda: now[0])
            patch.setattr(asyncio, "sleep", sleep)
            before()
            await asyncio.gather(*(call() for _ in range(calls)))

    asyncio.run(main())
    return times


def test_calls_are_spaced_to_the_rate_and_not_at_all_without_one():
    assert (starts(Pace(120), 3), starts(Pace(), 3)) == ([0, 0.5, 1], [0, 0, 0])


def test_after_a_429_every_call_waits_then_they_come_back_one_by_one_and_recover():
    pace = Pace()
    times = starts(pace, 100, lambda: [pace.slow_down(7), pace.slow_down(2)])
    assert times[:2] == [7, 7.05]
    assert times[-1] == times[-2]


@one_client
def test_a_batch_that_is_running_cannot_be_started_again(batch):
    command = stock(1)
    plan = prepare(Source(Path("shop.csv"), Template.load("template.yaml")), ModelOptions())
    with records.claimed(plan.batch.id, None):
        ran = batch(command)
    assert (ran.status, "already running" in ran.err) == (2, True)


@one_client
def test_after_an_upgrade_stored_texts_are_checked_again_for_free(batch, provider, monkeypatch):
    provider.answer = lambda seen: faithful(seen) if seen.schema else wrong_for(2)(seen)
    with monkeypatch.context() as old:
        old.setattr(checks, "VERSION", 0)
        old.setattr(
            "arbitre.workshop.decision.check", lambda *given: checks.Verdict(sentences=checks.check(*given).sentences)
        )
        assert batch(command := stock(2)).status == 0
    provider.requests.clear()
    assert (batch(command).status, statuses(), provider.requests) == (1, ["accepted", "rejected"], [])


@one_client
def test_swapping_two_columns_costs_nothing(batch, provider):
    batch(command := stock(1))
    Path("shop.csv").write_text("price,name\n£101,Mug1\n")
    assert (batch(command).status, drafts(provider)) == (0, {1: 1})


@one_client
def test_a_dry_run_lists_every_column_that_the_model_reads(batch):
    command = stock(0, TEMPLATE + "columns: [price]\nmust_include: ['{name}']")
    Path("shop.csv").write_text("name,price,facts,cost\nMug1,£101,It is blue.,£7\n")
    assert json.loads(batch(command, "--dry-run", "--json").out)["facts"] == ["name", "price", "facts"]


@one_client
def test_a_row_without_a_fact_that_must_be_stated_is_invalid_before_any_call(batch, provider):
    command = stock(0, TEMPLATE + "must_state: [price]")
    Path("shop.csv").write_text("name,price\nMug1,£101\nMug2,\n")
    ran = batch(command)
    assert (ran.status, provider.requests) == (2, [])
    assert "row 3: must_state: the fact 'price' is missing or empty" in ran.err
    batch(command, "--skip-invalid")
    assert (statuses(), drafts(provider)) == (["accepted", "invalid"], {1: 1})
