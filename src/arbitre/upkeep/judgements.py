"""Words that compare or judge a quantity, and that a new figure may make false."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from arbitre.checks.figure.types import Relation
from arbitre.text.lexicon import dimension_of
from arbitre.text.normalize import Span
from arbitre.text.parser import Document
from arbitre.text.types import Amount, Figure, Firmness
from arbitre.upkeep.changes import Changes
from arbitre.upkeep.targets import Targets
from arbitre.upkeep.values import is_same
from arbitre.upkeep.vocabulary import phrases

_MOST_LIMITS = 24
"""Most thresholds and old prices that each new price is held against."""


@dataclass(frozen=True)
class Moves:
    kinds: frozenset[str]
    """The dimensions that changed, and what prices did: the keys of `[judgements]` that now matter."""
    counted: frozenset[str]
    """The labels of the things whose number changed."""


def moves(changes: Changes) -> Moves:
    index, kinds, counted = changes.before.index, set[str](), set[str]()
    prices = index.by_measure.get("money", ())
    limits = [one for one in prices if one.is_former or (one.bound and index.is_aside(one))][:_MOST_LIMITS]
    for fact, new in ((fact, new) for fact, news in changes.next.items() for new in news if not is_same(fact, new)):
        kinds |= {fact.measures, *(dimension_of(fact.near) if fact.measures == "count" and not fact.nouns else ())}
        counted |= fact.nouns
        if fact.measures == "money":
            kinds.update(_price_moves(fact, new, limits, changes))
    return Moves(frozenset(kinds), frozenset(counted))


def _price_moves(fact: Figure, new: Figure, limits: list[Figure], changes: Changes) -> Iterator[str]:
    was, now = fact.amounts[0].base, new.amounts[0].base
    if now < was if fact.is_former else now > was:
        yield "rise"
    for limit in (one for one in limits if one is not fact):
        old_limit, new_limit = (one.amounts[0].base for one in (limit, changes.next.get(limit, [limit])[0]))
        if (was < old_limit) != (now < new_limit):
            yield "sale" if limit.is_former else "threshold"


def doubtful_spans(document: Document, targets: Targets, moved: Moves) -> Iterator[Span]:
    """Yield the place of each word or figure that may no longer hold, even with the new figures put in."""
    tokens, sentences = document.tokens, document.clauses.sentences
    for found in phrases(document, "judgements").within(tokens):
        figures = [one for part in sentences[document.clauses.around(found.start).sentence] for one in part.figures]
        states_threshold = any(one.bound and one.measures == "money" for one in figures)
        if not (moved.kinds - {"threshold"} if states_threshold else moved.kinds).isdisjoint(found.meanings):
            yield document.span(found.start, found.end)
    for figure, match in targets.matches.items():
        # A figure that the checks refuse may have been waived for the old one.
        if match.relation == Relation.WRONG and figure.measures in moved.kinds - {"count"}:
            yield figure.span
    for figure in (one for one in document.figures if one.firmness == Firmness.IMPLIED and one.amounts):
        # The checks never judge "a pair of mugs" or "a single mug".
        if (figure.nouns | document.clauses.labels_at(figure.last)) & moved.counted:
            yield figure.span
    for sentence in (sentences[number] for number in sorted({figure.sentence for figure in targets.new})):
        figures = [one for clause in sentence for one in clause.figures]
        inside = {at for one in figures for at in range(one.first, one.last)}
        comparisons = phrases(document, "comparisons").within(tokens, sentence[0].first, sentence[-1].last)
        yield from (document.span(one.start, one.end) for one in comparisons if one.start not in inside)
        yield from _out_of_order([one for one in figures if one in targets.matches and one.amounts], targets)


def _out_of_order(figures: list[Figure], targets: Targets) -> Iterator[Span]:
    """Yield each figure that would overtake the one that it is set against: "was £20, now £25", "£24 to £24"."""

    def now(figure: Figure) -> Amount:
        target = targets.new.get(figure)
        return target.new if target and isinstance(target.new, Amount) else figure.amounts[0]

    for measures in dict.fromkeys(one.measures for one in figures):
        for left, right in pairwise(one for one in figures if one.measures == measures):
            is_from = left.bound and left.bound.side == "min" and not right.bound
            is_set_against = left.is_former or right.is_former or left.edge == "min" or is_from
            was, gap = left.amounts[0].base - right.amounts[0].base, now(left).base - now(right).base
            if is_set_against and was and was * gap <= 0:
                yield left.span
