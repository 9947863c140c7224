import asyncio

import pytest

import arbitre
from arbitre import ArbitreError, Brief
from arbitre.models.providers.scripted import Scripted
from arbitre.models.replies import Reply
from tests.offer import ALSO_GOOD, BRIEF, EXAMPLES, GOOD, PASS, WEAK, events, faulty, script

EXIT = {"tool": "exit_loop"}


def test_a_clean_draft_is_accepted_in_two_calls():
    result = arbitre.write(BRIEF, model=script(writer=[GOOD], critic=[PASS]))
    assert (result.status, result.text, result.rounds, result.usage.calls) == ("accepted", GOOD, 1, 2)
    assert result.history[0].scores == PASS["scores"]


def test_a_faulty_draft_goes_to_the_reviser_without_paying_the_critic():
    result = arbitre.write(BRIEF, model=script(writer=[faulty(98)], reviser=[GOOD], critic=[PASS]))
    assert (result.status, result.text, result.usage.calls) == ("accepted", GOOD, 3)
    assert "98" in result.history[0].instructions[0]


def test_a_writer_that_never_satisfies_the_checks_costs_four_calls():
    result = arbitre.write(BRIEF, model=script(writer=[faulty(91)], reviser=[faulty(92), faulty(93), faulty(94)]))
    assert (result.status, result.rounds, result.usage.calls) == ("rejected", 4, 4)
    assert (result.text, result.reason) == (faulty(94), "no draft passed in 4 rounds")


def test_a_low_score_becomes_an_instruction_beside_the_remarks():
    result = arbitre.write(BRIEF, model=script(writer=[GOOD], reviser=[ALSO_GOOD], critic=[WEAK, PASS]))
    assert result.history[0].instructions == (
        "clarity scored 2 and needs 4: Understood at first reading",
        "Put the price first.",
    )
    assert result.text == ALSO_GOOD


def test_the_best_judged_draft_is_returned_and_no_evaluation_outlives_its_draft():
    result = arbitre.write(BRIEF, max_rounds=2, model=script(writer=[GOOD], reviser=[faulty(98)], critic=[WEAK]))
    assert (result.status, result.text, result.findings) == ("rejected", GOOD, ())
    assert result.history[1].scores == {}


def test_a_revision_that_changes_nothing_ends_the_run():
    result = arbitre.write(BRIEF, model=script(writer=[GOOD], reviser=[GOOD], critic=[WEAK]))
    assert (result.status, result.rounds, result.reason) == ("rejected", 1, "the revision changed nothing")


@pytest.mark.parametrize(
    ("quote", "status"), [("« Looks after your computers »", "rejected"), ("all night", "accepted")]
)
def test_an_unsupported_claim_counts_only_if_it_is_in_the_draft(quote, status):
    result = arbitre.write(BRIEF, max_rounds=1, model=script(writer=[GOOD], critic=[PASS | {"unsupported": [quote]}]))
    assert result.status == status
    assert [(f.rule, f.quote) for f in result.findings] == [("claim", "looks after your computers")] * (
        status == "rejected"
    )


@pytest.mark.parametrize(("said", "status"), [("The facts name no service.", "impossible"), ("None", "accepted")])
def test_the_critic_may_call_the_brief_impossible(said, status):
    result = arbitre.write(BRIEF, model=script(writer=[GOOD], critic=[PASS | {"impossible": said}]))
    assert result.status == status


def test_when_the_critic_fails_the_checked_draft_is_kept_and_not_accepted():
    result = arbitre.write(BRIEF, model=script(writer=[GOOD], critic=["Lovely."] * 3))
    assert (result.status, result.text, result.failure.kind) == ("failed", GOOD, "unreadable")


def test_when_the_writer_fails_there_is_no_text():
    result = arbitre.write(BRIEF, model=script(writer=["", "Here is the text:", "<think>hm</think>"]))
    assert (result.status, result.text, result.rounds, result.usage.calls) == ("failed", "", 0, 3)


def test_a_reply_too_large_to_check_is_asked_again():
    result = arbitre.write(BRIEF, model=script(writer=["12 and " * 6000, GOOD], critic=[PASS]))
    assert (result.status, result.rounds, result.usage.calls) == ("accepted", 1, 3)


def test_the_critic_as_judge_approves_by_calling_exit_loop():
    model = script(writer=[faulty(98)], reviser=[GOOD, ALSO_GOOD], critic=["- Put the price first.", EXIT])
    result = arbitre.write(BRIEF, model=model, judge="critic")
    assert (result.status, result.decided_by, result.text) == ("accepted", "critic", ALSO_GOOD)
    assert result.history[1].instructions == ("Put the price first.",)
    assert result.usage.calls == 5


@pytest.mark.parametrize("muddle", ["exit_loop()", {"tool": "approve"}, {"tool": "exit_loop", "arguments": [1]}, ""])
def test_a_muddled_approval_is_none(muddle):
    result = arbitre.write(BRIEF, model=script(writer=[GOOD], critic=[muddle] * 3), judge="critic")
    assert result.status == "failed"


def test_only_failing_fields_are_revised():
    brief = Brief(facts=BRIEF.facts, fields={"title": {"characters": (0, 20)}, "body": {"words": (8, 30)}})
    model = script(
        writer=[{"title": "Nimbus, for all of your computers", "body": GOOD}],
        reviser=[{"title": "Nimbus IT care", "body": "Not asked for."}],
        critic=[PASS],
    )
    result = arbitre.write(brief, model=model)
    assert result.fields == {"title": "Nimbus IT care", "body": GOOD}
    assert result.text == f"Nimbus IT care\n\n{GOOD}"


def test_the_critic_names_the_fields_to_rework():
    brief = Brief(facts=BRIEF.facts, fields={"title": {}, "body": {}})
    model = script(
        writer=[{"title": "Nimbus", "body": GOOD}],
        reviser=[{"body": ALSO_GOOD}],
        critic=[WEAK | {"rework": ["body"]}, PASS],
    )
    assert arbitre.write(brief, model=model).fields == {"title": "Nimbus", "body": ALSO_GOOD}


@pytest.mark.parametrize(
    "keys",
    [
        {"must_include": ["best"], "must_avoid": ["best"]},
        {"must_include": ["one two three"], "words": (1, 2)},
        {"words": (9, 2)},
    ],
)
def test_a_brief_that_cannot_be_met_is_refused_before_any_call(provider, keys):
    with pytest.raises(ArbitreError):
        arbitre.write(Brief(facts="Nimbus", **keys), model=provider.spec)
    assert provider.requests == []


def test_a_model_may_be_a_function_from_role_to_model_object():
    replies = {"writer": [Reply(GOOD).response()]}
    result = arbitre.write(
        BRIEF, model=lambda role: Scripted(model="mine", replies=replies[role]) if role in replies else "builtin"
    )
    assert (result.status, result.usage.cost) == ("accepted", None)
    assert result.models == {"writer": "mine", "critic": "builtin", "reviser": "builtin"}


@pytest.mark.parametrize("example", ["offer", "product"])
def test_the_examples_are_accepted_with_no_model(example):
    result = arbitre.write(EXAMPLES / example / "brief.yaml")
    assert (result.status, result.usage.calls, result.models["writer"]) == ("accepted", 0, "builtin")


def test_builtin_rejects_facts_in_the_other_language_with_that_reason():
    result = arbitre.write(Brief(facts=BRIEF.facts, language="fr"))
    assert result.status == "rejected"
    assert "une autre langue" in result.reason


def test_it_runs_inside_a_running_loop():
    async def notebook():
        return arbitre.write(BRIEF, model=script(writer=[GOOD], critic=[PASS]))

    assert asyncio.run(notebook()).status == "accepted"


def test_runs_at_the_same_time_keep_their_own_accounts():
    async def both():
        return await asyncio.gather(*(arbitre.awrite(BRIEF, model=model) for model in (spec, "builtin")))

    spec = script(writer=[GOOD], critic=[PASS])
    assert [result.usage.calls for result in asyncio.run(both())] == [2, 0]


def test_every_step_lands_in_the_trace():
    arbitre.write(BRIEF, model=script(writer=[faulty(98)], reviser=[GOOD], critic=[PASS]), trace="trace.jsonl")
    assert " ".join(event["event"] for event in events()) == (
        "start request reply verdict decision request reply verdict request reply decision end"
    )
    assert Brief(**events()[0]["brief"]) == BRIEF


def test_no_trace_means_no_file(tmp_path):
    arbitre.write(BRIEF)
    assert list(tmp_path.iterdir()) == []


def test_an_exception_in_a_node_reaches_the_caller_and_closes_the_run():
    def broken(_):
        raise KeyError("mine")

    with pytest.raises(KeyError, match="mine"):
        arbitre.write(BRIEF, on_round=broken, trace="trace.jsonl")
    assert events()[-1]["status"] == "interrupted"
