"""The keys of a brief, from a file in any of its formats."""

import re
from pathlib import Path

from arbitre.errors import BriefError
from arbitre.files.data import parse_json, parse_toml, parse_yaml
from arbitre.files.pasting import plain_spacing, strict_json, without_fence
from arbitre.files.text import read_text

MAX_BYTES = 4_000_000

_PARSERS = {".yaml": parse_yaml, ".yml": parse_yaml, ".json": parse_json, ".toml": parse_toml}
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)


def read_keys(path: Path) -> dict[str, object]:
    """The keys as the file gives them, not yet validated."""
    return parse_keys(read_text(path, limit=MAX_BYTES), name=str(path))


def parse_keys(text: str, *, name: str) -> dict[str, object]:
    """The keys in `text`, whose format the extension of `name` tells."""
    text = without_fence(text)
    if parse := _PARSERS.get(Path(name).suffix.lower()):
        mend = strict_json if parse is parse_json else plain_spacing
        return _keys(parse(mend(text), name=name), name) if text.strip() else {}
    front_matter = _FRONT_MATTER.match(text)
    if not front_matter:
        return {"facts": text.strip()}
    # The padding keeps YAML's line numbers those of the file.
    padding = "\n" * text.count("\n", 0, front_matter.start(1))
    keys = _keys(parse_yaml(padding + plain_spacing(front_matter[1]), name=name), name)
    body = text[front_matter.end() :].strip()
    if body and "facts" in keys:
        raise BriefError(f"{name}: there are facts both in the front matter and below it. Keep them in one place.")
    return {"facts": body} | keys if body else keys


def _keys(data: object, name: str) -> dict[str, object]:
    if data is None:
        return {}
    if not isinstance(data, dict):
        raise BriefError(f"{name}: expected keys such as 'facts' and 'words'. For facts alone, use a .txt file.")
    return data
