"""Ollama itself, on loopback, with the small model."""

import json
import os
import shutil
import socket
import subprocess

import httpx
import pytest
from google.genai import types
from tenacity import Retrying, stop_after_delay, wait_fixed

from arbitre.models.replies import Attempt, Reply
from tests.models.providers import small_model

SCORE = {"type": "object", "properties": {"score": {"enum": [1, 2, 3]}}, "required": ["score"]}
MODELFILE = '''FROM ./weights
TEMPLATE """{{ range .Tools }}{{ .Function.Name }}{{ end }}{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}{{ range .ToolCalls }}{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}{{ end }}\
<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
PARAMETER temperature 0
PARAMETER num_thread 1
'''


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    if not shutil.which("ollama"):
        pytest.skip("needs the ollama command")
    home = tmp_path_factory.mktemp("ollama")
    shutil.copytree(small_model.folder(), home / "weights")
    (home / "Modelfile").write_text(MODELFILE)
    with socket.create_server(("127.0.0.1", 0)) as free:
        host = f"127.0.0.1:{free.getsockname()[1]}"
    own = {"OLLAMA_HOST": host, "OLLAMA_NO_CLOUD": "1", "OLLAMA_CONTEXT_LENGTH": "256"}
    options = {"env": own | {"HOME": str(home), "PATH": os.environ["PATH"]}, "cwd": home, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(["ollama", "serve"], stdout=subprocess.DEVNULL, **options) as server:
        try:
            Retrying(stop=stop_after_delay(60), wait=wait_fixed(0.1))(httpx.get, f"http://{host}")
            subprocess.run(["ollama", "create", "small"], check=True, **options)
            yield host
        finally:
            server.terminate()


@pytest.fixture(autouse=True)
def _pointed_at(host, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", host)


def test_a_prompt_that_the_server_would_cut_is_read_whole_under_a_schema(host):
    prompt = "Nimbus looks after computers. " * 60 + "Give a score, in JSON."
    turns = [{"role": "user", "content": prompt}]
    body = {"model": "small", "messages": turns, "max_tokens": 1}
    assert (
        httpx.post(f"http://{host}/v1/chat/completions", json=body, timeout=120).json()["usage"]["prompt_tokens"] <= 256
    )
    response, steps = small_model.call("ollama:small", prompt, response_schema=SCORE)
    assert response.usage_metadata.prompt_token_count > 400
    assert json.loads(Reply.of(response).text)["score"] in (1, 2, 3)
    assert "".join(step.text for step in steps if step).strip() == Reply.of(response).text


def test_a_prompt_beyond_the_model_is_refused():
    failure, _ = small_model.call("ollama:small", "Nimbus looks after computers. " * 2000)
    assert (failure.kind, "at most 8,192 tokens" in failure.message) == ("too_long", True)


def test_calls_and_their_results_go_both_ways():
    """The model is too small to think of a call, so a schema dictates one, which Ollama then has to recognise."""
    tools = [types.Tool(function_declarations=[types.FunctionDeclaration(name="rate", parameters_json_schema=SCORE)])]
    called = types.Content(role="model", parts=[types.Part.from_function_call(name="rate", args={"score": 2})])
    result = types.Part.from_function_response(name="rate", response={"note": "Noted. " * 100})
    call = {"const": {"name": "rate", "arguments": {"score": 3}}}
    turns = "Rate it 2.", called, types.Content(role="user", parts=[result])
    response, _ = small_model.call("ollama:small", *turns, tools=tools, response_schema=call)
    assert Reply.of(response).calls == (Attempt("rate", {"score": 3}),)
    assert response.usage_metadata.prompt_token_count > 200


def test_a_model_that_was_not_pulled_is_not_found():
    failure, _ = small_model.call("ollama:absent", "Hello")
    assert failure.kind == "not_found"
