"""Words: counting them and their characters, finding a phrase whatever its typography, and inflecting them."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from arbitre import languages
from arbitre.text.normalize import MARKS, Span, bare, plain

_WORD = re.compile(r"[^\W_][^\s\u200b]*")
_PIECE = re.compile(rf"[^\W\d_]++(?:[^\W\d_]|[{MARKS}])*+|\d+|[^\s\u200b\ufeff{MARKS}]")


def count_words(text: str) -> int:
    """Return the number of runs between spaces of any kind that hold a letter or a digit."""
    return len(_WORD.findall(text))


def count_characters(text: str) -> int:
    """Return the length without the spaces at either end. An accented letter counts once, however it is encoded."""
    return len(unicodedata.normalize("NFC", text.strip()))


class Pieces:
    """A text as its words, numbers and signs, indexed so that many phrases can be sought in it."""

    def __init__(self, text: str) -> None:
        self._matches = list(_PIECE.finditer(text))
        self.written = [match[0] for match in self._matches]
        self.places: dict[str, list[int]] = {}
        for index, key in enumerate(map(bare, self.written)):
            self.places.setdefault(key, []).append(index)

    def span(self, first: int, last: int) -> Span:
        return self._matches[first].start(), self._matches[last].end()

    def find(self, phrase: str) -> Iterator[Span]:
        wanted = split(phrase)
        if not wanted:
            return
        for first in self.places.get(bare(wanted[0]), ()):
            found = self.written[first : first + len(wanted)]
            if len(found) == len(wanted) and all(map(same_word, found, wanted)):
                yield self.span(first, first + len(wanted) - 1)


@lru_cache(maxsize=1024)
def split(phrase: str) -> tuple[str, ...]:
    """Return the words, numbers and signs of a phrase, as written."""
    return tuple(_PIECE.findall(phrase))


@lru_cache(maxsize=2)
def pieces_of(text: str) -> Pieces:
    """Return the pieces of `text`, cached because several rules look for phrases in the same text."""
    return Pieces(text)


def find_phrase(text: str, phrase: str) -> Span | None:
    """Return where `phrase` first stands in `text` as whole words, whatever the case, apostrophes and spaces."""
    return next(pieces_of(text).find(phrase), None)


def same_word(one: str, other: str) -> bool:
    """Return whether two pieces are the same word. Accents count, except in capitals, which often go without."""
    return plain(one) == plain(other) or (bare(one) == bare(other) and (one.isupper() or other.isupper()))


@lru_cache(maxsize=4096)
def forms(word: str, language: str) -> frozenset[str]:
    """Return `word` and its inflections, without case or accents. Some are not real words, which does no harm."""
    data = languages.load(language, "inflections")
    word = bare(word)
    found = {word}
    for family in data["irregular"]:
        if word in family:
            found.update(family)
    for paradigm in data["paradigms"]:
        for ending in paradigm["from"]:
            stem = word.removesuffix(ending)
            if word.endswith(ending) and len(stem) >= paradigm["stem"]:
                found.update(stem + other.replace("+", stem[-1]) for other in paradigm["from"] + paradigm["to"])
    return frozenset(found)
