"""A template: the brief that all rows share, and what it says of the sheet's columns."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from arbitre.batch import columns
from arbitre.brief import KEYS, Brief, presets, validation
from arbitre.brief.brief import CIRCUMSTANCES
from arbitre.brief.demands import condition_of
from arbitre.brief.facts import FactsText
from arbitre.brief.loader import read_keys
from arbitre.errors import BriefError
from arbitre.languages.messages import located, message

BRIEF_KEYS = tuple(key for key in KEYS if key not in CIRCUMSTANCES)
_UNNAMED = "the template"
"""It is part of a batch's id, so it is translated only when it is shown."""
PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([^{}\n]{1,200})\}")


@dataclass(frozen=True)
class Template:
    """A brief that needs no facts, and may name columns."""

    layers: tuple[Mapping[str, object], ...] = ()
    """The keys of what it extends, then its own. A layer that has `headers` is a preset."""
    name: str = _UNNAMED
    may_take_preset: bool = True

    keys: Mapping[str, object] = field(init=False)
    """Those of a brief."""
    sheet_keys: Mapping[str, object] = field(init=False)
    written: Mapping[str | None, str] = field(init=False)
    """The column of each field that has one. The one text of a template with no fields is under None."""

    def __post_init__(self) -> None:
        try:
            keys = presets.merged(self.layers)
            sheet_keys = {key: keys.pop(key) for key in presets.SHEET_KEYS if key in keys}
            fields = presets.fields_of(keys)
            named = [(name, part.pop("column", None)) for name, part in fields.items()]
            pairs = [(None, sheet_keys.get("column")), *named]
            written = {name: validation.text(column, "column") for name, column in pairs if column}
            keys |= {"fields": fields} if fields else {}
            FactsText(keys)  # Holds nesting and size to a brief's limits before each row copies them.
            Brief(**as_mapping(without_placeholders(keys)) | {"facts": "-"})
        except BriefError as error:
            raise BriefError(located(self.label, error)) from None
        vars(self).update(keys=keys, sheet_keys=sheet_keys, written=written)

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, encoding: str | None = None) -> Self:
        return cls.of(read_keys(Path(path), encoding), name=str(path), path=Path(path), encoding=encoding)

    @classmethod
    def of(
        cls,
        given: Mapping[str, object],
        *,
        name: str = _UNNAMED,
        path: Path | None = None,
        encoding: str | None = None,
    ) -> Self:
        try:
            layers = presets.layers(given, (*BRIEF_KEYS, *presets.SHEET_KEYS), path, encoding)
        except BriefError as error:
            raise BriefError(located(_label(name), error)) from None
        declines = any(layer.pop("extends", None) for layer in layers)
        return cls(tuple(layers), name, not declines and not any(map(is_preset, layers)))

    @property
    def label(self) -> str:
        return _label(self.name)

    @property
    def fields(self) -> tuple[str, ...]:
        return tuple(presets.fields_of(self.keys))

    def terms(self, key: str, *, of_preset: bool = False) -> tuple[str, ...]:
        """Return the columns that the user's own files name under `key`, or else those that a preset does."""
        given = [one[key] for one in self.layers if key in one and is_preset(one) == of_preset]
        kept = given if key == "hide" else given[-1:]
        return tuple(name for value in kept for name in validation.terms(value, located(self.label, key)))

    def says(self, *keys: str) -> bool:
        """Return whether the user's own files set any of these keys."""
        return any(key in layer for layer in self.layers if not is_preset(layer) for key in keys)


def _label(name: str) -> str:
    return message("batch.template") if name == _UNNAMED else name


def is_preset(layer: Mapping[str, object]) -> bool:
    return "headers" in layer


def placeholders(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield from filter(None, PLACEHOLDER.findall(value))
    elif isinstance(value, Mapping | list | tuple):
        for item in _inside(value):
            yield from placeholders(item)


def is_conditional(value: object) -> bool:
    return isinstance(value, Mapping) and {columns.fold(str(key)) for key in value} == {"text", "when"}


def conditions(value: object) -> Iterator[str]:
    """Yield the columns that conditions name."""
    if is_conditional(value):
        yield from condition_of(value, "must_include")[1]
    elif isinstance(value, Mapping | list | tuple):
        for item in _inside(value):
            yield from conditions(item)


def without_placeholders(value: object) -> object:
    """Return what can be judged of a template before any row."""
    if isinstance(value, Mapping):
        return {key: without_placeholders(item) for key, item in value.items() if columns.fold(key) != "must_state"}
    return None if any(placeholders(value)) else value


def as_mapping(value: object) -> dict[str, object]:
    return dict(value) if isinstance(value, Mapping) else {}


def _inside(value: Mapping[str, object] | Sequence[object]) -> Sequence[object]:
    return list(value.values()) if isinstance(value, Mapping) else value
