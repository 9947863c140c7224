"""The columns that a search can filter and sort by, each typed by what its cells hold."""

import datetime
import operator
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, Literal, NamedTuple

from arbitre.text.dates import shows_month_first
from arbitre.text.headers import header_text
from arbitre.text.normalize import bare
from arbitre.tools.catalogue import values
from arbitre.tools.catalogue.columns import is_code, kinds
from arbitre.tools.catalogue.vocabulary import listed

OWN_ARGUMENTS = ("topic", "title", "sort", "descending", "limit")
BOUNDS = {"min": operator.ge, "max": operator.le, "above": operator.gt, "below": operator.lt}

_MOST_COLUMNS = 30
_MOST_CHOICES = 60
_LONGEST_CHOICE = 40
_SAMPLE = 200

Value = Decimal | str | bool


@dataclass(frozen=True)
class Column:
    name: str
    type: Literal["money", "length", "number", "date", "flag", "choice", "text"]
    argument: str = ""
    """What `find_course` calls it. A text has none."""
    unit: str = ""
    """The name of a currency, or of a unit of time."""
    tax: str = ""
    """Whether a price has VAT `included` or `excluded`, if that is said."""
    values: Sequence[str] = ()
    """Every choice; or the first date and the last."""
    is_list: bool = False
    """A cell may hold several choices."""
    is_month_first: bool = False

    @property
    def is_ordered(self) -> bool:
        return self.type in ("money", "length", "number", "date")

    def schema(self) -> dict[str, object]:
        """Return the JSON Schema of its argument."""
        said = {"excluded": "before VAT", "included": "with VAT"}.get(self.tax)
        span = f"from {self.values[0]} to {self.values[-1]}" if self.type == "date" else None
        about = {"description": ", ".join(filter(None, (self.name, self.unit and f"in {self.unit}", said, span)))}
        if self.type == "flag":
            return {"type": "boolean", **about}
        if self.type == "choice":
            return {"type": "array", "items": {"type": "string", "enum": self.values}, "minItems": 1, **about}
        bound = {"type": "string", "format": "date"} if self.type == "date" else {"type": "number"}
        names = ("min", "max") if self.type == "date" else BOUNDS
        return {"type": "object", "properties": dict.fromkeys(names, bound), **about}


class Filter(NamedTuple):
    column: Column
    held: Mapping[str, Sequence[Value]]
    """What each distinct cell holds. A date is in ISO form."""

    def is_asked(self, arguments: Mapping[str, Any]) -> bool:
        return self.column.argument in (*arguments, arguments.get("sort"))

    def applied(self, cells: Mapping[int, str], arguments: Mapping[str, Any], today: datetime.date) -> list[int]:
        """Return the rows that the arguments leave, in their order, and those that cannot be compared."""
        rows, name = list(cells), self.column.argument
        if name in arguments:
            meets = self._test(arguments[name])
            fitting = {cell for cell, held in self.held.items() if any(map(meets, held))}
            rows = [
                row
                for row in rows
                if cells[row] in fitting or (self.column.is_ordered and not self.held.get(cells[row]))
            ]
        if arguments.get("sort") == name:
            sign = -1 if arguments.get("descending") else 1
            ranks = {cell: self._rank(cell, today, sign) for cell in set(cells.values())}
            rows.sort(key=lambda row: ranks[cells[row]])
        return rows

    def _test(self, wanted: Any) -> Callable[[Value], bool]:
        if not self.column.is_ordered:
            return (wanted if isinstance(wanted, list) else [wanted]).__contains__
        limits = {key: one if isinstance(one, str) else Decimal(str(one)) for key, one in wanted.items()}
        return lambda value: all(BOUNDS[key](value, limit) for key, limit in limits.items())

    def _rank(self, cell: str, today: datetime.date, sign: int) -> tuple[int, Decimal]:
        """Return what a cell is sorted by. Days to come sort before those that have passed."""
        ranks = []
        for value in self.held.get(cell, ()):
            if not isinstance(value, str):
                ranks.append((0, Decimal(value) * sign))
            elif (ahead := Decimal((datetime.date.fromisoformat(value) - today).days)) >= 0:
                ranks.append((0, ahead * sign))
            else:
                ranks.append((1, -ahead))
        return min(ranks, default=(2, Decimal(0)))


def filters_of(names: Sequence[str], rows: Sequence[Sequence[str]], title: str, language: str) -> list[Filter]:
    """Return a filter for each column, in order. That of a title, a code or a long text holds nothing."""
    found: list[Filter] = []
    taken = set(OWN_ARGUMENTS)
    for at, name in enumerate(names):
        is_spared = name == title or len(taken) - len(OWN_ARGUMENTS) >= _MOST_COLUMNS
        cells = [] if is_spared else [cell for cell in dict.fromkeys(row[at] for row in rows) if cell]
        one = next(_readings(name, cells, language), None) if cells else None
        if one:
            argument = "_".join(re.findall(r"[a-z\d]+", bare(header_text(name))))[:40]
            if argument in taken or not argument[:1].isalpha():
                argument = f"column_{at + 1}"
            taken.add(argument)
            one = Filter(replace(one.column, argument=argument), one.held)
        found.append(one or Filter(Column(name, "text"), {}))
    return found


def _readings(name: str, cells: list[str], language: str) -> Iterator[Filter]:
    """Yield each way in which the column can be read, the likeliest first."""
    named, sample = kinds(name), cells[:: max(len(cells) // _SAMPLE, 1)]

    def mostly(read: Callable[[str], object]) -> bool:
        return 2 * sum(bool(read(cell)) for cell in sample) >= len(sample)

    if is_code(name, sample):
        return
    answers = {cell: values.flag(cell) for cell in sample}
    is_counted = named & {"duration", "price", "seats"} or any(
        cell.isdecimal() and one is None for cell, one in answers.items()
    )
    if not is_counted and 2 * sum(one is not None for one in answers.values()) > len(sample):
        flags = {cell: [one] for cell in cells if (one := values.flag(cell)) is not None}
        # A column of ticks leaves its noes blank.
        yield Filter(Column(name, "flag"), flags | ({} if [False] in flags.values() else {"": [False]}))
    is_priced = "price" in named or mostly(lambda cell: (one := values.price(name, cell, language)) and one.unit)
    if is_priced and not is_vat(name):
        yield from _money(name, cells, language)
    month_first = shows_month_first(" ".join(cells))
    if mostly(lambda cell: values.days(cell, language, month_first=month_first)):
        held = {
            cell: [day.isoformat() for day in values.days(cell, language, month_first=month_first)] for cell in cells
        }
        every = [day for some in held.values() for day in some]
        yield Filter(Column(name, "date", values=(min(every), max(every)), is_month_first=month_first), held)
    if "price" in named:
        return
    if mostly(lambda cell: values.lengths(name, cell, language)):
        yield _length(name, cells, language)
    if mostly(lambda cell: values.number(cell, language) is not None):
        numbers = {cell: values.number(cell, language) for cell in cells}
        yield Filter(Column(name, "number"), {cell: [one] for cell, one in numbers.items() if one is not None})
    if "prose" not in named:
        yield from _choice(name, cells)


def is_vat(name: str) -> bool:
    """Return whether a column is the tax itself, as "VAT rate" is and "Price ex VAT" is not."""
    return "vat" in kinds(name) and bare(header_text(name)).strip(" (%)") in listed("vat_headers")


def _money(name: str, cells: list[str], language: str) -> Iterator[Filter]:
    """Yield the column as prices. Only those in its usual currency and on its usual side of the tax compare."""
    prices = {cell: one for cell in cells if (one := values.price(name, cell, language))}
    unit, tax = (_usual(getattr(one, key) for one in prices.values()) for key in ("unit", "tax"))
    held = {
        cell: [one.amount]
        for cell, one in prices.items()
        if one.unit in (None, unit) and one.tax in (None, "exempt", tax)
    }
    if held:
        yield Filter(Column(name, "money", unit=unit.name if unit else "", tax=tax or ""), held)


def _length(name: str, cells: list[str], language: str) -> Filter:
    lengths = {cell: some for cell in cells if (some := values.lengths(name, cell, language))}
    unit = _usual(some[0].unit for some in lengths.values())
    own = {cell: next((one for one in some if one.unit is unit), some[0]) for cell, some in lengths.items()}
    return Filter(
        Column(name, "length", unit=unit.name), {cell: [values.in_unit(one, unit)] for cell, one in own.items()}
    )


def _choice(name: str, cells: list[str]) -> Iterator[Filter]:
    """Yield the column as choices, if it has few. Values that differ only in case or accents are one."""
    spellings: dict[str, str] = {}
    held = {}
    for cell in cells:
        held[cell] = [spellings.setdefault(bare(part), part) for part in values.parts(cell)]
        if len(spellings) > _MOST_CHOICES or any(len(part) > _LONGEST_CHOICE for part in held[cell]):
            return
    if spellings:
        is_list = any(len(some) > 1 for some in held.values())
        yield Filter(Column(name, "choice", values=sorted(spellings.values()), is_list=is_list), held)


def _usual(found: Iterator[Any]) -> Any:
    return next((one for one, _ in Counter(found).most_common() if one), None)
