"""What changed between two drafts, word by word."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import groupby, takewhile
from textwrap import shorten
from typing import Literal

from arbitre.text.markup import seen

Change = tuple[Literal["kept", "removed", "added"], list[str]]

_MOST_SHOWN = 10
_LONGEST_SHOWN = 120
_MOST_WORDS = 1500
"""Matching costs the square of the length. Past this, what lies between the first and last change is one block."""


def changes(before: str, after: str) -> Iterator[Change]:
    old, new = before.split(), after.split()
    head = _shared(old, new)
    tail = _shared(old[head:][::-1], new[head:][::-1])
    middle = _matched(old[head : len(old) - tail], new[head : len(new) - tail])
    every: list[Change] = [("kept", old[:head]), *middle, ("kept", old[len(old) - tail :])]
    return (change for change in every if change[1])


def in_short(before: str, after: str) -> str:
    """Return the changes alone, as in "£18 → £20", whatever markup the texts have."""
    found: list[str] = []
    for is_kept, run in groupby(changes(seen(before), seen(after)), lambda change: change[0] == "kept"):
        if not is_kept:
            words = {kind: shorten(" ".join(some), _LONGEST_SHOWN, placeholder=" …") for kind, some in run}
            found.append(f"{words.get('removed', '∅')} → {words.get('added', '∅')}")
    distinct = list(dict.fromkeys(found))
    return " ; ".join(distinct[:_MOST_SHOWN]) + " …" * (len(distinct) > _MOST_SHOWN)


def _shared(old: list[str], new: list[str]) -> int:
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(old, new, strict=False)))


def _matched(old: list[str], new: list[str]) -> Iterator[Change]:
    if max(len(old), len(new)) > _MOST_WORDS:
        yield from (("removed", old), ("added", new))
        return
    for operation, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if operation == "equal":
            yield "kept", new[new_start:new_end]
        else:
            yield from (("removed", old[old_start:old_end]), ("added", new[new_start:new_end]))
