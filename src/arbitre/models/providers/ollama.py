"""`ollama:NAME`, through Ollama's own API. Its Chat Completions takes no context size, and cuts a prompt in silence."""

import json
import os
import re
from collections.abc import AsyncGenerator
from contextlib import aclosing
from itertools import count
from typing import Any
from urllib.parse import urlsplit

import httpx
from google.adk.models.base_llm import BaseLlm
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from google.genai import types

from arbitre.errors import UsageError
from arbitre.languages.messages import message
from arbitre.models.failures import ModelError, refusal
from arbitre.models.progress import Step, reporting
from arbitre.models.providers import LOCAL_TIMEOUT, Backend, base_url, require_bounded
from arbitre.models.replies import NO_ROOM, Attempt, Reply
from arbitre.models.reply_text import without_thinking
from arbitre.models.requests import function_tools
from arbitre.models.sizes import CHARACTERS_A_TOKEN, output_limit
from arbitre.models.usage import FailureKind
from arbitre.serialize import Json, dumps, to_json

_PORT = 11434
_LEAST_CONTEXT = 8192
_USUAL_MOST_CONTEXT = 131_072
"""For a model that does not give its own."""
_BAD_CALL = "error parsing tool call"
# These may come as a 500, which says nothing of their cause.
_BY_WORDS: tuple[tuple[FailureKind, str], ...] = (
    ("unavailable", _BAD_CALL),
    ("no_memory", "requires more system memory"),
    ("too_long", "exceeds the (?:available )?context"),
)


def backend(name: str) -> Backend:
    client = httpx.AsyncClient(base_url=host_url(), headers={"Content-Type": "application/json"}, timeout=None)
    llm = Ollama(model=name, client=client)
    return Backend(llm, LOCAL_TIMEOUT, thoughts_in_output=True, hosted=True, close=client.aclose)


def host_url() -> str:
    """Return OLLAMA_HOST as Ollama's own client reads it: the port is implied only when there is no scheme."""
    host = os.environ.get("OLLAMA_HOST", "").strip().rstrip("/").removesuffix("/v1") or "127.0.0.1"
    if "://" in host:
        return base_url("OLLAMA_HOST").rstrip("/").removesuffix("/v1")
    try:
        parts = urlsplit(f"//{host}")
        port = parts.port or _PORT
    except ValueError:
        raise UsageError(message("models.ollama_host", host=host)) from None
    name = parts.hostname or "127.0.0.1"
    return f"http://{f'[{name}]' if ':' in name else name}:{port}{parts.path}"


class Ollama(BaseLlm):
    client: httpx.AsyncClient
    context: int = _LEAST_CONTEXT
    """It only grows, as Ollama loads the model again at each change."""
    most_context: int = 0
    thinks: bool = True

    async def generate_content_async(
        self, llm_request: LlmRequest, stream: bool = False
    ) -> AsyncGenerator[LlmResponse, None]:
        try:
            response = await self._read_whole(llm_request)
        except (AttributeError, LookupError, TypeError, ValueError, RecursionError):
            raise ModelError("unreadable", message("models.not_ollama")) from None
        yield response

    async def _read_whole(self, request: LlmRequest) -> LlmResponse:
        """Return the reply, from a context that is doubled until the prompt fits."""
        if not self.most_context:
            await self._look_up()
        # A small model may loop to its limit, which takes minutes, so one that does not think gets no room to.
        spare = 0 if self.thinks else output_limit("ollama", 0)
        body, limit = _body(request), (request.config.max_output_tokens or 0) - spare
        needed = len(dumps([body["messages"], body["tools"]])) // CHARACTERS_A_TOKEN + limit
        while True:
            self.context = context = min(max(self.context, 1 << (needed - 1).bit_length()), self.most_context)
            try:
                return await self._chat(body, context, limit)
            except ModelError as error:
                if error.kind == "unavailable" and _BAD_CALL in error.detail:
                    return Reply(finish="MALFORMED_FUNCTION_CALL", detail=error.detail).response()
                if error.kind != "too_long":
                    raise
                if context == self.most_context:
                    error.detail = message("models.ollama_context", most=context)
                    raise
            needed = 2 * context

    async def _look_up(self) -> None:
        [shown] = [one async for one in self._post("api/show", {})]
        facts = shown.get("model_info") or {}
        most = int(facts.get(f"{facts.get('general.architecture')}.context_length", 0))
        self.most_context = most if most > 0 else _USUAL_MOST_CONTEXT
        self.thinks = "thinking" in shown.get("capabilities", ["thinking"])

    async def _chat(self, body: dict[str, Json], context: int, limit: int) -> LlmResponse:
        text, thinking, calls, size, tokens = "", "", [], 0, count(1)
        chunks = self._post("api/chat", body | {"options": {"num_ctx": context, "num_predict": limit}})
        with reporting(Step("reading")) as tell:
            async with aclosing(chunks):
                async for chunk in chunks:
                    said = chunk["message"]
                    thought, words = said.get("thinking", ""), said.get("content", "")
                    asked = [call["function"] for call in said.get("tool_calls") or ()]
                    size += len(thought + words) + sum(len(json.dumps(call)) for call in asked)
                    require_bounded(size)
                    text, thinking = text + words, thinking + thought
                    calls += [Attempt(str(call.get("name") or ""), call.get("arguments") or {}) for call in asked]
                    if chunk.get("done"):
                        break
                    tell(Step("writing", next(tokens), text=thought + words))
                else:
                    raise ModelError("unreachable", message("models.broke_off"))
        read, written = chunk.get("prompt_eval_count", 0), chunk.get("eval_count", 0)
        if read >= context:  # An Ollama that does not know `truncate` has cut the prompt to fit.
            raise ModelError("too_long")
        reply = Reply(text, tuple(calls), "STOP" if chunk.get("done_reason", "stop") == "stop" else "MAX_TOKENS")
        if reply.finish != "STOP" and read + written >= self.most_context:
            reply = Reply(text, reply.calls, NO_ROOM, message("models.ollama_context", most=context))
        response = reply.response(read, written)
        if thinking and calls and response.content and response.content.parts:
            response.content.parts.insert(0, types.Part(text=thinking, thought=True))
        return response

    async def _post(self, path: str, body: dict[str, Json]) -> AsyncGenerator[Any, None]:
        """Yield each JSON line of the reply. Leaving early closes the connection, which stops the model."""
        content = dumps(body | {"model": self.model})
        try:
            async with self.client.stream("POST", path, content=content) as response:
                pending = b""
                async for piece in response.aiter_bytes():
                    pending += piece
                    require_bounded(len(pending))
                    *lines, pending = pending.split(b"\n") if response.is_success else [pending]
                    for line in filter(bytes.strip, lines):
                        yield _parsed(line)
                if not response.is_success:
                    raise _refused(response.status_code, pending.decode(errors="replace"), response.headers)
                if pending.strip():
                    yield _parsed(pending)
        except httpx.ConnectError:
            error = ModelError("unreachable", message("models.no_ollama", host=self.client.base_url.netloc.decode()))
            error.free = True
            raise error from None


def _parsed(line: bytes) -> Any:
    """Once it has answered 200, Ollama can only put an error in a line."""
    chunk = json.loads(line)
    if "error" in chunk:
        raise _refused(httpx.codes.INTERNAL_SERVER_ERROR, str(chunk["error"]), httpx.Headers())
    return chunk


def _refused(status: int, said: str, headers: httpx.Headers) -> ModelError:
    error = refusal(status, said, headers)
    error.kind = next((kind for kind, words in _BY_WORDS if re.search(words, said)), error.kind)
    return error


def _body(request: LlmRequest) -> dict[str, Json]:
    system = request.config.system_instruction
    turns: list[Json] = [{"role": "system", "content": str(system)}] if system else []
    for content in request.contents:
        turns += _turns(content)
    body: dict[str, Json] = {"messages": turns, "tools": function_tools(request), "truncate": False, "shift": False}
    return body | ({"format": to_json(schema)} if (schema := request.config.response_schema) else {})


def _turns(content: types.Content) -> list[Json]:
    parts = content.parts or []
    turns: list[Json] = [
        {"role": "tool", "tool_name": result.name, "content": dumps(result.response)}
        for part in parts
        if (result := part.function_response)
    ]
    text = "\n".join(part.text for part in parts if part.text and not part.thought)
    if content.role != "model":
        return [*turns, {"role": "user", "content": text}] if text else turns
    calls: list[Json] = [
        {"function": {"name": call.name, "arguments": to_json(call.args or {})}}
        for part in parts
        if (call := part.function_call)
    ]
    thinking = "".join(part.text for part in parts if part.text and part.thought)
    return [{"role": "assistant", "content": without_thinking(text), "thinking": thinking, "tool_calls": calls}]
