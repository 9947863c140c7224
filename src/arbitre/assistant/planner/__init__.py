"""The built-in planner: rules in place of a model. Like a model, it sees only the question and its calls' results.

A rule answers only when every number of the question has found its place: a refusal is better than a wrong sum.
"""

import re
from collections.abc import Mapping, Sequence

from arbitre.assistant.planner import arithmetic, averages, course_prices, course_search, percentages, prices, refusals
from arbitre.assistant.planner.tokens import Tokens, read
from arbitre.assistant.planner.vocabulary import language_of
from arbitre.tools.builtin import CALCULATE, FIND_COURSE
from arbitre.tools.tool import Call

__all__ = ["language_of", "next_step"]

Step = tuple[str, dict[str, str]]

_LONGEST_QUESTION = 1000
_DEEPEST = 100


def next_step(question: str, language: str, calls: Sequence[Call]) -> Step | None:
    """The next tool to call, with its arguments; None when there is nothing more to do."""
    if len(question) > _LONGEST_QUESTION or any(call.tool != FIND_COURSE or call.status != "ok" for call in calls):
        return None
    tokens = read(question, language)
    if course_search.is_foreign(tokens) or len(tokens.places("open", "factor", "square_of", "cube_of")) > _DEEPEST:
        return None
    if ambiguous := next((token.value for token in tokens if "," in token.value), None):
        return None if calls else (CALCULATE, {"expression": ambiguous})  # The calculator says why it refuses.
    unrounded, places = arithmetic.rounding(tokens)
    expression = arithmetic.formula(question)
    if expression is None:
        expression = _calculation(unrounded, language, alone=places is not None)
        if expression is None:
            wanted = course_search.topics(tokens, several=tokens.has("sum", "price", "difference", "compute"))
            if len(calls) < len(wanted):
                return FIND_COURSE, {"topic": wanted[len(calls)]}
            expression = _from_courses(unrounded, language, [call.result for call in calls])
        if expression and places is not None:
            expression = f"round({expression}; {places})"
    return (CALCULATE, {"expression": expression}) if expression else None


def _calculation(tokens: Tokens, language: str, *, alone: bool) -> str | None:
    """What the question's own numbers come to. With `alone`, a single number will do."""
    if refusals.is_doubtful(tokens):
        return None
    if refusals.is_range(tokens):
        return percentages.ratio(tokens)
    numbers = [tokens[place] for place in tokens.places("number")]
    if alone and len(numbers) == 1 and not tokens.has("course", "factor", "net", "gross"):
        return numbers[0].value
    # In "1200 TTC moins 20 % de TVA", the words overrule the sign.
    has_terms = tokens.has("vat", "net", "gross", "discount", "rise") and percentages.rates(tokens)
    return (
        averages.average(tokens)
        or averages.rescaled(tokens)
        or percentages.ratio(tokens)
        or (prices.price(tokens, language) if has_terms else None)
        or arithmetic.operation(tokens)
        or prices.duration(tokens)
        or averages.aggregate(tokens)
        or prices.price(tokens, language)
    )


def _from_courses(tokens: Tokens, language: str, searches: Sequence[object]) -> str | None:
    """A calculation on the best course of each search."""
    compares_content = tokens.has("difference") and not tokens.has("price") and not prices.is_about_time(tokens)
    if tokens.has("bound", "factor") or compares_content or refusals.is_doubtful(tokens):
        return None
    courses: list[Mapping[str, object]] = []
    for rows in searches:
        if not (isinstance(rows, list) and rows and isinstance(rows[0], Mapping)):
            return None
        courses += [rows[0]] if rows[0] not in courses else []
    priced = [course_prices.price(course, percentages.side_asked(tokens), language) for course in courses]
    timed = [course_prices.hours(course, language) for course in courses]
    sides = {price and price.side for price in priced}
    amounts = [price.amount for price in priced if price and len(sides) == 1]
    hours = [span for span in timed if span and all(timed)]
    join = " - " if tokens.has("difference") else " + "
    amount, span = (join.join(sorted(one, key=averages.size, reverse="-" in join)) for one in (amounts, hours))
    if span and not tokens.has("price") and (days := prices.duration(tokens, arithmetic.grouped(span))):
        return days
    if prices.is_about_time(tokens):
        return span if " " in span else None
    is_priced = tokens.has("price", "compute", "sum", "discount", "vat", "gross", "difference", "budget", "remainder")
    currencies = ({token.currency for token in tokens} | {price.currency for price in priced if price}) - {""}
    if not amount or len(currencies) > 1 or not (side := sides.pop()) or _has_stray_number(tokens, courses):
        return None
    total = prices.course_price(amount, side, tokens, language, span and arithmetic.grouped(span))
    return total if total and " " in total and (is_priced or not tokens.has("seeking")) else None


def _has_stray_number(tokens: Tokens, courses: Sequence[Mapping[str, object]]) -> bool:
    """One that was taken for part of a name, as in ISO 27001, and that the courses found do not hold."""
    cells = " ".join(str(cell) for course in courses for cell in course.values())
    held = set(re.findall(r"\d+", cells))
    return any(course_search.is_in_a_name(tokens, at) and tokens[at].text not in held for at in tokens.places("number"))
