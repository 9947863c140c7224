import asyncio
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

import arbitre
from arbitre import ArbitreError, Tool, Toolbox
from arbitre.store import approvals

SCHEMA = {"properties": {"learner": {"type": "string"}}}


@pytest.fixture
def ran():
    return []


@pytest.fixture
def enrol(ran):
    return Tool("enrol", lambda learner: ran.append(learner) or "done", SCHEMA, sensitive=True)


@pytest.fixture
def pending(enrol):
    return Toolbox([enrol]).call("enrol", {"learner": "Ada"}).id


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"question": " "}, "The question is empty"),
        ({"question": "x" * 10_001}, "longer than 10,000"),
        ({"max_calls": 0}, "from 1 to 100"),
        ({"catalogue": "none.csv"}, "no such file"),
        ({"catalogue": [{"title": "Git"}]}, "is not a catalogue"),
        ({"tools": [print]}, "is not a tool"),
        ({"model": "gpt"}, "not a model spec"),
    ],
)
def test_bad_input_is_named_before_anything_is_recorded(options, message):
    with pytest.raises(ArbitreError, match=message):
        arbitre.ask(**{"question": "1 + 1", "trace": "trace.jsonl"} | options)
    assert not Path("trace.jsonl").exists()


def test_ask_works_inside_a_running_loop_and_writes_no_file():
    async def notebook():
        return arbitre.ask("6 x 7")

    assert (asyncio.run(notebook()).text, list(Path().iterdir())) == ("6 × 7 = 42", [])


def test_the_built_in_planner_keeps_to_the_budget():
    answer = arbitre.ask("How much is the Git course for 2 people?", max_calls=1)
    assert (answer.status, [call.status for call in answer.calls]) == ("exhausted", ["ok", "refused"])


def test_the_built_in_planner_does_not_load_adk():
    program = "import sys, arbitre; print(arbitre.ask('6 x 7').status, 'google.adk' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["answered", "False"]


def test_an_approved_call_runs_once_and_never_again(pending, enrol, ran):
    answer = arbitre.approve(pending, tools=[enrol])
    assert (answer.status, answer.text, approvals.waiting()) == ("answered", "enrol: done", [])
    for settle in (arbitre.approve, arbitre.deny):
        with pytest.raises(ArbitreError, match="has run"):
            settle(pending, tools=[enrol])
    assert ran == ["Ada"]


def test_a_denied_call_cannot_be_approved(pending, enrol, ran):
    assert arbitre.deny(pending).status == "refused"
    with pytest.raises(ArbitreError, match="was denied"):
        arbitre.approve(pending, tools=[enrol])
    assert ran == []


def test_of_simultaneous_approvals_one_runs_the_tool(pending, enrol, ran):
    together = threading.Barrier(6)

    def approve():
        together.wait()
        return arbitre.approve(pending, tools=[enrol])

    with ThreadPoolExecutor(6) as pool:
        errors = [attempt.exception() for attempt in [pool.submit(approve) for _ in range(6)]]
    assert (ran, sum("never runs twice" in str(error) for error in errors)) == (["Ada"], 5)


def test_arguments_changed_in_the_store_are_not_run(pending, enrol, ran):
    with closing(sqlite3.connect("outputs/store.sqlite")) as store, store:
        store.execute("""UPDATE approvals SET arguments = '{"learner": "Eve"}'""")
    with pytest.raises(ArbitreError, match="was changed"):
        arbitre.approve(pending, tools=[enrol])
    assert ran == []


def test_a_call_that_no_longer_fits_its_tool_is_refused(pending, ran):
    stricter = Tool("enrol", lambda **_: ran.append(1), SCHEMA | {"required": ["course"]}, sensitive=True)
    assert (arbitre.approve(pending, tools=[stricter]).calls[0].status, ran) == ("refused", [])


def test_a_call_still_waits_when_its_approval_could_not_start(pending, enrol, ran):
    Path("taken").write_text("")
    with pytest.raises(ArbitreError, match="not declared here"):
        arbitre.approve(pending)
    with pytest.raises(ArbitreError, match="trace cannot be written"):
        arbitre.approve(pending, tools=[enrol], trace="taken/trace.jsonl")
    assert ([call.id for call in approvals.waiting()], ran) == ([pending], [])


def test_a_model_object_is_never_replaced_by_a_default(enrol):
    from arbitre.models.providers.scripted import Scripted

    Path("script.yaml").write_text("assistant: [{tool: enrol, arguments: {learner: Ada}}]")
    answer = arbitre.ask("Enrol Ada", tools=[enrol], model=Scripted.load(Path("script.yaml"), "assistant"))
    with pytest.raises(ArbitreError, match="with model="):
        arbitre.approve(answer.calls[0].id, tools=[enrol])


def test_an_unknown_id_makes_no_store():
    with pytest.raises(ArbitreError, match="No call has the id 'abc'"):
        arbitre.approve("abc")
    assert list(Path().iterdir()) == []
