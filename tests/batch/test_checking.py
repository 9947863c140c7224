"""`batch --check` on several processes."""

import json
import multiprocessing
import os
import signal
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from arbitre import cores
from tests.batch.shop import output, start, until

COMMAND = ["batch", "shop.csv", "--check", "text", "-o", "out.csv"]
TRACE = Path("outputs/trace.jsonl")


@pytest.fixture
def two_cores(monkeypatch):
    monkeypatch.setattr(cores, "_FEWEST_ROWS", 10)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1}, raising=False)


def stock(rows):
    """Every seventh text has a wrong price, and the first pages are the slowest to check."""
    texts = (f"The Mug{n} costs £{100 + n + (n % 7 == 0)}.{' It is a mug.' * 30 * (n < 32)}" for n in range(rows))
    lines = (f"Mug{n},£{100 + n},{text}\n" for n, text in enumerate(texts))
    Path("shop.csv").write_text("name,price,text\n" + "".join(lines), encoding="utf-8")


def events():
    lines = TRACE.read_bytes().splitlines()
    return [json.loads(line) | dict.fromkeys(("run", "time", "hash")) for line in lines]


def test_two_processes_give_the_output_the_summary_and_the_trace_of_one(cli, two_cores, monkeypatch, tmp_path):
    outcomes, children = [], []
    monkeypatch.setattr(
        "arbitre.cli.output.batch._Bar.close", lambda _: children.append(multiprocessing.active_children())
    )
    for concurrency in (1, 2):
        (folder := tmp_path / str(concurrency)).mkdir()
        monkeypatch.chdir(folder)
        stock(200)
        ran = cli(*COMMAND, "--concurrency", concurrency)
        outcomes.append((ran, Path("out.csv").read_bytes(), events()))
    assert list(map(len, children)) == [0, 2]
    assert outcomes[0] == outcomes[1]
    assert [row["status"] for row in output()] == ["accepted" if n % 7 else "rejected" for n in range(200)]
    assert (cli("audit").status, multiprocessing.active_children()) == (0, [])


def test_a_process_that_is_lost_is_told_of_and_the_same_command_goes_on(cli, two_cores, monkeypatch):
    def kill_one(bar, summary):
        for child in multiprocessing.active_children()[:1]:
            child.kill()

    stock(400)
    with monkeypatch.context() as patched:
        patched.setattr("arbitre.cli.output.batch._Bar.update", kill_one)
        ran = cli(*COMMAND)
    assert (ran.status, "Nothing is lost: run the same command again" in ran.err) == (2, True)
    assert cli(*COMMAND).status == 1
    assert sum(event["event"] == "end" for event in events()) == len(output()) == 400


def test_no_process_runs_a_python_file_that_lies_beside_the_sheet(cli, two_cores):
    stock(40)
    Path("pickle.py").write_text("open('ran', 'w').close()", encoding="utf-8")
    assert (cli(*COMMAND).status, Path("ran").exists(), "PYTHONSAFEPATH" in os.environ) == (1, False, False)


def test_damage_that_another_process_meets_is_named(cli, two_cores):
    stock(40)
    cli(*COMMAND)
    with closing(sqlite3.connect("outputs/store.sqlite")) as store, store:
        store.execute("UPDATE results SET result = '[]' WHERE status = 'rejected'")
    ran = cli(*COMMAND, "--retry-rejected")
    assert (ran.status, "DELETE FROM results" in ran.err) == (2, True)


@pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
@pytest.mark.parametrize("interrupts", [True, False])
def test_no_process_outlives_ctrl_c_or_a_kill_and_no_row_is_traced_twice(cli, interrupts):
    stock(1500)
    with start(*COMMAND, start_new_session=True) as process:
        until(lambda: TRACE.exists() and TRACE.stat().st_size > 200_000, process)
        if interrupts:
            os.killpg(process.pid, signal.SIGINT)
        else:
            process.kill()
        # The other processes hold this pipe too, so it closes with the last of them.
        said = process.communicate(timeout=120)[0]
    assert "Traceback" not in said
    if interrupts:
        assert (process.returncode, output()[-1]["status"]) == (130, "pending")
        cli(*COMMAND)
        assert sum(event["event"] == "end" for event in events()) == 1500
