"""The built-in planner: rules in place of a model. Like a model, it gets every fact from a call.

A rule answers only when every number and every condition has found its place. Otherwise it asks, or refuses.
"""

import datetime
from collections.abc import Collection, Sequence

from arbitre.assistant import fallback, listing
from arbitre.assistant.planner import arithmetic, averages, percentages, prices, refusals
from arbitre.assistant.planner.courses import Courses
from arbitre.assistant.planner.follow_ups import Last, following
from arbitre.assistant.planner.outline import Outline, key_words
from arbitre.assistant.planner.question import Words, read, tidy
from arbitre.assistant.planner.request import Request, request_of
from arbitre.assistant.planner.steps import Plan, Reply, calculation
from arbitre.assistant.planner.vocabulary import language_of
from arbitre.assistant.planner.wording import Wording
from arbitre.assistant.result import Turn
from arbitre.languages import say
from arbitre.tools.catalogue import vocabulary as topics
from arbitre.tools.courses import FIND_COURSE
from arbitre.tools.faq import FIND_ANSWER
from arbitre.tools.tool import Call

__all__ = ["LONGEST_QUESTION", "Outline", "Reply", "language_of", "plan"]

LONGEST_QUESTION = 1000

_DEEPEST = 100
_FILLERS = ("small", "speaker", "polite", "asking_you", "seeking", "knowledge", "compute", "is", "course")
_REFUSED = Reply("refused", [], is_weak=True)


def plan(
    question: str,
    language: str,
    earlier: Sequence[Turn],
    outline: Outline,
    today: datetime.date,
    tools: Collection[str],
) -> Plan:
    """Yield each call to make, and return the reply. One with no lines is a plain refusal."""
    if len(question) > LONGEST_QUESTION:
        return _REFUSED
    reply = yield from _from_the_standard_tools(tidy(question), language, earlier, outline, today)
    if (reply.is_weak or not reply.lines) and FIND_ANSWER in tools and key_words(question):
        call = yield FIND_ANSWER, {"topic": question}
        if call.result and (is_same := _is_the_question(read(tidy(question), language), call)) is not None:
            doubt = [] if is_same else [say(language, "assistant.courses.near_answer")]
            return Reply("answered" if is_same else "asked", [fallback.outcome(call, language), *doubt])
    return reply


def _is_the_question(words: Words, call: Call) -> bool | None:
    """Return whether the common question that was found is the one asked; None if it is plainly another."""
    asked = {key for word in words if word.kind not in _FILLERS for key in topics.words(word.text)}
    ignored = asked.intersection(call.notes.get("ignored", ()))
    if 2 * len(ignored) > len(asked):
        return None
    return not ignored and not call.notes.get("other_subject")


def _from_the_standard_tools(
    question: str, language: str, earlier: Sequence[Turn], outline: Outline, today: datetime.date
) -> Plan:
    words, request = read(question, language), request_of(question, language, outline, today)
    depth = len(words.places("open", "factor", "square_of", "cube_of"))
    if depth > _DEEPEST or not request:
        return _REFUSED
    # The calculator says why it refuses an ambiguous list.
    if expression := refusals.ambiguous_list(question) or arithmetic.formula(question):
        return (yield from calculation(expression, language))
    unrounded, places = arithmetic.rounding(words)
    if not request.is_search and (expression := _calculation(unrounded, language, alone=places is not None)):
        assumed = ["vat"] if percentages.assumes_vat(unrounded, language, is_listed=False) and "%" in expression else []
        expression = expression if places is None else f"round({expression}; {places})"
        return (yield from calculation(expression, language, assumed=assumed))
    request = _in_conversation(request, earlier, outline, today)
    if not (request.is_sure or request.may_be_meant):
        return _REFUSED
    return (yield from Courses(Wording(request, outline, language, today)).plan())


def _in_conversation(request: Request, earlier: Sequence[Turn], outline: Outline, today: datetime.date) -> Request:
    """Return the request after the turns that were about the catalogue, each of which is read again."""
    last = None
    for turn in (one for one in earlier if len(one.question) <= LONGEST_QUESTION):
        searches, was_asked = [call for call in turn.calls if call.tool == FIND_COURSE], turn.text.endswith("?")
        if (searches or was_asked) and (asked := request_of(tidy(turn.question), turn.language, outline, today)):
            asked = following(asked, last)
            titles = [
                listing.titles(call, Wording(asked, outline, turn.language, today).chosen(call)) for call in searches
            ]
            last = Last(asked, titles[-1] if titles else [], was_asked)
    return following(request, last)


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
