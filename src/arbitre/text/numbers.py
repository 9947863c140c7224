"""Tokens with their values: digits with any separators, and number words."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from itertools import islice

from text_to_num import alpha2digit  # type: ignore[import-untyped]

from arbitre.text.lexicon import Lexicon
from arbitre.text.normalize import bare, plain
from arbitre.text.tokens import Number, Token, Tokens, closed, is_hyphen, scan, size_of
from arbitre.text.types import ONE

FINEST = Decimal("0.01")
"""The precision of cents, and of a fraction."""

_GAPS = re.compile(r"[\s'’]")
_SIMPLE = re.compile(r"\d+[.,]?|\d*[.,]\d+")
_GROUPED = re.compile(r"([1-9]\d{0,2}([.,])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?")
_IN_LAKHS = re.compile(r"([1-9]\d{0,2}(?:,\d\d)+(,)\d{3}(?:,\d{3})*)(?:\.(\d+))?")
_CLEARLY_DECIMAL = re.compile(r"(?<=\d)(?<!-\d\d)([.,])(?:\d{1,2}|\d{4,20})(?![\d.,])")
_MANY = 8
_CONVERTED = re.compile(r"(\d+(?:[.,]\d+)?)([^\W\d]*)\.?")
_ROMAN = re.compile(r"(X{0,3})(IX|IV|V?I{0,3})([a-zè]{1,4})")
_ROMAN_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_LONGEST_RUN = 20
"""The most tokens that a number in words may have."""


def parse_number(text: str, *, lakhs: bool = False) -> dict[str, Decimal]:
    """Return the value of digits with separators, for each decimal mark under which they are one number.

    "1.200" is 1.2 under "." and 1200 under ",". "12,5" has a value only under ",", "1 200" has the same under both,
    and "1,2,3" has none. With `lakhs`, commas may also group by two, as in the Indian "12,34,567".
    """
    digits = _GAPS.sub("", text)
    readings = {}
    if _SIMPLE.fullmatch(digits):
        value = Decimal(digits.replace(",", "."))
        readings = {mark: value for mark, other in (".,", ",.") if other not in digits}
    grouped = _GROUPED.fullmatch(digits) or (lakhs and _IN_LAKHS.fullmatch(digits))
    # Where spaces already group the thousands, a lone mark is decimal.
    if grouped and (digits == text or not readings):
        whole, separator, decimals = grouped.groups("")
        readings["." if separator == "," else ","] = Decimal(f"{whole.replace(separator, '')}.{decimals}")
    return readings


def tokenize(text: str, lexicon: Lexicon) -> Tokens:
    """Return the tokens of `text`, with a value on each one that is a number in digits or in words."""
    raw = closed(scan(text), len(text))
    tokens: list[Token] = []
    marks = _decimal_marks(text, lexicon)
    at, size = 0, size_of(raw)
    while at < size:
        token = raw[at]
        at += 1
        if token.kind == "word":
            if token.key in lexicon.accented_keys and plain(token.text) in lexicon.accented:
                token.key = plain(token.text)
            if parse_number_words(token.text, lexicon.language):
                token, at = _spelled(raw, at - 1, text, lexicon)
            elif token.text[0] in "IVX" and (roman := _ROMAN.fullmatch(token.text)):
                token.number = _roman(roman, lexicon)
            tokens.append(token)
        elif token.kind == "digits":
            tokens.extend(_digits(token, marks, lexicon.mixed))
            if (ending := raw[at]).glued and ending.key in lexicon.ordinal_endings and (last := tokens[-1]).number:
                last.number, last.end = replace(last.number, ordinal=True), ending.end
                at += 1
        elif token.key != "." or not _abbreviates(raw, at - 1, lexicon):
            tokens.append(token)
    return closed(tokens, len(text))


def _abbreviates(tokens: Tokens, at: int, lexicon: Lexicon) -> bool:
    """Return whether this full stop only shortens a word, as in "excl. VAT" or "p.m.", and so is no token."""
    word, following = tokens[at - 1], tokens[at + 1]
    if word.kind != "word" or not tokens[at].glued:
        return False
    if len(word.key) == 1 and following.glued and len(following.key) == 1:
        return True
    # In "8 max. 275 €" the stop ends a figure's sentence; in "15 janv. 2027" it does not.
    ends_figure = any(token.kind == "digits" for token in tokens[max(at - 3, 0) : at - 1])
    ends_figure = ends_figure and not lexicon.calendar["short_month"].at(tokens, at - 1)
    starts_figure = following.kind == "digits" or bool(lexicon.unit_prefixes.at(tokens, at + 1))
    is_title = following.text.istitle() and not (
        following.key in lexicon.abbreviations and lexicon.units.at(tokens, at + 1)
    )
    # Notes go on in lower case: "7 €/pers. livraison 35 €".
    is_noun = lexicon.counted.at(tokens, at - 1) and following.kind == "word"
    goes_on = not is_noun or following.key in lexicon.stop_words or lexicon.qualifies(tokens, at + 1)
    opens_sentence = (is_title or not goes_on or (ends_figure and starts_figure)) and not following.glued
    return (word.key in lexicon.abbreviations or (len(word.key) == 1 and word.glued)) and not opens_sentence


def _decimal_marks(text: str, lexicon: Lexicon) -> tuple[str, bool]:
    """Return the decimal mark, and whether the text proves it by writing many decimals with that mark alone."""
    counts = Counter(match[1] for match in islice(_CLEARLY_DECIMAL.finditer(text), 4 * _MANY))
    if len(counts) == 1 and counts.total() >= _MANY:
        return next(iter(counts)), True
    return lexicon.decimal_mark, False


def _digits(token: Token, marks: tuple[str, bool], mixed: bool) -> Iterator[Token]:
    """Yield the token with its value, or its parts if it is no single number, like "13.03.2027" or "1,2,3"."""
    token.number = _value(token.text, *marks, mixed)
    if token.number:
        yield token
        return
    start = token.start
    for piece in re.split("(,)" if "," in token.text else r"(\.)", token.text):
        part = Token("sign", piece, piece, start, start + len(piece), start > token.start or token.glued)
        start = part.end
        yield from [part] if piece in ".," else _digits(replace(part, kind="digits"), marks, mixed)


@lru_cache(maxsize=4096)
def _value(written: str, decimal_mark: str, sure: bool, mixed: bool) -> Number | None:
    readings = parse_number(written, lakhs=True)
    if len(set(readings.values())) < 2:
        return next(map(_number, readings.values()), None)
    value, other = readings.pop(decimal_mark), readings.popitem()[1]
    # In a text that is all English, the comma of "1,200" is never decimal.
    is_settled = sure or (decimal_mark == "." and "," in written and not mixed)
    return replace(_number(value), other=None if is_settled else other)


def _number(value: Decimal) -> Number:
    return Number(value, ONE.scaleb(value.as_tuple().exponent))  # type: ignore[arg-type]


def _roman(match: re.Match[str], lexicon: Lexicon) -> Number | None:
    """Return a Roman ordinal of two letters or more, as in "XIXe siècle". Other numerals are too often words."""
    if len(match[1] + match[2]) < 2 or bare(match[3]) not in lexicon.ordinal_endings:
        return None
    return Number(Decimal(10 * len(match[1]) + _ROMAN_UNITS.index(match[2])), ordinal=True)


def _spelled(tokens: Tokens, first: int, text: str, lexicon: Lexicon) -> tuple[Token, int]:
    """Return the longest number that the words from `first` on make, as one token, and the index after it."""
    ends = [first + 1]
    for at in range(first + 1, min(first + _LONGEST_RUN, size_of(tokens))):
        if tokens[at].kind == "word" and parse_number_words(tokens[at].text, lexicon.language):
            ends.append(at + 1)
        elif not is_hyphen(tokens, at) and tokens[at].key not in lexicon.number_joints:
            break
    for end in reversed(ends):
        words = [token for token in tokens[first:end] if token.kind == "word"]
        # In "between one hundred and two hundred", the "two" opens the second number.
        cut_short = end + 1 in ends and len(words) > 2 and words[-2].key in lexicon.number_joints
        if cut_short or _is_a_list(words, lexicon):
            continue
        if number := parse_number_words(" ".join(word.text for word in words), lexicon.language):
            start, stop = words[0].start, words[-1].end
            key = " ".join(word.key for word in words)
            return Token("word", text[start:stop], key, start, stop, words[0].glued, number), end
    return tokens[first], first + 1


def _is_a_list(words: list[Token], lexicon: Lexicon) -> bool:
    """Return whether an "and" parts two numbers, as in "twenty and five", which text2num would read as 25."""
    for before, joint, after in zip(words, words[1:], words[2:], strict=False):
        if joint.key in lexicon.words["and"].firsts:
            left, right = (parse_number_words(word.text, lexicon.language) for word in (before, after))
            # Only hundreds and more take an "and", and the French for 21 to 71.
            if left and right and left.value < 100 and right.value not in (1, 11):
                return True
    return False


@lru_cache(maxsize=16384)
def parse_number_words(words: str, language: str) -> Number | None:
    """Return the number that the words spell, if they spell exactly one."""
    converted = _CONVERTED.fullmatch(alpha2digit(plain(words), language, 0)) if 1 < len(words) < 200 else None
    if not converted or not words[0].isalpha():
        return None
    return replace(_number(Decimal(converted[1].replace(",", "."))), ordinal=converted[0] != converted[1], spelled=True)
