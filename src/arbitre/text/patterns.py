"""Token patterns, in which language data spells out dates and times.

`<day> of? <month>` is a slot, an optional word and a slot. Elements with no space between them must have none
in the text either: `<hour>:<minute>`.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from arbitre.text.normalize import bare
from arbitre.text.tokens import Tokens

Slots = dict[str, int]
SlotReader = Callable[[str, int], tuple[int, int] | None]
"""Given a slot's name and a token's index, it returns the slot's value and the index after it."""

_ELEMENT = re.compile(r"( *)(<\w+>|\w+'?|\S)(\??)")


@dataclass(slots=True)
class Patterns:
    """A tree of patterns, so that their common beginnings are tried once."""

    branches: dict[tuple[str, bool], "Patterns"] = field(default_factory=dict)
    complete: bool = False
    words: set[str] = field(default_factory=set)
    """At the root, the words and signs that the patterns spell out."""

    @classmethod
    def of(cls, patterns: Iterable[str]) -> "Patterns":
        root = cls()
        for pattern in patterns:
            ends = [root]
            for space, element, optional in _ELEMENT.findall(" " + pattern):
                root.words.add(bare(element))
                grown = [end.branches.setdefault((bare(element), not space), cls()) for end in ends]
                ends = ends + grown if optional else grown
            for end in ends:
                end.complete = True
        return root

    def match(self, tokens: Tokens, at: int, read: SlotReader) -> tuple[Slots, int] | None:
        """Return the slots of the longest pattern at `at`, and the index after it. A tie goes to the first."""
        best: tuple[Slots, int] | None = ({}, at) if self.complete else None
        token = tokens[at]
        for (element, glued), rest in self.branches.items():
            if glued and not token.glued:
                continue
            if element[0] != "<":
                found = rest.match(tokens, at + 1, read) if token.key == element else None
            elif slot := read(element[1:-1], at):
                if found := rest.match(tokens, slot[1], read):
                    found[0][element[1:-1]] = slot[0]
            else:
                continue
            if found and (not best or found[1] > best[1]):
                best = found
        return best
