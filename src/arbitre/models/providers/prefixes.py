"""The start that a batch's prompts share, for a provider that caches only what a request marks."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile

_KINDS = 64
_FEWEST_REQUESTS = 3
"""Writing to the cache costs more than not using it, so one text and its revisions should seldom do so."""


@dataclass
class _Seen:
    lines: Sequence[str] = ()
    requests: int = 0


class Prefixes:
    def __init__(self) -> None:
        self._seen = lru_cache(_KINDS)(lambda kind: _Seen())

    def shared(self, kind: str, text: str) -> int:
        """Return how many characters of `text`, in whole lines, have opened each request of its kind so far.

        `kind` is all that the provider puts before the text.
        """
        seen = self._seen(kind)
        lines = text.splitlines(keepends=True)
        alike = takewhile(lambda pair: pair[0] == pair[1], zip(lines, seen.lines, strict=False))
        seen.lines = [line for line, _ in alike] if seen.requests else lines
        seen.requests += 1
        return sum(map(len, seen.lines)) if seen.requests >= _FEWEST_REQUESTS else 0
