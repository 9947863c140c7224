"""How many rows a batch has in flight, and when it stops. Those rows come before new ones, as they are paid for."""

from collections.abc import Mapping
from decimal import ROUND_UP, Decimal

from arbitre.batch.types import WORKERS_MODEL, Limits, ModelOptions, Stop
from arbitre.brief import Brief
from arbitre.errors import UsageError
from arbitre.languages.messages import message
from arbitre.models.budget import Account, Amount, Budget
from arbitre.models.sizes import output_limit
from arbitre.models.specs import MAIN_MODEL
from arbitre.models.usage import Failure
from arbitre.serialize import dumps
from arbitre.workshop import prompts
from arbitre.workshop.drafts import Draft, joined
from arbitre.workshop.result import Result

# One row can draw a 500 or a dropped connection by itself; several in a row, with no success between, cannot.
_PATIENCE = {"unreachable": 3, "unavailable": 3}
_USUAL_PATIENCE = 10
_LONGEST_STAGGER = 0.03
_CLOCK_TICK = 0.002
_DRAFT_BYTES = 2
"""Of a draft, for each of the tokens that its writer is generously allowed."""
_USUAL_DRAFT = 500
"""In characters. A row whose draft is far longer than any before it may stop before its critic, and keeps the draft."""
_SPARE_ROUNDS = 1
"""What a worker is allowed for a row's retries."""


class SmallBudgetError(UsageError):
    need: Amount
    """What one row must be able to spend."""


def is_cut_short(result: Result) -> bool:
    """Return whether the budget stopped the row, which says nothing against its model."""
    return result.failure is not None and result.failure.kind == "budget"


class Limiter:
    """Each row is lined up, waits while `hold` says so, and is then admitted unless `stop` gives a reason."""

    def __init__(self, limits: Limits, concurrency: int, options: ModelOptions, models: Mapping[str, str]) -> None:
        self.budget = Budget(Amount(limits.max_tokens or 0, limits.max_cost or Decimal(0)))
        self.failure: Failure | None = None
        self.cut_short: Stop | None = None
        self._concurrency = concurrency
        self._options = options
        self._models = models
        self._failures_in_a_row = 0
        self._hopeless = self._started = False
        self._row_seconds: float | None = None
        self._dearest: Amount | None = None
        self._longest = _USUAL_DRAFT
        self._prompt = self._writer = self._critic = Amount()
        """The worst cases of the row that is lined up: its first prompt alone, and each call of its first round."""

    def line_up(self, brief: Brief | None, text: Draft | None) -> None:
        """Take the row that is to start next. If it is the first and does not fit the budget, this raises."""
        if not (brief and self.budget.limit and self._models):
            return
        size = len(joined(text or ""))
        if "writer" in self._models:
            writer = prompts.for_reviser(brief, text, (), tuple(brief.fields)) if text else prompts.for_writer(brief)
            self._prompt, self._writer = self._worst("writer", writer, output=False), self._worst("writer", writer)
            size = max(size, min(_DRAFT_BYTES * writer.tokens, self._longest))
        self._critic = self._worst("critic", prompts.for_any_draft(brief, size, self._options.judge))
        if not self._started:
            _require_room(self._need(), self.budget.limit)

    def admit(self) -> Account:
        self._started = True
        account = Account(self.budget)
        account.hold(self._share().at_most(self.budget.room))
        return account

    def count(self, result: Result, account: Account, seconds: float) -> None:
        self._row_seconds = seconds
        self._longest = max(self._longest, len(result.text))
        if is_cut_short(result):
            self.cut_short = "budget"
            return
        if not result.failure:
            self._dearest = account.spent.at_least(self._dearest or Amount())
        elif result.failure.kind == "blocked":  # A filter judges one row's words, and says nothing of the next.
            return
        self._failures_in_a_row = self._failures_in_a_row + 1 if result.failure else 0
        if result.failure and not self._hopeless:
            self.failure = result.failure
            self._hopeless = result.failure.fatal and result.failure.kind not in _PATIENCE

    def hold(self, in_flight: int) -> bool:
        """Return whether to wait for a row to end before starting another."""
        if not in_flight:
            return False
        # Under a budget the first row runs alone, which shows whether the server keeps to its limits.
        in_doubt = self._failures_in_a_row or self._hopeless or (self.budget.limit and self._dearest is None)
        crowded = not (self.budget.held + self._share()).within(self.budget.room)
        return bool(in_doubt) or in_flight >= self._concurrency or crowded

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
        return None if self._need().within(self.budget.room) else "budget"

    def _worst(self, role: str, request: prompts.Request, *, output: bool = True) -> Amount:
        model = MAIN_MODEL if self._models[role] == WORKERS_MODEL else self._models[role]  # None has a higher limit.
        limit = output_limit(model, request.tokens) if output else 0
        return self.budget.worst(model, (request.system, request.user, dumps(request.schema)), limit)

    def _need(self) -> Amount:
        """Return the room in which the row can finish a round: its draft, then the critic's worst case.

        Once a row has ended, a draft is reckoned by the dearest one, or the budget's end would go unused.
        """
        draft = self._writer if self._dearest is None else self._writer.at_most(self._prompt + self._dearest)
        return self._writer.at_least(draft + self._critic) + self.budget.overrun

    def _share(self) -> Amount:
        """Return what to keep for the row. A worker cannot reserve call by call, so it is given every round at once."""
        rounds = self._options.max_rounds + _SPARE_ROUNDS if self._options.temporal else 0
        return self._need().at_least((self._writer + self._critic) * rounds) + self.budget.overrun


def _require_room(need: Amount, limit: Amount) -> None:
    dollars = need.cost.quantize(Decimal("0.0001"), ROUND_UP)
    wanted = [message("batch.tokens_wanted", tokens=need.tokens)] * (need.tokens > limit.tokens)
    wanted += [message("batch.dollars_wanted", dollars=dollars)] * (need.cost > limit.cost)
    if wanted:
        error = SmallBudgetError(message("batch.small_budget", wanted=message("common.and").join(wanted)))
        error.need = need
        raise error
