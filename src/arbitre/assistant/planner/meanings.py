"""Which of a catalogue's columns, and which of their values, a question's words stand for."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import takewhile

from arbitre import languages
from arbitre.assistant.planner.outline import Outline, key_words
from arbitre.text.headers import header_text
from arbitre.text.lexicon import Lexicon
from arbitre.text.normalize import bare
from arbitre.text.numbers import tokenize
from arbitre.text.phrase_table import PhraseTable
from arbitre.tools.catalogue import values, vocabulary
from arbitre.tools.catalogue.columns import kinds
from arbitre.tools.catalogue.filters import Column

MODES = ("remote", "on_site", "blended")

_OF_SUMS = {"name", "title", "price", "duration", "vat"}
_SYNONYMS = {"level", "place", "seats", "funding", "code"}
_SHORTEST_ROOT = 7


@cache
def cues(known: Lexicon) -> PhraseTable[str]:
    """Return the cues, the periods and the levels of every language. Those of the lexicon's own win a tie."""
    entries: list[tuple[str, str]] = []
    for code in sorted(languages.CODES, key=lambda code: code != known.language):
        own, general = languages.load(code, "planner"), languages.load(code, "catalogue")["general"]
        entries += [*own["cues"].items(), *own["periods"].items(), *((one, general[one]) for one in vocabulary.LEVELS)]
    return PhraseTable(entries, known.accented)


def of_cue(cue: str, said: Collection[str], outline: Outline, known: Lexicon) -> Iterator[tuple[Column, object]]:
    """Yield each column that can tell what a cue means, with the value that does. `said` has the cue's key words."""

    def means(text: str, *wanted: str) -> bool:
        if cue == "scheme":
            return set(said) <= set(key_words(text))
        tokens = tokenize(text, known)
        return any(one.meaning in wanted for one in cues(known).within(tokens))

    searched = [one for one in outline.columns if "tags" not in kinds(one.name)]
    for column in sorted(searched, key=lambda one: "place" in kinds(one.name)):
        is_funding, header = cue == "funded" and "funding" in kinds(column.name), header_text(column.name)
        choices = [one for one in column.values if column.type == "choice" and not _denies(one)]
        same = [one for one in choices if set(key_words(one)) == set(said) and cue not in MODES]
        fitting = [one for one in choices if means(one, cue) or (is_funding and not means(one, "unfunded"))]
        if column.type == "flag" and (is_funding or means(header, cue)):
            yield column, True
        elif column.type == "flag" and cue == "on_site" and means(header, "remote"):
            yield column, False
        elif same or fitting:
            yield column, same or fitting
        elif cue == "on_site" and any(means(one, "remote") for one in choices):
            yield column, [one for one in choices if not means(one, *MODES)]


def of_words(ahead: Sequence[str], outline: Outline) -> tuple[Column, list[str], int] | None:
    """Return the column and the values that these words start with, and how many words that takes.

    A place is known by its first words too, as "Lyon" is in "Lyon Part-Dieu". Themes are left to the topic.
    """
    fits = []
    for column in (one for one in outline.columns if one.type == "choice" and "tags" not in kinds(one.name)):
        for value in column.values:
            size = _shared(ahead, key_words(value))
            if size and (size == len(key_words(value)) or "place" in kinds(column.name)):
                fits.append((size, column, value))
    if not fits:
        return None
    size, column, _ = max(fits, key=lambda fit: fit[0])
    return column, [value for length, own, value in fits if (length, own) == (size, column)], size


def of_header(word: str, outline: Outline) -> list[Column]:
    """Return the columns that a word names. The words for a course, a price or a length are read with the sums."""
    if kinds(word) & _OF_SUMS or word in vocabulary.listed("session_words") | vocabulary.listed("tax_words"):
        return []
    return [one for one in outline.columns if any(_is_alike(word, other) for other in key_words(header_text(one.name)))]


def _denies(value: str) -> bool:
    return values.flag(value) is False or not vocabulary.listed("denials").isdisjoint(bare(value).split())


def _shared(one: Sequence[str], other: Sequence[str]) -> int:
    return sum(takewhile(bool, map(str.__eq__, one, other)))


def _is_alike(word: str, other: str) -> bool:
    """Return whether two words name the same column: "certifiante" and "certification", "level" and "difficulty"."""
    has_root = _shared(word, other) >= _SHORTEST_ROOT
    return word == other or has_root or bool(kinds(word) & kinds(other) & _SYNONYMS)
