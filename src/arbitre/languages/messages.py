"""Errors and notes, in the language of whoever reads them: English, unless a command or the page says otherwise.

The wording is in `<code>/messages/`, one file a subject. Findings are not here: they are in their brief's language.
"""

import errno
import shlex
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from string import Formatter

from arbitre.languages import DEFAULT, detect, load, quoted, wording


@dataclass
class _Reader:
    """It is changed in place, so that what a task or a thread learns holds for the whole command."""

    language: str = DEFAULT
    is_settled: bool = True
    on_page: bool = False


_NOBODY = _Reader()
_READER = ContextVar("reader", default=_NOBODY)


@contextmanager
def read_in(language: str, *, is_settled: bool = True, on_page: bool = False) -> Iterator[None]:
    """Say the block's messages in `language`. Unless that is settled, `guess` and `settle` may change it."""
    token = _READER.set(_Reader(language, is_settled, on_page))
    try:
        yield
    finally:
        _READER.reset(token)


def reader() -> str:
    """Return the code of the reader's language."""
    return _READER.get().language


def guess(text: str) -> None:
    """Take up the language of a file that is being read, so that its own faults are told in it."""
    current = _READER.get()
    if not current.is_settled and current.language == DEFAULT:
        current.language = detect(text, at_least=1)


def settle(language: str) -> None:
    """Keep to the language of the work in hand from now on, unless the reader's is known already."""
    current = _READER.get()
    if not current.is_settled:
        current.language, current.is_settled = language, True


def message(key: str, /, **values: object) -> str:
    """Return the message at `subject.name`. In it, `!r` quotes a name and a format writes a number the reader's way."""
    current = _READER.get()
    # Where a message names an option of the command, the page has a wording of its own.
    if current.on_page:
        with suppress(KeyError):
            return _NOTATION.format(wording(current.language, f"messages/page.{key}", values.get("count")), **values)
    return _NOTATION.format(wording(current.language, f"messages/{key}", values.get("count")), **values)


def located(place: object, problem: object) -> str:
    """Return a problem after the file, the key or the row that has it."""
    return message("common.located", place=place, problem=problem)


def quote(name: object) -> str:
    """Return a name in quotes, with its invisible characters spelt out."""
    if reader() == DEFAULT or not isinstance(name, str):
        return repr(name)
    return quoted(reader(), "".join(one if one.isprintable() else ascii(one)[1:-1] for one in name))


def quote_all(names: Iterable[object]) -> str:
    return ", ".join(map(quote, names))


def shell_words(*words: object) -> str:
    """Return the words of a command as they are typed in a shell. Of the quotes, cmd knows only double ones."""
    if sys.platform == "win32":
        return " ".join(word if shlex.quote(word) == word else f'"{word}"' for word in map(str, words))
    return shlex.join(map(str, words))


def figure(value: object, form: str = ",") -> str:
    """Return a number in one of Python's formats, with the reader's separators."""
    return format(value, form).translate(str.maketrans(load(reader(), "language")["separators"]))


def cause_of(error: OSError) -> str:
    """Return the system's reason, which is translated if it is a common one."""
    known = load(reader(), "language")["system_errors"]
    return str(known.get(errno.errorcode.get(error.errno or 0), error.strerror))


class _Notation(Formatter):
    def convert_field(self, value: object, conversion: str | None) -> object:
        return quote(value) if conversion else value

    def format_field(self, value: object, format_spec: str) -> str:
        return figure(value, format_spec) if format_spec else format(value)


_NOTATION = _Notation()
