"""What changed between two drafts, word by word."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Literal

Change = tuple[Literal["kept", "removed", "added"], list[str]]


def changes(before: str, after: str) -> Iterator[Change]:
    old, new = before.split(), after.split()
    for operation, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if operation == "equal":
            yield "kept", new[new_start:new_end]
            continue
        if old_end > old_start:
            yield "removed", old[old_start:old_end]
        if new_end > new_start:
            yield "added", new[new_start:new_end]
