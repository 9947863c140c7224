import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

import arbitre
from tests.offer import EXAMPLES

ENROL = ("--tools", EXAMPLES / "assistant/enrol.py")
SCRIPTED = ("ask", "Enrol Ada on Docker", *ENROL, "--model", f"script:{EXAMPLES / 'assistant/enrol-script.yaml'}")
REGISTER = Path("outputs/enrolments.jsonl")


class Keyboard(io.StringIO):
    def isatty(self):
        return True


def process(*arguments):
    return subprocess.run([sys.executable, "-m", "arbitre", *arguments], capture_output=True, text=True, check=False)


def test_the_answer_goes_to_standard_output_and_the_calls_to_standard_error(cli):
    ran = cli("ask", "What", "is", "15% of 240?")
    assert (ran.status, ran.out) == (0, "15% × 240 = 36\n")
    assert ran.err.splitlines()[1:] == ['  ✓ calculate {"expression": "15% * 240"} → 36']
    assert ran.err.startswith("No model is set")


def test_accents_survive_an_ascii_locale(cli):
    undecoded = "cours de pâtisserie".encode().decode("ascii", "surrogateescape")
    assert "« pâtisserie »" in cli("ask", undecoded).out


def test_json_has_the_python_names_and_exact_numbers(cli):
    answer = json.loads(cli("ask", "0,1 + 0,2", "--json").out)
    assert (answer["status"], answer["calls"][0]["result"]) == ("answered", "0.3")


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["ask", "Who won the World Cup?"], 1),
        (["ask", "Git course for 2, how much?", "--max-calls", "1"], 1),
        (["ask"], 2),
        (["ask", "1 + 1", "--demo"], 2),
        (["ask", "1 + 1", "--model", "script:empty.yaml"], 3),
        (["call", "calculate", '{"expression": "1/0"}'], 1),
        (["call", "calculate", '{"expression": "1", "expression": "2"}'], 1),
        (["call", "calculate", "{"], 1),
        (["approve", "abc"], 2),
    ],
)
def test_the_exit_status_tells_the_outcome(cli, arguments, status):
    Path("empty.yaml").write_text("assistant: []")
    assert cli(*arguments).status == status


def test_the_demo_is_scripted_whatever_model_is_set(cli, monkeypatch):
    monkeypatch.setenv("ARBITRE_MODEL", "script:none.yaml")
    ran = cli("ask", "--demo")
    marks = [line.split()[:2] for line in ran.out.splitlines() if line.startswith(("  ✓", "  ✗"))]
    assert (ran.status, marks) == (0, [["✓", "calculate"], ["✓", "find_course"], ["✗", "delete_file"]])
    assert "answered: Two courses cover RAG" in ran.out
    assert "refused: I cannot help" in ran.out
    assert cli("ask", "--demo").out == ran.out


def test_call_prints_the_result(cli):
    assert cli("call", "calculate", '{"expression": "6*7"}').out == "42\n"
    assert json.loads(cli("call", "find_course", '{"topic": "Git"}').out)[0]["code"] == "DEV-205"


def test_an_undeclared_tool_fails_with_nothing_run(cli):
    Path("notes.csv").write_text("kept")
    ran = cli("call", "delete_file", '{"path": "notes.csv"}')
    assert (ran.status, ran.out, Path("notes.csv").read_text()) == (1, "", "kept")
    assert arbitre.audit("outputs/trace.jsonl").refused == 1


def test_a_tool_can_neither_spoil_the_json_nor_drive_the_terminal(cli):
    Path("tools.py").write_text("import arbitre\n@arbitre.tool\ndef loud() -> str:\n  print('hi')\n  return '\\x1b[2J'")
    assert json.loads(cli("call", "loud", "--tools", "tools.py", "--json").out)["result"] == "\x1b[2J"
    assert cli("call", "loud", "--tools", "tools.py").out == "\ufffd[2J\n"


def test_a_pending_call_is_listed_and_approved_from_another_process(cli):
    ran = cli(*SCRIPTED, "--json")
    call = json.loads(ran.out)["calls"][-1]
    assert (ran.status, REGISTER.exists()) == (4, False)
    assert f"arbitre approve {call['id']}" in ran.err
    assert cli("approve").out.split()[::2][:2] == [call["id"], "enrol"]
    approved = process("approve", call["id"])
    assert (approved.returncode, approved.stdout.split(" on ")[0]) == (0, "Ada Lovelace is enrolled")
    assert (cli("approve", call["id"]).status, REGISTER.read_text().count("Ada")) == (2, 1)


@pytest.mark.parametrize(
    ("typed", "status", "enrolled"), [("what?\ny\n", 0, True), ("Oui\n", 0, True), ("n\n", 1, False), ("", 4, False)]
)
def test_on_a_terminal_the_person_is_asked(cli, monkeypatch, typed, status, enrolled):
    monkeypatch.setattr("sys.stdin", Keyboard(typed))
    ran = cli("call", "enrol", '{"learner": "Ada\\u200b", "course": "INF-402"}', *ENROL)
    assert (ran.status, REGISTER.exists()) == (status, enrolled)
    assert 'Run enrol {"learner": "Ada\\u200b", "course": "INF-402"}? [y/n]' in ran.err


def test_a_question_goes_on_after_a_yes_on_the_terminal(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", Keyboard("y\n"))
    ran = cli(*SCRIPTED)
    assert (ran.status, ran.out.split(" on ")[0], ran.err.count("✓")) == (0, "Ada Lovelace is enrolled", 2)


def test_a_yes_that_is_piped_in_approves_nothing(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("y\n"))
    assert (cli(*SCRIPTED).status, REGISTER.exists()) == (4, False)


def test_a_call_cut_by_a_crash_is_unknown_and_never_run_again(cli):
    Path("tools.py").write_text(
        "import os, arbitre\n@arbitre.tool(sensitive=True)\ndef pay() -> None:\n"
        "  print('paid', file=open('paid.txt', 'a'), flush=True)\n  os._exit(9)"
    )
    call_id = cli("call", "pay", "--tools", "tools.py").out.split()[1]
    assert process("approve", call_id).returncode == 9
    again = process("approve", call_id)
    assert (again.returncode, Path("paid.txt").read_text()) == (2, "paid\n")
    assert "outcome is unknown" in again.stderr
    assert arbitre.audit("outputs/trace.jsonl").ok


def test_pending_calls_are_listed_with_their_questions(cli):
    cli(*SCRIPTED)
    assert cli("approve").out.splitlines()[1] == "  > Enrol Ada on Docker"
    assert json.loads(cli("approve", "--json").out)[0]["question"] == "Enrol Ada on Docker"


def test_a_question_may_start_with_a_minus_and_a_mistyped_option_is_still_named(cli):
    assert cli("ask", "-5 + 3").out == cli("ask", "-5", "+", "3").out == "-5 + 3 = -2\n"
    ran = cli("ask", "2 + 2", "--jsn")
    assert (ran.status, "No such option: --jsn" in ran.err) == (2, True)
