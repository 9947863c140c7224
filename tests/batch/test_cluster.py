"""A real Temporal server on loopback, and real worker processes."""

import asyncio
import json
import os
import shutil
import socket
import subprocess
import threading
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import pytest

from arbitre import ArbitreError, audit
from tests.batch.owner import model, role
from tests.batch.shop import drafts, faithful, mug, one_client, output, start, statuses, stock, until
from tests.provider import KEY, Say

pytest.importorskip("temporalio", reason="needs the extra 'cluster'")
from arbitre.batch.cluster import wire


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@pytest.fixture(autouse=True)
def _no_profile(monkeypatch, tmp_path):
    for name in [name for name in os.environ if name.startswith("TEMPORAL_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("TEMPORAL_CONFIG_FILE", str(tmp_path / "none.toml"))


@pytest.fixture
def processes():
    with ExitStack() as stack:

        def keep(process):
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        yield keep


@pytest.fixture
def temporal(processes):
    if not shutil.which("temporal"):
        pytest.skip("needs the 'temporal' command (conda-forge: temporalio-cli)")
    port = str(free_port())
    command = ["temporal", "server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", port]
    server = processes(subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))
    ready = ["temporal", "operator", "namespace", "describe", "-n", "default", "--address", f"127.0.0.1:{port}"]
    until(lambda: subprocess.run(ready, capture_output=True).returncode == 0, server)
    return f"127.0.0.1:{port}"


async def histories(address):
    client = await wire.connect(address)
    return [history async for history in client.list_workflows().map_histories()]


@one_client
def test_each_row_comes_back_once_though_a_worker_and_the_submitter_are_killed(
    cli, provider, temporal, processes, monkeypatch
):
    released = threading.Event()
    provider.answer = lambda seen: (mug(seen) <= 4 or released.wait(120)) and faithful(seen)
    Path("worker").mkdir()
    options = ["--temporal", temporal, "--concurrency", 2]
    doomed, survivor = (processes(start("worker", *options, "--model", provider.spec, cwd="worker")) for _ in range(2))
    monkeypatch.delenv("OPENAI_API_KEY")
    command = [*stock(12), "--temporal", temporal, "--concurrency", 4]
    submitter = processes(start(*command))
    try:
        until(lambda: len(drafts(provider)) == 8, doomed, survivor, submitter)  # Each worker holds two rows.
        for process in (doomed, submitter):
            process.kill()
            process.wait()
    finally:
        released.set()

    assert (cli(*command).status, statuses()) == (0, ["accepted"] * 12)
    assert [row["text"] for row in output()] == [f"The Mug{n} costs £{100 + n}." for n in range(1, 13)]
    assert Counter(drafts(provider).values()) == {1: 10, 2: 2}
    events = [json.loads(line) for line in Path("outputs/trace.jsonl").read_text().splitlines()]
    assert sorted(event["text"] for event in events if event["event"] == "end") == sorted(r["text"] for r in output())
    assert (audit("outputs/trace.jsonl").problems, list(Path("worker").iterdir())) == ((), [])
    sent = [event.SerializeToString() for history in asyncio.run(histories(temporal)) for event in history.events]
    assert [any(word.encode() in event for event in sent) for word in ("Mug1", KEY)] == [True, False]

    Path("shop.csv").write_text("name,price,copy\nMug1,£101,It costs £101.\nMug2,£102,It costs £5.\n", encoding="utf-8")
    provider.requests.clear()
    cli(*command, "--check", "copy", "--critic", provider.spec)
    assert (statuses(), len(provider.requests)) == (["accepted", "rejected"], 1)
    cli(*command, "--draft", "copy")
    assert [row["text"] for row in output()] == ["It costs £101.", "The Mug2 costs £102."]

    ran = cli(*stock(40), "--temporal", temporal, "--model", "gemini:lacks-a-key", "--concurrency", 2)
    assert (ran.status, "on a worker" in ran.err) == (3, True)
    survivor.terminate()
    assert survivor.wait(60) == 0


@one_client
def test_next_week_s_changes_are_made_on_the_submitter_and_read_again_on_a_worker(cli, provider, temporal, processes):
    provider.answer = model(
        lambda known: f"The {known['name'][0]} costs {known['price'][0]}. It is {known['making'][0]}."
    )
    processes(start("worker", "--temporal", temporal, "--model", provider.spec))
    Path("t.yaml").write_text("language: en\ncolumn: copy")
    for price, making in (("£18", "hand-thrown"), ("£20", "slip-cast")):
        provider.requests.clear()
        Path("s.csv").write_text(
            f"name,price,making,copy\nTern,{price},hand-thrown,\nWren,£9,{making},\n", encoding="utf-8"
        )
        assert cli("batch", "s.csv", "--brief", "t.yaml", "--export", "back.csv", "--temporal", temporal).status == 0
    assert [row["copy"] for row in output("back.csv")] == [
        "The Tern costs £20. It is hand-thrown.",
        "The Wren costs £9. It is slip-cast.",
    ]
    assert [(role(seen), "facts changed: making" in seen.user) for seen in provider.requests] == [
        ("reviser", True),
        ("critic", True),
    ]
    assert audit("outputs/trace.jsonl").problems == ()


@one_client
def test_a_budget_holds_on_workers_though_one_is_killed(cli, provider, temporal, processes):
    worker = ["worker", "--temporal", temporal, "--model", provider.spec]
    command = [*stock(30), "--temporal", temporal, "--concurrency", 8, "--json", "--max-tokens"]
    doomed = processes(start(*worker))

    def run(budget):
        provider.requests.clear()
        return json.loads(cli(*command, budget).out)

    provider.answer = lambda seen: Say(drop=True)
    assert (run(25_000)["stopped"], len(provider.requests), statuses()) == ("budget", 3, ["pending"] * 30)

    provider.answer = lambda seen: faithful(seen, tokens=(100, seen.limit if mug(seen) > 1 else 20))
    summary = run(60_000)
    billed = sum(100 + (seen.limit if mug(seen) > 1 else 20) for seen in provider.requests)
    assert (summary["stopped"], summary["usage"]["input_tokens"] + summary["usage"]["output_tokens"]) == (
        "budget",
        billed,
    )
    assert (billed <= 60_000, statuses()[:6]) == (True, ["accepted"] * 5 + ["pending"])

    def die(seen):
        provider.answer = faithful
        doomed.kill()
        processes(start(*worker))
        return Say(drop=True)

    provider.answer = die
    summary = run(60_000)
    assert (summary["stopped"], summary["uncounted"], len(provider.requests)) == ("budget", 1, 1)
    assert (run(60_000)["stopped"], statuses()) == (None, ["accepted"] * 30)
    assert audit("outputs/trace.jsonl").problems == ()


def test_a_server_that_is_not_there_is_named(cli):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        ran = cli(*stock(1), "--temporal", address)
    assert (ran.status, f"Temporal cannot be reached at {address}" in ran.err) == (2, True)


def test_a_large_row_is_compressed_under_the_payload_limit_or_refused():
    events = [os.urandom(150_000).hex()] * 12
    assert wire.unpack(packed := wire.pack(events=events))["events"] == events
    assert len(packed) < 300_000
    with pytest.raises(ArbitreError, match="too large for Temporal"):
        wire.pack(events=os.urandom(2_000_000).hex())
