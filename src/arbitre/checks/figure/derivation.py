"""Figures that follow from up to three facts.

An operation is tried only where units and wording call for it: a rate times what it is a rate of, a sum beside
a word such as "total", a difference beside one such as "save". Otherwise any number could be explained.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import combinations, permutations

from arbitre.checks.figure.amounts import in_unit
from arbitre.checks.figure.rounding import closeness
from arbitre.checks.figure.rulings import Grade, Ruling
from arbitre.checks.figure.spans import spans
from arbitre.checks.figure.terms import Setting, Term, periods_in
from arbitre.reading.figures import ONE, Amount, Figure
from arbitre.reading.qualifiers import PERIODS

_USUAL_VAT = Decimal("0.2")
_CENT = Decimal("0.01")


def derived(figure: Figure, amount: Amount, setting: Setting) -> Ruling | None:
    """The simplest formula that gives the figure, if there is one."""
    rulings = (_ruling(figure, amount, term) for term in _Search(figure, amount, setting).terms())
    found = [ruling for ruling in rulings if ruling]
    return min(found, key=lambda ruling: (ruling.grade, len(ruling.facts)), default=None)


def _ruling(figure: Figure, amount: Amount, term: Term) -> Ruling | None:
    if term.value <= 0 or len(term.facts) > 3 or len(set(term.facts)) < len(term.facts):
        return None
    exact = in_unit(Amount(term.value), amount)
    grade = closeness(amount, exact, figure.bound)
    if amount.step <= _CENT and abs(exact - amount.number) < amount.step:
        grade = Grade.SAME
    if grade == Grade.WRONG or (grade == Grade.DOUBTFUL and amount.measures != "share" and amount.step >= 1):
        return None
    period = figure.per & PERIODS
    if period and term.period and term.period not in period:
        return None
    if figure.basis.get("tax", term.tax) != term.tax and term.tax:
        return Ruling(Grade.WRONG, term.facts, "basis", span=figure.afar.get("tax"))
    if term.assumed:
        return Ruling(Grade.DOUBTFUL, term.facts, "assumed", term.formula)
    return Ruling(Grade.FITS, term.facts, formula=term.formula)


@dataclass
class _Search:
    figure: Figure
    amount: Amount
    setting: Setting

    def terms(self) -> Iterator[Term]:
        yield from spans(self.figure, self.amount, self.setting)
        if self.amount.measures == "share":
            yield from self._shares()
        if self.amount.measures == "clock":
            return
        singles = self.setting.terms(self.amount)
        products = [product for single in singles for product in self._products(single)]
        yield from (product for product in products if self._asks_for_product(product))
        yield from (quotient for single in singles for quotient in self._quotients(single))
        yield from self._sums(singles, products)
        yield from self._differences(singles, products)
        yield from self._percentages(singles, products)
        if self.amount.measures == "money":
            yield from self._priced_by_measure(singles)

    def _asks(self, cue: str, term: Term) -> bool:
        """A word such as "or" or "so" will do, if the text has just given one of the operands."""
        return cue in self.setting.cues or ("link" in self.setting.cues and self.setting.cites(term))

    def _products(self, rate: Term) -> Iterator[Term]:
        factors = list(self.setting.factors(rate, self.figure))
        for factor in factors:
            yield rate.times(factor)
        for one, other in combinations(factors, 2):
            if one.converts != other.converts:
                yield rate.times(one).times(other)

    def _asks_for_product(self, product: Term) -> bool:
        return product.called_for or self._asks("total", product)

    def _quotients(self, whole: Term) -> Iterator[Term]:
        for divisor in self.setting.divisors(whole, self.figure):
            quotient = whole.over(divisor)
            if divisor.called_for or self.figure.per or self._asks("share", quotient):
                yield quotient

    def _sums(self, singles: list[Term], products: list[Term]) -> Iterator[Term]:
        sums = [one.plus(other) for one, other in combinations(singles, 2)]
        yield from (total for total in sums if self._asks("total", total) or self._go_together(total))
        if "total" in self.setting.cues:
            yield from (one.plus(two).plus(three) for one, two, three in combinations(singles, 3))
        totals = (product.plus(single) for product in products for single in singles)
        yield from (total for total in totals if self._asks("total", total))

    def _go_together(self, total: Term) -> bool:
        """Two double rooms and a twin room are three rooms, and a brief's own "60 min + 15 min" is a sum."""
        if all(self.figure.nouns & fact.nouns for fact in total.facts):
            return True
        early, late = sorted(total.facts, key=lambda fact: fact.first)
        if early.sentence != late.sentence or early.series:
            return False
        between = self.setting.sources.reading.tokens[early.last : late.first]
        return "link" in self.setting.cues or any(token.key == "+" for token in between)

    def _differences(self, singles: list[Term], products: list[Term]) -> Iterator[Term]:
        if not self.setting.cues & {"difference", "reduced"}:
            return
        gaps = [one.minus(other) for one, other in permutations(singles, 2)]
        yield from gaps
        if "difference" in self.setting.cues:
            for product in products:
                yield from (gap for one in singles for gap in (product.minus(one), one.minus(product)))
            yield from (product for gap in gaps if gap.period for product in self._products(gap))
            if self.amount.measures == "share":
                yield from (Term(ONE, "100 %").minus(single) for single in singles)

    def _percentages(self, singles: list[Term], products: list[Term]) -> Iterator[Term]:
        if self.amount.measures == "share":
            return
        tax = self.figure.basis.get("tax")
        rates = self.setting.terms_of("share")
        for whole in singles + products if rates or tax else ():
            if tax and whole.tax and tax != whole.tax:
                for rate in rates or [Term(_USUAL_VAT, "20 %", assumed=True)]:
                    yield whole.with_tax(rate, tax)
                continue
            for rate in rates:
                part = whole.times(rate)
                beside = self.setting.cites(rate)
                if beside or self._asks("reduced", part):
                    yield whole.changed_by(rate, "−")
                if beside or self._asks("difference", part) or "reduced" in self.setting.cues:
                    yield part
                if beside or self._asks("total", part):
                    yield whole.changed_by(rate, "+")

    def _shares(self) -> Iterator[Term]:
        """A saving or a rise as a percentage, or a part of a whole."""
        prices = self.setting.terms_of("money")
        if "difference" in self.setting.cues:
            for whole in (*prices, *(product for price in prices for product in self._products(price))):
                for other in prices:
                    if whole.period == other.period or not whole.period:
                        gap = whole.minus(other) if whole.value > other.value else other.minus(whole)
                        if whole.value > other.value or "rise" in self.setting.cues:
                            yield gap.share_of(whole)
        for terms in (prices, self.setting.terms_of("count")) if "link" in self.setting.cues else ():
            cited = [term for term in terms if self.setting.cites(term)]
            yield from (part.share_of(whole) for part, whole in permutations(cited, 2) if part.value < whole.value)

    def _priced_by_measure(self, prices: list[Term]) -> Iterator[Term]:
        """A price by the month, less a part of it: the monthly cost of a yearly plan, against the monthly plan."""
        if "difference" not in self.setting.cues:
            return
        for one, other in permutations(prices, 2):
            if one.period and other.period and (count := next(periods_in(other.period, one.period), None)):
                yield one.minus(other.over(Term(count, f"{count:.4g}", period=one.period, converts=True)))
