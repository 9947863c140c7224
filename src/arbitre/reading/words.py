"""Words and characters, as the length limits count them."""

import re
import unicodedata

_RUN = re.compile(r"[^\s\u200b]+")
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")


def count_words(text: str) -> int:
    """A word is a run between spaces of any kind that holds a letter or a digit."""
    return sum(_LETTER_OR_DIGIT.search(run) is not None for run in _RUN.findall(text))


def count_characters(text: str) -> int:
    """Spaces count, except at either end; an accented letter counts once, however it is encoded."""
    return len(unicodedata.normalize("NFC", text.strip()))
