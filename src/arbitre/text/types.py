"""What the parser finds in a text: figures with their values and qualifiers, and references."""

from dataclasses import dataclass, field
from decimal import Context, Decimal
from enum import IntEnum
from typing import Literal, NamedTuple

from arbitre.text.normalize import Span

ONE = Decimal(1)
EXACT = Context(prec=200)
"""This precision holds the longest number that the parser takes, whatever the caller's own decimal context."""


@dataclass(frozen=True, slots=True, eq=False)
class Unit:
    """A unit of measure. There is one object for each, so they compare by identity."""

    name: str
    measures: str
    """Its dimension: "length", "money", "duration"..."""
    size: Decimal = ONE
    """Its size in the base unit of its dimension."""
    zero: Decimal = Decimal(0)
    """What it reads at the base unit's zero: 32 for Fahrenheit."""
    system: str = ""
    """Between two systems a conversion cannot be exact, so it may be rounded."""
    currencies: frozenset[str] = frozenset()
    """The currencies that it may stand for: "$" is any dollar."""
    symbols: str = ""
    """The phrases that name it in every language."""
    parts: int = 0
    """How many parts it has, if a bare number after it counts them: 60 in "1 h 30", 100 in "29 € 90"."""


CLOCK = Unit("clock", "clock")
"""The unit of a time of day, which is held in seconds since midnight."""
PERCENT = Unit("percent", "share", Decimal("0.01"), symbols="%, pct")
MONEY = Unit("money", "money")
"""The unit of a price whose currency is not given."""
RATIO = Unit("ratio", "ratio")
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
        """Return the number in the base unit of its dimension."""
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
    """It can support a figure, and is never held against a text: "a pair", "a desk"."""
    FAINT = 1
    """It is held against a text only if the brief gives another value for the same thing: "first", "a day"."""
    SOFT = 2
    """It is treated as FAINT, and also earns a warning if nothing supports it: "third", "half"."""
    FIRM = 3


class Bound(NamedTuple):
    side: Literal["min", "max", "about"]
    strict: bool = False
    """The number itself is excluded, as in "more than" and not in "at least"."""
    loose: bool = False
    """The words may mean something else: "over 12 months", "beyond 50 km"."""
    vague: bool = False
    """The number is only an order of magnitude, as in "hundreds of"."""


@dataclass(slots=True, eq=False)
class Figure:
    """A figure of a text. The parser fills it in step by step, and nothing changes it afterwards."""

    first: int
    """Its tokens are first to last, `last` excluded, qualifiers included."""
    last: int
    _values: tuple[Amount | Date, ...]
    parts: tuple["Figure", ...] = ()
    """The separate figures that it may be instead: "3/4" may be a 3 and a 4."""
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
    is_size: bool = False
    """Its series is the sides of one thing: "90 x 190 cm"."""
    is_former: bool = False
    """It is an old or a recommended price: "was £60"."""
    is_keyed: bool = False
    """It is a bare number, and only its key tells what it is."""
    basis: dict[str, str] = field(default_factory=dict)
    """What the amount includes or how it is counted, by axis: {"tax": "excluded", "days": "working"}."""
    per: frozenset[str] = frozenset()
    """Labels of what it is a rate of: a period, a person."""
    afar: dict[str, Span] = field(default_factory=dict)
    """The spans of its qualifiers that are not next to it, by axis, "per" or "bound"."""
    span: Span = (0, 0)
    sentence: int = 0
    negated: bool = False
    near: frozenset[str] = frozenset()
    """Labels (see subjects.py) of the words in its clause, which say what it is about."""
    wide: frozenset[str] = frozenset()
    """Labels of the rest of its sentence, as far as the next figure of its kind."""
    measures: str = field(init=False)
    """The dimension of its likeliest value. It is stored, since the checks ask for it all the time."""
    _kinds: frozenset[str] | None = field(init=False)

    def __post_init__(self) -> None:
        self.values = self._values

    @property
    def values(self) -> tuple[Amount | Date, ...]:
        """Return each way to read it, the likeliest first: "7 h" is a duration or a time of day."""
        return self._values

    @values.setter
    def values(self, values: tuple[Amount | Date, ...]) -> None:
        self._values, self.measures, self._kinds = values, values[0].measures if values else "count", None

    @property
    def kinds(self) -> frozenset[str]:
        """Return the dimensions that its values measure, or "count" if none has a unit."""
        if self._kinds is None:
            self._kinds = frozenset({value.measures for value in self._values} - {"count"} or ["count"])
        return self._kinds

    @property
    def is_hour(self) -> bool:
        """Return whether it is a time of day. "9 h" may be a duration, but not in "9 h - 17 h"."""
        return self.measures == "clock" or ("clock" in self.kinds and bool(self.edge))

    @property
    def amounts(self) -> list[Amount]:
        return [value for value in self._values if isinstance(value, Amount)]

    @property
    def dates(self) -> list[Date]:
        return [value for value in self._values if isinstance(value, Date)]


@dataclass(frozen=True, slots=True)
class Reference:
    """An address, a phone number or a code, which is either right to the letter or wrong."""

    kind: str
    """"url", "email", "handle", "phone", "code", "promo", "standard" or "grade"."""
    key: str
    """Its normal form, which is the same for each way to write it."""
    span: Span
