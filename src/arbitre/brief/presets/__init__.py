"""`extends`, and the shipped presets that it may name. Each is a template in a YAML file beside this one."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path

from arbitre.brief import validation
from arbitre.brief.loader import read_keys
from arbitre.errors import BriefError, suggest
from arbitre.languages.messages import located, message
from arbitre.text.normalize import bare

Keys = dict[str, object]

FOLDER = Path(__file__).parent
NAMES = ("shopify", "woocommerce", "prestashop", "merchant")
NONE = "none"
"""Extending this says that a sheet gets no preset, whatever its headers."""
_TO_READ = ("headers", "names", "parent", "options", "pairs", "variants", "sale")
_TO_EXPORT = ("texts", "each_row", "generated", "mark", "delimiter")
SHEET_KEYS = ("columns", "hide", "id", "column", *_TO_READ, *_TO_EXPORT)
"""The keys that speak of a sheet, and so are no part of a brief."""

_MOST_LAYERS = 10
_ANY = "..."


@cache
def preset(name: str) -> Mapping[str, object]:
    return read_keys(FOLDER / f"{name}.yaml")


def layers(given: Mapping[str, object], known: Sequence[str], path: Path | None, encoding: str | None) -> list[Keys]:
    """Return the keys of each file that `given` extends, the farthest first, then its own. Only NONE stays.

    Keys that come from no `path` may extend only a preset, so that an upload cannot name a file of the server.
    """
    found = [validation.known_keys(given, (*known, "extends"))]
    while (base := validation.text(found[0].get("extends"), "extends")) and base.lower() != NONE:
        del found[0]["extends"]
        if base.lower() in NAMES:
            keys = preset(base.lower())
        elif not path:
            raise BriefError(message("brief.only_preset", base=base[:60], hint=suggest(base, NAMES)))
        elif not (path := path.parent / base).suffix and not path.is_file():
            raise BriefError(message("brief.unknown_base", base=base[:60], hint=suggest(base, NAMES)))
        elif len(found) == _MOST_LAYERS:
            raise BriefError(message("brief.circular", base=base, limit=_MOST_LAYERS))
        else:
            keys = read_keys(path, encoding)
        found.insert(0, validation.known_keys(keys, (*known, "extends"), located(base, "")))
    return found


def merged(layers: Iterable[Mapping[str, object]]) -> Keys:
    """Return the keys of all the layers, with the rules of its column on each text. A later key wins, but for these.

    `names` add up. `fields` or `column` say what is written, and a field keeps the other keys of its name.
    """
    keys: Keys = {}
    for layer in layers:
        own = dict(layer)
        if "fields" in own or "column" in own:
            inherited = fields_of(keys)
            own["fields"] = {name: inherited.get(name, {}) | field for name, field in fields_of(own).items()}
            keys.pop("column", None)
        own["names"] = names_of(keys) | names_of(own)
        keys |= own
    if not (fields := fields_of(keys)):
        return _under_rules({key: value for key, value in keys.items() if key != "fields"}, keys)
    if "column" in keys:
        raise BriefError(message("brief.column_of_fields"))
    return keys | {"fields": {name: _under_rules(field, keys) for name, field in fields.items()}}


def for_brief(given: Mapping[str, object], known: Sequence[str], path: Path | None, encoding: str | None) -> Keys:
    """Return the keys of a brief with those that it extends, less what these say of a sheet."""
    keys = merged(layers(validation.known_keys(given, (*known, "extends")), (*known, *SHEET_KEYS), path, encoding))
    return {key: value for key, value in keys.items() if key in known}


def fields_of(keys: Mapping[str, object]) -> dict[str, Keys]:
    fields = validation.mapping(keys.get("fields"), "fields", "{title: {characters: [0, 60]}}")
    own = {name: validation.mapping(field, f"fields.{name}", "{words: [5, 10]}") for name, field in fields.items()}
    return {name: {key.lower(): value for key, value in field.items()} for name, field in own.items()}


def names_of(keys: Mapping[str, object]) -> dict[str, tuple[str, ...]]:
    names = validation.mapping(keys.get("names"), "names", "{Price: [Variant Price]}")
    return {name: validation.terms(others, f"names.{name}") for name, others in names.items()}


def usual_name(header: str, names: Mapping[str, Sequence[str]]) -> str:
    """Return the first of a column's names, or the header itself if it has no other."""
    return next((name for name, others in names.items() if any(match(one, header) for one in (name, *others))), header)


def match(name: str, header: str) -> re.Match[str] | None:
    """Match a header to a name, whatever their case, accents and spacing. "..." stands for any characters."""
    return _pattern(name).fullmatch(_loose(header))


def rules_of(column: str, keys: Mapping[str, object]) -> Keys:
    """Return what the shop asks of a text in that column."""
    name, texts = usual_name(column, names_of(keys)), validation.mapping(keys.get("texts"), "texts", "{Title: {}}")
    found = next((rules for known, rules in texts.items() if match(known, name)), None)
    return validation.mapping(found, f"texts.{name}", "{characters: [0, 70]}")


def _under_rules(text: Keys, keys: Mapping[str, object]) -> Keys:
    rules = rules_of(validation.text(text.get("column"), "column"), keys)
    # The export makes HTML of any format, so a column that takes HTML overrules none.
    if rules.get("format") == "html" and ("format" in keys or "items" in text):
        del rules["format"]
    avoided = [term for one in (rules, text) for term in validation.avoided(one.get("must_avoid"), "must_avoid")]
    return rules | text | ({"must_avoid": avoided} if "must_avoid" in rules else {})


@lru_cache(maxsize=1024)
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile("(.*)".join(map(re.escape, _loose(name).split(_ANY, 2))))


@lru_cache(maxsize=4096)
def _loose(name: str) -> str:
    return re.sub(r"[\s_*#?'’-]+", "", bare(name[:200]))
