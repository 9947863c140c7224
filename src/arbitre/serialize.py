"""Results as strict JSON, the same in `--json`, the HTTP API, the store and the trace."""

import dataclasses
import datetime
import json
import math
import re
from collections.abc import Mapping
from decimal import Decimal
from enum import Enum
from functools import lru_cache
from pathlib import PurePath
from typing import Any, cast

from typing_extensions import TypeAliasType

# Named, because pydantic cannot follow a plain alias that refers to itself.
Json = TypeAliasType("Json", "bool | int | float | str | list[Json] | dict[str, Json] | None")

_PLAIN = frozenset({str, int, bool, type(None)})
"""Most values are of these types, and skipping the call for them halves the time."""
_SURROGATE = re.compile("[\ud800-\udfff]")


def to_json(value: object) -> Json:
    """Turn a value into plain JSON data. A Decimal becomes a string, so that no digit is lost.

    Raises ValueError for what strict JSON cannot hold.
    """
    if type(value) in _PLAIN:
        return cast(Json, value)
    if isinstance(value, list | tuple):
        return [item if type(item) in _PLAIN else to_json(item) for item in value]
    if (names := _field_names(cast(Any, type(value)))) is not None:
        return {name: item if type(item := getattr(value, name)) in _PLAIN else to_json(item) for name in names}
    if isinstance(value, Mapping):
        return {str(key): item if type(item) in _PLAIN else to_json(item) for key, item in value.items()}
    return _scalar(value)


@lru_cache(256)
def _field_names(kind: Any) -> tuple[str, ...] | None:
    return tuple(field.name for field in dataclasses.fields(kind)) if dataclasses.is_dataclass(kind) else None


def _scalar(value: object) -> Json:
    if isinstance(value, Enum):
        return to_json(value.value)
    if isinstance(value, float | Decimal) and not Decimal(value).is_finite():
        raise ValueError(f"{value} is not a finite number")
    if isinstance(value, str | int | float):
        return value
    if isinstance(value, Decimal):
        return format(value, "f" if math.isfinite(value) and value.adjusted() > -400 else "")
    if isinstance(value, datetime.date | datetime.time | PurePath):
        return str(value)
    raise ValueError(f"a {type(value).__name__} cannot be written as JSON")


def dumps(value: object, *, indent: int | None = None) -> str:
    """Write a value as strict JSON that can always be encoded in UTF-8."""
    return encodable(json.dumps(to_json(value), ensure_ascii=False, check_circular=False, indent=indent))


def digest(value: object) -> str:
    """Return the SHA-256 of a value's JSON, in hexadecimal."""
    import hashlib  # `arbitre check` never needs it, and must start quickly.

    return hashlib.sha256(dumps(value).encode()).hexdigest()


def encodable(text: str) -> str:
    """Return the text without halves of surrogate pairs, which JSON can carry and UTF-8 cannot."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)
