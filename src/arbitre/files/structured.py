"""YAML, JSON and TOML as people type and paste them, read so that no fact changes on the way in."""

import json
import re
import tomllib
from collections.abc import Callable, Iterator

import yaml

from arbitre.errors import FileError
from arbitre.languages.messages import located, message

MAX_DEPTH = 40
MAX_VALUES = 200_000
"""Counted with each YAML alias expanded."""

# "Suite #4", "#ff8800" and "#Promo" are text to whoever typed them, though YAML starts a comment there.
_NO_COMMENT = re.compile(r"(?:(?<=:) #\w| #(?:[\dA-Z]|[\da-f]{6}\b))(?:(?! # ).)*")
# tomllib takes quadratic time over a key such as a.b.c.d…
_DEEP_KEY = re.compile(
    rf"""(?:^|[{{,])[ \t\[]*+(?:(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+){{{MAX_DEPTH + 1}}}""",
    re.MULTILINE,
)
_JSON_SCALAR = re.compile(r"true|false|-?(?:0|[1-9]\d{0,17})(?:\.\d{1,17})?", re.ASCII)


def parse_yaml(text: str, *, name: str, typed: bool = False) -> object:
    """Parse YAML with every scalar kept as written: `no`, `1:30`, `007` and `4.80` all stay strings.

    With `typed`, what JSON would read as a number or a boolean becomes one.
    """
    try:
        return _YamlBuilder(text, name, typed).document()
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{name}:{mark.line + 1}" if mark else name
        problem = getattr(error, "problem", None) or getattr(error, "reason", error)
        raise FileError(message("files.not_yaml", place=place, problem=problem)) from None


def as_typed(number: str) -> float | str:
    """Return a number, or its text if it is like version 3.10. As text, 1.250 could be read as 1250."""
    return number if re.fullmatch(r"-?\d+\.\d0", number) else float(number)


def parse_json(text: str, *, name: str, parse_float: Callable[[str], object] = float) -> object:
    try:
        return json.loads(text, object_pairs_hook=lambda pairs: unique_keys(pairs, name), parse_float=parse_float)
    except json.JSONDecodeError as error:
        raise FileError(message("files.not_json", name=name, line=error.lineno, cause=error.msg)) from None
    except RecursionError:
        raise _too_deep(name) from None
    except ValueError:
        raise FileError(message("files.long_number", name=name)) from None


def unique_keys(pairs: list[tuple[str, object]], place: str) -> dict[str, object]:
    mapping: dict[str, object] = {}
    for key, value in pairs:
        if key in mapping:
            raise FileError(message("files.key_twice_at", place=place, key=key[:60]))
        mapping[key] = value
    return mapping


def parse_toml(text: str, *, name: str) -> object:
    if _DEEP_KEY.search(text):
        raise _too_deep(name)
    try:
        return tomllib.loads(text, parse_float=as_typed)
    except ValueError as error:
        raise FileError(message("files.not_toml", name=name, error=error)) from None
    except RecursionError:
        raise _too_deep(name) from None


def _too_deep(name: str) -> FileError:
    return FileError(message("files.too_deep", name=name, limit=MAX_DEPTH))


class _YamlBuilder:
    """Builds from the parser's events, which lets depth and aliases be bounded before they cost anything."""

    def __init__(self, text: str, name: str, typed: bool) -> None:
        self._text = text
        self._typed = typed
        self._name = name
        self._events: Iterator[yaml.Event] = yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        self._anchors: dict[str, tuple[object, int]] = {}
        self._values = 0

    def document(self) -> object:
        documents = [self._value(event, 0) for event in self._events if isinstance(event, yaml.NodeEvent)]
        documents = [document for document in documents if document is not None]
        if len(documents) > 1:
            raise FileError(message("files.several_documents", name=self._name))
        return documents[0] if documents else None

    def _value(self, event: yaml.NodeEvent, depth: int) -> object:
        if depth > MAX_DEPTH:
            raise _too_deep(self._name)
        before = self._values
        self._count(1)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise self._error(event, message("files.unknown_alias", anchor=event.anchor))
            value, size = self._anchors[event.anchor]
            self._count(size)
            return value
        if isinstance(event, yaml.ScalarEvent):
            value = self._scalar(event)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = self._sequence(event, depth + 1)
        else:
            value = self._mapping(depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = value, self._values - before
        return value

    def _scalar(self, event: yaml.ScalarEvent) -> object:
        if event.style:
            return event.value
        if kept := _NO_COMMENT.match(self._text, event.end_mark.index if event.end_mark else len(self._text)):
            return (event.value + kept[0]).strip()
        if self._typed and _JSON_SCALAR.fullmatch(event.value):
            return json.loads(event.value)
        return None if event.value in ("", "~", "null") else event.value

    def _children(self) -> Iterator[yaml.NodeEvent]:
        while isinstance(event := next(self._events), yaml.NodeEvent):
            yield event

    def _sequence(self, event: yaml.SequenceStartEvent, depth: int) -> list[object]:
        items: list[object] = []
        for child in self._children():
            # [4,80 €, 5 €] lists two prices, not three. Whoever expects a range splits [80,130] again.
            joins = event.flow_style and self._follows_decimal_comma(child)
            value = self._value(child, depth)
            if joins and isinstance(value, str):
                items[-1] = f"{items[-1]},{value}"
            else:
                items.append(value)
        return items

    def _mapping(self, depth: int) -> dict[str, object]:
        own: dict[str, object] = {}
        merged: dict[str, object] = {}
        for event in self._children():
            key = self._value(event, depth)
            if not isinstance(key, str):
                raise self._error(event, message("files.complex_key"))
            if key in own:
                raise self._error(event, message("files.key_twice", key=key))
            value = self._value(next(self._children()), depth)
            if key == "<<" and isinstance(value, dict):
                merged |= value
            elif value is None and self._follows_decimal_comma(event):
                raise self._error(event, message("files.comma"))
            else:
                own[key] = value
        return merged | own

    def _follows_decimal_comma(self, event: yaml.NodeEvent) -> bool:
        at = event.start_mark.index if event.start_mark else 0
        around = self._text[max(at - 2, 0) : at + 1]
        return len(around) == 3 and around[1] == "," and around[::2].isdigit()

    def _count(self, values: int) -> None:
        self._values += values
        if self._values > MAX_VALUES:
            raise FileError(message("files.many_values", name=self._name, limit=MAX_VALUES))

    def _error(self, event: yaml.NodeEvent, problem: str) -> FileError:
        line = event.start_mark.line + 1 if event.start_mark else 1
        return FileError(located(f"{self._name}:{line}", problem))
