"""What each column of a catalogue holds, from its name and its cells."""

import math
import re
from collections.abc import Sequence
from functools import cache
from statistics import mean
from typing import Literal

from arbitre import languages
from arbitre.tools.catalogue.vocabulary import folded, singular

Kind = Literal["title", "name", "tags", "price", "duration", "code", "other"]

_SAMPLE = 1000
_LONGEST_USUAL_TITLE = 70
_NAME_WEIGHTS: dict[Kind, float] = {"title": 4, "name": 2, "tags": 0.4, "other": 0.2, "code": 0.1, "price": 0.1}
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_LETTERS = re.compile(r"[^\W\d_]{2}")
_CODE_OR_ADDRESS = re.compile(r"\S*[\d@]\S*|(?:https?://|www\.)\S*")


def kinds(column: str) -> set[Kind]:
    """What the name of a column points to: `prix_eur` to a price, `courseTitle` to a name and a title."""
    words = re.findall(r"[a-z]+", folded(_CAMEL_HUMP.sub(" ", column)))
    return {_kinds()[word] for word in map(singular, words) if word in _kinds()}


def title_column(columns: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """The column whose cells are short, made of words and different from row to row, helped by its name."""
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
    return {singular(word): kind for table in tables for kind, words in table.items() for word in folded(words).split()}
