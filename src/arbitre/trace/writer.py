"""Appending to a trace that other processes write too, and that a crash may have cut."""

import json
import os
from codecs import BOM_UTF8
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import BinaryIO

from filelock import lock_descriptor

from arbitre.errors import FileError
from arbitre.languages.messages import cause_of, message
from arbitre.trace import hashes
from arbitre.trace.events import Event, Run, Sink
from arbitre.trace.reader import BLANK, is_cut

TracePath = str | os.PathLike[str] | None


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
                _write_whole(file, _chained(previous, [*repairs, *events]))
        except OSError as error:
            raise FileError(message("trace.unwritten", path=self.path, cause=cause_of(error))) from None

    def _open(self) -> BinaryIO:
        """A new trace is its owner's alone, since it holds briefs, prompts and replies."""
        private = partial(os.open, mode=0o600)
        try:
            return open(self.path, "a+b", buffering=0, opener=private)
        except FileNotFoundError:
            self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
            return open(self.path, "a+b", buffering=0, opener=private)

    def _mend_end(self, file: BinaryIO) -> tuple[str, list[Event]]:
        """Return the last hash. A line cut by a crash moves into a `recovered` event, so that each stays JSON."""
        last, end = _last_line(file, file.seek(0, os.SEEK_END))
        previous = _hash_of(last)
        repairs: list[Event] = []
        if previous is None and is_cut(last):
            Run(repairs.extend).record("recovered", fragment=last.decode(errors="replace"))
            last, end = _last_line(file, end - len(last))
            previous = _hash_of(last)
        if previous is None:
            raise FileError(message("trace.foreign", path=self.path))
        self._require_same_keying(previous)
        file.seek(end)
        endings = (b"\n", b"\r\n") if last else (b"",)
        if file.read(3) not in endings:
            file.truncate(end)
            file.write(endings[0])
        return previous, repairs

    def _require_same_keying(self, previous: str) -> None:
        """One audit must be able to verify the whole file."""
        keyed = previous.startswith(hashes.KEYED)
        if previous and keyed != bool(hashes.secret()):
            raise FileError(message("trace.keyed" if keyed else "trace.unkeyed", path=self.path))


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


def _write_whole(file: BinaryIO, data: bytes) -> None:
    """On a full disk, take back the part that fitted: the run goes on as if none of it had been recorded."""
    size = file.seek(0, os.SEEK_END)
    try:
        while data:
            data = data[file.write(data) :]
    except OSError:
        file.truncate(size)
        raise


def _last_line(file: BinaryIO, end: int) -> tuple[bytes, int]:
    """Return the last line before offset `end` that is not blank, without its newline, and the offset of its end."""
    window = 4096
    while True:
        start = file.seek(max(end - window, 0))
        tail = file.read(end - start).rstrip(BLANK)
        _, newline, line = tail.rpartition(b"\n")
        if newline or start == 0:
            return line if newline else line.removeprefix(BOM_UTF8), start + len(tail)
        window *= 4


def _hash_of(line: bytes) -> str | None:
    if not line:
        return hashes.GENESIS
    try:
        found = json.loads(line)["hash"]
    except (ValueError, KeyError, TypeError, RecursionError):
        return None
    return found if isinstance(found, str) else None
