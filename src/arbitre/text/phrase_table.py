"""Phrases and what they mean, looked up in a row of tokens.

In language data, phrases are parted by commas. `(s)` is optional and `(ex|excl)` is a choice, so that
"(ex|excl) tax(es)" is four phrases. Case, accents and hyphens do not count, but a phrase that holds a capital
is matched as written.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from typing import Any, Generic, NamedTuple, TypeVar

from arbitre.text.normalize import bare
from arbitre.text.tokens import Tokens, is_hyphen, scan, size_of

T = TypeVar("T")

_GROUP = re.compile(r"\(([^()]*)\)")
_Words = tuple[str, ...]


@dataclass(slots=True)
class PhraseMatch(Generic[T]):
    meaning: T
    """The likeliest."""
    meanings: tuple[T, ...]
    """Several when the phrase is ambiguous, the likeliest first."""
    start: int
    end: int
    """The index of the token after the phrase."""


class _Phrase(NamedTuple):
    key: str
    """Its words without case or accents, parted by spaces as in the key of a number in words, which is one token."""
    beginnings: tuple[str, ...]
    """The keys of its first word, of its first two, and so on."""
    last: str
    written: _Words
    """Its words, if it is matched as written."""


class PhraseTable(Generic[T]):
    def __init__(self, entries: Iterable[tuple[T, str]], accented: frozenset[str]) -> None:
        """`accented` holds the few words whose accent makes their meaning, and so stays in their key."""
        self._meanings: dict[str | _Words, tuple[T, ...]] = {}
        """It is by key, or by words for a phrase that is matched as written."""
        self._beginnings: set[str] = set()
        self._lasts: dict[str, int] = {}
        """For each last word, the most tokens that its phrase may have with hyphens."""
        self._cased: set[str] = set()
        self.firsts: set[str] = set()
        for meaning, phrases in entries:
            for key, beginnings, last, written in _compile(phrases, accented):
                if meaning not in (known := self._meanings.get(written or key, ())):
                    self._meanings[written or key] = (*known, meaning)
                if written:
                    self._cased.add(key)
                self.firsts.add(key)
                self._beginnings.update(beginnings)
                if (reach := 2 * len(beginnings) + 1) > self._lasts.get(last, 0):
                    self._lasts[last] = reach
        self.firsts |= self._beginnings

    def at(self, tokens: Tokens, start: int) -> PhraseMatch[T] | None:
        """Return the longest phrase that starts at `start`."""
        key = tokens[start].key
        if key not in self.firsts:
            return None
        found, at = None, start + 1
        written: _Words = (tokens[start].text,)
        while True:
            if meanings := (key in self._cased and self._meanings.get(written)) or self._meanings.get(key):
                found = PhraseMatch(meanings[0], meanings, start, at)
            if key not in self._beginnings:
                return found
            at += tokens[at].glued and is_hyphen(tokens, at)
            key, written, at = f"{key} {tokens[at].key}", (*written, tokens[at].text), at + 1

    def before(self, tokens: Tokens, end: int) -> PhraseMatch[T] | None:
        """Return the longest phrase that ends just before `end`."""
        reach = self._lasts.get(tokens[end - 1].key)
        if not reach:
            return None
        for start in range(max(end - reach, 0), end):
            if (found := self.at(tokens, start)) and found.end == end:
                return found
        return None

    def skip(self, tokens: Tokens, start: int) -> int:
        """Return the index after the phrase at `start`, or `start` if there is none."""
        found = self.at(tokens, start)
        return found.end if found else start

    def within(self, tokens: Tokens, start: int = 0, end: int | None = None) -> list[PhraseMatch[T]]:
        """Return each phrase that starts from `start` to `end`, or anywhere, left to right, with no overlap."""
        phrases = []
        free, firsts = start, self.firsts
        for at in range(start, size_of(tokens) if end is None else end):
            if tokens[at].key in firsts and at >= free and (found := self.at(tokens, at)):
                free = found.end
                phrases.append(found)
        return phrases


class Openers:
    """Several tables, indexed so that a word is sought only in those where it opens a phrase."""

    def __init__(self, tables: Iterable[PhraseTable[Any]]) -> None:
        self.firsts: dict[str, list[PhraseTable[Any]]] = {}
        for table in tables:
            for word in table.firsts:
                self.firsts.setdefault(word, []).append(table)

    def at(self, tokens: Tokens, start: int) -> bool:
        """Return whether a phrase of any of the tables starts at `start`."""
        key = tokens[start].key
        return key in self.firsts and any(table.at(tokens, start) for table in self.firsts[key])


def expand(phrases: str) -> Iterator[str]:
    """Yield each phrase that a list stands for: "day(s), week" gives "day", "days" and "week"."""
    for phrase in phrases.split(","):
        if "(" not in phrase or not (group := _GROUP.search(phrase)):
            if phrase.strip():
                yield " ".join(phrase.split())
            continue
        for choice in group[1].split("|") if "|" in group[1] else ("", group[1]):
            yield from expand(phrase[: group.start()] + choice + phrase[group.end() :])


@cache
def _compile(phrases: str, accented: frozenset[str]) -> list[_Phrase]:
    compiled = []
    for phrase in expand(phrases):
        words = _words(phrase)
        keys = words if phrase.isascii() and phrase.islower() else tuple(w if w in accented else bare(w) for w in words)
        beginnings = tuple(accumulate(keys[:-1], "{} {}".format)) if len(keys) > 1 else ()
        compiled.append(_Phrase(" ".join(keys), beginnings, keys[-1], () if phrase == phrase.lower() else words))
    return compiled


def _words(phrase: str) -> _Words:
    words = phrase.split()
    if all(map(str.isalpha, words)):
        return tuple(words)
    # An apostrophe belongs to its word only before a letter, so a phrase that ends in one is lent a letter.
    elided = phrase.endswith("'")
    tokens = scan(phrase.replace("' ", "'") + "a" * elided)[: -1 if elided else None]
    return tuple(token.text for token in tokens if token.key != "-" or not token.glued)
