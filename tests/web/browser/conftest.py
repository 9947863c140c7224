"""The page in Chromium, against a server on loopback. A script error or a breach of the policy fails any test."""

import shutil
import socket
import threading
from contextlib import ExitStack
from pathlib import Path

import pytest
import uvicorn

from arbitre.web.app import create_app
from arbitre.web.settings import Settings

playwright = pytest.importorskip("playwright.sync_api")
playwright.expect.set_options(timeout=20_000)

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser():
    executable = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not executable:
        pytest.skip("Chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=executable, args=FLAGS)


@pytest.fixture
def visit(browser):
    faults = []
    with ExitStack() as stack:

        def open_page(path, *, context=None, **settings):
            app = create_app(Settings(trace=Path("trace.jsonl"), **settings))
            listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
            server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none"))
            thread = threading.Thread(target=server.run, args=([listener],))
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, server, "should_exit", True)

            home = f"http://127.0.0.1:{listener.getsockname()[1]}"
            page = stack.enter_context(browser.new_context(base_url=home, **context or {})).new_page()
            page.on("pageerror", faults.append)
            page.on("console", lambda said: "Content Security" in said.text and faults.append(said.text))
            page.on("request", lambda request: request.url.startswith(home) or faults.append(request.url))
            page.goto(path)
            return page

        yield open_page
    assert faults == []
