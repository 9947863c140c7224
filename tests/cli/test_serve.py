import json
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection

import pytest

from arbitre.brief import saved
from tests.offer import BRIEF, events

TOKEN = "a-token-of-some-length"


@pytest.fixture
def _never_listens(monkeypatch):
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("the server went on to listen"))


@pytest.mark.usefixtures("_never_listens")
@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--host", "0.0.0.0"], "needs a token"),
        (["--host", "::"], "needs a token"),
        (["--host", ""], "needs a token"),
        (["--host", "192.0.2.7", "--token", " "], "needs a token"),
        (["--allow-host", "review.example"], "needs a token"),
        (["--token", "short"], "16 characters"),
        (["--allow-host", "https://review.example", "--token", TOKEN], "Give a name alone"),
        (["--model", "gemini:gemini-2.5-flash"], "GEMINI_API_KEY"),
        (["--model", "nonsense"], "not a model spec"),
        (["--max-rounds", "1000"], "max_rounds"),
        (["--max-calls", "0"], "max_calls"),
        (["--catalogue", "absent.csv"], "absent.csv"),
        (["--tools", "absent.py"], "absent.py"),
        (["--store", "."], "store cannot be used"),
    ],
)
def test_a_wrong_option_stops_the_command_before_it_listens(cli, options, said):
    ran = cli("serve", *options)
    assert (ran.status, said in ran.err) == (2, True)


def test_a_port_in_use_is_named(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        ran = cli("serve", "--port", port)
    assert ran.status == 2
    assert f"cannot listen on 127.0.0.1:{port}" in ran.err


def test_help_does_not_show_the_token(cli, monkeypatch):
    monkeypatch.setenv("ARBITRE_TOKEN", TOKEN)
    assert TOKEN not in cli("serve", "--help").out


@pytest.mark.parametrize("provider", ["openai"], indirect=True)
def test_ctrl_c_in_the_middle_of_a_job_closes_its_trace_and_tells_its_caller(provider, monkeypatch):
    asked, ended = threading.Event(), threading.Event()
    provider.answer = lambda _: (asked.set(), ended.wait(60))
    monkeypatch.setenv("ARBITRE_TOKEN", TOKEN)
    command = [sys.executable, "-m", "arbitre", "serve", "--port", "0", "--model", provider.spec]

    def post(port, path, body):
        connection = HTTPConnection("127.0.0.1", port, timeout=60)
        headers = {"Content-Type": "application/json", "Authorization": f"Bearer {TOKEN}"}
        try:
            connection.request("POST", path, json.dumps(body), headers)
            return connection.getresponse().status
        finally:
            connection.close()

    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server, ThreadPoolExecutor() as pool:
        try:
            address, _, port = server.stderr.readline().rpartition(":")
            assert address == "Review page: http://127.0.0.1"
            assert post(int(port), "/api/check", {"text": "£89", "brief": {"facts": "£89"}}) == 200
            writing = pool.submit(post, int(port), "/api/write", {"brief": saved(BRIEF)})
            assert asked.wait(60)
            server.send_signal(signal.SIGINT)
            assert (writing.result(), server.wait(30)) == (503, 0)
        finally:
            ended.set()
            server.kill()
        said = server.stderr.read()
    assert said == f"HTTP API:    http://127.0.0.1:{int(port)}/openapi.json\nCtrl-C stops the server.\n"
    assert events("outputs/trace.jsonl")[-1]["status"] == "interrupted"
