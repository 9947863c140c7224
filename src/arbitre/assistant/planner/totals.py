"""A calculation on the price or the length of the courses that were found."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from arbitre.assistant.planner import arithmetic, averages, course_search, percentages, prices, refusals
from arbitre.assistant.planner.outline import Outline
from arbitre.assistant.planner.question import Word, Words
from arbitre.tools.catalogue import values
from arbitre.tools.catalogue.columns import kinds
from arbitre.tools.catalogue.filters import is_vat
from arbitre.tools.catalogue.values import Price

Course = Mapping[str, str]

_TAXES = {"net": "excluded", "gross": "included"}


class Total(NamedTuple):
    expression: str
    price: Price | None = None
    """What the result is in, if it is money."""
    assumed: Sequence[str] = ()
    """The keys of what had to be assumed, under `assumed` in assistant.toml."""


def price_of(course: Course, words: Words, outline: Outline, language: str) -> Price | None:
    """Return the course's one price or, where both sides of the tax are listed, the one that is wanted."""
    filled = [column for column in outline.typed("money") if course.get(column.name)]
    wanted = replace(outline, columns=filled).prices(_TAXES.get(percentages.side_asked(words) or ""))
    found = {values.price(column.name, course[column.name], language) for column in wanted or filled}
    is_for_a_group = any("grouped" in kinds(column.name) for column in wanted or filled)
    return found.pop() if len(found) == 1 and not is_for_a_group else None


def of_time(courses: Sequence[Course], words: Words, outline: Outline, language: str) -> Total | None:
    """Return a sum of lengths, or a length in days."""
    span = _hours(courses, words, outline, language)
    if span and not words.has("price") and (days := prices.duration(words, arithmetic.grouped(span))):
        return Total(days)
    return Total(span) if prices.is_about_time(words) and " " in span else None


def of_money(courses: Sequence[Course], words: Words, outline: Outline, language: str, *, each: bool) -> Total | None:
    """Return what the courses, which each have a price, come to. It is the price alone if there is nothing to work out.

    With `each`, an amount that is added or taken off is for each person.
    """
    priced = [price for course in courses if (price := price_of(course, words, outline, language))]
    currencies = [word.currencies for word in words] + [price.unit.currencies for price in priced if price.unit]
    if len({price.tax == "included" for price in priced}) > 1:
        return None
    if words.has("bound", "factor") or refusals.is_doubtful(words) or refusals.mixes_currencies(currencies):
        return None
    lacks_its_figure = words.has("discount", "rise") and not any(word.unit in ("percent", "money") for word in words)
    if lacks_its_figure or _has_stray_number(words, courses):
        return None
    if priced[0].tax == "exempt" and not percentages.gives_vat(words):
        words = Words(word for word in words if word.kind not in ("net", "gross", "vat"))
    listed, asked = priced[0], percentages.side_asked(words)
    side: percentages.Side = "gross" if listed.tax == "included" else "net"
    if words.has("net") and words.has("gross"):  # One of the two is listed, so it is the other that is worked out.
        asked = "net" if side == "gross" else "gross"
    words = _with_vat(words, courses, language) if asked and asked != side else words
    span = _hours(courses, words, outline, language)
    amount = _joined([f"{price.amount:f}" for price in priced], words)
    for place in (at for at in words.places("number") if each and words[at].unit == "money"):
        if not (sign := prices.adjustment(words, place)):
            return None
        amount = f"{amount} {sign} {words[place].value}"
        words = Words(Word("small") if at == place else word for at, word in enumerate(words))
    expression = prices.course_price(amount, side, words, language, span and arithmetic.grouped(span))
    if not expression:
        return None
    is_converted = asked not in (None, side)
    assumed = ["side"] if is_converted and not listed.tax else []
    if asked != side and percentages.assumes_vat(words, language, is_listed=True):
        assumed.append("vat")
    tax = None if percentages.asks_for_the_step(words) else _TAXES[asked] if is_converted and asked else listed.tax
    return Total(expression, None if "//" in expression else listed._replace(tax=tax), assumed)


def _with_vat(words: Words, courses: Sequence[Course], language: str) -> Words:
    """Return the question with the catalogue's own rate of VAT, if it gives none."""
    rates = {values.vat_rate(cell, language) for course in courses for name, cell in course.items() if is_vat(name)}
    if len(rates) != 1 or None in rates or percentages.gives_vat(words):
        return words
    rate = Word("number", f"{rates.pop():f}", "percent")
    return Words((*words, Word("pause"), rate, Word("vat")))


def _hours(courses: Sequence[Course], words: Words, outline: Outline, language: str) -> str:
    """Return the courses' length, if each is given in hours."""
    spans = []
    for course in courses:
        lengths = (values.lengths(one.name, course.get(one.name, ""), language) for one in outline.typed("length"))
        timed = {one.unit.name: f"{one.number:f}" for some in lengths for one in some if one.unit}
        spans.append(timed.get("hour") or (f"({timed['minute']} / 60)" if "minute" in timed else ""))
    return _joined(spans, words) if all(spans) else ""


def _joined(amounts: list[str], words: Words) -> str:
    is_difference = words.has("difference")
    return (" - " if is_difference else " + ").join(sorted(amounts, key=averages.size, reverse=is_difference))


def _has_stray_number(words: Words, courses: Sequence[Course]) -> bool:
    """Return whether a number was taken for part of a name, as in ISO 27001, though no course found holds it."""
    held = set(re.findall(r"\d+|[^\W\d]+", " ".join(cell for course in courses for cell in course.values()).lower()))
    return any(
        course_search.is_in_a_name(words, at) and words[at].text.lower() not in held for at in words.places("number")
    )
