"""Phrases found in a text whatever their typography. Spans index the text as it was given."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

Span = tuple[int, int]

_PLAIN = str.maketrans(
    dict.fromkeys("’‘ʼ`´′", "'")
    | dict.fromkeys("“”„«»″", '"')
    | dict.fromkeys("‐‑‒–—−", "-")
    | dict.fromkeys("\u00ad\u200b\u200c\u200d\u2060\ufeff", "")
    | {"œ": "oe", "æ": "ae", "⁄": "/"}
)
MARKS = "\u0300-\u036f\u00ad\u200c\u200d\u2060"
"""For a character class: what may stand inside a word and is no letter."""
_PIECE = re.compile(rf"[^\W\d_](?:[^\W\d_]|[{MARKS}])*|\d+|[^\s\u200b\ufeff{MARKS}]")
_ACCENTS = re.compile("[\u0300-\u036f]")


@lru_cache(maxsize=8192)
def plain(word: str) -> str:
    """`word` in lower case, with one style of apostrophe, quotation mark and dash. Accents stay."""
    return unicodedata.normalize("NFKC", word.casefold().translate(_PLAIN))


@lru_cache(maxsize=8192)
def bare(word: str) -> str:
    """`plain`, less the accents."""
    return _ACCENTS.sub("", unicodedata.normalize("NFD", plain(word)))


class Pieces:
    """A text as its words, numbers and signs, indexed so that many phrases can be sought in it."""

    def __init__(self, text: str) -> None:
        matches = list(_PIECE.finditer(text))
        self.spans = [match.span() for match in matches]
        self.written = [match[0] for match in matches]
        self.places: dict[str, list[int]] = {}
        for index, piece in enumerate(self.written):
            self.places.setdefault(bare(piece), []).append(index)

    def span(self, first: int, last: int) -> Span:
        return self.spans[first][0], self.spans[last][1]

    def find(self, phrase: str) -> Iterator[Span]:
        wanted = _PIECE.findall(phrase)
        for first in self.places.get(bare(wanted[0]), ()) if wanted else ():
            found = self.written[first : first + len(wanted)]
            if len(found) == len(wanted) and all(map(_same, found, wanted)):
                yield self.span(first, first + len(wanted) - 1)


@lru_cache(maxsize=2)
def pieces_of(text: str) -> Pieces:
    """Several rules look for phrases in the same text."""
    return Pieces(text)


def find_phrase(text: str, phrase: str) -> Span | None:
    """Where `phrase` first stands in `text` as whole words, whatever the case, apostrophes and spaces."""
    return next(pieces_of(text).find(phrase), None)


def _same(one: str, other: str) -> bool:
    """Capitals are often typed without their accents."""
    return plain(one) == plain(other) or (bare(one) == bare(other) and (one.isupper() or other.isupper()))
