"""The texts of a batch that are near copies of each other, or that open alike.

rensa sketches them, since datasketch would bring NumPy and SciPy.
"""

import re
import sqlite3
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import groupby
from operator import eq, itemgetter

from arbitre import languages
from arbitre.text.lexicon import Lexicon, lexicon
from arbitre.text.markup import seen
from arbitre.text.subjects import is_content
from arbitre.text.tokens import Token, closed, scan

_LEAST_LIKENESS = 0.75
"""The share of their terms that near copies have in common."""
_FEWEST_WORDS = 10
"""Shorter texts are alike by nature, so only their exact copies count."""
_LEADING_WORDS = 12
"""These count twice, or a long closing sentence would make copies of the short texts that share it."""
_FEWEST_LOWER_CASE = 3
"""With fewer such words a text is in capitals or title case, where a capital marks no name."""
_HASHES = 128
_HASH_BYTES = 4
_BANDS = (*((start, 5) for start in range(0, _HASHES - 5, 5)), (0, _HASHES))
"""A start and a length. Texts are compared if their sketches agree on one of these. The last is for exact copies."""
_TABLES = """
CREATE TABLE sketches (at INTEGER PRIMARY KEY, sketch);
CREATE TABLE firsts (at, first, PRIMARY KEY (at, first)) WITHOUT ROWID;
CREATE TABLE starts (row, written, word1, word2, word3);
"""
_FIRSTS = """
INSERT OR IGNORE INTO firsts
SELECT * FROM (SELECT at, min(at) OVER (PARTITION BY substr(sketch, ?, ?)) AS first FROM sketches) WHERE first < at
"""
"""Pairs each text with the first that agrees with it on one band."""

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


def compare(texts: Iterable[tuple[int, str]]) -> Likeness:
    """Return what is alike among texts given with their row numbers. They may be HTML or Markdown.

    Their sketches and first words wait in a temporary database, so that memory does not grow with the batch.
    """
    words = lexicon(languages.DEFAULT, mixed=True)
    with closing(sqlite3.connect("")) as spool:
        spool.executescript(_TABLES)
        rows = _sketch(spool, texts, words)
        copies = _copies(spool, rows)
        fewest = max(_FEWEST_ALIKE, _LEAST_SHARE * len(rows))
        openings = _openings(spool, (), fewest, words) if len(rows) >= _FEWEST_TEXTS else []
    return Likeness(
        tuple(sorted(copies, key=len, reverse=True)),
        tuple(sorted(openings, key=lambda opening: len(opening.rows), reverse=True)),
    )


def _sketch(spool: sqlite3.Connection, texts: Iterable[tuple[int, str]], words: Lexicon) -> Sequence[int]:
    """Fill the tables, and return the numbers of the rows that have a text."""
    from rensa import RMinHash

    rows = array("I")
    for row, text in texts:
        visible = seen(text)
        if terms := _terms(visible, words):
            sketch = RMinHash(_HASHES, seed=0)
            sketch.update(terms)
            spool.execute("INSERT INTO sketches VALUES (?, ?)", (len(rows), array("I", sketch.digest()).tobytes()))
            spool.executemany("INSERT INTO starts VALUES (?, ?, ?, ?, ?)", _starts(row, visible))
            rows.append(row)
    return rows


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


def _copies(spool: sqlite3.Connection, rows: Sequence[int]) -> list[tuple[int, ...]]:
    """Return the groups of near copies. A text joins the earliest group whose first text it is close to.

    rensa's index returns every text of a bucket, which is quadratic when all share a sentence. Here a bucket keeps one.
    """

    def sketch(at: int) -> bytes:
        return bytes(spool.execute("SELECT sketch FROM sketches WHERE at = ?", (at,)).fetchone()[0])

    for start, length in _BANDS:
        spool.execute(_FIRSTS, (start * _HASH_BYTES + 1, length * _HASH_BYTES))
    leaders = array("I", range(len(rows)))
    groups: dict[int, array[int]] = {}
    for at, pairs in groupby(spool.execute("SELECT * FROM firsts ORDER BY at"), itemgetter(0)):
        candidates, own = sorted({leaders[first] for _, first in pairs}), sketch(at)
        leader = next((one for one in candidates if _agreement(own, sketch(one)) >= _LEAST_LIKENESS), None)
        if leader is not None:
            leaders[at] = leader
            groups.setdefault(leader, array("I", [rows[leader]])).append(rows[at])
    return [tuple(groups[leader]) for leader in sorted(groups)]


def _agreement(one: bytes, other: bytes) -> float:
    """Return the share of their hashes that two sketches have in common, which is about that of their terms."""
    return sum(map(eq, array("I", one), array("I", other))) / _HASHES


def _starts(row: int, text: str) -> Iterator[tuple[int | str | None, ...]]:
    """Yield the first words of a text and, if those are a heading, the first words of the prose under it."""
    lines = [line for line in text.splitlines() if any(map(str.isalnum, line))]
    is_headed = len(lines) > 1 and not _SENTENCE_END.search(lines[0]) and _SENTENCE_END.search(lines[1])
    for line in lines[: 2 if is_headed else 1]:
        head = " ".join(line.split()[: 3 * _OPENING_WORDS])  # Some of these may be signs.
        if first := _words(head)[:_OPENING_WORDS]:
            keys = [token.key for token in first]
            yield row, head[first[0].start : first[-1].end], *keys, *[None] * (_OPENING_WORDS - len(keys))


def _openings(spool: sqlite3.Connection, begun: tuple[str, ...], fewest: float, words: Lexicon) -> list[Opening]:
    """Return the openings, longer than the words `begun`, that at least `fewest` rows share."""
    length, found = len(begun) + 1, list[Opening]()
    if length > _OPENING_WORDS:
        return found
    opens = " AND ".join(f"word{place} = ?" for place in range(1, length)) or "1"
    common = f"GROUP BY 1 HAVING word{length} NOT NULL AND count(DISTINCT row) >= ? ORDER BY min(rowid)"
    query = f"SELECT word{length}, written, min(rowid) FROM starts WHERE {opens} {common}"
    for word, written, _ in spool.execute(query, (*begun, fewest)).fetchall():
        query = f"SELECT DISTINCT row FROM starts WHERE {opens} AND word{length} = ? ORDER BY rowid"
        rows = array("I", (row for (row,) in spool.execute(query, (*begun, word))))
        longer = _openings(spool, (*begun, word), fewest, words)
        last = _words(written)[length - 1]
        is_trivial = length == 1 and (last.kind == "digits" or last.key in words.stop_words)
        if is_trivial or sum(len(opening.rows) for opening in longer) >= _NEARLY_ALL * len(rows):
            found += longer
        else:
            found.append(Opening(written[: last.end], tuple(rows)))
    return found


def _words(text: str) -> list[Token]:
    return [token for token in scan(text) if token.kind != "sign"]
