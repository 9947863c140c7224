"""An amount of the text against the amounts of the brief."""

from collections.abc import Iterator
from decimal import Decimal

from arbitre.checks.figure.qualifiers import qualified
from arbitre.checks.figure.rounding import closeness
from arbitre.checks.figure.rulings import Grade, Ruling
from arbitre.checks.sources import CROWD, Sources
from arbitre.reading.calendar import HOUR, clock
from arbitre.reading.figures import Amount, Figure, Firmness
from arbitre.reading.labels import topics
from arbitre.reading.lexicon import group, units


def rulings(figure: Figure, amount: Amount, sources: Sources) -> Iterator[Ruling]:
    """One ruling for each fact that has the figure's value, or its digits."""
    if amount.measures == "clock":
        yield from _times(figure, amount, sources)
        return
    for fact, stated in sources.around(amount.measures, amount.base) if amount.unit else ():
        if _same_currency(amount, stated):
            yield from _by_value(figure, amount, fact, stated, in_unit(stated, amount))
    for number, scale in ((amount.number, 1), *([(amount.base, 100)] if amount.measures == "share" else ())):
        for fact, stated in sources.around("count", number):
            if scale == 1 or not fact.nouns:
                yield from _by_value(figure, amount, fact, stated, stated.number * scale)
    for fact, stated in sources.by_number.get(amount.number, ()):
        if stated.unit and stated.measures != "clock" and not _same_unit(amount, stated):
            yield from _other_unit(figure, amount, fact, stated)
    if not amount.unit and not figure.surely_counts and not figure.ordinal:
        yield from _bare(figure, amount, sources)


def _bare(figure: Figure, amount: Amount, sources: Sources) -> Iterator[Ruling]:
    """A number with no unit may be a share, as 0.32 is, or an hour, as in "open 9 to 5"."""
    for fact, stated in sources.around("share", amount.number) if amount.number < 1 else ():
        yield from _by_value(figure, amount, fact, stated, stated.base)
    may_be_hour = 0 < amount.number <= 12 and not figure.nouns and sources.by_measure.get("clock")
    for hour in (amount.number, amount.number + 12) if may_be_hour else ():
        yield from (one for one in _times(figure, clock(hour * HOUR), sources) if "clock" in one.facts[0].kinds)


def in_unit(amount: Amount, model: Amount) -> Decimal:
    return amount.base / model.unit.size + model.unit.zero if model.unit else amount.base


def _same_currency(one: Amount, other: Amount) -> bool:
    return one.measures != "money" or bool(one.unit and other.unit and one.unit.currencies & other.unit.currencies)


def _same_unit(one: Amount, other: Amount) -> bool:
    return one.measures == other.measures and one.base == other.base and _same_currency(one, other)


def _by_value(figure: Figure, amount: Amount, fact: Figure, stated: Amount, exact: Decimal) -> Iterator[Ruling]:
    # A limit is no estimate: "under 26" cannot be rounded to "under 30", while "over 520 clients" can to 500.
    limit = fact.bound and fact.bound.side != "about" and (fact.bound.side == "max" or stated.unit)
    limit = limit and stated.unit in (None, amount.unit)
    marked = None if limit and figure.bound and figure.bound.side != "about" else figure.bound
    near = closeness(amount, exact, marked, source=stated)
    if near == Grade.WRONG and not stated.unit and amount.step < 1 and 0 < exact - amount.number < amount.step:
        near = Grade.DOUBTFUL  # Decimals cut rather than rounded.
    if near == Grade.WRONG:
        if figure.bound and fact.bound and _is_same_limit(figure, amount.number - exact, fact) and not amount.unit:
            yield Ruling(Grade.FITS, (fact,))
        return
    fit = Grade.SAME if stated.unit else _as_counted(figure, amount, fact)
    if near != Grade.SAME and (_is_far_fetched(near, fit) or fact.firmness < Firmness.FIRM or figure.ordinal):
        return
    ruling = qualified(figure, fact, max(fit, min(near, Grade.FITS)))
    if fit > Grade.FITS:
        if fit == Grade.DOUBTFUL and ruling.grade == Grade.WRONG:
            yield ruling
        elif fact.firmness > Firmness.FAINT:
            yield Ruling(fit, (fact,), "unit" if amount.unit else "noun")
        return
    if near == Grade.DOUBTFUL and ruling.grade < Grade.WRONG:
        exacting = amount.measures == "money" or amount.measures.startswith("mark")
        yield Ruling(Grade.WRONG if exacting else Grade.DOUBTFUL, (fact,), "rounded")
    elif near == Grade.FITS and ruling.reason == "bound" and not (fact.bound or fact.edge):
        yield Ruling(Grade.FITS, (fact,))
    else:
        yield ruling


def _is_far_fetched(near: Grade, fit: Grade) -> bool:
    """Another number of another thing has nothing to do with the fact."""
    return fit == Grade.WRONG or (fit == Grade.DOUBTFUL and near == Grade.DOUBTFUL)


def _is_same_limit(figure: Figure, gap: Decimal, fact: Figure) -> bool:
    """ "Fewer than 9" is "at most 8"."""
    written, stated = figure.bound, fact.bound
    if not written or not stated or written.side != stated.side or written.strict == stated.strict:
        return False
    return gap == (1 if written.strict == (written.side == "max") else -1) and bool(figure.nouns & fact.nouns)


def _as_counted(figure: Figure, amount: Amount, fact: Figure) -> Grade:
    """How well the figure fits a number that the brief gives with no unit."""
    if figure.nouns & fact.nouns:
        return Grade.SAME
    if fact.ordinal and not figure.ordinal and (amount.unit or figure.surely_counts):
        return Grade.DOUBTFUL if amount.unit and amount.unit.name == "year" and fact.nouns else Grade.WRONG
    if fact.firmness == Firmness.IMPLIED and (amount.unit or figure.surely_counts):
        # The brief's "double bed" does not vouch for two bathrooms, while its "couple" does for two people.
        about = fact.near | fact.wide | {"@person"}
        fits = figure.nouns & about or (figure.nouns and not topics(figure.nouns) and fact.amounts[0].number > 2)
        return Grade.FITS if fits and not fact.nouns else Grade.WRONG
    if not fact.surely_counts or (amount.measures.startswith("mark") and "@star" in fact.nouns):
        return Grade.FITS
    if amount.unit:
        return Grade.FITS if _counts_periods(amount, fact, figure) else Grade.WRONG
    if not figure.surely_counts or figure.nouns & (fact.near | fact.wide):
        return Grade.FITS
    are_known = topics(figure.nouns) and topics(fact.nouns) and not figure.ordinal and not figure.near & fact.nouns
    return Grade.WRONG if are_known and (figure.nouns | fact.nouns) & group("distinct") else Grade.DOUBTFUL


def _counts_periods(amount: Amount, count: Figure, measured: Figure) -> bool:
    """ "12 instalments" are 12 months, and "25 holidays" are 25 days of holiday."""
    name = amount.unit.name if amount.unit else ""
    return (name == "month" and "@time" in count.nouns) or (name == "day" and bool(count.nouns & measured.near))


def _other_unit(figure: Figure, amount: Amount, fact: Figure, stated: Amount) -> Iterator[Ruling]:
    """The brief has these digits, with a unit that the text changes or leaves out."""
    if amount.unit:
        is_money = amount.measures == stated.measures == "money"
        if fact.firmness > Firmness.FAINT:
            yield Ruling(Grade.WRONG, (fact,), "currency" if is_money else "unit")
    elif stated.measures.startswith("mark") and "@star" in figure.nouns:
        yield Ruling(Grade.SAME, (fact,))
    elif not figure.surely_counts or figure.ordinal or _counts_periods(stated, figure, fact):
        yield qualified(figure, fact, Grade.FITS)
    elif fact.firmness > Firmness.FAINT:
        # A noun that the language data does not know may be the unit's nickname, if the two speak of the same thing.
        is_named = bool(figure.near & fact.near - group("generic")) and not topics(figure.nouns)
        # A class a week for 32 weeks is 32 classes.
        names_it = is_named or ("@session" in figure.nouns and stated.unit == units()["week"])
        yield Ruling(Grade.DOUBTFUL if names_it else Grade.WRONG, (fact,), "unit")


def _times(figure: Figure, time: Amount, sources: Sources) -> Iterator[Ruling]:
    for fact, stated in sources.around("clock", time.base):
        if time.base in (stated.base, stated.base // 60 * 60):
            yield qualified(figure, fact)
    hours, seconds = divmod(time.base, HOUR)
    for number in {hours + seconds / 6000, hours % 12 + seconds / 6000}:
        for fact, stated in sources.by_number.get(number, [])[:CROWD]:
            if not stated.unit and not fact.surely_counts and not fact.ordinal and fact.firmness == Firmness.FIRM:
                yield Ruling(Grade.FITS, (fact,))
