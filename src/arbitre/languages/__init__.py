"""Everything that depends on the language, as data: one folder a language, one TOML file a topic."""

import re
import tomllib
from functools import cache
from itertools import filterfalse
from pathlib import Path
from typing import Any

_FOLDER = Path(__file__).parent
_LETTERS = re.compile(r"[^\W\d_]+")

CODES = tuple(sorted(path.parent.name for path in _FOLDER.glob("*/language.toml")))
DEFAULT = "en"


@cache
def load(code: str, topic: str) -> dict[str, Any]:
    """Return the content of `<code>/<topic>.toml`. It is shared: never change it."""
    return tomllib.loads((_FOLDER / code / f"{topic}.toml").read_text(encoding="utf-8"))


def say(code: str, key: str, /, **values: object) -> str:
    """Fill the message at `topic.table.name`. Braces in the values stay as they are.

    A message with `one` and `other` forms agrees with the value `count`.
    """
    return wording(code, key, values.get("count")).format(**values)


def wording(code: str, key: str, count: object = None) -> str:
    """Return the message at `topic.table.name`, not yet filled."""
    topic, *names = key.split(".")
    message: Any = load(code, topic)
    for name in names:
        message = message[name]
    if isinstance(message, dict):
        message = message["one" if count in load(code, "language")["singular"] else "other"]
    return str(message)


def quoted(code: str, text: str) -> str:
    """Return `text` in the language's quotation marks."""
    return say(code, "language.quotes", text=text)


@cache
def pattern(topic: str, name: str) -> re.Pattern[str]:
    """Return the patterns listed under `name` in every language as one, since a text may mix its languages.

    In them, `<word>` stands for an entry of the file's `[words]`. Case does not count. A space matches any spacing
    and an apostrophe either style, so neither may stand in a character class or before `?`.
    """
    choices = []
    for code in CODES:
        data = load(code, topic)
        words = {key: f"(?:{value})" for key, value in data["words"].items()}
        choices += [
            re.sub(r"<(\w+)>", r"{\1}", one.replace("{", "{{").replace("}", "}}")).format(**words) for one in data[name]
        ]
    return re.compile("|".join(choices).replace("'", "['’]").replace(" ", r"\s{1,4}"), re.IGNORECASE)


def clues(text: str) -> dict[str, int]:
    """Return, for each language, how many words at the start of `text` point to it."""
    words = _LETTERS.findall(text[:5000].lower())
    counts = {}
    for code in CODES:
        common, letters = _markers(code)
        with_letter = [word for word in filterfalse(letters.isdisjoint, words) if word not in common] if letters else []
        counts[code] = sum(map(common.__contains__, words)) + len(with_letter)
    return counts


def detect(text: str, *, prefer: str = DEFAULT, at_least: int = 0) -> str:
    """Return the language that `text` is most likely in, or `prefer` when nothing tells.

    With `at_least`, another language wins only plainly: by that many words, and by more than two to one.
    """
    counts = clues(text)
    likeliest = max(CODES, key=lambda code: (counts[code], code == prefer))
    is_plain = not at_least or counts[likeliest] >= 2 * counts[prefer] + at_least
    return likeliest if is_plain else prefer


@cache
def _markers(code: str) -> tuple[frozenset[str], frozenset[str]]:
    language = load(code, "language")
    return frozenset(language["common_words"].split()), frozenset(language["own_letters"])
