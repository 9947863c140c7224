"""Windows and macOS, simulated: files that are held, their names, the shells, the registry and the event loop."""

import asyncio
import ctypes
import errno
import io
import json
import mimetypes
import os
import sys
import threading
from contextlib import closing, suppress
from pathlib import Path
from types import SimpleNamespace

import click
import pytest
import uvicorn
from fastapi.testclient import TestClient

import arbitre
from arbitre.cli import main, terminal
from arbitre.languages import messages
from arbitre.store.database import connect
from arbitre.web.app import create_app
from arbitre.web.jobs import Jobs
from arbitre.web.settings import Settings
from tests.batch.shop import TEMPLATE, drafts, faithful, one_client, statuses, stock
from tests.offer import ROOT

ELSEWHERE = ["batch", "../shop.csv", "--brief", "../template.yaml", "-o", "../out.csv"]
DENIED = PermissionError(errno.EACCES, "Permission denied")


@pytest.fixture
def excel(monkeypatch):
    """The names of the files that can be neither opened nor replaced."""
    held, real_open, real_replace = set(), Path.open, Path.replace

    def free(path):
        if Path(path).name in held:
            raise DENIED
        return path

    monkeypatch.setattr(Path, "open", lambda path, *rest, **how: real_open(free(path), *rest, **how))
    monkeypatch.setattr(Path, "replace", lambda path, target: real_replace(path, free(target)))
    return held


@pytest.fixture
def batch(cli, provider):
    provider.answer = faithful
    return lambda command: cli(*command, "--model", provider.spec)


@pytest.fixture
def _windows(monkeypatch):
    """Only our own modules are told, since the standard library would look for Windows' own."""

    class System:
        platform = "win32"

        def __getattr__(self, name):
            return getattr(sys, name)

    for module in (terminal, messages):
        monkeypatch.setattr(module, "sys", System())
    english = SimpleNamespace(kernel32=SimpleNamespace(GetUserDefaultUILanguage=lambda: 0x0809))
    monkeypatch.setattr(ctypes, "windll", english, raising=False)


@pytest.fixture
def check(cli):
    Path("brief.yaml").write_text("facts: Tea costs £4.\nlanguage: en\nwords: [1, 20]\n", encoding="utf-8")
    return lambda *files: cli("check", *files, "--brief", "brief.yaml")


@one_client
@pytest.mark.parametrize("name", ["shop.csv", "out.csv"])
def test_a_file_that_excel_holds_is_named_before_anything_is_paid(batch, provider, excel, name):
    command = stock(2)
    Path("out.csv").touch()
    excel.add(name)
    ran = batch(command)
    assert (ran.status, drafts(provider)) == (2, {})
    assert ran.err.startswith(f"arbitre: {name}: ")
    assert "Close it if it is open" in ran.err


@one_client
@pytest.mark.parametrize("name", ["shop.csv", "out.csv", "import.csv"])
def test_a_file_opened_while_the_batch_runs_costs_nothing_more(batch, provider, excel, name):
    command = [*stock(1, f"{TEMPLATE}column: Description\n"), "--export", "import.csv"]
    Path("shop.csv").write_text("name,price,Description\nMug1,£101,\n", encoding="utf-8")
    Path("out.csv").touch()
    Path("import.csv").touch()
    provider.answer = lambda seen: excel.add(name) or faithful(seen)
    ran, calls = batch(command), len(provider.requests)
    assert (ran.status, f"{name}: " in ran.err, "Close it" in ran.err, "run the same command" in ran.err) == (
        2,
        1,
        1,
        1,
    )
    excel.clear()
    assert (batch(command).status, "The Mug1 costs £101." in Path("import.csv").read_text("utf-8")) == (0, True)
    assert len(provider.requests) == calls > 0
    assert not [*Path().glob("*.kept-*"), *Path().glob(".*.tmp")]


def test_a_file_that_an_antivirus_is_reading_is_replaced_a_moment_later(cli, monkeypatch):
    denials, real = [DENIED] * 3, Path.replace

    def replace(path, target):
        if target.name == "out.csv" and denials:
            raise denials.pop()
        return real(path, target)

    monkeypatch.setattr(Path, "replace", replace)
    assert (cli(*stock(1)).status, statuses(), denials) == (0, ["accepted"], [])


@pytest.fixture
def lock_trace(monkeypatch):
    """Deny the first reads of the trace's first byte, as Windows does while another process appends."""
    real = Path.open

    class Locked(io.FileIO):
        denials = 3

        def readinto(self, buffer):
            if self.tell() == 0 and self.denials:
                self.denials -= 1
                raise DENIED
            return super().readinto(buffer)

    def opened(path, *rest, **how):
        is_locked = path.name == "trace.jsonl" and rest == ("rb",)
        return io.BufferedReader(Locked(path)) if is_locked else real(path, *rest, **how)

    return lambda: monkeypatch.setattr(Path, "open", opened)


def test_a_trace_is_audited_while_a_batch_writes_it(cli, lock_trace):
    cli(*stock(1))
    lock_trace()
    assert cli("audit").out.startswith("trace_ok")


def test_an_output_leads_to_its_trace_while_a_batch_writes_it(cli, lock_trace, monkeypatch):
    cli(*stock(1))
    stock(2)
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    lock_trace()
    assert (cli(*ELSEWHERE).status, list(Path().iterdir())) == (0, [])
    assert arbitre.audit("../outputs/trace.jsonl").problems == ()


@pytest.mark.parametrize(("output", "export"), [("Out.csv", "out.csv"), ("\u00e9t\u00e9.csv", "e\u0301te\u0301.csv")])
def test_the_export_may_not_be_the_output_in_another_spelling(cli, output, export):
    ran = cli("batch", ROOT / "examples/shop/products.csv", "-o", output, "--export", export)
    assert (ran.status, output in ran.err, export in ran.err, Path(output).exists()) == (2, True, True, False)


@one_client
def test_a_sheet_typed_in_another_case_is_not_paid_for_again(batch, provider, monkeypatch):
    batch(stock(1))
    with suppress(FileExistsError):  # This disk may ignore case itself.
        Path("SHOP.csv").hardlink_to("shop.csv")
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    with connect():
        pass
    assert batch(["batch", "../SHOP.csv", *ELSEWHERE[2:]]).status == 0
    assert drafts(provider) == {1: 1}


def test_an_output_on_a_drive_that_does_not_answer_is_named(cli, monkeypatch):
    def realpath(path, **_):
        raise OSError(errno.EINVAL, "This drive is locked")

    command = stock(1)
    monkeypatch.setattr(os.path, "realpath", realpath)
    ran = cli(*command)
    assert (ran.status, "out.csv: cannot be written (This drive is locked)" in ran.err) == (2, True)


def test_wildcards_that_the_shell_left_are_expanded(check):
    Path("texts [fr]").mkdir()
    for name in ("b.txt", "a.txt", "c.md"):
        Path("texts [fr]", name).write_text("Tea costs £4.", encoding="utf-8")
    found = json.loads(check("texts [fr]/*.txt", "--json").out)
    assert [Path(name).name for name in found] == ["a.txt", "b.txt"]
    assert "*.doc: no such file" in check("*.doc").err


@pytest.mark.parametrize("name", ["text[1].txt", "$PRICE.txt"])
def test_nothing_else_on_the_command_line_is_expanded(check, monkeypatch, capsys, name):
    Path(name).write_text("Tea costs £5.", encoding="utf-8")
    Path("text1.txt").write_text("Tea costs £4.", encoding="utf-8")
    monkeypatch.setenv("PRICE", "text1")
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(sys, "argv", ["arbitre", "check", name, "--brief", "brief.yaml"])
    with pytest.raises(SystemExit):
        main()
    assert f"{name}: refused" in capsys.readouterr().out


def test_a_tilde_that_the_shell_left_is_the_home_folder(cli, monkeypatch, tmp_path):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    assert (cli("init", "~/brief.yaml").status, Path("home/brief.yaml").exists()) == (0, True)


@pytest.mark.usefixtures("_windows")
def test_a_command_to_copy_has_the_quotes_of_cmd(cli):
    assert cli("init", "brief.yaml").err.endswith("arbitre write brief.yaml\n")
    assert cli("init", "offre d'été.yaml").err.endswith('arbitre write "offre d\'été.yaml"\n')


@pytest.mark.usefixtures("_windows")
def test_json_survives_the_code_page_that_powershell_reads_it_in(capsys):
    terminal.out_json(value := {"text": "89 € l'été 🫖\x7f\x1b\n"})
    assert json.loads(capsys.readouterr().out.encode().decode("cp850")) == value


def test_a_text_that_powershell_wrote_in_utf_16_is_read(check):
    Path("text.txt").write_bytes("Tea costs £5.\r\n".encode("utf-16"))
    assert "text.txt:1:11  figure  “£5”" in check("text.txt").out


@pytest.mark.usefixtures("_windows")
def test_messages_are_in_the_display_language_unless_a_variable_names_one(cli, monkeypatch):
    monkeypatch.setattr(ctypes.windll.kernel32, "GetUserDefaultUILanguage", lambda: 0x040C)
    assert "introuvable" in cli("write", "absent.yaml").err
    monkeypatch.setenv("LANG", "en_GB")
    assert "no such file" in cli("write", "absent.yaml").err


def test_the_page_s_files_keep_their_types_whatever_the_registry_says():
    types = {"server.js": "text/javascript", "base.css": "text/css", "icon.svg": "image/svg+xml"}
    for name in types:
        mimetypes.add_type("text/plain", Path(name).suffix)
    with TestClient(create_app(Settings(trace=Path("trace.jsonl"))), base_url="http://127.0.0.1") as client:
        assert {
            name: client.get(f"/page/static/{name}").headers["content-type"].split(";")[0] for name in types
        } == types


def test_the_server_does_not_run_on_the_loop_that_stops_listening_after_a_dropped_connection(cli, monkeypatch):
    loops = []

    async def serve(*_):
        loops.append(asyncio.get_running_loop())

    monkeypatch.setattr(uvicorn.Config, "get_loop_factory", lambda _: pytest.fail("uvicorn chose the loop"))
    monkeypatch.setattr(uvicorn.Server, "serve", serve)
    assert cli("serve", "--port", 0).status == 0
    assert [isinstance(loop, asyncio.SelectorEventLoop) for loop in loops] == [True]


def test_the_jobs_loop_is_not_made_in_the_thread_whose_signals_it_would_take(monkeypatch):
    makers, real = [], asyncio.new_event_loop
    monkeypatch.setattr(asyncio, "new_event_loop", lambda: makers.append(threading.current_thread()) or real())
    with Jobs(Settings(trace=Path("trace.jsonl"))):
        assert [maker is threading.main_thread() for maker in makers] == [False]


def test_a_commit_reaches_a_mac_s_disk():
    with connect() as database, closing(database.execute("PRAGMA fullfsync")) as found:
        assert found.fetchone()[0] == 1
