import sys
from pathlib import Path

import pytest

from arbitre.cli.output.progress import _Display
from tests.provider import Say

pytestmark = pytest.mark.parametrize("provider", ["ollama"], indirect=True)

HOSTILE = "Tern \x1b]0;title\x07 [red]kettle"


@pytest.fixture(params=["write", "ask", "doctor", "batch"])
def command(request, provider):
    provider.answer = lambda seen: Say(HOSTILE)
    Path("brief.yaml").write_text("facts: The Tern kettle holds 1 litre.")
    Path("rows.csv").write_text("name,volume\nTern,1 litre\n")
    arguments = {
        "write": ["brief.yaml"],
        "ask": ["Hello?"],
        "doctor": ["--call"],
        "batch": ["rows.csv", "-o", "out.csv"],
    }
    return request.param, *arguments[request.param], "--model", provider.spec


def test_a_terminal_shows_the_tokens_and_takes_no_code_from_them(cli, command, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    show = _Display.show

    def drawn_at_once(display, step):
        """The timer that draws would make this test a matter of chance."""
        if display._live:
            display._live.refresh()
        show(display, step)

    monkeypatch.setattr(_Display, "show", drawn_at_once)
    ran = cli(*command)
    assert "unchecked: token 3" in ran.err
    assert "Tern \ufffd]0;title\ufffd [red]kettle" in ran.err
    assert "\x1b]0" not in ran.err + ran.out
    assert "unchecked" not in ran.out


def test_a_pipe_gets_none_of_it(cli, command, monkeypatch, provider):
    monkeypatch.setenv("FORCE_COLOR", "1")
    ran = cli(*command)
    assert provider.requests
    assert "the model is" not in ran.err + ran.out
