"""Text files, whatever their encoding and line endings."""

import codecs
import io
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from arbitre.errors import FileError, UsageError
from arbitre.languages.messages import cause_of, message

# Unicode, then what Excel calls CSV, CSV (Macintosh) and CSV (MS-DOS).
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "mac-roman", "cp850")
_SAMPLE = 200_000


def open_bytes(path: Path) -> io.BufferedReader:
    try:
        return path.open("rb")
    except FileNotFoundError:
        raise FileError(message("files.missing", path=path)) from None
    except OSError as error:
        raise FileError(message("files.unread", path=path, cause=cause_of(error))) from None


def read_bytes(source: Path | BinaryIO, *, limit: int) -> bytes:
    """Return the content of a file or a stream of at most `limit` bytes."""
    with open_bytes(source) if isinstance(source, Path) else source as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        name = source if isinstance(source, Path) else "<stdin>"
        raise FileError(message("files.too_large", name=name, limit=limit))
    return data


def encoding_of(file: BinaryIO, *, name: str, encoding: str | None = None) -> str:
    """Return UTF-8 for a file that is, or else the `encoding` that the user named, or else the one that is detected.

    One option can thus serve a sheet from Excel and its template, and `arbitre check` need not load the detector.
    """
    try:
        "".encode(encoding or "utf-8")
    except LookupError:
        raise UsageError(
            message("files.unknown_encoding", encoding=encoding, names=", ".join(_ENCODINGS[-3:]))
        ) from None
    file.seek(0)
    # Plain ASCII tells nothing, so the sample is the first piece that holds anything else.
    pieces = iter(lambda: file.read(_SAMPLE), b"")
    sample = next((piece for piece in pieces if not piece.isascii() or b"\0" in piece), b"")
    with suppress(UnicodeDecodeError):
        if "\0" not in codecs.getincrementaldecoder("utf-8")().decode(sample, final=len(sample) < _SAMPLE)[:100]:
            return "utf-8"
    if encoding:
        return encoding
    import chardet

    detected = chardet.detect(sample, include_encodings=_ENCODINGS, compat_names=False)["encoding"]
    if detected is None:
        raise not_text(name)
    return detected


def decode(data: bytes, *, name: str, encoding: str | None = None) -> str:
    """Return the content of the file `name` as text, with "\\n" for every line ending."""
    try:
        text = data.decode(encoding_of(io.BytesIO(data), name=name, encoding=encoding))
    except UnicodeError:
        raise not_text(name) from None
    if "\0" in text or text.startswith(("%PDF-", "{\\rtf")):
        raise not_text(name)
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, *, limit: int, encoding: str | None = None) -> str:
    return decode(read_bytes(path, limit=limit), name=str(path), encoding=encoding)


def not_text(name: str) -> FileError:
    return FileError(message("files.not_text", name=name))
