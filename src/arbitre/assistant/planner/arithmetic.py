"""Operations that are spelled out, in signs or in words: "12,5 x 4", "subtract 5 from 20", "le tiers de 90"."""

import re
from collections.abc import Callable

from arbitre.assistant.planner.refusals import TIME, counted, mixes_times
from arbitre.assistant.planner.tokens import Token, Tokens
from arbitre.tools.expression import CalculationError
from arbitre.tools.expression import tokens as calculator_tokens

_SIGNS = {"plus": "+", "minus": "-", "times": "*", "divided": "/", "power": "**"}
_VERBS = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/"}
_POWERS = {"squared": "2", "square_of": "2", "cubed": "3", "cube_of": "3"}
_PLACES = {"to_cents": "2", "to_tenths": "1", "to_tens": "-1", "to_hundreds": "-2"}
_STARTS = ("number", "open", "factor", "square_of", "cube_of", *_VERBS)
_ENDS = ("number", "close", "squared", "cubed")
_JOINS = ("and", "at", "from", "by", "of", "in", "over", "between", "with", "discount")
_FORMULA = re.compile(r"[a-z]{3,8}\(|[0-9]e[-+]?[0-9]|//", re.IGNORECASE)


def formula(question: str) -> str | None:
    """The question's own text, when it ends in a formula that only the calculator's grammar can read."""
    text = question.rstrip(" ?=.!")
    if not _FORMULA.search(text):
        return None
    starts = [0, *(match.end() for match in re.finditer(r"\s+", text[:100]))]
    for start in starts:
        if any(character.isdigit() for character in text[:start]):
            break
        try:
            found = calculator_tokens(text[start:])
        except CalculationError:
            continue
        if found[0].kind not in ("*", ":") and _FORMULA.search(text[start:]):
            return text[start:]
    return None


def rounding(tokens: Tokens) -> tuple[Tokens, str | None]:
    """The tokens without a request to round, and the places that it asks for."""
    asked = [token for token in tokens if token.kind in _PLACES or (token.kind, token.unit) == ("number", "decimal")]
    if not asked and not tokens.has("round"):
        return tokens, None
    rest = Tokens(token for token in tokens if token.kind != "round" and token not in asked)
    return rest, _PLACES.get(asked[0].kind, asked[0].value) if asked else "0"


def written(number: Token) -> str:
    return number.value + "%" * (number.unit == "percent")


def grouped(expression: str) -> str:
    """In parentheses, if it is a sum outside any."""
    depth = 0
    for place, character in enumerate(expression):
        depth += (character == "(") - (character == ")")
        if not depth and character in "+-" and place:
            return f"({expression})"
    return expression


def operation(tokens: Tokens) -> str | None:
    """The expression, if every number of the question has its place in it."""
    starts, ends = tokens.places(*_STARTS), tokens.places(*_ENDS)
    if not tokens.has("number") or starts[0] > ends[-1]:
        return None
    start = starts[0] - (tokens.at(starts[0] - 1).kind == "minus" and tokens[starts[0]].tight)
    inside = Tokens(tokens[start : ends[-1] + 1])
    if is_date_or_score(tokens) or mixes_times(tokens):
        return None
    if (inside.at(0).kind, inside.at(1).unit) == ("minus", "percent"):
        return None  # "-20 % sur 350 €" is a discount.
    reader = _Reader(inside, over_divides=tokens.has("compute") and not any(token.unit for token in inside))
    try:
        expression = reader.whole()
    except _UnreadableError:
        return None
    return expression if len(inside) > 1 and " " in expression and _units_agree(tokens, expression) else None


def is_date_or_score(tokens: Tokens) -> bool:
    """12/03, 3-1 and 2018-2019 are operations only where nothing else is talked of."""
    numbers = tokens.places("number")
    rest = tokens[numbers[0] + 1 : numbers[-1] + 1] if numbers else ()
    is_run = bool(rest) and all(token.kind in ("number", "minus", "divided") and token.tight for token in rest)
    return is_run and tokens.has("word", "course")


def _units_agree(tokens: Tokens, expression: str) -> bool:
    """Only like things add up. In a product, the last unit or the money is what the term measures."""
    terms: list[list[str]] = []
    for place in tokens.places("number"):
        is_factor = terms and tokens.before(place, ("open", "small")).kind in ("times", "divided", "by", "between")
        terms += [] if is_factor else [[]]
        terms[-1] += {counted(tokens, place)} - {"", "percent"}
    times = {unit for term in terms for unit in term if unit in TIME}
    if " / " in expression and len(times) > 1:
        return False
    measured = {"money" if "money" in term else term[-1] for term in terms if term}
    return len(measured) < 2 or not re.search(" [-+] ", expression)


class _UnreadableError(Exception):
    pass


class _Reader:
    def __init__(self, tokens: Tokens, *, over_divides: bool) -> None:
        self._ahead = [
            token
            for place, token in enumerate(tokens)
            # What is counted does not change the sum: "6 licences x 89 € HT par mois".
            if not (token.kind in ("word", "course", "marks") and tokens.at(place - 1).kind == "number")
            and token.kind not in ("small", "net", "gross", "per", "one", "speaker", "polite", "compute")
        ][::-1]
        self._over_divides = over_divides

    def whole(self) -> str:
        expression = self._with_verb() if self._next in _VERBS else self._chain()
        while self._ahead:
            self._skip("pause", "and", "then")
            kind = self._take(*_SIGNS, *_VERBS).kind
            self._skip("then", *_JOINS)
            sign = (_SIGNS | _VERBS)[kind]
            expression = f"{expression if sign in '+-' else grouped(expression)} {sign} {self._chain()}"
        return expression

    def _with_verb(self) -> str:
        verb = self._take(*_VERBS).kind
        self._skip("of")
        parts = [self._chain(of_multiplies=verb != "subtract")]
        while self._next in (*_JOINS, "pause") and not self._is_followed_by_step():
            join = self._next
            self._skip(*_JOINS, "pause")
            parts.append(self._chain())
            if verb == "subtract" and join == "and":
                parts.reverse()
        if len(parts) == 1:
            return parts[0]
        if verb in ("subtract", "divide") and len(parts) > 2:
            raise _UnreadableError
        # "Add 20 % to 150" and "subtract 5 from 20" name the step before what it applies to.
        if verb == "subtract" or (verb == "add" and parts[0].endswith("%")):
            parts.reverse()
        return f" {_VERBS[verb]} ".join(map(grouped, parts))

    def _is_followed_by_step(self) -> bool:
        return any(token.kind in ("then", *_VERBS, *_SIGNS) for token in self._ahead[-2:-1])

    def _chain(self, *, of_multiplies: bool = True) -> str:
        """ "Of" multiplies after a percentage or a fraction, except in "enlève 10 % de 200"."""
        expression = self._operand()
        while True:
            is_part = of_multiplies and (expression.endswith("%") or re.search(r" / \d+$", expression))
            signs = (
                _SIGNS | ({"over": "/"} if self._over_divides else {}) | ({"of": "*", "over": "*"} if is_part else {})
            )
            if self._next not in signs:
                return expression
            expression = f"{expression} {signs[self._ahead.pop().kind]} {self._operand()}"

    def _operand(self) -> str:
        self._skip("at")
        negative = self._skip("minus") % 2
        token = self._take("number", "open", "factor", "square_of", "cube_of")
        readers: dict[str, Callable[[Token], str]] = {
            "number": self._number,
            "open": self._bracket,
            "factor": self._part,
        }
        operand = readers.get(token.kind, self._power)(token)
        if self._next in ("squared", "cubed"):
            operand = f"{operand} ** {_POWERS[self._ahead.pop().kind]}"
        return "-" * negative + operand

    def _number(self, token: Token) -> str:
        if self._next == "factor" and "/" in self._ahead[-1].value:
            return f"({token.value} * {self._part(self._ahead.pop())})"
        return written(token)

    def _bracket(self, _: Token) -> str:
        inner = self._chain()
        self._take("close")
        return f"({inner})"

    def _part(self, factor: Token) -> str:
        self._skip("of")
        step = factor.value.replace("1/", "/ ") if "/" in factor.value else f"* {factor.value}"
        return f"({self._operand()} {step})"

    def _power(self, token: Token) -> str:
        return f"({self._operand()}) ** {_POWERS[token.kind]}"

    @property
    def _next(self) -> str:
        return self._ahead[-1].kind if self._ahead else ""

    def _skip(self, *kinds: str) -> int:
        before = len(self._ahead)
        while self._next in kinds:
            self._ahead.pop()
        return before - len(self._ahead)

    def _take(self, *kinds: str) -> Token:
        if self._next not in kinds:
            raise _UnreadableError
        return self._ahead.pop()
