"""Percentages: which one a number is of another, and what discounts, rises and VAT do to an amount."""

from typing import Literal

from arbitre import languages
from arbitre.assistant.planner.arithmetic import grouped
from arbitre.assistant.planner.averages import size
from arbitre.assistant.planner.tokens import LINKS, Tokens

Side = Literal["net", "gross"]

_ROLES = (
    {"vat": "vat"}
    | dict.fromkeys(("discount", "minus", "subtract", "remainder"), "-")
    | dict.fromkeys(("rise", "plus", "add"), "+")
)
_BREAKS = ("number", "and", "then", "pause")
_REACH = 6


def rates(tokens: Tokens) -> list[int]:
    """Where the percentages stand."""
    return [place for place in tokens.places("number") if tokens[place].unit == "percent"]


def ratio(tokens: Tokens) -> str | None:
    """For "18 out of 24 as a percentage" and "from 80 to 100, what is the rise in %?"."""
    places = tokens.places("number")
    is_asked = tokens.has("percentage") or any(tokens[place].unit == "percent" for place in tokens.places("unit"))
    if not is_asked or len(places) != 2 or rates(tokens):
        return None
    first, second = (tokens[place].value for place in places)
    if tokens.has("rise", "discount", "change", "instead_of", "from", "saving") or _goes_from_to(tokens, places):
        old, new = (second, first) if tokens.before(places[1]).kind == "instead_of" else (first, second)
        is_drop = tokens.has("discount", "saving") and size(new) < size(old)
        return f"({old} - {new}) / {old} * 100" if is_drop else f"({new} - {old}) / {old} * 100"
    is_whole = [tokens.before(place, ("small",)).kind in ("of", "over", "divided", "between") for place in places]
    first_is_whole = is_whole[0] if is_whole[0] != is_whole[1] else size(first) > size(second)
    return f"{second} / {first} * 100" if first_is_whole else f"{first} / {second} * 100"


def _goes_from_to(tokens: Tokens, places: list[int]) -> bool:
    return (tokens.at(places[0] - 1).kind, tokens.at(places[1] - 1).kind) == ("of", "at")


def applied(amount: str, tokens: Tokens, language: str, price: int | Side) -> str | None:
    """`amount` after each percentage of the question; None if one of them has no clear role.

    `price` is where the amount stands in the question or, for one from a catalogue, its side of the tax.
    """
    steps = _steps(tokens, language, is_listed=isinstance(price, str))
    if sum(role == "part" for role, _ in steps) > 1:
        return None
    for number, (role, rate) in enumerate(steps, 1):
        wants_step = number == len(steps) and _asks_for_the_step(tokens)
        if role == "vat" and isinstance(price, str) and not wants_step and side_asked(tokens) == price:
            continue
        if not rate:
            return None
        if role == "vat" and (price == "gross" if isinstance(price, str) else _removes_vat(tokens, price, wants_step)):
            amount = f"{grouped(amount)} / (1 + {rate}%)" + f" * {rate}%" * wants_step
        elif role == "part":
            amount = f"{grouped(amount)} {'/' if _asks_for_the_whole(tokens) else '*'} {rate}%"
        elif wants_step:
            amount = f"{grouped(amount)} * {rate}%"
        elif role != "vat" and _asks_for_the_original(tokens):
            amount = f"{grouped(amount)} / (1 {role} {rate}%)"
        else:
            amount = f"{amount} {'-' if role == '-' else '+'} {rate}%"
    return amount


def side_asked(tokens: Tokens) -> Side | None:
    """The side of the tax that a catalogue's price is wanted on; None if the question names both, or no tax."""
    if tokens.has("net") == tokens.has("gross") and (tokens.has("net") or not tokens.has("vat")):
        return None
    return "net" if tokens.has("net") or _takes_vat_off(tokens) else "gross"


def _steps(tokens: Tokens, language: str, *, is_listed: bool) -> list[tuple[str, str]]:
    """The role and the rate of each percentage. VAT may be called for with no known rate."""
    steps: list[tuple[str, str]] = []
    converts = tokens.has("net") and tokens.has("gross")
    for place in rates(tokens):
        fallback = "vat" if converts or tokens.has("vat") else steps[-1][0] if steps else _only_role(tokens)
        steps.append((_role(tokens, place) or fallback, tokens[place].value))
    has_side = tokens.has("net", "gross") if is_listed else _asks_for_a_side(tokens)
    if all(role != "vat" for role, _ in steps) and (converts or tokens.has("vat") or has_side):
        if steps and steps[-1][0] == "part":
            return [*steps[:-1], ("vat", steps[-1][1])]
        return [*steps, ("vat", languages.load(language, "planner").get("usual_vat", ""))]
    return steps


def _only_role(tokens: Tokens) -> str:
    """As in "increase 1,500 by 4 %", where the word stands far from its percentage."""
    roles = {_ROLES[tokens[place].kind] for place in tokens.places("discount", "rise", "remainder")}
    return roles.pop() if len(roles) == 1 else "part"


def _role(tokens: Tokens, place: int) -> str | None:
    """From the nearest word of its clause that tells; "plus 20 % VAT" is VAT before it is a rise."""
    found = []
    for step in (1, -1):
        for distance in range(1, _REACH):
            kind = tokens.at(place + step * distance).kind
            opens_next = kind in ("plus", "minus", "add", "with") and Tokens(tokens[place + distance :]).has("number")
            if kind in _BREAKS or (step == 1 and opens_next):
                break
            if kind in _ROLES:
                found.append((kind != "vat", distance, _ROLES[kind]))
            if step == -1 and kind in ("plus", "minus", "with"):
                break
    return min(found)[2] if found else None


def _asks_for_a_side(tokens: Tokens) -> bool:
    """HT or TTC is named, and not as what an amount is."""
    return any(not _describes(tokens, place) for place in tokens.places("net", "gross"))


def _describes(tokens: Tokens, side: int) -> bool:
    follows = tokens.before(side, ("open", "per", "is"))
    leads = tokens.at(side + 1).kind in ("is", "number") and tokens.after(side).kind == "number"
    return (follows.kind == "number" and follows.unit != "percent") or (leads and tokens.after(side).unit != "percent")


def _removes_vat(tokens: Tokens, price: int, wants_step: bool) -> bool:
    sides = tokens.places("net", "gross")
    if tokens.has("net") and tokens.has("gross"):
        nearest = min(sides, key=lambda side: (not _describes(tokens, side), abs(side - price), side < price))
        return tokens[nearest].kind == "gross"
    if tokens.has("net"):
        return _asks_for_a_side(tokens)
    return _takes_vat_off(tokens) or (tokens.has("gross") and wants_step)


def _takes_vat_off(tokens: Tokens) -> bool:
    return any(tokens.after(place, (*LINKS, "number")).kind == "vat" for place in tokens.places("subtract", "minus"))


def _asks_for_the_step(tokens: Tokens) -> bool:
    """The VAT or the discount itself, and not the price that it leads to."""
    if tokens.has("saving"):
        return True
    for place in tokens.places("vat", "discount", "rise"):
        is_named = tokens.before(place).kind in ("amount", "compute") or tokens.at(place + 1).kind == "amount"
        if is_named and not (tokens.after(place).unit == "percent" and tokens.before(place).kind == "compute"):
            return True
        is_levied = tokens[place].kind == "vat" and tokens.after(place, (*LINKS, "number")).kind == "over"
        if is_levied and not tokens.has("add", "sum", "with", "plus") and not _asks_for_a_side(tokens):
            return True
    return False


def _asks_for_the_whole(tokens: Tokens) -> bool:
    """As in "36 is 15 % of what?"."""
    return any((tokens.at(place + 1).kind, tokens.at(place + 2).kind) == ("of", "compute") for place in rates(tokens))


def _asks_for_the_original(tokens: Tokens) -> bool:
    return any(tokens.after(place).kind != "number" for place in tokens.places("original"))
