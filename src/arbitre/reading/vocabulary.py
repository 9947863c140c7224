"""Phrases and what they mean, looked up in a row of tokens.

In language data, phrases are parted by commas. `(s)` is optional and `(ex|excl)` is a choice, so that
"(ex|excl) tax(es)" is four phrases. Case, accents and hyphens do not count, but a phrase that holds a capital
is matched as written.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Generic, NamedTuple, TypeVar

from arbitre.reading.phrases import bare
from arbitre.reading.tokens import Tokens, is_hyphen, scan

T = TypeVar("T")

_GROUP = re.compile(r"\(([^()]*)\)")
_Words = tuple[str, ...]


class Match(NamedTuple, Generic[T]):
    meanings: list[T]
    """Several when the phrase is ambiguous, the likeliest first."""
    start: int
    end: int
    """The index of the token after the phrase."""

    @property
    def meaning(self) -> T:
        return self.meanings[0]


class Vocabulary(Generic[T]):
    def __init__(self, entries: Iterable[tuple[T, str]], accented: Mapping[str, str]) -> None:
        """`accented` maps the few words whose accent makes their meaning to the key that their tokens have."""
        self._meanings: dict[_Words, list[T]] = {}
        self._cased: dict[_Words, list[T]] = {}
        self._beginnings: set[_Words] = set()
        self.firsts: set[str] = set()
        self._lasts: dict[str, int] = {}
        for meaning, phrases in entries:
            for phrase in expand(phrases):
                written = _words(phrase)
                keys = tuple(accented.get(word) or bare(word) for word in written)
                table, entry = (self._meanings, keys) if phrase == phrase.lower() else (self._cased, written)
                if meaning not in table.setdefault(entry, []):
                    table[entry].append(meaning)
                self._beginnings.update(keys[:size] for size in range(1, len(keys)))
                # A number in words is one token, however many words it has.
                self.firsts.update(" ".join(keys[:size]) for size in range(1, len(keys) + 1))
                self._lasts[keys[-1]] = max(self._lasts.get(keys[-1], 0), 2 * len(keys) - 1)

    def at(self, tokens: Tokens, start: int) -> Match[T] | None:
        """The longest phrase that starts at `start`."""
        if tokens[start].key not in self.firsts:
            return None
        found = None
        keys: _Words = ()
        written: _Words = ()
        at = start
        while True:
            keys += tuple(tokens[at].key.split(" "))
            written += (tokens[at].text,)
            at += 1
            if meanings := self._cased.get(written) or self._meanings.get(keys):
                found = Match(meanings, start, at)
            if keys not in self._beginnings:
                return found
            at += is_hyphen(tokens, at)

    def before(self, tokens: Tokens, end: int) -> Match[T] | None:
        """The longest phrase that ends just before `end`."""
        for start in range(max(end - self._lasts.get(tokens[end - 1].key, 0), 0), end):
            if (found := self.at(tokens, start)) and found.end == end:
                return found
        return None

    def skip(self, tokens: Tokens, start: int) -> int:
        """The index after the phrase at `start`, or `start` if there is none."""
        found = self.at(tokens, start)
        return found.end if found else start

    def within(self, tokens: Tokens, start: int, end: int) -> Iterator[Match[T]]:
        """Each phrase from `start` to `end`, left to right, with no overlap."""
        free = start
        for at in [at for at in range(start, end) if tokens[at].key in self.firsts]:
            if at >= free and (found := self.at(tokens, at)):
                free = found.end
                yield found


def expand(phrases: str) -> Iterator[str]:
    for phrase in phrases.split(","):
        if not (group := _GROUP.search(phrase)):
            if phrase.strip():
                yield " ".join(phrase.split())
            continue
        for choice in group[1].split("|") if "|" in group[1] else ("", group[1]):
            yield from expand(phrase[: group.start()] + choice + phrase[group.end() :])


def _words(phrase: str) -> _Words:
    words = phrase.split()
    if all(map(str.isalpha, words)):
        return tuple(words)
    # An apostrophe belongs to its word only before a letter, so a phrase that ends in one is lent a letter.
    elided = phrase.endswith("'")
    tokens = scan(phrase.replace("' ", "'") + "a" * elided)[: -1 if elided else None]
    return tuple(token.text for token in tokens if token.key != "-" or not token.glued)
