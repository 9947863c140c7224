"""What makes a question unsafe to calculate, whichever rule would read it."""

from collections.abc import Iterable

from arbitre.assistant.planner.question import TIME, Words
from arbitre.text.normalize import bare
from arbitre.text.numbers import parse_number
from arbitre.text.subjects import singular
from arbitre.text.tokens import scan
from arbitre.tools.expression import MAY_BE_THOUSANDS


def is_doubtful(words: Words) -> bool:
    """Return whether the question holds a caveat, two currencies or measures, or a number that no rule can read."""
    measures = {word.measure for word in words} - {""}
    if words.has("caveat", "unclear") or len(measures) > 1 or mixes_currencies(word.currencies for word in words):
        return True
    return any(_is_unread(words, place) for place in words.places("number"))


def mixes_currencies(currencies: Iterable[frozenset[str]]) -> bool:
    """Return whether no one currency fits all the amounts that name any."""
    named = list(filter(None, currencies))
    return bool(named) and not frozenset.intersection(*named)


def ambiguous_list(question: str) -> str | None:
    """Return a run of digits, such as 1,000,2,000, in which a comma may mark thousands or separate values."""
    runs = (token.text for token in scan(question) if token.kind == "digits")
    return next((run for run in runs if not parse_number(run) and MAY_BE_THOUSANDS.search(run)), None)


def is_range(words: Words) -> bool:
    """Return whether two numbers are the ends of a range, as in "from 9 to 5" or "de 1 à 100"."""
    return any(
        (words.at(place + 1).kind, words.at(place + 2).kind) == ("at", "number")
        and words.at(place - 1).kind in ("from", "of")
        and words[place].unit == words[place + 2].unit
        for place in words.places("number")
    )


def counted(words: Words, number: int) -> str:
    """Return a number's unit, or else the noun that follows it."""
    noun = words.at(number + 1)
    named = singular(bare(noun.text)) if noun.kind in ("word", "course", "marks") else ""
    return words[number].unit or noun.measure or named


def mixes_times(words: Words) -> bool:
    """Return whether a rate or the answer is in a unit of time that no number is in: "40 € an hour × 30 min"."""
    given, rates, named = (
        {words[place].unit for place in words.places(kind)}.intersection(TIME) for kind in ("number", "per", "unit")
    )
    return bool(given) and bool(named - given - rates or (len(given) == 1 and rates - given - named))


def _is_unread(words: Words, number: int) -> bool:
    """Return whether what follows the number changes it in a way that no rule reads: "1h8", "5!", "5 % a year"."""
    first, second = words.at(number + 1), words.at(number + 2)
    is_scaled = first.text.isalpha() and (second.kind, second.unit) == ("unit", "money") and second.glued
    is_factorial = first.text == "!" and second.kind in ("plus", "minus", "times", "divided")
    is_compounded = words[number].unit == "percent" and first.kind == "per" and first.unit in TIME
    is_either = (first.kind, second.kind) == ("or", "number") and not words.has("largest", "smallest")
    has_odd_minutes = (words[number].unit, first.kind, first.unit) == ("hour", "number", "") and second.kind != "word"
    return has_odd_minutes or is_scaled or is_factorial or is_compounded or is_either
