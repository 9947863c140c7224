"""What the reader finds in a text: figures with their values and qualifiers, and references."""

from dataclasses import dataclass, field
from decimal import Decimal
from enum import IntEnum
from typing import Literal, NamedTuple

from arbitre.text.normalize import Span

ONE = Decimal(1)


@dataclass(frozen=True, slots=True, eq=False)
class Unit:
    """There is one object for each unit, so they compare by identity."""

    name: str
    measures: str
    """Its dimension: "length", "money", "duration"..."""
    size: Decimal = ONE
    """In the base unit of its dimension."""
    zero: Decimal = Decimal(0)
    """What it reads at the base unit's zero: 32 for Fahrenheit."""
    system: str = ""
    """Between two systems a conversion cannot be exact, so it may be rounded."""
    currencies: frozenset[str] = frozenset()
    """Those that it may stand for: "$" is any dollar."""
    parts: int = 0
    """What a bare number after it counts, as in "1 h 30" (60) or "29 € 90" (100)."""


CLOCK = Unit("clock", "clock")
"""A time of day, in seconds since midnight."""
PERCENT = Unit("percent", "share", Decimal("0.01"))
FRACTION_STEP = Decimal(5)
"""The precision, in percent, of "a third" or "nine out of ten"."""


class Amount(NamedTuple):
    number: Decimal
    unit: Unit | None = None
    step: Decimal = ONE
    """The precision that it is written to."""

    @property
    def measures(self) -> str:
        return self.unit.measures if self.unit else "count"

    @property
    def base(self) -> Decimal:
        """The number in the base unit of its dimension."""
        return (self.number - self.unit.zero) * self.unit.size if self.unit else self.number


class Date(NamedTuple):
    """As much of a date as is written. Monday is weekday 0."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    weekday: int | None = None

    @property
    def measures(self) -> str:
        return "date" if self.month else "weekday"


class Firmness(IntEnum):
    """How surely some words state a figure."""

    IMPLIED = 0
    """"A pair", "a desk": it can support a figure, and is never held against a text."""
    FAINT = 1
    """"First", "a day": a figure only where the brief gives another for the same thing."""
    SOFT = 2
    """"Third", "half": as FAINT, and worth a warning elsewhere."""
    FIRM = 3


class Bound(NamedTuple):
    side: Literal["min", "max", "about"]
    strict: bool = False
    """"More than", as opposed to "at least"."""
    loose: bool = False
    """The words may mean something else: "over 12 months", "beyond 50 km"."""
    vague: bool = False
    """"Hundreds of": an order of magnitude."""


@dataclass(slots=True, eq=False)
class Figure:
    """A figure as the grammar builds it, rule after rule. Nothing changes it once the text is read."""

    first: int
    """Its tokens are first to last, `last` excluded, qualifiers included."""
    last: int
    values: tuple[Amount | Date, ...]
    """Each way to read it, the likeliest first: "7 h" is a duration or a time of day."""
    parts: tuple["Figure", ...] = ()
    """The figures that it is, if it is not one: "3/4" may be a 3 and a 4."""
    firmness: Firmness = Firmness.FIRM
    ordinal: bool = False
    spelled: bool = False
    nouns: frozenset[str] = frozenset()
    """What it counts, as labels; empty when it has a unit or stands bare."""
    surely_counts: bool = False
    """The words after it are a noun, not merely the rest of the sentence."""
    bound: Bound | None = None
    series: tuple["Figure", ...] = ()
    """The range, list or dimensions that it belongs to."""
    edge: Literal["min", "max"] | None = None
    """Which end of a range it is."""
    basis: dict[str, str] = field(default_factory=dict)
    """By axis: {"tax": "excluded", "days": "working"}."""
    per: frozenset[str] = frozenset()
    """Labels of what it is a rate of: a period, a person."""
    afar: dict[str, Span] = field(default_factory=dict)
    """Where the qualifiers stand that are not next to it, by axis or "per"."""
    span: Span = (0, 0)
    sentence: int = 0
    negated: bool = False
    near: frozenset[str] = frozenset()
    """Labels of the words in its clause, which say what it is about."""
    wide: frozenset[str] = frozenset()
    """Labels of the rest of its sentence, as far as the next figure of its kind."""
    _kinds: tuple[object, frozenset[str]] = (None, frozenset())

    @property
    def measures(self) -> str:
        return self.values[0].measures

    @property
    def kinds(self) -> frozenset[str]:
        """What it may measure."""
        if self._kinds[0] is not self.values:
            measured = frozenset(value.measures for value in self.values) - {"count"}
            self._kinds = self.values, measured or frozenset(["count"])
        return self._kinds[1]

    @property
    def amounts(self) -> list[Amount]:
        return [value for value in self.values if isinstance(value, Amount)]

    @property
    def dates(self) -> list[Date]:
        return [value for value in self.values if isinstance(value, Date)]


@dataclass(frozen=True, slots=True)
class Reference:
    """Something that is right only as a whole."""

    kind: str
    """"url", "email", "handle", "phone", "code", "promo", "standard" or "grade"."""
    key: str
    """The same for each way to write it."""
    span: Span
