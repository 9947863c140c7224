"""A text brought up to date when its facts change, with no model and no I/O, so that an audit can do it again.

    two briefs -> values -> pairing -> changes -> targets -> spelling -> swaps -> decision

A wrong figure that passes is far worse than a needless doubt, so whatever no rule settles is left and doubted.
"""

from arbitre.upkeep.decision import outdated, update
from arbitre.upkeep.types import Swap, Update

__all__ = ["Swap", "Update", "outdated", "update"]
