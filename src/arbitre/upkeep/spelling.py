"""A new amount, written as the text wrote the old one."""

import re
from decimal import Decimal
from typing import NamedTuple

from arbitre.checks.text import Text
from arbitre.text.dates import read_dates
from arbitre.text.normalize import Span, plain
from arbitre.text.parser import Document
from arbitre.text.quantities import read_amount
from arbitre.text.tokens import Token, is_hyphen
from arbitre.text.types import Amount, Figure
from arbitre.upkeep.vocabulary import words_of
from arbitre.verdict import Evidence

_MOST_DECIMALS = 3
_CENTS = 2
_LONGEST_SYMBOL = 3
_SEPARATOR = re.compile(r"\D")
_CENTS_MARK = re.compile(r"\d([.,])\d\d(?!\d)")


class Edit(NamedTuple):
    """Words to put in place of a span of the text as a reader sees it."""

    span: Span
    words: str


def in_source(text: Text, span: Span) -> Span:
    placed = text.in_source(Evidence("", *span, ()))
    return placed.start, placed.end


def core(figure: Figure, document: Document) -> tuple[int, int]:
    """Return the tokens of a figure, first and after last, with its unit and without its qualifiers."""
    tokens, lexicon = document.tokens, document.lexicon
    at = next((at for at in range(figure.first, figure.last) if tokens[at].number), None)
    if at is None or figure.dates or figure.parts:
        opens = (at for at in range(figure.first, figure.last) if figure.dates and read_dates(tokens, at, lexicon))
        return next(opens, figure.first), figure.last
    prefix = lexicon.unit_prefixes.before(tokens, at)
    first = prefix.start if prefix and prefix.start >= figure.first else at
    amount = read_amount(tokens, first, lexicon)
    return first, min(amount.last, figure.last) if amount else at + 1


def respelt(figure: Figure, old: Amount, new: Decimal, text: Text) -> list[Edit] | None:
    """Return the edits that make a figure read `new` in its own unit, or None if that takes more than a rule."""
    document = text.document
    first, last = core(figure, document)
    places = [at for at in range(first, last) if document.tokens[at].number]
    token = document.tokens[places[0]] if places else None
    if not token or not token.number or not token.number.value or figure.ordinal or new * old.number <= 0:
        return None
    if len(places) == 2 and old.measures == "money" and token.kind == "digits":
        return _around_the_sign(document, places[0], places[1], new)
    written = token.number.other if token.number.other == abs(old.number) else token.number.value
    assert written is not None
    number = (new / old.number * written).quantize(Decimal("1e-20")).normalize()
    is_scaled = written != abs(old.number)
    if _decimals(number) > (_CENTS if is_scaled else _MOST_DECIMALS) or _suits_another_unit(old, new):
        return None
    if token.number.spelled:
        words = _in_words(number, token, document)
    else:
        words = _in_digits(number, token, written, text, is_price=old.measures == "money" and not is_scaled)
    agreement = _agreement(figure, places[0], last, written, number, document)
    if words is None or agreement is None:
        return None
    return [*_article(first, words, document), Edit((token.start, token.end), words), *agreement]


def _decimals(number: Decimal) -> int:
    return max(-int(number.as_tuple().exponent), 0)


def _suits_another_unit(old: Amount, new: Decimal) -> bool:
    """Return whether the figure would be one that nobody writes, as "0.25 years" and "120p" are."""
    if old.measures == "money":
        return old.base < 1 <= old._replace(number=new).base and old.base != old.number
    return old.measures == "duration" and old.step == 1 and bool(new % 1)


def _around_the_sign(document: Document, whole_at: int, cents_at: int, new: Decimal) -> list[Edit]:
    """Return the edits for a price such as "29 € 90"."""
    whole, cents = document.tokens[whole_at], document.tokens[cents_at]
    return [Edit((whole.start, whole.end), str(int(new))), Edit((cents.start, cents.end), f"{int(new % 1 * 100):02}")]


def _in_digits(number: Decimal, token: Token, written: Decimal, text: Text, *, is_price: bool) -> str:
    document, had = text.document, _decimals(written)
    places = _decimals(number)
    if is_price:
        # "£18.50" does not tell whether the text writes ".00", but its other prices may.
        prices = (one.amounts[0] for one in document.figures if one.measures == "money")
        keeps_zeros = had and (not written % 1 or all(one.step < 1 for one in prices))
        places = max(places, _CENTS) if places or keeps_zeros else 0
    elif had > _decimals(written.normalize()):
        places = max(places, had)
    marks = list(_SEPARATOR.finditer(token.text))
    elsewhere = _CENTS_MARK.search(document.text)
    mark = marks.pop()[0] if had and marks else elsewhere[1] if elsewhere else document.lexicon.decimal_mark
    if marks:
        gap = text.source[slice(*in_source(text, (token.start + marks[0].start(), token.start + marks[0].end())))]
    else:
        gap = "" if written >= 1000 or mark == (usual := words_of(document)["thousands"]) else usual
    whole, _, decimals = f"{number:,.{places}f}".partition(".")
    return whole.replace(",", gap) + (mark + decimals if decimals else "")


def _in_words(number: Decimal, token: Token, document: Document) -> str | None:
    word: str | None = words_of(document)["numbers"].get(f"{number:f}")
    if not word:
        return None
    return word.upper() if token.text.isupper() else word.capitalize() if token.text[0].isupper() else word


def _article(first: int, words: str, document: Document) -> list[Edit]:
    """Return the edit that turns "an £18 mug" into "a £20 mug"."""
    articles, before = words_of(document)["articles"], document.tokens[first - 1]
    if not articles or before.key not in (articles["consonant"], articles["vowel"]):
        return []
    if before.text == "A" and document.tokens[first - 2].kind != "sign":
        return []  # It is a name, as in "Plan A £18".
    article = articles["vowel" if re.match(articles["said_with_a_vowel"], words.lower()) else "consonant"]
    spelt = article.capitalize() if before.text[0].isupper() else article
    return [Edit((before.start, before.end), spelt)] if article != before.key else []


def _agreement(figure: Figure, at: int, last: int, old: Decimal, new: Decimal, document: Document) -> list[Edit] | None:
    """Return the edit that makes the noun agree with the number, or None if other words may have to."""
    tokens, data = document.tokens, words_of(document)
    if tokens[at].kind == "word" and tokens[at].glued and tokens[at - 1].kind == "word":
        return None  # "D'un an" cannot become "d'deux ans".
    was_one, is_one = (data["singular"][0] <= number <= data["singular"][1] for number in (old, new))
    if was_one == is_one or is_hyphen(tokens, at + 1):
        return []
    noun, plurals = tokens[at + 1], data["plurals"]
    forms = {plural: one for one, plural in plurals.items()} if is_one else plurals
    if plain(noun.text) not in forms:
        is_symbol = not figure.nouns and (last == at + 1 or len(noun.text) <= _LONGEST_SYMBOL)
        return [] if is_symbol and figure.amounts[0].unit else None
    rest = [token for token in tokens[at + 2 : document.clauses.around(at).last] if token.kind != "sign"]
    if len(rest) > 2 or (rest and rest[0].key not in document.lexicon.stop_words) or not noun.text.islower():
        return None
    if any(token.key in data["agreeing"] for token in (tokens[at - 1], *rest)):
        return None
    return [Edit((noun.start, noun.end), forms[plain(noun.text)])]
