"""A figure that nothing supports: changed, invented, or only a manner of speaking."""

from arbitre.checks.figure.rulings import Grade, Ruling
from arbitre.checks.figure.swaps import affinity, rivals
from arbitre.checks.sources import CROWD, Sources
from arbitre.reading.figures import Figure, Firmness
from arbitre.reading.labels import topics
from arbitre.reading.reader import Reading

_LONGEST_LIST = 8
_HYPERBOLES = (1000, 1001, 1_000_000)
"""In words, and of nothing that is usually counted: "a thousand reasons"."""


def stray(figure: Figure, clash: Ruling | None, reading: Reading, sources: Sources, *, supposed: bool) -> Ruling | None:
    """`clash` is the ruling on a fact that has the same digits for something else, if there is one."""
    rival = _rival(figure, sources)
    is_free_to_choose = not rival or rival.bound or rival.edge or _dwarfs(rival, figure)
    if supposed and is_free_to_choose and (not clash or figure.measures == "count"):
        return Ruling(Grade.DOUBTFUL, reason="unsure")
    closer = rival and (not clash or affinity(figure, rival) > affinity(figure, clash.facts[0]))
    if rival and closer and _contradicts(figure, rival):
        return Ruling(Grade.WRONG, (rival,), "changed")
    if figure.firmness == Firmness.FAINT:
        return None
    if _is_manner_of_speaking(figure, reading, sources):
        return Ruling(Grade.DOUBTFUL, reason="unsure")
    if clash:
        return clash
    nearest = rival or _nearest(figure, sources)
    return Ruling(Grade.WRONG, (nearest,), "nearest") if nearest else Ruling(Grade.WRONG, reason="invented")


def outweighed(figure: Figure, sources: Sources) -> Ruling | None:
    """For a figure that the brief only implies ("annual" for 12 months): what it states of the same thing wins."""
    rival = _rival(figure, sources)
    contradicts = rival and _contradicts(figure, rival) and not _dwarfs(rival, figure)
    return Ruling(Grade.WRONG, (rival,), "changed") if rival and contradicts else None


def _rival(figure: Figure, sources: Sources) -> Figure | None:
    """The fact that speaks of the same thing."""
    counted = (fact for noun in sorted(figure.nouns) for fact in sources.by_noun.get(noun, [])[:CROWD])
    alike = [fact for fact in counted if fact.ordinal == figure.ordinal]
    if alike or figure.surely_counts or figure.ordinal:
        return max(alike, key=lambda fact: affinity(figure, fact), default=None)
    found = rivals(figure, sources) if figure.measures != "count" or not sources.is_data else ()
    return next((fact for fact in found if not fact.surely_counts), None)


def _dwarfs(fact: Figure, figure: Figure) -> bool:
    """ "6,200 wills written" and "two wills" do not count the same thing."""
    return fact.measures == figure.measures == "count" and fact.amounts[0].number > 20 * figure.amounts[0].number


def _contradicts(figure: Figure, rival: Figure) -> bool:
    if rival.firmness < Firmness.SOFT or (figure.bound and figure.bound.vague):
        return False
    if figure.firmness == Firmness.FIRM:
        return bool(figure.near & rival.near) and not ("@listed" in figure.nouns and figure.spelled)
    if figure.ordinal:
        return "@floor" in figure.nouns or figure.firmness == Firmness.SOFT
    # "A day" of training is the brief's seven hours.
    names = {amount.unit.name for one in (figure, rival) for amount in one.amounts[:1] if amount.unit}
    if figure.measures in ("count", "weekday") or ("day" in names and names & {"hour", "minute", "clock"}):
        return False
    return bool(topics(figure.near & rival.near) - figure.per)


def _is_manner_of_speaking(figure: Figure, reading: Reading, sources: Sources) -> bool:
    if figure.bound and figure.bound.vague:
        return "@person" not in figure.nouns
    if figure.firmness == Firmness.SOFT:
        return not (figure.measures == "date" and figure.edge and sources.by_measure["date"])
    if not figure.amounts:
        return False
    rules = (_is_emphasis, _is_part_of_code, _is_next_to_free_one, _counts_named_days, _counts_a_list)
    return any(rule(figure, reading, sources) for rule in rules)


def _is_emphasis(figure: Figure, reading: Reading, sources: Sources) -> bool:
    """All, none or one of something that the brief speaks of, or a hyperbole."""
    amount = figure.amounts[0]
    if amount.measures == "share" and amount.number == 100:
        # "100% cotton" only insists, if the brief says cotton.
        following = reading.clauses.labels_at(figure.last)
        return bool(following & sources.labels) and not following & {"@success", "@satisfaction"}
    if figure.spelled and amount.number in _HYPERBOLES and not amount.unit and not topics(figure.nouns):
        return not figure.bound
    if amount.number == 0:
        return bool(sources.claims.backed.keys() & {"free", "no_fees"})
    if amount.number == 1 and amount.unit:
        return f"@{amount.unit.name}" in sources.labels
    return amount.number == 1 and not figure.ordinal and bool(figure.nouns & sources.labels)


def _is_part_of_code(figure: Figure, _: Reading, sources: Sources) -> bool:
    """As "Snapdragon 8550" is of the brief's "SM8550"."""
    amount = figure.amounts[0]
    is_bare = not amount.unit and amount.step == 1 and (figure.ordinal or not figure.surely_counts)
    return is_bare and not figure.spelled and int(amount.number) in sources.coded_numbers


def _counts_named_days(figure: Figure, _: Reading, sources: Sources) -> bool:
    """ "Tuesday and Thursday" is twice a week."""
    if not figure.nouns & {"@time", "@session"} and not (figure.measures == "count" and figure.per & {"@week", "@day"}):
        return False
    named = (
        [fact for fact in sources.by_measure[kind][:CROWD] if not fact.edge] for kind in ("weekday", "date", "clock")
    )
    return any(len({fact.values for fact in facts}) == figure.amounts[0].number for facts in named)


def _is_next_to_free_one(figure: Figure, _: Reading, sources: Sources) -> bool:
    """ "The tenth is free" is "buy nine"."""
    next_to = figure.amounts[0].number + (-1 if figure.ordinal else 1)
    facts = [fact for fact, stated in sources.by_number.get(next_to, ()) if not stated.unit]
    free = (fact for fact in facts if fact.ordinal != figure.ordinal and fact.sentence in sources.free_sentences)
    return figure.measures == "count" and next(free, None) is not None


def _counts_a_list(figure: Figure, reading: Reading, sources: Sources) -> bool:
    """ "Three sizes: S, M and L" counts what the text or the brief lists, which is beyond the checks."""
    if figure.amounts[0].unit or figure.amounts[0].number > _LONGEST_LIST:
        return False
    if figure.spelled and reading.lexicon.words["definite"].before(reading.tokens, figure.first):
        return True
    if "@listed" in figure.nouns:
        return figure.spelled or bool(figure.nouns & sources.labels)
    if figure.surely_counts and reading.tokens[figure.last].key == ":":
        return True
    size = figure.amounts[0].number
    return any(figure.nouns & labels and size in sizes for labels, sizes in sources.lists)


def _nearest(figure: Figure, sources: Sources) -> Figure | None:
    if figure.dates:
        return next(iter(sources.by_measure.get(figure.measures, ())), None)
    amount = figure.amounts[0]
    near = sources.around(amount.measures, amount.base) if amount.unit else ()
    firm = [(fact, stated) for fact, stated in near if fact.firmness == Firmness.FIRM]
    return min(firm, key=lambda one: abs(one[1].base - amount.base))[0] if firm else None
