import threading
from contextlib import ExitStack
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from arbitre.web.app import create_app
from arbitre.web.settings import Settings
from tests.offer import GOOD, PASS


@pytest.fixture
def serve():
    """A client of the application in this process. No socket is opened, whatever `address` says."""
    with ExitStack() as stack:

        def client(address="http://127.0.0.1:8000", **settings):
            app = create_app(Settings(**{"trace": Path("trace.jsonl")} | settings))
            return stack.enter_context(TestClient(app, base_url=address))

        yield client


@pytest.fixture
def client(serve):
    return serve()


class Held:
    """A provider's answers, each kept back until `release`."""

    def __init__(self):
        self.asked, self._released = threading.Event(), threading.Event()
        self.release = self._released.set

    def __call__(self, seen):
        self.asked.set()
        self._released.wait(30)
        return PASS if seen.schema else GOOD


@pytest.fixture
def held(provider):
    provider.answer = answers = Held()
    yield answers
    answers.release()
