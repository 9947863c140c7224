"""The text keeps within its words and characters."""

from collections.abc import Iterator

from arbitre.brief import Field
from arbitre.languages import say
from arbitre.reading.words import count_characters, count_words
from arbitre.verdict import Finding


def findings(text: str, part: Field, language: str) -> Iterator[Finding]:
    for unit, limits, size in (("words", part.words, count_words), ("characters", part.characters, count_characters)):
        if limits and not limits[0] <= (actual := size(text)) <= limits[1]:
            low, high = limits
            fix, count = ("add", low - actual) if actual < low else ("remove", actual - high)
            message = say(language, f"findings.length.{fix}_{unit}", count=count, actual=actual, low=low, high=high)
            yield Finding("length", "error", message)
