"""Rivals: the facts that speak of a figure's subject and have another value."""

from itertools import permutations

from arbitre.checks.facts import CROWD, FactIndex
from arbitre.checks.figure.affinity import PLAIN, affinity, says_nothing
from arbitre.checks.figure.reading import Reading
from arbitre.checks.figure.series import misdated
from arbitre.checks.figure.types import Match, Relation
from arbitre.text.lexicon import group
from arbitre.text.parser import Document
from arbitre.text.qualifiers import PERIODS
from arbitre.text.subjects import topics
from arbitre.text.types import Figure, Firmness

_DWARFS = 20
_ORDER = 400
_SAME_VALUE = 50
"""Two measures that differ by less than one part in this many are the same, rounded."""


def better_fact(figure: Figure, reading: Reading) -> Match | None:
    """Return an error if the figure has one fact's value and stands for another, as a deposit given as the rent."""
    facts, index = reading.facts[figure], reading.index
    if len(facts) >= CROWD or figure.firmness < Firmness.FIRM or figure.measures == "weekday":
        return None
    # A variant's name is right, though "160 x 160, 160 x 250" reads as one size and "38 à 89 €" as a range.
    is_name = figure in reading.naming and (figure.is_size or figure.edge)
    if is_name or (figure.is_former and any(fact.is_former for fact in facts)):
        return None
    if other := _other_size(figure, reading) or _displaced_price(figure, reading) or misdated(figure, reading):
        return Match(Relation.WRONG, (other,), "misplaced")
    if index.price in facts and all(fact.is_former for fact in facts):
        return Match(Relation.WRONG, (facts[0],), "former")
    if _is_saved(figure, reading.document) and all(index.is_price(fact) for fact in facts):
        return Match(Relation.WRONG, (facts[0],), "no_saving")
    for rival in _rivals(figure, index, facts) if not index.is_data else ():
        if (lead := affinity(figure, rival) - _fit(figure, facts)) <= 0:
            break
        # The figures that have the rival's value tell whether its place is free.
        leads = [_fit(other, facts) - _fit(other, reading.facts[other]) for other in reading.figures[rival][:CROWD]]
        # In "£39 instead of £46", both prices are of the one thing.
        is_markdown = any(
            _is_marked_down(*pair) for other in reading.figures[rival] for pair in permutations((figure, other))
        )
        if min(leads, default=0) <= -PLAIN or is_markdown:
            continue
        if max(leads, default=0) > 0 and lead + max(leads) >= 2 * PLAIN:
            return Match(Relation.WRONG, (rival,), "swapped")
        if lead >= PLAIN and (relation := _takes_the_place(figure, rival, reading)):
            return Match(relation, (rival,), "misplaced")
    return None


def _is_saved(figure: Figure, document: Document) -> bool:
    """Return whether the words right beside an amount call it a saving."""
    cues, tokens, of = document.lexicon.cues, document.tokens, document.lexicon.words["of"]
    start = figure.first - (tokens[figure.first - 1].key in document.lexicon.stop_words)
    beside = cues.before(tokens, start), cues.at(tokens, of.skip(tokens, figure.last))
    return figure.measures == "money" and any(cue and "saving" in cue.meanings for cue in beside)


def _is_marked_down(old: Figure, new: Figure) -> bool:
    return old.is_former and old.sentence == new.sentence and old.amounts[0].base > new.amounts[0].base


def _takes_the_place(figure: Figure, rival: Figure, reading: Reading) -> Relation | None:
    """Return how surely the words beside the figure are the rival's, if none of them is its own fact's."""
    facts, index = reading.facts[figure], reading.index
    words = figure.near & rival.near - group("generic") - PERIODS
    if not words or any(figure.near & fact.near - rival.near - rival.wide for fact in facts):
        return None
    # A bare number, or a word such as "annual", has the value of a measure only by chance.
    if all(fact.firmness == Firmness.IMPLIED or fact.measures == "count" != figure.measures for fact in facts):
        return Relation.WRONG if not index.is_long else Relation.DOUBTFUL
    if figure.edge and all(reading.facts.get(end) for end in figure.series):
        return None  # The whole range is the brief's.
    own = frozenset().union(*(fact.near for fact in facts)) - rival.near - group("generic")
    cell, fit = index.cell_at(rival.span), _fit(figure, facts)
    is_keyed = (
        cell.key
        and index.price not in facts
        and not reading.figures[rival]
        and (not fit or (cell.block and not topics(words)))
    )
    is_known = topics(words) and (not fit or (topics(own) and not figure.nouns))
    is_sure = affinity(figure, rival) - fit > PLAIN or is_keyed or is_known
    # A fact with no word of its own may well be about these words too.
    is_wordless = not any(fact.is_size or any(label[0] != "#" for label in fact.near - fact.per) for fact in facts)
    return Relation.WRONG if is_sure and not index.is_long and not is_wordless else Relation.DOUBTFUL


def same_subject(figure: Figure, clash: Match | None, reading: Reading, *, is_supposed: bool) -> Match | None:
    """Return an error if the brief gives another value for this thing. `clash` has the figure's digits."""
    rival = next(iter(_rivals(figure, reading.index, [])), None)
    if _is_the_price(figure) and reading.index.price and not clash and not (rival and affinity(figure, rival) >= PLAIN):
        return Match(Relation.WRONG, (reading.index.price,), "changed")
    if not rival or (figure.bound and figure.bound.vague) or (reading.index.is_data and figure.measures == "count"):
        return None
    # "Two wills" is no correction of "6,200 wills written", nor "for four" of "up to twelve".
    is_dwarfed = figure.measures == "count" and rival.amounts[0].number > _DWARFS * figure.amounts[0].number
    if (is_dwarfed and (figure.spelled or is_supposed)) or (is_supposed and (rival.bound or rival.edge)):
        return None
    score = affinity(figure, rival)
    if score < PLAIN or (clash and affinity(figure, clash.facts[0]) >= score):
        return None
    # A soft figure is often a manner of speech, so it takes a known topic to contradict it.
    is_known = topics(figure.near & rival.near) - figure.per - PERIODS and figure.measures not in ("count", "weekday")
    if figure.firmness == Firmness.FIRM or (figure.ordinal and "@floor" in figure.nouns) or figure.edge or is_known:
        return Match(Relation.WRONG, (rival,), "changed")
    return None


def _is_the_price(figure: Figure) -> bool:
    return figure.measures == "money" and figure.firmness == Firmness.FIRM and "@price" in figure.near


def _fit(figure: Figure, facts: list[Figure]) -> int:
    return max(affinity(figure, fact) for fact in facts)


def _rivals(figure: Figure, index: FactIndex, facts: list[Figure]) -> list[Figure]:
    """Return the facts that the figure could stand for besides `facts`, the closest first."""
    sharing = [index.by_label.get(label, []) for label in sorted(figure.near | figure.wide)]
    candidates = {fact: None for some in sharing if len(some) < CROWD for fact in some}
    found = [fact for fact in candidates if _is_rival(fact, figure, facts)]
    return sorted(found, key=lambda fact: -affinity(figure, fact))


def _is_rival(rival: Figure, figure: Figure, facts: list[Figure]) -> bool:
    kinds = facts[0].kinds if facts and figure.measures == "count" and not figure.nouns else figure.kinds
    if kinds.isdisjoint(rival.kinds) or rival.firmness < Firmness.SOFT or rival.ordinal != figure.ordinal:
        return False
    is_counted = figure.surely_counts or rival.surely_counts or (rival.is_keyed and figure.measures == "count")
    if is_counted and not figure.nouns & (rival.nouns or rival.near) - group("generic"):
        return False
    if figure.measures == rival.measures == "duration" and not _is_of_its_order(figure, rival):
        return False
    if figure.edge and rival.edge not in (figure.edge, *([] if facts and facts[0].edge else [None])):
        return False
    return not any(
        _is_same(rival, fact) or (not fact.is_size and (rival in fact.series or _are_alternatives(fact, rival)))
        for fact in facts
    )


def _is_of_its_order(figure: Figure, rival: Figure) -> bool:
    """Return whether one duration could be mistaken for the other, as an age never is for a lesson's minutes."""
    short, long = sorted(abs(one.amounts[0].base) for one in (figure, rival))
    return long <= _ORDER * short


def _are_alternatives(fact: Figure, rival: Figure) -> bool:
    """Return whether no word tells two neighbouring facts apart, as in "routes of 5 km or 10 km"."""
    early, late = (fact, rival) if fact.first <= rival.first else (rival, fact)
    return late.first - early.last == 1 and early.sentence == late.sentence and not (early.near and late.near)


def _is_same(rival: Figure, fact: Figure) -> bool:
    if rival.measures == fact.measures and rival.measures not in ("date", "weekday", "money", "count", "clock"):
        return abs(rival.amounts[0].base - fact.amounts[0].base) * _SAME_VALUE < abs(fact.amounts[0].base)
    return rival.values[0] == fact.values[0]


def _other_size(figure: Figure, reading: Reading) -> Figure | None:
    """Return a size of the brief if the text's mixes several, as 90 x 200 does 90 x 190 and 160 x 200."""
    sides = [reading.facts.get(side, []) for side in figure.series if figure.is_size]
    if (
        not sides
        or figure is not figure.series[-1]
        or not all(facts and all(one.is_size for one in facts) for facts in sides)
    ):
        return None
    shared = set.intersection(*({fact.series for fact in facts} for facts in sides))
    return None if shared else sides[0][0]


def _displaced_price(figure: Figure, reading: Reading) -> Figure | None:
    """Return the price if the figure stands as the price, and is an old price, a threshold or a fee."""
    price, facts = reading.index.price, reading.facts[figure]
    if not price or price in facts or figure.measures != "money" or figure.is_former:
        return None
    stating = reading.figures[price]
    if all(fact.is_former for fact in facts):
        return price if all(other.is_former for other in stating) else None
    is_aside = all(reading.index.is_aside(fact) or _is_named_count(fact) for fact in facts) and not figure.bound
    # "Pay £50 now and £160 later" gives neither as the price.
    sentence = reading.document.clauses.sentences[figure.sentence]
    is_alone = not stating and sum(one.measures == "money" for clause in sentence for one in clause.figures) == 1
    return price if is_aside and (is_alone or facts[0].is_keyed) and not _fit(figure, facts) else None


def _is_named_count(fact: Figure) -> bool:
    return fact.measures == "count" and not says_nothing(fact)
