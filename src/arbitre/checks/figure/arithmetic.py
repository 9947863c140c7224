"""Figures that follow from up to three facts.

An operation is tried only where units and wording call for it: a rate times what it is a rate of, a sum beside
a word such as "total", a difference beside one such as "save". Otherwise any number could be explained.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import combinations, permutations
from itertools import product as cross

from arbitre.checks.figure.compare import in_unit
from arbitre.checks.figure.formula import Formula
from arbitre.checks.figure.operands import Operands
from arbitre.checks.figure.operations import opening_hours, ratios, spans
from arbitre.checks.figure.rounding import closeness
from arbitre.checks.figure.subjects import rivals
from arbitre.checks.figure.types import Match, Relation
from arbitre.text.qualifiers import PERIODS
from arbitre.text.types import ONE, Amount, Figure

_USUAL_VAT = Formula(Decimal("0.2"), "20 %", assumed=True)
_CENT = Decimal("0.01")


def derived(figure: Figure, amount: Amount, operands: Operands) -> Match | None:
    """Return the match of the simplest formula that gives the figure, if there is one."""
    low, high = sorted((amount.base / 2, amount.base * 2))
    near = (formula for formula in _Search(figure, amount, operands).formulas() if low <= formula.value <= high)
    formulas = (formula for formula in near if _counts_alike(figure, formula, operands))
    found = [match for formula in formulas if (match := _match_formula(figure, amount, formula))]
    best = min(found, key=lambda match: (match.relation, len(match.facts)), default=None)
    return best and replace(best, supposed=tuple(one for match in found for one in match.supposed))


def _counts_alike(figure: Figure, formula: Formula, operands: Operands) -> bool:
    """Return whether the formula counts what the figure counts: three sensors and a camera are not four badges."""
    if figure.measures != "count" or "total" in operands.cues or "@time" in figure.nouns:
        return True
    is_named = not figure.surely_counts or any(figure.nouns & (fact.near | fact.per) for fact in formula.facts)
    return is_named and not formula.adds_unlike(figure)


def _match_formula(figure: Figure, amount: Amount, formula: Formula) -> Match | None:
    distinct = {fact.series[0] if fact.edge else fact for fact in formula.facts}
    if formula.value <= 0 or len(distinct) > 3 or len(set(formula.facts)) < len(formula.facts):
        return None
    exact = in_unit(Amount(formula.value), amount)
    relation = closeness(amount, exact, figure.bound)
    if amount.step <= _CENT and abs(exact - amount.number) < amount.step:
        relation = Relation.SAME
    must_be_exact = amount.measures != "share" and amount.step >= 1
    if relation == Relation.WRONG or (relation == Relation.DOUBTFUL and must_be_exact):
        return None
    period = figure.per & PERIODS
    if period and formula.period and formula.period not in period:
        return None
    if figure.basis.get("tax", formula.tax) != formula.tax and formula.tax:
        return Match(Relation.WRONG, formula.facts, "basis", span=figure.afar.get("tax"))
    if formula.assumed:
        return Match(Relation.DOUBTFUL, formula.facts, "assumed", formula.formula, formula.supposed)
    return Match(Relation.FITS, formula.facts, formula=formula.formula)


@dataclass
class _Search:
    """The formulas to try for one figure. Each method yields those of one operation, if the text calls for it."""

    figure: Figure
    amount: Amount
    operands: Operands

    def formulas(self) -> Iterator[Formula]:
        yield from spans(self.figure, self.amount, self.operands)
        yield from ratios(self.figure, self.amount, self.operands)
        if self.amount.measures == "clock":
            return
        singles = self.operands.formulas_for(self.amount)
        if self.amount.measures == "duration":
            singles += opening_hours(self.operands)
        products = [product for single in singles for product in self.operands.products(single, self.figure)]
        yield from filter(self._is_wanted_product, products)
        yield from (quotient for single in singles for quotient in self._quotients(single))
        steps = [*self._sums(singles, products), *self._differences(singles, products)]
        steps += self._percentages([*singles, *filter(self._is_wanted_product, products)])
        yield from steps
        for step in steps:
            if len(step.facts) == 2 and step.value > 0 and all(map(self.operands.in_play, step.facts)):
                yield from self._second_steps(step, singles)
        if self.amount.unit and (self.operands.cues or self.figure.per):
            yield from self._unasked(singles, products)

    def _asks(self, cue: str, formula: Formula) -> bool:
        """Return whether the text has the cue, or has a link such as "or" and has just spoken of an operand."""
        cues = self.operands.cues
        return cue in cues or ("link" in cues and any(map(self.operands.in_play, formula.facts)))

    def _is_wanted_product(self, product: Formula) -> bool:
        compares = "reduced" in self.operands.cues and all(map(self.operands.in_play, product.facts))
        return product.called_for or compares or self._asks("total", product)

    def _quotients(self, whole: Formula) -> Iterator[Formula]:
        for divisor in self.operands.divisors(whole, self.figure):
            quotient = whole.over(divisor)
            if divisor.called_for or self.figure.per or self._asks("share", quotient):
                yield quotient
            if divisor.converts and self.figure.per - PERIODS:
                shares = (one for one in self.operands.divisors(quotient, self.figure) if not one.converts)
                yield from map(quotient.over, shares)

    def _sums(self, singles: list[Formula], products: list[Formula]) -> Iterator[Formula]:
        is_total = "total" in self.operands.cues
        if is_total and self.amount.unit and self.amount.unit.name == "day":
            # In "25 days plus 8 bank holidays", the 8 are days too.
            counts = self.operands.formulas_of("count")
            singles = singles + [count._replace(value=count.value * self.amount.unit.size) for count in counts]
        for one, other in combinations(singles, 2):
            if not (one.facts[0].edge and one.facts[0] in other.facts[0].series):
                total = one.plus(other)
                if self._asks("total", total) or self._go_together(total):
                    yield total
        for one, two, three in combinations(singles, 3):
            if is_total or all(self.operands.names(formula.facts[0]) for formula in (one, two, three)):
                yield one.plus(two).plus(three)
        for product in filter(lambda one: is_total or self._is_wanted_product(one), products):
            yield from (product.plus(one) for one in singles if is_total or self.operands.names(one.facts[0]))

    def _go_together(self, total: Formula) -> bool:
        """Return whether the text names both things, or the brief itself adds them, as in "60 min + 15 min"."""
        if all(map(self.operands.names, total.facts)):
            return True
        early, *_, late = sorted(total.facts, key=lambda fact: fact.first)
        if early.sentence != late.sentence or any(fact.series or fact.bound for fact in total.facts):
            return False
        between = self.operands.index.document.tokens[early.last : late.first]
        alike = all(self.figure.nouns & fact.nouns for fact in total.facts)
        return alike or "link" in self.operands.cues or any(token.key == "+" for token in between)

    def _differences(self, singles: list[Formula], products: list[Formula]) -> Iterator[Formula]:
        if not self.operands.cues & {"difference", "reduced"}:
            return
        gaps = [one.minus(other) for one, other in permutations(singles, 2)]
        yield from gaps
        for product in products:
            if "difference" in self.operands.cues or product.called_for:
                yield from (gap for one in singles for gap in (product.minus(one), one.minus(product)))
        if "difference" not in self.operands.cues:
            return
        yield from (product for gap in gaps if gap.period for product in self.operands.products(gap, self.figure))
        # A saving may be given by the unit: what a yearly plan saves each month.
        for one, other in permutations(singles, 2):
            yield from (one.minus(other.over(n)) for n in self.operands.divisors(other, self.figure) if n.called_for)
        if self.amount.measures == "share":
            yield from (Formula(ONE, "100 %").minus(single) for single in singles)

    def _percentages(self, wholes: list[Formula]) -> Iterator[Formula]:
        if self.amount.measures == "share":
            return
        tax = self.figure.basis.get("tax")
        rates = self.operands.formulas_of("share")
        if self.amount.measures != "money":
            rates = [rate for rate in rates if self.operands.names(rate.facts[0]) or "link" in self.operands.cues]
        for whole in wholes:
            if tax and whole.tax and tax != whole.tax:
                yield from (whole.with_tax(rate, tax) for rate in (*rates, _USUAL_VAT))
                continue
            for rate in rates:
                part, spoken_of = whole.times(rate), self.operands.in_play(rate.facts[0])
                if spoken_of or self._asks("reduced", part):
                    yield whole.changed_by(rate, "−")
                if spoken_of or self._asks("difference", part) or "reduced" in self.operands.cues:
                    yield part
                if spoken_of or self._asks("total", part):
                    yield whole.changed_by(rate, "+")

    def _second_steps(self, step: Formula, singles: list[Formula]) -> Iterator[Formula]:
        """Yield one more operation on the result of a first, as for a balance paid in three instalments."""
        yield from (product for product in self.operands.products(step, self.figure) if product.called_for)
        yield from (step.over(divisor) for divisor in self.operands.divisors(step, self.figure) if divisor.called_for)
        yield from (formula for formula in self._percentages([step]) if self.operands.in_play(formula.facts[-1]))
        if "total" in self.operands.cues:
            yield from (step.plus(single) for single in singles if self.operands.in_play(single.facts[0]))

    def _unasked(self, singles: list[Formula], products: list[Formula]) -> Iterator[Formula]:
        """Yield looser formulas on the facts that the text speaks of, marked as assumed so that they only warn.

        There are none if the figure stands in the place of a fact that the text leaves out: that is a changed value.
        """
        operands = self.operands
        displaced = (fact for fact in rivals(self.figure, operands.index)[:1] if fact not in operands.cited_anywhere)
        if any(fact.per == self.figure.per and self.figure.near & fact.near for fact in displaced):
            return
        spoken = [one for one in singles if operands.in_play(one.facts[0]) or one.facts[0] in operands.cited_anywhere]
        formulas = [one.plus(other) for one, other in combinations(spoken, 2) if operands.cues]
        formulas += [one.minus(other) for one, other in permutations(spoken, 2) if operands.cues]
        for one, (_, operand) in cross(spoken, operands.quantities):
            if operands.cues & {"total", "link"}:
                formulas.append(one.times(operand)._replace(period=None))
            if self.figure.per or "share" in operands.cues:
                formulas.append(one.over(operand)._replace(period=None))
        formulas += [product for product in products if operands.cues and all(map(operands.in_play, product.facts))]
        yield from (formula._replace(assumed=True) for formula in formulas)
