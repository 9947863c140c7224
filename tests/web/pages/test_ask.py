import json
import re
from pathlib import Path

import pytest

import arbitre
from tests.offer import EXAMPLES, script
from tests.web.visitor import words

ENROL = EXAMPLES / "assistant/enrol.py"
REGISTER = Path("outputs/enrolments.jsonl")
CALL = {"tool": "enrol", "arguments": {"learner": "Ada", "course": "INF-402"}}


@pytest.fixture
def enrolling(serve):
    return serve(tools=(ENROL,), model=script(assistant=[CALL, "Done."]))


def button(markup, decision):
    return re.search(rf'data-decide="([^"]*/{decision})"', markup)[1]


def test_each_call_is_shown_refused_ones_too(serve):
    calls = [
        {"tool": "delete_file", "arguments": {"path": "a"}},
        {"tool": "calculate", "arguments": {"expression": "6*7"}},
    ]
    shown = words(
        serve(model=script(assistant=[*calls, "It is 42."])).post("/page/ask", json={"question": "6*7?"}).text
    )
    assert 'delete_file Refused path "a"' in shown
    assert 'calculate Done expression "6*7" result "42"' in shown


def test_a_sensitive_call_waits_and_runs_once_when_approved(enrolling):
    assert enrolling.post("/api/ask", json={"question": "Enrol Ada"}).json()["status"] == "pending"
    approve = button(enrolling.get("/page/ask").text, "approve")
    assert not REGISTER.exists()
    assert "Nothing. A sensitive call would wait here" in enrolling.post(approve, json={}).text
    assert "It never runs twice" in enrolling.post(approve, json={}).json()["detail"]
    assert json.loads(REGISTER.read_text()) == CALL["arguments"]
    assert arbitre.audit("trace.jsonl").ok


def test_a_denied_call_never_runs(enrolling):
    shown = enrolling.post("/page/ask", json={"question": "Enrol Ada"}).text
    assert 'data-status="refused"' in enrolling.post(button(shown, "deny"), json={}).text
    assert enrolling.post(button(shown, "approve"), json={}).status_code == 422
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
    client.post("/page/ask", json={"question": "Enrol Ada"})
    assert r'"Ada\u202eevE"' in words(client.get("/page/ask").text)
