"""The price and the length that a catalogue's row states. A cell counts only if it is one plain figure."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from arbitre.assistant.planner.percentages import Side
from arbitre.assistant.planner.tokens import Tokens, read
from arbitre.tools.catalogue.columns import kinds, name_words

# Neither a price nor a count of hours has three decimals.
_THOUSANDS = re.compile(r"(?<![\d.,])([1-9]\d{0,2})[.,](\d{3})(?![\d.,])")


@dataclass(frozen=True)
class Price:
    amount: str
    side: Side
    currency: str


def price(course: Mapping[str, object], wanted: Side | None, language: str) -> Price | None:
    """The first price; or its twin on the side of the tax that is wanted, where both are listed."""
    found = [_price(*_read(course, column, language)) for column in course if "price" in kinds(column)]
    if not found or not found[0]:
        return None
    return next((one for one in found if one and one.side == wanted), found[0])


def hours(course: Mapping[str, object], language: str) -> str | None:
    column = next((column for column in course if "duration" in kinds(column)), None)
    cell, name = _read(course, column or "", language)
    return _figure(cell) if _units(cell, name) == {"hour"} else None


def _price(cell: Tokens, name: Tokens) -> Price | None:
    """The cell's word on VAT overrules the column's. With none, the price is before VAT."""
    said = cell if cell.has("net", "gross", "vat") else name
    is_unclear = said.has("net") == said.has("gross") and said.has("net", "vat")
    amount = _figure(cell)
    if amount is None or is_unclear or not _units(cell, name) <= {"money", "person"}:
        return None
    currency = next((token.currency for token in (*cell, *name) if token.currency), "")
    return Price(amount, "gross" if said.has("gross") else "net", currency)


def _read(course: Mapping[str, object], column: str, language: str) -> tuple[Tokens, Tokens]:
    cell = _THOUSANDS.sub(r"\1\2", str(course.get(column, "")))
    return read(cell, language), read(" ".join(name_words(column)), language)


def _figure(cell: Tokens) -> str | None:
    numbers = cell.places("number")
    return cell[numbers[0]].value if len(numbers) == 1 else None


def _units(cell: Tokens, name: Tokens) -> set[str]:
    return {token.unit for token in (*cell, *name)} - {""}
