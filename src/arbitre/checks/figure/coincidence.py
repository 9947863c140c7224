"""Arithmetic that no word of the text calls for, and that gives the figure all the same.

Wording is endless, so a missing cue proves little. But with enough operations any number can be reached, so a match
counts only if few of the numbers around it would have matched too. It earns a warning, never a pass.
"""

from collections.abc import Iterator
from decimal import Decimal
from itertools import combinations, islice, permutations, product

from arbitre.checks.figure.formula import Formula, periods_in
from arbitre.checks.figure.operands import Operands
from arbitre.checks.figure.operations import opening_hours
from arbitre.checks.figure.rounding import grain
from arbitre.checks.figure.subjects import rivals
from arbitre.checks.figure.types import Match, Relation
from arbitre.text.lexicon import group
from arbitre.text.qualifiers import PERIODS
from arbitre.text.types import ONE, Amount, Figure

_MOST_CHANCE = Decimal("0.3")
"""Of the equally round numbers from half the figure to twice it, the search may reach at most this share."""
_LIKE_SIZE = 3
_MOST_FORMULAS = 6
_DIVISIBLE = ("money", "count", "duration", "mass", "volume", "length")
_MEASURES = (*_DIVISIBLE, "share", "stay", "area", "energy", "data", "power")


def coincidence(figure: Figure, operands: Operands) -> Match | None:
    """Return a doubtful match if some formula gives the figure exactly and few of its neighbours."""
    amount = figure.amounts[0]
    if amount.measures not in _MEASURES or amount.base <= 0:
        return None
    is_limit = figure.edge or (figure.bound and figure.bound.side != "about" and amount.measures == "count")
    if is_limit and amount.measures != "money":
        return None  # A limit such as an age is chosen, so arithmetic cannot explain it.
    size = amount.unit.size if amount.unit else 1
    step, low, high = grain(amount) * size, amount.base / 2, amount.base * 2
    displaced = _displaced(figure, operands)
    reached: set[Decimal] = set()
    for formulas in islice(_searches(figure, amount, operands), 1 if displaced else None):
        near = [one for one in formulas if low <= one.value <= high and _is_sound(one, figure, operands)]
        reached.update(formula.value for formula in near if not formula.value % step)
        if (len(reached) - 1) * step > _MOST_CHANCE * (high - low):
            return None
        if found := [one for one in near if one.value == amount.base and _explains(one, figure, displaced)]:
            best = min(found, key=lambda formula: len(formula.formula))
            return Match(Relation.DOUBTFUL, best.facts, "assumed", best.formula, best.supposed)
    return None


def _displaced(figure: Figure, operands: Operands) -> Figure | None:
    """Return a similar fact that the text leaves out and whose place the figure takes, as a changed value would."""
    for fact in rivals(figure, operands.index)[:1]:
        is_alike = fact.per == figure.per and figure.near & fact.near and fact.amounts
        if is_alike and fact not in operands.cited_anywhere:
            return fact if 1 / _LIKE_SIZE < fact.amounts[0].base / figure.amounts[0].base < _LIKE_SIZE else None
    return None


def _explains(formula: Formula, figure: Figure, displaced: Figure | None) -> bool:
    """Return whether the formula uses the displaced fact, if any, and does not start from the figure's own number."""
    if figure.measures != "share" and _number(figure) in map(_number, formula.facts):
        return False
    if "clock" in figure.kinds and any("clock" in fact.kinds and not fact.edge for fact in formula.facts[:1]):
        return False  # Times of day do not add up.
    return not displaced or (displaced in formula.facts and not displaced.bound)


def _is_sound(formula: Formula, figure: Figure, operands: Operands) -> bool:
    """Return whether the formula uses each fact once, keeps tax basis and period, and divides only with reason."""
    is_price = figure.measures == "money" and "difference" not in operands.cues
    is_ratio = figure.measures in ("count", "share")
    if "÷" in formula.formula and not (figure.per or "share" in operands.cues or is_price or is_ratio):
        return False
    period = figure.per & PERIODS
    ranges = [fact.series[0] if fact.edge and "clock" not in fact.kinds else fact for fact in formula.facts]
    if len(set(ranges)) < len(ranges):
        return False
    if period and formula.period and formula.period not in period:
        return False
    if figure.measures == "count" and not _counts_alike(formula, figure, operands):
        return False
    return not formula.tax or figure.basis.get("tax", formula.tax) == formula.tax


def _counts_alike(formula: Formula, figure: Figure, operands: Operands) -> bool:
    """Return whether the formula counts what the figure counts: 3 reds and 3 whites are 6 bottles, not 6 badges."""
    is_general = figure.nouns & group("general") and figure.nouns.isdisjoint(operands.index.by_noun)
    in_one_sentence = len({fact.sentence for fact in formula.facts}) == 1
    if is_general and in_one_sentence and formula.value == sum(map(_number, formula.facts)):
        return True
    is_named = not figure.surely_counts or any(figure.nouns & (fact.near | fact.wide) for fact in formula.facts)
    return is_named and not formula.adds_unlike(figure)


def _number(fact: Figure) -> Decimal:
    return fact.amounts[0].number if fact.amounts else Decimal(0)


def _searches(figure: Figure, amount: Amount, operands: Operands) -> Iterator[list[Formula]]:
    """Yield ever wider searches: one operation on the facts that the text speaks of, one on any facts, then two."""
    if amount.measures == "share":
        yield list(_shares(operands))
        return
    if figure.surely_counts:
        pairs = (pair for kind in _DIVISIBLE for pair in permutations(operands.formulas_of(kind), 2))
        yield [whole.share_of(each) for whole, each in pairs]
    singles = operands.formulas_for(amount) + (opening_hours(operands) if amount.measures == "duration" else [])
    # Anything may have a price, but a length times a duration is no length.
    is_rate = amount.measures == "money" or any(single.period for single in singles)
    usable = ((other, formula) for other, formula in operands.quantities if not (other.edge and "clock" in other.kinds))
    factors = [formula for other, formula in usable if is_rate or other.measures == "count"]
    rates = operands.formulas_of("share")

    def in_play(formulas: list[Formula]) -> list[Formula]:
        return [formula for formula in formulas if all(map(operands.in_play, formula.facts))][:_MOST_FORMULAS]

    spoken = in_play(singles), in_play(factors), in_play(rates)
    firsts = list(_steps(figure, *spoken))
    yield firsts
    yield list(_steps(figure, singles, factors, rates))
    yield [formula for first in firsts for formula in _further(figure, first, *spoken)]
    if amount.measures == "money" and len(singles) <= _MOST_FORMULAS:
        yield [one for first in firsts for one in _further(figure, first, singles, factors[:_MOST_FORMULAS], rates)]


def _shares(operands: Operands) -> Iterator[Formula]:
    """Yield what is left of each share, and each price as a share of another."""
    yield from (Formula(ONE, "100 %").minus(rate) for rate in operands.formulas_of("share"))
    for part, whole in permutations(operands.formulas_of("money"), 2):
        if part.value < whole.value and part.facts[0].sentence == whole.facts[0].sentence:
            yield from (part.share_of(whole), whole.minus(part).share_of(whole))


def _steps(figure: Figure, singles: list[Formula], factors: list[Formula], rates: list[Formula]) -> Iterator[Formula]:
    yield from (one.plus(other) for one, other in combinations(singles, 2))
    yield from (one.minus(other) for one, other in permutations(singles, 2))
    for single in singles:
        yield from _further(figure, single, [], factors, rates)


def _further(
    figure: Figure, formula: Formula, singles: list[Formula], factors: list[Formula], rates: list[Formula]
) -> Iterator[Formula]:
    """Yield each result of one more operation on `formula`."""
    for single in singles:
        yield from (formula.plus(single), formula.minus(single), single.minus(formula))
    for factor in factors:
        yield from (one._replace(period=None) for one in (formula.times(factor), formula.over(factor)))
    for rate, sign in product(rates, "+−"):
        yield formula.changed_by(rate, sign)
    yield from map(formula.times, rates)
    target = min(figure.per & PERIODS, default="@year")
    if longer := periods_in(target, formula.period):
        yield formula.times(longer._replace(period=target))
    elif shorter := periods_in(formula.period, target):
        yield formula.over(shorter._replace(period=target))
