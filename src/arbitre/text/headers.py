"""What a key says of the figures under it: `weight_kg: 1.1`, `Prix TTC (€): 49`, `Bedrooms: 2`."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from arbitre.text.dimensions import header_axes
from arbitre.text.lexicon import Lexicon, dimension_of, group
from arbitre.text.normalize import Span
from arbitre.text.numbers import tokenize
from arbitre.text.qualifiers import PERIODS, read_rate
from arbitre.text.subjects import is_content, labels
from arbitre.text.tokens import Tokens, size_of
from arbitre.text.types import ONE, Amount, Bound

_CAMEL = re.compile(r"(?<=[A-Za-z][a-z])(?=[A-Z][A-Za-z])")
_LONGEST_KEY = 9


@dataclass(slots=True)
class Header:
    """What a key or a column's name says of its values."""

    text: str = ""
    """Its words, as `header_text` gives them."""
    labels: frozenset[str] = frozenset()
    unit: Amount | None = None
    """What 1 stands for under this key."""
    unit_span: Span = (0, 0)
    """Where `text` names that unit."""
    nouns: frozenset[str] = frozenset()
    per: frozenset[str] = frozenset()
    basis: dict[str, str] = field(default_factory=dict)
    bound: Bound | None = None
    axes: tuple[frozenset[str], ...] = ()
    """The labels of each side, as in "Size (W x D x H)"."""
    is_former: bool = False
    """It holds an old or a recommended price."""
    is_flag: bool = False
    """A 0 or a 1 under it is a no or a yes."""
    may_be_flag: bool = False
    """It counts and measures nothing, so the same holds of a column. Nested data may well count."""
    qualifies: bool = False
    """Its value may be the currency, unit, period or tax basis of another column."""


def header_text(written: str) -> str:
    """Return a key as words, with spaces for its underscores and between the humps of camelCase."""
    return _CAMEL.sub(" ", written).replace("_", " ")


@lru_cache(maxsize=1024)
def read_header(written: str, lexicon: Lexicon) -> Header:
    """Return what a key says. The value is shared: never change it."""
    text = header_text(written)
    tokens = tokenize(_CAMEL.sub(" ", written), lexicon)
    axes = header_axes(text, lexicon)
    if size_of(tokens) - 2 * len(axes) > _LONGEST_KEY:
        return Header(text)

    def holds(role: str) -> bool:
        return any(lexicon.words[role].within(tokens))

    key = Header(text, frozenset(labels(tokens, 0, size_of(tokens), lexicon)), axes=axes)
    key.is_former, key.qualifies = holds("former") or holds("former_key"), holds("qualifying_key")
    key.is_flag = holds("flag_key")
    key.basis = {basis.meaning[0]: basis.meaning[1] for basis in lexicon.bases.within(tokens)}
    if "@day" not in key.labels:
        key.basis.pop("days", None)  # "Home working" counts no working days.
    if any(token.number for token in tokens):
        return key
    at = 0
    while at < size_of(tokens):
        at = _read_word(tokens, at, key, lexicon)
    priced = "@price" in key.labels or (key.unit is not None and key.unit.measures == "money")
    if priced:
        key.nouns = frozenset()
        if key.unit and key.unit.unit and key.unit.measures not in ("money", "share"):
            key.per, key.unit = key.per | {f"@{key.unit.unit.name}"} & PERIODS, None
    is_plural = any(token.key.endswith(lexicon.plural_endings) and token.key[-2:] != "ss" for token in tokens)
    is_quantity = key.unit or key.nouns or key.bound or is_plural or holds("quantity_key")
    key.may_be_flag = not (is_quantity or dimension_of(key.labels))
    return key


def _read_word(tokens: Tokens, at: int, key: Header, lexicon: Lexicon) -> int:
    """Add to `key` the rate, bound, unit or noun at `at`, and return the index after it."""
    if (rate := read_rate(tokens, at, lexicon, priced=False)) and tokens[at].key != "a":
        key.per |= rate[0]
        return rate[1]
    size, start = ONE, at
    if (scale := lexicon.scales.at(tokens, at)) and (currency := lexicon.units.at(tokens, scale.end)):
        size, start = (scale.meaning, scale.end) if currency.meaning.measures == "money" else (ONE, at)
    unit, bound = lexicon.units.at(tokens, start), lexicon.bounds_after.at(tokens, at)
    # Last in a key, "min" may be minutes: it is in "duration_min", and in "session_min" nothing tells.
    may_be_unit = unit and not key.unit and not key.nouns and tokens[unit.end].kind == "sign" and at > 0
    if bound and tokens[at].kind == "word" and not (may_be_unit and key.labels & group("timed")):
        key.bound = None if may_be_unit and not key.labels & {"@price", "@age"} else bound.meaning
        return bound.end
    if tokens[at].key in lexicon.stop_words and tokens[at + 1].kind == "word":
        unit = None
    # A key that is only a unit is one in "Km" and "Nights", and not in "Year".
    is_lone = size_of(tokens) == 1 and (len(tokens[at].key) == 2 or tokens[at].key[-1] == "s")
    if unit and (at > 0 or (is_lone or unit.end > 1 or (size_of(tokens) > 1 and len(tokens[at].key) > 3))):
        if key.unit and f"@{unit.meaning.name}" in PERIODS:
            key.per |= {f"@{unit.meaning.name}"}
        elif tokens[unit.end].kind == "sign" or len(tokens[start].key) > 1:
            if key.unit and key.unit.unit:
                key.per |= {f"@{key.unit.unit.name}"} & PERIODS
            key.unit, key.unit_span = Amount(size, unit.meaning), (tokens[at].start, tokens[unit.end - 1].end)
        return unit.end
    if noun := lexicon.counted.at(tokens, at):
        last = tokens[noun.end - 1].key
        if (last.endswith(lexicon.plural_endings) and last[-1] != last[-2:-1]) or "@floor" in noun.meanings:
            key.nouns |= labels(tokens, at, noun.end, lexicon)
        return noun.end
    if is_content(tokens[at], lexicon):
        key.nouns = frozenset()  # "Class size" counts no classes.
    return at + 1
