"""The keys of a brief, from a file in any of its formats."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from arbitre.brief import validation
from arbitre.errors import BriefError
from arbitre.files.pasted import plain_spacing, strict_json, without_fence
from arbitre.files.structured import as_typed, parse_json, parse_toml, parse_yaml
from arbitre.files.text import read_text
from arbitre.languages.messages import guess, message, settle

MAX_BYTES = 4_000_000

_PARSERS: dict[str, Callable[[str, str], object]] = {
    **dict.fromkeys((".yaml", ".yml"), lambda text, name: parse_yaml(plain_spacing(text), name=name)),
    ".json": lambda text, name: parse_json(strict_json(text), name=name, parse_float=as_typed),
    ".toml": lambda text, name: parse_toml(plain_spacing(text), name=name),
}
_STRAY_KEY = re.compile(r'^[ \t]*+"?(?:(facts|must_include|must_avoid)"?:|(words|characters)"?: *+\[\d)', re.MULTILINE)
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)


def read_keys(path: Path, encoding: str | None = None) -> dict[str, object]:
    """Return the keys as the file gives them, not yet validated."""
    return parse_keys(read_text(path, limit=MAX_BYTES, encoding=encoding), name=str(path))


def parse_keys(text: str, *, name: str) -> dict[str, object]:
    """Return the keys in `text`, whose format the extension of `name` tells."""
    guess(text)
    keys = _parsed(without_fence(text), name)
    with suppress(BriefError):  # The brief says so itself, under the name of its file.
        settle(validation.language(keys.get("language"), "language"))
    facts = keys.get("facts")
    lines = "\n".join(f"{key}: " for key in facts) if isinstance(facts, dict) else facts
    if isinstance(lines, str) and (stray := _STRAY_KEY.search(lines)):
        raise BriefError(message("brief.stray_key", name=name, key=stray[1] or stray[2]))
    return keys


def _parsed(text: str, name: str) -> dict[str, object]:
    # Notepad adds .txt to the name that it is given.
    if parse := _PARSERS.get(Path(name.lower().removesuffix(".txt")).suffix):
        return _keys(parse(text, name), name) if text.strip() else {}
    front_matter = _FRONT_MATTER.match(text)
    if not front_matter:
        return {"facts": text.strip()}
    # The padding keeps YAML's line numbers those of the file.
    padding = "\n" * text.count("\n", 0, front_matter.start(1))
    keys = _keys(parse_yaml(padding + plain_spacing(front_matter[1]), name=name), name)
    body = text[front_matter.end() :].strip()
    if body and "facts" in keys:
        raise BriefError(message("brief.facts_twice", name=name))
    return {"facts": body} | keys if body else keys


def _keys(data: object, name: str) -> dict[str, object]:
    if data is None:
        return {}
    if not isinstance(data, dict):
        raise BriefError(message("brief.no_keys", name=name))
    return data
