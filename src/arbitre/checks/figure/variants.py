"""A value of a list of records holds only for its own: the large one is not sold at the small one's price."""

from decimal import Decimal

from arbitre.checks.facts import FactIndex
from arbitre.checks.figure.compare import match_with
from arbitre.checks.figure.naming import Option, item_labels, options_of
from arbitre.checks.figure.reading import Reading
from arbitre.checks.figure.ties import Tie, among
from arbitre.checks.figure.types import Match, Relation
from arbitre.text.lexicon import group
from arbitre.text.records import FORMER, PRICE, Column, Records, value_of
from arbitre.text.types import Figure

_MOST_CITED = 100


def by_record(figure: Figure, reading: Reading) -> Match | None:
    """Return how a figure that has some record's value stands to the records that it is said of."""
    tie = reading.ties.get(figure)
    if not tie:
        return _as_count(figure, reading)
    if not reading.facts[figure]:
        return None
    side = _side(figure, tie, reading)
    match = _as_bound(figure, tie, side, reading) if side else _as_value(figure, tie, reading)
    if match and match.relation > Relation.FITS and (other := _other_subject(figure, tie, reading)):
        # A second price may well be the first one again, as in an old description.
        is_doubtful = reading.index.is_price(other) and match.relation == Relation.WRONG
        return Match(Relation.DOUBTFUL, match.facts, "unpaired") if is_doubtful else None
    return match


def with_own_value(figure: Figure, match: Match, reading: Reading) -> Match:
    """Return an error on a figure that no record has, citing the value of the one that it is said of."""
    tie = reading.ties.get(figure)
    if not tie or match.reason not in ("changed", "nearest") or match.facts[0] not in tie.table.places:
        return match
    if side := _side(figure, tie, reading):
        own = _extreme(tie.column, tie.records, side)
    else:
        own = tie.column.of(tie.records) if tie.links else []
    return Match(Relation.WRONG, (own[0],), "record_changed") if own else match


def counted_option(figure: Figure, index: FactIndex) -> Option | None:
    """Return the option whose values a figure counts, as "three sizes" does."""
    options = (one for table in index.tables for one in options_of(table, index.document.lexicon))
    found = [one for one in options if figure.nouns & one.labels]
    # "Sizes" may stand for lengths, unless there are sizes too.
    found = [one for one in found if figure.nouns & one.key_labels] or found
    return found[0] if len(found) == 1 else None


def _as_count(figure: Figure, reading: Reading) -> Match | None:
    is_count = figure.measures == "count" and figure.nouns and not (figure.ordinal or figure.bound or figure.series)
    option = counted_option(figure, reading.index) if is_count and figure not in reading.naming else None
    if not option or any(figure.nouns & fact.nouns for fact in reading.facts[figure]):
        return None
    number, document = figure.amounts[0].number, reading.document
    if number == len(option.values):
        return Match(Relation.FITS, reason="nothing")
    # "Two sizes are on sale" counts only some.
    is_all = number > len(option.values) or document.lexicon.words["within"].before(document.tokens, figure.first)
    return Match(Relation.WRONG, reason="miscounted") if is_all and figure.surely_counts else None


def _side(figure: Figure, tie: Tie, reading: Reading) -> str | None:
    """Return "min" or "max" if the figure is given as the least or the most."""
    if figure.edge and not tie.column.sample.edge and all(one in reading.ties for one in figure.series):
        return figure.edge
    bound = figure.bound
    return bound.side if bound and bound.side != "about" and not (bound.loose or tie.column.sample.bound) else None


def _as_bound(figure: Figure, tie: Tie, side: str, reading: Reading) -> Match | None:
    values, everything = _values(figure, reading), frozenset(range(tie.table.size))
    own, overall = (_extreme(tie.column, some, side) for some in (tie.records, everything))
    is_plain = tie.records == everything or all(link.is_plain for link in tie.links)
    is_close = any(link.is_close and not link.is_range for link in tie.links)
    hinted = _extreme(tie.column, among(tie.hints, tie.records), side)
    for facts, may_be_meant in ((own, True), (overall, not (is_plain and is_close)), (hinted, True)):
        if facts and may_be_meant and value_of(facts[0]) in values:
            is_of_others = facts is overall and any(one.is_plain and len(one.values) == 1 for one in tie.links)
            if is_of_others and own:
                return Match(Relation.DOUBTFUL, (own[0],), "unpaired")
            return _supported(figure, facts)
    # Other values may rise and fall, so that "from" and "up to" name neither end.
    if tie.column.role != PRICE and tie.column.sample.measures != "mass":
        return None
    is_sure = is_plain or not any(value_of(fact) in values for fact in tie.column.of(tie.records))
    clause, document = reading.document.clauses.around(figure.first), reading.document
    # "The large one is from £109" names a variant, though the records give only measures.
    is_of_some = any(document.lexicon.sizes.within(document.tokens, clause.first, figure.first))
    is_sure = is_sure and bool(tie.links or not (is_of_some or (figure.bound and figure.bound.strict)))
    cited = (own if is_plain else overall) or overall
    return Match(Relation.WRONG if is_sure else Relation.DOUBTFUL, (cited[0],), f"record_{side}")


def _as_value(figure: Figure, tie: Tie, reading: Reading) -> Match | None:
    column, records = _meant_column(figure, tie, reading), tie.records
    having = _having(figure, column, reading)
    is_plain = all(link.is_plain for link in tie.links)
    if column.role == FORMER and not tie.links:
        records = _priced(figure, reading) or records  # In "£24, was £30", the old price is of whatever costs £24.
    if not records or not (having or tie.links):
        return None
    # One figure that is said of several names must hold for each.
    each = [value & records for link in tie.links for value in link.values] if len(tie.run) == 1 else []
    if wrong := next((some for some in (records, *each) if some and not some & having), None):
        own = column.of(wrong) or tie.table.columns.get(PRICE, column).of(wrong)
        if not own:
            return Match(Relation.DOUBTFUL, tuple(column.of(having)), "untied")
        if is_plain:
            return Match(Relation.WRONG, (own[0],), "record")
        return Match(Relation.DOUBTFUL, (own[0],), "unpaired")
    for some in (records, among(tie.hints, records)):
        if some and some & column.facts.keys() <= having and some & having:
            return _supported(figure, column.of(some))
    facts = column.of(records & having)
    is_listed = len({value_of(one) for one in tie.run}) > 1
    if is_listed or not tie.table.options or (column.role != PRICE and column.sample.measures != "mass"):
        return _supported(figure, facts) if tie.links or column.role in (PRICE, FORMER) else None
    match = _supported(figure, facts)
    return Match(Relation.DOUBTFUL, match.facts, "untied") if match and match.relation <= Relation.FITS else match


def _meant_column(figure: Figure, tie: Tie, reading: Reading) -> Column:
    """Return the figure's column, unless its words only seem to tell an old price from a current one."""
    columns, records = tie.table.columns, tie.records
    if FORMER not in columns or _having(figure, tie.column, reading) & records:
        return tie.column
    if tie.column.role == FORMER and any(link.is_close for link in tie.links):
        # "£24 instead of £18 for the small" gives no old price.
        return columns[PRICE] if _having(figure, columns[PRICE], reading) & records else tie.column
    # "£24 (£30 before)" does.
    is_old = tie.column.role == PRICE and _having(figure, columns[FORMER], reading) & records & _priced(figure, reading)
    return columns[FORMER] if is_old else tie.column


def _priced(figure: Figure, reading: Reading) -> Records:
    """Return the records that the other current prices of a figure's sentence are right for."""
    figures = (one for clause in reading.document.clauses.sentences[figure.sentence] for one in clause.figures)
    column = reading.ties[figure].table.columns[PRICE]
    prices = [
        one for one in figures if one is not figure and one in reading.ties and reading.ties[one].column is column
    ]
    return frozenset().union(*(_having(one, column, reading) & reading.ties[one].records for one in prices))


def _other_subject(figure: Figure, tie: Tie, reading: Reading) -> Figure | None:
    """Return a fact outside the column that has the figure's value and may be its subject, as a delivery fee is."""
    index, places = reading.index, tie.table.places
    words = (figure.near | figure.wide) - group("generic") - item_labels(index) - tie.column.sample.near
    others = (one for one in reading.facts[figure] if one not in places or one.measures != "money")
    others = (one for one in others if one not in places or places[one][0] is not tie.column)
    is_told = tie.column.sample.measures == "money" or figure.near & tie.column.sample.near
    return next((one for one in others if words & one.near or not is_told), None)


def _values(figure: Figure, reading: Reading) -> set[Decimal]:
    return {value_of(fact) for fact in reading.facts[figure] if fact.amounts}


def _having(figure: Figure, column: Column, reading: Reading) -> Records:
    """Return the records that have the figure's value in a column."""
    return column.having(_values(figure, reading))


def _extreme(column: Column, records: Records, side: str) -> list[Figure]:
    """Return the facts of these records that are the least or the most."""
    for value in sorted(column.by_value, reverse=side == "max"):
        if some := records & column.by_value[value]:
            return [fact for fact in column.of(some) if value_of(fact) == value]
    return []


def _supported(figure: Figure, facts: list[Figure]) -> Match | None:
    """Return the match with those of the facts that have the figure's value, which a changed qualifier may spoil."""
    distinct = {value_of(fact): fact for fact in reversed(facts)}
    matches = [one for fact in distinct.values() if (one := match_with(figure, fact))]
    best = min(matches, key=lambda one: one.relation, default=None)
    if not best or best.relation > Relation.FITS:
        return best
    return Match(best.relation, tuple(one for one in facts if value_of(one) == value_of(best.facts[0]))[:_MOST_CITED])
