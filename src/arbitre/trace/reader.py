"""Reading a trace a line at a time, whatever its size and whatever was done to it."""

import json
import math
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, pairwise
from pathlib import Path
from typing import Any, BinaryIO

from arbitre.errors import FileError, UsageError
from arbitre.files.sharing import patiently
from arbitre.languages.messages import cause_of, message, quote
from arbitre.trace.events import FORMAT_VERSION

MAX_LINE = 64_000_000
"""In bytes."""
BLANK = b" \t\r\n\0"
"""What may follow an event and says nothing: an editor adds spaces and lines, and a power cut may leave zeros."""

Recorded = dict[str, Any]
"""An event as read back. Only the keys that every event has are known to be there."""

_HEAD = {"v": int, "run": str, "seq": int, "time": str, "event": str, "hash": str}
_FIRST_BYTES = b'{"v": %d, "run": "' % FORMAT_VERSION
_LAST_BYTES = re.compile(rb'"hash": "(hmac:)?[0-9a-f]{64}"}[^,\]}]*$')


@dataclass(frozen=True)
class Line:
    number: int
    event: Recorded | None
    fault: str = ""
    """Why there is no event."""
    cut: bool = False
    """It is the last line, and a crash stopped it short."""


def lines(path: Path) -> Iterator[Line]:
    try:
        with path.open("rb") as file:
            patiently(file.peek)  # A writer locks the first byte, and no other.
            yield from parse(file, name=str(path))
    except FileNotFoundError:
        raise FileError(message("trace.missing", path=path)) from None
    except OSError as error:
        raise FileError(message("trace.unread", path=path, cause=cause_of(error))) from None


def parse(file: BinaryIO, *, name: str) -> Iterator[Line]:
    for (number, raw), following in pairwise(chain(_filled(file, name), [(0, b"")])):
        try:
            event = _DECODER.decode(raw.decode())
        except (ValueError, RecursionError):
            yield Line(number, None, message("trace.not_json"), cut=not following[1] and is_cut(raw))
            continue
        if not isinstance(event, dict) or any(type(event.get(key)) is not kind for key, kind in _HEAD.items()):
            yield Line(number, None, message("trace.not_event", names=", ".join(_HEAD)))
        elif event["v"] > FORMAT_VERSION:
            raise FileError(message("trace.newer", name=name, number=number, version=event["v"], known=FORMAT_VERSION))
        else:
            yield Line(number, event)


def is_cut(line: bytes) -> bool:
    """Return whether a line starts as an event and lacks its end. A newline proves nothing, since editors add one."""
    return _FIRST_BYTES.startswith(line[: len(_FIRST_BYTES)]) and not _LAST_BYTES.search(line)


def find_run(path: Path, wanted: str | None) -> list[Recorded]:
    """Return the events of the run whose id starts with `wanted`, or else of the last one to start."""
    found: list[Recorded] = []
    for event in (line.event for line in lines(path) if line.event):
        if found and event["run"] == found[0]["run"]:
            found.append(event)
        elif event["event"] == "start" and event["run"].startswith(wanted or ""):
            if wanted and found:
                raise UsageError(message("trace.several_runs", path=path, wanted=wanted))
            found = [event]
    if not found:
        raise UsageError(message("trace.no_run", path=path, wanted=f" {quote(wanted)}" if wanted else ""))
    return found


def _filled(file: BinaryIO, name: str) -> Iterator[tuple[int, bytes]]:
    """Yield each line that is not blank, after its number."""
    for number, raw in enumerate(iter(lambda: file.readline(MAX_LINE), b""), 1):
        if len(raw) == MAX_LINE:
            raise FileError(message("trace.long_line", name=name, number=number, limit=MAX_LINE))
        if line := (raw.removeprefix(BOM_UTF8) if number == 1 else raw).rstrip(BLANK):
            yield number, line


def _unique(pairs: list[tuple[str, Any]]) -> Recorded:
    """A second key of the same name would show one value to a reader and another to the hash."""
    if len(mapping := dict(pairs)) < len(pairs):
        raise ValueError
    return mapping


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError
    return number


_DECODER = json.JSONDecoder(object_pairs_hook=_unique, parse_float=_finite, parse_constant=_finite)
