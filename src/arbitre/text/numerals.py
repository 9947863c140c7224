"""Numbers of several tokens: fractions, articles and scales, as in "two and a half" and "1.2 million"."""

import unicodedata
from decimal import Decimal
from typing import NamedTuple

from arbitre.text.lexicon import Lexicon
from arbitre.text.numbers import FINEST
from arbitre.text.tokens import Number, Tokens, is_hyphen
from arbitre.text.types import ONE, Bound, Firmness

VULGAR_FRACTIONS = frozenset("¼½¾⅓⅔⅕⅛")
_DENOMINATORS = ("2", "3", "4", "8", "16", "32", "64")


class Numeral(NamedTuple):
    number: Number
    end: int
    firmness: Firmness = Firmness.FIRM
    """How surely it is a figure when no unit follows."""
    bound: Bound | None = None


def read_numeral(tokens: Tokens, at: int, lexicon: Lexicon) -> Numeral | None:
    """Return the number, fraction or article at `at`, with any fraction added to it, as in "two and a half"."""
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
    if fraction_in_digits := _fraction(tokens, at, lexicon):
        return fraction_in_digits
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


def _fraction(tokens: Tokens, at: int, lexicon: Lexicon) -> Numeral | None:
    """Return "1 1/2", or "3/8" before a unit or one thing. Otherwise it may be a date, a mark or "2/3 days"."""
    start = at if tokens[at + 1].key == "/" else at + 1 + is_hyphen(tokens, at + 1)
    top, bar, bottom = tokens[start : start + 3]
    if bar.key != "/" or not (top.text.isdecimal() and bottom.text in _DENOMINATORS and tokens[at].text.isdecimal()):
        return None
    following = lexicon.words["of"].skip(tokens, start + 3 + is_hyphen(tokens, start + 3))
    unit, word = lexicon.units.at(tokens, following), tokens[following]
    is_one = (
        word.text.islower() and word.key not in lexicon.stop_words and not word.key.endswith(lexicon.plural_endings)
    )
    is_measured = unit.meaning.measures not in ("duration", "stay") if unit else is_one
    if not 0 < int(top.text) < int(bottom.text) or word.key == "/" or not (start > at or is_measured):
        return None
    whole = int(tokens[at].text) if start > at else 0
    return Numeral(Number(whole + Decimal(top.text) / Decimal(bottom.text), FINEST), start + 3)


def opens_compound(tokens: Tokens, end: int, lexicon: Lexicon) -> bool:
    """Return whether the fraction before `end` is the next figure's, as in "£65 and a half-hour visit"."""
    return is_hyphen(tokens, end) and bool(lexicon.units.at(tokens, end + 1))


def _is_said_in_pairs(number: Number, rest: Number) -> bool:
    """Return whether two numbers in words are the halves of a year, as in "nineteen eighty-seven"."""
    return rest.spelled and not (number.ordinal or rest.ordinal) and 13 <= number.value <= 20 and 10 < rest.value < 100


def with_scale(tokens: Tokens, numeral: Numeral, lexicon: Lexicon, *, priced: bool) -> Numeral:
    """Return the numeral times the scale that follows it, as in "1.2 million", "two dozen" or "32 k€".

    `priced` says that a currency came before: the "m" of "£5m" is a million, and that of "5m" is not.
    """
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
