"""How fast a batch goes and when it stops. A row that has started always ends, since it is paid for."""

import asyncio
from decimal import Decimal

from arbitre.batch.types import Limits, Stop
from arbitre.models.usage import Failure, Usage
from arbitre.workshop.result import Result

# One row can draw a 500 or a dropped connection by itself; several in a row, with no success between, cannot.
_PATIENCE = {"unreachable": 3, "unavailable": 3}
_USUAL_PATIENCE = 10
_LONGEST_STAGGER = 0.03
_CLOCK_TICK = 0.002


class Limiter:
    def __init__(self, limits: Limits, concurrency: int) -> None:
        self.usage = Usage()
        self.failure: Failure | None = None
        self._concurrency = concurrency
        self._budgets = [_Budget(limit) for limit in (limits.max_cost, limits.max_tokens)]
        self._failures_in_a_row = 0
        self._hopeless = False
        self._row_seconds: float | None = None

    def count(self, result: Result, seconds: float) -> None:
        self._row_seconds = seconds
        usage = result.usage
        self.usage += usage
        for budget, spent in zip(self._budgets, (usage.cost, usage.input_tokens + usage.output_tokens), strict=True):
            budget.count(Decimal(spent or 0))
        self._failures_in_a_row = self._failures_in_a_row + 1 if result.failure else 0
        if result.failure and not self._hopeless:
            self.failure = result.failure
            self._hopeless = result.failure.fatal and result.failure.kind not in _PATIENCE

    def hold(self, in_flight: int) -> bool:
        """Return whether to wait for a row to end before starting another."""
        if not in_flight:
            return False
        in_doubt = self._failures_in_a_row or self._hopeless
        return bool(in_doubt) or in_flight >= self._concurrency or any(b.crowded(in_flight) for b in self._budgets)

    def stagger(self) -> float:
        """Return the seconds between two starts. Rows that start together would queue for the CPU at every reply.

        Half the gap at which rows end, so that this is never what limits the rate.
        """
        if self._row_seconds is None:
            return _LONGEST_STAGGER
        gap = min(self._row_seconds / self._concurrency / 2, _LONGEST_STAGGER)
        return gap if gap > _CLOCK_TICK else 0

    def stop(self) -> Stop | None:
        """Return why no other row may start, now that none is in flight."""
        patience = _PATIENCE.get(self.failure.kind, _USUAL_PATIENCE) if self.failure else _USUAL_PATIENCE
        if self._hopeless or self._failures_in_a_row >= patience:
            return "provider"
        return "budget" if any(budget.spent() for budget in self._budgets) else None


class _Budget:
    """A row's price is known only afterwards, so each one in flight is reckoned at that of the dearest so far."""

    def __init__(self, limit: Decimal | int | None) -> None:
        self._left = Decimal("Infinity" if limit is None else limit)
        self._dearest: Decimal | None = None

    def count(self, spent: Decimal) -> None:
        self._left -= spent
        self._dearest = max(self._dearest or Decimal(0), spent)

    def crowded(self, in_flight: int) -> bool:
        if self._left.is_infinite():
            return False
        # Twice, since the rows in flight may take more rounds than any has yet.
        return self._dearest is None or 2 * (in_flight + 1) * self._dearest > self._left

    def spent(self) -> bool:
        return self._left < (self._dearest or 0) or self._left <= 0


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
