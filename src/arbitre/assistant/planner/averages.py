"""What is asked of a list of numbers: its average, weighted or not, its sum, its extremes."""

import re
from dataclasses import dataclass, replace

from arbitre.assistant.planner.question import Word, Words
from arbitre.tools.expression import MAY_BE_THOUSANDS

_FUNCTIONS = {"largest": "max", "smallest": "min", "sum": "sum"}
_SPELLED_WEIGHTS = {"counts_double": "2", "counts_triple": "3"}
_USUAL_SCALES = ("5", "10", "20", "25", "30", "40", "50", "100")


@dataclass(frozen=True)
class _Item:
    place: int
    value: str
    unit: str = ""
    scale: str = ""
    """What a mark is out of: the 20 of 13/20."""


def average(words: Words) -> str | None:
    """Return the average that is asked for, weighted or not, or the mark that is needed to reach one."""
    if any(words.at(place + 1).kind == "divided" for place in words.places("close")):
        return None
    items, target = _items(words)
    marks, weights = _marks_and_weights(words, items)
    is_whole = len(weights) == len(marks) and _total(weights) == 100 and not words.has("vat", "discount", "price")
    if len(marks) < 2 or not (words.has("average", "final_mark", "weight", *_SPELLED_WEIGHTS) or is_whole):
        return None
    if len({mark.unit for mark in marks} - {""}) > 1 or _goes_on_to_calculate(words):
        return None
    if words.has("needed"):
        return _needed(words, marks) if words.has("average") and not weights else None
    if _holds_a_circumstance(words, marks):
        return None
    values = _on_one_scale(marks, target)
    if not weights:
        return f"mean({'; '.join(values)})" if words.has("average", "final_mark") else None
    factors = _paired(marks, weights)
    if factors is None:
        return None
    products = " + ".join(f"{value} * {factor}" for value, factor in zip(values, factors, strict=True))
    return f"({products}) / ({' + '.join(factors)})"


def rescaled(words: Words) -> str | None:
    """Return a mark on another scale, as in "12 out of 15, what is that out of 20?"."""
    items, target = _items(words)
    if len(items) != 1 or not items[0].scale or not target:
        return None
    return f"{items[0].value} / {items[0].scale} * {target}"


def aggregate(words: Words) -> str | None:
    """Return a sum, an extreme or a difference of numbers that measure the same thing."""
    items, _ = _items(words)
    if len(items) < 2 or len({item.unit for item in items} - {""}) > 1 or _goes_on_to_calculate(words):
        return None
    if _holds_a_circumstance(words, items[1:]):
        return None
    between = Words(words[items[0].place : items[-1].place])
    if words.has("remainder") or between.has("per", "share") or len({bool(item.unit) for item in items[:-1]}) > 1:
        return None
    is_priced = items[-1].unit or (between.has("at") and words.has("sum"))
    if not items[0].unit and is_priced and not between.has("and", "pause"):
        return None  # It is a product, as in "3 licences at 450 €" or "3 at 40, total?".
    values = [item.value for item in items]
    if words.has("difference"):
        return " - ".join(sorted(values, key=size, reverse=True)) if len(values) == 2 else None
    function = next((name for kind, name in _FUNCTIONS.items() if words.has(kind)), None)
    return f"{function}({'; '.join(values)})" if function else None


def _items(words: Words) -> tuple[list[_Item], str]:
    """Return the numbers that belong to the list, and the scale that the answer is wanted on."""
    items: list[_Item] = []
    target = ""
    for place in words.places("number"):
        word, before, after = words[place], words.at(place - 1), words.at(place + 1)
        follows_item = bool(items) and items[-1].place == place - 2
        is_mark = bool(items) and word.value in _USUAL_SCALES and size(items[-1].value) <= size(word.value)
        is_scale = before.kind == "over" or (before.kind == "divided" and (is_mark or not follows_item))
        if is_scale and follows_item:
            items[-1] = replace(items[-1], scale=word.value)
        elif is_scale and not word.unit and after.kind not in ("word", "marks"):
            target = word.value
        elif after.kind != "marks" and not _is_label(words, place):
            is_negative = before.kind == "minus" and word.glued and not follows_item
            items.append(_Item(place, "-" * is_negative + word.value, word.unit))
    return (_ungrouped(words[items[0].place], items[0]) if len(items) == 1 else items), target


def _is_label(words: Words, place: int) -> bool:
    """Return whether the number only introduces others, as in "test 1: 14" or "over 3 months: 120, 150 and 180"."""
    return (
        words.at(place + 1).text == ":"
        and words.at(place + 2).kind == "number"
        and words.before(place).kind != "weight"
    )


def _ungrouped(word: Word, item: _Item) -> list[_Item]:
    """Return a lone number as the list that it may be: nobody averages one number, so 100 200 300 is three."""
    parts = re.split("[ ,]", word.text.strip("€$£% "))
    is_list = all(map(str.isdigit, parts)) and not MAY_BE_THOUSANDS.search(",".join(parts))
    return [replace(item, value=part) for part in parts] if is_list else [item]


def _marks_and_weights(words: Words, items: list[_Item]) -> tuple[list[_Item], list[_Item]]:
    """Return the items parted into marks and weights, each in the order of the question."""
    shares = [item for item in items if item.unit == "percent"]
    if 2 * len(shares) == len(items) and _total(shares) == 100:
        return [item for item in items if item not in shares], shares
    named = words.places("weight")
    listed = [item for item in items if named and item.place > named[0]]
    if len(named) == 1 and len(listed) > 1 and 2 * len(listed) == len(items):
        return items[: len(listed)], listed
    weights = [item for item in items if _is_weight(words, item)]
    others = [item for item in items if item not in weights]
    shares, heads = ([item for item in others if item.unit == unit] for unit in ("percent", "person"))
    if len(shares) < len(others) and all(weight.unit == "percent" for weight in weights):
        weights += shares
    if not weights and 2 * len(heads) == len(items) > 2:
        weights = heads
    spelled = [_Item(place, _SPELLED_WEIGHTS[words[place].kind]) for place in words.places(*_SPELLED_WEIGHTS)]
    return [item for item in items if item not in weights], sorted(weights + spelled, key=lambda item: item.place)


def _is_weight(words: Words, item: _Item) -> bool:
    in_brackets = (words.at(item.place - 1).kind, words.at(item.place + 1).kind) == ("open", "close")
    is_named = words.before(item.place, ("of", "at", "is", "by", "small")).kind == "weight"
    follows_sign = words.at(item.place - 1).kind == "times" and len(words[item.place - 1].text) == 1
    return item.unit == "credit" or is_named or follows_sign or in_brackets


def _paired(marks: list[_Item], weights: list[_Item]) -> list[str] | None:
    """Return the weight of each mark. One that is not given is 1, or what is left of 100 %."""
    if len(weights) == len(marks):
        return [weight.value for weight in weights]
    in_percent = weights[0].unit == "percent"
    if (
        len(weights) > len(marks)
        or weights[0].place < marks[0].place
        or (in_percent and len(weights) != len(marks) - 1)
    ):
        return None
    factors = [f"(100 - {' - '.join(weight.value for weight in weights)})" if in_percent else "1"] * len(marks)
    for weight in weights:
        factors[sum(mark.place < weight.place for mark in marks) - 1] = weight.value
    return factors


def _on_one_scale(marks: list[_Item], target: str) -> list[str]:
    scales = [mark.scale for mark in marks if mark.scale]
    target = target or max(scales, key=lambda scale: (scales.count(scale), size(scale)), default="")
    return [mark.value if mark.scale in ("", target) else f"{mark.value} / {mark.scale} * {target}" for mark in marks]


def _needed(words: Words, marks: list[_Item]) -> str:
    """Return the next mark that would bring the average to its goal, the number nearest to the word "average"."""
    word = words.places("average")[-1]
    goal = min(marks, key=lambda mark: abs(mark.place - word))
    return f"{goal.value} * {len(marks)} - sum({'; '.join(mark.value for mark in marks if mark is not goal)})"


def _holds_a_circumstance(words: Words, items: list[_Item]) -> bool:
    """Return whether an item is no member of the list, as in "in 2026" or "for 3 students"."""
    return any(words.at(item.place - 1).kind in ("in", "for") for item in items)


def _goes_on_to_calculate(words: Words) -> bool:
    """Return whether a step follows the list, which these rules would leave out."""
    return words.has("multiply", "divide", "subtract", "power", "factor") or any(
        len(words[place].text) > 1 and words.at(place + 1).kind == "number"
        for place in words.places("plus", "minus", "times", "divided")
    )


def _total(weights: list[_Item]) -> float:
    return sum(size(weight.value) for weight in weights if weight.unit == "percent")


def size(value: str) -> float:
    """Return a value as a float, to order it by. What is not a plain number counts as 0."""
    return float(value) if re.fullmatch(r"-?\d*\.?\d+", value) else 0
