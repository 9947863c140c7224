"""The content words of a document, each reduced so that its plural and its feminine compare equal."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from arbitre.text.lexicon import Lexicon
from arbitre.text.normalize import bare, plain
from arbitre.text.numbers import tokenize
from arbitre.text.subjects import is_content
from arbitre.text.tokens import Token, Tokens, is_hyphen


@lru_cache(maxsize=8192)
def lemma(word: str) -> str:
    """Return a word with no plural, feminine or accents. A final é stays, since "meublé" is not "meubles"."""
    short = plain(word)
    if len(short) > 3:
        short = short.removesuffix("s").removesuffix("x").removesuffix("e")
    return bare(short[:-1]) + (short[-1:] if short.endswith("é") else bare(short[-1:]))


def is_lemma(token: Token, lexicon: Lexicon) -> bool:
    return token.kind == "code" or (is_content(token, lexicon) and len(token.key) > 1)


@lru_cache(maxsize=4096)
def lemmas_of(phrase: str, lexicon: Lexicon) -> tuple[str, ...]:
    return tuple(lemma(token.text) for token in tokenize(phrase, lexicon) if is_lemma(token, lexicon))


class Lemmas:
    def __init__(self, tokens: Tokens, lexicon: Lexicon) -> None:
        self._tokens = tokens
        self.at = {at: lemma(token.text) for at, token in enumerate(tokens) if is_lemma(token, lexicon)}
        """The lemma of each content word, by its token's index."""
        self.places: dict[str, list[int]] = defaultdict(list)
        for at, word in self.at.items():
            self.places[word].append(at)
            if tokens[at + 1].key == "-" and is_hyphen(tokens, at + 1):
                self.places[lemma(tokens[at].text + tokens[at + 2].text)].append(at)  # "Wi-Fi" is "WiFi".

    def find(self, words: Sequence[str]) -> Iterator[tuple[int, int]]:
        """Yield the tokens, first and after last, of each place where the words stand in a row but for small ones."""
        for first in self.places.get(words[0], ()) if words else ():
            at: int | None = first
            for word in words[1:]:
                at = self._next(at) if at is not None else None
                at = at if at is not None and self.at[at] == word else None
            if at is not None:
                yield first, at + 1

    def _next(self, at: int) -> int | None:
        for following in range(at + 1, at + 4):
            if following in self.at or self._tokens[following].key in ".;:!?\n":
                return following if following in self.at else None
        return None
