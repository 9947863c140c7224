"""Every test runs in an empty folder, with no key and no setting of the machine."""

import os
from dataclasses import dataclass

import pytest
from hypothesis import settings

from arbitre.cli import main
from tests.provider import Provider

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=100)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _isolated(monkeypatch, tmp_path):
    for name in list(os.environ):
        if name.startswith(
            ("ARBITRE_", "ANTHROPIC_", "GEMINI_", "GOOGLE_", "OPENAI_", "OLLAMA_", "ADK_", "LANG", "LC_")
        ):
            monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """A test may skip on a user's machine, never in CI."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"skipped in CI: {report.longrepr}"
    return report


@dataclass
class Ran:
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """Run a command in this process: `cli("check", "text.txt", "--brief", "brief.yaml")`."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Ran(stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture(params=["gemini", "openai"])
def provider(request, monkeypatch):
    """A loopback provider, with the real client pointed at it and short waits between attempts.

    To choose the clients: `@pytest.mark.parametrize("provider", ["openai"], indirect=True)`.
    """
    monkeypatch.setattr("arbitre.models.guard.FIRST_WAIT", 0.001)
    with Provider(request.param) as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server
