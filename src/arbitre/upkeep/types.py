"""What becomes of a text when its facts change."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from arbitre.verdict import Sentence, Verdict


@dataclass(frozen=True)
class Swap:
    """A figure with its unit, as it was written and as it now is."""

    field: str | None
    old: str
    new: str
    start: int
    """Index in the new draft."""
    end: int


@dataclass(frozen=True)
class Update:
    kind: Literal["kept", "figures", "reread"]
    """It is "reread" if a sentence is doubted or the checks find a new error."""
    draft: str | Mapping[str, str]
    """With every safe swap made, whatever the kind."""
    swaps: tuple[Swap, ...]
    doubted: tuple[Sentence, ...]
    """The sentences of the new draft that a change may have made false."""
    changed: tuple[str, ...]
    """The names of the facts that differ, such as "Price (24 cm)". None holds an old value."""
    reworded: bool
    """Something other than figures changed in the facts."""
    verdict: Verdict
    """That of the new draft against the new brief. Its sentences keep their account, moved onto the new facts."""
