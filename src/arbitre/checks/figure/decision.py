"""The decision on a figure that no fact supports: it is changed, invented, or possibly harmless."""

from arbitre.checks.facts import CROWD, FactIndex
from arbitre.checks.figure.dates import year_within
from arbitre.checks.figure.exceptions import is_next_to_limit, may_be_faithful
from arbitre.checks.figure.subjects import affinity, rivals
from arbitre.checks.figure.types import Match, Relation
from arbitre.text.parser import Document
from arbitre.text.qualifiers import PERIODS
from arbitre.text.subjects import topics
from arbitre.text.types import Figure, Firmness


def decide(
    figure: Figure, clash: Match | None, document: Document, index: FactIndex, *, supposed: bool
) -> Match | None:
    """Return the figure's final match, or None to ignore it. `clash` is with the same digits for another thing."""
    if year := year_within(figure, document, index):
        return Match(Relation.FITS, (year,))
    if is_next_to_limit(figure, index):
        return Match(Relation.DOUBTFUL, reason="unsure")
    rival = _rival(figure, index)
    is_free_to_choose = not rival or rival.bound or rival.edge or _dwarfs(rival, figure)
    if supposed and is_free_to_choose and (not clash or figure.measures == "count"):
        return Match(Relation.DOUBTFUL, reason="unsure")
    closer = rival and (not clash or affinity(figure, rival) > affinity(figure, clash.facts[0]))
    # One class a week does not speak against ten classes, if the brief has a ten that may be those.
    is_total = rival and clash and clash.relation == Relation.DOUBTFUL and rival.per & PERIODS and not figure.per
    is_aside = is_total or (rival and figure.spelled and _dwarfs(rival, figure))
    if rival and closer and _contradicts(figure, rival) and not is_aside:
        return Match(Relation.WRONG, (rival,), "changed")
    if figure.firmness == Firmness.FAINT:
        return None
    if may_be_faithful(figure, document, index):
        return Match(Relation.DOUBTFUL, reason="unsure")
    if clash:
        return clash
    nearest = rival or _nearest(figure, index)
    return Match(Relation.WRONG, (nearest,), "nearest") if nearest else Match(Relation.WRONG, reason="invented")


def contradiction(figure: Figure, index: FactIndex) -> Match | None:
    """Return an error if the brief states another value for the same thing. It overrules a weak support."""
    rival = _rival(figure, index)
    contradicts = rival and _contradicts(figure, rival) and not _dwarfs(rival, figure)
    return Match(Relation.WRONG, (rival,), "changed") if rival and contradicts else None


def _rival(figure: Figure, index: FactIndex) -> Figure | None:
    """Return the fact that speaks of the same thing as the figure."""
    counted = (fact for noun in sorted(figure.nouns) for fact in index.by_noun.get(noun, [])[:CROWD])
    alike = [fact for fact in counted if fact.ordinal == figure.ordinal]
    if alike or figure.surely_counts or figure.ordinal:
        return max(alike, key=lambda fact: affinity(figure, fact), default=None)
    if figure.measures == "count" and index.is_data:
        return None
    measured = [fact for fact in rivals(figure, index) if not fact.surely_counts]
    return next((fact for fact in measured if fact.edge in (None, figure.edge or fact.edge)), None)


def _dwarfs(fact: Figure, figure: Figure) -> bool:
    """Return whether the fact is too large to count the same thing, as "6,200 wills written" is beside "two wills"."""
    return fact.measures == figure.measures == "count" and fact.amounts[0].number > 20 * figure.amounts[0].number


def _contradicts(figure: Figure, rival: Figure) -> bool:
    if rival.firmness < Firmness.SOFT or (figure.bound and figure.bound.vague):
        return False
    if figure.firmness == Firmness.FIRM or (figure.edge and figure.edge == rival.edge and figure.amounts):
        return bool(figure.near & rival.near) and not ("@listed" in figure.nouns and figure.spelled)
    if figure.ordinal:
        return "@floor" in figure.nouns or figure.firmness == Firmness.SOFT
    # "A day" of training may be the brief's seven hours, so days and hours do not contradict each other.
    names = {amount.unit.name for one in (figure, rival) for amount in one.amounts[:1] if amount.unit}
    if figure.measures in ("count", "weekday") or ("day" in names and names & {"hour", "minute", "clock"}):
        return False
    return bool(topics(figure.near & rival.near) - figure.per)


def _nearest(figure: Figure, index: FactIndex) -> Figure | None:
    if figure.dates:
        return next(iter(index.by_measure.get(figure.measures, ())), None)
    amount = figure.amounts[0]
    firm = [one for one in index.around(amount.measures, amount.base) if one[0].firmness == Firmness.FIRM]
    return min(firm, key=lambda one: abs(one[1].base - amount.base))[0] if firm and amount.unit else None
