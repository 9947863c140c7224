"""Facts of any shape, laid out as the one text that prompts show and evidence points into."""

import datetime
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import accumulate

from arbitre.errors import BriefError
from arbitre.files.structured import MAX_DEPTH, MAX_VALUES
from arbitre.languages.messages import message
from arbitre.serialize import Json
from arbitre.text.normalize import Span, bare

MAX_CHARACTERS = 1_000_000
MASK = "[…]"
"""Stands for what was taken out of a fact because another fact overrules it."""
_NOTE = re.compile(
    r"\b([^\W\d][^:\n.,;|•]{0,60}):[ \u00a0]+"
    r"((?:[^\s.;|]|\.(?=\S))(?:[^\n.;|,]|\.(?=\S)|,(?![^:\n.,;|]{1,60}:\s)){0,300})"
)
"""A key and its value inside a text, as in "DPE : classe F. GES : classe C."."""


@dataclass(frozen=True, slots=True)
class Entry:
    """One value of the facts. Facts given as a string are a single entry with no keys."""

    keys: tuple[str, ...]
    """The keys that lead to the value, outermost first."""
    value: str | int | float | bool
    start: int
    """Where the value stands in the text."""
    end: int


class FactsText:
    """Facts as JSON `data`, as a `text` of indented "key: value" lines, and as `entries` that tie the two."""

    def __init__(self, facts: object) -> None:
        self.entries: list[Entry] = []
        self._pieces: list[str] = []
        self._length = 0
        self._values = 0
        self.data = self._add(facts, (), 0)
        self.text = "".join(self._pieces)

    @property
    def keys(self) -> list[str]:
        """Return each fact's key, whether the facts are a mapping or "key: value" lines."""
        return list(self._values_by_key)

    def find(self, key: str) -> list[Span]:
        """Return where the values under `key` stand. A nested key may be given alone or as "parent.key"."""
        return [span for name, spans in self._values_by_key.items() if fold(name) == fold(key) for span in spans]

    @cached_property
    def _values_by_key(self) -> dict[str, list[Span]]:
        found: dict[str, list[Span]] = {}
        for entry in self.entries:
            for name in dict.fromkeys((*entry.keys, *accumulate(entry.keys, "{}.{}".format))):
                found.setdefault(name, []).append((entry.start, entry.end))
            for note in _NOTE.finditer(self.text, entry.start, entry.end):
                found.setdefault(note[1].strip(), []).append(note.span(2))
        return found

    def _add(self, value: object, keys: tuple[str, ...], depth: int) -> Json:
        self._values += 1
        if depth > MAX_DEPTH:
            raise BriefError(message("brief.deep_facts", limit=MAX_DEPTH))
        if self._values > MAX_VALUES:
            raise BriefError(message("brief.many_facts", limit=MAX_VALUES))
        if isinstance(value, Mapping):
            return {
                str(key): self._line(f"{key}:", item, (*keys, str(key)), depth)
                for key, item in value.items()
                if not _is_blank(item)
            }
        if isinstance(value, list | tuple):
            return [self._line("-", item, keys, depth) for item in value if not _is_blank(item)]
        scalar = _scalar(value, keys)
        start = self._length
        self._write(_spell(scalar))
        self.entries.append(Entry(keys, scalar, start, self._length))
        return scalar

    def _line(self, label: str, value: object, keys: tuple[str, ...], depth: int) -> Json:
        newline = "\n" if self._length else ""
        gap = "" if isinstance(value, Mapping | list | tuple) else " "
        self._write(f"{newline}{'  ' * depth}{label}{gap}")
        return self._add(value, keys, depth + 1)

    def _write(self, piece: str) -> None:
        self._length += len(piece)
        if self._length > MAX_CHARACTERS:
            raise BriefError(message("brief.long_facts", limit=MAX_CHARACTERS))
        self._pieces.append(piece)


@lru_cache(maxsize=1024)
def fold(key: str) -> str:
    """Return a key without its case and accents, and with one sign for its spaces, hyphens and underscores."""
    return re.sub(r"[\s_-]+", "_", bare(key.strip()))


def _is_blank(value: object) -> bool:
    """Data frames mark a missing value with NaN."""
    if isinstance(value, float):
        return math.isnan(value)
    return value is None or (isinstance(value, str) and not value.strip())


def _scalar(value: object, keys: tuple[str, ...]) -> str | int | float | bool:
    if isinstance(value, str):
        return value.rstrip()
    if isinstance(value, Decimal) and value.is_finite():
        value = float(value) if Decimal(str(float(value))) == value else str(value)
    if isinstance(value, str) or (isinstance(value, int | float) and abs(value) < 1e100):
        return value
    if isinstance(value, datetime.date | datetime.time):
        return str(value)
    what = (
        message("brief.large_number")
        if isinstance(value, int | float | Decimal)
        else message("brief.of_type", kind=type(value).__name__)
    )
    raise BriefError(message("brief.no_fact", key=".".join(("facts", *keys)), what=what))


def _spell(value: str | int | float | bool) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return format(Decimal(str(value)), "f") if isinstance(value, float) else str(value)
