"""The planner's operator words, and the language of a question."""

import re
from collections.abc import Iterator
from functools import cache

from arbitre import languages
from arbitre.text.lexicon import Lexicon
from arbitre.text.normalize import bare
from arbitre.text.numbers import parse_number_words
from arbitre.text.phrase_table import PhraseTable, expand

Meaning = tuple[str, str, str]
"""A word's kind, value and unit."""

_TELLING = ("soonest", "cheapest", "remote", "on_site", "funded", "when")
_LETTERS = re.compile(r"[^\W\d_]{3,}")
_FRENCH_STYLE = re.compile(r"(?<![\d,])\d++,(?:\d\d?|\d{4,}+)(?![\d,])|\b0,\d|\d \d{3}\b|\d [%€?]")


@cache
def operators(lexicon: Lexicon) -> tuple[PhraseTable[Meaning], PhraseTable[Meaning]]:
    """Return the planner's phrases in the lexicon's language, and those in the other languages."""
    others = (entry for code in languages.CODES if code != lexicon.language for entry in _entries(code))
    return PhraseTable(_entries(lexicon.language), lexicon.accented), PhraseTable(others, lexicon.accented)


def language_of(question: str, before: str | None = None) -> str:
    """Return the language of a question.

    Questions are too short for the usual clues alone, so number words count too, and so do the words that only one
    language lists. If those do not tell, the language of the question `before` does, or else the way that numbers are
    set, as in "12,5" or "20 %".
    """
    counts = languages.clues(question)
    for word in _LETTERS.findall(bare(question[:1000])):
        known = [code for code in languages.CODES if word in _listed(code) or parse_number_words(word, code)]
        if len(known) == 1:
            counts[known[0]] += 1
    mark = "," if _FRENCH_STYLE.search(question) else "."
    return max(
        counts, key=lambda code: (counts[code], code == before, languages.load(code, "numbers")["decimal_mark"] == mark)
    )


def _entries(code: str) -> Iterator[tuple[Meaning, str]]:
    data = languages.load(code, "planner")
    yield from (((kind, "", ""), phrases) for kind, phrases in data["kinds"].items())
    yield from ((("unit", "", unit), phrases) for unit, phrases in data["units"].items())
    yield ("per", "", "hour"), data["hourly"]
    yield from ((("factor", value, ""), phrases) for value, phrases in data["factors"].items())


@cache
def _listed(code: str) -> frozenset[str]:
    """Return the words that point to a language. English lists what all languages share, so its short words do not."""
    lists = [*(phrases for _, phrases in _entries(code)), *languages.load(code, "units")["names"].values()]
    lists += languages.load(code, "qualifiers")["rates"].values()
    if code == languages.DEFAULT:
        lists = [phrase for phrase in expand(",".join(lists)) if " " in phrase or len(phrase) > 5]
    else:
        lists = [*expand(",".join(lists)), *languages.load(code, "subjects").values()]
        lists += [languages.load(code, "planner")["cues"][cue] for cue in _TELLING]
    return frozenset(_LETTERS.findall(bare(" ".join(lists))))
