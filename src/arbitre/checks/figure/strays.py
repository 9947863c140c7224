"""A figure that nothing supports: changed, invented, or only a manner of speaking."""

from arbitre.checks.figure.rulings import Grade, Ruling
from arbitre.checks.figure.swaps import affinity, rivals
from arbitre.checks.sources import CROWD, Sources
from arbitre.reading.figures import Figure, Firmness
from arbitre.reading.reader import Reading

_LONGEST_LIST = 8


def stray(figure: Figure, clash: Ruling | None, reading: Reading, sources: Sources) -> Ruling | None:
    """`clash` is the ruling on a fact that has the same digits for something else, if there is one."""
    rival = _rival(figure, sources)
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


def _rival(figure: Figure, sources: Sources) -> Figure | None:
    """The fact that speaks of the same thing."""
    counted = (fact for noun in sorted(figure.nouns) for fact in sources.by_noun.get(noun, [])[:CROWD])
    alike = [fact for fact in counted if fact.ordinal == figure.ordinal]
    if alike or figure.surely_counts or figure.ordinal:
        return max(alike, key=lambda fact: affinity(figure, fact), default=None)
    return next((fact for fact in rivals(figure, sources) if not fact.surely_counts), None)


def _contradicts(figure: Figure, rival: Figure) -> bool:
    if rival.firmness < Firmness.SOFT or (figure.bound and figure.bound.vague):
        return False
    if figure.firmness == Firmness.FIRM:
        return bool(figure.near & rival.near) and not ("@listed" in figure.nouns and figure.spelled)
    if figure.ordinal:
        return "@floor" in figure.nouns or figure.firmness == Firmness.SOFT
    if figure.measures in ("count", "weekday"):
        return False
    return bool({label for label in figure.near & rival.near if label[0] == "@"} - figure.per)


def _is_manner_of_speaking(figure: Figure, reading: Reading, sources: Sources) -> bool:
    if figure.bound and figure.bound.vague:
        return "@person" not in figure.nouns
    if figure.firmness == Firmness.SOFT:
        return not (figure.measures == "date" and figure.edge and sources.by_measure["date"])
    if not figure.amounts:
        return False
    amount = figure.amounts[0]
    if amount.measures == "share" and amount.number == 100:
        # "100% cotton" only insists, if the brief says cotton.
        following = reading.clauses.labels_at(figure.last)
        return bool(following & sources.labels) and not following & {"@success", "@satisfaction"}
    if amount.number == 0:
        return bool(sources.claims.backed.keys() & {"free", "no_fees"})
    if amount.number == 1 and amount.unit:
        return f"@{amount.unit.name}" in sources.labels
    if amount.number == 1 and not figure.ordinal:
        return not figure.nouns or bool(figure.nouns & sources.labels)
    return not amount.unit and amount.number <= _LONGEST_LIST and _counts_a_list(figure, reading, sources)


def _counts_a_list(figure: Figure, reading: Reading, sources: Sources) -> bool:
    """ "Three sizes: S, M and L" counts what the text or the brief lists, which is beyond the checks."""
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
