"""A question, cut into numbers with their units and words with their meanings."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache

from text_to_num import text2num  # type: ignore[import-untyped]

from arbitre import languages
from arbitre.assistant.planner import vocabulary
from arbitre.tools.catalogue.vocabulary import folded, singular
from arbitre.tools.expression import MAY_BE_THOUSANDS, SAME_SIGN

LINKS = ("of", "at", "small", "is")
"""Kinds that may stand between two tokens and leave them side by side."""

_LEXEME = re.compile(
    r"""(?P<foreign>https?://\S+ | www\.\S+ | \b[\w.+-]{1,64}+@[\w-]++\.\w+ | (?<!\S)[~.]{0,2}/[a-z]++/\S*
        | \b[a-z]++_\w+ | __\w+
        | \b[a-z][\w-]{0,64}+\.(?:csv|xlsx?|txt|pdf|docx?|jsonl?|py|sh|exe|zip|db|env|log|ya?ml)\b)
    | (?P<date>\b\d\d?(?P<mark>[/.-])\d\d?(?P=mark)(?:19|20)\d\d\b | \b\d{4}-\d\d-\d\d\b | \b0\d(?:[ .-]\d\d){4}\b
        | \b\d\d?:\d\d\b | \b\d++(?:er|ere|ère|e|ème|eme|nd|nde|st|rd|th)\b)
    | (?P<clock>\b\d\d?h[0-5]\d\b)
    | (?P<number>(?:[0-9]{1,3}(?:[ ][0-9]{3}(?![0-9]))++ | [0-9]++ | (?<![\w.])(?=\.[0-9])) (?:[.,][0-9]++)*+)
    | (?P<word>x(?=\d) | (?-i:[A-Z]{2,5})-\d{2,}+ | [^\W\d_²³][^\W_²³]*+(?:\+\+|\#)?)
    | (?P<joint>(?<=[^\W\d_])['’] | (?<=\w)-(?=[^\W\d_]))
    | (?P<sign>\*\* | \S)""",
    re.VERBOSE | re.IGNORECASE,
)
_GROUPED = re.compile(r"[1-9]\d{0,2}(?P<mark>[.,])\d{3}(?:(?P=mark)\d{3})*+(?:(?!(?P=mark))[.,]\d+)?")
_OPERATORS = ("plus", "minus", "times", "divided", "power", "point")
_SIDES = {"including": "gross", "excluding": "net"}
_ABBREVIATED = ("weight", "net", "gross", *_SIDES)
_LONGEST_SPELLED = 12


@dataclass(frozen=True)
class Token:
    kind: str
    """A key of the language data's `kinds`; or `number`, `unit`, `factor`, `per`, `date`, `pause`, `word`."""
    text: str
    value: str = ""
    """Of a number or a factor, as the calculator reads it."""
    unit: str = ""
    """A key of the language data's `units`; for a `per`, it may be any noun."""
    tight: bool = False
    """No space comes before it."""
    currency: str = ""


_NOTHING = Token("", "")


class Tokens(tuple[Token, ...]):
    """With the look-ups that the rules share. Before the first and after the last stands a token of no kind."""

    def at(self, place: int) -> Token:
        return self[place] if 0 <= place < len(self) else _NOTHING

    def places(self, *kinds: str) -> list[int]:
        return [place for place, token in enumerate(self) if token.kind in kinds]

    def has(self, *kinds: str) -> bool:
        return any(token.kind in kinds for token in self)

    def before(self, place: int, skipping: Sequence[str] = LINKS) -> Token:
        return next((self[at] for at in range(place - 1, -1, -1) if self[at].kind not in skipping), _NOTHING)

    def after(self, place: int, skipping: Sequence[str] = LINKS) -> Token:
        return next((self[at] for at in range(place + 1, len(self)) if self[at].kind not in skipping), _NOTHING)


def read(text: str, language: str) -> Tokens:
    tokens = Tokens(_lexemes(unicodedata.normalize("NFC", text).translate(SAME_SIGN), language))
    for step in (_with_meanings, _with_whole_numbers, _with_units, _with_minutes, _with_sides, _with_rates):
        tokens = Tokens(step(tokens))
    return tokens


def _lexemes(text: str, language: str) -> Iterator[Token]:
    for match in _LEXEME.finditer(text):
        tight = match.start() > 0 and text[match.start() - 1] != " "
        if match["number"]:
            in_money = text[match.end() : match.end() + 2].strip().startswith("€")
            for place, value in enumerate(_values(match[0], language, in_money)):
                yield from [Token("pause", ",")] if place else []
                yield Token("number", match[0], value, tight=tight)
        elif match["clock"]:
            hours, minutes = match[0].lower().split("h")
            yield Token("number", match[0], f"({hours} + {minutes} / 60)", "hour")
        elif not match["joint"]:
            yield Token("pause" if match["sign"] else match.lastgroup or "", match[0], tight=tight)


def _values(text: str, language: str, in_money: bool) -> list[str]:
    """The value of a run of digits and marks, or several for 12,15,18. An ambiguous run keeps its commas."""
    digits = text.replace(" ", "")
    marks = digits.count(",") + digits.count(".")
    if grouped := _GROUPED.fullmatch(digits):
        commas = vocabulary.groups_with_commas(language)
        if marks > 1 or (commas if grouped["mark"] == "," else in_money and not commas):
            return [digits.replace(grouped["mark"], "").replace(",", ".")]
    if marks < 2:
        return [digits.replace(",", ".")]
    return [digits] if MAY_BE_THOUSANDS.search(digits) else digits.split(",")


def _with_meanings(lexemes: Tokens) -> Iterator[Token]:
    keys = [vocabulary.key(token.text) for token in lexemes]
    place = 0
    while place < len(lexemes):
        token, size = lexemes[place], 1
        known = [
            length
            for length in range(1, vocabulary.LONGEST_PHRASE + 1)
            if place + length <= len(keys) and tuple(keys[place : place + length]) in vocabulary.meanings()
        ]
        spelled, value = _spelled(lexemes[place : place + _LONGEST_SPELLED])
        if spelled > max(known, default=0):
            token, size = replace(token, kind="number", value=value), spelled
        elif known:
            size = known[-1]
            kind, which = vocabulary.meanings()[tuple(keys[place : place + size])]
            token = replace(
                token, kind=kind, value=which if kind == "factor" else "", unit=which if kind == "unit" else ""
            )
            if kind == "currency":
                token = replace(token, kind="unit", unit="money", currency=which)
        if token.kind in _ABBREVIATED and lexemes.at(place + size).text == "." and len(token.text) <= 5:
            size += 1
        yield replace(token, text=" ".join(one.text for one in lexemes[place : place + size]))
        place += size


def _spelled(lexemes: Sequence[Token]) -> tuple[int, str]:
    """How many of these words spell a number, and which."""
    words = [token.text.lower() for token in lexemes]
    if lexemes[0].kind != "word" or len(words[0]) < 2 or _cardinal(words[0]) is None:
        return 0, ""
    for size in range(len(words), 0, -1):
        value = _cardinal(" ".join(words[:size]))
        if value is not None and not _is_a_list(words[:size]):
            return size, str(value)
    return 0, ""


def _is_a_list(words: list[str]) -> bool:
    """text2num reads "twenty and five" as 25. Only hundreds take an "and", and the French for 21 to 71."""
    for place, word in enumerate(words):
        if vocabulary.meanings().get((word,), ("",))[0] == "and":
            left, right = _cardinal(words[place - 1]) or 0, _cardinal(words[place + 1]) or 0
            if left < 100 and right not in (1, 11):
                return True
    return False


@lru_cache(maxsize=4096)
def _cardinal(words: str) -> int | None:
    if not words.replace(" ", "").isalpha():
        return None
    for code in languages.CODES:
        try:
            return int(text2num(words, code))
        except ValueError:
            continue
    return None


def _with_whole_numbers(tokens: Tokens) -> list[Token]:
    """Joins what is one number in several tokens: "2 k", "three point five", "deux et demi"."""
    joined: list[Token] = []
    for place, token in enumerate(tokens):
        neighbours = tokens.at(place - 1).kind, tokens.at(place + 1).kind
        counts = tokens.at(place + 1).unit in ("year", "month", "week", "day", "hour", "percent")
        if token.kind == "one" and (counts or neighbours[1] in _OPERATORS or _ends_an_operation(tokens, place)):
            token = replace(token, kind="number", value="1")
        last = Tokens(joined[-2:][::-1])
        is_scale = token.kind == "thousand" or (
            token.text.isalpha() and token.value in ("1000", "1000000", "1000000000")
        )
        if last.at(0).kind == "number" and _is_plain(last[0]) and (is_scale or token.kind == "and_a_half"):
            number = Decimal(last[0].value)
            number = number * int(token.value or 1000) if is_scale else number + Decimal("0.5")
            joined[-1] = replace(last[0], value=format(number.normalize(), "f"))
        elif token.kind == "number" and (last.at(0).kind, last.at(1).kind) == ("point", "number"):
            joined[-2:] = [replace(last[1], value=f"{last[1].value}.{token.value}", unit="spelled decimals")]
        elif token.kind == "number" and token.text.isalpha() and last.at(0).unit == "spelled decimals":
            joined[-1] = replace(last[0], value=last[0].value + token.value)
        else:
            joined.append(token)
    return [replace(token, unit="") if token.unit == "spelled decimals" else token for token in joined]


def _ends_an_operation(tokens: Tokens, place: int) -> bool:
    """As in "dix moins un", and not in "moins une remise"."""
    return tokens.at(place - 1).kind in _OPERATORS and tokens.at(place + 1).kind in ("", "pause", "close")


def _is_plain(number: Token) -> bool:
    return re.fullmatch(r"\d{1,12}(\.\d{1,12})?", number.value) is not None


def _with_units(tokens: Tokens) -> Iterator[Token]:
    taken = set()
    for place, token in enumerate(tokens):
        following = tokens.at(place + 1)
        if place in taken or (token.unit == "money" and token.kind == "unit" and _is_prefix(tokens, place)):
            continue
        if token.kind != "number" or token.unit:
            yield token
        elif tokens.at(place - 1).unit == "money" and place - 1 not in taken and _is_prefix(tokens, place - 1):
            yield replace(token, unit="money", currency=tokens[place - 1].currency)
        elif following.kind == "unit":
            taken.add(place + 1)
            yield replace(token, unit=following.unit, currency=following.currency)
        elif following.kind == "times" and tokens.at(place - 1).kind == "in" and tokens.at(place + 2).kind != "number":
            taken.add(place + 1)
            yield replace(token, unit="instalment")
        else:
            yield token


def _is_prefix(tokens: Tokens, place: int) -> bool:
    return len(tokens[place].text) == 1 and tokens.at(place + 1).kind == "number"


def _with_minutes(tokens: Tokens) -> list[Token]:
    """Makes one number of "2 h 30" or "2 hours and 30 minutes"."""
    joined: list[Token] = []
    for place, token in enumerate(tokens):
        is_bare = not token.unit and tokens.at(place + 1).kind not in ("word", "course")
        back = 2 if token.unit == "minute" and tokens.at(place - 1).kind == "and" else 1
        hours = tokens.at(place - back)
        fits = hours.unit == "hour" and hours.value.isdigit() and re.fullmatch(r"[0-5]?\d", token.value)
        if fits and (is_bare or token.unit == "minute"):
            joined[-back:] = [replace(hours, value=f"({hours.value} + {token.value} / 60)")]
        else:
            joined.append(token)
    return joined


def _with_sides(tokens: Tokens) -> Iterator[Token]:
    """ "Including 20 % VAT" tells a side of the tax; "including 2 managers" is a caveat."""
    for place, token in enumerate(tokens):
        if token.kind not in _SIDES:
            yield token
            continue
        ends = tokens.at(place + 1).kind in ("", "pause", "close")
        names_vat = tokens.after(place, (*LINKS, "number")).kind == "vat"
        follows = tokens.before(place, (*LINKS, "number")).kind == "vat" or tokens.at(place - 1).unit == "money"
        yield replace(token, kind=_SIDES[token.kind] if names_vat or (ends and follows) else "caveat")


def _with_rates(tokens: Tokens) -> Iterator[Token]:
    """Makes one `per` token of "per day", "a day", "/j", "de l'heure" or "each"."""
    place = 0
    while place < len(tokens):
        token = tokens[place]
        follows_amount = tokens.at(place - 1).kind in ("number", "net", "gross")
        end = place + 1
        while follows_amount and end < place + 2 and tokens.at(end).kind == "small":
            end += 1
        noun = tokens.at(end)
        opens = token.kind in ("by", "divided") or (follows_amount and token.kind in ("at", "of", "small"))
        if token.kind in ("each", "hourly"):
            yield replace(token, kind="per", unit="hour" if token.kind == "hourly" else "")
        elif opens and noun.kind == "unit" and noun.unit not in ("money", "percent"):
            yield Token("per", f"{token.text} {noun.text}", unit=noun.unit)
            place = end
        elif token.kind == "by" and noun.kind in ("word", "course") and tokens.at(place - 1).kind != "word":
            yield Token("per", f"{token.text} {noun.text}", unit=singular(folded(noun.text)))
            place = end
        else:
            yield token
        place += 1
