"""Text to tokens, the same in every language. Each token keeps its place in the text as it was given."""

import re
from dataclasses import dataclass
from decimal import Decimal

from arbitre.text.normalize import MARKS, bare

REFERENCES = ("url", "email", "handle", "phone", "code")

_LETTER = r"[^\W\d_¼-¾⅐-⅞]"
_GAP = r"[ \u00a0\u202f\u2009]"
DIGITS = rf"""(?<![:/]) (?<!\dh) [1-9]\d{{0,2}} (?:(?:{_GAP}|['’])\d{{3}}(?!\d)){{1,8}} (?:[.,]\d{{1,60}})?
    | \d{{1,60}} (?:[.,]\d{{1,60}}){{0,8}}"""
"""A verbose pattern for a run of digits and separators, which `parse_number` may then read."""
_DIAL = r"[ \u00a0\u202f\u2009.‑-]"
_PATH = r"""[^\s<>"«»“”()\[\]*]{0,2000}(?<![.,;:!?'’…])"""
_HOST = r"(?:[^\W_][\w-]{0,62}\.){1,8}"
_ENDINGS = (
    "com|org|net|edu|gov|info|biz|io|co|ai|app|dev|eu|fr|uk|be|ch|ca|de|es|it|nl|lu|ie|us|au|nz|tv|me|ly|bzh|paris"
    "|london|shop|store|online|site|tech|pro|xyz|example|test|invalid"
)
_KINDS = {"plain": "word", "letters": "word", "stop": "sign"}
_TOKEN = re.compile(
    rf"""
    [ ]?+ (?:
      (?P<plain> {_LETTER}++ (?=[ ,\n]|[.:]\s) )  # Most words and signs are only that, and need no other test.
    | (?P<stop> [,:;\n] | \.(?!\d) )
    | (?<![\w.@+-]) (?=[\w+-]{{1,64}}[.@:]\S) (?:
          (?P<email> [\w.+-]{{1,64}} @ {_HOST} {_LETTER}{{2,24}} )
        | (?P<url> (?i:https?://|www\.) \w{_PATH}
            | {_HOST} (?:{_ENDINGS}|{_ENDINGS.upper()}) (?![\w'’-]) (?:[/?]\w{_PATH}|/)?
            | \w{{4}}{_HOST} [a-z]{{2,12}} /\w{_PATH} ) )
    | (?<![\w@]) (?P<handle> @ {_LETTER} [\w.]{{1,40}} (?<!\.) )
    | (?<![\w,/+]) (?<!\d[.-]) (?P<phone>
          (?:\+|00) (?:33{_DIAL}?(?:\(0\){_DIAL}?)?[1-9](?:{_DIAL}?\d\d){{4}}
                     | [1-9] (?:{_DIAL}?\(?\d\)?){{9,12}} (?<!\)) )
        | 0[1-9] (?:{_DIAL}?\d\d){{4}}
        | (?!\d\d[.-]\d\d[.-]\d{{4}}) \(?0[1-9] (?:\)?{_DIAL}?\d){{7,9}}
        | (?:1{_DIAL})? (?:\(\d{{3}}\){_GAP}?|\d{{3}}{_DIAL}) \d{{3}}{_DIAL}\d{{4}} ) (?!\w)
    | (?P<word> (?:[ckm]?m|ft)[23] (?![\w]) | (?:x|EUR|USD|GBP|CHF) (?=\d+(?![^\W\d]))
        | (?<=\d) {_LETTER}+ (?=\d) )
    | (?P<code> (?<!\d) (?:[A-Z]{{1,8}}-){{0,3}} (?:[A-Za-z]{{1,30}}|[A-Z]{{1,8}}-) \d [A-Za-z\d]{{0,40}}
          (?:(?<=\d)\.\d{{1,3}}(?!\d)){{0,3}} (?:-[A-Z\d]{{1,12}}(?<![a-z])(?![a-z])){{0,6}} | \d{{61,}} )
    | (?P<letters> {_LETTER} (?:{_LETTER}|[{MARKS}])* (?:['’ʼ](?={_LETTER})(?!s\b))? ) (?:['’ʼ]s\b|(?<=s)['’ʼ])?
    | (?P<digits> (?<=\d{{4}}-\d\d-) \d\d (?!\d) | (?<![^\s(£$€]) \.\d{{1,20}} | {DIGITS} )
    | (?P<sign> \n | [^\s_\u200b\ufeff{MARKS}] ) )
    """,
    re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class Number:
    """The value of digits or of number words."""

    value: Decimal
    step: Decimal = Decimal(1)
    """The precision that it is written to: 0.01 for "4.80"."""
    other: Decimal | None = None
    """Its value if the separator is read the other way, as in "1.200"."""
    ordinal: bool = False
    spelled: bool = False


@dataclass(slots=True)
class Token:
    kind: str
    """It is "word", "digits", "sign", or one of REFERENCES."""
    text: str
    key: str
    """What vocabulary is matched on: the text without case or accents."""
    start: int
    end: int
    glued: bool
    """No space parts it from the token before."""
    number: Number | None = None


Tokens = list[Token]
"""It ends in blanks, so that a rule may look a few tokens past either end. A subclass would be far slower to index."""
_BLANKS = 8


def closed(tokens: list[Token], end: int) -> Tokens:
    """Return the tokens of a text that ends at `end`, followed by the blanks."""
    return tokens + [Token("sign", "", "\n", end, end, False)] * _BLANKS


def size_of(tokens: Tokens) -> int:
    """Return how many tokens there are before the blanks."""
    return len(tokens) - _BLANKS


def scan(text: str) -> list[Token]:
    """Return the words, digits, signs and references of `text`. No number has its value yet."""
    tokens = []
    last = -1
    for match in _TOKEN.finditer(text):
        kind = match.lastgroup or "sign"
        start, end = match.span(kind)
        written = text[start:end]
        tokens.append(Token(_KINDS.get(kind, kind), written, bare(written), start, end, start == last))
        last = match.end()
    return tokens


def is_hyphen(tokens: Tokens, at: int) -> bool:
    """Return whether the token joins two others, as in "two-year"."""
    return tokens[at].key == "-" and tokens[at].glued and tokens[at + 1].glued
