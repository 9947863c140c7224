"""Which facts a figure of the text stands for, when several have its value."""

from collections.abc import Callable

from arbitre.checks.figure.affinity import PLAIN, affinity
from arbitre.checks.figure.reading import Reading
from arbitre.text.lexicon import dimension_of, group
from arbitre.text.types import Figure
from arbitre.upkeep.amounts import is_exact
from arbitre.upkeep.changes import Changes
from arbitre.upkeep.values import is_same


def sources(figure: Figure, reading: Reading, changes: Changes) -> list[Figure]:
    """Return the facts that have the figure's value, less those that it plainly does not mean."""
    facts = [one for one in reading.facts[figure] if one in changes.value_of]
    tests: list[Callable[[Figure], object]] = [
        lambda fact: changes.value_of[fact] not in changes.pairing.masked,
        lambda fact: is_tied(figure, fact),
        lambda fact: figure.measures != "money" or fact.measures == "money" or "@name" not in fact.near,
        lambda fact: changes.value_of[fact].fact.start is not None,
        lambda fact: figure.bound or is_exact(figure, fact) or affinity(figure, fact) >= PLAIN,
        lambda fact: fact.is_former == figure.is_former,
        lambda fact: _has_its_place(figure, fact) or affinity(figure, fact) >= PLAIN or not figure.is_size,
        lambda fact: not (reading.index.is_aside(fact) and "@price" in figure.near and not affinity(figure, fact)),
    ]
    for test in tests:
        facts = list(filter(test, facts)) or facts
    sides = [one for one in facts if _has_its_place(figure, one)]
    facts = [one for one in facts if one in sides or not any(one in side.series for side in sides)]
    best = max(facts, key=lambda fact: affinity(figure, fact), default=None)
    return [one for one in facts if not (best and _rules_out(best, one, figure, changes))]


def is_tied(figure: Figure, fact: Figure) -> bool:
    """Return whether more than their digits ties the two. "3 sizes" has those of "Stock: 3" by chance."""
    if figure.measures != "count" and (figure.kinds & fact.kinds or figure.measures in dimension_of(fact.near)):
        return True
    if fact.measures == "money":
        return not figure.nouns and ("@price" in figure.near or any(one.step < 1 for one in figure.amounts))
    if figure.nouns and figure.surely_counts:
        return bool(figure.nouns & (fact.nouns | fact.near))
    return affinity(figure, fact) >= PLAIN or _has_its_place(figure, fact)


def _has_its_place(figure: Figure, fact: Figure) -> bool:
    """Return whether both are the same side of the same size, or the same end of the same range."""
    if not figure.series or len(figure.series) != len(fact.series):
        return False
    return figure.series.index(figure) == fact.series.index(fact) and all(map(is_same, figure.series, fact.series))


def _rules_out(best: Figure, rival: Figure, figure: Figure, changes: Changes) -> bool:
    """Return whether the words around the figure are those of `best`, and none of them is the rival's own."""
    ours, theirs = changes.value_of[best], changes.value_of[rival]
    if ours in changes.pairing.names and ours.keys == theirs.keys:
        return False
    told = figure.near & best.near - rival.near - group("generic")
    # A description that repeats a column shares words with any text about the thing.
    is_own = ours.is_figure or not theirs.is_figure
    return bool(told and is_own) and not (figure.near | figure.wide) & rival.near - best.near - group("generic")
