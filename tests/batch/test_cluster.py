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
from arbitre.batch.cluster import connection, wire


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


def serve(port, processes):
    """Start the server as the manual does, on a port of its own."""
    if not shutil.which("temporal"):
        pytest.skip("needs the 'temporal' command (conda-forge: temporalio-cli)")
    command = f"temporal server start-dev --headless --ip 127.0.0.1 --port {port} --db-filename temporal.db".split()
    server = processes(subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))
    ready = ["temporal", "operator", "namespace", "describe", "-n", "default", "--address", f"127.0.0.1:{port}"]
    until(lambda: subprocess.run(ready, capture_output=True).returncode == 0, server)
    return server


@pytest.fixture
def temporal(processes):
    serve(port := free_port(), processes)
    return f"127.0.0.1:{port}"


def traced(kind):
    events = map(json.loads, Path("outputs/trace.jsonl").read_text().splitlines())
    return [event for event in events if event["event"] == kind]


def critiques(provider):
    return Counter(mug(seen) for seen in provider.requests if seen.schema)


async def histories(address):
    client = await connection.connect(address)
    return [history async for history in client.list_workflows().map_histories()]


@one_client
def test_each_row_comes_back_once_though_a_worker_and_the_submitter_are_killed(
    cli, provider, temporal, processes, monkeypatch
):
    released = threading.Event()
    provider.answer = lambda seen: (mug(seen) <= 4 or not seen.schema or released.wait(120)) and faithful(seen)
    Path("worker").mkdir()
    options = ["--temporal", temporal, "--concurrency", 2]
    doomed, survivor = (processes(start("worker", *options, "--model", provider.spec, cwd="worker")) for _ in range(2))
    monkeypatch.delenv("OPENAI_API_KEY")
    command = [*stock(12), "--temporal", temporal, "--concurrency", 4]
    submitter = processes(start(*command))
    try:
        until(lambda: len(critiques(provider)) == 8, doomed, survivor, submitter)  # Each worker holds two rows.
        for process in (doomed, submitter):
            process.kill()
            process.wait()
    finally:
        released.set()

    ran = cli(*command, "--json")
    assert (ran.status, statuses()) == (0, ["accepted"] * 12)
    assert [row["text"] for row in output()] == [f"The Mug{n} costs £{100 + n}." for n in range(1, 13)]
    assert (Counter(drafts(provider).values()), Counter(critiques(provider).values())) == ({1: 12}, {1: 10, 2: 2})
    assert (json.loads(ran.out)["usage"]["calls"], len(traced("request"))) == (2 * 8 + 2, len(provider.requests))
    ends = traced("end")
    assert sorted(end["text"] for end in ends if "text" in end) == sorted(row["text"] for row in output())
    lost = [end for end in ends if end["status"] == "interrupted"]
    assert ([end["usage"]["calls"] for end in lost], cli("replay", lost[0]["run"]).status) == ([2, 2], 0)
    assert "The worker was lost" in cli("show", lost[0]["run"]).out
    assert (audit("outputs/trace.jsonl").problems, list(Path("worker").iterdir())) == ((), [])
    found = asyncio.run(histories(temporal))
    sent = [event.SerializeToString() for history in found for event in history.events]
    assert [any(word.encode() in event for event in sent) for word in ("Mug1", KEY)] == [True, False]
    assert sum(event.count(b'"facts": {"name"') for event in sent) == 12
    shown = ["temporal", "workflow", "show", "--address", temporal, "--detailed", "-w", found[0].workflow_id]
    assert "name: Mug" in subprocess.run(shown, capture_output=True, text=True).stdout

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
def test_a_batch_goes_on_by_itself_after_the_server_is_killed_and_restarted(provider, processes):
    server, released = serve(port := free_port(), processes), threading.Event()
    provider.answer = lambda seen: (mug(seen) <= 2 or not seen.schema or released.wait(120)) and faithful(seen)
    address = ["--temporal", f"127.0.0.1:{port}"]
    workers = [processes(start("worker", *address, "--concurrency", 1, "--model", provider.spec)) for _ in range(2)]
    submitter = processes(start(*stock(6), *address, "--concurrency", 3))
    try:
        until(lambda: len(critiques(provider)) == 4, *workers, submitter)  # Each worker holds a row, and one is queued.
        server.kill()
        server.wait()
    finally:
        released.set()
    serve(port, processes)

    assert (submitter.wait(120), statuses()) == (0, ["accepted"] * 6)
    assert (drafts(provider), [worker.poll() for worker in workers]) == (Counter(range(1, 7)), [None, None])
    assert (len(traced("request")), audit("outputs/trace.jsonl").problems) == (len(provider.requests), ())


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
    assert (summary["uncounted"], summary["usage"]["calls"]) == (1, len(provider.requests))
    assert (summary["stopped"], statuses()) == (None, ["accepted"] * 30)
    assert audit("outputs/trace.jsonl").problems == ()


@one_client
def test_a_connection_that_fails_is_explained_to_submitter_and_worker(cli, provider, temporal, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for address, settings, cause in (
            (f"127.0.0.1:{closed.getsockname()[1]}", {}, "nothing answers there"),
            (os.environ["OPENAI_BASE_URL"].split("/")[2], {}, "does not answer as Temporal does"),
            (temporal, {"TEMPORAL_API_KEY": KEY}, "does not use TLS, which TEMPORAL_API_KEY"),
            (temporal, {"TEMPORAL_NAMESPACE": "shop"}, "has no namespace 'shop'"),
            (temporal, {"TEMPORAL_API_KEY": KEY, "TEMPORAL_TLS": "false", "TEMPORAL_NAMESPACE": "a"}, "no namespace"),
        ):
            with monkeypatch.context() as patch:
                for name, value in settings.items():
                    patch.setenv(name, value)
                for command in (stock(1), ["worker"]):
                    ran = cli(*command, "--temporal", address)
                    assert (ran.status, cause in ran.err, address in ran.err) == (2, True, True), ran.err
                    assert not any(word in ran.err for word in ("tonic", "Error", KEY))


def test_a_certificate_that_is_missing_is_named(cli, monkeypatch):
    monkeypatch.setenv("TEMPORAL_TLS_SERVER_CA_CERT_PATH", "missing.pem")
    ran = cli("worker", "--temporal", f"127.0.0.1:{free_port()}")
    assert (ran.status, "missing.pem" in ran.err) == (2, True)


def test_a_large_row_is_compressed_under_the_payload_limit_or_refused():
    events = [os.urandom(150_000).hex()] * 12
    assert wire.unpack(packed := wire.pack(events=events).payload.data)["events"] == events
    assert len(packed) < 300_000
    with pytest.raises(ArbitreError, match="too large for Temporal"):
        wire.pack(events=os.urandom(2_000_000).hex())
