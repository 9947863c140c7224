"""New values in JSON and JSON Lines. They are put into the text, as parsing it and writing it would respell numbers."""

import json
import re
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from arbitre.files.sheets.json import MAX_DOCUMENT, Keys
from arbitre.files.sheets.lines import raw_lines
from arbitre.files.sheets.reader import Sheet
from arbitre.files.sheets.rewriting.changes import Changes, Texts
from arbitre.files.sheets.rewriting.text import codecs_of
from arbitre.files.sheets.writer import LINE_ENDS
from arbitre.serialize import Json, dumps

# Comments, commas and colons are matched only to be stepped over.
_TOKEN = re.compile(r'(?://|#)[^\n]*|/\*.*?\*/|("(?:[^"\\]|\\.)*+"|[\[\]{}]|[\w.+-]+)', re.DOTALL)


class _Member(NamedTuple):
    key: str
    start: int
    end: int


def write(old: BinaryIO, new: BinaryIO, sheet: Sheet, changes: Changes, added: Texts) -> None:
    reading, writing = codecs_of(old, sheet)
    lines = raw_lines(old, reading, sheet.name, limit=MAX_DOCUMENT)
    paths = [*sheet.origin.keys, *((header,) for header in added.values())]
    lists = {index for row in sheet.rows() for index, value in row.values.items() if isinstance(value.data, list)}
    for number, record in enumerate(lines, 1) if sheet.dialect.format == "jsonl" else _records("".join(lines)):
        for index, text in changes.take(number).items():
            record = _put(record, _opening(record), paths[index], text, index in lists)
        new.write(record.encode(writing))
    changes.finish()


def _records(document: str) -> Iterator[tuple[int, str]]:
    """Yield each object of the table with its rank, and what stands around them with the rank 0."""
    start, done = _opening(document), 0
    array = start if document[start] == "[" else next(_arrays(document, start, nested=False))
    for number, member in enumerate(_members(document, array), 1):
        yield 0, document[done : member.start]
        yield number, document[member.start : member.end]
        done = member.end
    yield 0, document[done:]


def _arrays(text: str, start: int, *, nested: bool) -> Iterator[int]:
    for member in _members(text, start):
        if text[member.start] == "[" and next(_tokens(text, member.start + 1))[0] == "{":
            yield member.start
        elif text[member.start] == "{" and not nested:
            yield from _arrays(text, member.start, nested=True)


def _put(record: str, start: int, keys: Keys, text: str, is_list: bool) -> str:
    """Return the record with `text` under the `keys` of the object at `start`. A list gets one item a line."""
    members = {member.key: member for member in _members(record, start)}
    value: Json = [*text.splitlines()] if is_list else text
    name = ".".join(keys)
    found = members.get(name)
    # One record may nest what another gives under a key with a dot, and both are the same column.
    holders = (one for one in members.values() if name.startswith(f"{one.key}.") and record[one.start] == "{")
    holder = max(holders, key=lambda one: len(one.key), default=None)
    if holder and (not found or record[found.start] == "{"):
        inner = keys[1:] if keys[0] == holder.key else (name.removeprefix(f"{holder.key}."),)
        return _put(record, holder.start, inner, text, is_list)
    if found:
        old = record[found.start : found.end]
        spelt = old if old == "null" and not text else _spell(text if old.startswith('"') else value)
        return record[: found.start] + spelt + record[found.end :]
    outer = members.get(keys[0])
    if not text:
        return record
    if outer and not record.startswith("null", outer.start):
        keys = (name,)  # The outer key holds a value of its own here, which must stay.
    elif outer:
        return _put(record[: outer.start] + "{}" + record[outer.end :], outer.start, keys[1:], text, is_list)
    for key in reversed(keys):
        value = {key: value}
    end = max((member.end for member in members.values()), default=start + 1)
    return record[:end] + ", " * bool(members) + _spell(value)[1:-1] + record[end:]


def _members(text: str, start: int) -> Iterator[_Member]:
    """Yield the place of each value in the object or the array at `start`."""
    key = None
    depth = opened = 0
    for token in _tokens(text, start + 1):
        if not depth:
            opened = token.start()
        depth += (token[0] in "[{") - (token[0] in "]}")
        if depth < 0:
            return
        if not depth and key is None and text[start] == "{":
            key = json.loads(token[0], strict=False).strip()
        elif not depth:
            yield _Member(key or "", opened, token.end())
            key = None


def _opening(text: str) -> int:
    return next(token.start() for token in _tokens(text, 0) if token[0] in "[{")


def _tokens(text: str, start: int) -> Iterator[re.Match[str]]:
    return (token for token in _TOKEN.finditer(text, start) if token[1])


def _spell(value: Json) -> str:
    return dumps(value).translate(LINE_ENDS)
