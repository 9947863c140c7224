"""How long a reply may be, and the thinking before it. Importing this does not load ADK."""

from arbitre.models.specs import split_level

MAX_REPLY_BYTES = 2_000_000
"""Several times what the highest output limit can fill, thinking and JSON's escapes included."""
CHARACTERS_A_TOKEN = 3
"""For a text that no provider has counted. A budget takes such a call at its worst case instead."""

# Tokens of thinking in one call, from little to all the room that it gets. No provider publishes these.
_THINKING = {"minimal": (0, 1024), "low": (100, 4096), "medium": (500, 8192), "high": (1000, 16_384)}
_USUAL_THINKING_ROOM = 4096
_MOST_TOKENS = {"gemini": 65_536, "anthropic": 32_000}
_USUAL_MOST_TOKENS = 16_384


def thinking(model: str) -> tuple[int, int]:
    """Return the fewest and the most tokens of thinking to expect in a call; 0 for a model not known to think."""
    spec, level = split_level(model)
    if level:
        return _THINKING[level]
    if spec.startswith("gemini:"):
        return _THINKING["minimal" if "flash-lite" in spec else "medium"]
    # Some Claude models think unless told not to, and others only when told to.
    return 0, _THINKING["medium"][1] if spec.startswith("anthropic:") else 0


def output_limit(model: str, reply_tokens: int) -> int:
    """Return the output limit that leaves `model` room to think before a reply of that size."""
    # A local model is told not to think.
    room = 0 if model.startswith("local:") else thinking(model)[1] or _USUAL_THINKING_ROOM
    return within_reach(model, reply_tokens + room)


def within_reach(model: str, limit: int) -> int:
    """Return `limit`, or the highest that the model's provider takes."""
    return min(limit, _MOST_TOKENS.get(model.partition(":")[0], _USUAL_MOST_TOKENS))
