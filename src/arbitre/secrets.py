"""Keeps the environment's secrets out of traces and messages."""

import os

from arbitre.errors import UsageError
from arbitre.languages.messages import message

_VARIABLES = (
    "GEMINI_API_KEY",
    "GOOGLE_API_KEY",
    "ANTHROPIC_API_KEY",
    "OPENAI_API_KEY",
    "HF_TOKEN",
    "ARBITRE_TRACE_KEY",
    "ARBITRE_TOKEN",
    "TEMPORAL_API_KEY",
)
# Local servers take a dummy key such as "x" or "none": hiding those would mangle ordinary words.
_SHORTEST_SECRET = 8


def redact(text: str) -> str:
    """Replace each secret in `text` with the name of its variable."""
    for variable in _VARIABLES:
        secret = os.environ.get(variable, "").strip()
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, f"${variable}")
    return text


def require_sendable(key: str, variable: str) -> None:
    """An HTTP client would quote such a key in its error."""
    if not (key.isascii() and key.isprintable()):
        raise UsageError(message("models.unsendable_key", variable=variable))
