"""Readers for the values of a brief's keys. Each takes the value as Python or YAML gives it, and its key."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar, get_args

from arbitre import languages
from arbitre.errors import BriefError, suggest
from arbitre.languages.messages import message, quote
from arbitre.verdict import Rule

MAX_ITEMS = 1000
"""The most terms in a list."""
MAX_NAMES = 30
"""The most criteria in a rubric, and the most fields or sets of choices."""
MAX_CHARACTERS = 20_000
"""The longest task, voice, term or criterion."""

_Choice = TypeVar("_Choice", bound=str)
_RANGE = re.compile(r"[\[(]?\s*(\d{1,9})(?:\s*[-–,;]\s*|\s+(?:\.\.|to|à)\s+|\.\.)(\d{1,9})\s*[\])]?")
_LONE_SEPARATOR = re.compile(r"(?:^|(?<=, ))[;|](?=,|$)")


def show(value: object) -> str:
    """Return a wrong value, short enough for a message. A collection may be an alias bomb, so it is not expanded."""
    if isinstance(value, str):
        return quote(value[:60])
    if isinstance(value, Mapping):
        return message("brief.a_mapping")
    if isinstance(value, list | tuple):
        return message("brief.a_list", count=len(value))
    return message("brief.huge_number") if isinstance(value, int) and abs(value) > 1e30 else repr(value)[:60]


def text(value: object, key: str) -> str:
    if value is None:
        return ""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise BriefError(message("brief.not_text", key=key, value=show(value)))
    if len(str(value)) > MAX_CHARACTERS:
        raise BriefError(message("brief.too_long", key=key, limit=MAX_CHARACTERS))
    return str(value).strip()


def items(value: object, key: str) -> Sequence[object]:
    """Return a list as it is, and anything else as a list of one."""
    found = value if isinstance(value, list | tuple) else [value]
    if len(found) > MAX_ITEMS:
        raise BriefError(message("brief.many_terms", key=key, limit=MAX_ITEMS))
    return found


def terms(value: object, key: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(term for item in items(value, key) if (term := _unquoted(text(item, key)))))


def _unquoted(term: str) -> str:
    """A word processor curls the quotes around a term, and YAML then takes them for part of it."""
    return term[1:-1].strip() if term[:1] + term[-1:] in ("“”", "‘’", "«»") else term


def listed(value: object) -> object:
    """Return `a, b` as a list. Taken for one phrase, it would forbid neither word."""
    return re.split(r"(?<!\d),|,(?!\d)|[;|\n]", value) if isinstance(value, str) else value


def avoided(value: object, key: str) -> tuple[str, ...]:
    """Return the forbidden terms. A separator that stands alone is one of them, as in "<, ;, ="."""
    signs = _LONE_SEPARATOR.findall(value) if isinstance(value, str) else []
    return terms([*items(listed(value), key), *signs], key)


def whole(value: object, key: str, low: int, high: int) -> int:
    if isinstance(value, str) and re.fullmatch(r"\d{1,9}", value.strip()):
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, int | float) or not low <= value <= high or value % 1:
        raise BriefError(message("brief.not_whole", key=key, low=low, high=high, value=show(value)))
    return int(value)


def limits(value: object, key: str, example: str = "[80, 130]") -> tuple[int, int] | None:
    if value is None:
        return None
    typed = value[0] if isinstance(value, list) and len(value) == 1 else value
    if isinstance(typed, str) and (match := _RANGE.fullmatch(typed.strip())):
        value = match.groups()
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise BriefError(message("brief.not_range", key=key, example=example, value=show(value)))
    low, high = (whole(bound, key, 0, 1_000_000) for bound in value)
    if low > high:
        raise BriefError(message("brief.reversed_range", key=key, low=low, high=high))
    if high == 0:
        raise BriefError(message("brief.zero_maximum", key=key))
    return low, high


def count(value: object, key: str) -> tuple[int, int] | None:
    """Return the limits of a count, given as a range or as the one number that it must be."""
    if isinstance(value, int | float) or (isinstance(value, str) and value.strip().isdecimal()):
        value = (whole(value, key, 1, MAX_ITEMS),) * 2
    return limits(value, key, message("brief.range_or_number"))


def choice(value: object, key: str, choices: Iterable[_Choice]) -> _Choice:
    known = {str(option): option for option in choices}
    name = value.strip().lower() if isinstance(value, str) else None
    if name not in known:
        raise BriefError(message("brief.unknown_value", key=key, value=show(value), hint=suggest(name, known)))
    return known[name]


def language(value: object, key: str) -> str:
    """Return the code of a language given as a code, as a locale such as fr-CA, or by its name."""
    name = text(value, key).lower()
    for code in languages.CODES:
        if re.split("[-_]", name)[0] == code or name in languages.load(code, "language")["called"]:
            return code
    return choice(value, key, languages.CODES)


def mapping(value: object, key: str, example: str) -> dict[str, object]:
    if value is None:
        return {}
    if not isinstance(value, Mapping):
        raise BriefError(message("brief.not_mapping", key=key, example=example, value=show(value)))
    if len(value) > MAX_NAMES:
        raise BriefError(message("brief.many_entries", key=key, limit=MAX_NAMES))
    named = {text(name, key): item for name, item in value.items()}
    if "" in named:
        raise BriefError(message("brief.unnamed_entry", key=key, example=example))
    return named


def known_keys(given: Mapping[str, object], known: Iterable[str], prefix: str = "") -> dict[str, object]:
    """Return `given` without its empty values, under the known keys, whose letter case and hyphens are forgiven."""
    names = list(known)
    found: dict[str, object] = {}
    for key, value in given.items():
        name = str(key).strip().lower().replace("-", "_").replace(" ", "_")
        if name not in names:
            raise BriefError(message("brief.unknown_key", prefix=prefix, key=show(key), hint=suggest(name, names)))
        if name in found:
            raise BriefError(message("brief.key_twice", prefix=prefix, name=name))
        found[name] = value
    return {name: value for name, value in found.items() if value is not None}


def rubric(value: object) -> dict[str, str]:
    criteria = mapping(value, "rubric", message("brief.rubric_example"))
    return {name: text(wording, f"rubric.{name}") or name for name, wording in criteria.items()}


def choices(value: object, key: str) -> dict[str, tuple[str, ...]]:
    sets = mapping(value, key, "{Contrat: [CDI, CDD]}")
    return {name: terms(listed(members), f"{key}.{name}") for name, members in sets.items()}


def severity(value: object) -> dict[str, str]:
    return {
        choice(rule, "severity", get_args(Rule)): choice(level, f"severity.{rule}", ("error", "warning", "off"))
        for rule, level in mapping(value, "severity", "{format: warning}").items()
    }
