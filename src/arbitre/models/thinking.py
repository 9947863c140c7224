"""The thinking that some models leave in their text."""

import re

_THINKING_END = re.compile(r"</(?:think|thinking|thought|reasoning)>", re.IGNORECASE)
_THINKING_START = re.compile(r"<(?:think|thinking|thought|reasoning)>", re.IGNORECASE)


def without_thinking(text: str) -> str:
    """Some templates open the tag in the prompt, and a cut reply never closes it."""
    return _THINKING_START.split(_THINKING_END.split(text)[-1])[0].strip()
