"""The phrases that the planner knows, and the language of a question."""

import re
from collections.abc import Iterator
from functools import cache

from arbitre import languages
from arbitre.tools.catalogue.vocabulary import Phrase, folded

LONGEST_PHRASE = 5

_PIECE = re.compile(r"\*\*|[^\W\d_²³]+|\S")
_JOINING = re.compile(r"(?<=[^\W\d_])[-'’](?=[^\W\d_]|$)")
_DECIMAL_COMMA = re.compile(r"(?<![\d,])\d++,(?:\d\d?|\d{4,}+)(?![\d,])|\b0,\d|\d \d{3}\b|\d [%€?]")


def pieces(phrase: str) -> Phrase:
    return tuple(map(key, _PIECE.findall(_JOINING.sub(" ", phrase))))


def key(piece: str) -> str:
    """Folding would turn ² into 2."""
    return folded(piece) if piece.isalpha() else piece


@cache
def meanings() -> dict[Phrase, tuple[str, str]]:
    """For each phrase of any language, its kind; then which one it is, for a `unit`, `currency` or `factor`."""
    return {phrase: meaning for code in languages.CODES for phrase, meaning in _entries(code)}


@cache
def measures() -> dict[str, str]:
    """For each form of a weight, a length or the like, its first form. Many are also common words."""
    lists = (languages.load(code, "planner")["measures"].split(",") for code in languages.CODES)
    return {folded(form): forms.split()[0] for listed in lists for forms in listed for form in forms.split()}


def language_of(question: str) -> str:
    """Questions are short, so every word that only one language lists counts, and so does the way numbers are set."""
    counts = languages.clues(question)
    words = pieces(question[:1000])
    for code in languages.CODES:
        others = frozenset[str]().union(*(_words(other) for other in languages.CODES if other != code))
        counts[code] += sum(word in _words(code) and word not in others for word in words)
    writes_commas = bool(_DECIMAL_COMMA.search(question))
    return max(
        languages.CODES,
        key=lambda code: (counts[code], groups_with_commas(code) != writes_commas, code == languages.DEFAULT),
    )


def groups_with_commas(language: str) -> bool:
    return bool(languages.load(language, "planner")["comma_groups_thousands"])


def _entries(code: str) -> Iterator[tuple[Phrase, tuple[str, str]]]:
    data = languages.load(code, "planner")
    for table, kind in (("kinds", ""), ("units", "unit"), ("currencies", "currency"), ("factors", "factor")):
        for key, phrases in data[table].items():
            for phrase in phrases.split(","):
                yield pieces(phrase.strip()), (kind, key) if kind else (key, "")


@cache
def _words(code: str) -> frozenset[str]:
    """English lists the signs and names that every language uses, so only its prose points to it."""
    if code == languages.DEFAULT:
        listed = [phrase for phrase, _ in _entries(code) if len(phrase) > 1 or len(phrase[0]) > 5]
    else:
        listed = [phrase for phrase, _ in _entries(code)]
        listed += [pieces(names) for names in languages.load(code, "subjects").values()]
    return frozenset(word for phrase in listed for word in phrase if len(word) > 2)
