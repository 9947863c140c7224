"""Exceptions are for bad input; a rejected text or a refused call is a result.

ArbitreError
├── BriefError        a brief is malformed, or no text can meet it
├── CalculationError  an expression cannot be read, or has no value (in tools/expression.py)
├── FileError         a file cannot be read or written
├── ModelFailedError  a proofreading has no verdict, as its critic failed for good
└── UsageError        an option, a model spec or an argument is wrong
"""

from collections.abc import Iterable
from difflib import get_close_matches

from arbitre.languages.messages import message


class ArbitreError(Exception):
    """Bad input. The message names the cause and the fix."""


class BriefError(ArbitreError):
    """A brief is malformed, or no text can meet it."""


class FileError(ArbitreError):
    """A file cannot be read or written."""


class ModelFailedError(ArbitreError):
    """A proofreading has no verdict, as its critic failed for good."""


class UsageError(ArbitreError):
    """An option, a model spec or an argument is wrong."""


def suggest(wrong: object, known: Iterable[str]) -> str:
    """Return the sentence that follows an unknown name: the nearest known one, or else all of them."""
    names = list(known)
    lowered = {name.lower(): name for name in names}
    nearest = get_close_matches(str(wrong).lower()[:100], lowered, n=1)
    return (
        message("common.nearest", name=lowered[nearest[0]])
        if nearest
        else message("common.one_of", names=", ".join(names))
    )
