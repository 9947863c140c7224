"""A mapping's key or a sheet's header, read as a label and the unit of its value: `price_eur_per_month`."""

import re
from dataclasses import dataclass

from arbitre import languages
from arbitre.workshop.builtin.lexicon import Lexicon, lexicon

_TOKEN = re.compile(r"[€£$%]|[^\s_()\[\]/,:€£$%]+")
_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_POINTED = re.compile(r"-?\d+\.\d+")


@dataclass(frozen=True)
class Key:
    label: str
    units: tuple[str, ...] = ()
    """As they are written after a number, in order."""


def read_key(key: str, words: Lexicon) -> Key:
    tokens = _TOKEN.findall(_HUMP.sub("_", key) if key[:1].islower() else key)
    units: list[str] = []
    while tokens:
        size = next((size for size in (3, 2, 1) if _unit(tokens[-size:], words)), 0)
        if not size or (size == len(tokens) and not units and words.label(key)):
            break
        units.insert(0, _unit(tokens[-size:], words))
        del tokens[-size:]
        if tokens and words.equals("before_unit", tokens[-1]):
            units[0] = words.choose("rate", units[0]) if words.equals("per", tokens.pop()) else units[0]
    # Whatever the order of the key, the currency comes first after the number.
    units.sort(key=lambda unit: not words.equals("currency", unit))
    common = (token if words.equals("acronym", token) else words.respelled(token) for token in tokens)
    return Key(_translated(" ".join(common), words), tuple(units))


def with_units(value: str, units: tuple[str, ...], words: Lexicon) -> str:
    """The value as it is written in the language. A value that has its own unit takes only the other qualifiers."""
    if words.equals("bare_figure", value):
        if _POINTED.fullmatch(value) and (units or len(value.partition(".")[2]) < 3):
            value = value.replace(".", words.grammar["decimal"])
        return words.rewrite("amount", " ".join((value, *units)))
    if words.equals("money", value):
        return " ".join((value, *(unit for unit in units if not words.equals("currency", unit) and unit not in value)))
    return value


def _unit(tokens: list[str], words: Lexicon) -> str:
    return str(words.shorthand["key_units"].get(" ".join(tokens).lower(), ""))


def _translated(label: str, words: Lexicon) -> str:
    """Headers are often in English whatever the language of the cells."""
    if not words.label(label):
        for code in languages.CODES:
            if (foreign := lexicon(code).label(label)) and foreign.key in words.labels and label not in words.nouns:
                return words.labels[foreign.key].names[0]
    return label
