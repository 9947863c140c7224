"""The lines of a text file, one at a time."""

import io
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from arbitre.errors import FileError
from arbitre.files.pasted import FENCE
from arbitre.files.sheets.types import MAX_LINE
from arbitre.files.text import not_text
from arbitre.languages.messages import message


def read_lines(file: BinaryIO, encoding: str, name: str, *, limit: int = MAX_LINE) -> Iterator[str]:
    """Yield each line with its ending. A code fence around the whole, as a chat leaves it, reads as blank lines."""
    return cleaned(raw_lines(file, encoding, name, limit=limit))


def raw_lines(file: BinaryIO, encoding: str, name: str, *, limit: int = MAX_LINE) -> Iterator[str]:
    """Yield each line exactly as the file has it."""
    file.seek(0)
    text = io.TextIOWrapper(file, encoding, newline="")
    try:
        for number, line in enumerate(iter(lambda: text.readline(limit + 1), ""), 1):
            if len(line) > limit:
                raise FileError(message("sheets.long_line", name=name, number=number, limit=limit))
            yield line
    except UnicodeError:
        raise not_text(name) from None
    finally:
        if not file.closed:
            text.detach()


def cleaned(lines: Iterable[str]) -> Iterator[str]:
    """Yield one line for each, without what is no part of the table."""
    fenced = False
    for number, line in enumerate(lines, 1):
        if (fenced or number == 1) and FENCE.fullmatch(line):
            fenced, line = not fenced, "\n"
        # Joined files have a byte order mark in the middle, and DOS ends a file with Ctrl-Z.
        yield line.lstrip("\ufeff").rstrip("\x1a")
