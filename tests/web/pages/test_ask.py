import json
import re
from pathlib import Path

import pytest

import arbitre
from arbitre.store import approvals, turns
from arbitre.store.database import connect
from tests.offer import EXAMPLES, script
from tests.web.visitor import words

ENROL = EXAMPLES / "assistant/enrol.py"
REGISTER = Path("outputs/enrolments.jsonl")
CALL = {"tool": "enrol", "arguments": {"learner": "Ada", "course": "INF-402"}}
HERE = "/page/ask/0123456789ab"


@pytest.fixture
def enrolling(serve):
    return serve(tools=(ENROL,), model=script(assistant=[CALL, "Done."]))


def ask(client, question):
    turn = re.search(r'data-going="(\w+)"', client.post(HERE, json={"question": question}).text)[1]
    return client.post(f"{HERE}/wait/{turn}").text


def button(markup, decision):
    return re.search(rf'data-decide="([^"]*/{decision})"', markup)[1]


def test_each_call_is_shown_refused_ones_too(serve):
    calls = [
        {"tool": "delete_file", "arguments": {"path": "a"}},
        {"tool": "calculate", "arguments": {"expression": "6*7"}},
    ]
    shown = words(ask(serve(model=script(assistant=[*calls, "It is 42."])), "6*7?"))
    assert 'delete_file Refused path "a"' in shown
    assert 'calculate Done expression "6*7" result "42"' in shown


def test_a_sensitive_call_waits_and_runs_once_when_approved(enrolling):
    assert enrolling.post("/api/ask", json={"question": "Enrol Ada"}).json()["status"] == "pending"
    approve = button(enrolling.get("/page/ask").text, "approve")
    assert not REGISTER.exists()
    assert "Nothing. A sensitive call would wait here" in enrolling.post(approve, json={}).text
    assert "already been approved or denied" in enrolling.post(approve, json={}).json()["detail"]
    assert json.loads(REGISTER.read_text()) == CALL["arguments"]
    assert arbitre.audit("trace.jsonl").ok


def test_a_denied_call_never_runs(enrolling):
    shown = ask(enrolling, "Enrol Ada")
    assert 'data-status="refused"' in enrolling.post(button(shown, "deny"), json={}).text
    assert enrolling.post(button(shown, "approve"), json={}).status_code == 409
    assert not REGISTER.exists()


def test_a_call_from_the_command_line_is_settled_only_with_the_servers_own_tools(serve, cli):
    cli("call", "enrol", json.dumps(CALL["arguments"]), "--tools", ENROL)
    with_tools, without = serve(tools=(ENROL,)), serve()
    approve = button(with_tools.get("/page/ask").text, "approve")
    assert "data-decide" not in without.get("/page/ask").text
    assert (without.post(approve, json={}).status_code, REGISTER.exists()) == (409, False)
    assert (with_tools.post(approve, json={}).status_code, REGISTER.exists()) == (200, True)


def test_an_argument_cannot_hide_behind_an_invisible_character(serve):
    call = {"tool": "enrol", "arguments": {"learner": "Ada\u202eevE", "course": "INF-402"}}
    client = serve(tools=(ENROL,), model=script(assistant=[call]))
    ask(client, "Enrol Ada")
    assert r'"Ada\u202eevE"' in words(client.get("/page/ask").text)


def test_decided_calls_are_listed_with_what_became_of_them(enrolling):
    for decision in ("approve", "deny"):
        enrolling.post(button(ask(enrolling, "Enrol Ada"), decision), json={})
    shown = words(enrolling.get("/page/calls").text)
    assert re.search(r'Refused Denied on \w.*did not run.*Done Approved on \w.*result { "learner": "Ada"', shown)


def test_a_call_cut_short_is_never_shown_as_done_or_run_again(enrolling):
    approve = button(ask(enrolling, "Enrol Ada"), "approve")
    approvals.claim(approvals.waiting()[0].id, approved=True)
    assert re.findall(r'data-status="(\w+)"', enrolling.get(HERE).text) == ["unknown"]
    assert (enrolling.post(approve, json={}).status_code, REGISTER.exists()) == (409, False)


def test_a_turn_settled_on_the_command_line_goes_on_from_its_first_run(enrolling, cli):
    held = enrolling.post("/api/ask", json={"question": "Enrol Ada"}).json()
    cli("approve", held["calls"][0]["id"])
    [turn] = enrolling.post("/api/ask", json={"question": "And Bob", "after": held["run"]}).json()["earlier"]
    assert (turn["text"], turn["calls"][0]["status"]) == ("Done.", "ok")


def test_a_question_from_the_command_line_has_its_answer_on_the_page(enrolling, cli):
    cli("ask", "Enrol Ada", "--tools", ENROL, "--model", script(assistant=[CALL, "Done."]))
    shown = enrolling.post(button(enrolling.get(HERE).text, "approve"), json={}).text
    assert "Done." in enrolling.get(re.search(r'href="(/page/ask/\w+)', shown)[1]).text


def test_the_api_goes_on_from_the_run_that_it_names(client):
    def asked(question, after=None):
        return client.post("/api/ask", json={"question": question, "after": after}).json()

    git = asked("The Git course for 2 people?")["run"]
    asked("The Docker course for 2 people?", git)
    assert asked("and for three people?", git)["text"].endswith("450 × 3 = 1350")
    assert "gave no answer 'abc'" in asked("and for three people?", "abc")["detail"]


def test_a_question_that_got_no_answer_is_still_shown(serve):
    Path("taken").mkdir()
    client = serve(trace=Path("taken"))
    assert "trace cannot be written" in ask(client, "6 * 7")
    assert re.search(r"6 \* 7 .* No answer came", words(client.get(HERE).text))


def test_every_conversation_can_be_reached(client):
    with connect() as database:
        for number in range(51):
            turns.add(database, f"{number:012}", f"{number:012}", None, f"Question {number}.")
    assert "All conversations" in client.get(HERE).text
    assert re.findall(r"Question \d+", client.get("/page/conversations?page=2").text) == ["Question 0"]
