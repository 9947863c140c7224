"""What one cell of a catalogue states. A cell that is not plain states nothing."""

import datetime
import re
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from arbitre.text.dates import as_day
from arbitre.text.headers import Header, read_header
from arbitre.text.lexicon import lexicon
from arbitre.text.normalize import bare
from arbitre.text.parser import parse
from arbitre.text.qualifiers import PERIODS
from arbitre.text.types import PERCENT, Amount, Figure, Firmness, Unit
from arbitre.text.words import find_phrase
from arbitre.tools.catalogue.columns import kinds
from arbitre.tools.catalogue.vocabulary import listed

CLOCKED = ("minute", "hour")

_HOURS_A_DAY = 7
_LONGEST = 200
_SEPARATOR = re.compile(r"\s*[,;/|+\n]\s*|\s+(?:ou|or|et|and|&)\s+")
_SHORT_YEAR = re.compile(r"(?<=\d)-([^\W\d]{3,5}\.?)-(?:20)?(\d\d)\b")
"""Excel writes 11-Jan-27."""
_HIGHEST_VAT = 30


class Price(NamedTuple):
    """For one person."""

    amount: Decimal
    unit: Unit | None
    tax: str | None
    """`included`, `excluded` or `exempt`, if the cell or its column says."""


def price(column: str, cell: str, language: str) -> Price | None:
    """Return the cell's one amount of money. Its word on VAT overrules the column's."""
    header, figures = _header(column, language), _figures(cell, language)
    if bare(cell) in listed("free"):
        return Price(Decimal(0), None, None)
    if len(figures) != 1 or figures[0].parts or figures[0].bound or figures[0].is_former:
        return None
    amount, rates = _amount(figures[0], header), (figures[0].per, header.per)
    if (
        not amount
        or amount.number < 0
        or any(per and (per & PERIODS or not per & {"@person", "@each"}) for per in rates)
    ):
        return None
    if "rated" in kinds(column):
        return None
    if amount.unit and (amount.measures != "money" or amount.unit.size != 1):
        return None
    is_exempt = any(find_phrase(f"{column} {cell}", phrase) for phrase in listed("exempt") - listed("no"))
    tax = "exempt" if is_exempt else figures[0].basis.get("tax") or header.basis.get("tax")
    return Price(amount.number, amount.unit, tax)


def lengths(column: str, cell: str, language: str) -> list[Amount]:
    """Return the cell's length in each unit that it gives, as in "3 jours (21 h)"."""
    figures = _figures(cell, language)
    amounts = [_amount(figure, _header(column, language)) for figure in figures]
    found = [one for one in amounts if one and one.measures == "duration"]
    is_plain = len(found) == len(figures) and not any(one.series or one.bound or one.per for one in figures)
    return found if is_plain else []


def in_unit(length: Amount, unit: Unit) -> Decimal:
    """Return a length in another unit. Between hours and days, the day is a day of training."""
    assert length.unit is not None
    return length.number * _seconds(length.unit) / _seconds(unit)


def number(cell: str, language: str) -> Decimal | None:
    figures = _figures(cell, language) if not re.search(r"[^\W\d]", cell) else ()
    return figures[0].amounts[0].number if len(figures) == 1 and figures[0].amounts else None


def vat_rate(cell: str, language: str) -> Decimal | None:
    """Return the rate in per cent. It is 0 for a course that is exempt."""
    if bare(cell) in listed("exempt"):
        return Decimal(0)
    figures = _figures(cell, language)
    amount = figures[0].amounts[0] if len(figures) == 1 and figures[0].amounts else None
    if not amount or amount.unit not in (None, PERCENT) or amount.number > _HIGHEST_VAT:
        return None
    return (amount.number * 100).normalize() if amount.number < 1 and not amount.unit else amount.number


def days(cell: str, language: str, *, month_first: bool) -> list[datetime.date]:
    """Return the day on which each of the cell's sessions starts."""
    figures = _figures(_SHORT_YEAR.sub(r" \1 20\2", cell), language, month_first)
    dates = [figure.dates[0] for figure in figures if figure.dates and figure.edge != "max"]
    return [day for date in dates if (day := as_day(date._replace(day=date.day or 1)))]


def flag(cell: str) -> bool | None:
    """Return the yes or the no that opens the cell."""
    opening = re.split(r"\s*[,(]| - ", bare(cell))[0]
    return True if opening in listed("yes") else False if opening in listed("no") else None


def parts(cell: str) -> list[str]:
    """Return the values that a cell lists, as in "CPF, OPCO"."""
    return [part for part in _SEPARATOR.split(cell) if part] if bare(cell) != "n/a" else []


def _header(column: str, language: str) -> Header:
    # The reader takes no unit from a header that holds a number, such as "Tarif 2027 par jour".
    return read_header(re.sub(r"\d", "", column), lexicon(language, mixed=True))


@lru_cache(maxsize=4096)
def _figures(cell: str, language: str, month_first: bool = False) -> Sequence[Figure]:
    if len(cell) > _LONGEST:
        return ()
    figures = parse(cell, lexicon(language, mixed=True), month_first=month_first).figures
    return [figure for figure in figures if figure.firmness > Firmness.IMPLIED]


def _amount(figure: Figure, header: Header) -> Amount | None:
    # Neither a price nor a count of hours has three decimals, so "1.200" is the larger of its two readings.
    amount = max((one for one in figure.amounts if one.measures != "clock"), key=lambda one: one.number, default=None)
    if amount and not amount.unit and header.unit:
        return Amount(amount.number * header.unit.number, header.unit.unit)
    return amount


def _seconds(unit: Unit) -> Decimal:
    return unit.size if unit.name in CLOCKED else unit.size * _HOURS_A_DAY / 24
