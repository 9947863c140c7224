"""A batch's limit, and what its runs have spent on one version of its file."""

from dataclasses import dataclass
from sqlite3 import Connection

from arbitre.batch.records import load
from arbitre.batch.types import Limits
from arbitre.models.budget import Amount
from arbitre.serialize import dumps
from arbitre.store import batches
from arbitre.store.database import transaction


@dataclass(frozen=True)
class Spending:
    ceiling: Amount
    """Tokens or dollars that are 0 have no limit."""
    spent: Amount

    def left(self) -> Limits | None:
        """Return the limits of a run that spends only what is left, or None if nothing is."""
        ceiling, left = self.ceiling, self.ceiling - self.spent
        if (ceiling.cost and left.cost <= 0) or (ceiling.tokens and left.tokens <= 0):
            return None
        return Limits(max_cost=left.cost if ceiling.cost else None, max_tokens=left.tokens if ceiling.tokens else None)

    def plus(self, more: Amount) -> Amount:
        """Return the ceiling that leaves this much to spend."""
        total = self.spent + more
        return Amount(more.tokens and total.tokens, more.cost and total.cost)


def spending_of(database: Connection, batch: str) -> Spending:
    return Spending(*(load(Amount, stored) for stored in batches.spending(database, batch)))


def keep_ceiling(database: Connection, batch: str, ceiling: Amount) -> None:
    with transaction(database):
        batches.keep_spending(database, batch, "ceiling", dumps(ceiling))
