"""`openai:NAME` and `ollama:NAME`: ADK's OpenAI class on any Chat Completions server."""

import json
import os
from typing import Any
from urllib.parse import urlsplit

from google.adk.integrations.openai import OpenAILlm
from openai import AsyncOpenAI, DefaultAsyncHttpxClient
from openai.resources.chat import AsyncCompletions
from openai.types.chat import ChatCompletion

from arbitre.errors import UsageError
from arbitre.languages.messages import message
from arbitre.models.failures import ModelError
from arbitre.models.providers import HOSTED_TIMEOUT, LOCAL_TIMEOUT, Backend, CappedReplies, base_url
from arbitre.models.replies import carried, parse_arguments
from arbitre.secrets import require_sendable
from arbitre.serialize import encodable

_WHOLE = ("stop", "tool_calls", "function_call", "eos", "eos_token", "end_turn", "stop_sequence", "tool_use")
_OLLAMA_PORT = 11434
_OLLAMA_CONTEXTS = frozenset(2**power - spare for power in range(11, 19) for spare in (0, 1))
_MOST_CHARACTERS_A_TOKEN = 6


def backend(name: str) -> Backend:
    key, url = os.environ.get("OPENAI_API_KEY", "").strip(), base_url("OPENAI_BASE_URL")
    if not key and not url:
        raise UsageError(message("models.openai_key", name=name))
    require_sendable(key, "OPENAI_API_KEY")
    return _backend(name, url or "https://api.openai.com/v1", key or "none", _Completions, HOSTED_TIMEOUT)


def ollama_backend(name: str) -> Backend:
    return _backend(name, ollama_url(), "ollama", _OllamaCompletions, LOCAL_TIMEOUT)


def ollama_url() -> str:
    """Return OLLAMA_HOST as Ollama's own client reads it: the port is implied only when there is no scheme."""
    host = os.environ.get("OLLAMA_HOST", "").strip().rstrip("/").removesuffix("/v1") or "127.0.0.1"
    if "://" in host:
        return f"{base_url('OLLAMA_HOST').rstrip('/').removesuffix('/v1')}/v1"
    try:
        parts = urlsplit(f"//{host}")
        port = parts.port or _OLLAMA_PORT
    except ValueError:
        raise UsageError(message("models.ollama_host", host=host)) from None
    name = parts.hostname or "127.0.0.1"
    return f"http://{f'[{name}]' if ':' in name else name}:{port}{parts.path}/v1"


def _backend(name: str, url: str, key: str, completions: type["_Completions"], timeout: float) -> Backend:
    client = AsyncOpenAI(base_url=url, api_key=key, max_retries=0, timeout=None, http_client=_Client())
    client.chat.completions = completions(client)  # type: ignore[misc]  # a cached property
    llm = OpenAILlm(model=name, client=client)
    return Backend(llm, timeout, thoughts_in_output=True, hosted=True, close=client.close)


class _Client(CappedReplies, DefaultAsyncHttpxClient):
    """The SDK's own HTTP client, with a cap on each reply."""


class _Completions(AsyncCompletions):
    """Stands between ADK and the SDK, where malformed arguments and refusals can still be seen."""

    async def create(self, **request: Any) -> Any:
        for turn in request["messages"]:
            _unescape(turn)
        # ADK sends null for what it does not use, and some servers refuse that.
        completion = await super().create(**{key: value for key, value in request.items() if value is not None})
        if not isinstance(completion, ChatCompletion):
            raise ModelError("unreadable", message("models.not_completion"))
        try:
            for choice in completion.choices or []:
                _keep_what_adk_drops(choice)
        except (AttributeError, TypeError):
            raise ModelError("unreadable", message("models.not_completion")) from None
        return completion


class _OllamaCompletions(_Completions):
    """Ollama cuts a prompt down to its context and says nothing; only its count of tokens gives that away."""

    async def create(self, **request: Any) -> Any:
        # ADK renames the limit for a model that is named like one of OpenAI's, and Ollama reads only the old name.
        request["max_tokens"] = request.pop("max_completion_tokens", None) or request["max_tokens"]
        completion = await super().create(**request)
        read = (completion.usage.prompt_tokens or 0) if completion.usage else 0
        sent = sum(len(message.get("content") or "") for message in request["messages"])
        if read in _OLLAMA_CONTEXTS or (read >= 1000 and sent > read * _MOST_CHARACTERS_A_TOKEN):
            raise ModelError("too_long", message("models.ollama_context", read=read))
        return completion


def _keep_what_adk_drops(choice: Any) -> None:
    if choice.message.refusal:
        choice.finish_reason = "content_filter"
    elif choice.finish_reason != "content_filter":
        # Compatible servers have their own names for the end of a reply, and ADK takes all of them for a whole one.
        choice.finish_reason = "stop" if str(choice.finish_reason or "stop").lower() in _WHOLE else "length"
    for call in choice.message.tool_calls or []:
        call.function.name = str(call.function.name or "")
        call.function.arguments = json.dumps(carried(parse_arguments(call.function.arguments)))


def _unescape(message: dict[str, Any]) -> None:
    """ADK writes "é" as an escape in a tool's arguments and result, which a model reads less well and pays more for."""
    places = [(call["function"], "arguments") for call in message.get("tool_calls") or ()]
    for holder, key in [(message, "content")] if message["role"] == "tool" else places:
        holder[key] = encodable(json.dumps(json.loads(holder[key]), ensure_ascii=False))
