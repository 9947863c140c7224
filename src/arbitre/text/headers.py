"""What a key says of the figures under it: `weight_kg: 1.1`, `Prix TTC (€): 49`, `Bedrooms: 2`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache

from arbitre.text.lexicon import Lexicon
from arbitre.text.normalize import Span
from arbitre.text.numbers import tokenize
from arbitre.text.qualifiers import ONCE, PERIODS, read_rate
from arbitre.text.subjects import is_content, labels
from arbitre.text.tokens import Tokens
from arbitre.text.types import ONE, Amount, Bound, Figure

_KEY = re.compile(r"([ \t]*)([-*•] ?)?(?:([^:\n.!?]{1,70}?(?:\.[^:\n.!?]{0,12}){0,2}):(?=\s|$))?")
_CAMEL = re.compile(r"(?<=[a-z]{2})(?=[A-Z][A-Za-z])")
_LONGEST_KEY = 9
_LONGEST_NAME = 40
_DEEPEST = 3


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


def apply_keys(text: str, figures: list[Figure], lexicon: Lexicon) -> None:
    """Give each figure what the keys before and above it say, in a text laid out as "key: value" lines."""
    if ":" not in text:
        return
    above: list[tuple[int, Header]] = []
    waiting = figures[::-1]
    start = 0
    for line in text.split("\n"):
        end = start + len(line)
        match = _KEY.match(line)
        assert match, "every part of the pattern is optional"
        indent, value = len(match[1]) + bool(match[2]), line[match.end() :].strip()
        while above and above[-1][0] >= indent:
            above.pop()
        own = read_header(match[3], lexicon) if match[3] else None
        keys = [*([own] if own else []), *(key for _, key in reversed(above[-_DEEPEST:]))]
        opening = None
        while waiting and waiting[-1].span[0] <= end:
            figure = waiting.pop()
            if figure.span[0] >= start + match.end():
                opening = opening or figure
                same_sentence = figure.sentence == opening.sentence
                _apply(
                    keys if same_sentence else keys[bool(own) :],
                    figure,
                    opens=figure is opening or opening in figure.series,
                    alone=len(value) < 24,
                )
        if not value:
            above.append((indent, own or Header()))
        elif own and above and "@name" in own.labels and len(value) <= _LONGEST_NAME:
            # In a list of records, "name: Basic" tells what the lines beside it are about.
            depth, record = above[-1]
            above[-1] = depth, replace(record, labels=record.labels | read_header(value, lexicon).labels)
        start = end + 1


def list_sizes(text: str) -> Iterator[tuple[str, int]]:
    """Yield each key that holds a list, with the number of its items."""
    key, indent, size = "", None, 0
    for line in [*text.split("\n"), ""]:
        depth, words = len(line) - len(line.lstrip()), line.strip()
        is_item = words[:1] in ("-", "*", "•")
        if key and is_item and indent in (None, depth):
            indent, size = depth, size + 1
        elif indent is None or depth <= indent:
            if size:
                yield key, size
            key, indent, size = words[:-1][:70] if words.endswith(":") else "", None, 0


def _apply(keys: list[Header], figure: Figure, *, opens: bool, alone: bool) -> None:
    for key in keys:
        if opens or key is not keys[0]:
            figure.near |= key.labels
        else:
            figure.wide |= key.labels
        if figure.dates:
            continue
        if opens and figure.measures == "count" and not figure.nouns:
            if key.unit and not figure.ordinal:
                size, unit, _ = key.unit
                figure.values = tuple(Amount(one.number * size, unit, one.step * size) for one in figure.amounts)
            elif key.nouns and alone and key is keys[0]:
                figure.nouns, figure.surely_counts = key.nouns, True
        if opens and key.bound and not figure.bound and not figure.edge:
            figure.bound = key.bound
        if opens and not figure.per & (PERIODS | {ONCE}):
            figure.per |= key.per
        if figure.measures == "money" or opens:
            figure.basis = key.basis | figure.basis


def header_text(written: str) -> str:
    """Return a key as words, with spaces for its underscores and between the humps of camelCase."""
    return _CAMEL.sub(" ", written).replace("_", " ")


@lru_cache(maxsize=1024)
def read_header(written: str, lexicon: Lexicon) -> Header:
    """Return what a key says. The value is shared: never change it."""
    text = header_text(written)
    tokens = tokenize(_CAMEL.sub(" ", written), lexicon)
    if tokens.size > _LONGEST_KEY:
        return Header(text)
    key = Header(text, labels=frozenset(labels(tokens, 0, tokens.size, lexicon)))
    key.basis = {basis.meaning[0]: basis.meaning[1] for basis in lexicon.bases.within(tokens, 0, tokens.size)}
    if any(token.number for token in tokens):
        return key
    at = 0
    while at < tokens.size:
        at = _read_word(tokens, at, key, lexicon)
    priced = "@price" in key.labels or (key.unit is not None and key.unit.measures == "money")
    if priced:
        key.nouns = frozenset()
        if key.unit and key.unit.unit and key.unit.measures not in ("money", "share"):
            key.per, key.unit = key.per | {f"@{key.unit.unit.name}"} & PERIODS, None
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
    if bound and tokens[at].kind == "word" and not (may_be_unit and "@duration" in key.labels):
        key.bound = None if may_be_unit and not key.labels & {"@price", "@age"} else bound.meaning
        return bound.end
    if tokens[at].key in lexicon.stop_words and tokens[at + 1].kind == "word":
        unit = None
    if unit and (at > 0 or len(tokens[at].key) > 3) and (at > 0 or tokens.size > 1 or tokens[at].key[-1] == "s"):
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
