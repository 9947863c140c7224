"""The texts of a batch that are near copies of each other, or that open alike."""

import re
from array import array
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from arbitre import languages
from arbitre.text.lexicon import Lexicon, lexicon
from arbitre.text.markup import seen
from arbitre.text.subjects import is_content
from arbitre.text.tokens import Token, closed, scan

if TYPE_CHECKING:
    from rensa import RMinHash

T = TypeVar("T")

_LEAST_LIKENESS = 0.75
"""The share of their terms that near copies have in common."""
_FEWEST_WORDS = 10
"""Shorter texts are alike by nature, so only their exact copies count."""
_LEADING_WORDS = 12
"""These count twice, or a long closing sentence would make copies of the short texts that share it."""
_FEWEST_LOWER_CASE = 3
"""With fewer such words a text is in capitals or title case, where a capital marks no name."""
_HASHES = 128
_BANDS = (*(slice(start, start + 5) for start in range(0, _HASHES - 5, 5)), slice(None))
"""Texts are compared if their sketches agree on one of these. The last is for exact copies."""

_FEWEST_TEXTS = 5
_FEWEST_ALIKE = 4
_LEAST_SHARE = 0.3
"""The share of a batch that must open alike."""
_OPENING_WORDS = 3
_NEARLY_ALL = 0.8
"""An opening is named by one more word if this share of its texts would still be reported."""
_SENTENCE_END = re.compile(r"[.!?…](?!\w)")


@dataclass(frozen=True)
class Opening:
    words: str
    """The shared first words, as the first such text spells them."""
    rows: tuple[int, ...]


@dataclass(frozen=True)
class Likeness:
    """Groups of row numbers, the largest first."""

    copies: tuple[tuple[int, ...], ...]
    """Texts that differ from the first of their group by little more than names, colours and figures."""
    openings: tuple[Opening, ...]


class _Start(NamedTuple):
    row: int
    written: str
    keys: tuple[str, ...]


def compare(texts: Iterable[tuple[int, str]]) -> Likeness:
    """Return what is alike among texts given with their row numbers. They may be HTML or Markdown, and none is kept."""
    from rensa import RMinHash

    words = lexicon(languages.DEFAULT, mixed=True)
    rows, sketches = [], []
    starts: list[_Start] = []
    for row, text in texts:
        visible = seen(text)
        if terms := _terms(visible, words):
            sketch = RMinHash(_HASHES, seed=0)
            sketch.update(terms)
            rows.append(row)
            sketches.append(sketch)
            starts += _starts(row, visible)
    copies = [tuple(group) for group in _groups(zip(_leaders(sketches), rows, strict=True)) if len(group) > 1]
    fewest = max(_FEWEST_ALIKE, _LEAST_SHARE * len(rows))
    openings = _openings(starts, 1, fewest, words) if len(rows) >= _FEWEST_TEXTS else []
    return Likeness(
        tuple(sorted(copies, key=len, reverse=True)),
        tuple(sorted(openings, key=lambda opening: len(opening.rows), reverse=True)),
    )


def _terms(text: str, words: Lexicon) -> list[str]:
    """Return what a text is compared by: its words, with one mark for any name, colour or figure."""
    tokens = closed(scan(text), len(text))
    keys = [token.key for token in tokens if token.kind != "sign"]
    if len(keys) < _FEWEST_WORDS:
        return [" ".join(keys)] if keys else []
    content = [token for token in tokens if is_content(token, words)]
    choices = words.choices.within(tokens)
    varying = {tokens[choice.start].key for choice in choices if choice.meaning[0] == "colour"}
    if len({token.key for token in content if token.text.islower() and len(token.key) > 2}) >= _FEWEST_LOWER_CASE:
        varying |= {token.key for token in content if not token.text.islower()}
    varying |= {token.key for token in tokens if token.kind != "word"}
    terms = ["#" if key in varying else key for key in keys]
    return terms + [f"^{term}" for term in terms[:_LEADING_WORDS]]


def _leaders(sketches: list["RMinHash"]) -> list[int]:
    """Return, for each sketch, the index of the first of its group.

    rensa's index returns every text of a bucket, which is quadratic when all share a sentence. Here a bucket keeps one.
    """
    firsts = []
    for band in _BANDS:
        buckets: dict[int, int] = {}
        keys = (hash(tuple(sketch.digest()[band])) for sketch in sketches)
        firsts.append(array("I", (buckets.setdefault(key, at) for at, key in enumerate(keys))))
    leaders: list[int] = []
    for at, sketch in enumerate(sketches):
        candidates = sorted({leaders[first[at]] for first in firsts if first[at] < at})
        leaders.append(next((one for one in candidates if sketch.jaccard(sketches[one]) >= _LEAST_LIKENESS), at))
    return leaders


def _starts(row: int, text: str) -> Iterator[_Start]:
    """Yield the first words of a text and, if those are a heading, the first words of the prose under it."""
    lines = [line for line in text.splitlines() if any(map(str.isalnum, line))]
    is_headed = len(lines) > 1 and not _SENTENCE_END.search(lines[0]) and _SENTENCE_END.search(lines[1])
    for line in lines[: 2 if is_headed else 1]:
        head = " ".join(line.split()[: 3 * _OPENING_WORDS])  # Some of these may be signs.
        if first := _words(head)[:_OPENING_WORDS]:
            yield _Start(row, head[first[0].start : first[-1].end], tuple(token.key for token in first))


def _openings(starts: list[_Start], length: int, fewest: float, words: Lexicon) -> list[Opening]:
    """Return the openings of `length` words or more that at least `fewest` rows share."""
    found = []
    for group in _groups((start.keys[:length], start) for start in starts if len(start.keys) >= length):
        rows = tuple(dict.fromkeys(start.row for start in group))
        if len(rows) < fewest:
            continue
        longer = _openings(group, length + 1, fewest, words)
        last = _words(group[0].written)[length - 1]
        is_trivial = length == 1 and (last.kind == "digits" or last.key in words.stop_words)
        if is_trivial or sum(len(opening.rows) for opening in longer) >= _NEARLY_ALL * len(rows):
            found += longer
        else:
            found.append(Opening(group[0].written[: last.end], rows))
    return found


def _words(text: str) -> list[Token]:
    return [token for token in scan(text) if token.kind != "sign"]


def _groups(pairs: Iterable[tuple[Hashable, T]]) -> Iterable[list[T]]:
    """Return the values that share each key, in the order in which they came."""
    groups: dict[Hashable, list[T]] = {}
    for key, value in pairs:
        groups.setdefault(key, []).append(value)
    return groups.values()
