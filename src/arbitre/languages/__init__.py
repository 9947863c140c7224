"""Everything that depends on the language, as data: one folder a language, one TOML file a topic."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

_FOLDER = Path(__file__).parent
_LETTERS = re.compile(r"[^\W\d_]+")

CODES = tuple(sorted(path.parent.name for path in _FOLDER.glob("*/language.toml")))
DEFAULT = "en"


@cache
def load(code: str, topic: str) -> dict[str, Any]:
    """The content of `<code>/<topic>.toml`. It is shared: never change it."""
    return tomllib.loads((_FOLDER / code / f"{topic}.toml").read_text(encoding="utf-8"))


def say(code: str, key: str, /, **values: object) -> str:
    """Fill the message at `topic.table.name`. Braces in the values stay as they are.

    A message with `one` and `other` forms agrees with the value `count`.
    """
    topic, *names = key.split(".")
    message: Any = load(code, topic)
    for name in names:
        message = message[name]
    if isinstance(message, dict):
        message = message["one" if values["count"] in load(code, "language")["singular"] else "other"]
    return str(message).format(**values)


def quoted(code: str, text: str) -> str:
    """`text` in the language's quotation marks."""
    return say(code, "language.quotes", text=text)


def clues(text: str) -> dict[str, int]:
    """For each language, how many words at the start of `text` point to it."""
    words = _LETTERS.findall(text[:5000].lower())
    counts = {}
    for code in CODES:
        common, letters = _markers(code)
        counts[code] = sum(word in common or not letters.isdisjoint(word) for word in words)
    return counts


def detect(text: str) -> str:
    """The language that `text` is most likely in; English when nothing tells."""
    counts = clues(text)
    return max(CODES, key=lambda code: (counts[code], code == DEFAULT))


@cache
def _markers(code: str) -> tuple[frozenset[str], frozenset[str]]:
    language = load(code, "language")
    return frozenset(language["common_words"].split()), frozenset(language["own_letters"])
