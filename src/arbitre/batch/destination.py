"""A file that a batch writes. It leads back to its store, and is never replaced at the cost of what only it holds."""

import hashlib
import os
import shutil
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Self
from zipfile import BadZipFile, ZipFile

from arbitre.batch.receipt import Receipt, ReceiptFile
from arbitre.files.atomic import keep_copy, replacing
from arbitre.serialize import digest
from arbitre.store import database

_DATED = "docProps/core.xml"
"""The part of a workbook that holds the time of writing."""


class Destination:
    """Making one writes nothing. `trace` is used if it is `named`, or if the store is that of the current folder."""

    def __init__(self, path: Path, sheet: Path, trace: Path, *, named: bool) -> None:
        self.path, self.store, self.trace = path, database.locate(), trace
        self._file = file = ReceiptFile(path)
        earlier, chosen, has_own = file.read(), bool(os.environ.get("ARBITRE_STORE")), _holds_anything(self.store)
        self.orphan = not (earlier or chosen or has_own) and _holds_anything(path)
        """Whether the file is there with no store behind it."""
        self.followed = False
        """Whether the store is that of an earlier run, and not the current folder's."""
        # Two projects may write to one file, and each has its own rows in its own store.
        same = earlier and (not has_own or file.is_of(earlier, sheet))
        if earlier and same and not chosen and earlier.store != file.name(self.store):
            self.store, self.followed = file.place(earlier.store), True
            self.trace = trace if named else file.trace(earlier) or trace
        self._receipt = Receipt(1, file.name(sheet), file.name(self.store), file.name(self.trace))
        if earlier:
            # A store that is chosen for one run must not hide the first one from the next run.
            base = earlier if same and chosen else self._receipt
            self._receipt = replace(base, digest=earlier.digest, reviewed=earlier.reviewed, paid=earlier.paid)

    @classmethod
    def of(cls, paths: Sequence[Path], sheet: Path, trace: Path, *, named: bool) -> list[Self]:
        """Return the files of one run. They all lead to the store of the first that knows one."""
        found = [cls(path, sheet, trace, named=named) for path in paths]
        leader = next((one for one in found if one.followed), None)
        for one in (one for one in found if leader and one is not leader):
            assert leader is not None
            one.store, one.trace, one.followed, one.orphan = leader.store, leader.trace, True, False
            one._receipt = replace(one._receipt, store=one._file.name(one.store), trace=one._file.name(one.trace))
        return found

    def remember(self) -> None:
        """Record the store before any call, so that a run that is killed can go on from anywhere."""
        self._file.write(self._receipt)

    def replace_with(self, new: Path, reviewed: Collection[str], *, by_rules: bool) -> Path | None:
        """Put the content of `new` in place, and return the copy of the old file if one had to be kept.

        `reviewed` has the keys of the new file's rows that a person has worked on.
        `by_rules` says that no language model was this run's writer.
        """
        kept = None
        with replacing(self.path) as file:
            with new.open("rb") as content:
                shutil.copyfileobj(content, file)
            fresh = _fingerprint(new)
            # This comes last, since a person may have saved the file while the batch ran.
            if _holds_anything(self.path) and (found := _fingerprint(self.path)) != fresh:
                is_ours = found == self._receipt.digest and set(self._receipt.reviewed).issubset(reviewed)
                kept = None if is_ours and not (by_rules and self._receipt.paid) else keep_copy(self.path)
        paid = not by_rules or (self._receipt.paid and not kept)
        self._file.write(replace(self._receipt, digest=fresh, reviewed=tuple(reviewed), paid=paid))
        return kept


def _holds_anything(path: Path) -> bool:
    with suppress(OSError):
        return path.is_file() and path.stat().st_size > 0
    return False


def _fingerprint(path: Path) -> str:
    """Return a digest that any edit changes, and that writing the same workbook at another time does not."""
    with suppress(BadZipFile, NotImplementedError, ValueError), ZipFile(path) as archive:
        return digest([(one.filename, one.CRC, one.file_size) for one in archive.infolist() if one.filename != _DATED])
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
