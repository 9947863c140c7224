"""Text files, whatever their encoding and line endings."""

import codecs
import io
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from arbitre.errors import FileError

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# What Excel calls CSV, CSV (Macintosh) and CSV (MS-DOS), then Latin-9. The first wins a tie.
_LEGACY = ("cp1252", "mac-roman", "cp850", "iso8859-15")
_USUAL = frozenset("éèàêçôîûùâëïüöäñáíóúãßøåœÉÈÀÊÔŒŠš‘’“”«»–—…•€£°²³µ×½¼™®©§\xa0")
_ASCII = bytes(range(128))
_UTF8_ACCENT = re.compile(rb"\xc3[\xa0-\xbc]|\xe2\x80[\x90-\xaf]|\xe2\x82\xac")
# No Western word has four accents in a row; Cyrillic, Greek and East Asian code pages have little else.
_OTHER_SCRIPT = re.compile(rb"[\xc0-\xff]{4}|(?:[\x81-\x9f\xb0-\xfc][\xa1-\xfe]){3}|(?:[\x82\x83][\x40-\xf1]){3}")
_CHUNK = 1 << 18


def open_bytes(path: Path) -> BinaryIO:
    try:
        return path.open("rb")
    except FileNotFoundError:
        raise FileError(f"{path}: no such file. Check the name and the current folder.") from None
    except OSError as error:
        raise FileError(f"{path}: cannot be read ({error.strerror}). Give the path of a readable file.") from None


def read_bytes(path: Path, *, limit: int) -> bytes:
    """Read a file of at most `limit` bytes."""
    with open_bytes(path) as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise FileError(f"{path}: larger than the limit of {limit:,} bytes. Shorten it or split it.")
    return data


def guess_encoding(file: BinaryIO, *, name: str) -> str:
    """The encoding of a file, among those that French and English text is saved in. It is read in pieces."""
    file.seek(0)
    head = file.read(4096)
    for mark, encoding in _BYTE_ORDER_MARKS:
        if head.startswith(mark):
            return encoding
    even, odd = head[::2].count(0), head[1::2].count(0)
    if abs(even - odd) > len(head) / 4:
        return "utf-16-le" if odd > even else "utf-16-be"
    if sum(byte < 9 for byte in head.replace(b"\0", b"")) > len(head) / 100 or (head and not head.strip(b"\0")):
        raise not_text(name)
    try:
        for _ in codecs.iterdecode(_chunks(file), "utf-8"):
            pass
    except UnicodeDecodeError:
        return _legacy_encoding(file, name)
    return "utf-8"


def decode(data: bytes, *, name: str) -> str:
    """Decode the content of the file `name`, with "\\n" for every line ending."""
    try:
        text = data.decode(guess_encoding(io.BytesIO(data), name=name))
    except UnicodeDecodeError:
        raise not_text(name) from None
    if "\0" in text or text.startswith(("%PDF-", "{\\rtf")):
        raise not_text(name)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, *, limit: int) -> str:
    """Read a text file of at most `limit` bytes."""
    return decode(read_bytes(path, limit=limit), name=str(path))


def not_text(name: str) -> FileError:
    return FileError(f"{name}: not a text file. Save it as plain text in UTF-8.")


def _chunks(file: BinaryIO) -> Iterator[bytes]:
    file.seek(0)
    return iter(lambda: file.read(_CHUNK), b"")


def _legacy_encoding(file: BinaryIO, name: str) -> str:
    """The code page that makes the most of the bytes into characters that people type."""
    counts: Counter[int] = Counter()
    for chunk in _chunks(file):
        if _UTF8_ACCENT.search(chunk):
            raise FileError(f"{name}: part is in UTF-8 and part is not, so accents would be lost. Save it in UTF-8.")
        if _OTHER_SCRIPT.search(chunk):
            raise FileError(f"{name}: its encoding is neither Unicode nor a Western one. Save it in UTF-8.")
        counts.update(chunk.translate(None, _ASCII))

    def score(encoding: str) -> int:
        letters = {byte: bytes([byte]).decode(encoding, "ignore") for byte in counts}
        return sum(counts[byte] for byte in counts if letters[byte] in _USUAL) if all(letters.values()) else -1

    return max(_LEGACY, key=score)
