"""The words of a search, in every language at once: people ask in one and catalogues are written in another."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache

from arbitre import languages
from arbitre.text.normalize import bare
from arbitre.text.phrase_table import expand
from arbitre.text.subjects import singular

Phrase = tuple[str, ...]

LEVELS = ("beginner", "intermediate", "advanced")

_LONGEST_PHRASE = 4
_ELISION = re.compile(r"\bj'ai\b|\b(?:[cdjlmnst]|qu)'(?=\w)|'(?:s|m|d|re|ve|ll)\b")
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
    slip: Phrase = ()
    """What was typed, if `words` corrects it."""

    @property
    def typed(self) -> Phrase:
        return self.slip or self.words

    @property
    def is_level(self) -> bool:
        return any((level,) in self.synonyms for level in LEVELS)


def words(text: str) -> list[str]:
    """Return the folded words of `text`, without the small ones."""
    small = small_words()
    return [word for word in _WORD.findall(_ELISION.sub(" ", bare(text))) if word not in small]


def terms(asked: list[str]) -> Iterator[Term]:
    """Yield the terms that the words make, taking the longest known phrase each time."""
    at = 0
    while at < len(asked):
        phrases = (tuple(asked[at : at + size]) for size in range(_LONGEST_PHRASE, 0, -1))
        found = next(filter(None, map(_known, phrases)), Term((asked[at],)))
        at += len(found.words)
        yield found


def small_words() -> frozenset[str]:
    """Return the words that say nothing of a subject, in any language."""
    return listed("small_words")


def subject_words() -> set[str]:
    """Return the subjects that have a name of one word."""
    return {phrase[0] for group in _subjects().values() for phrase in group if len(phrase) == 1}


def _known(phrase: Phrase) -> Term | None:
    key = tuple(map(singular, phrase))
    if key in _subjects():
        return Term(phrase, _subjects()[key], is_subject=True)
    if key in _general():
        return Term(phrase, _general()[key], is_general=True)
    return None


@cache
def listed(key: str) -> frozenset[str]:
    """Return a list of catalogue.toml, folded, from every language."""
    return frozenset(bare(word) for code in languages.CODES for word in expand(languages.load(code, "catalogue")[key]))


@cache
def _subjects() -> dict[Phrase, frozenset[Phrase]]:
    return _synonyms(languages.load(code, "subjects") for code in languages.CODES)


@cache
def _general() -> dict[Phrase, frozenset[Phrase]]:
    alone = {(singular(word),): frozenset[Phrase]() for word in listed("general_words")}
    return alone | _synonyms(languages.load(code, "catalogue")["general"] for code in languages.CODES)


def _synonyms(tables: Iterable[Mapping[str, str]]) -> dict[Phrase, frozenset[Phrase]]:
    """Return, for each phrase in the singular, all those that any table lists under the same key."""
    groups: dict[str, set[Phrase]] = defaultdict(set)
    for table in tables:
        for key, names in table.items():
            groups[key].update(filter(None, (tuple(words(name)) for name in expand(names))))
    synonyms: dict[Phrase, frozenset[Phrase]] = defaultdict(frozenset)
    for group in groups.values():
        for phrase in group:
            synonyms[tuple(map(singular, phrase))] |= group
    return dict(synonyms)
