"""Opening what a command is given: a text, a brief or a catalogue. What is kept back from those is named."""

import os
import sys
from collections.abc import Mapping
from glob import glob
from pathlib import Path
from typing import TYPE_CHECKING

from arbitre.cli import terminal
from arbitre.errors import FileError
from arbitre.languages.messages import message, quote_all, reader

if TYPE_CHECKING:
    from arbitre.brief import Brief, Field
    from arbitre.tools.catalogue import Catalogue

_MAX_BYTES = 1_000_000


def load_brief(path: Path, encoding: str | None) -> "Brief":
    from arbitre.brief import Brief, withheld
    from arbitre.languages import say

    brief = Brief.load(path, encoding=encoding)
    if words := withheld(brief):
        terminal.note(say(reader(), "workshop.shown.withheld", count=words))
    return brief


def load_catalogue(path: Path | None, encoding: str | None) -> "Catalogue | None":
    from arbitre.tools.builtin import open_catalogue

    catalogue = open_catalogue(path, encoding)
    if catalogue and catalogue.withheld:
        names = quote_all(catalogue.withheld)
        terminal.note(message("command.private_columns", path=path, names=names))
    return catalogue


def matching(name: str) -> list[str]:
    """Return the files that a name with * or ? stands for, or else the name. Windows' shells leave this to programs."""
    if set("*?").isdisjoint(name) or os.path.lexists(name):
        return [name]
    if found := glob(name.replace("[", "[[]"), recursive=True):  # noqa: PTH207 (it may be absolute)
        return sorted(found)
    raise FileError(message("files.missing", path=name))


def read_text(path: str, name: str, encoding: str | None) -> str:
    from arbitre.files.text import decode, read_bytes

    data = read_bytes(sys.stdin.buffer if path == "-" else Path(path), limit=_MAX_BYTES)
    return decode(data, name=name, encoding=encoding)


def parse_text(text: str, name: str, fields: Mapping[str, "Field"]) -> str | Mapping[str, str]:
    from arbitre.checks.points import from_list
    from arbitre.files.structured import parse_json, parse_yaml

    if not fields:
        return text
    is_json = name.lower().endswith(".json") or text.lstrip().startswith('{"')
    texts = (parse_json if is_json else parse_yaml)(text, name=name)
    if not isinstance(texts, dict):
        example = ", ".join(f"{field}: ..." for field in fields)
        raise FileError(message("command.has_fields", name=name, example=example))
    for key, value in texts.items():
        # The report shows each finding in the text that its span indexes. The checks refuse any other shape.
        if key in fields and fields[key].items and isinstance(value, list) and all(isinstance(v, str) for v in value):
            texts[key] = from_list(value)
    return texts
