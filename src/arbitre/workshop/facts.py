"""The facts of a brief one by one, as the critic is shown them and cites them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from arbitre.brief import Brief, entries
from arbitre.brief.facts import MASK, FactsText
from arbitre.serialize import Json
from arbitre.text.lexicon import lexicon
from arbitre.text.markup import one_line, render
from arbitre.text.normalize import Span
from arbitre.text.numbers import tokenize
from arbitre.text.offsets import Mapped
from arbitre.text.sentences import statements
from arbitre.verdict import Fact

_CACHED_VALUES = 2048
"""A run numbers its facts several times, and many values come back in every row of a batch."""


@dataclass(frozen=True)
class Numbered:
    line: str
    """With the keys that lead to it and no markup, so that it reads alone."""
    span: Span
    fact: Fact


def numbered(brief: Brief) -> list[Numbered]:
    """Return each value of the facts, or each sentence of one that has several. The first is fact 1.

    Those that a batch's rows share come first, so that they have the same numbers in every row.
    """
    text, found = brief.facts_text, []
    for entry, keys in zip(entries(brief), _paths(brief.facts, ()), strict=True):
        said = _statements(text[entry.start : entry.end], brief.language)
        label = f"{' > '.join(keys)}: " if keys else ""
        for words, span in said:
            start, end = (entry.start + offset for offset in span)
            if len(said) == 1 and keys:
                key = text[text.rfind("\n", 0, entry.start) + 1 : entry.start].lstrip(" -")
                start, end = entry.start - len(key), entry.end
            found.append(Numbered(one_line(label + words), (start, end), Fact(text[start:end], start, end)))
    own = own_length(brief)
    return sorted(found, key=lambda one: one.span[0] < own)


def own_length(brief: Brief) -> int:
    """Return how much of `facts_text` comes before the facts that a batch's rows share."""
    facts, count = brief.facts, brief.shared_facts
    if not count or not isinstance(facts, dict | list):
        return len(brief.facts_text)
    return len(FactsText(facts[:-count] if isinstance(facts, list) else dict(list(facts.items())[:-count])).text)


@lru_cache(_CACHED_VALUES)
def _statements(value: str, language: str) -> tuple[tuple[str, Span], ...]:
    """Return each statement of a value without its markup, and where it stands in the value."""
    page, words = render(Mapped.of(value)).whole, lexicon(language, mixed=True)
    spans = statements(page.text, tokenize(page.text.replace(MASK, "x" * len(MASK)), words), words)
    if not spans and page.text.strip():
        spans = [(0, len(page.text))]  # A tick or a row of stars is a value too.
    return tuple((page.text[slice(*span)], page.source(span)) for span in spans)


def _paths(facts: Json, keys: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """Yield the keys of each value in order. The records of a list are counted, or variants would run together."""
    if isinstance(facts, Mapping):
        for key, value in facts.items():
            yield from _paths(value, (*keys, key))
    elif isinstance(facts, list):
        are_records = sum(isinstance(item, Mapping | list) for item in facts) > 1
        for number, item in enumerate(facts, 1):
            yield from _paths(item, (*keys, f"#{number}") if are_records else keys)
    else:
        yield keys
