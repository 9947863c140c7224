"""What a text must say: mentions, with their alternatives and conditions, and facts named by their key."""

import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches

from arbitre.brief import validation
from arbitre.brief.facts import FactsText, fold
from arbitre.errors import BriefError, suggest
from arbitre.languages.messages import located, message
from arbitre.text.words import find_phrase

Mention = str | tuple[str, ...]
"""A phrase, or several of which any one will do."""

_TYPO = 0.85
_YES_OR_NO = {"true": ("yes", "oui", "vrai", "1"), "false": ("no", "non", "faux", "0")}


def wordings(mention: Mention) -> tuple[str, ...]:
    return (mention,) if isinstance(mention, str) else mention


def mentions(value: object, key: str, facts: FactsText) -> tuple[Mention, ...]:
    """Return the mentions that these facts call for. One whose condition fails is no part of the brief."""
    found: list[Mention] = []
    for item in validation.items(value, key):
        if isinstance(item, Mapping):
            text, conditions = condition_of(item, key)
            # Every condition is tried, so that a mistyped one is always reported.
            met = [_is_met(name, wanted, key, facts) for name, wanted in conditions.items()]
            item = text if all(met) else None
        if terms := validation.terms(item, key):
            found.append(terms if len(terms) > 1 else terms[0])
    return tuple(dict.fromkeys(found))


def condition_of(mention: object, key: str) -> tuple[object, dict[str, object]]:
    """Return the text of a conditional mention, and the values that each fact must have for it to be needed."""
    example = "{text: passoire thermique, when: {DPE: [F, G]}}"
    given = validation.mapping(mention, key, example)
    if "text" not in map(fold, given):
        raise BriefError(message("brief.not_mention", key=key, example=example))
    given = validation.known_keys(given, ("text", "when"), located(key, ""))
    return given.get("text"), validation.mapping(given.get("when"), f"{key}: when", "{DPE: [F, G]}")


def has_value(value: str, wanted: object, key: str) -> bool:
    """Return whether a fact is, or holds as whole words, one of the values that a condition lists."""
    items = validation.items(wanted, key)
    options = validation.terms([str(one).lower() if isinstance(one, bool) else one for one in items], key)
    if not options:
        raise BriefError(message("brief.empty_condition", key=key))
    spellings = (one for option in options for one in _spellings(option))
    return any(find_phrase(re.sub(r"(?<=\d)\.0+$", "", value), spelling) for spelling in spellings)


def stated_keys(value: object, key: str, facts: FactsText) -> tuple[str, ...]:
    """Return the keys of the facts that a text must give. Each must have a value."""
    names = validation.terms(validation.listed(value), key)
    for name in names:
        if not facts.find(name):
            hint = suggest(name, facts.keys) if _near(name, facts.keys) else message("brief.give_fact")
            raise BriefError(message("brief.missing_fact", key=key, name=name[:60], hint=hint))
    return names


def _is_met(name: str, wanted: object, key: str, facts: FactsText) -> bool:
    values = [facts.text[start:end] for start, end in facts.find(name)]
    if not values and _near(name, facts.keys):
        raise BriefError(message("brief.unknown_fact", key=key, name=name[:60], hint=suggest(name, facts.keys)))
    return any(has_value(value, wanted, f"{key}: when") for value in values or [""])


def _near(name: str, keys: Iterable[str]) -> bool:
    """Return whether the name is nearly a key, or a part of one, as "DPE" is of "Classe DPE"."""
    folded = list(map(fold, keys))
    return bool(get_close_matches(fold(name), folded, 1, _TYPO)) or any(
        f"_{fold(name)}_" in f"_{key}_" for key in folded
    )


def _spellings(option: str) -> tuple[str, ...]:
    """Return the ways to write a value. A sheet may say yes in any of them."""
    for truth, words in _YES_OR_NO.items():
        if option.lower() in (truth, *words[:-1]):
            return (truth, *words)
    return (option,)
