"""What each column of a catalogue holds, from its name and its cells."""

import math
import re
from collections.abc import Sequence
from functools import cache
from statistics import mean

from arbitre import languages
from arbitre.text.headers import header_text
from arbitre.text.normalize import bare
from arbitre.text.phrase_table import expand
from arbitre.text.subjects import singular
from arbitre.tools.catalogue.vocabulary import small_words

Kind = str
"""A key of `columns` in catalogue.toml."""

_SAMPLE = 1000
_LONGEST_USUAL_TITLE = 70
_NAME_WEIGHTS: dict[Kind, float] = {"title": 4, "name": 2, "tags": 0.4, "code": 0.1, "price": 0.1} | dict.fromkeys(
    ("other", "prose", "place", "mode", "level"), 0.2
)
_FIGURE = re.compile(r"[€$£ ]{0,2}\d[\d .,]*+(?:\W|[^\W\d]{1,6}\b){0,6}+$")
_CODE = re.compile(r"[A-Z]{1,6}[ ._-]?\d{2,6}[A-Z]?")
_LETTERS = re.compile(r"[^\W\d_]{2}")
_CODE_OR_ADDRESS = re.compile(r"\S*[\d@]\S*|(?:https?://|www\.)\S*")


def kinds(column: str) -> set[Kind]:
    """Return what the name of a column points to: `prix_eur` to a price, `courseTitle` to a name and a title."""
    return {_kinds()[word] for word in map(singular, _name_words(column)) if word in _kinds()}


def is_code(column: str, cells: Sequence[str]) -> bool:
    """Return whether a column holds codes, by its name or by its cells. A level's "B1" is too short for one."""
    return "code" in kinds(column) or (bool(cells) and all(map(_CODE.fullmatch, cells)))


def _name_words(column: str) -> list[str]:
    return re.findall(r"[a-z]+", bare(header_text(column)))


def is_header(first: Sequence[str], rows: Sequence[Sequence[str]]) -> bool:
    """Return whether a file's first row names its columns. In doubt it is a course, so that none is lost."""
    if any(map(_is_only_a_name, first)):
        return True
    if len(first) == 1 or any(map(_FIGURE.match, first)):
        return False
    are_keys = all(cell.isidentifier() and cell.islower() for cell in first)
    return are_keys or any(map(kinds, first)) or any(_FIGURE.match(cell) for row in rows[:1] for cell in row)


def _is_only_a_name(cell: str) -> bool:
    """Return whether the cell can only name a column, as "Intitulé de la formation" and not "Formation Excel"."""
    named = [word for word in _name_words(cell) if kinds(word) or word not in small_words()]
    return bool(named) and not _FIGURE.match(cell) and all(map(kinds, named))


def title_column(columns: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Return the column whose cells are short, made of words and different from row to row, helped by its name."""
    sample = rows[:: max(len(rows) // _SAMPLE, 1)]
    scores = [_likeness(column, [row[at] for row in sample]) for at, column in enumerate(columns)]
    return columns[scores.index(max(scores))]


def _likeness(column: str, cells: list[str]) -> float:
    worded = [cell for cell in cells if _LETTERS.search(cell) and not _CODE_OR_ADDRESS.fullmatch(cell[:200])]
    if not worded:
        return 0
    variety = math.sqrt(len(set(worded)) / len(cells))
    brevity = min(_LONGEST_USUAL_TITLE / mean(map(len, worded)), 1)
    return variety * brevity * math.prod(_NAME_WEIGHTS.get(kind, 1) for kind in sorted(kinds(column)))


@cache
def _kinds() -> dict[str, Kind]:
    tables = [languages.load(code, "catalogue")["columns"] for code in languages.CODES]
    return {singular(bare(word)): kind for table in tables for kind in table for word in expand(table[kind])}
