"""The hidden file beside an output: what was last written there, and from which store.

Whoever can write to the folder can write one, so it is believed only as far as it can be checked.
"""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from arbitre.batch.records import load
from arbitre.errors import FileError
from arbitre.files.atomic import real_path, replacing
from arbitre.files.sharing import is_same_file, patiently
from arbitre.files.text import read_bytes
from arbitre.serialize import dumps

_LARGEST = 50_000_000
# The marks, and their offsets: SQLite's application id, and the first key of an event.
_STORE, _TRACE = (b"ARBT", 68), (b'{"v":', 0)


@dataclass(frozen=True)
class Receipt:
    """Its paths start from the output's folder, so that a project can be moved or copied, to another system too."""

    version: Literal[1]
    sheet: str
    store: str
    trace: str
    digest: str | None = None
    """Of the output as it was last written."""
    reviewed: tuple[str, ...] = ()
    """The keys of its rows that a person had worked on."""
    paid: bool = False
    """Whether it may hold texts that a model wrote."""


class ReceiptFile:
    def __init__(self, output: Path) -> None:
        target = real_path(output)
        self._folder = target.parent
        self._path = self._folder / f".{target.name}.arbitre"

    def read(self) -> Receipt | None:
        """Return the receipt, if there is one and the store that it names is there."""
        with suppress(FileError, OSError, ValueError):
            if self._path.is_file():
                receipt = load(Receipt, read_bytes(self._path, limit=_LARGEST).decode())
                return receipt if _is_marked(self.place(receipt.store), *_STORE) else None
        return None

    def trace(self, receipt: Receipt) -> Path | None:
        """Return the trace that the receipt names, if it is one."""
        with suppress(ValueError):
            if _is_marked(path := self.place(receipt.trace), *_TRACE):
                return path
        return None

    def is_of(self, receipt: Receipt, sheet: Path) -> bool:
        return receipt.sheet == self.name(sheet) or is_same_file(self._folder / receipt.sheet, sheet)

    def write(self, receipt: Receipt) -> None:
        with replacing(self._path, follow=False) as file:
            file.write(f"{dumps(receipt)}\n".encode())

    def name(self, path: Path) -> str:
        """Return the path as a receipt holds it."""
        return _from(self._folder, path)

    def place(self, name: str) -> Path:
        """Return a receipt's path as seen from the current folder."""
        return Path(_from(Path.cwd(), self._folder / name))


def _from(folder: Path, path: Path) -> str:
    real = os.path.realpath(path)
    return Path(os.path.relpath(real, folder) if Path(real).drive == folder.drive else real).as_posix()


def _is_marked(path: Path, mark: bytes, offset: int) -> bool:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return patiently(lambda: file.read(offset + len(mark)))[offset:] == mark
    return False
