"""What a model on the user's machine is doing, for whoever waits for it. Importing this does not load ADK."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Step:
    stage: Literal["downloading", "quantising", "loading", "reading", "writing"]
    done: int = 0
    """Bytes downloaded, or tokens written."""
    total: int = 0
    text: str = ""
    """What the model has just added. Nothing has checked it."""


Watcher = Callable[[Step | None], None]
"""Told of each step, from any thread, and of None when the work ends."""

watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def reporting(first: Step) -> Iterator[Watcher]:
    tell = watcher.get() or (lambda _: None)
    tell(first)
    try:
        yield tell
    finally:
        tell(None)
