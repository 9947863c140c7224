"""A copy of a workbook's archive in which a few members are new."""

import re
import shutil
import zlib
from collections.abc import Mapping
from typing import IO, BinaryIO
from zipfile import BadZipFile, ZipFile, ZipInfo

from arbitre.errors import FileError
from arbitre.files.sheets.reader import Sheet
from arbitre.languages.messages import message

_OTHER_ENCODING = re.compile(rb"""(?s).{0,3}\0|<\?xml[^>]*encoding=["'](?!utf-?8|(?:us-)?ascii)""", re.IGNORECASE)


def require_sound(file: BinaryIO, sheet: Sheet) -> None:
    """Fail if a member cannot be copied. Reading the table has not opened them all."""
    with ZipFile(file) as archive, archive.open(sheet.origin.part) as xml:
        try:
            is_sound = archive.testzip() is None and not _OTHER_ENCODING.match(xml.read(200))
        except (BadZipFile, EOFError, RuntimeError, zlib.error):
            is_sound = False
    if not is_sound:
        raise FileError(message("sheets.damaged_part", name=sheet.name))


def copy(archive: ZipFile, new: BinaryIO, replaced: Mapping[str, IO[bytes] | None]) -> None:
    """Write the members in their order, without those that are replaced by None."""
    with ZipFile(new, "w") as target:
        for name in dict.fromkeys(archive.namelist()):
            old = archive.getinfo(name)
            member = ZipInfo(name, old.date_time)
            member.compress_type, member.external_attr = old.compress_type, old.external_attr
            if content := replaced[name] if name in replaced else archive.open(old):
                with content, target.open(member, "w") as written:
                    content.seek(0)
                    shutil.copyfileobj(content, written)
