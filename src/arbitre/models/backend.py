"""A model, with what the guard must know about it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from google.adk.models.base_llm import BaseLlm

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
    close: Callable[[], Awaitable[None]] | None = None
