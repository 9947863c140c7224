"""Columns by name, and the names of those that a batch adds."""

import re
from collections.abc import Sequence

from arbitre.errors import BriefError, suggest
from arbitre.languages.messages import message

_OWN = ("status", "rounds", "findings")
_REVIEW = "review"
_PREFIX = "arbitre."
_PREVIOUS = "previous."
_COPY = re.compile(r" \(\d+\)$")


def fold(name: str) -> str:
    """Return a name without its letter case, and with one sign for spaces, hyphens and underscores."""
    return re.sub(r"[\s_-]+", "_", name.strip().casefold().replace("’", "'"))


def find(name: str, columns: Sequence[str], asked_by: str) -> int:
    if name in columns:
        return columns.index(name)
    found = [index for index, column in enumerate(columns) if fold(column) == fold(name)]
    if not found:
        raise BriefError(
            message("batch.no_column", asked_by=asked_by, name=name[:60], hint=suggest(name, columns[:50]))
        )
    return found[0]


def find_all(name: str, columns: Sequence[str], asked_by: str) -> list[int]:
    """Return the column, any other with the same header, and in JSON whatever is nested under it."""
    found = [
        index
        for index, column in enumerate(columns)
        if fold(name) in (fold(column), fold(_COPY.sub("", column))) or fold(column).startswith(f"{fold(name)}.")
    ]
    return found or [find(name, columns, asked_by)]


def kept(columns: Sequence[str]) -> list[str]:
    """Return the input's names in the output. An earlier batch's `accepted` must not be read as today's."""
    earlier = from_earlier_run(columns)
    taken = {fold(name) for index, name in enumerate(columns) if index not in earlier}
    names = list(columns)
    for index in sorted(earlier):
        names[index] = _free(_PREVIOUS + names[index], _PREVIOUS, taken)
    return names


def added(fields: Sequence[str], columns: Sequence[str]) -> list[str]:
    """Return the texts, status, rounds, findings, the rejected texts, then review. A taken name gets a prefix."""
    texts = list(fields) or ["text"]
    taken = set(map(fold, kept(columns)))
    names: dict[int, str] = {}
    wanted = [*texts, *_OWN, *(f"rejected_{name}" for name in texts), _REVIEW]
    # Our own three choose first, should a field be called "status".
    for index in sorted(range(len(wanted)), key=lambda index: not len(texts) <= index < len(texts) + len(_OWN)):
        names[index] = _free(wanted[index], _PREFIX, taken)
    return [names[index] for index in range(len(wanted))]


def from_earlier_run(columns: Sequence[str]) -> set[int]:
    """Return the columns that a batch added. They are no facts, since a finding quotes the figure that it refuses."""
    bare = [fold(column).replace(_PREFIX, "").replace(_PREVIOUS, "") for column in columns]
    ours: set[int] = set()
    for start in range(len(bare)):
        if tuple(bare[start : start + len(_OWN)]) == _OWN:
            end = start + len(_OWN)
            while end < len(bare) and bare[end].startswith("rejected_"):
                end += 1
            texts = {name.removeprefix("rejected_") for name in bare[start + len(_OWN) : end]} or {"text"}
            ours |= {index for index in range(max(start - len(texts), 0), start) if bare[index] in texts}
            ours |= set(range(start, end + (bare[end : end + 1] == [_REVIEW])))
    return ours


def _free(name: str, prefix: str, taken: set[str]) -> str:
    while fold(name) in taken:
        name = prefix + name
    taken.add(fold(name))
    return name
