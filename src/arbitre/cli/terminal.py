"""Printing. Results go to standard output, the rest to standard error, and no text can drive the terminal."""

import json
import os
import re
import sys
from enum import IntEnum
from typing import TYPE_CHECKING

from arbitre.secrets import redact
from arbitre.serialize import dumps

if TYPE_CHECKING:
    from rich.console import Console

# Every control character but tab and newline, and the marks that reverse the direction of text.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_NOT_ASCII = re.compile("[^\x00-\x7e]")


class Exit(IntEnum):
    OK = 0
    REFUSED = 1
    BAD_INPUT = 2
    MODEL_FAILED = 3
    PENDING = 4
    INTERRUPTED = 130


def user_locale() -> str:
    """Return a name such as `fr_FR`, or an empty one. Windows sets no variable, and has a display language."""
    named = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    if sys.platform == "win32" and not named:
        import ctypes
        import locale

        return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    return named


def safe(text: str) -> str:
    """Return `text` with each control character replaced by one visible one, so that spans still hold."""
    return _CONTROL.sub("\ufffd", text)


def out(text: str) -> None:
    sys.stdout.write(safe(text) + "\n")


def note(text: str) -> None:
    sys.stderr.write(safe(redact(text)) + "\n")


def out_json(value: object) -> None:
    """Control characters are escaped, not replaced: a program gets the exact text."""
    # PowerShell reads what a program prints in a code page of MS-DOS, which leaves only ASCII whole.
    escaped = _NOT_ASCII if sys.platform == "win32" else _CONTROL
    sys.stdout.write(escaped.sub(lambda match: json.dumps(match[0])[1:-1], dumps(value, indent=2)) + "\n")


def console(*, stderr: bool = False) -> "Console":
    """Return a console that reads no markup. Pass users' and models' text through `safe` first."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)
