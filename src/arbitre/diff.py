"""What changed between two drafts, word by word."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import takewhile
from typing import Literal

Change = tuple[Literal["kept", "removed", "added"], list[str]]

_MOST_WORDS = 1500
"""Matching costs the square of the length. Past this, what lies between the first and last change is one block."""


def changes(before: str, after: str) -> Iterator[Change]:
    old, new = before.split(), after.split()
    head = _shared(old, new)
    tail = _shared(old[head:][::-1], new[head:][::-1])
    middle = _matched(old[head : len(old) - tail], new[head : len(new) - tail])
    every: list[Change] = [("kept", old[:head]), *middle, ("kept", old[len(old) - tail :])]
    return (change for change in every if change[1])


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
