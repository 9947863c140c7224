"""The facts of a brief one by one, as the critic is shown them and cites them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from arbitre.brief import Brief, entries
from arbitre.brief.facts import MASK
from arbitre.serialize import Json
from arbitre.text.lexicon import lexicon
from arbitre.text.markup import one_line, render
from arbitre.text.normalize import Span
from arbitre.text.numbers import tokenize
from arbitre.text.offsets import Mapped
from arbitre.text.sentences import statements
from arbitre.verdict import Fact


@dataclass(frozen=True)
class Numbered:
    line: str
    """With the keys that lead to it and no markup, so that it reads alone."""
    span: Span
    fact: Fact


def numbered(brief: Brief) -> list[Numbered]:
    """Return each value of the facts, or each sentence of one that has several. The first is fact 1."""
    text, words = brief.facts_text, lexicon(brief.language, mixed=True)
    found = []
    for entry, keys in zip(entries(brief), _paths(brief.facts, ()), strict=True):
        page = render(Mapped.of(text[entry.start : entry.end])).whole
        spans = statements(page.text, tokenize(page.text.replace(MASK, "x" * len(MASK)), words), words)
        if not spans and page.text.strip():
            spans = [(0, len(page.text))]  # A tick or a row of stars is a value too.
        label = f"{' > '.join(keys)}: " if keys else ""
        for span in spans:
            start, end = (entry.start + offset for offset in page.source(span))
            if len(spans) == 1 and keys:
                key = text[text.rfind("\n", 0, entry.start) + 1 : entry.start].lstrip(" -")
                start, end = entry.start - len(key), entry.end
            line = one_line(label + page.text[slice(*span)])
            found.append(Numbered(line, (start, end), Fact(text[start:end], start, end)))
    return found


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
