"""Percentages: which one a number is of another, and what discounts, rises and VAT do to an amount."""

from typing import Literal

from arbitre import languages
from arbitre.assistant.planner.arithmetic import grouped
from arbitre.assistant.planner.averages import size
from arbitre.assistant.planner.question import LINKS, Words

Side = Literal["net", "gross"]

_ROLES = (
    {"vat": "vat"}
    | dict.fromkeys(("discount", "minus", "subtract", "remainder"), "-")
    | dict.fromkeys(("rise", "plus", "add"), "+")
)
_BREAKS = ("number", "and", "then", "pause")
_REACH = 6


def rates(words: Words) -> list[int]:
    """Return the places of the percentages."""
    return [place for place in words.places("number") if words[place].unit == "percent"]


def ratio(words: Words) -> str | None:
    """Return the percentage that is asked for, as in "18 out of 24 as a percentage" or "from 80 to 100, in %?"."""
    places = words.places("number")
    is_asked = words.has("percentage") or any(words[place].unit == "percent" for place in words.places("unit"))
    if not is_asked or len(places) != 2 or rates(words):
        return None
    first, second = (words[place].value for place in places)
    goes_from_to = (words.at(places[0] - 1).kind, words.at(places[1] - 1).kind) == ("of", "at")
    if goes_from_to or words.has("rise", "discount", "change", "instead_of", "from", "saving"):
        old, new = (second, first) if words.before(places[1]).kind == "instead_of" else (first, second)
        is_drop = words.has("discount", "saving") and size(new) < size(old)
        return f"({old} - {new}) / {old} * 100" if is_drop else f"({new} - {old}) / {old} * 100"
    is_whole = [words.before(place, ("small",)).kind in ("of", "over", "divided", "between") for place in places]
    first_is_whole = is_whole[0] if is_whole[0] != is_whole[1] else size(first) > size(second)
    return f"{second} / {first} * 100" if first_is_whole else f"{first} / {second} * 100"


def applied(amount: str, words: Words, language: str, price: int | Side) -> str | None:
    """Return `amount` after each percentage of the question, or None if one of them has no clear role.

    `price` is where the amount stands in the question or, for one from a catalogue, its side of the tax.
    """
    steps = _steps(words, language, is_listed=isinstance(price, str))
    if sum(role == "part" for role, _ in steps) > 1:
        return None
    for number, (role, rate) in enumerate(steps, 1):
        wants_step = number == len(steps) and asks_for_the_step(words)
        if role == "vat" and isinstance(price, str) and not wants_step and side_asked(words) == price:
            continue
        if not rate:
            return None
        if role == "vat" and (price == "gross" if isinstance(price, str) else _removes_vat(words, price, wants_step)):
            amount = f"{grouped(amount)} / (1 + {rate}%)" + f" * {rate}%" * wants_step
        elif role == "part":
            amount = f"{grouped(amount)} {'/' if _asks_for_the_whole(words) else '*'} {rate}%"
        elif wants_step:
            amount = f"{grouped(amount)} * {rate}%"
        elif role != "vat" and _asks_for_the_original(words):
            amount = f"{grouped(amount)} / (1 {role} {rate}%)"
        else:
            amount = f"{amount} {'-' if role == '-' else '+'} {rate}%"
    return amount


def side_asked(words: Words) -> Side | None:
    """Return the side of the tax that a catalogue's price is wanted on, or None if both or neither is named."""
    if words.has("net") == words.has("gross") and (words.has("net") or not words.has("vat")):
        return None
    return "net" if words.has("net") or _takes_vat_off(words) else "gross"


def gives_vat(words: Words) -> bool:
    """Return whether the question gives a rate of VAT."""
    given = {words[place].value for place in rates(words)}
    return any(role == "vat" and rate in given for role, rate in _steps(words, languages.DEFAULT, is_listed=True))


def assumes_vat(words: Words, language: str, *, is_listed: bool) -> bool:
    """Return whether the language's usual rate stands in for one that the question does not give."""
    return len(steps := _steps(words, language, is_listed=is_listed)) > len(rates(words)) and bool(steps[-1][1])


def _steps(words: Words, language: str, *, is_listed: bool) -> list[tuple[str, str]]:
    """Return the role and the rate of each percentage. The rate is empty for VAT that is called for and not known."""
    steps: list[tuple[str, str]] = []
    converts = words.has("net") and words.has("gross")
    for place in rates(words):
        fallback = "vat" if converts or words.has("vat") else steps[-1][0] if steps else _only_role(words)
        steps.append((_role(words, place) or fallback, words[place].value))
    has_side = words.has("net", "gross") if is_listed else _asks_for_a_side(words)
    if all(role != "vat" for role, _ in steps) and (converts or words.has("vat") or has_side):
        if steps and steps[-1][0] == "part":
            return [*steps[:-1], ("vat", steps[-1][1])]
        return [*steps, ("vat", languages.load(language, "planner").get("usual_vat", ""))]
    follows_side = any(words.before(place).kind in ("net", "gross") for place in rates(words))
    if follows_side and steps[-1][0] == "part":
        return [("vat", "")]  # In "£200 without VAT at 20 %", nothing tells whether to add the tax or to take it off.
    return steps


def _only_role(words: Words) -> str:
    """Return the one role that the question names, however far from its percentage, as in "increase 1,500 by 4 %"."""
    roles = {_ROLES[words[place].kind] for place in words.places("discount", "rise", "remainder")}
    return roles.pop() if len(roles) == 1 else "part"


def _role(words: Words, place: int) -> str | None:
    """Return the role that the nearest word of its clause gives a percentage. VAT wins, as in "plus 20 % VAT"."""
    found = []
    for step in (1, -1):
        for distance in range(1, _REACH):
            kind = words.at(place + step * distance).kind
            opens_next = kind in ("plus", "minus", "add", "with") and Words(words[place + distance :]).has("number")
            if kind in _BREAKS or (step == 1 and opens_next):
                break
            if kind in _ROLES:
                found.append((kind != "vat", distance, _ROLES[kind]))
            if step == -1 and kind in ("plus", "minus", "with"):
                break
    return min(found)[2] if found else None


def _asks_for_a_side(words: Words) -> bool:
    """Return whether HT or TTC is named as what is wanted, rather than as what an amount is."""
    return any(not _describes(words, place) for place in words.places("net", "gross"))


def _describes(words: Words, side: int) -> bool:
    """Return whether HT or TTC stands beside an amount, and so says what that amount is."""
    follows = words.before(side, ("open", "per", "is"))
    leads = words.at(side + 1).kind in ("is", "number") and words.after(side).kind == "number"
    return (follows.kind == "number" and follows.unit != "percent") or (leads and words.after(side).unit != "percent")


def _removes_vat(words: Words, price: int, wants_step: bool) -> bool:
    """Return whether the amount at `price` holds the tax, which is then to be taken out of it."""
    sides = words.places("net", "gross")
    if words.has("net") and words.has("gross"):
        nearest = min(sides, key=lambda side: (not _describes(words, side), abs(side - price), side < price))
        return words[nearest].kind == "gross"
    if words.has("net"):
        return _asks_for_a_side(words)
    return _takes_vat_off(words) or (words.has("gross") and wants_step)


def _takes_vat_off(words: Words) -> bool:
    return any(words.after(place, (*LINKS, "number")).kind == "vat" for place in words.places("subtract", "minus"))


def asks_for_the_step(words: Words) -> bool:
    """Return whether the VAT or the discount itself is wanted, and not the price that it leads to."""
    if words.has("saving"):
        return True
    for place in words.places("vat", "discount", "rise"):
        if words.before(place).kind in ("amount", "compute") or words.at(place + 1).kind == "amount":
            return True
        is_levied = words[place].kind == "vat" and words.after(place, (*LINKS, "number")).kind == "over"
        if is_levied and not words.has("add", "sum", "with", "plus") and not _asks_for_a_side(words):
            return True
    return False


def _asks_for_the_whole(words: Words) -> bool:
    """Return whether the amount is a part and the whole is wanted, as in "36 is 15 % of what?"."""
    return any((words.at(place + 1).kind, words.at(place + 2).kind) == ("of", "compute") for place in rates(words))


def _asks_for_the_original(words: Words) -> bool:
    return any(words.after(place).kind != "number" for place in words.places("original"))
