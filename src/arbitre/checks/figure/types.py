"""The result of comparing one figure of the text with the brief."""

from enum import IntEnum
from typing import NamedTuple

from arbitre.text.normalize import Span
from arbitre.text.types import Figure


class Relation(IntEnum):
    """How a figure stands to a fact, best first. SAME and FITS pass, DOUBTFUL warns and WRONG refuses."""

    SAME = 0
    FITS = 1
    """It is not the same, yet nothing speaks against it, as with "about 500" for 498."""
    DOUBTFUL = 2
    WRONG = 3


class Match(NamedTuple):
    relation: Relation
    facts: tuple[Figure, ...] = ()
    """The figures of the brief that support it, or the one that it departs from."""
    reason: str = ""
    """The name of its message in `findings.toml`, if it is doubtful or wrong."""
    formula: str | None = None
    span: Span | None = None
    """Where the fault is, if it reaches beyond the figure."""
