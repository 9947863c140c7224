"""A plan asks for calls one at a time, is sent each outcome, and ends with a reply."""

from collections.abc import Generator, Sequence
from decimal import ROUND_HALF_UP, Decimal
from typing import Any, NamedTuple

from arbitre.assistant import fallback
from arbitre.assistant.result import Status
from arbitre.languages import load, say
from arbitre.languages.messages import figure, read_in
from arbitre.tools.builtin import CALCULATE
from arbitre.tools.catalogue.values import Price
from arbitre.tools.tool import Call

_CENT = Decimal("0.01")
_LARGEST_PRICE = 10**15


class Reply(NamedTuple):
    status: Status
    lines: Sequence[str]
    is_weak: bool = False
    """The catalogue has little to say, so the common questions may do better."""


Step = tuple[str, dict[str, Any]]
Plan = Generator[Step, Call, Reply]


def calculation(
    expression: str, language: str, lines: Sequence[str] = (), assumed: Sequence[str] = (), price: Price | None = None
) -> Plan:
    """Calculate, and reply with what was assumed, the total if it is money, and last the expression."""
    call = yield CALCULATE, {"expression": expression}
    rate = load(language, "planner").get("usual_vat")
    said = [say(language, f"assistant.assumed.{key}", rate=rate) for key in assumed]
    if price and isinstance(call.result, Decimal | str) and abs(total := Decimal(call.result)) < _LARGEST_PRICE:
        said.append(_total(price._replace(amount=total), language))
    return Reply("answered", [*lines, *said, fallback.outcome(call, language)])


def _total(price: Price, language: str) -> str:
    cents = price.amount.quantize(_CENT, ROUND_HALF_UP)
    with read_in(language):
        amount = figure(cents, ",.2f" if cents % 1 else ",.0f")
    if price.unit:
        symbol = price.unit.symbols.partition(",")[0]
        amount = say(
            language, f"assistant.money.{'code' if symbol.isalpha() else 'sign'}", amount=amount, unit=symbol.upper()
        )
    return say(language, f"assistant.money.{price.tax or 'total'}", amount=amount)
