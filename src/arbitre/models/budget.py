"""A ceiling on what calls spend: each reserves its worst case before it starts. Importing this does not load ADK."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from contextvars import ContextVar
from dataclasses import dataclass
from decimal import Decimal
from typing import Self

from arbitre.models.specs import BUILTIN
from arbitre.models.usage import Usage, price

_FRAME_TOKENS = 256
"""What a server's chat template puts around a prompt."""


@dataclass(frozen=True)
class Amount:
    """Tokens and US dollars. Whichever of the two has no limit is 0 in every amount, the limit included."""

    tokens: int = 0
    cost: Decimal = Decimal(0)

    def __add__(self, other: "Amount") -> "Amount":
        return Amount(self.tokens + other.tokens, self.cost + other.cost)

    def __sub__(self, other: "Amount") -> "Amount":
        return Amount(self.tokens - other.tokens, self.cost - other.cost)

    def __mul__(self, times: int) -> "Amount":
        return Amount(self.tokens * times, self.cost * times)

    def __bool__(self) -> bool:
        return bool(self.tokens or self.cost)

    def within(self, other: "Amount") -> bool:
        return self.tokens <= other.tokens and self.cost <= other.cost

    def at_least(self, other: "Amount") -> "Amount":
        return Amount(max(self.tokens, other.tokens), max(self.cost, other.cost))

    def at_most(self, other: "Amount") -> "Amount":
        return Amount(min(self.tokens, other.tokens), min(self.cost, other.cost))


class Budget:
    """Shared by the runs of one batch, each through its own `Account`."""

    def __init__(self, limit: Amount) -> None:
        self.limit = limit
        self.usage = Usage()
        self.uncounted = 0
        """Calls for which the provider gave no count. Each is in `spent` at its worst case."""
        self.spent = Amount()
        self.reserved = Amount()
        """The worst cases of the calls that are out."""
        self.held = Amount()
        """What is kept for the runs that have started. It keeps other runs from starting, and never holds up a call."""
        self.overrun = Amount()
        """The most by which a server has passed a call's worst case. Any later call may do the same."""
        self.released = asyncio.Event()

    @property
    def room(self) -> Amount:
        """Return the largest worst case that a call may have, once no other is out."""
        return self.limit - self.spent - self.overrun

    def measure(self, usage: Usage) -> Amount:
        tokens = usage.input_tokens + usage.output_tokens
        return Amount(tokens if self.limit.tokens else 0, usage.cost if self.limit.cost and usage.cost else Decimal(0))

    def worst(self, model: str, prompt: Iterable[str], output_limit: int) -> Amount:
        """Return the most that one call can spend. No token is shorter than a byte, whatever the tokenizer."""
        if not self.limit or model == BUILTIN or model.startswith("script:"):
            return Amount()
        read = _FRAME_TOKENS + sum(len(text.encode(errors="surrogatepass")) for text in prompt)
        return self.measure(Usage(1, read, output_limit, price(model, read, output_limit)))


class Account:
    """One run's use of a budget, a call at a time. Inside `with`, the task's calls are charged to it."""

    def __init__(self, budget: Budget, announce: Callable[[Usage], Awaitable[None]] | None = None) -> None:
        self.budget = budget
        self.announce = announce
        """Awaited before each call is sent, with what to count for it if no reply is ever seen."""
        self.spent = Amount()
        self.held = Amount()
        self._worst = Amount()
        self._reserved = Amount()

    def __enter__(self) -> Self:
        self._token = _CURRENT.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        _CURRENT.reset(self._token)
        self.budget.held -= self.held

    def hold(self, amount: Amount) -> None:
        """Keep new runs from taking this much."""
        more = amount.at_least(self.held) - self.held
        self.held += more
        self.budget.held += more

    async def reserve(self, worst: Amount) -> bool:
        """Return whether a call may start. This waits only for calls that are out, so two runs cannot deadlock."""
        budget = self.budget
        self.hold(worst)
        while worst.within(budget.room):
            if (budget.reserved + worst).within(budget.room):
                self._worst, self._reserved = worst, worst + budget.overrun
                budget.reserved += self._reserved
                return True
            budget.released.clear()
            await budget.released.wait()
        return False

    def count(self, usage: Usage, spent: Amount | None, uncounted: int = 0) -> None:
        """Charge the reserved call. When what it spent is not known, that is all that was reserved for it."""
        budget = self.budget
        if spent is None:
            spent, uncounted = budget.measure(usage).at_least(self._reserved), 1
        budget.usage += usage
        budget.uncounted += uncounted if budget.limit else 0
        budget.overrun = budget.overrun.at_least(spent - self._worst)
        budget.spent += spent
        self.spent += spent

    def release(self) -> None:
        self.budget.reserved -= self._reserved
        self._reserved = Amount()
        self.budget.released.set()


_CURRENT: ContextVar[Account] = ContextVar("account")


def current_account() -> Account:
    """Return the account that this task's calls are charged to; outside a batch, one with no limit."""
    return _CURRENT.get(None) or Account(Budget(Amount()))
