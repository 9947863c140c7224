"""Arithmetic on facts that keeps its formula."""

from collections.abc import Callable
from decimal import Decimal
from operator import add, mul, sub, truediv
from typing import NamedTuple

from arbitre.text.lexicon import group
from arbitre.text.parser import Document
from arbitre.text.qualifiers import PERIODS
from arbitre.text.types import Figure

Operation = Callable[[Decimal, Decimal], Decimal]


class Formula(NamedTuple):
    value: Decimal
    """The result, in the base unit of its dimension."""
    text: str
    facts: tuple[Figure, ...] = ()
    per: frozenset[str] = frozenset()
    """What the result is still a rate of."""
    tax: str | None = None
    supposed: tuple[Figure, ...] = ()
    """The figures that it takes from the text, where the brief does not give them: "two" in "£136 for two"."""
    last_step: "tuple[Operation, Formula, Formula] | None" = None
    """The operation that gave it, and its two terms, so that it can be worked out again from other facts."""

    @classmethod
    def of(cls, fact: Figure, value: Decimal, document: Document) -> "Formula":
        words = " ".join(document.text[fact.span[0] : fact.span[1]].split())
        return cls(value, words, (fact,), fact.per, fact.basis.get("tax"))

    @property
    def fact(self) -> Figure:
        """Return the first operand, which says what the result is an amount of."""
        return self.facts[0]

    @property
    def is_taken_off(self) -> bool:
        """Return whether it is a discount or a grant."""
        fact = self.facts[-1]
        return bool(fact.near & group("reductions")) or any(amount.number < 0 for amount in fact.amounts)

    def times(self, factor: "Formula", spent: frozenset[str] = frozenset()) -> "Formula":
        """Return the product, which is no longer a rate of `spent`."""
        text = f"{self._enclosed} × {factor._enclosed}"
        return self._with(factor, mul, text, self.per - spent | factor.per)

    def over(self, divisor: "Formula", per: frozenset[str] = frozenset()) -> "Formula":
        """Return the quotient, which is now a rate of `per`."""
        text = f"{self._enclosed} ÷ " + (f"({divisor.text})" if "×" in divisor.text else divisor._enclosed)
        return self._with(
            divisor, truediv, text, self.per - divisor.per - (PERIODS if per & PERIODS else frozenset()) | per
        )

    def plus(self, other: "Formula") -> "Formula":
        return self._with(other, add, f"{self.text} + {other.text}", self.per | other.per)

    def minus(self, other: "Formula") -> "Formula":
        text = f"{self.text} − {other._enclosed.lstrip('-−')}"
        return self._with(other, sub, text, self.per | other.per)

    def changed_by(self, rate: "Formula", sign: str) -> "Formula":
        operation = _raised if sign == "+" else _lowered
        return self._with(rate, operation, f"{self._enclosed} {sign} {rate.text.lstrip('-−')}", self.per)

    @property
    def _enclosed(self) -> str:
        return f"({self.text})" if " + " in self.text or " − " in self.text else self.text

    def _with(self, other: "Formula", operation: Operation, text: str, per: frozenset[str]) -> "Formula":
        tax = self.tax if other.tax in (None, self.tax) else None
        value, step = operation(self.value, other.value), (operation, self, other)
        return Formula(value, text, self.facts + other.facts, per, tax, self.supposed + other.supposed, step)


def _raised(amount: Decimal, rate: Decimal) -> Decimal:
    return amount * (1 + rate)


def _lowered(amount: Decimal, rate: Decimal) -> Decimal:
    return amount * (1 - rate)
