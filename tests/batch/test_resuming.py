"""A real process is stopped the hard way, then the same command is run again."""

import resource
import signal
import threading
from pathlib import Path

import pytest

import arbitre
from tests.batch.shop import drafts, faithful, mug, one_client, start, statuses, stock, until


@one_client
@pytest.mark.parametrize(("how", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)], ids=["kill", "ctrl-c"])
def test_only_the_rows_in_flight_are_paid_for_again(cli, provider, how, status):
    released = threading.Event()
    provider.answer = lambda seen: (mug(seen) <= 6 or released.wait(120)) and faithful(seen)
    command = [*stock(12), "--model", provider.spec, "--concurrency", 3]
    # A shell starts its background jobs with Ctrl-C ignored, and they pass that on.
    with start(*command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        try:
            until(lambda: len(drafts(provider)) == 9, process)
            process.send_signal(how)
            said = process.communicate(timeout=60)[0]
        finally:
            process.kill()
            released.set()
    assert (process.returncode, "Traceback" in said) == (status, False)
    if how == signal.SIGINT:
        assert statuses() == ["accepted"] * 6 + ["pending"] * 6
        assert "15 model calls" in said
    assert (cli(*command).status, statuses()) == (0, ["accepted"] * 12)
    assert arbitre.audit("outputs/trace.jsonl").problems == ()
    assert drafts(provider) == {number: 2 if 7 <= number <= 9 else 1 for number in range(1, 13)}


@one_client
def test_a_full_disk_stops_the_batch_with_a_message_and_loses_one_row_at_most(cli, provider, monkeypatch):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")  # The limit would leave truncated bytecode behind.
    provider.answer = faithful
    command = [*stock(30), "--model", provider.spec, "--concurrency", 1]
    with start(*command, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))) as process:
        said = process.communicate(timeout=120)[0]
    assert (process.returncode, "Make room" in said, "Traceback" in said) == (2, True, False), said
    assert 1 < len(drafts(provider)) < 30
    assert not Path("out.csv").exists()
    assert (cli(*command).status, statuses()) == (0, ["accepted"] * 30)
    assert (drafts(provider).total() <= 31, arbitre.audit("outputs/trace.jsonl").problems) == (True, ())
