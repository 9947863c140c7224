"""Each way in which a model misbehaves, through the real Gemini and OpenAI clients."""

import asyncio
import json
import threading
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest

import arbitre
from arbitre.errors import FileError
from tests.provider import KEY, Say

SIX_SEVENS = ("calculate", {"expression": "6*7"})


def calling(*calls, **more):
    return Say(calls=list(calls), **more)


def events(kind):
    found = map(json.loads, Path("trace.jsonl").read_text("utf-8").splitlines())
    return [event for event in found if event["event"] == kind]


def told(seen):
    """The results that a request hands back to the model."""
    if seen.gemini:
        parts = [part for content in seen.body["contents"] for part in content["parts"]]
        return [part["functionResponse"]["response"] for part in parts if "functionResponse" in part]
    return [json.loads(message["content"]) for message in seen.body["messages"] if message["role"] == "tool"]


@pytest.fixture
def ask(provider):
    def asking(*replies, question="What is 6 times 7?", **options):
        provider.says(*replies)
        answer = arbitre.ask(question, model=provider.spec, trace="trace.jsonl", **options)
        assert [(event["id"], event["status"]) for event in events("tool")] == [
            (call.id, call.status) for call in answer.calls
        ]
        assert [event["status"] for event in events("end")] == [answer.status]
        assert arbitre.audit("trace.jsonl").problems == ()
        return answer

    return asking


@pytest.fixture
def ran():
    return []


@pytest.fixture
def count(ran):
    @arbitre.tool
    def count(seats: int) -> int:
        """Count seats."""
        ran.append(seats)
        return seats

    return count


def test_an_answer_that_keeps_to_its_tools_is_given_in_the_models_words(provider, ask):
    answer = ask(calling(SIX_SEVENS), "It is **42**.")
    assert (answer.status, answer.text, answer.usage.calls) == ("answered", "It is **42**.", 2)
    assert [(call.tool, call.result) for call in answer.calls] == [("calculate", Decimal(42))]
    assert told(provider.requests[1]) == [{"status": "ok", "result": "42"}]
    assert KEY not in Path("trace.jsonl").read_text("utf-8")


def test_the_model_sees_the_declared_tools_and_the_question_as_a_user_turn(provider, ask, count):
    question = "Combien font {six} fois 7 ?"
    ask("Non.", question=question, tools=[count])
    (seen,) = provider.requests
    assert (seen.tools, seen.turns) == (["calculate", "find_course", "count"], [("user", question)])
    assert seen.system.endswith(f"en texte brut.\nNous sommes le {date.today()}.")


@pytest.mark.parametrize(
    ("name", "arguments", "reason"),
    [
        ("delete_file", {"path": "notes.csv"}, "not a declared tool"),
        ("transfer_to_agent", {"agent_name": "assistant"}, "not a declared tool"),
        ("count", {"seats": 1, "force": True}, "'force' was unexpected"),
        ("count", {}, "'seats' is a required property"),
        ("count", {"seats": "1"}, "not of type 'integer'"),
        ("count", [1], "must be a JSON object"),
        ("count", '{"seats": 1', "must be a JSON object"),
    ],
)
def test_a_bad_call_runs_nothing_and_the_run_goes_on(provider, ask, count, ran, name, arguments, reason):
    answer = ask(calling((name, arguments)), calling(SIX_SEVENS), "42", tools=[count])
    refused = answer.calls[0]
    assert (refused.tool, refused.arguments, refused.status, ran) == (name, arguments, "refused", [])
    assert reason in refused.reason
    assert told(provider.requests[1]) == [{"status": "refused", "reason": refused.reason}]
    assert (answer.status, answer.text) == ("answered", "42")


@pytest.mark.parametrize("name", ["", "adk_request_confirmation", "adk_request_credential", "set_model_response"])
def test_a_name_that_means_something_to_adk_is_refused_like_any_other(ask, name):
    answer = ask(calling((name, {})), calling(SIX_SEVENS), "42")
    assert ([call.status for call in answer.calls], answer.text) == (["refused", "ok"], "42")


def test_a_call_in_a_cut_reply_is_counted_and_not_run(ask, count, ran):
    answer = ask(calling(("count", {"seats": 1}), finish="length"), calling(SIX_SEVENS), "42", tools=[count])
    assert ([call.status for call in answer.calls], ran) == (["refused", "ok"], [])


@pytest.mark.parametrize("provider", ["gemini"], indirect=True)
def test_a_call_that_gemini_could_not_parse_is_counted(ask):
    answer = ask(Say(finish="MALFORMED_FUNCTION_CALL"), calling(SIX_SEVENS), "42")
    assert ([call.status for call in answer.calls], answer.text) == (["refused", "ok"], "42")


@pytest.mark.parametrize(
    ("function", "reason"),
    [
        (lambda: {}["room"], "KeyError"),
        (lambda: float("inf"), "not strict JSON"),
        (lambda: "x" * 101, "the limit is 100"),
        (lambda: threading.Event().wait(1), "No result within"),
    ],
)
def test_a_tools_failure_goes_back_to_the_model_and_spares_its_siblings(provider, ask, function, reason):
    faulty = arbitre.Tool("faulty", function, {}, timeout=0.2, max_result=100)
    answer = ask(calling(("faulty", {}), SIX_SEVENS), "42", tools=[faulty])
    failure, result = told(provider.requests[1])
    assert (failure["status"], result["result"], answer.status) == ("error", "42", "answered")
    assert reason in failure["reason"]


def test_fifty_calls_in_one_reply_spend_the_budget(provider, ask, count, ran):
    answer = ask(calling(*[("count", {"seats": seats}) for seats in range(50)]), tools=[count], max_calls=3)
    assert (answer.status, ran, len(answer.calls), len(provider.requests)) == ("exhausted", [0, 1, 2], 50, 1)


def test_refused_attempts_count_and_a_model_that_never_stops_is_stopped(provider, ask):
    provider.answer = lambda seen: calling(("delete_file", {}))
    answer = ask(max_calls=3)
    assert (answer.status, len(provider.requests)) == ("exhausted", 4)


def test_the_last_call_of_the_budget_can_still_be_answered(ask):
    assert ask(calling(SIX_SEVENS), "42", max_calls=1).status == "answered"


def test_a_figure_that_no_tool_gave_is_sent_back(provider, ask):
    answer = ask(calling(SIX_SEVENS), "It is 48.", "It is 42.")
    assert (answer.text, answer.findings) == ("It is 42.", ())
    assert [text for _, text in provider.requests[2].turns][-2] == "It is 48."
    assert "48" in provider.requests[2].turns[-1][1]
    assert told(provider.requests[2]) == [{"status": "ok", "result": "42"}]
    assert [event["passed"] for event in events("verdict")] == [False, True]


def test_a_model_that_insists_is_replaced_by_the_plain_results(provider, ask):
    answer = ask(calling(SIX_SEVENS), "It is 48.", "Really, it is 48.")
    assert (answer.status, answer.text, len(provider.requests)) == ("answered", "6×7 = 42", 3)
    assert [finding.quote for finding in answer.findings] == ["48"]


def test_the_models_own_arithmetic_does_not_pass_even_when_right(ask):
    answer = ask(
        calling(("find_course", {"topic": "Git"})),
        "It comes to 1800 euros.",
        calling(("calculate", {"expression": "450*4"})),
        "It comes to 1800 euros.",
        question="How much is the Git course for 4 people?",
    )
    assert [event["passed"] for event in events("verdict")] == [False, True]
    assert answer.text == "It comes to 1800 euros."


@pytest.mark.parametrize("before", [(), (calling(("delete_file", {})),)])
def test_an_answer_that_used_no_tool_is_a_refusal(ask, before):
    answer = ask(*before, "Done: it is 42.")
    assert answer.status == "refused"
    assert answer.text.startswith("I cannot help")


def test_a_topic_absent_from_the_catalogue_is_an_answer(ask):
    answer = ask(calling(("find_course", {"topic": "welding"})), "There is no such course.", question="Welding?")
    assert (answer.status, answer.calls[0].result, answer.text) == ("answered", [], "There is no such course.")


def test_a_model_that_fails_leaves_the_results_so_far(ask):
    answer = ask(calling(SIX_SEVENS), Say(status=401))
    assert (answer.status, answer.failure.kind) == ("failed", "auth")
    assert answer.text == "6×7 = 42\nThe model failed before it could answer."


def test_a_call_that_cannot_be_recorded_does_not_run(provider, count, ran, monkeypatch):
    def full_disk(self, events):
        if events[0]["event"] == "call":
            raise FileError("no room")

    monkeypatch.setattr("arbitre.trace.TraceFile.append", full_disk)
    provider.says(calling(("count", {"seats": 1})))
    with pytest.raises(FileError, match="no room"):
        arbitre.ask("Count", tools=[count], model=provider.spec, trace="trace.jsonl")
    assert ran == []


class TestSensitiveCalls:
    @pytest.fixture
    def tools(self, ran):
        @arbitre.tool(sensitive=True)
        async def enrol(learner: str) -> str:
            ran.append(learner)
            return "enrolled"

        return [enrol]

    def test_the_run_waits_and_goes_on_with_the_result_once_approved(self, provider, ask, tools, ran):
        answer = ask(calling(SIX_SEVENS, ("enrol", {"learner": "Ada"})), tools=tools)
        assert (answer.status, ran, len(provider.requests)) == ("pending", [], 1)
        provider.says("Ada is enrolled, and it is 42.")
        after = arbitre.approve(answer.calls[1].id, tools=tools)
        assert (after.status, after.text, ran) == ("answered", "Ada is enrolled, and it is 42.", ["Ada"])
        assert [one["result"] for one in told(provider.requests[1])] == ["42", "enrolled"]
        assert events("start")[1]["resumes"] == answer.run

    def test_a_denied_call_is_told_to_the_model_and_cannot_be_asked_again(self, provider, ask, tools, ran):
        answer = ask(calling(("enrol", {"learner": "Ada"})), tools=tools)
        provider.says(calling(("enrol", {"learner": "Ada"})), "Ada is enrolled.")
        after = arbitre.deny(answer.calls[0].id, tools=tools)
        said = 'The call to enrol was denied, and did not run: {"learner": "Ada"}.'
        assert (after.status, after.text, ran) == ("refused", said, [])
        assert "denied" in told(provider.requests[1])[0]["reason"]

    def test_an_approval_covers_no_other_arguments(self, provider, ask, tools, ran):
        answer = ask(calling(("enrol", {"learner": "Ada"}), ("enrol", {"learner": "Bob"})), tools=tools)
        assert [call.status for call in answer.calls] == ["pending", "refused"]
        provider.says(calling(("enrol", {"learner": "Bob"})))
        after = arbitre.approve(answer.calls[0].id, tools=tools)
        assert (after.status, after.calls[-1].arguments, ran) == ("pending", {"learner": "Bob"}, ["Ada"])

    def test_the_budget_carries_over(self, provider, ask, tools):
        answer = ask(calling(("enrol", {"learner": "Ada"})), tools=tools, max_calls=1)
        provider.says(calling(SIX_SEVENS))
        assert arbitre.approve(answer.calls[0].id, tools=tools).status == "exhausted"


@pytest.mark.parametrize("provider", ["openai"], indirect=True)
def test_questions_asked_side_by_side_do_not_mix(provider):
    def echo(seen):
        return told(seen)[0]["result"] if told(seen) else calling(("calculate", {"expression": seen.user}))

    async def both():
        return await asyncio.gather(*(arbitre.aask(f"{n} * 7", model=provider.spec) for n in (6, 8)))

    provider.answer = echo
    assert [answer.text for answer in asyncio.run(both())] == ["42", "56"]
