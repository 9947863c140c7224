"""The text keeps within its words, characters and points, as a reader sees them."""

from collections.abc import Iterator
from typing import cast

from arbitre.brief import Field
from arbitre.checks.text import Text
from arbitre.languages import say
from arbitre.text.words import count_characters, count_words
from arbitre.verdict import Code, Finding


def findings(text: Text, part: Field, language: str) -> Iterator[Finding]:
    for unit, limits in (("items", part.items), ("words", part.words), ("characters", part.characters)):
        if limits and not limits[0] <= (actual := _size(text, unit)) <= limits[1]:
            low, high = limits
            fault, count = ("few", low - actual) if actual < low else ("many", actual - high)
            code = cast(Code, f"length.{fault}_{unit}")
            asked = low if low == high else say(language, "findings.length.range", low=low, high=high)
            message = say(language, f"findings.{code}", count=count, actual=actual, low=low, high=high, asked=asked)
            yield Finding("length", "error", message, code=code)


def _size(text: Text, unit: str) -> int:
    if unit == "items":
        return len(text.statements())
    return count_words(text.seen) if unit == "words" else count_characters(text.seen)
