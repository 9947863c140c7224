import re
import subprocess
import sys

import pytest

import arbitre
from arbitre import ArbitreError
from arbitre.models.specs import choose
from tests.offer import BRIEF, GOOD, PASS, script
from tests.provider import KEY


def names(*given):
    return [choose(role, *given).name for role in ("writer", "critic", "reviser", "assistant")]


def test_with_nothing_set_rules_play_every_role():
    assert names() == ["builtin"] * 4


@pytest.mark.parametrize("variable", ["GEMINI_API_KEY", "GOOGLE_API_KEY"])
def test_a_gemini_key_selects_a_light_writer_and_a_main_judge(monkeypatch, variable):
    monkeypatch.setenv(variable, KEY)
    assert names() == ["gemini:gemini-3.5-flash-lite", "gemini:gemini-3.8-flash"] * 2


def test_arguments_win_over_their_variables(monkeypatch):
    monkeypatch.setenv("ARBITRE_MODEL", "ollama:a")
    assert names() == ["ollama:a"] * 4
    monkeypatch.setenv("ARBITRE_WRITER_MODEL", "ollama:b")
    assert names() == ["ollama:b", "ollama:a"] * 2
    assert names("ollama:c", "ollama:d:4b") == ["ollama:d:4b", "ollama:c"] * 2


@pytest.mark.parametrize(
    ("model", "fix"),
    [
        ("gemini-3.5-flash", "Did you mean 'gemini:gemini-3.5-flash'?"),
        ("olama:qwen3", "Did you mean 'ollama:NAME'?"),
        ("gemini:gemini-3.5-flash", "Set GEMINI_API_KEY"),
        ("gemini:projects/p/locations/l/endpoints/e", "not the name of a Gemini API model"),
        ("openai:gpt-4o", "Set OPENAI_API_KEY"),
        ("script:absent.yaml", "absent.yaml: no such file"),
        (42, "is not a model"),
    ],
)
def test_a_wrong_model_names_the_fix(model, fix):
    with pytest.raises(ArbitreError, match=re.escape(fix)):
        arbitre.write(BRIEF, model=model)


@pytest.mark.parametrize("provider", ["gemini", "openai", "ollama"], indirect=True)
def test_a_mistyped_url_names_its_variable(provider, monkeypatch):
    variable = {"gemini": "GOOGLE_GEMINI_BASE_URL", "openai": "OPENAI_BASE_URL", "ollama": "OLLAMA_HOST"}[provider.kind]
    monkeypatch.setenv(variable, "http://127.0.0.1:8000v1")
    with pytest.raises(ArbitreError, match=f"{variable} is not a URL"):
        arbitre.write(BRIEF, model=provider.spec)


def test_a_key_with_a_line_break_is_refused_unquoted(provider, monkeypatch):
    monkeypatch.setenv(f"{provider.kind.upper()}_API_KEY", "secret\nsecret")
    with pytest.raises(ArbitreError, match="Copy the key again") as caught:
        arbitre.write(BRIEF, model=provider.spec)
    assert "secret" not in str(caught.value)


def test_only_the_provider_is_contacted_whatever_the_vertex_variables_say(provider, monkeypatch):
    monkeypatch.setenv("GOOGLE_GENAI_USE_VERTEXAI", "true")
    monkeypatch.setenv("GOOGLE_GENAI_USE_ENTERPRISE", "true")
    provider.says(GOOD, PASS)
    # The hook ends the process before any other address can be looked up or reached.
    program = f"""
import os, sys, arbitre
def watch(event, arguments):
    address = {{"socket.connect": arguments[1:2], "socket.getaddrinfo": (arguments,)}}.get(event)
    if address and address[0][:2] not in [(host, {provider.server_port}) for host in ("127.0.0.1", b"127.0.0.1")]:
        os._exit(9)
sys.addaudithook(watch)
print(arbitre.write(arbitre.Brief(facts={BRIEF.facts!r}), model={provider.spec!r}).status)
"""
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert (ran.stdout, ran.stderr) == ("accepted\n", "")
    assert "projects" not in provider.requests[0].path


def test_a_script_fails_on_a_call_too_many():
    assert arbitre.write(BRIEF, model=script(writer=[GOOD])).failure.kind == "script"


def test_a_script_fails_on_a_reply_left_over():
    with pytest.raises(ArbitreError, match="1 of the reviser's replies unused"):
        arbitre.write(BRIEF, model=script(writer=[GOOD], critic=[PASS], reviser=[GOOD]))


def test_a_script_s_roles_are_checked():
    with pytest.raises(ArbitreError, match="Did you mean 'reviser'"):
        arbitre.write(BRIEF, model=script(revisor=[GOOD]))
