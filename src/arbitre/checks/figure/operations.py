"""Formulas for spans (opening hours, a stay, an age, an area) and for ratios (a share, how many fit in a total)."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import permutations

from arbitre.checks.figure.dates import between
from arbitre.checks.figure.formula import Formula
from arbitre.checks.figure.operands import Operands
from arbitre.text.dates import COMMON_YEAR, HOUR, as_day
from arbitre.text.lexicon import units
from arbitre.text.types import ONE, Amount, Date, Figure

_DAY = 24 * HOUR
_DIMENSIONS = ("money", "count", "duration", "mass", "volume", "length", "area", "data")
PRESENT = range(2025, 2029)
"""A verdict may not depend on the clock, so an age counted from a year is only plausible: worth a warning."""


def spans(figure: Figure, amount: Amount, operands: Operands) -> Iterator[Formula]:
    if amount.measures == "area":
        yield from _areas(operands)
    elif amount.measures == "clock":
        yield from _ends(figure, operands)
    elif amount.measures == "all_days":
        yield from (formula._replace(value=ONE) for formula in _open_days(operands) if formula.value == 7 * _DAY)
    elif amount.unit and amount.unit.name in ("year", "decade", "century"):
        yield from _ages(operands)
    elif amount.measures in ("duration", "stay"):
        if "@week" in figure.per:
            yield from _open_days(operands)
        yield from _lengths(amount, operands)
        yield from _gaps(operands)
        yield from _working_weeks(amount, operands)
        yield from _days_and_nights(amount, operands)
    elif not amount.unit and not figure.surely_counts and amount.number > 1000:
        yield from _founding_years(operands)


def opening_hours(operands: Operands) -> list[Formula]:
    """Return the length of each range of times."""
    return [formula for formula in _lengths(Amount(ONE, units()["hour"]), operands) if formula.facts[0].amounts]


def _ends(figure: Figure, operands: Operands) -> Iterator[Formula]:
    """Yield end times: a start time that the text cites, plus a duration."""
    lengths = [one for one in operands.formulas_of("duration") if not one.facts[0].edge and not one.period]
    for start in operands.formulas_of("clock"):
        if not start.facts[0].edge and start.facts[0] in operands.cited_anywhere:
            is_end = figure.edge == "max" or "@end" in figure.near | figure.wide
            yield from (start.plus(length)._replace(assumed=not is_end) for length in lengths)


def _areas(operands: Operands) -> Iterator[Formula]:
    sides = {formula.facts[0]: formula for formula in operands.formulas_of("length")}
    for fact, formula in sides.items():
        if fact.series and fact is fact.series[0] and not fact.edge and fact.series[1] in sides:
            yield formula.times(sides[fact.series[1]])


def _ages(operands: Operands) -> Iterator[Formula]:
    years = [(fact, fact.amounts[0].number) for fact in operands.facts("count") if not fact.surely_counts]
    years += [(fact, Decimal(fact.dates[0].year or 0)) for fact in operands.facts("date")]
    for fact, year in years:
        if 1000 < year < PRESENT[0]:
            for now in PRESENT:
                written = f"{now} − {operands.as_formula(fact, year).formula}"
                yield Formula((now - year) * units()["year"].size, written, (fact,), assumed=True)


def _founding_years(operands: Operands) -> Iterator[Formula]:
    for age in operands.formulas_of("duration"):
        years = age.value / units()["year"].size
        if years > 4 and age.facts[0].near & {"@experience", "@founding"}:
            for now in PRESENT:
                yield age._replace(value=now - years, formula=f"{now} − {age.formula}", assumed=True)


def _days_and_nights(amount: Amount, operands: Operands) -> Iterator[Formula]:
    """Yield the days of a stay from its nights, or the reverse: three nights are four days."""
    if amount.measures == "stay":
        for days in operands.formulas_of("duration"):
            yield days._replace(value=days.value / _DAY - 1, formula=f"{days.formula} − 1", assumed=True)
    else:
        for nights in operands.formulas_of("stay"):
            yield nights._replace(value=(nights.value + 1) * _DAY, formula=f"{nights.formula} + 1", assumed=True)


def _working_weeks(amount: Amount, operands: Operands) -> Iterator[Formula]:
    """Yield holiday or working days as weeks of five days, or the reverse."""
    for formula in operands.formulas_of("duration"):
        fact = formula.facts[0]
        if amount.unit != fact.amounts[0].unit and ("@holiday" in fact.near or fact.basis.get("days") == "working"):
            yield formula._replace(value=formula.value * 7 / 5, formula=f"{formula.formula} ÷ 5", assumed=True)
            yield formula._replace(value=formula.value * 5 / 7, formula=f"{formula.formula} × 5", assumed=True)


def _open_days(operands: Operands) -> Iterator[Formula]:
    """Yield how many weekdays the brief names as open, or does not name as closed."""
    facts = operands.facts("weekday")
    days: dict[bool, set[Date]] = {False: set(), True: set()}
    for fact in facts:
        is_range = fact.edge == "min" and fact.series[1].dates
        days[fact.negated].update(between(fact.dates[0], fact.series[1].dates[0]) if is_range else fact.dates)
    if facts:
        count = len({day.weekday for day in days[False] - days[True]}) or 7 - len(days[True])
        written = ", ".join(operands.as_formula(fact, ONE).formula for fact in facts)
        yield Formula(Decimal(count * _DAY), written, tuple(facts[:3]))


def _gaps(operands: Operands) -> Iterator[Formula]:
    """Yield the time between two times of one sentence, as from the doors' opening to the start of the show."""
    times = [one for one in operands.formulas_of("clock") if operands.in_play(one.facts[0]) or not one.facts[0].edge]
    for early, late in permutations(times, 2):
        if operands.in_play(early.facts[0]) and early.facts[0].sentence == late.facts[0].sentence:
            yield late.minus(early)._replace(assumed=True)


def _lengths(amount: Amount, operands: Operands) -> Iterator[Formula]:
    for measures in ("clock", "date"):
        for first in operands.facts(measures):
            if first.edge == "min" and measures in (last := first.series[1]).kinds:
                written = f"{operands.as_formula(first, ONE).formula} → {operands.as_formula(last, ONE).formula}"
                yield from (Formula(value, written, (first, last)) for value in _between(first, last, measures, amount))


def _between(first: Figure, last: Figure, measures: str, amount: Amount) -> Iterator[Decimal]:
    if measures == "clock":
        starts, ends = ([one.base for one in end.amounts if one.measures == "clock"] for end in (first, last))
        if amount.measures == "duration":
            yield min((end - start + _DAY) % _DAY for start in starts for end in ends)
    elif amount.unit and amount.unit.name == "month":
        months = {date.month for date in between(first.dates[0], last.dates[0])}
        yield from (amount.unit.size * count for count in (len(months), len(months) - 1))
    else:
        early, late = (as_day(one.dates[0]._replace(year=one.dates[0].year or COMMON_YEAR)) for one in (first, last))
        nights = (late - early).days if early and late else 0
        if amount.measures == "stay":
            yield Decimal(nights)
        elif nights:
            yield Decimal((nights + 1) * _DAY)
            yield Decimal(nights * _DAY if nights % 7 == 0 else 0)


def ratios(figure: Figure, amount: Amount, operands: Operands) -> Iterator[Formula]:
    if amount.measures == "share":
        yield from _shares(figure, operands)
    elif figure.nouns:
        yield from _counts(figure, operands)
    elif amount.unit and amount.measures in ("duration", "stay"):
        yield from _periods_paid(amount, operands)


def _shares(figure: Figure, operands: Operands) -> Iterator[Formula]:
    if "difference" in operands.cues or figure.amounts[-1].number < 0:
        prices = operands.formulas_of("money")
        products = (product for price in prices for product in operands.products(price, figure))
        spoken = [one for one in products if one.facts[0] in operands.cited_anywhere or operands.in_play(one.facts[0])]
        for whole in prices + spoken:
            for other in prices:
                if whole.value > other.value:
                    yield whole.minus(other).share_of(whole)
                elif "rise" in operands.cues:
                    yield other.minus(whole).share_of(whole)
    for measures in _DIMENSIONS:
        spoken = [one for one in operands.formulas_of(measures) if operands.in_play(one.facts[0])]
        for part, whole in permutations(spoken, 2):
            if part.value < whole.value:
                yield part.share_of(whole)._replace(assumed="link" not in operands.cues)
                if "difference" in operands.cues:
                    yield whole.minus(part).share_of(whole)


def _counts(figure: Figure, operands: Operands) -> Iterator[Formula]:
    """Yield how many times a thing's price or size goes into an amount that the text speaks of."""
    for measures in _DIMENSIONS:
        for whole, each in permutations(operands.formulas_of(measures), 2):
            fact = each.facts[0]
            is_of_one = figure.nouns & (fact.per if measures == "count" else fact.per | fact.near)
            is_multiple = "@time" in figure.nouns and "difference" in operands.cues and operands.in_play(fact)
            if (is_of_one or is_multiple) and operands.in_play(whole.facts[0]) and whole.facts[0] not in fact.series:
                yield whole.share_of(each)


def _periods_paid(amount: Amount, operands: Operands) -> Iterator[Formula]:
    """Yield how many periods of a rate a price pays for and, for a yearly price, how many months are left free."""
    for whole, rate in permutations(operands.formulas_of("money"), 2):
        if amount.unit and rate.period == f"@{amount.unit.name}" and operands.in_play(whole.facts[0]):
            paid = whole.share_of(rate)
            yield paid._replace(value=paid.value * amount.unit.size)
            if (whole.period, rate.period) == ("@year", "@month"):
                yield Formula((12 - paid.value) * amount.unit.size, f"12 − {paid.formula}", paid.facts)
