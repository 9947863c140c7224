"""What follows from two facts: the span between them (opening hours, a stay, an area), or one over the other."""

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
PRESENT = range(2025, 2029)
"""A verdict may not depend on the clock, so an age counted from a year is only plausible: worth a warning."""


def spans(figure: Figure, amount: Amount, setting: Operands) -> Iterator[Formula]:
    if amount.measures == "area":
        yield from _areas(setting)
    elif amount.measures == "clock":
        yield from _ends(figure, setting)
    elif amount.measures == "all_days":
        yield from (term._replace(value=ONE) for term in _open_days(setting) if term.value == 7 * _DAY)
    elif amount.unit and amount.unit.name in ("year", "decade", "century"):
        yield from _ages(setting)
    elif amount.measures in ("duration", "stay"):
        yield from _open_days(setting) if "@week" in figure.per else ()
        yield from _lengths(amount, setting)
        yield from _gaps(setting)
        yield from _working_weeks(amount, setting)
        yield from _days_and_nights(amount, setting)
    elif not amount.unit and not figure.surely_counts and amount.number > 1000:
        yield from _founding_years(setting)


def opening_hours(setting: Operands) -> list[Formula]:
    """The length of each range of times."""
    return [term for term in _lengths(Amount(ONE, units()["hour"]), setting) if term.facts[0].amounts]


def _ends(figure: Figure, setting: Operands) -> Iterator[Formula]:
    """A start that the text gives and the brief leaves open, plus a duration."""
    lengths = [one for one in setting.terms_of("duration") if not one.facts[0].edge and not one.period]
    for start in setting.terms_of("clock"):
        if not start.facts[0].edge and start.facts[0] in setting.cited_anywhere:
            is_end = figure.edge == "max" or "@end" in figure.near | figure.wide
            yield from (start.plus(length)._replace(assumed=not is_end) for length in lengths)


def _areas(setting: Operands) -> Iterator[Formula]:
    sides = {term.facts[0]: term for term in setting.terms_of("length")}
    for fact, term in sides.items():
        if fact.series and fact is fact.series[0] and not fact.edge and fact.series[1] in sides:
            yield term.times(sides[fact.series[1]])


def _ages(setting: Operands) -> Iterator[Formula]:
    years = [(fact, fact.amounts[0].number) for fact in setting.facts("count") if not fact.surely_counts]
    years += [(fact, Decimal(fact.dates[0].year or 0)) for fact in setting.facts("date")]
    for fact, year in years:
        for now in PRESENT if 1000 < year < PRESENT[0] else ():
            formula = f"{now} − {setting.term(fact, year).formula}"
            yield Formula((now - year) * units()["year"].size, formula, (fact,), assumed=True)


def _founding_years(setting: Operands) -> Iterator[Formula]:
    for age in setting.terms_of("duration"):
        years = age.value / units()["year"].size
        for now in PRESENT if years > 4 and age.facts[0].near & {"@experience", "@founding"} else ():
            yield age._replace(value=now - years, formula=f"{now} − {age.formula}", assumed=True)


def _days_and_nights(amount: Amount, setting: Operands) -> Iterator[Formula]:
    """Three nights are four days."""
    if amount.measures == "stay":
        for days in setting.terms_of("duration"):
            yield days._replace(value=days.value / _DAY - 1, formula=f"{days.formula} − 1", assumed=True)
    else:
        for nights in setting.terms_of("stay"):
            yield nights._replace(value=(nights.value + 1) * _DAY, formula=f"{nights.formula} + 1", assumed=True)


def _working_weeks(amount: Amount, setting: Operands) -> Iterator[Formula]:
    """Of holiday or of working days, five make a week."""
    for term in setting.terms_of("duration"):
        fact = term.facts[0]
        if amount.unit != fact.amounts[0].unit and ("@holiday" in fact.near or fact.basis.get("days") == "working"):
            yield term._replace(value=term.value * 7 / 5, formula=f"{term.formula} ÷ 5", assumed=True)
            yield term._replace(value=term.value * 5 / 7, formula=f"{term.formula} × 5", assumed=True)


def _open_days(setting: Operands) -> Iterator[Formula]:
    """How many weekdays the brief names, or leaves open."""
    facts = setting.facts("weekday")
    days: dict[bool, set[Date]] = {False: set(), True: set()}
    for fact in facts:
        is_range = fact.edge == "min" and fact.series[1].dates
        days[fact.negated].update(between(fact.dates[0], fact.series[1].dates[0]) if is_range else fact.dates)
    if facts:
        count = len({day.weekday for day in days[False] - days[True]}) or 7 - len(days[True])
        yield Formula(
            Decimal(count * _DAY), ", ".join(setting.term(fact, ONE).formula for fact in facts), tuple(facts[:3])
        )


def _gaps(setting: Operands) -> Iterator[Formula]:
    """From the doors' opening to the start of the show."""
    times = [term for term in setting.terms_of("clock") if setting.in_play(term.facts[0]) or not term.facts[0].edge]
    for early, late in permutations(times, 2):
        if setting.in_play(early.facts[0]) and early.facts[0].sentence == late.facts[0].sentence:
            yield late.minus(early)._replace(assumed=True)


def _lengths(amount: Amount, setting: Operands) -> Iterator[Formula]:
    for measures in ("clock", "date"):
        for first in setting.facts(measures):
            if first.edge == "min" and measures in (last := first.series[1]).kinds:
                formula = f"{setting.term(first, ONE).formula} → {setting.term(last, ONE).formula}"
                yield from (Formula(value, formula, (first, last)) for value in _between(first, last, measures, amount))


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


_DIMENSIONS = ("money", "count", "duration", "mass", "volume", "length", "area", "data")


def ratios(figure: Figure, amount: Amount, setting: Operands) -> Iterator[Formula]:
    if amount.measures == "share":
        yield from _shares(figure, setting)
    elif figure.nouns:
        yield from _counts(figure, setting)
    elif amount.unit and amount.measures in ("duration", "stay"):
        yield from _periods_paid(amount, setting)


def _shares(figure: Figure, setting: Operands) -> Iterator[Formula]:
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


def _counts(figure: Figure, setting: Operands) -> Iterator[Formula]:
    """How many times a thing's price or size goes into an amount that the text speaks of."""
    for measures in _DIMENSIONS:
        for whole, each in permutations(setting.terms_of(measures), 2):
            fact = each.facts[0]
            is_of_one = figure.nouns & (fact.per if measures == "count" else fact.per | fact.near)
            is_multiple = "@time" in figure.nouns and "difference" in setting.cues and setting.in_play(fact)
            if (is_of_one or is_multiple) and setting.in_play(whole.facts[0]) and whole.facts[0] not in fact.series:
                yield whole.share_of(each)


def _periods_paid(amount: Amount, setting: Operands) -> Iterator[Formula]:
    """A price counted in months of the monthly one and, of a yearly price, the months that are left free."""
    for whole, rate in permutations(setting.terms_of("money"), 2):
        if amount.unit and rate.period == f"@{amount.unit.name}" and setting.in_play(whole.facts[0]):
            paid = whole.share_of(rate)
            yield paid._replace(value=paid.value * amount.unit.size)
            if (whole.period, rate.period) == ("@year", "@month"):
                yield Formula((12 - paid.value) * amount.unit.size, f"12 − {paid.formula}", paid.facts)


def _in_play(measures: str, setting: Operands) -> list[Formula]:
    return [term for term in setting.terms_of(measures) if setting.in_play(term.facts[0])]
