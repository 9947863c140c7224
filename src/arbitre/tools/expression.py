"""Arithmetic as people type it, cut into tokens."""

import re
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache

from arbitre import languages
from arbitre.errors import ArbitreError
from arbitre.text.numbers import parse_number

MAX_LENGTH = 1000
MAX_DEPTH = 40
MAX_EXPONENT = 300
"""No value may reach 10 to this power, or come nearer to zero than its inverse."""

SAME_SIGN = str.maketrans(
    dict.fromkeys("×·⋅∗✕", "*")
    | dict.fromkeys("÷∕⁄", "/")
    | dict.fromkeys("−–‑", "-")
    | dict.fromkeys("\u00a0\u202f\u2009\u2007\t\n\r", " ")
    | {"[": "(", "]": ")"}
)
_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]{1,3}(?: [0-9]{3}(?![0-9]))++|[0-9]++|(?=[.,][0-9]))(?:[.,][0-9]++)*+\.?(?:[eE][-+]?[0-9]++)?)"
    r"|(?P<word>[^\W\d_²³]++)|(?P<sign>\*\*|//|\S)"
)
MAY_BE_THOUSANDS = re.compile(r"(?<![0-9.])(?:[1-9][0-9]?,[0-9]|[0-9]{3},0)[0-9]{2}(?![0-9])")
"""Finds a doubtful comma in a list with no spaces: 100,200,300 is three values, but 1,000,2,000 may be two."""
_LONGEST_QUOTE = 40


class CalculationError(ArbitreError):
    """An expression cannot be read, or has no value."""

    def __init__(self, cause: str, quote: str = "") -> None:
        super().__init__(cause, quote if len(quote) <= _LONGEST_QUOTE else quote[:_LONGEST_QUOTE] + "…")

    def __str__(self) -> str:
        return self.say(languages.DEFAULT)

    def say(self, language: str) -> str:
        cause, quote = self.args
        return languages.say(
            language,
            f"calculator.errors.{cause}",
            quote=languages.quoted(language, quote),
            length=MAX_LENGTH,
            depth=MAX_DEPTH,
            exponent=MAX_EXPONENT,
        )


@dataclass(frozen=True)
class Symbol:
    kind: str
    """`number`, `end`, a function's English name, or the sign itself."""
    text: str
    value: Fraction = Fraction(0)


def tokens(expression: str) -> list[Symbol]:
    """Return the numbers, signs and function names of an expression, followed by an `end`."""
    if len(expression) > MAX_LENGTH:
        raise CalculationError("too_long")
    text = expression.translate(SAME_SIGN).strip().removeprefix("=").removesuffix("=")
    if not text.strip():
        raise CalculationError("empty")
    if base := re.search(r"(?<![0-9.,])0[xX]\w+", text):
        raise CalculationError("number", base[0])
    found = []
    for match in _TOKEN.finditer(_with_separators(text)):
        if match.lastgroup == "number":
            found.append(Symbol("number", match[0], _number(match[0])))
        elif match.lastgroup == "sign":
            found.append(Symbol("**" if match[0] == "^" else match[0], match[0]))
        elif kind := _words().get(match[0].lower()):
            found.append(Symbol(kind, match[0]))
        else:
            raise CalculationError("name", match[0])
    return [*found, Symbol("end", "")]


@cache
def _words() -> dict[str, str]:
    tables = [languages.load(code, "calculator")["words"] for code in languages.CODES]
    return {word: kind for table in tables for kind, words in table.items() for word in words}


@dataclass
class _Bracket:
    of_function: bool
    has_semicolon: bool = False
    tight: list[int] = field(default_factory=list)
    """Where it has a comma between two digits."""
    loose: list[int] = field(default_factory=list)


def _with_separators(text: str) -> str:
    """Return `text` with each comma that separates a function's values replaced.

    A comma between two digits does so only where nothing else does. That guess is written `|`, the others `;`.
    """
    if "|" in text:
        raise CalculationError("unexpected", "|")
    characters = list(text)
    brackets = [_Bracket(of_function=False)]
    for at, character in enumerate(text):
        inner = brackets[-1]
        if character == "(":
            name = re.split(r"[\W\d]", text[:at].rstrip()[-20:])[-1]
            brackets.append(_Bracket(of_function=_words().get(name.lower(), "*") != "*"))
        elif character == ";":
            inner.has_semicolon = True
        elif character == "," and inner.of_function:
            between_digits = text[at - 1].isdigit() and text[at + 1 : at + 2].isdigit()
            (inner.tight if between_digits else inner.loose).append(at)
        elif character == ")" and len(brackets) > 1:
            brackets.pop()
            for comma in inner.loose or ([] if inner.has_semicolon else inner.tight):
                characters[comma] = ";" if inner.loose else "|"
    for doubt in MAY_BE_THOUSANDS.finditer(text):
        if "|" in characters[doubt.start() : doubt.end()]:
            raise CalculationError("ambiguous_list", doubt[0])
    return "".join(characters)


def _number(text: str) -> Fraction:
    """Return the number's value. A lone dot is decimal, and a lone comma is refused if it may mark thousands."""
    digits, _, exponent = text.lower().partition("e")
    readings = parse_number(digits)
    if not readings:
        raise CalculationError("ambiguous_list" if MAY_BE_THOUSANDS.search(digits) else "number", text)
    if len(readings) > 1 and "," in digits:
        raise CalculationError("ambiguous", text)
    if abs(int(exponent or 0)) > MAX_EXPONENT:
        raise CalculationError("too_large")
    return Fraction(readings["." if "." in readings else ","]) * Fraction(10) ** int(exponent or 0)
