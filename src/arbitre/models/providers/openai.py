"""`openai:NAME` and `ollama:NAME`: ADK's OpenAI class on any Chat Completions server."""

import json
import os
import re
from collections.abc import AsyncGenerator
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

from google.adk.integrations.openai import OpenAILlm
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from openai import APIStatusError, AsyncOpenAI, DefaultAsyncHttpxClient, RequestOptions
from openai.resources.chat import AsyncCompletions
from openai.types.chat import ChatCompletion

from arbitre.errors import UsageError
from arbitre.languages.messages import message
from arbitre.models.failures import ModelError, classify, refusal
from arbitre.models.providers import HOSTED_TIMEOUT, LOCAL_TIMEOUT, Backend, CappedReplies, base_url
from arbitre.models.providers.chat import turns
from arbitre.models.providers.chat.changes import Body
from arbitre.models.providers.chat.dialect import Dialect
from arbitre.models.replies import NO_ROOM, Reply, parse_arguments
from arbitre.secrets import require_sendable

_BY_API_KEY: RequestOptions = {"security": {"bearer_auth": True}}
"""Left to itself, the SDK may send an administrator's key from the environment."""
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
    llm = _Llm(model=name, client=client)
    return Backend(llm, timeout, thoughts_in_output=True, hosted=True, close=client.close)


class _Client(CappedReplies, DefaultAsyncHttpxClient):
    """The SDK's own HTTP client, with a cap on each reply."""


class _UnusableError(ModelError):
    """A reply that was paid for, with a fault that ADK has no way to carry."""

    def __init__(self, response: LlmResponse) -> None:
        super().__init__("unreadable")
        self.response = response


class _Llm(OpenAILlm):
    async def generate_content_async(
        self, llm_request: LlmRequest, stream: bool = False
    ) -> AsyncGenerator[LlmResponse, None]:
        try:
            async for response in super().generate_content_async(llm_request, stream):
                yield response
        except _UnusableError as error:
            yield error.response


class _Completions(AsyncCompletions):
    """Stands between ADK and the SDK, where a server's own shapes can still be seen."""

    def __init__(self, client: AsyncOpenAI) -> None:
        super().__init__(client)
        self._dialect = Dialect()

    async def create(self, **request: Any) -> Any:
        request["messages"] = [turns.for_server(turn) for turn in request["messages"]]
        try:
            reply, limit = await self._dialect.send(request, self._exchange)
            choices = [turns.for_adk(choice) for choice in reply.get("choices") or ()]
            completion = ChatCompletion.construct(choices=choices, usage=reply.get("usage"))
        except (AttributeError, LookupError, TypeError, ValueError, RecursionError):
            raise ModelError("unreadable", message("models.not_completion")) from None
        if limit.refusal and choices and choices[0]["finish_reason"] == "length":
            counts = (completion.usage.prompt_tokens, completion.usage.completion_tokens) if completion.usage else ()
            raise _UnusableError(Reply(finish=NO_ROOM, detail=limit.refusal).response(*counts))
        return completion

    async def _exchange(self, request: Body) -> Body:
        try:
            response = await self._client.post("/chat/completions", body=request, cast_to=str, options=_BY_API_KEY)
        except APIStatusError as error:
            if isinstance(error.body, dict) and error.code in ("tool_use_failed", "json_validate_failed"):
                return _withheld(error.code, str(error.body.get("failed_generation") or classify(error).detail))
            raise classify(error) from None
        reply: Body = json.loads(response)
        _require_no_error(reply)
        return reply


def _require_no_error(reply: Body) -> None:
    """A gateway that has already answered 200 can only put its error in the body."""
    choices = reply.get("choices") or ()
    for place in (reply, *choices):
        if place.get("error") or place.get("finish_reason") == "error":
            said = place.get("error") or message("models.broke_off")
            code = str(said.get("code") if isinstance(said, dict) else "")
            error = refusal(int(code) if re.fullmatch(r"[45]\d\d", code) else HTTPStatus.BAD_GATEWAY, said, {})
            error.free = error.free and not choices and error.kind != "unavailable"
            raise error


def _withheld(code: str, written: str) -> Body:
    """Return the reply that Groq found wrong. It is judged here like any other, so that the model is told why."""
    if code == "json_validate_failed":
        return {"choices": [{"message": {"content": written}}]}
    call = parse_arguments(written)
    if isinstance(call, dict) and call.get("name") and "arguments" in call:
        return {"choices": [{"message": {"tool_calls": [{"function": call}]}}]}
    raise _UnusableError(Reply(finish="MALFORMED_FUNCTION_CALL", detail=written).response())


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
