"""The words of `upkeep.toml`, in the language that a text is read in."""

from functools import cache
from typing import Any

from arbitre import languages
from arbitre.text.lexicon import Lexicon
from arbitre.text.parser import Document
from arbitre.text.phrase_table import PhraseTable


def words_of(document: Document) -> dict[str, Any]:
    return languages.load(document.lexicon.language, "upkeep")


def phrases(document: Document, name: str) -> PhraseTable[str]:
    """Return a list of phrases, or a table of lists in which each phrase means its key."""
    return _phrases(document.lexicon, name)


@cache
def _phrases(lexicon: Lexicon, name: str) -> PhraseTable[str]:
    data = languages.load(lexicon.language, "upkeep")[name]
    return PhraseTable(data.items() if isinstance(data, dict) else [(name, data)], lexicon.accented)
