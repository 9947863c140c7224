"""What calls cost, and how they fail. Importing this does not load ADK."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, NamedTuple

from arbitre.models.specs import split_level

FailureKind = Literal[
    "auth",  # the key is missing, wrong or not allowed
    "quota",  # the account's credit or daily allowance is spent
    "barred",  # the provider serves no request from this account or this country
    "not_found",  # no such model
    "unreachable",  # no connection, or one that dropped
    "unavailable",  # 5xx
    "rate_limited",  # 429
    "timeout",
    "bad_request",  # the provider refused this request
    "too_long",  # the prompt does not fit the model's context
    "no_room",  # the prompt and its reply do not fit a limit of the server or of the account
    "no_memory",  # the model does not fit the memory of its machine
    "truncated",
    "looped",  # the reply repeated itself up to its limit
    "blocked",
    "empty",
    "unreadable",
    "oversized",  # a reply far beyond any output limit
    "budget",  # the call was not sent, as it could have passed a batch's budget
    "script",  # a scripted model has no reply left
    "crashed",  # a model object raised something else
]


@dataclass(frozen=True)
class Failure:
    """Why a model gave nothing usable, after every retry."""

    kind: FailureKind
    message: str
    """The cause and the fix. It holds no key."""

    @property
    def fatal(self) -> bool:
        """Return whether the next job would fail in the same way."""
        return self.kind in (
            "auth",
            "quota",
            "barred",
            "not_found",
            "unreachable",
            "unavailable",
            "no_memory",
            "script",
        )


@dataclass(frozen=True)
class Usage:
    """What a run spent."""

    calls: int = 0
    """Attempts to reach a model, retries included. The built-in roles make none."""
    input_tokens: int = 0
    output_tokens: int = 0
    """Thinking included."""
    cost: Decimal | None = Decimal(0)
    """In US dollars at list price; None when the price of a model that was used is not known."""

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.calls + other.calls,
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            None if self.cost is None or other.cost is None else self.cost + other.cost,
        )


class Cache(NamedTuple):
    """The tokens of a prompt that a provider took from its cache, and those that it put there. Each has its price."""

    read: int
    written: int


NO_CACHE = Cache(0, 0)
_SELLERS = {"gemini": "google", "anthropic": "anthropic", "openai": "openai"}
_FREE = ("builtin", "local", "ollama", "script")


def price(model: str, input_tokens: int, output_tokens: int, cache: Cache = NO_CACHE) -> Decimal | None:
    """Return what one call to `model`, a spec or an object's name, costs in US dollars; None when not known."""
    kind, colon, name = split_level(model)[0].partition(":")
    if kind in _FREE:
        return Decimal(0)
    import genai_prices

    cached = {"cache_read_tokens": cache.read, "cache_write_tokens": cache.written} if any(cache) else {}
    usage = genai_prices.Usage(input_tokens=input_tokens, output_tokens=output_tokens, **cached)
    name = (name if colon else model).removeprefix("models/")
    try:
        return genai_prices.calc_price(usage, name, provider_id=_SELLERS.get(kind)).total_price
    except (LookupError, ValueError):
        return None
