"""The number that a figure should read, given new facts."""

from collections.abc import Callable
from decimal import ROUND_HALF_UP, Decimal

from arbitre.checks.figure.compare import in_unit
from arbitre.checks.figure.formula import Formula
from arbitre.text.types import Amount, Figure

_CENT = Decimal("0.01")
_NEGLIGIBLE = Decimal("1e-20")
"""A division that does not end leaves a gap smaller than this."""


def is_exact(figure: Figure, fact: Figure) -> bool:
    """Return whether a figure gives a fact with no rounding."""
    pairs = ((amount, stated) for amount in figure.amounts for stated in fact.amounts)
    return bool(figure.dates) or any(abs(_as(stated, amount) - amount.number) < _NEGLIGIBLE for amount, stated in pairs)


def restated(figure: Figure, fact: Figure, new: Figure) -> tuple[Amount, Decimal] | None:
    """Return the reading of a figure that gave `fact`, and the number that gives `new` in the same unit."""
    pairs = [(amount, stated) for amount in figure.amounts for stated in fact.amounts]
    if not pairs or fact.is_hour:
        return None
    amount, stated = min(pairs, key=lambda pair: abs(_as(pair[1], pair[0]) - pair[0].number))
    now = _nearest(stated, new)
    if not now or (not amount.unit and now.unit != stated.unit):
        return None
    return amount, _rounded(_as(now, amount), amount, _as(stated, amount))


def derived_again(
    figure: Figure, formula: Formula, successor: Callable[[Figure], Figure | None]
) -> tuple[Amount, Decimal] | None:
    """Return the reading of a figure that a formula gave, and the number that the formula now gives."""
    value = _value(formula, successor)
    if value is None or value <= 0:
        return None
    amount = min(figure.amounts, key=lambda one: abs(in_unit(Amount(formula.value), one) - one.number))
    was, now = (in_unit(Amount(one), amount) for one in (formula.value, value))
    if abs(was - now) < _NEGLIGIBLE:
        return amount, amount.number
    if amount.measures == "money" and not figure.bound:
        return amount, now.quantize(_CENT, ROUND_HALF_UP)
    return amount, _to_step(now, amount.step) if amount.measures == "share" else _rounded(now, amount, was)


def _value(formula: Formula, successor: Callable[[Figure], Figure | None]) -> Decimal | None:
    if formula.last_step:
        operation, left, right = formula.last_step
        one, other, was = _value(left, successor), _value(right, successor), operation(left.value, right.value)
        # A result may have been put in another unit afterwards.
        return operation(one, other) * formula.value / was if one and other and was else None
    value = formula.value
    for fact in formula.facts:
        new = successor(fact)
        if new and new.values == fact.values:
            continue
        now = _nearest(fact.amounts[0], new) if new and fact.amounts and not fact.is_hour else None
        if not now or formula.facts[1:] or not (base := fact.amounts[0].base):
            return None
        value = 1 + now.base if fact.measures == "share" and value == 1 + base else value * now.base / base
    return value


def _as(stated: Amount, model: Amount) -> Decimal:
    if stated.unit and stated.measures == model.measures:
        return in_unit(stated, model)
    is_fraction = model.measures == "share" and not stated.unit and abs(stated.number) < 1
    return stated.number * (100 if is_fraction else 1)


def _nearest(old: Amount, new: Figure) -> Amount | None:
    """Return the reading of `new` that is most like `old`: after 1.5 kg, "1.250" is not 1,250 kg."""
    alike = [one for one in new.amounts if one.measures == old.measures]

    def distance(one: Amount) -> tuple[bool, Decimal]:
        small, large = sorted((abs(one.base), abs(old.base)))
        return one.number * old.number < 0, -small / (large or 1)

    return min(alike, key=distance, default=None)


def _rounded(exact: Decimal, written: Amount, was: Decimal) -> Decimal:
    """Return the number in full if the old one was, and otherwise to the precision of the old one."""
    if abs(was - written.number) < _NEGLIGIBLE:
        return exact.quantize(_NEGLIGIBLE).normalize()
    return _to_step(exact, written.step)


def _to_step(number: Decimal, step: Decimal) -> Decimal:
    return (number / step).quantize(Decimal(1), ROUND_HALF_UP) * step
