"""The words of a search, in every language at once: people ask in one and catalogues are written in another."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache

from arbitre import languages

Phrase = tuple[str, ...]

_LONGEST_PHRASE = 4
_ACCENT = re.compile("[\u0300-\u036f\u00ad\u200b]")
_ELISION = re.compile(r"\bj['’]ai\b|\b(?:[cdjlmnst]|qu)['’](?=\w)|['’](?:s|m|d|re|ve|ll)\b")
_WORD = re.compile(r"[^\W_]+(?:\+\+|#)?")


@dataclass(frozen=True)
class Term:
    """One thing that is asked for."""

    words: Phrase
    synonyms: frozenset[Phrase] = frozenset()
    is_subject: bool = False
    """The language data lists it as something that people study."""
    is_general: bool = False
    """It could be said of any course."""


def folded(text: str) -> str:
    """Lower case, without accents."""
    if text.isascii():
        return text.lower()
    return _ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold()).replace("œ", "oe").replace("æ", "ae")


def words(text: str) -> list[str]:
    """The folded words of `text`, without the small ones."""
    small = _listed("small_words")
    return [word for word in _WORD.findall(_ELISION.sub(" ", folded(text))) if word not in small]


def singular(word: str) -> str:
    """Rough, but the same on both sides of each comparison."""
    return word[:-1] if len(word) > 3 and word[-1] in "sx" else word


def terms(asked: list[str]) -> Iterator[Term]:
    """Cut words into terms, the longest known phrase first."""
    at = 0
    while at < len(asked):
        phrases = (tuple(asked[at : at + size]) for size in range(_LONGEST_PHRASE, 0, -1))
        found = next(filter(None, map(_known, phrases)), Term((asked[at],)))
        at += len(found.words)
        yield found


def subject_words() -> set[str]:
    """The subjects that have a name of one word."""
    return {phrase[0] for group in _subjects().values() for phrase in group if len(phrase) == 1}


def _known(phrase: Phrase) -> Term | None:
    key = tuple(map(singular, phrase))
    if key in _subjects():
        return Term(phrase, _subjects()[key], is_subject=True)
    if key in _general():
        return Term(phrase, _general()[key], is_general=True)
    return None


@cache
def _listed(key: str) -> frozenset[str]:
    return frozenset(
        word for code in languages.CODES for word in folded(languages.load(code, "catalogue")[key]).split()
    )


@cache
def _subjects() -> dict[Phrase, frozenset[Phrase]]:
    return _synonyms(languages.load(code, "subjects") for code in languages.CODES)


@cache
def _general() -> dict[Phrase, frozenset[Phrase]]:
    alone = {(singular(word),): frozenset[Phrase]() for word in _listed("general_words")}
    return alone | _synonyms(languages.load(code, "catalogue")["general"] for code in languages.CODES)


def _synonyms(tables: Iterable[Mapping[str, str]]) -> dict[Phrase, frozenset[Phrase]]:
    groups: dict[str, set[Phrase]] = defaultdict(set)
    for table in tables:
        for key, names in table.items():
            groups[key].update(filter(None, (tuple(words(name)) for name in names.split(","))))
    synonyms: dict[Phrase, frozenset[Phrase]] = defaultdict(frozenset)
    for group in groups.values():
        for phrase in group:
            synonyms[tuple(map(singular, phrase))] |= group
    return dict(synonyms)
