"""JSON Lines, and JSON that is an array of objects or an object holding one."""

import json
from collections.abc import Iterator
from decimal import Decimal
from typing import BinaryIO

from arbitre.errors import FileError
from arbitre.files.pasted import strict_json
from arbitre.files.sheets.lines import read_lines
from arbitre.files.sheets.types import MAX_COLUMNS, Row, Value, too_many_columns
from arbitre.files.structured import MAX_DEPTH, unique_keys
from arbitre.languages.messages import message
from arbitre.serialize import Json

MAX_DOCUMENT = 100_000_000
"""Bytes of a JSON file, which unlike JSON Lines must be read whole."""

Records = Iterator[tuple[int, object]]
Keys = tuple[str, ...]


def is_lines(file: BinaryIO, encoding: str, name: str) -> bool:
    """Return whether the file has an object a line. Its extension often says otherwise."""
    lines = filter(_says_something, read_lines(file, encoding, name, limit=MAX_DOCUMENT))
    first = next(lines, "").strip()
    if not (first.startswith("{") and first.removesuffix(",").endswith("}")):
        return not first.startswith(("[", "{")) or (len(first) > 1 and next(lines, "").startswith('{"'))
    return bool(next(lines, "")) or not name.lower().endswith(".json")


def from_lines(file: BinaryIO, encoding: str, name: str) -> Records:
    for number, line in enumerate(read_lines(file, encoding, name), 1):
        if _says_something(line):
            yield number, _parse(line.strip().removesuffix(","), name, number)


def from_document(file: BinaryIO, encoding: str, name: str) -> Records:
    if file.seek(0, 2) > MAX_DOCUMENT:
        raise FileError(message("sheets.large_json", name=name, limit=MAX_DOCUMENT))
    document = _parse("".join(read_lines(file, encoding, name, limit=MAX_DOCUMENT)), name, 1)
    if isinstance(document, dict):
        arrays = dict(_arrays(document, ""))
        if len(arrays) > 1:
            raise FileError(message("sheets.several_arrays", name=name, names=", ".join(arrays)[:200]))
        document = next(iter(arrays.values()), None)
    if not isinstance(document, list):
        raise FileError(message("sheets.no_array", name=name))
    return enumerate(document, 1)


def as_rows(records: Records, columns: dict[str, int], paths: list[Keys], name: str) -> Iterator[Row]:
    """Yield a row for each object, with nested keys joined by dots. Each new one joins `columns` and `paths`."""
    for number, record in records:
        place = message("sheets.row_of", name=name, number=number)
        if not isinstance(record, dict):
            raise FileError(message("sheets.not_object", place=place))
        flat = list(_flat(record, ()))
        items = unique_keys([(".".join(keys), item) for keys, item in flat], place)
        paths += [keys for keys, _ in flat if ".".join(keys) not in columns]
        by_index = {columns.setdefault(key, len(columns)): item for key, item in items.items()}
        if len(columns) > MAX_COLUMNS:
            raise too_many_columns(name, number)
        values = {i: Value(_plain(item, place, 0)) for i, item in by_index.items() if not isinstance(item, str)}
        yield Row(number, tuple(_spell(by_index.get(index)) for index in range(len(columns))), values)


def _says_something(line: str) -> bool:
    return bool(line.strip()) and not line.lstrip().startswith(("#", "//", "/*"))


def _parse(text: str, name: str, line: int, *, again: bool = False) -> object:
    try:
        return json.loads(
            text,
            parse_float=Decimal,
            parse_constant=lambda _: None,  # NaN is how data frames write a missing value.
            object_pairs_hook=lambda pairs: unique_keys(pairs, f"{name}:{line}" if "\n" not in text else name),
            strict=False,
        )
    except json.JSONDecodeError as error:
        if (strict := strict_json(text)) != text and not again:
            return _parse(strict, name, line, again=True)
        raise FileError(message("files.not_json", name=name, line=line + error.lineno - 1, cause=error.msg)) from None
    except (RecursionError, ValueError, ArithmeticError):
        raise FileError(message("sheets.deep_or_long", name=name, line=line)) from None


def _arrays(holder: dict[str, object], prefix: str) -> Iterator[tuple[str, object]]:
    for key, item in holder.items():
        if isinstance(item, list) and item and isinstance(item[0], dict):
            yield prefix + key, item
        elif isinstance(item, dict) and not prefix:
            yield from _arrays(item, f"{key}.")


def _flat(record: dict[str, object], outer: Keys) -> Iterator[tuple[Keys, object]]:
    for key, item in record.items():
        if isinstance(item, dict) and len(outer) < MAX_DEPTH:
            yield from _flat(item, (*outer, key.strip()))
        else:
            yield (*outer, key.strip()), item


def _plain(item: object, place: str, depth: int) -> Json:
    if depth > MAX_DEPTH:
        raise FileError(message("sheets.deep_row", place=place, limit=MAX_DEPTH))
    if isinstance(item, dict):
        return {key: _plain(inner, place, depth + 1) for key, inner in item.items()}
    if isinstance(item, list):
        return [_plain(inner, place, depth + 1) for inner in item]
    if isinstance(item, Decimal):
        return float(item) if Decimal(repr(float(item))) == item else _spell(item)
    return item if isinstance(item, str | int) else None


def _spell(item: object) -> str:
    if isinstance(item, list):
        return "; ".join(filter(None, map(_spell, item)))
    if isinstance(item, dict):
        return ", ".join(f"{key}: {_spell(inner)}" for key, inner in item.items())
    if isinstance(item, Decimal) and abs(item.adjusted()) < 100:
        return format(item, "f")
    if isinstance(item, bool):
        return str(item).lower()
    return "" if item is None else str(item)
