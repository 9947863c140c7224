"""How long a reply may be. Importing this does not load ADK."""

MAX_REPLY_BYTES = 2_000_000
"""Several times what the highest output limit can fill, thinking and JSON's escapes included."""
CHARACTERS_A_TOKEN = 3
"""For a text that no provider has counted. A budget takes such a call at its worst case instead."""

# Thinking counts against the limit. Gemini thinks by default, and a local model is told not to.
_THINKING_ROOM = {"gemini": 8192, "local": 0}
_USUAL_THINKING_ROOM = 4096
_MOST_TOKENS = {"gemini": 65_536}
_USUAL_MOST_TOKENS = 16_384


def output_limit(model: str, reply_tokens: int) -> int:
    """Return the output limit that leaves `model` room to think before a reply of that size."""
    return within_reach(model, reply_tokens + _THINKING_ROOM.get(model.partition(":")[0], _USUAL_THINKING_ROOM))


def within_reach(model: str, limit: int) -> int:
    """Return `limit`, or the highest that the model's provider takes."""
    return min(limit, _MOST_TOKENS.get(model.partition(":")[0], _USUAL_MOST_TOKENS))
