"""The built-in planner: rules in place of a model. Like a model, it sees only the question and its calls' results.

A rule answers only when every number of the question has found its place: a refusal is better than a wrong sum.
"""

import re
from collections.abc import Mapping, Sequence

from arbitre.assistant.planner import arithmetic, lists, percentages, prices, topics
from arbitre.assistant.planner.tokens import Tokens, read
from arbitre.assistant.planner.vocabulary import language_of
from arbitre.tools.catalogue.columns import Kind, kinds
from arbitre.tools.standard import CALCULATE, FIND_COURSE
from arbitre.tools.tool import Call

__all__ = ["language_of", "next_step"]

Step = tuple[str, dict[str, str]]

_LONGEST_QUESTION = 1000
_DEEPEST = 100
_THOUSANDS = re.compile(r"(?<![\d.,])([1-9]\d{0,2})[.,](\d{3})(?![\d.,])")


def next_step(question: str, language: str, calls: Sequence[Call]) -> Step | None:
    """The next tool to call, with its arguments; None when there is nothing more to do."""
    if len(question) > _LONGEST_QUESTION or any(call.tool != FIND_COURSE or call.status != "ok" for call in calls):
        return None
    tokens = read(question, language)
    if topics.is_foreign(tokens) or len(tokens.places("open", "factor", "square_of", "cube_of")) > _DEEPEST:
        return None
    unrounded, places = arithmetic.rounding(tokens)
    expression = arithmetic.formula(question)
    if expression is None:
        expression = _calculation(unrounded, language, alone=places is not None)
        if expression is None:
            wanted = topics.topics(tokens, several=tokens.has("sum", "price", "difference", "compute"))
            if len(calls) < len(wanted):
                return FIND_COURSE, {"topic": wanted[len(calls)]}
            expression = _from_courses(unrounded, language, [call.result for call in calls])
        if expression and places is not None:
            expression = f"round({expression}; {places})"
    return (CALCULATE, {"expression": expression}) if expression else None


def _calculation(tokens: Tokens, language: str, *, alone: bool) -> str | None:
    """What the question's own numbers come to. With `alone`, a single number will do."""
    numbers = [tokens[place] for place in tokens.places("number")]
    if alone and len(numbers) == 1 and not tokens.has("course", "factor", "net", "gross"):
        return numbers[0].value
    # In "1200 TTC moins 20 % de TVA", the words overrule the sign.
    has_terms = tokens.has("vat", "net", "gross", "discount", "rise") and percentages.rates(tokens)
    return (
        lists.average(tokens)
        or lists.rescaled(tokens)
        or percentages.ratio(tokens)
        or (prices.price(tokens, language) if has_terms else None)
        or arithmetic.operation(tokens)
        or prices.duration(tokens)
        or lists.aggregate(tokens)
        or prices.price(tokens, language)
    )


def _from_courses(tokens: Tokens, language: str, searches: Sequence[object]) -> str | None:
    """A calculation on the best course of each search."""
    compares_content = tokens.has("difference") and not tokens.has("price") and not prices.is_about_time(tokens)
    if tokens.has("bound", "factor") or compares_content:
        return None
    courses: list[Mapping[str, object]] = []
    for rows in searches:
        if not (isinstance(rows, list) and rows and isinstance(rows[0], Mapping)):
            return None
        courses += [rows[0]] if rows[0] not in courses else []
    amounts, hours = _figures(courses, "price", language), _figures(courses, "duration", language)
    join = " - " if tokens.has("difference") else " + "
    amount, span = (join.join(sorted(one, key=lists.size, reverse="-" in join)) for one in (amounts, hours))
    if span and not tokens.has("price") and (days := prices.duration(tokens, arithmetic.grouped(span))):
        return days
    if prices.is_about_time(tokens):
        return span if " " in span else None
    is_priced = tokens.has("price", "compute", "sum", "discount", "vat", "gross", "difference", "budget", "remainder")
    total = prices.course_price(amount, tokens, language, span and arithmetic.grouped(span)) if amount else None
    return total if total and " " in total and (is_priced or not tokens.has("seeking")) else None


def _figures(courses: Sequence[Mapping[str, object]], kind: Kind, language: str) -> list[str]:
    """Each course's price, or its length in hours; nothing unless every one of them states exactly one."""
    figures = []
    for course in courses:
        column = next((column for column in course if kind in kinds(column)), None)
        # Neither a price nor a count of hours has three decimals.
        cell = read(_THOUSANDS.sub(r"\1\2", str(course.get(column or "", ""))), language)
        numbers = [cell[place] for place in cell.places("number")]
        units = {token.unit for token in (*cell, *read(re.sub(r"[\W_]", " ", column or ""), language))} - {""}
        if len(numbers) != 1 or (units != {"hour"} if kind == "duration" else not units <= {"money", "person"}):
            return []
        figures.append(numbers[0].value)
    return figures
