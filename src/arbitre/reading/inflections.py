"""The forms that a word takes, from the endings in each language's `inflections.toml`."""

from functools import lru_cache

from arbitre import languages
from arbitre.reading.phrases import bare


@lru_cache(maxsize=4096)
def forms(word: str, language: str) -> frozenset[str]:
    """`word` and its inflections, without case or accents. Some of them are no words, which does no harm."""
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
