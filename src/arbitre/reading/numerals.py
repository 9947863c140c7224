"""A number with its fraction and its scale: "two and a half", "1.2 million", "a dozen"."""

import unicodedata
from decimal import Decimal
from typing import NamedTuple

from arbitre.reading.figures import ONE, Bound, Firmness
from arbitre.reading.lexicon import Lexicon
from arbitre.reading.tokens import Number, Tokens, is_hyphen

VULGAR_FRACTIONS = frozenset("¼½¾⅓⅔⅕⅛")
FINEST = Decimal("0.01")


class Numeral(NamedTuple):
    number: Number
    end: int
    firmness: Firmness = Firmness.FIRM
    """If no unit follows."""
    bound: Bound | None = None


def read_numeral(tokens: Tokens, at: int, lexicon: Lexicon) -> Numeral | None:
    token = tokens[at]
    if fraction := lexicon.fractions.at(tokens, at):
        return Numeral(Number(fraction.meaning, FINEST, spelled=True), fraction.end, Firmness.SOFT)
    if token.text in VULGAR_FRACTIONS:
        return Numeral(Number(Decimal(str(unicodedata.numeric(token.text))), FINEST), at + 1)
    if vague := lexicon.vague.at(tokens, at):
        return Numeral(Number(vague.meaning, spelled=True), vague.end, Firmness.SOFT, Bound("min", vague=True))
    if not token.number:
        article = token.text.isascii() and lexicon.words["article"].at(tokens, at)
        if article or (token.kind == "word" and lexicon.words["lone_scales"].at(tokens, at)):
            return Numeral(Number(ONE, spelled=True), at + bool(article), Firmness.IMPLIED)
        return None
    number, end = token.number, at + 1
    added = lexicon.added_fractions.at(tokens, end + is_hyphen(tokens, end))
    if added and (is_hyphen(tokens, end) or not opens_compound(tokens, added.end, lexicon) or number.spelled):
        return Numeral(Number(number.value + added.meaning, FINEST, spelled=number.spelled), added.end)
    if not number.spelled:
        return Numeral(number, end)
    if (rest := tokens[end].number) and _is_said_in_pairs(number, rest):
        return Numeral(Number(number.value * 100 + rest.value, spelled=True), end + 1)
    if lexicon.words["article"].at(tokens, at):
        return Numeral(number, end, Firmness.IMPLIED)
    if lexicon.words["faint"].at(tokens, at):
        return Numeral(number, end, Firmness.FAINT)
    return Numeral(number, end, Firmness.SOFT if number.ordinal or not number.value else Firmness.FIRM)


def opens_compound(tokens: Tokens, end: int, lexicon: Lexicon) -> bool:
    """Whether the fraction before `end` is the next figure's, as in "£65 and a half-hour visit"."""
    return is_hyphen(tokens, end) and bool(lexicon.units.at(tokens, end + 1))


def _is_said_in_pairs(number: Number, rest: Number) -> bool:
    """As the year "nineteen eighty-seven" is."""
    return rest.spelled and not (number.ordinal or rest.ordinal) and 13 <= number.value <= 20 and 10 < rest.value < 100


def with_scale(tokens: Tokens, numeral: Numeral, lexicon: Lexicon, *, priced: bool) -> Numeral:
    """ "1.2 million", "two dozen", "32 k€". The "m" of "£5m" is a million, that of "5m" is not."""
    for _ in range(2):
        number, at = numeral.number, numeral.end + is_hyphen(tokens, numeral.end)
        scale = lexicon.scales.at(tokens, at) or lexicon.rough_scales.at(tokens, at)
        if not scale or number.ordinal or (number.spelled and lexicon.words["digit_scales"].at(tokens, at)):
            break
        if (unit := lexicon.units.at(tokens, at)) and unit.end >= scale.end:
            currency = lexicon.units.at(tokens, scale.end)
            if not priced and not (currency and currency.meaning.measures == "money"):
                break
        size = scale.meaning
        other = None if number.other is None else number.other * size
        step = ONE if size < 1000 else number.step * size
        bound = Bound("about") if lexicon.rough_scales.at(tokens, at) else numeral.bound
        numeral = Numeral(Number(number.value * size, step, other, spelled=number.spelled), scale.end, bound=bound)
    return numeral
