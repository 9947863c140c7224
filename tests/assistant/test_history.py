import json
from pathlib import Path

import pytest

import arbitre
from arbitre.assistant import history
from arbitre.audit_log import audit_lines
from arbitre.serialize import dumps
from arbitre.trace.reader import Line
from tests.assistant.test_agent import calling, told
from tests.offer import EXAMPLES, events, script

DOCKER = calling(("find_course", {"topic": "Docker"}))
ENROL = EXAMPLES / "assistant/enrol.py"


@pytest.fixture
def ask(provider, cli):
    """Each turn must audit and replay."""

    def asking(question, *replies, **options):
        provider.says(*replies)
        answer = arbitre.ask(question, model=provider.spec, trace="trace.jsonl", **options)
        assert (arbitre.audit("trace.jsonl").problems, cli("replay", "--trace", "trace.jsonl").status) == ((), 0)
        return answer

    return asking


@pytest.fixture
def first(ask):
    return ask("Is there a Docker course for 3 people?", DOCKER, "Yes, Docker et les conteneurs.")


@pytest.mark.parametrize(
    ("questions", "ending"),
    [
        (["Avez-vous une formation Docker ?", "et pour trois personnes ?"], "1250 × 3 = 3750"),
        (["How much is the Git course for 2 people?", "and for three people?", "and for 5?"], "450 × 5 = 2250"),
        (["Docker course for 3 people with 10% off", "and for one person?"], "1250 × 1 - 10% = 1125"),
        (["prix TTC de la formation Scrum", "nous sommes 3"], "1160 × 3 + 20 % = 4176"),
        (["Docker pour 2 personnes ?", "et Git pour 3 personnes ?", "et pour 4 ?"], "450 × 4 = 1800"),
        (
            ["Docker pour 2 personnes ?", "et pour 3 jours ?"],
            "sur « 3 jours ». Pouvez-vous poser la question sans cela ?",
        ),
        (["15% of 240", "and for three people?"], "(“a course on Python”)."),
    ],
)
def test_the_planner_asks_the_last_question_again_for_another_number_of_people(questions, ending):
    answer = None
    for question in questions:
        answer = arbitre.ask(question, after=answer, max_calls=2)
    assert answer.text.endswith(ending)
    assert [turn.question for turn in answer.earlier] == questions[:-1]


def test_a_model_is_told_of_earlier_turns_and_has_a_new_budget(ask, first, provider):
    total = calling(("calculate", {"expression": "1250 * 3"}))
    answer = ask("How much in all?", total, "3750 for 3 people, at 1250 each.", after=first, max_calls=1)
    assert (answer.status, answer.findings, len(answer.calls)) == ("answered", (), 1)
    assert told(provider.requests[-1])[0]["result"][0]["code"] == "INF-402"
    assert all(said in json.dumps(provider.requests[-1].body) for said in (first.question, first.text))


@pytest.mark.parametrize(
    ("replies", "status"),
    [
        (["It lasts 14 hours."], "answered"),
        (["Yes, Docker et les conteneurs is the one."], "answered"),
        (["It will be sunny for 3 people."], "refused"),
        (["INF-402 comes to 3750."] * 2, "refused"),
        ([calling(("enrol", {})), "You are enrolled on INF-402."], "refused"),
    ],
)
def test_an_answer_with_no_result_of_its_own_must_rest_on_an_earlier_one(ask, first, replies, status):
    answer = ask("And then?", *replies, after=first)
    assert (answer.status, answer.text == replies[-1]) == (status, status == "answered")


def test_the_audit_refuses_an_answer_that_rests_on_nothing(ask, first):
    run = ask("And then?", "It lasts 14 hours.", after=first).run
    recorded = [one | {"text": "Yes."} if "text" in one else one for one in events() if one["run"] == run]
    found = audit_lines(Line(number, event) for number, event in enumerate(recorded))
    assert any("no tool's result stands behind" in problem for problem in found.problems)


def test_a_turn_that_waited_goes_on_in_its_conversation(ask, first, provider, cli):
    held = ask("Enrol Ada", calling(("enrol", {"learner": "Ada", "course": "INF-402"})), after=first, tools=ENROL)
    provider.says("Ada is enrolled, for 1250.")
    answer = arbitre.approve(held.calls[0].id)
    assert (answer.text, answer.earlier) == ("Ada is enrolled, for 1250.", held.earlier)
    assert (arbitre.audit("trace.jsonl").problems, cli("replay", "--trace", "trace.jsonl").status) == ((), 0)
    assert history.last_in(Path("trace.jsonl")) == (*answer.earlier, history.turn_of(answer))


def test_only_the_latest_turns_are_carried():
    answer = None
    for number in range(history.MAX_TURNS + 3):
        answer = arbitre.ask(f"{number} + 1", after=answer)
    assert [turn.question for turn in answer.earlier] == [f"{number} + 1" for number in range(2, 12)]


def test_a_turn_that_is_too_large_keeps_its_last_calls():
    tool = arbitre.Tool("read", lambda: "word " * 3500, {})
    large = arbitre.ask("Read", tools=tool, model=script(assistant=[*[{"tool": "read", "arguments": {}}] * 3, "Done."]))
    [turn] = arbitre.ask("1 + 1", after=large).earlier
    assert (turn.calls, len(dumps(turn)) <= history.MAX_SIZE) == (large.calls[-1:], True)


def test_after_takes_an_answer():
    with pytest.raises(arbitre.ArbitreError, match="after is a str"):
        arbitre.ask("1 + 1", after="0123456789ab")


def test_continue_goes_on_from_the_last_question_of_the_trace(cli):
    cli("call", "calculate", '{"expression": "1"}')
    assert "no question to go on from" in cli("ask", "--continue", "et pour 3 ?").err
    cli("ask", "Combien coûte la formation Git ?")
    cli("call", "calculate", '{"expression": "1"}')
    cli("ask", "--continue", "et pour trois personnes ?")
    assert cli("ask", "--continue", "et pour 4 ?").out.endswith("450 × 4 = 1800\n")
    assert [cli(command).status for command in ("audit", "replay", "show")] == [0, 0, 0]
    assert cli("ask", "et pour 4 ?").status == 1
