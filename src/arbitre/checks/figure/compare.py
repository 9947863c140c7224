"""The facts that have a figure's value, and how the figure stands to each."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import product

from arbitre.checks.facts import CROWD, FactIndex
from arbitre.checks.figure.affinity import affinity, says_nothing
from arbitre.checks.figure.dates import calendar_of
from arbitre.checks.figure.qualifiers import qualified
from arbitre.checks.figure.rounding import closeness, leeway
from arbitre.checks.figure.types import Match, Relation
from arbitre.text.dates import HOUR, clock
from arbitre.text.lexicon import dimension_of, group, units
from arbitre.text.subjects import topics
from arbitre.text.types import Amount, Bound, Figure, Firmness

_FAR = Decimal("0.08")
"""A measure that is rounded by more than this share, with no word to say so, is another measure."""


def best_match(figure: Figure, index: FactIndex) -> tuple[Match | None, list[Figure]]:
    """Return the match that the figure's value alone earns, and every fact that supports it, the closest first."""
    scored = [(match, affinity(figure, match.facts[0])) for match in _candidates(figure, index)]
    scored.sort(key=lambda one: (one[0].relation, -one[1]))
    facts = dict.fromkeys(match.facts[0] for match, _ in scored if match.relation < Relation.WRONG)
    return _likeliest(scored) if scored else None, list(facts)


def match_with(figure: Figure, fact: Figure) -> Match | None:
    """Return how a figure stands to one fact, if it has that fact's value."""
    matches = (
        match
        for amount, stated in product(figure.amounts, fact.amounts)
        if (amount.measures == stated.measures or not stated.unit) and same_currency(amount, stated)
        for match in _by_value(figure, amount, fact, stated, in_unit(stated, amount) if stated.unit else stated.number)
    )
    return min(matches, key=lambda one: one.relation, default=None)


def _likeliest(scored: list[tuple[Match, int]]) -> Match:
    """Return the best match, unless its fact only lacks the qualifier on which a closer fact contradicts the text."""
    (best, fit), *others = scored
    fact = best.facts[0]
    silent = {"basis": not fact.basis, "rate": not fact.per, "bound": not fact.bound and not fact.edge}
    wrong = (one for one, score in others if one.relation == Relation.WRONG and silent.get(one.reason) and score > fit)
    return next(wrong, best)


def _candidates(figure: Figure, index: FactIndex) -> Iterator[Match]:
    calendar = calendar_of(index)
    for date in figure.dates:
        yield from calendar.matches(figure, date)
    if figure.measures == "ratio" and index.by_measure.get("ratio"):
        # The numbers of 1:3 are also those of 3:1.
        yield from (
            qualified(figure, fact)
            for fact, _ in index.by_number.get(figure.amounts[0].number, ())
            if fact.measures == "ratio"
        )
        return
    for amount in figure.amounts:
        yield from _amount_matches(figure, amount, index)
        alone = not amount.unit and (figure.ordinal or not figure.surely_counts or amount.number > 31)
        if alone and amount.step == 1 and (fact := calendar.numbers.get(int(amount.number))):
            yield Match(Relation.FITS, (fact,))
    fits = [next((one for one in _candidates(part, index) if _fits_as_part(part, one)), None) for part in figure.parts]
    if fits and all(fits):
        yield Match(Relation.FITS, tuple(fact for match in fits if match for fact in match.facts))


def _fits_as_part(part: Figure, match: Match) -> bool:
    """Return whether a fact supports one part of a figure. "6 days" and "3 kg" must not support the date 6/3."""
    fact = match.facts[0]
    return match.relation <= Relation.FITS and bool(part.kinds & fact.kinds) and not fact.dates


def _amount_matches(figure: Figure, amount: Amount, index: FactIndex) -> Iterator[Match]:
    """Yield a match for each fact that has the figure's value, or the same digits."""
    if amount.measures == "clock":
        yield from _time_matches(figure, amount, index)
        return
    reach = None if figure.bound else leeway(amount)
    if amount.unit:
        for fact, stated in index.around(amount.measures, amount.base, reach and reach * amount.unit.size):
            if same_currency(amount, stated):
                yield from _by_value(figure, amount, fact, stated, in_unit(stated, amount))
    for fact, stated in index.around("count", amount.number, reach):
        yield from _by_value(figure, amount, fact, stated, stated.number)
    if amount.measures == "share":
        for fact, stated in index.around("count", amount.base):
            if not fact.nouns:
                yield from _by_value(figure, amount, fact, stated, stated.number * 100)
    for fact, stated in index.by_number.get(amount.number, ()):
        if stated.unit and stated.measures != "clock" and not _same_unit(amount, stated):
            yield from _other_unit(figure, amount, fact, stated)
    if not amount.unit and not figure.surely_counts and not figure.ordinal:
        yield from _bare_matches(figure, amount, index)


def _bare_matches(figure: Figure, amount: Amount, index: FactIndex) -> Iterator[Match]:
    """Yield the matches of a number with no unit as a share (0.32) or as an hour ("open 9 to 5")."""
    if amount.number < 1:
        for fact, stated in index.around("share", amount.number):
            yield from _by_value(figure, amount, fact, stated, stated.base)
    if 0 < amount.number <= 12 and not figure.nouns and index.by_measure.get("clock"):
        for time in (clock(amount.number * HOUR), clock((amount.number + 12) * HOUR)):
            yield from (one for one in _time_matches(figure, time, index) if "clock" in one.facts[0].kinds)


def in_unit(amount: Amount, model: Amount) -> Decimal:
    """Return the number that `amount` comes to in the unit of `model`."""
    return amount.base / model.unit.size + model.unit.zero if model.unit else amount.base


def same_currency(one: Amount, other: Amount) -> bool:
    """Return whether two amounts may be in one currency. One that names none may be in any."""
    ours, theirs = one.unit and one.unit.currencies, other.unit and other.unit.currencies
    return not ours or not theirs or not ours.isdisjoint(theirs)


def _same_unit(one: Amount, other: Amount) -> bool:
    if one.unit is other.unit:
        return one.number == other.number
    return one.measures == other.measures and one.base == other.base and same_currency(one, other)


def _by_value(figure: Figure, amount: Amount, fact: Figure, stated: Amount, exact: Decimal) -> Iterator[Match]:
    """Yield the match with one fact, if it is near enough. `exact` is the fact's number in the figure's unit."""
    # A limit is no estimate: "under 26" cannot be rounded to "under 30", while "over 520 clients" can to 500.
    limit = fact.bound and fact.bound.side != "about" and (fact.bound.side == "max" or stated.unit)
    limit = limit and stated.unit in (None, amount.unit)
    marked = None if limit and figure.bound and figure.bound.side != "about" else figure.bound
    near = closeness(amount, exact, marked, source=stated)
    if near == Relation.WRONG and not stated.unit and amount.step < 1 and 0 < exact - amount.number < amount.step:
        near = Relation.DOUBTFUL  # The text may have cut the decimals rather than rounded them.
    if near == Relation.WRONG:
        if amount.measures != "money" and _is_same_limit(figure, amount.number - exact, fact):
            yield Match(Relation.FITS, (fact,))
        return
    fit = Relation.SAME if stated.unit else _as_counted(figure, amount, fact)
    if near != Relation.SAME and (_is_far_fetched(near, fit) or fact.firmness < Firmness.FIRM or figure.ordinal):
        return
    match = qualified(figure, fact, max(fit, min(near, Relation.FITS)))
    if fit > Relation.FITS:
        if fit == Relation.DOUBTFUL and match.relation == Relation.WRONG:
            yield match
        elif fact.firmness > Firmness.FAINT:
            yield Match(fit, (fact,), "unit" if amount.unit else "noun")
        return
    if near == Relation.DOUBTFUL and match.relation < Relation.WRONG:
        is_far = amount.unit == stated.unit is not None and abs(amount.number - exact) > abs(exact) * _FAR
        exacting = amount.measures == "money" or amount.measures.startswith("mark") or is_far
        yield Match(Relation.WRONG if exacting else Relation.DOUBTFUL, (fact,), "rounded")
    elif near == Relation.FITS and match.reason == "bound" and not (fact.bound or fact.edge):
        yield Match(Relation.FITS, (fact,))
    else:
        yield match


def _is_far_fetched(near: Relation, fit: Relation) -> bool:
    """Return whether both the number and the thing counted differ, so that the fact is beside the point."""
    return fit == Relation.WRONG or (fit == Relation.DOUBTFUL and near == Relation.DOUBTFUL)


def _is_same_limit(figure: Figure, gap: Decimal, fact: Figure) -> bool:
    """Return whether two bounds set the same limit on a count or an age, as "fewer than 9" and "at most 8" do."""
    written, stated = figure.bound, fact.bound or (Bound(fact.edge) if fact.edge else None)
    if not written or not stated or written.side != stated.side or written.strict == stated.strict:
        return False
    is_whole = (
        figure.nouns & fact.nouns
        or "@age" in fact.near | fact.wide
        or units()["year"] in (one.unit for one in figure.amounts)
    )
    return gap == (1 if written.strict == (written.side == "max") else -1) and bool(is_whole)


def _as_counted(figure: Figure, amount: Amount, fact: Figure) -> Relation:
    """Return how well the figure fits a number that the brief gives with no unit."""
    if figure.nouns & fact.nouns:
        return Relation.SAME
    if "@item" in fact.nouns and figure.nouns and not topics(figure.nouns):
        return Relation.FITS  # The brief's "24 pieces" may be anything.
    if fact.ordinal and not figure.ordinal and (amount.unit or figure.surely_counts):
        return Relation.DOUBTFUL if amount.unit and amount.unit.name == "year" and fact.nouns else Relation.WRONG
    if fact.firmness == Firmness.IMPLIED and (amount.unit or figure.surely_counts):
        # The brief's "double bed" does not vouch for two bathrooms, while its "couple" does for two people.
        about = fact.near | fact.wide | {"@person"}
        fits = figure.nouns & about or (figure.nouns and not topics(figure.nouns) and fact.amounts[0].number > 2)
        return Relation.FITS if fits and not fact.nouns else Relation.WRONG
    if fact.is_keyed and not fact.surely_counts and (amount.unit or figure.surely_counts) and not figure.ordinal:
        return _as_keyed(figure, amount, fact)
    if not fact.surely_counts or (amount.measures.startswith("mark") and "@star" in fact.nouns):
        return Relation.FITS
    if amount.unit:
        return Relation.FITS if _counts_periods(amount, fact, figure) else Relation.WRONG
    if not figure.surely_counts or not fact.nouns or figure.nouns & (fact.near | fact.wide):
        return Relation.FITS
    are_known = topics(figure.nouns) and topics(fact.nouns) and not figure.ordinal and not figure.near & fact.nouns
    return Relation.WRONG if are_known and (figure.nouns | fact.nouns) & group("distinct") else Relation.DOUBTFUL


def _as_keyed(figure: Figure, amount: Amount, fact: Figure) -> Relation:
    """Return how well a measure or a count fits a bare number under a key. "Stock: 7" is not seven days."""
    measures = dimension_of(fact.near)
    if amount.unit and measures and amount.measures not in measures | {"share"}:
        return Relation.WRONG
    if affinity(figure, fact) or amount.measures in measures or says_nothing(fact):
        return Relation.FITS
    if not amount.unit:
        return Relation.WRONG if fact.measures == "money" or figure.nouns & group("distinct") else Relation.FITS
    is_other = "@stock" in fact.near or topics(figure.near) - group("generic")
    return Relation.WRONG if is_other else Relation.DOUBTFUL


def _counts_periods(amount: Amount, count: Figure, measured: Figure) -> bool:
    """Return whether a count stands for a duration, as "12 instalments" does for 12 months."""
    name = amount.unit.name if amount.unit else ""
    return (name == "month" and "@time" in count.nouns) or (name == "day" and bool(count.nouns & measured.near))


def _other_unit(figure: Figure, amount: Amount, fact: Figure, stated: Amount) -> Iterator[Match]:
    """Yield the match with a fact that has the same digits, and a unit that the text changes or leaves out."""
    if amount.unit:
        is_money = amount.measures == stated.measures == "money"
        if fact.firmness > Firmness.FAINT:
            yield Match(Relation.WRONG, (fact,), "currency" if is_money else "unit")
    elif stated.measures.startswith("mark") and "@star" in figure.nouns:
        yield Match(Relation.SAME, (fact,))
    elif figure.spelled and stated.measures == "money" and not affinity(figure, fact):
        return
    elif not figure.surely_counts or figure.ordinal or _counts_periods(stated, figure, fact):
        yield qualified(figure, fact, Relation.FITS)
    elif fact.firmness > Firmness.FAINT:
        # A noun that the language data does not know may be the unit's nickname, if the two speak of the same thing.
        is_named = bool(figure.near & fact.near - group("generic")) and not topics(figure.nouns)
        # A class a week for 32 weeks is 32 classes.
        names_it = is_named or ("@session" in figure.nouns and stated.unit == units()["week"])
        yield Match(Relation.DOUBTFUL if names_it else Relation.WRONG, (fact,), "unit")


def _time_matches(figure: Figure, time: Amount, index: FactIndex) -> Iterator[Match]:
    for fact, stated in index.around("clock", time.base):
        if time.base in (stated.base, stated.base // 60 * 60):
            yield qualified(figure, fact)
    hours, seconds = divmod(time.base, HOUR)
    for number in {hours + seconds / 6000, hours % 12 + seconds / 6000}:
        for fact, stated in index.by_number.get(number, [])[:CROWD]:
            if not stated.unit and not fact.surely_counts and not fact.ordinal and fact.firmness == Firmness.FIRM:
                yield Match(Relation.FITS, (fact,))
