"""Files as Windows and macOS have them: held by another program for a moment, or known by several spellings."""

import os
import time
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

_Value = TypeVar("_Value")
_TRIES = 200
_PAUSE = 0.01


def patiently(action: Callable[[], _Value]) -> _Value:
    """Return what `action` does, once it is no longer denied or two seconds have passed.

    Windows denies a rename while an antivirus reads the file, and the reading of a byte while a writer locks it.
    """
    for _ in range(_TRIES):
        with suppress(PermissionError):
            return action()
        time.sleep(_PAUSE)
    return action()


def is_same_file(one: Path, other: Path) -> bool:
    """Return whether two paths name one file, or may once it is made: many a disk ignores case and an accent's form."""
    with suppress(OSError, ValueError):
        one, other = Path(os.path.realpath(one)), Path(os.path.realpath(other))
        return one.samefile(other) if one.exists() or other.exists() else _folded(one) == _folded(other)
    return False


def _folded(path: Path) -> str:
    return unicodedata.normalize("NFD", str(path)).casefold()
