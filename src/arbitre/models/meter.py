"""The account of one run's model calls. Graphs and models are shared between runs; the meter is not."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from arbitre.models.replies import Attempt
from arbitre.models.usage import Failure, Usage
from arbitre.trace import Run


@dataclass
class Meter:
    run: Run
    on_discarded: Callable[[Attempt, str], None] | None = None
    """Told of each tool call in a reply that was thrown away, and why, since ADK never sees those."""
    usage: Usage = field(default_factory=Usage)
    failure: Failure | None = None
    """Set when a model has failed for good."""


_CURRENT: ContextVar[Meter] = ContextVar("meter")


@contextmanager
def metered(run: Run, on_discarded: Callable[[Attempt, str], None] | None = None) -> Iterator[Meter]:
    """Count and record in `run` every model call made inside, in this task and in those it starts."""
    meter = Meter(run, on_discarded)
    token = _CURRENT.set(meter)
    try:
        yield meter
    finally:
        _CURRENT.reset(token)


def current() -> Meter:
    return _CURRENT.get()
