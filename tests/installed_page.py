"""Run by scripts/test-install: the installed `arbitre serve` gives its page and every file that the page loads."""

import re
import socket
import subprocess
import time
from urllib.error import URLError
from urllib.request import ProxyHandler, build_opener

with socket.create_server(("127.0.0.1", 0)) as spare:
    port = spare.getsockname()[1]


def get(path):
    with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}{path}", timeout=10) as response:
        return response.read().decode()


def first_page():
    for _ in range(150):
        try:
            return get("/")
        except URLError:
            time.sleep(0.2)
    raise SystemExit("the server did not start")


with subprocess.Popen(["arbitre", "serve", "--port", str(port)]) as server:
    try:
        files = re.findall(r'"(/[^"]+\.(?:css|js))', first_page())
        assert files
        assert all(get(path) for path in files)
    finally:
        server.terminate()
