"""A question that only changes the number of people in the one before: "and for three people?"."""

from collections.abc import Sequence

from arbitre.assistant.planner.prices import is_headcount
from arbitre.assistant.planner.question import Words, read
from arbitre.assistant.result import Turn
from arbitre.languages import say
from arbitre.tools.builtin import FIND_COURSE

_FILLERS = ("and", "then", "for", "with", "group", "pause", "polite", "compute", "price", "speaker", "small", "is")


def in_full(question: str, language: str, earlier: Sequence[Turn]) -> tuple[str, str]:
    """Return the question to plan, and its language. An earlier one is asked again whole, so that its terms stay."""
    count = _count_alone(read(question, language)) if earlier else None
    if not count:
        return question, language
    last = next((turn for turn in reversed(earlier) if not _count_alone(read(turn.question, turn.language))), None)
    if not last:
        return question, language
    people, words = say(last.language, "planner.people", number=count), read(last.question, last.language)
    counts = [words[place].text for place in words.places("number") if is_headcount(words, place)]
    if len(counts) == 1 and last.question.count(counts[0]) == 1:
        return last.question.replace(counts[0], people), last.language
    if not counts and any(call.tool == FIND_COURSE for call in last.calls):
        return f"{last.question} {say(last.language, 'planner.price_for', people=people)}", last.language
    return question, language


def _count_alone(words: Words) -> str | None:
    """Return the number of people, if the question says nothing else."""
    rest = [place for place, word in enumerate(words) if word.kind not in _FILLERS]
    if [(words[place].kind, words[place].unit) for place in rest] == [("one", ""), ("unit", "person")]:
        return "1"
    is_alone = len(rest) == 1 and words[rest[0]].kind == "number" and is_headcount(words, rest[0])
    return words[rest[0]].value if is_alone else None
