"""What users rely on: the public names, flags and routes, and the files that a release saved.

To add to the surface, run `python -m tests.test_released` and read the difference. A line never leaves surface.txt,
and the other files under released/ never change.
"""

import dataclasses
import inspect
import json
import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from fastapi.testclient import TestClient

import arbitre
import arbitre.adk
from arbitre.assistant.result import Turn
from arbitre.brief import Field
from arbitre.cli import app
from arbitre.models.usage import Failure, Usage
from arbitre.verdict import Fact
from arbitre.web.app import create_app
from arbitre.web.settings import Settings
from arbitre.workshop.result import Round
from tests.offer import ROOT, events, script
from tests.web.visitor import Screen

RELEASED = Path(__file__).parent / "released"
COMMANDS_PAGE = ROOT / "docs/commands.md"
GENERATED = "<!-- The rest is written by `python -m tests.test_released`. -->\n"
COMMANDS = app.commands


def describe(name, value):
    yield name
    if dataclasses.is_dataclass(value):
        yield from (f"{name}.{field.name}" for field in dataclasses.fields(value) if not field.name.startswith("_"))
    if hasattr(value, "model_fields"):
        yield from (f"{name}({key})" for key in value.__annotations__)
    elif inspect.isfunction(value) or (inspect.isclass(value) and "__init__" in vars(value)):
        made_by_users = inspect.isfunction(value) or not dataclasses.is_dataclass(value) or value is arbitre.Tool
        yield from (
            f"{name}({key})"
            for key in inspect.signature(value).parameters
            if made_by_users and key not in ("self", "cls")
        )
    if inspect.isclass(value) and not name.startswith("arbitre.adk"):
        for key, member in vars(value).items():
            if not key.startswith("_") and isinstance(member, property | classmethod | type(describe)):
                yield from describe(f"{name}.{key}", getattr(member, "__func__", member))


def surface():
    for module in (arbitre, arbitre.adk):
        for name in module.__all__:
            yield from describe(f"{module.__name__}.{name}", getattr(module, name))
    for returned in (Fact, Failure, Field, Round, Turn, Usage):
        yield from describe(f"({returned.__name__})", returned)
    for name, command in COMMANDS.items():
        yield f"$ {name}"
        yield from (
            f"$ {name} {flag}" for one in command.params for flag in (*one.opts, *one.secondary_opts) if flag[0] == "-"
        )
    with TemporaryDirectory() as folder:
        routes = create_app(Settings(model="builtin", trace=Path(folder, "t"), store=Path(folder, "s"))).openapi()
    yield from (f"{method.upper()} {path}" for path, methods in routes["paths"].items() for method in methods)


def has_default(parameter):
    return isinstance(parameter.default, str | int | Path) and not isinstance(parameter.default, bool)


def reference():
    for name, command in COMMANDS.items():
        arguments = [one for one in command.params if one.param_type_name == "argument"]
        usage = " ".join(["arbitre", name, *(one.metavar or one.name.upper() for one in arguments)])
        yield f"\n## `{usage}`\n\n{' '.join(command.help.split())}\n\n| | |\n|---|---|"
        for one in command.params:
            label = one.metavar or one.name.upper() if one in arguments else " ".join(one.secondary_opts or one.opts)
            default = f" Default: `{one.default}`." if has_default(one) else ""
            yield f"| `{label}` | {one.help}{default} |"


def commands_page():
    return COMMANDS_PAGE.read_text(encoding="utf-8").partition(GENERATED)[0] + GENERATED + "\n".join(reference()) + "\n"


def test_the_public_surface_is_the_one_that_was_released():
    assert sorted(set(surface())) == (RELEASED / "surface.txt").read_text().splitlines()


def test_the_page_of_commands_is_up_to_date():
    assert COMMANDS_PAGE.read_text(encoding="utf-8") == commands_page()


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


if __name__ == "__main__":
    (RELEASED / "surface.txt").write_text("".join(f"{line}\n" for line in sorted(set(surface()))))
    COMMANDS_PAGE.write_text(commands_page(), encoding="utf-8")


@pytest.mark.parametrize("name", ["trace-1.jsonl", "shop/trace.jsonl"])
def test_a_released_run_that_was_accepted_at_once_still_replays(cli, name):
    recorded = events(RELEASED / name)
    ends = [one for one in recorded if one["event"] == "end" and (one["status"], one.get("rounds")) == ("accepted", 1)]
    called = {one["run"] for one in recorded if one["event"] == "request" and one["role"] == "writer"}
    replays = [cli("replay", one["run"], "--trace", RELEASED / name) for one in ends if one["run"] in called]
    assert {(ran.status, "not compared" in ran.err) for ran in replays} == {(0, True)}
