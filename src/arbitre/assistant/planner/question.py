"""A question as a row of words with their meanings.

Numbers, units, rates, tax bases, dates and references come from the one reader. The planner adds its operator words.
It calls the reader's rules one by one, since `parse` would take "12/4" for a date and "24/7" for opening hours.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal, localcontext

from arbitre.assistant.planner.vocabulary import Meaning, operators
from arbitre.languages import CODES
from arbitre.text.dates import read_dates, read_time
from arbitre.text.lexicon import Lexicon, lexicon
from arbitre.text.numbers import parse_number_words, tokenize
from arbitre.text.numerals import Numeral, read_numeral, with_scale
from arbitre.text.phrase_table import PhraseTable
from arbitre.text.qualifiers import read_rate
from arbitre.text.quantities import read_amount
from arbitre.text.tokens import Number, Tokens, is_hyphen, size_of
from arbitre.text.types import EXACT, Figure
from arbitre.tools.expression import SAME_SIGN

TIME = ("minute", "hour", "day", "week", "month", "year")
LINKS = ("of", "at", "small", "is")
"""The kinds that may stand between two words and leave them side by side."""

_SIGNS = ("plus", "minus", "times", "divided", "power")
_ENDS = ("", "pause", "close")
_SIDES = {"included": "gross", "excluded": "net"}
_EARLIEST_YEAR = 1900


@dataclass(frozen=True)
class Word:
    kind: str
    """A key of `kinds` in planner.toml, or one that this module gives, such as `number`, `unit`, `per` or `word`."""
    value: str = ""
    """The value of a number or a factor, as the calculator reads it."""
    unit: str = ""
    """`money`, `percent`, one of TIME or a key of `units` in planner.toml. A `per` may have any noun."""
    measure: str = ""
    """A unit that the planner cannot convert, such as `kilogram`."""
    currencies: frozenset[str] = frozenset()
    """The currencies that it may stand for: "$" is any dollar."""
    text: str = ""
    glued: bool = False
    """No space comes before it."""


class Words(tuple[Word, ...]):
    """A row of words. Before the first and after the last stands a word of no kind."""

    def at(self, place: int) -> Word:
        return self[place] if 0 <= place < len(self) else Word("")

    def places(self, *kinds: str) -> list[int]:
        return [place for place, word in enumerate(self) if word.kind in kinds]

    def has(self, *kinds: str) -> bool:
        return any(word.kind in kinds for word in self)

    def before(self, place: int, skipping: Sequence[str] = LINKS) -> Word:
        return next((word for word in reversed(self[:place]) if word.kind not in skipping), Word(""))

    def after(self, place: int, skipping: Sequence[str] = LINKS) -> Word:
        return next((word for word in self[place + 1 :] if word.kind not in skipping), Word(""))


_Found = tuple[Word, int]
"""A word, and the index of the token after it."""


def tidy(text: str) -> str:
    """Return a question with its signs and numbers as the reader takes them."""
    text = unicodedata.normalize("NFC", text).translate(SAME_SIGN)
    # The reader would take ".5" for 5, and the "X3" of "12 X3" for a product's code.
    return re.sub(r"(?<=\d )X(?=\d)", "x", re.sub(r"(?<![\w.])\.(?=\d)", "0.", text))


def read(text: str, language: str, known: Mapping[int, tuple[str, int]] | None = None) -> Words:
    """Return the words of a tidy question. Operators and units of every language are read, since people mix them.

    `known` has the kind and the end of each run of tokens that is read already, by its start.
    """
    with localcontext(EXACT):
        words = Words(_words(text, lexicon(language, mixed=True), known or {}))
    return Words(_in_context(words, place) for place in range(len(words)))


def _words(text: str, lexicon: Lexicon, known: Mapping[int, tuple[str, int]]) -> Iterator[Word]:
    """Yield the longest reading at each place. Of two as long, the earlier rule's wins."""
    tokens = tokenize(text, lexicon)
    word, at = Word(""), 0
    while at < size_of(tokens):
        at += _is_joint(tokens, at)
        readings = (_date(tokens, at, lexicon), _number(tokens, at, word, lexicon), _rate(tokens, at, word, lexicon))
        # A small word gives way to a longer phrase that holds it, as "come" does to "come to".
        stop = min(
            (start for start, (kind, _) in known.items() if start > at and kind != "small"), default=size_of(tokens)
        )
        fitting = [
            one
            for one in (*readings, _phrase(tokens, at, lexicon))
            if one and (one[1] <= stop or one[0].kind == "number")
        ]
        word, end = max(fitting, key=lambda found: found[1], default=(Word("small"), at + 1))
        if at in known and (known[at][0] != "small" or known[at][1] >= end):
            word, end = Word(known[at][0]), known[at][1]
        yield replace(word, text=text[tokens[at].start : tokens[end - 1].end], glued=tokens[at].glued)
        at = end


def _is_joint(tokens: Tokens, at: int) -> bool:
    """Return whether the token is the hyphen of a compound, such as "7-hour", and so no minus sign."""
    return is_hyphen(tokens, at) and tokens[at - 1].kind != "sign" and tokens[at + 1].kind == "word"


def _date(tokens: Tokens, at: int, lexicon: Lexicon) -> _Found | None:
    """Return a full date, a time of day or a rank. A shorter date, such as 12/03, may be an operation."""
    number = tokens[at].number
    if not number or number.spelled:
        return None
    for figure in read_dates(tokens, at, lexicon):
        if figure.dates[0].day and (figure.dates[0].year or 0) >= _EARLIEST_YEAR and not figure.parts:
            return Word("date"), figure.last
    if time := read_time(tokens, at, lexicon):
        return Word("date"), time.last
    is_exponent = tokens[at + 1].glued and tokens[at + 1].number  # The "e" of "1.5e3" makes no rank.
    return (Word("unclear" if is_exponent else "date"), at + 1) if number.ordinal else None


def _number(tokens: Tokens, at: int, previous: Word, lexicon: Lexicon) -> _Found | None:
    """Return the number at `at` with its unit. "Un" and "one" are of kind `one` until something shows them to count."""
    prefix = lexicon.unit_prefixes.at(tokens, at)
    start = prefix.end if prefix else at
    if not (number := tokens[start].number) or number.ordinal:
        return None
    # The reader's other numerals would misread a list: it takes "fifteen sixteen" for a year.
    has_fraction = lexicon.added_fractions.at(tokens, start + 1)
    numeral = (has_fraction and read_numeral(tokens, start, lexicon)) or Numeral(number, start + 1)
    joint, decimals = tokens[start + 1 : start + 3]
    if joint.key in lexicon.number_joints - lexicon.words["and"].firsts and decimals.text.isdecimal():  # "12 virgule 5"
        numeral = Numeral(Number(number.value + Decimal(f"0.{decimals.text}")), start + 3)
    # Some scales are caveats, since the price in "2 dozen at £3" may be that of a dozen.
    if _phrase(tokens, numeral.end, lexicon)[0].kind != "caveat" or tokens[numeral.end].number:
        numeral = with_scale(tokens, numeral, lexicon, priced=bool(prefix))
    value = f"{numeral.number.value.normalize() if numeral.end > start + 1 else number.value:f}"
    if prefix:
        return Word("number", value, "money", currencies=prefix.meaning.currencies), numeral.end
    unit, end = _phrase(tokens, numeral.end + _is_joint(tokens, numeral.end), lexicon)
    if value == "1" and number.spelled and unit.unit not in (*TIME, "percent", "decimal"):
        return Word("one", value), at + 1
    if unit.kind == "times" and previous.kind == "in" and not tokens[end].number:
        return Word("number", value, "instalment"), end
    # In "3 £40 tickets", the sign belongs to the second number.
    opens_next = not tokens[end - 1].glued and tokens[end].glued and tokens[end].number and unit.unit == "money"
    if unit.kind != "unit" or opens_next:
        return Word("number", value), numeral.end
    return _with_remainder(replace(unit, kind="number", value=value), end, read_amount(tokens, at, lexicon))


def _with_remainder(number: Word, end: int, figure: Figure | None) -> _Found:
    """Return the number with the remainder that the reader found after its unit, as in "1h30" or "49 € 90"."""
    if figure and figure.last > end and not figure.parts:
        for value, unit, _ in figure.amounts:
            if unit and (number.unit, unit.name) == ("hour", "minute"):
                return replace(number, value=f"({value // 60} + {value % 60} / 60)"), figure.last
            if unit and number.unit in (unit.name, unit.measures) and value % 1:
                return replace(number, value=f"{value:f}"), figure.last
    return number, end


def _rate(tokens: Tokens, at: int, previous: Word, lexicon: Lexicon) -> _Found | None:
    """Return a rate, such as "per day", "/j" or "each". "A day" and "daily" are rates only after an amount."""
    follows_amount = previous.kind in ("number", "net", "gross")
    rate = read_rate(tokens, at, lexicon, priced=follows_amount)
    if not rate or not rate[0] or tokens[rate[1] - 1].number:
        return None
    labels, end = rate
    if "@each" in labels:
        return Word("per"), end
    is_announced = lexicon.words["per"].at(tokens, at)
    noun = _phrase(tokens, end - 1, lexicon)[0]
    unit = next((name for name in (*TIME, "person") if f"@{name}" in labels and end == at + 1), noun.unit)
    if (unit or noun.measure) and (follows_amount or is_announced):
        return Word("per", unit=unit or noun.measure, measure=noun.measure), end
    # In "vision par ordinateur", the noun belongs to a subject.
    is_rate = is_announced and noun.kind in ("word", "course", "command") and previous.kind != "word"
    return (Word("per", unit=min(labels)), end) if is_rate else None


def _phrase(tokens: Tokens, at: int, lexicon: Lexicon) -> _Found:
    """Return the longest phrase at `at`, or else its token. The operators of the question's language win a tie."""
    own, foreign = (_operator(table, tokens, at) for table in operators(lexicon))
    side = _side(tokens, at, own or foreign, lexicon)
    readings = (own, side, _unit(tokens, at, lexicon), foreign, _token(tokens, at))
    return max(filter(None, readings), key=lambda found: found[1])


def _operator(table: PhraseTable[Meaning], tokens: Tokens, at: int) -> _Found | None:
    match = table.at(tokens, at)
    return (Word(*match.meaning), match.end) if match else None


def _side(tokens: Tokens, at: int, operator: _Found | None, lexicon: Lexicon) -> _Found | None:
    """Return `net` or `gross` for a tax basis, such as "HT" or "including VAT"."""
    basis = lexicon.bases.at(tokens, at)
    if not basis or basis.meaning[0] != "tax":
        return None
    side = _SIDES[basis.meaning[1]]
    # In a question, "plus VAT" and "VAT on top" ask for the tax to be added.
    adds_tax = operator and (operator[0].kind in ("plus", "with") or (operator[0].kind, side) == ("vat", "net"))
    return None if adds_tax else (Word(side), basis.end)


def _unit(tokens: Tokens, at: int, lexicon: Lexicon) -> _Found | None:
    """Return the unit at `at`. One that the planner does not calculate with stays a word, and may be a subject."""
    match = lexicon.units.at(tokens, at)
    if not match or tokens[match.end - 1].kind == "digits":  # "Pour 100" may well go on with "personnes".
        return None
    unit = match.meaning
    if unit.measures == "money":
        return Word("unit" if unit.size == 1 else "caveat", unit="money", currencies=unit.currencies), match.end
    if unit.name in (*TIME, "percent"):
        return Word("unit", unit=unit.name), match.end
    if len(tokens[at].text) == 1 and not tokens[at - 1].number:
        # Away from a number, "l" and "t" are what is left of an elision, and "C" is a subject.
        return (Word("small"), at + 1) if tokens[at].text.islower() else None
    return Word("word", measure=unit.name), match.end


def _token(tokens: Tokens, at: int) -> _Found:
    """Return the word for a token that no phrase holds."""
    token, following = tokens[at], tokens[at + 1]
    # A bare host name may be a subject, as ASP.NET is.
    if token.kind == "email" or (token.kind == "url" and ("/" in token.key or token.key.startswith("www."))):
        return Word("foreign"), at + 1
    # What looks like a phone number may be a list of numbers, and the dots of "1.2.3" belong to no number.
    if token.kind == "phone" or (token.key == "." and tokens[at - 1].number and following.glued and following.number):
        return Word("unclear"), at + 1
    if token.kind == "sign":
        return Word("pause"), at + 1
    # The reader knows the number words of the question's language only, and a number must not be skipped.
    if any((one := parse_number_words(token.text, code)) and one.value > 1 and not one.ordinal for code in CODES):
        return Word("caveat"), at + 1
    is_double_plus = following.key == tokens[at + 2].key == "+"
    return Word("word"), at + 1 + following.glued * (2 if is_double_plus else following.key == "#")  # C++ and C#.


def _in_context(words: Words, place: int) -> Word:
    """Return the word with the meaning that its neighbours give it."""
    word, previous, following = words[place], words.at(place - 1), words.at(place + 1)
    if word.kind in _SIDES:
        # "Including 20 % VAT" tells a side of the tax, and "including 2 managers" is a caveat.
        names_vat = words.after(place, (*LINKS, "number")).kind == "vat"
        follows = words.before(place, (*LINKS, "number")).kind == "vat" or previous.unit == "money"
        return replace(word, kind=_SIDES[word.kind] if names_vat or (following.kind in _ENDS and follows) else "caveat")
    # "Un" is a number in "dix moins un", and an article in "moins une remise".
    if word.kind == "one" and (following.kind in _SIGNS or (previous.kind in _SIGNS and following.kind in _ENDS)):
        return replace(word, kind="number")
    return word
