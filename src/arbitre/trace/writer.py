"""Appending to a trace that other processes write too, and that a crash may have cut."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

from filelock import lock_descriptor

from arbitre.errors import FileError
from arbitre.trace import hashes
from arbitre.trace.events import Event, Run, Sink

TracePath = str | os.PathLike[str] | None

_LINE_START = b'{"v":'


class TraceFile:
    """A trace on disk. Each append takes a lock, finds the last hash and chains to it."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)

    def append(self, events: Sequence[Event]) -> None:
        try:
            with self._open() as file:
                # Closing the file releases the lock, and so does a crash.
                lock_descriptor(file.fileno(), poll_interval=0.001)
                previous, repairs = self._mend_end(file)
                file.write(_chained(previous, [*repairs, *events]))
        except OSError as error:
            raise FileError(
                f"{self.path}: the trace cannot be written ({error.strerror}). Make room, or move it with --trace."
            ) from None

    def _open(self) -> BinaryIO:
        try:
            return self.path.open("a+b")
        except FileNotFoundError:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            return self.path.open("a+b")

    def _mend_end(self, file: BinaryIO) -> tuple[str, list[Event]]:
        """Return the last hash. A line cut by a crash moves into a `recovered` event, so that each stays JSON."""
        size = file.seek(0, os.SEEK_END)
        last = _last_line(file, size)
        if not last:
            return hashes.GENESIS, []
        if (found := _hash_of(last)) is not None:
            self._require_same_keying(found)
            file.write(b"" if last.endswith(b"\n") else b"\n")
            return found, []
        before = _last_line(file, size - len(last))
        previous = _hash_of(before) if before else hashes.GENESIS
        if previous is None or last.endswith(b"\n") or not _LINE_START.startswith(last[: len(_LINE_START)]):
            raise FileError(f"{self.path}: its last line is not a trace event. Move the file, or give another --trace.")
        self._require_same_keying(previous)
        repairs: list[Event] = []
        Run(repairs.extend).record("recovered", fragment=last.decode(errors="replace"))
        file.truncate(size - len(last))
        return previous, repairs

    def _require_same_keying(self, previous: str) -> None:
        """One audit must be able to verify the whole file."""
        keyed = previous.startswith(hashes.KEYED)
        if previous and keyed != bool(hashes.secret()):
            was, fix = ("with", "Set") if keyed else ("without", "Unset")
            raise FileError(f"{self.path}: written {was} ARBITRE_TRACE_KEY. {fix} it, or give another --trace.")


def sink_for(path: TracePath) -> Sink | None:
    return None if path is None else TraceFile(path).append


def _chained(previous: str, events: Sequence[Event]) -> bytes:
    key = hashes.secret()
    lines = []
    for event in events:
        previous = hashes.link(previous, event, key)
        line = json.dumps(event | {"hash": previous}, ensure_ascii=False, allow_nan=False)
        # JSON allows these raw, but some readers end a line at them.
        lines.append(line.replace("\x85", r"\u0085").replace("\u2028", r"\u2028").replace("\u2029", r"\u2029") + "\n")
    return "".join(lines).encode()


def _last_line(file: BinaryIO, end: int) -> bytes:
    """Return the line that ends at offset `end`, with its newline if it has one."""
    window = 4096
    while True:
        start = file.seek(max(end - window, 0))
        tail = file.read(end - start)
        newline = tail.rfind(b"\n", 0, -1)
        if newline >= 0 or start == 0:
            return tail[newline + 1 :]
        window *= 4


def _hash_of(line: bytes) -> str | None:
    try:
        found = json.loads(line)["hash"]
    except (ValueError, KeyError, TypeError, RecursionError):
        return None
    return found if isinstance(found, str) else None
