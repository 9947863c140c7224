"""The built-in planner: rules in place of a model. Like a model, it sees only the question and its calls' results.

A rule answers only when every number of the question has found its place: a refusal is better than a wrong sum.
"""

import re
from collections.abc import Mapping, Sequence

from arbitre.assistant.planner import arithmetic, averages, course_prices, course_search, percentages, prices, refusals
from arbitre.assistant.planner.follow_ups import in_full
from arbitre.assistant.planner.question import Words, read
from arbitre.assistant.planner.vocabulary import language_of
from arbitre.tools.builtin import CALCULATE, FIND_COURSE
from arbitre.tools.tool import Call

__all__ = ["in_full", "language_of", "next_step"]

Step = tuple[str, dict[str, str]]

_LONGEST_QUESTION = 1000
_DEEPEST = 100


def next_step(question: str, language: str, calls: Sequence[Call]) -> Step | None:
    """Return the next tool to call with its arguments, or None when there is nothing more to do."""
    if len(question) > _LONGEST_QUESTION or any(call.tool != FIND_COURSE or call.status != "ok" for call in calls):
        return None
    words = read(question, language)
    depth = len(words.places("open", "factor", "square_of", "cube_of"))
    if depth > _DEEPEST or course_search.is_foreign(question, words):
        return None
    if ambiguous := refusals.ambiguous_list(question):
        return None if calls else (CALCULATE, {"expression": ambiguous})  # The calculator says why it refuses.
    unrounded, places = arithmetic.rounding(words)
    expression = arithmetic.formula(question)
    if expression is None:
        expression = _calculation(unrounded, language, alone=places is not None)
        if expression is None:
            wanted = course_search.topics(words, several=words.has("sum", "price", "difference", "compute"))
            if len(calls) < len(wanted):
                return FIND_COURSE, {"topic": wanted[len(calls)]}
            expression = _from_courses(unrounded, language, [call.result for call in calls])
        if expression and places is not None:
            expression = f"round({expression}; {places})"
    return (CALCULATE, {"expression": expression}) if expression else None


def _calculation(words: Words, language: str, *, alone: bool) -> str | None:
    """Return the expression that the question's own numbers make. With `alone`, a single number will do."""
    if refusals.is_doubtful(words):
        return None
    if refusals.is_range(words):
        return percentages.ratio(words)
    numbers = [words[place] for place in words.places("number")]
    if alone and len(numbers) == 1 and not words.has("course", "factor", "net", "gross"):
        return numbers[0].value
    # In "1200 TTC moins 20 % de TVA", the words overrule the sign.
    has_terms = words.has("vat", "net", "gross", "discount", "rise") and percentages.rates(words)
    return (
        averages.average(words)
        or averages.rescaled(words)
        or percentages.ratio(words)
        or (prices.price(words, language) if has_terms else None)
        or arithmetic.operation(words)
        or prices.duration(words)
        or averages.aggregate(words)
        or prices.price(words, language)
    )


def _from_courses(words: Words, language: str, searches: Sequence[object]) -> str | None:
    """Return a calculation on the best course of each search."""
    compares_content = words.has("difference") and not words.has("price") and not prices.is_about_time(words)
    if words.has("bound", "factor") or compares_content or refusals.is_doubtful(words):
        return None
    courses: list[Mapping[str, object]] = []
    for rows in searches:
        if not (isinstance(rows, list) and rows and isinstance(rows[0], Mapping)):
            return None
        courses += [rows[0]] if rows[0] not in courses else []
    priced = [course_prices.price(course, percentages.side_asked(words), language) for course in courses]
    timed = [course_prices.hours(course, language) for course in courses]
    sides = {price and price.side for price in priced}
    amounts = [price.amount for price in priced if price and len(sides) == 1]
    hours = [span for span in timed if span and all(timed)]
    join = " - " if words.has("difference") else " + "
    amount, span = (join.join(sorted(one, key=averages.size, reverse="-" in join)) for one in (amounts, hours))
    if span and not words.has("price") and (days := prices.duration(words, arithmetic.grouped(span))):
        return days
    if prices.is_about_time(words):
        return span if " " in span else None
    is_priced = words.has("price", "compute", "sum", "discount", "vat", "gross", "difference", "budget", "remainder")
    currencies = [word.currencies for word in words] + [price.currencies for price in priced if price]
    side = sides.pop() if amount else None
    if not side or refusals.mixes_currencies(currencies) or _has_stray_number(words, courses):
        return None
    total = prices.course_price(amount, side, words, language, span and arithmetic.grouped(span))
    return total if total and " " in total and (is_priced or not words.has("seeking")) else None


def _has_stray_number(words: Words, courses: Sequence[Mapping[str, object]]) -> bool:
    """Return whether a number was taken for part of a name, as in ISO 27001, though no course found holds it."""
    cells = " ".join(str(cell) for course in courses for cell in course.values())
    held = set(re.findall(r"\d+", cells))
    return any(course_search.is_in_a_name(words, at) and words[at].text not in held for at in words.places("number"))
