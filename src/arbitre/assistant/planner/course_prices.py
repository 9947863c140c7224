"""The price and the length that a catalogue's row states. A cell counts only if it is one plain figure."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from arbitre.assistant.planner.percentages import Side
from arbitre.assistant.planner.question import TIME, read
from arbitre.text.headers import header_text, read_header
from arbitre.text.lexicon import lexicon
from arbitre.text.parser import parse
from arbitre.text.qualifiers import PERIODS
from arbitre.text.types import Amount, Firmness
from arbitre.tools.catalogue.columns import kinds


class Price(NamedTuple):
    amount: str
    side: Side
    currencies: frozenset[str]


def price(course: Mapping[str, object], wanted: Side | None, language: str) -> Price | None:
    """Return the course's first price or, where both sides of the tax are listed, the one that is wanted."""
    found = [_price(column, str(cell), language) for column, cell in course.items() if "price" in kinds(column)]
    if not found or not found[0]:
        return None
    return next((one for one in found if one and one.side == wanted), found[0])


def hours(course: Mapping[str, object], language: str) -> str | None:
    """Return the course's length, if it is given in hours."""
    column = next((column for column in course if "duration" in kinds(column)), "")
    amount = _amount(column, str(course.get(column, "")), language)
    if not amount or not amount.unit or amount.unit.name not in ("hour", "minute"):
        return None
    return f"{amount.number:f}" if amount.unit.name == "hour" else f"({amount.number:f} / 60)"


def _price(column: str, cell: str, language: str) -> Price | None:
    """Return the price in a cell. The cell's word on VAT overrules the column's, and with none it is before VAT."""
    typed, named = read(cell, language), read(header_text(column), language)
    said = typed if typed.has("net", "gross", "vat") else named
    amount = _amount(column, cell, language)
    is_unclear = said.has("net") == said.has("gross") and said.has("net", "vat")
    if not amount or is_unclear or any(word.unit in TIME for word in named):  # As in "Coût horaire".
        return None
    if amount.unit and (amount.measures != "money" or amount.unit.size != 1):
        return None
    currencies = amount.unit.currencies if amount.unit else frozenset()
    return Price(f"{amount.number:f}", "gross" if said.has("gross") else "net", currencies)


def _amount(column: str, cell: str, language: str) -> Amount | None:
    """Return the cell's one amount, in its own unit or else the column's. It may be a rate only by the person."""
    known = lexicon(language, mixed=True)
    # The reader takes no unit from a header that holds a number, such as "Tarif 2027 par jour".
    header = read_header(re.sub(r"\d", "", column), known)
    figures = [figure for figure in parse(cell, known).figures if figure.firmness > Firmness.IMPLIED]
    if len(figures) != 1 or figures[0].parts or not (amounts := figures[0].amounts):
        return None
    for per in (figures[0].per, header.per):
        if per and (per & PERIODS or not per & {"@person", "@each"}):
            return None
    # Neither a price nor a count of hours has three decimals, so "1.200" is the larger of its two readings.
    amount = max((one for one in amounts if one.measures != "clock"), key=lambda one: one.number, default=None)
    if amount and not amount.unit and header.unit:
        return Amount(amount.number * header.unit.number, header.unit.unit)
    return amount
