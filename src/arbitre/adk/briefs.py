"""A brief that comes from a session. Anyone may have typed it, so it never names a file."""

import re
from collections.abc import Mapping

from arbitre.brief import KEYS, Brief, presets
from arbitre.brief.loader import parse_keys
from arbitre.checks.feasibility import require_feasible
from arbitre.errors import ArbitreError, BriefError
from arbitre.files.pasted import without_fence
from arbitre.languages.messages import guess, located, message

_JSON = re.compile(r'\s*\{\s*"')
_YAML = re.compile(r"\A\s*\{.*\bfacts *:|^facts *:", re.MULTILINE)


def brief_under(key: str, given: object) -> Brief:
    """Return the brief that the state holds under `key`. An error names that key."""
    try:
        return brief_of(given)
    except ArbitreError as error:
        raise BriefError(located(f"state[{key!r}]", error)) from None


def brief_of(given: object) -> Brief:
    """Return the brief in a text or a mapping, once it is known that a text can meet it."""
    if not isinstance(given, Brief):
        given = Brief(**presets.for_brief(_keys(given), KEYS, None, None))
    require_feasible(given)
    return given


def _keys(given: object) -> Mapping[str, object]:
    if not (given.strip() if isinstance(given, str) else given):
        raise BriefError(message("adk.no_brief"))
    if isinstance(given, str):
        given = parse_keys(given, name=f"brief{_extension(without_fence(given))}")
    if not isinstance(given, Mapping):
        raise BriefError(message("adk.not_brief", kind=type(given).__name__))
    guess(str(given.get("facts", "")))
    if not any(str(key).lower() in KEYS for key in given):
        raise BriefError(message("adk.no_facts"))
    return given


def _extension(text: str) -> str:
    """Return the extension that a file with this text would have. Prose, with or without front matter, has none."""
    if text.lstrip().startswith("---"):
        return ""
    return ".json" if _JSON.match(text) else ".yaml" if _YAML.search(text) else ""
