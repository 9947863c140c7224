"""A text file's encoding, on the way in and on the way out."""

import codecs
from typing import BinaryIO

from arbitre.files.sheets.reader import Sheet
from arbitre.languages.messages import message


def losses(sheet: Sheet) -> list[str]:
    encoding = sheet.origin.encoding
    return [] if _is_unicode(encoding) else [message("sheets.recoded", encoding=encoding)]


def codecs_of(file: BinaryIO, sheet: Sheet) -> tuple[str, str]:
    """Return the codec to read with and the one to write with. Both take a byte order mark for a character."""
    encoding = codecs.lookup(sheet.origin.encoding).name.removesuffix("-sig")
    if encoding in ("utf-16", "utf-32"):
        file.seek(0)
        encoding += "-le" if file.read(2) == codecs.BOM_UTF16_LE else "-be"
    return encoding, encoding if _is_unicode(encoding) else "utf-8"


def _is_unicode(encoding: str) -> bool:
    return codecs.lookup(encoding).name.startswith(("utf-8", "utf-16", "utf-32"))
