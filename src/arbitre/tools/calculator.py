"""Exact arithmetic, by a grammar of its own.

sum     = product {("+" | "-") product}
product = signed {("*" | "/" | "//") signed}
signed  = {"+" | "-"} power
power   = atom ["²" | "³" | "%"] ["**" signed]
atom    = number | "(" sum ")" | function "(" sum {";" sum} ")"
"""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from arbitre.tools.expression import MAX_DEPTH, MAX_EXPONENT, CalculationError, Symbol, tokens

EXACT_PLACES = 100
"""A result whose decimals end within this many places is given whole."""
ROUNDED_DIGITS = 12
"""Any other keeps this many decimals, not counting the zeros that open a number below 1."""

_LARGEST = 10**MAX_EXPONENT
_MAX_BITS = 20_000
_FUNCTIONS: dict[str, Callable[[list[Fraction]], Fraction]] = {
    "mean": lambda values: _total(values) / len(values),
    "sum": lambda values: _total(values),
    "min": min,
    "max": max,
}


def calculate(expression: str) -> Decimal:
    """Return the exact value of an expression, as a `Decimal`. Endless decimals are rounded half up to 12 places."""
    if not isinstance(expression, str):
        raise CalculationError("not_text", type(expression).__name__)
    return _as_decimal(_Parser(tokens(expression)).whole())


class _Operand(NamedTuple):
    number: Fraction
    is_percentage: bool = False


class _Parser:
    """Works out each value as it is read."""

    def __init__(self, found: list[Symbol]) -> None:
        self._ahead = found[::-1]
        self._depth = 0

    def whole(self) -> Fraction:
        value = self._sum()
        self._expect("end")
        return value.number

    def _sum(self) -> _Operand:
        left = self._product()
        while sign := self._take("+", "-"):
            right = self._product()
            # As on a desk calculator, 200 + 10 % is 220; and 10 % + 5 % is 15 %.
            step = left.number * right.number if right.is_percentage and not left.is_percentage else right.number
            total = left.number + step if sign.kind == "+" else left.number - step
            left = _Operand(_bounded(total), left.is_percentage and right.is_percentage)
        return left

    def _product(self) -> _Operand:
        left = self._signed()
        while sign := self._take("*", "/", "//"):
            right = self._signed().number
            if sign.kind != "*" and not right:
                raise CalculationError("zero")
            value = left.number * right if sign.kind == "*" else left.number / right
            left = _Operand(_bounded(Fraction(math.floor(value)) if sign.kind == "//" else value))
        return left

    def _signed(self) -> _Operand:
        negative = False
        while sign := self._take("+", "-"):
            negative ^= sign.kind == "-"
        value = self._power()
        return value._replace(number=-value.number) if negative else value

    def _power(self) -> _Operand:
        value = self._atom()
        if sign := self._take("²", "³"):
            value = _Operand(_raised(value.number, Fraction(int(sign.kind == "³") + 2)))
        elif self._take("%"):
            if self._ahead[-1].kind in ("number", "("):
                raise CalculationError("remainder")
            value = _Operand(_bounded(value.number / 100), is_percentage=True)
        if self._take("**"):
            with self._deeper():
                return _Operand(_raised(value.number, self._signed().number))
        return value

    def _atom(self) -> _Operand:
        if number := self._take("number"):
            return _Operand(_bounded(number.value))
        function = self._take("round", *_FUNCTIONS)
        self._expect("(")
        with self._deeper():
            value = _Operand(self._function(function.kind)) if function else self._sum()
        self._expect(")")
        return value

    def _function(self, name: str) -> Fraction:
        values, guessed = [self._sum().number], False
        while separator := self._take(";", "|"):
            guessed |= separator.kind == "|"
            values.append(self._sum().number)
        if name != "round":
            return _bounded(_FUNCTIONS[name](values))
        value, places, *others = *values, Fraction(0)
        if guessed and value.denominator == 1:
            # Nobody rounds a whole number to 5 places: round(2,5) may well mean 2.5.
            raise CalculationError("ambiguous_round")
        if len(others) > 1 or places.denominator != 1 or abs(places) > EXACT_PLACES:
            raise CalculationError("round")
        return _bounded(_rounded(value, int(places)))

    def _take(self, *kinds: str) -> Symbol | None:
        return self._ahead.pop() if self._ahead[-1].kind in kinds else None

    def _expect(self, kind: str) -> None:
        if not self._take(kind):
            found = self._ahead[-1]
            raise CalculationError("unfinished" if found.kind == "end" else "unexpected", found.text.replace("|", ","))

    @contextmanager
    def _deeper(self) -> Iterator[None]:
        if self._depth == MAX_DEPTH:
            raise CalculationError("too_deep")
        self._depth += 1
        yield
        self._depth -= 1


def _bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _bounded(value: Fraction) -> Fraction:
    if _bits(value) > _MAX_BITS or abs(value) >= _LARGEST or 0 < abs(value) * _LARGEST < 1:
        raise CalculationError("too_large")
    return value


def _total(values: list[Fraction]) -> Fraction:
    total = Fraction(0)
    for value in values:
        total = _bounded(total + value)
    return total


def _raised(base: Fraction, exponent: Fraction) -> Fraction:
    if exponent.denominator != 1:
        raise CalculationError("root")
    if not base and exponent < 0:
        raise CalculationError("zero")
    # The size of a power is known before it is worked out.
    if abs(exponent) * max(_bits(base) - 1, 1) > _MAX_BITS:
        raise CalculationError("too_large")
    return _bounded(base ** int(exponent))


def _rounded(value: Fraction, places: int) -> Fraction:
    """Return `value` rounded to `places`. Halves go away from zero, as in commerce and at school."""
    scale = Fraction(10) ** places
    size = math.floor(abs(value) * scale + Fraction(1, 2)) / scale
    return -size if value < 0 else size


def _as_decimal(value: Fraction) -> Decimal:
    places = EXACT_PLACES
    if 10**places % value.denominator:
        places = ROUNDED_DIGITS
        while abs(value) * 10 ** (places - ROUNDED_DIGITS + 1) < 1:
            places += 1
    scaled = int(_rounded(value, places) * 10**places)
    while places and scaled % 10 == 0:
        scaled, places = scaled // 10, places - 1
    # It is built from a string, since arithmetic on a Decimal would round it to the context's 28 digits.
    return Decimal(f"{scaled}e-{places}")
