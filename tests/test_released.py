"""What users rely on: the public names, flags and routes, and the files that a release saved.

To add to the surface, run `python -m tests.test_released` and read the difference. A line never leaves surface.txt,
and the other files under released/ never change.
"""

import inspect
import json
import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from fastapi.testclient import TestClient

import arbitre
from arbitre.cli import app
from arbitre.web.app import create_app
from arbitre.web.settings import Settings
from tests import reference
from tests.offer import ROOT, events, script
from tests.web.visitor import Screen

RELEASED = Path(__file__).parent / "released"


def describe(name, value):
    yield name
    if hasattr(value, "model_fields"):
        yield from (f"{name}({key})" for key in reference.attributes(value))
        return
    if not isinstance(value, property) and (reference.takes_arguments(value) or value is arbitre.Tool):
        yield from (f"{name}({key})" for key in inspect.signature(value).parameters if key not in ("self", "cls"))
    if inspect.isclass(value):
        yield from (f"{name}.{key}" for key in reference.attributes(value))
        for key, member in reference.methods(value).items():
            yield from describe(f"{name}.{key}", member)


def surface():
    for name, value in reference.EXPORTED.items():
        yield from describe(name, value)
    for name, value in reference.RETURNED.items():
        yield from describe(f"({name})", value)
    for name, command in app.commands.items():
        yield f"$ {name}"
        yield from (
            f"$ {name} {flag}" for one in command.params for flag in (*one.opts, *one.secondary_opts) if flag[0] == "-"
        )
    with TemporaryDirectory() as folder:
        routes = create_app(Settings(model="builtin", trace=Path(folder, "t"), store=Path(folder, "s"))).openapi()
    yield from (f"{method.upper()} {path}" for path, methods in routes["paths"].items() for method in methods)


def test_the_public_surface_is_the_one_that_was_released():
    assert sorted(set(surface())) == (RELEASED / "surface.txt").read_text().splitlines()


@pytest.mark.parametrize("name", reference.PAGES)
def test_a_generated_page_is_up_to_date(name):
    assert (ROOT / "docs" / name).read_text(encoding="utf-8") == reference.page(name)


@pytest.fixture
def store():
    Path("outputs").mkdir()
    shutil.copy(RELEASED / "store-1.sqlite", "outputs/store.sqlite")


def test_a_trace_of_format_1_is_audited_drawn_and_appended_to(cli):
    trace = shutil.copy(RELEASED / "trace-1.jsonl", ".")
    runs = [line.split() for line in cli("show", "--list", "--trace", trace).out.splitlines()]
    assert [run[4] for run in runs] == ["write", "ask", "call", "write", "write", "review", "review"]
    assert [cli("show", run[0], "--trace", trace).status for run in runs] == [0] * 7
    arbitre.ask("6 * 7", trace=trace)
    found = arbitre.audit(trace)
    assert (found.problems, found.interrupted, found.refused) == ((), (), 1)


def test_a_store_of_format_1_keeps_its_approvals(cli, store):
    [pending] = json.loads(cli("approve", "--json").out)
    tool = arbitre.Tool("enrol", lambda name: f"{name} is in", {"properties": {"name": {}}}, sensitive=True)
    assert arbitre.approve(pending["id"], tools=[tool]).calls[0].result == "Grace is in"


def test_a_store_of_format_1_keeps_what_a_batch_paid_for(cli, store):
    cli("batch", RELEASED / "sheet-1.csv", "-o", "out.jsonl", "--model", script())
    rows = events("out.jsonl")
    assert [(row["status"], row["text"] or row["rejected_text"]) for row in rows] == [
        ("accepted", "A kettle for £89."),
        ("rejected", "A teapot for £43."),
    ]


def test_a_store_of_format_1_keeps_its_batches_and_sign_offs(store):
    with TestClient(create_app(Settings(trace=Path("trace.jsonl"))), base_url="http://127.0.0.1:8000") as client:
        assert "sheet.csv" in client.get("/page/batches").text
        screen = Screen(client, re.search(r"/page/texts/\w+", client.get("/page/texts").text)[0])
    assert screen.standing == "signed_off"
    assert "Agreed with sales" in screen.html


@pytest.mark.parametrize("name", ["trace-1.jsonl", "shop/trace.jsonl"])
def test_a_released_run_that_was_accepted_at_once_still_replays(cli, name):
    recorded = events(RELEASED / name)
    ends = [one for one in recorded if one["event"] == "end" and (one["status"], one.get("rounds")) == ("accepted", 1)]
    called = {one["run"] for one in recorded if one["event"] == "request" and one["role"] == "writer"}
    replays = [cli("replay", one["run"], "--trace", RELEASED / name) for one in ends if one["run"] in called]
    assert {(ran.status, "not compared" in ran.err) for ran in replays} == {(0, True)}


if __name__ == "__main__":
    (RELEASED / "surface.txt").write_text("".join(f"{line}\n" for line in sorted(set(surface()))))
    for page in reference.PAGES:
        (ROOT / "docs" / page).write_text(reference.page(page), encoding="utf-8")
