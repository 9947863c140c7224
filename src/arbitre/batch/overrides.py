"""The columns that set a key of their row's brief, such as `brief.words`."""

import re
from collections.abc import Sequence

from arbitre.batch import columns
from arbitre.batch.template import BRIEF_KEYS, as_mapping
from arbitre.brief.validation import listed
from arbitre.errors import ArbitreError, BriefError, suggest
from arbitre.files.sheets import Row
from arbitre.files.structured import parse_yaml
from arbitre.languages.messages import message

_OVERRIDE = "brief."
_LISTS = ("must_include", "must_avoid", "must_state", "allow")
_ONLY_PREFIXED = ("version", "must_state", "allow", "choices", "examples")
"""A column of one of these names is a fact, even beside a `facts` column."""


def paths_of(names: Sequence[str]) -> dict[int, tuple[str, ...]]:
    """Return the path into the brief of each column that sets a key. Beside a `facts` column, keys need no prefix."""
    paths = {}
    of_briefs = any(columns.fold(name).partition(".")[0] == "facts" for name in names)
    for index, name in enumerate(names):
        prefixed = name.casefold().startswith(_OVERRIDE)
        first, *rest = (name[len(_OVERRIDE) :] if prefixed else name).split(".")
        key = columns.fold(first)
        if prefixed and key not in BRIEF_KEYS:
            raise BriefError(message("batch.unknown_key", name=name, key=first, hint=suggest(key, BRIEF_KEYS)))
        if prefixed or (of_briefs and key in BRIEF_KEYS and key not in _ONLY_PREFIXED):
            paths[index] = (key, *rest)
    return paths


def setting(row: Row, index: int, path: tuple[str, ...]) -> object:
    cell = row.cells[index]
    if (value := row.values.get(index)) and isinstance(value.data, list):
        return value.data
    if path[0] == "facts":
        return cell
    if columns.fold(path[-1]) in _LISTS and not cell.startswith("["):
        return re.split(r"[;|\n]", cell) if columns.fold(path[-1]) == "must_include" else listed(cell)
    if columns.fold(path[-1]) in _LISTS or path in (("rubric",), ("severity",), ("choices",)):
        try:
            return parse_yaml(cell, name=".".join(path))
        except ArbitreError as error:
            raise BriefError(str(error)) from None
    return cell


def put(keys: dict[str, object], path: Sequence[str], value: object) -> None:
    for key in path[:-1]:
        inner = as_mapping(keys.get(key))
        keys[key], keys = inner, inner
    keys[path[-1]] = value
