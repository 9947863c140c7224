"""Text files, whatever their encoding and line endings."""

import codecs
from pathlib import Path

from arbitre.errors import FileError

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_bytes(path: Path, *, limit: int) -> bytes:
    """Read a file of at most `limit` bytes."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except FileNotFoundError:
        raise FileError(f"{path}: no such file. Check the name and the current folder.") from None
    except OSError as error:
        raise FileError(f"{path}: cannot be read ({error.strerror}). Give the path of a readable file.") from None
    if len(data) > limit:
        raise FileError(f"{path}: larger than the limit of {limit:,} bytes. Shorten it or split it.")
    return data


def guess_encoding(data: bytes) -> str:
    """The encoding of `data`, among those that French and English text is saved in."""
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    head = data[:4096]
    if head.count(0) > len(head) / 4:
        return "utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8"


def decode(data: bytes, *, name: str) -> str:
    """Decode the content of the file `name`, with "\\n" for every line ending."""
    try:
        text = data.decode(guess_encoding(data))
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise FileError(f"{name}: not a text file. Save it as plain text in UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, *, limit: int) -> str:
    """Read a text file of at most `limit` bytes."""
    return decode(read_bytes(path, limit=limit), name=str(path))
