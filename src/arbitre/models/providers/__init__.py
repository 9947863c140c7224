"""One module for each kind of model. Each gives a `Backend`: the model, with what the guard must know about it."""

import os
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

import httpx
from google.adk.models.base_llm import BaseLlm

from arbitre.errors import UsageError

HOSTED_TIMEOUT = 120.0
LOCAL_TIMEOUT = 600.0


@dataclass(frozen=True)
class Backend:
    llm: BaseLlm
    timeout: float = HOSTED_TIMEOUT
    """Seconds for one attempt, unless the user sets another."""
    thinking_room: int | None = None
    """Tokens allowed beyond the reply that a role expects. None leaves the limit to the provider."""
    thoughts_in_output: bool = False
    """Chat Completions counts thinking within the output's tokens, Gemini beside them."""
    hosted: bool = False
    """A server's count of 0 tokens means that it does not count. A script's or a replay's is true."""
    close: Callable[[], Awaitable[None]] | None = None


def base_url(variable: str) -> str:
    """Return the URL in an environment variable, or "". A wrong one is not quoted, as it may hold a password."""
    text = os.environ.get(variable, "").strip()
    try:
        url = httpx.URL(text)
    except httpx.InvalidURL:
        url = httpx.URL()
    if text and not (url.scheme in ("http", "https") and url.host and (url.port or 0) < 2**16):
        raise UsageError(f"{variable} is not a URL. Write it as http://HOST:PORT/PATH.")
    return text
