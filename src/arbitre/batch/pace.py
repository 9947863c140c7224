"""The gaps between calls, which keep to `--rpm` and widen when the provider asks."""

import asyncio

_FIRST_GAP = 0.05
_LONGEST_GAP = 15.0
_RECOVERY = 0.95
"""What is left of the gap after each call."""


class Pace:
    def __init__(self, rpm: float | None = None) -> None:
        self._least_gap = 60 / rpm if rpm else 0.0
        self._gap = 0.0
        self._next = 0.0
        self._paused_until = 0.0
        self._queue = asyncio.Lock()

    async def wait(self) -> None:
        clock = asyncio.get_running_loop().time
        async with self._queue:
            while (delay := max(self._next, self._paused_until) - clock()) > 0:  # noqa: ASYNC110 (a 429 may move it)
                await asyncio.sleep(delay)
            self._next = clock() + max(self._least_gap, self._gap)
            self._gap = self._gap * _RECOVERY if self._gap > _FIRST_GAP / 10 else 0.0

    def slow_down(self, seconds: float) -> None:
        """Pause, then space the calls out, or they would all come back at once and meet the same refusal."""
        now = asyncio.get_running_loop().time()
        if now >= self._paused_until:  # The calls that were already out bring the same news: it counts once.
            self._gap = min(max(2 * self._gap, 2 * self._least_gap, _FIRST_GAP), _LONGEST_GAP)
        self._paused_until = max(self._paused_until, now + seconds)
