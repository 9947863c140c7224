"""What a figure of the text has around it: the words that call for an operation, and the facts in reach."""

from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from itertools import combinations

from arbitre.checks.facts import FactIndex
from arbitre.checks.figure.formula import Formula, periods_in
from arbitre.checks.figure.types import Support
from arbitre.text.lexicon import group, units
from arbitre.text.parser import Document
from arbitre.text.qualifiers import PERIODS
from arbitre.text.types import Amount, Figure, Firmness

_MOST_OPERANDS = 10
"""Most facts used of one dimension. If a brief has more, only those that the text has just cited are used."""
_MOST_FACTORS = 6
_MEASURES = ("count", "duration", "stay", "area", "mass", "volume", "length", "energy")
"""A price may be charged by any of these."""


class Cited:
    """A text, and the facts that each of its figures has been found to state."""

    def __init__(self, document: Document, supported: Support) -> None:
        self.document = document
        self.supported = supported
        self.facts = {fact for facts in supported.values() for fact in facts}


class Operands:
    """The facts from which one figure may be derived, and the `cues`: the words near it that call for an operation."""

    def __init__(self, figure: Figure, cited: Cited, index: FactIndex) -> None:
        self.index = index
        self.cited_anywhere = cited.facts
        self._document = document = cited.document
        self._supported = cited.supported
        clauses = document.clauses
        sentence = clauses.sentences[figure.sentence]
        previous = clauses.sentences[figure.sentence - 1] if figure.sentence else []
        self._clause = clauses.around(figure.first)
        self._beside = [one for clause in sentence for one in clause.figures if one is not figure]
        earlier = [one for clause in previous for one in clause.figures]
        self._counts_before = [one for one in earlier if one.measures == "count"]
        self._cited = {fact: None for one in self._beside + earlier for fact in cited.supported.get(one, ())}
        self._labels = frozenset().union(*map(clauses.all_labels, sentence), figure.per) - group("generic")

        # Words beyond another figure of its kind speak of that one.
        peers = [one for one in self._beside if one.measures == figure.measures and one not in figure.series]
        start = max([sentence[0].first, *(one.last for one in peers if one.first < figure.first)])
        later = [clauses.around(one.first).first for one in peers if one.first > figure.first]
        end = max(min([sentence[-1].last, *later]), self._clause.last)
        self.cues = {cue for one in document.lexicon.cues.within(document.tokens, start, end) for cue in one.meanings}

    def names(self, fact: Figure) -> bool:
        """Return whether the figure's sentence speaks of what the fact is about."""
        return not self._labels.isdisjoint(fact.near or fact.wide)

    def in_play(self, fact: Figure) -> bool:
        """Return whether the figure's sentence names the fact, or it or the sentence before gives the fact's value."""
        return fact in self._cited or self.names(fact)

    def facts(self, measures: str) -> list[Figure]:
        facts = self.index.by_measure.get(measures, [])
        if len(facts) > _MOST_OPERANDS:
            facts = [fact for fact in self._cited if measures in fact.kinds][:_MOST_OPERANDS]
        return facts

    def formulas_of(self, measures: str) -> list[Formula]:
        facts = [fact for fact in self.facts(measures) if fact.firmness > Firmness.FAINT and not fact.ordinal]
        stated = [(fact, next(one for one in fact.amounts if one.measures == measures)) for fact in facts]
        if measures == "money":
            bare = (fact for fact in self.facts("count") if not fact.nouns and "@price" in fact.near)
            stated += [(fact, fact.amounts[0]) for fact in bare]
        return [self.as_formula(fact, amount.base) for fact, amount in stated if amount.base > 0]

    def formulas_for(self, amount: Amount) -> list[Formula]:
        """Return the facts that can give such an amount: those of its dimension and, for money, of its currency."""
        currencies = amount.unit.currencies if amount.unit else frozenset()
        found = ((formula, formula.facts[0].amounts[0].unit) for formula in self.formulas_of(amount.measures))
        return [formula for formula, unit in found if not currencies or not unit or unit.currencies & currencies]

    def as_formula(self, fact: Figure, value: Decimal) -> Formula:
        return Formula(value, _words(self.index.document, fact), (fact,), _period(fact), fact.basis.get("tax"))

    def products(self, rate: Formula, figure: Figure) -> Iterator[Formula]:
        """Yield a rate or a unit price multiplied by what it is charged by: seats, months, or both."""
        factors = list(self._factors(rate, figure))
        for factor in factors:
            yield (product := rate.times(factor))
            if product.period != rate.period and (longer := periods_in(_period(figure), product.period)):
                yield product.times(longer._replace(period=_period(figure), called_for=True))
        for one, other in combinations(factors, 2):
            if one.converts != other.converts:
                yield rate.times(one).times(other)._replace(called_for=one.called_for and other.called_for)

    def _factors(self, rate: Formula, figure: Figure) -> Iterator[Formula]:
        fact, target = rate.facts[0], _period(figure)
        if longer := periods_in(target or "@year", rate.period):
            yield longer._replace(period=target, called_for=bool(target) or "@year" in self._labels)
        for other, operand in self.quantities:
            if other is fact or fact in self._supported.get(other, ()):
                continue
            if count := _how_many(other, fact.per):
                period = _period(other)
                converts = bool(period or (other.amounts[0].unit and rate.period))
                is_least = other.bound and figure.bound and other.bound.side == figure.bound.side
                called_for = other in self._beside or (bool(period) and period == target) or bool(is_least)
                yield operand._replace(value=count, period=period, converts=converts, called_for=called_for)
            elif other.measures == "count":
                yield operand._replace(called_for=self._multiplies(other, fact, figure))
            elif _counts_meetings(other) and not rate.period:
                yield operand

    def _multiplies(self, count: Figure, fact: Figure, figure: Figure) -> bool:
        """Return whether a count is placed as a factor, as in "£380 for a team of four" or "10 panels x 430 W"."""
        if count in self._clause.figures:
            return bool(fact.per) or figure.measures == "money"
        is_stated = count not in self._beside and count not in self._counts_before
        return is_stated and 0 <= fact.first - count.last <= 2 and figure.measures != "money" and bool(count.nouns)

    def divisors(self, whole: Formula, figure: Figure) -> Iterator[Formula]:
        """Yield what a total may be divided by."""
        fact, target = whole.facts[0], _period(figure)
        if shorter := periods_in(whole.period, target):
            yield shorter._replace(period=target, called_for=True)
        for other, operand in self.quantities:
            if other is fact or fact in self._supported.get(other, ()):
                continue
            if count := _how_many(other, figure.per):
                converts = bool(other.amounts[0].unit and target)
                yield operand._replace(value=count, period=target, converts=converts, called_for=True)
            elif other.measures == "count" and "@time" in other.nouns:
                yield operand._replace(period=target, converts=True, called_for=other in self._beside)
            elif other.measures == "count" and (other in self._beside or "share" in self.cues):
                yield operand
            elif figure.per - PERIODS and (other.measures == "count" or _counts_meetings(other)):
                yield operand._replace(period=None, converts=True)
            elif "share" in self.cues and (count := _how_many(other, frozenset(["@month"]))):
                yield operand._replace(value=count)

    @cached_property
    def quantities(self) -> list[tuple[Figure, Formula]]:
        """Return the counts and measures to multiply or divide by: those of the text nearby, then the brief's."""
        found = []
        for other in list(filter(_is_operand, self._beside + self._counts_before))[:_MOST_FACTORS]:
            facts = tuple(self._supported.get(other, ())[:1])
            formula = Formula(other.amounts[0].number, _words(self._document, other), facts)
            found.append((other, formula if facts else formula._replace(assumed=True, supposed=(other,))))
        for other in filter(_is_operand, (fact for measures in _MEASURES for fact in self.facts(measures))):
            found.append((other, Formula(other.amounts[0].number, _words(self.index.document, other), (other,))))
        return found


def _period(figure: Figure) -> str | None:
    return min(figure.per & PERIODS, default=None)


def _counts_meetings(figure: Figure) -> bool:
    """Return whether a duration may also count sessions, as a course of eight weeks may meet eight times."""
    unit = figure.amounts[0].unit
    return bool(unit) and unit in (units()["week"], units()["day"])


def _is_operand(figure: Figure) -> bool:
    if not figure.amounts or figure.ordinal or figure.measures not in _MEASURES:
        return False
    return figure.amounts[0].number > (figure.firmness == Firmness.IMPLIED or figure.measures == "count")


def _how_many(figure: Figure, per: frozenset[str]) -> Decimal:
    """Return how many of what `per` names the figure holds: 12 months in "one year", 4 people in "4 delegates"."""
    if figure.nouns & per:
        return figure.amounts[0].number
    for amount in figure.amounts:
        for name in sorted(per):
            if amount.unit and (count := periods_in(f"@{amount.unit.name}", name)):
                return amount.number * count.value
            if (unit := units().get(name[1:])) and unit.measures == amount.measures:
                return amount.base / unit.size
    return Decimal(0)


def _words(document: Document, figure: Figure) -> str:
    return " ".join(document.text[figure.span[0] : figure.span[1]].split())
