"""How many people a question is for."""

from dataclasses import replace
from decimal import Decimal

from arbitre.assistant.planner.outline import Outline
from arbitre.assistant.planner.prices import is_headcount
from arbitre.assistant.planner.question import Word, Words
from arbitre.text.normalize import bare
from arbitre.tools.catalogue.vocabulary import listed

_JOINTS = ("and", "plus", "with")


def places(words: Words) -> list[int]:
    return [place for place in words.places("number") if is_headcount(words, place)]


def counted(words: Words, outline: Outline) -> Words:
    """Return the words with "me and two colleagues", "one person" or "eight welders" as a number of people."""
    numbers = [place for place in words.places("number") if words[place].unit != "percent"]
    if len(numbers) == 1 and _counts_a_trade(words, numbers[0], outline):
        words = Words((*words[: numbers[0]], replace(words[numbers[0]], unit="person"), *words[numbers[0] + 2 :]))
    for joint in words.places(*_JOINTS):
        for step in (1, -1):
            is_beside = _is_self(words.at(joint - step))
            # "I would come with two colleagues."
            is_joined = (words[joint].kind, step) == ("with", 1) and any(map(_is_self, words[:joint]))
            if (is_beside or is_joined) and (others := _others(words, joint, step)):
                count, far = others
                first, last = sorted((joint - step * is_beside, far))
                text = " ".join(word.text for word in words[first : last + 1])
                return Words((*words[:first], Word("number", str(count + 1), "person", text=text), *words[last + 1 :]))
    for place in words.places("one"):
        if is_person(words.at(place + 1)) and words.at(place - 1).kind == "for":
            return Words((*words[:place], replace(words[place], kind="number", unit="person"), *words[place + 2 :]))
    return words


def _counts_a_trade(words: Words, place: int, outline: Outline) -> bool:
    noun = words.at(place + 1)
    is_plural = noun.kind == "word" and not noun.measure and noun.text.endswith(("s", "x"))
    is_few = words[place].value.isdecimal() and len(words[place].value) <= 2 and not words[place].unit
    return is_plural and is_few and words.at(place - 1).kind != "with" and not outline.knows(noun.text)


def _others(words: Words, joint: int, step: int) -> tuple[Decimal, int] | None:
    """Return how many people stand on one side of an "and", and the place of their last word."""
    for at in range(joint + step, joint + 4 * step, step):
        word = words.at(at)
        if word.kind == "number" and word.unit in ("person", "") and word.value.isdecimal():
            return Decimal(word.value), at + (step > 0 and is_person(words.at(at + 1)))
        if is_person(word) and not word.text.endswith("s"):
            return Decimal(1), at
        if word.kind not in ("speaker", "one", "at", "small", "of"):
            break
    return None


def _is_self(word: Word) -> bool:
    return bare(word.text) in listed("myself")


def is_person(word: Word) -> bool:
    return (word.kind, word.unit) == ("unit", "person")
