"""Arithmetic on facts that keeps its formula."""

from decimal import Decimal
from typing import NamedTuple

from arbitre.text.lexicon import fraction, periods
from arbitre.text.types import Figure


class Formula(NamedTuple):
    value: Decimal
    """The result, in the base unit of its dimension."""
    formula: str
    facts: tuple[Figure, ...] = ()
    period: str | None = None
    """The period that it is a rate of. For a factor that `converts`, the period of the result."""
    tax: str | None = None
    converts: bool = False
    called_for: bool = False
    """The units alone call for the operation, whatever the wording."""
    assumed: bool = False
    """It rests on something that the brief does not say."""
    supposed: tuple[Figure, ...] = ()
    """The figures that it takes from the text, where the brief does not give them."""

    def times(self, factor: "Formula") -> "Formula":
        return self._with(factor, self.value * factor.value, f"{self._enclosed} × {factor.formula}")

    def over(self, divisor: "Formula") -> "Formula":
        return self._with(divisor, self.value / divisor.value, f"{self._enclosed} ÷ {divisor.formula}")

    def plus(self, other: "Formula") -> "Formula":
        return self._beside(other, self.value + other.value, f"{self.formula} + {other.formula}")

    def minus(self, other: "Formula") -> "Formula":
        return self._beside(other, self.value - other.value, f"{self.formula} − {other._enclosed}")

    def changed_by(self, rate: "Formula", sign: str) -> "Formula":
        value = self.value * (1 + rate.value if sign == "+" else 1 - rate.value)
        return self._with(rate, value, f"{self._enclosed} {sign} {rate.formula}")

    def with_tax(self, rate: "Formula", tax: str) -> "Formula":
        if tax == "included":
            return self.changed_by(rate, "+")._replace(tax=tax)
        return self.over(rate._replace(value=1 + rate.value, formula=f"(1 + {rate.formula})"))._replace(tax=tax)

    def share_of(self, whole: "Formula") -> "Formula":
        facts = tuple(dict.fromkeys(self.facts + whole.facts))
        divisor = f"({whole.formula})" if "×" in whole.formula else whole.formula
        return Formula(self.value / whole.value, f"{self._enclosed} ÷ {divisor}", facts)

    def adds_unlike(self, figure: Figure) -> bool:
        """Return whether it adds up or takes away things of which some are not what the figure counts."""
        is_sum = " + " in self.formula or " − " in self.formula
        counts = (fact for fact in self.facts if fact.measures == "count")
        return is_sum and "×" not in self.formula and not all(figure.nouns & (one.near | one.wide) for one in counts)

    @property
    def _enclosed(self) -> str:
        return f"({self.formula})" if " + " in self.formula or " − " in self.formula else self.formula

    def _with(self, other: "Formula", value: Decimal, formula: str) -> "Formula":
        period = other.period if other.converts else self.period
        return self._joined(other, value, formula, period, self.tax, other.called_for)

    def _beside(self, other: "Formula", value: Decimal, formula: str) -> "Formula":
        """Return a sum or a difference. Rates of two periods cannot be added, so they give 0, which matches nothing."""
        if self.period and other.period and self.period != other.period:
            value = Decimal(0)
        period = self.period if self.period == other.period else None
        tax = self.tax if self.tax == other.tax else None
        return self._joined(other, value, formula, period, tax, False)

    def _joined(
        self, other: "Formula", value: Decimal, formula: str, period: str | None, tax: str | None, called_for: bool
    ) -> "Formula":
        facts, supposed = self.facts + other.facts, self.supposed + other.supposed
        return Formula(value, formula, facts, period, tax, False, called_for, self.assumed or other.assumed, supposed)


def periods_in(long: str | None, short: str | None) -> Formula | None:
    """Return the factor from a rate by `short` to one by `long`."""
    count = periods((long or "").removeprefix("@"), (short or "").removeprefix("@"), rough=True)
    return Formula(fraction(count), count, converts=True) if count else None
