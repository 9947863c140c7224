"""`anthropic:NAME`: ADK's Anthropic class on the Claude API, by key and never through Vertex."""

import json
import math
import os
import re
from typing import Any

from anthropic import APIConnectionError, AsyncAnthropic, BadRequestError, DefaultAsyncHttpxClient, transform_schema
from anthropic.resources import AsyncMessages
from anthropic.types import Message
from google.adk.models.anthropic_llm import AnthropicLlm

from arbitre.errors import UsageError
from arbitre.languages.messages import message
from arbitre.models.failures import ModelError
from arbitre.models.providers import Backend, CappedReplies, base_url
from arbitre.models.providers.prefixes import Prefixes
from arbitre.models.replies import carried
from arbitre.secrets import require_sendable
from arbitre.serialize import dumps, encodable

_KNOWN_ENDS = ("end_turn", "stop_sequence", "tool_use", "refusal")
_BLOCKS = ("text", "tool_use", "thinking", "redacted_thinking")
_NO_GRAMMAR = re.compile(r"grammar|too complex|output.(?:config\.)?format|structured output", re.IGNORECASE)


def backend(name: str, level: str) -> Backend:
    if not (key := os.environ.get("ANTHROPIC_API_KEY", "").strip()):
        raise UsageError(message("models.anthropic_key", name=name))
    require_sendable(key, "ANTHROPIC_API_KEY")
    url = base_url("ANTHROPIC_BASE_URL") or "https://api.anthropic.com"
    client = AsyncAnthropic(base_url=url, api_key=key, max_retries=0, timeout=None, http_client=_Client())
    client.messages = _Messages(client, level)  # type: ignore[misc]  # a cached property
    return Backend(AnthropicLlm(model=name, client=client), hosted=True, close=client.close)


class _Client(CappedReplies, DefaultAsyncHttpxClient):
    """The SDK's own HTTP client, with a cap on each reply."""


class _Messages(AsyncMessages):
    """Stands between ADK and the SDK. ADK asks for a schema by forcing a call to a tool, which new models refuse."""

    def __init__(self, client: AsyncAnthropic, level: str) -> None:
        super().__init__(client)
        self._effort = {"effort": level} if level else {}
        self._smallest_refused = math.inf
        self._prefixes = Prefixes()

    async def create(self, **request: Any) -> Any:
        for turn in request["messages"]:
            _unescape(turn)
        self._mark_for_cache(request)
        if self._effort:
            request["output_config"] = self._effort
        is_forced = request["tool_choice"] and request["tool_choice"]["type"] == "tool"
        try:
            reply = await (self._under_schema(request) if is_forced else super().create(**request))
        except APIConnectionError as error:
            # The SDK takes our cap on a reply for a dropped connection, which would be tried again.
            if isinstance(error.__cause__, ModelError):
                raise error.__cause__ from None
            raise
        try:
            _keep_what_adk_drops(reply)
        except (AttributeError, TypeError):
            raise ModelError("unreadable", message("models.not_anthropic_reply")) from None
        return reply

    def _mark_for_cache(self, request: dict[str, Any]) -> None:
        """Split the first text after what earlier requests began with. Below its minimum, Claude ignores the mark."""
        blocks = request["messages"][0]["content"]
        text = blocks[0].get("text", "")
        size = self._prefixes.shared(repr((request.get("system"), request.get("tools"))), text)
        if text[:size].strip() and text[size:].strip():
            shared = {"type": "text", "text": text[:size], "cache_control": {"type": "ephemeral"}}
            blocks[:1] = [shared, {"type": "text", "text": text[size:]}]

    async def _under_schema(self, request: dict[str, Any]) -> Any:
        """Return a reply that the server holds to the schema, or else one for which ADK's tool is only offered."""
        [tool] = request.pop("tools")
        del request["tool_choice"]
        if (size := len(dumps(tool))) < self._smallest_refused:
            held = {"format": {"type": "json_schema", "schema": transform_schema(tool["input_schema"])}}
            enforced: dict[str, Any] = request | {"output_config": self._effort | held}
            try:
                return await super().create(**enforced)
            except BadRequestError as error:
                if not _NO_GRAMMAR.search(str(error)):
                    raise
                # The limit is not published, and a long text's schema can pass it. A refusal costs nothing.
                self._smallest_refused = min(size, self._smallest_refused)
        request.update(tools=[tool], tool_choice={"type": "auto", "disable_parallel_tool_use": True})
        return await super().create(**request)


def _keep_what_adk_drops(reply: Message) -> None:
    if reply.stop_reason == "model_context_window_exceeded":
        raise ModelError("too_long", reply.stop_reason)
    if reply.stop_reason not in _KNOWN_ENDS:
        reply.stop_reason = "max_tokens"
    reply.usage.output_tokens = reply.usage.output_tokens or 0
    reply.content = [block for block in reply.content if block.type in _BLOCKS]
    for block in reply.content:
        if block.type == "text":
            block.text = encodable(block.text)
        elif block.type == "tool_use":
            # ADK cannot send back a call that has no name.
            block.name, block.input = str(block.name or "_"), dict(carried(block.input))


def _unescape(turn: dict[str, Any]) -> None:
    """ADK writes "é" as an escape in a tool's result, which a model reads less well and pays more for."""
    for block in turn["content"]:
        if block["type"] == "tool_result":
            block["content"] = encodable(json.dumps(json.loads(block["content"]), ensure_ascii=False))
