"""One module for each kind of model. Each gives a `Backend`: the model, with what the guard must know about it."""

import os
from collections.abc import Awaitable, Callable
from contextlib import aclosing
from dataclasses import dataclass
from typing import Any

import httpx
from google.adk.models.base_llm import BaseLlm

from arbitre.errors import UsageError
from arbitre.languages.messages import message
from arbitre.models.failures import ModelError
from arbitre.models.sizes import MAX_REPLY_BYTES

HOSTED_TIMEOUT = 120.0
LOCAL_TIMEOUT = 600.0


@dataclass(frozen=True)
class Backend:
    llm: BaseLlm
    timeout: float = HOSTED_TIMEOUT
    """Seconds for one attempt, unless the user sets another."""
    thoughts_in_output: bool = False
    """Chat Completions counts thinking within the output's tokens, Gemini beside them."""
    hosted: bool = False
    """A server's count of 0 tokens means that it does not count. A script's or a replay's is true."""
    close: Callable[[], Awaitable[None]] | None = None


class CappedReplies:
    """Mixed into an HTTP client, httpx's or OpenAI's fork of it, which would read a reply of any size."""

    async def send(self, request: Any, **options: Any) -> Any:
        body = bytearray()
        streamed = await super().send(request, **options | {"stream": True})  # type: ignore[misc]
        async with aclosing(streamed):
            async for chunk in streamed.aiter_bytes():
                body += chunk
                require_bounded(len(body))
        headers = streamed.headers.copy()
        headers.pop("content-encoding", None)  # The body is unpacked by now.
        return type(streamed)(streamed.status_code, headers=headers, content=bytes(body), request=streamed.request)


def require_bounded(size: int) -> None:
    if size > MAX_REPLY_BYTES:
        raise ModelError("oversized", message("models.many_bytes", limit=MAX_REPLY_BYTES))


def base_url(variable: str) -> str:
    """Return the URL in an environment variable, or "". A wrong one is not quoted, as it may hold a password."""
    text = os.environ.get(variable, "").strip()
    try:
        url = httpx.URL(text)
    except httpx.InvalidURL:
        url = httpx.URL()
    if text and not (url.scheme in ("http", "https") and url.host and (url.port or 0) < 2**16):
        raise UsageError(message("models.not_url", variable=variable))
    return text
