"""Whether a written number is the exact one, an honest rounding of it, or another number."""

from decimal import Decimal

from arbitre.checks.figure.types import Relation
from arbitre.text.types import FRACTION_STEP, Amount, Bound

_NEGLIGIBLE = Decimal("1e-40")
"""A division that does not end leaves a gap smaller than this."""
_ABOUT = Decimal("0.11")
_MORE_THAN = Decimal("0.25")
_CONVERSION = Decimal("0.09")
_ZEROS = Decimal("0.025")
"""These four are shares of the written number: how far off each way of rounding may be."""


def closeness(written: Amount, exact: Decimal, bound: Bound | None, *, source: Amount | None = None) -> Relation:
    """Return how `written` stands to `exact`, which is in its unit and was converted from `source`, if given."""
    number, gap = written.number, abs(written.number - exact)
    if gap <= _NEGLIGIBLE:
        return Relation.SAME
    if not number or _is_year(written) or (not bound and gap > abs(number)):
        return Relation.WRONG
    marked = _marked(written, exact, bound) if bound else None
    is_converted = source and source.unit and written.unit and source.unit.system != written.unit.system
    if marked is not None and not (marked == Relation.WRONG and is_converted and written.measures != "duration"):
        return marked
    share = gap / abs(number)
    nearest = 2 * gap < written.step or (2 * gap == written.step and share <= _ZEROS)
    nearest_with_zeros = share <= _ZEROS * (2 if abs(number) >= 1000 else 1) and 2 * gap < _power_of_ten(number)
    if source and source.unit and written.unit and source.unit.size != written.unit.size:
        if source.unit.name == "week" and number in (8, 15) and exact == number - 1:
            return Relation.DOUBTFUL  # French calls a week "8 jours" and a fortnight "15 jours".
        if share > _CONVERSION and not (nearest and written.step < 1):
            return Relation.WRONG
        if source.unit.system != written.unit.system and written.measures != "duration":
            return Relation.FITS if nearest or nearest_with_zeros or share <= _ZEROS else Relation.WRONG
    return Relation.DOUBTFUL if nearest or nearest_with_zeros else Relation.WRONG


def leeway(written: Amount) -> Decimal:
    """Return a gap past which nothing rounds to `written`, unless it has a bound. "8 jours" is the furthest off."""
    return max(written.step, abs(written.number) / 7, _NEGLIGIBLE)


def _marked(written: Amount, exact: Decimal, bound: Bound) -> Relation | None:
    """Return how a rounding with "about" or "over" stands to `exact`, or None to judge it as if it had no such word."""
    number = written.number
    if bound.vague:
        return Relation.FITS if number <= exact < 10 * number else None
    gap = abs(number - exact)
    share = gap / abs(number)
    if bound.side != "about" and (exact > number) != (bound.side == "min"):
        return Relation.WRONG if bound.strict and not bound.loose else None
    if _roundness(number) <= _roundness(exact) and written.step != FRACTION_STEP:
        return None
    if bound.side == "about":
        if share <= _ABOUT or 2 * gap <= min(_roundness(number), Decimal(1)):
            return Relation.FITS
        return Relation.DOUBTFUL if 2 * gap < _power_of_ten(number) and share < _MORE_THAN else None
    if bound.strict:
        if share <= _MORE_THAN or gap < 1:
            return Relation.FITS
        return Relation.DOUBTFUL if gap < _power_of_ten(number) else None
    return Relation.DOUBTFUL if share <= _ZEROS else None


def _is_year(amount: Amount) -> bool:
    return not amount.unit and amount.step == 1 and 1800 < amount.number < 2100 and amount.number != 2000


def _power_of_ten(number: Decimal) -> Decimal:
    """Return the place of the last digit that is not a zero: 100 for 1,200."""
    return Decimal(1).scaleb(int(number.normalize().as_tuple().exponent))


def _roundness(number: Decimal) -> Decimal:
    """Return `_power_of_ten`, times five if that digit is a 5, since 45 is rounder than 44."""
    return _power_of_ten(number) * (5 if number.normalize().as_tuple().digits[-1] == 5 else 1)
