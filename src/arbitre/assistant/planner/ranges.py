"""The prices, lengths and dates that a question asks for, as the bounds that `find_course` takes."""

import calendar
import datetime
from collections.abc import Mapping
from typing import Any

from arbitre.text.dates import as_day
from arbitre.text.lexicon import units
from arbitre.text.types import Amount, Bound, Date
from arbitre.tools.catalogue.filters import Column
from arbitre.tools.catalogue.values import CLOCKED, in_unit

Bounds = dict[str, Any]
Period = tuple[datetime.date, datetime.date]

_DAY = datetime.timedelta(1)


def of_amount(amount: Amount, bound: Bound | None, tax: str | None, column: Column) -> Bounds | None:
    """Return None if the column cannot be compared with the amount, whose currency or side of the tax is another."""
    number, own = amount.number, units().get(column.unit)
    if amount.unit and own and column.type == "length":
        if (amount.unit.name in CLOCKED) != (own.name in CLOCKED):
            return None
        number = in_unit(amount, own)
    elif (amount.unit and own and not amount.unit.currencies & own.currencies) or (tax and tax != (column.tax or tax)):
        return None
    value = int(number) if number == int(number) else float(number)
    if not bound:
        return {"min": value, "max": value}
    names = {"min": "above", "max": "below"} if bound.strict else {"min": "min", "max": "max"}
    return {names[bound.side]: value} if bound.side in names else None


def of_period(period: Period, bound: Bound | None) -> Bounds:
    first, last = period
    if bound and bound.side == "min":
        return {"min": str(last + _DAY if bound.strict else first)}
    if bound and bound.side == "max":
        return {"max": str(first - _DAY if bound.strict else last)}
    return {"min": str(first), "max": str(last)}


def joined(one: Mapping[str, Any], other: Mapping[str, Any]) -> Bounds | None:
    """Return two bounds as one: both ends of a range, or periods that follow each other, as in "May or June"."""
    if one.keys().isdisjoint(other):
        return {**one, **other}
    if one.keys() != other.keys() or len(one) != 2:
        return None
    first, second = sorted((one, other), key=lambda bounds: bounds["min"])
    end = first["max"]
    following = str(datetime.date.fromisoformat(end) + _DAY) if isinstance(end, str) else end + 1
    return {"min": first["min"], "max": max(end, second["max"])} if second["min"] <= following else None


def period_of(date: Date, column: Column, today: datetime.date, months: int = 1) -> Period | None:
    """Return the days of a date. With no year, it is the next one to come within the catalogue's years."""
    first, last = map(datetime.date.fromisoformat, column.values)
    years = [date.year] if date.year else range(max(first.year, min(today.year, last.year)), last.year + 1)
    starts = [as_day(Date(year, date.month, date.day or 1)) for year in years]
    periods = [(day, day if date.day else _month_end(day, months - 1)) for day in starts if day]
    return next((period for period in periods if period[1] >= today), periods[-1] if periods else None)


def relative(name: str, today: datetime.date) -> Period:
    """Return the days of "1 month", which is next month, or of "0 week", which is what is left of this one."""
    ahead, unit = int(name.split()[0]), name.split()[1]
    if unit == "week":
        last = today + _DAY * (6 - today.weekday() + 7 * ahead)
        return max(last - 6 * _DAY, today), last
    if unit == "year":
        return max(datetime.date(today.year + ahead, 1, 1), today), datetime.date(today.year + ahead, 12, 31)
    last = _month_end(today, ahead)
    return max(last.replace(day=1), today), last


def _month_end(day: datetime.date, ahead: int) -> datetime.date:
    years, month = divmod(day.month - 1 + ahead, 12)
    year = min(day.year + years, datetime.MAXYEAR - 1)
    return datetime.date(year, month + 1, calendar.monthrange(year, month + 1)[1])
