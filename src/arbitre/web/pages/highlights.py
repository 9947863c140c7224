"""A text cut into the pieces that a template marks. The browser never counts characters, so it cannot miscount."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import Literal

from arbitre.verdict import Evidence, Fact, Finding, Sentence

Kind = Literal["error", "warning", "waived", "supported", "sentence"]
_STRONGEST_FIRST: tuple[Kind, ...] = ("error", "warning", "waived", "supported", "sentence")


@dataclass(frozen=True, eq=False)
class Mark:
    id: str
    kind: Kind
    about: Finding | Evidence | Sentence
    facts: tuple[Fact, ...]
    number: int | None = None
    """A finding's rank in the list beside the text."""


@dataclass(frozen=True)
class Piece:
    text: str
    marks: tuple[Mark, ...]
    """Those that cover the piece, strongest first."""
    opens: tuple[Mark, ...]
    """Those of them that begin here."""


def marks_of(findings: Sequence[Finding], evidence: Sequence[Evidence], waived: Collection[Finding] = ()) -> list[Mark]:
    return [
        *(
            Mark(f"f{rank}", "waived" if one in waived else one.severity, one, (one.fact,) if one.fact else (), rank)
            for rank, one in enumerate(findings, 1)
        ),
        *(Mark(f"e{rank}", "supported", one, one.facts) for rank, one in enumerate(evidence, 1)),
    ]


def of_sentences(sentences: Sequence[Sentence]) -> list[Mark]:
    return [Mark(f"s{rank}", "sentence", one, one.facts) for rank, one in enumerate(sentences, 1)]


def by_sentence(pieces: Iterable[Piece]) -> Iterator[tuple[Mark | None, list[Piece]]]:
    """Yield each sentence with its pieces, which keep their other marks. What lies between two has None."""

    def others(marks: Iterable[Mark]) -> tuple[Mark, ...]:
        return tuple(mark for mark in marks if mark.kind != "sentence")

    for sentence, run in groupby(pieces, lambda one: next((m for m in one.marks if m.kind == "sentence"), None)):
        yield sentence, [replace(one, marks=others(one.marks), opens=others(one.opens)) for one in run]


def in_text(text: str, marks: Iterable[Mark], field: str | None = None) -> list[Piece]:
    return list(_cut(text, [(mark.about, mark) for mark in marks if mark.about.field == field]))


def in_facts(facts_text: str, marks: Iterable[Mark]) -> list[Piece]:
    return list(_cut(facts_text, [(fact, mark) for mark in marks for fact in mark.facts]))


def _cut(text: str, places: Iterable[tuple[Finding | Evidence | Sentence | Fact, Mark]]) -> Iterator[Piece]:
    """Yield the text cut wherever a span starts or ends, since spans may overlap and elements may not."""
    starting: defaultdict[int, list[tuple[int, Mark]]] = defaultdict(list)
    cuts = {0, len(text)}
    for span, mark in places:
        if span.start is not None and span.end is not None and span.start < span.end <= len(text):
            starting[span.start].append((span.end, mark))
            cuts.update((span.start, span.end))
    covering: list[tuple[int, Mark]] = []
    for start, end in pairwise(sorted(cuts)):
        covering = [(until, mark) for until, mark in covering if until > start] + starting[start]
        yield Piece(text[start:end], _ranked(covering), _ranked(starting[start]))


def _ranked(places: Iterable[tuple[int, Mark]]) -> tuple[Mark, ...]:
    marks = dict.fromkeys(mark for _, mark in places)
    return tuple(sorted(marks, key=lambda mark: _STRONGEST_FIRST.index(mark.kind)))
