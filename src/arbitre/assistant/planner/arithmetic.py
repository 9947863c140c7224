"""Operations that are spelled out, in signs or in words: "12,5 x 4", "subtract 5 from 20", "le tiers de 90"."""

import re

from arbitre.assistant.planner.question import TIME, Word, Words
from arbitre.assistant.planner.refusals import counted, mixes_times
from arbitre.tools.expression import CalculationError
from arbitre.tools.expression import tokens as calculator_tokens

_SIGNS = {"plus": "+", "minus": "-", "times": "*", "divided": "/", "power": "**"}
_VERBS = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/"}
_POWERS = {"squared": "2", "square_of": "2", "cubed": "3", "cube_of": "3"}
_PLACES = {"to_cents": "2", "to_tenths": "1", "to_tens": "-1", "to_hundreds": "-2"}
_STARTS = ("number", "open", "factor", "square_of", "cube_of", *_VERBS)
_STEPS = ("then", *_VERBS, *_SIGNS)
_ENDS = ("number", "close", "squared", "cubed")
_JOINS = ("and", "at", "from", "by", "of", "in", "over", "between", "with", "discount")
_FORMULA = re.compile(r"[a-z]{3,8}\(|[0-9]e[-+]?[0-9]|//", re.IGNORECASE)


def formula(question: str) -> str | None:
    """Return the end of the question as it is typed, if it is a formula that only the calculator's grammar can read."""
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


def rounding(words: Words) -> tuple[Words, str | None]:
    """Return the words without any request to round, and the number of places that it asks for."""
    asked = [word for word in words if word.kind in _PLACES or (word.kind, word.unit) == ("number", "decimal")]
    if not asked and not words.has("round"):
        return words, None
    rest = Words(word for word in words if word.kind != "round" and word not in asked)
    return rest, _PLACES.get(asked[0].kind, asked[0].value) if asked else "0"


def grouped(expression: str) -> str:
    """Return the expression in parentheses, if it has a + or a - outside any."""
    depth = 0
    for place, character in enumerate(expression):
        depth += (character == "(") - (character == ")")
        if not depth and character in "+-" and place:
            return f"({expression})"
    return expression


def operation(words: Words) -> str | None:
    """Return the operation that is spelled out, if every number of the question has its place in it."""
    starts, ends = words.places(*_STARTS), words.places(*_ENDS)
    if not words.has("number") or starts[0] > ends[-1]:
        return None
    start = starts[0] - (words.at(starts[0] - 1).kind == "minus" and words[starts[0]].glued)
    inside = Words(words[start : ends[-1] + 1])
    if is_date_or_score(words) or mixes_times(words):
        return None
    if (inside.at(0).kind, inside.at(1).unit) == ("minus", "percent"):
        return None  # "-20 % sur 350 €" is a discount.
    parser = _Parser(inside, over_divides=words.has("compute") and not any(word.unit for word in inside))
    try:
        expression = parser.whole()
    except _UnreadableError:
        return None
    return expression if len(inside) > 1 and " " in expression and _units_agree(words, expression) else None


def is_date_or_score(words: Words) -> bool:
    """Return whether the numbers are a run such as 12/03, 3-1 or 2018-2019, in a question on another matter."""
    numbers = words.places("number")
    rest = words[numbers[0] + 1 : numbers[-1] + 1] if numbers else ()
    is_run = bool(rest) and all(word.kind in ("number", "minus", "divided") and word.glued for word in rest)
    return is_run and words.has("word", "course")


def _units_agree(words: Words, expression: str) -> bool:
    """Return whether only like things are added. A product measures money if it holds any, or else its last unit."""
    terms: list[list[str]] = []
    for place in words.places("number"):
        is_factor = terms and words.before(place, ("open", "small")).kind in ("times", "divided", "by", "between")
        terms += [] if is_factor else [[]]
        terms[-1] += {counted(words, place)} - {"", "percent"}
    times = {unit for term in terms for unit in term if unit in TIME}
    if " / " in expression and len(times) > 1:
        return False
    measured = {"money" if "money" in term else term[-1] for term in terms if term}
    return len(measured) < 2 or not re.search(" [-+] ", expression)


class _UnreadableError(Exception):
    """The words make no operation."""


class _Parser:
    """Turns the words of an operation into an expression, and raises _UnreadableError at one that has no place."""

    def __init__(self, words: Words, *, over_divides: bool) -> None:
        self._ahead = [
            word
            for place, word in enumerate(words)
            # What is counted does not change the sum: "6 licences x 89 € HT par mois".
            if not (word.kind in ("word", "course", "marks") and words.at(place - 1).kind == "number")
            and word.kind not in ("small", "net", "gross", "per", "one", "speaker", "polite", "compute")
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
        while self._next in (*_JOINS, "pause") and not any(word.kind in _STEPS for word in self._ahead[-2:-1]):
            if (verb, self._next) == ("subtract", "and"):
                raise _UnreadableError  # Nothing tells which number comes off the other.
            self._skip(*_JOINS, "pause")
            parts.append(self._chain())
        if len(parts) == 1:
            return parts[0]
        if verb in ("subtract", "divide") and len(parts) > 2:
            raise _UnreadableError
        # "Add 20 % to 150" and "subtract 5 from 20" name the step before what it applies to.
        if verb == "subtract" or (verb == "add" and parts[0].endswith("%")):
            parts.reverse()
        return f" {_VERBS[verb]} ".join(map(grouped, parts))

    def _chain(self, *, of_multiplies: bool = True) -> str:
        """Return operands joined by signs. "Of" multiplies after a share, except in "enlève 10 % de 200"."""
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
        word = self._take("number", "open", "factor", "square_of", "cube_of")
        if word.kind == "number":
            operand = self._number(word)
        elif word.kind == "factor":
            operand = self._part(word)
        elif word.kind == "open":
            operand = f"({self._chain()})"
            self._take("close")
        else:
            operand = f"({self._operand()}) ** {_POWERS[word.kind]}"
        if self._next in ("squared", "cubed"):
            operand = f"{operand} ** {_POWERS[self._ahead.pop().kind]}"
        return "-" * negative + operand

    def _number(self, word: Word) -> str:
        if self._next == "factor" and "/" in self._ahead[-1].value:
            return f"({word.value} * {self._part(self._ahead.pop())})"
        return word.value + "%" * (word.unit == "percent")

    def _part(self, factor: Word) -> str:
        self._skip("of")
        step = factor.value.replace("1/", "/ ") if "/" in factor.value else f"* {factor.value}"
        return f"({self._operand()} {step})"

    @property
    def _next(self) -> str:
        return self._ahead[-1].kind if self._ahead else ""

    def _skip(self, *kinds: str) -> int:
        before = len(self._ahead)
        while self._next in kinds:
            self._ahead.pop()
        return before - len(self._ahead)

    def _take(self, *kinds: str) -> Word:
        if self._next not in kinds:
            raise _UnreadableError
        return self._ahead.pop()
