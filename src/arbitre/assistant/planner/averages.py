"""What is asked of a list of numbers: its average, weighted or not, its sum, its extremes."""

import re
from dataclasses import dataclass, replace

from arbitre.assistant.planner.tokens import Token, Tokens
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
    """The 20 of 13/20."""


def average(tokens: Tokens) -> str | None:
    if any(tokens.at(place + 1).kind == "divided" for place in tokens.places("close")):
        return None
    items, target = _items(tokens)
    marks, weights = _marks_and_weights(tokens, items)
    is_whole = len(weights) == len(marks) and _total(weights) == 100 and not tokens.has("vat", "discount", "price")
    if len(marks) < 2 or not (tokens.has("average", "final_mark", "weight", *_SPELLED_WEIGHTS) or is_whole):
        return None
    if len({mark.unit for mark in marks} - {""}) > 1 or _goes_on_to_calculate(tokens):
        return None
    if not tokens.has("needed") and _holds_a_circumstance(tokens, marks):
        return None
    if tokens.has("needed"):
        return None if weights else _needed(tokens, marks)
    values = _on_one_scale(marks, target)
    if not weights:
        return f"mean({'; '.join(values)})" if tokens.has("average", "final_mark") else None
    factors = _paired(marks, weights)
    if factors is None:
        return None
    products = " + ".join(f"{value} * {factor}" for value, factor in zip(values, factors, strict=True))
    return f"({products}) / ({' + '.join(factors)})"


def rescaled(tokens: Tokens) -> str | None:
    """For "12 out of 15, what is that out of 20?"."""
    items, target = _items(tokens)
    if len(items) != 1 or not items[0].scale or not target:
        return None
    return f"{items[0].value} / {items[0].scale} * {target}"


def aggregate(tokens: Tokens) -> str | None:
    """A sum, an extreme or a difference, of numbers that measure the same thing."""
    items, _ = _items(tokens)
    if len(items) < 2 or len({item.unit for item in items} - {""}) > 1 or _goes_on_to_calculate(tokens):
        return None
    if _holds_a_circumstance(tokens, items[1:]):
        return None
    between = Tokens(tokens[items[0].place : items[-1].place])
    if tokens.has("remainder") or between.has("per", "share") or len({bool(item.unit) for item in items[:-1]}) > 1:
        return None
    if not items[0].unit and items[-1].unit and not between.has("and", "pause"):
        return None  # "3 licences at 450 €"
    values = [item.value for item in items]
    if tokens.has("difference"):
        return " - ".join(sorted(values, key=size, reverse=True)) if len(values) == 2 else None
    function = next((name for kind, name in _FUNCTIONS.items() if tokens.has(kind)), None)
    return f"{function}({'; '.join(values)})" if function else None


def _items(tokens: Tokens) -> tuple[list[_Item], str]:
    """The numbers that belong to the list, and the scale that the answer is wanted on."""
    items: list[_Item] = []
    target = ""
    for place in tokens.places("number"):
        token, before, after = tokens[place], tokens.at(place - 1), tokens.at(place + 1)
        follows_item = bool(items) and items[-1].place == place - 2
        is_mark = bool(items) and token.value in _USUAL_SCALES and size(items[-1].value) <= size(token.value)
        is_scale = before.kind == "over" or (before.kind == "divided" and (is_mark or not follows_item))
        if is_scale and follows_item:
            items[-1] = replace(items[-1], scale=token.value)
        elif is_scale and not token.unit and after.kind not in ("word", "marks"):
            target = token.value
        elif after.kind != "marks" and not _is_label(tokens, place):
            is_negative = before.kind == "minus" and token.tight and not follows_item
            items.append(_Item(place, "-" * is_negative + token.value, token.unit))
    return (_ungrouped(tokens[items[0].place], items[0]) if len(items) == 1 else items), target


def _is_label(tokens: Tokens, place: int) -> bool:
    """As in "test 1: 14" or "over 3 months: 120, 150 and 180"."""
    return (
        tokens.at(place + 1).text == ":"
        and tokens.at(place + 2).kind == "number"
        and tokens.before(place).kind != "weight"
    )


def _ungrouped(token: Token, item: _Item) -> list[_Item]:
    """Nobody wants the average of one number: 100 200 300 is three."""
    parts = re.split("[ ,]", token.text)
    is_list = all(map(str.isdigit, parts)) and not MAY_BE_THOUSANDS.search(",".join(parts))
    return [replace(item, value=part) for part in parts] if is_list else [item]


def _marks_and_weights(tokens: Tokens, items: list[_Item]) -> tuple[list[_Item], list[_Item]]:
    shares = [item for item in items if item.unit == "percent"]
    if 2 * len(shares) == len(items) and _total(shares) == 100:
        return [item for item in items if item not in shares], shares
    named = tokens.places("weight")
    listed = [item for item in items if named and item.place > named[0]]
    if len(named) == 1 and len(listed) > 1 and 2 * len(listed) == len(items):
        return items[: len(listed)], listed
    weights = [item for item in items if _is_weight(tokens, item)]
    others = [item for item in items if item not in weights]
    shares, heads = ([item for item in others if item.unit == unit] for unit in ("percent", "person"))
    if len(shares) < len(others) and all(weight.unit == "percent" for weight in weights):
        weights += shares
    if not weights and 2 * len(heads) == len(items) > 2:
        weights = heads
    spelled = [_Item(place, _SPELLED_WEIGHTS[tokens[place].kind]) for place in tokens.places(*_SPELLED_WEIGHTS)]
    return [item for item in items if item not in weights], sorted(weights + spelled, key=lambda item: item.place)


def _is_weight(tokens: Tokens, item: _Item) -> bool:
    in_brackets = (tokens.at(item.place - 1).kind, tokens.at(item.place + 1).kind) == ("open", "close")
    is_named = tokens.before(item.place, ("of", "at", "is", "by", "small")).kind == "weight"
    return item.unit == "credit" or is_named or _is_times_sign(tokens.at(item.place - 1)) or in_brackets


def _is_times_sign(token: Token) -> bool:
    return token.kind == "times" and len(token.text) == 1


def _paired(marks: list[_Item], weights: list[_Item]) -> list[str] | None:
    """The weight of each mark. One that is not given is 1, or what is left of 100 %."""
    if len(weights) == len(marks):
        return [weight.value for weight in weights]
    in_percent = weights[0].unit == "percent"
    if len(weights) > len(marks) or (in_percent and len(weights) != len(marks) - 1):
        return None
    factors = [f"(100 - {' - '.join(weight.value for weight in weights)})" if in_percent else "1"] * len(marks)
    for weight in weights:
        earlier = sum(mark.place < weight.place for mark in marks)
        factors[min(earlier, len(marks) - 1) if weights[0].place < marks[0].place else earlier - 1] = weight.value
    return factors


def _on_one_scale(marks: list[_Item], target: str) -> list[str]:
    scales = [mark.scale for mark in marks if mark.scale]
    target = target or max(scales, key=lambda scale: (scales.count(scale), size(scale)), default="")
    return [mark.value if mark.scale in ("", target) else f"{mark.value} / {mark.scale} * {target}" for mark in marks]


def _needed(tokens: Tokens, marks: list[_Item]) -> str | None:
    """The next mark that would bring the average to the number that stands nearest to the word."""
    if not tokens.has("average"):
        return None
    word = tokens.places("average")[-1]
    goal = min(marks, key=lambda mark: abs(mark.place - word))
    return f"{goal.value} * {len(marks)} - sum({'; '.join(mark.value for mark in marks if mark is not goal)})"


def _holds_a_circumstance(tokens: Tokens, items: list[_Item]) -> bool:
    """The number of "in 2026" or "for 3 students" is not one of the list."""
    return any(tokens.at(item.place - 1).kind in ("in", "for") for item in items)


def _goes_on_to_calculate(tokens: Tokens) -> bool:
    """A step after the list, which these rules would leave out."""
    return tokens.has("multiply", "divide", "subtract", "power", "factor") or any(
        len(tokens[place].text) > 1 and tokens.at(place + 1).kind == "number"
        for place in tokens.places("plus", "minus", "times", "divided")
    )


def _total(weights: list[_Item]) -> float:
    return sum(size(weight.value) for weight in weights if weight.unit == "percent")


def size(value: str) -> float:
    """For ordering only; what is not a plain number comes last."""
    return float(value) if re.fullmatch(r"-?\d*\.?\d+", value) else 0
