"""One fact over another of its kind: a saving as a percentage, how many meals a gift pays for."""

from collections.abc import Iterator
from itertools import permutations

from arbitre.checks.figure.setting import Setting
from arbitre.checks.figure.terms import Term
from arbitre.reading.figures import Amount, Figure

_DIMENSIONS = ("money", "count", "duration", "mass", "volume", "length", "area", "data")


def ratios(figure: Figure, amount: Amount, setting: Setting) -> Iterator[Term]:
    if amount.measures == "share":
        yield from _shares(figure, setting)
    elif figure.nouns:
        yield from _counts(figure, setting)
    elif amount.unit and amount.measures in ("duration", "stay"):
        yield from _periods_paid(amount, setting)


def _shares(figure: Figure, setting: Setting) -> Iterator[Term]:
    prices = setting.terms_of("money")
    products = (product for price in prices for product in setting.products(price, figure))
    wholes = (
        *prices,
        *(one for one in products if one.facts[0] in setting.cited_anywhere or setting.in_play(one.facts[0])),
    )
    for whole in wholes if "difference" in setting.cues or figure.amounts[-1].number < 0 else ():
        for other in prices:
            if whole.value > other.value:
                yield whole.minus(other).share_of(whole)
            elif "rise" in setting.cues:
                yield other.minus(whole).share_of(whole)
    for measures in _DIMENSIONS:
        for part, whole in permutations(_in_play(measures, setting), 2):
            if part.value < whole.value:
                yield part.share_of(whole)._replace(assumed="link" not in setting.cues)
                if "difference" in setting.cues:
                    yield whole.minus(part).share_of(whole)


def _counts(figure: Figure, setting: Setting) -> Iterator[Term]:
    """How many times a thing's price or size goes into an amount that the text speaks of."""
    for measures in _DIMENSIONS:
        for whole, each in permutations(setting.terms_of(measures), 2):
            fact = each.facts[0]
            is_of_one = figure.nouns & (fact.per if measures == "count" else fact.per | fact.near)
            is_multiple = "@time" in figure.nouns and "difference" in setting.cues and setting.in_play(fact)
            if (is_of_one or is_multiple) and setting.in_play(whole.facts[0]) and whole.facts[0] not in fact.series:
                yield whole.share_of(each)


def _periods_paid(amount: Amount, setting: Setting) -> Iterator[Term]:
    """A price counted in months of the monthly one and, of a yearly price, the months that are left free."""
    for whole, rate in permutations(setting.terms_of("money"), 2):
        if amount.unit and rate.period == f"@{amount.unit.name}" and setting.in_play(whole.facts[0]):
            paid = whole.share_of(rate)
            yield paid._replace(value=paid.value * amount.unit.size)
            if (whole.period, rate.period) == ("@year", "@month"):
                yield Term((12 - paid.value) * amount.unit.size, f"12 − {paid.formula}", paid.facts)


def _in_play(measures: str, setting: Setting) -> list[Term]:
    return [term for term in setting.terms_of(measures) if setting.in_play(term.facts[0])]
