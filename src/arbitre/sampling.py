"""How many texts must be read to say, with 95% confidence, that at most 5% of them all are wrong.

Each fault brings another look at a wider sample, and each look is one more chance to pass a bad batch. So the looks
share the 5% risk: the first takes what it needs, and the one that allows k faults takes 1/(k+1) of what is left.
"""

from bisect import bisect_left
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import comb, perm

_TOLERATED = Fraction(5, 100)
_RISK = Fraction(5, 100)


@dataclass(frozen=True)
class _Look:
    size: int
    ways: int
    """The places that its faults can have in the order of reading, with no earlier look passing the batch."""
    risk_left: Fraction


def bound(population: int) -> int:
    """Return the most wrong texts that a sample, once read, leaves room for."""
    return int(population * _TOLERATED)


def size(population: int, faults: int) -> int:
    """Return how many texts to read once that many were wrong. It is all of them if no fewer would do."""
    looks: tuple[_Look, ...] = ()
    for _ in range(faults + 1):
        looks = (*looks, _next(population, looks))
        if looks[-1].size == population:
            break
    return looks[-1].size


@lru_cache(maxsize=1024)
def _next(population: int, earlier: tuple[_Look, ...]) -> _Look:
    faults, wrong = len(earlier), bound(population) + 1
    last = earlier[-1] if earlier else _Look(0, 0, _RISK)
    if faults >= wrong or not population:
        return _Look(population, 0, last.risk_left)
    passed = sum(look.ways * comb(last.size - look.size, faults - found) for found, look in enumerate(earlier))
    ways = comb(last.size, faults) - passed

    def risk(read: int) -> Fraction:
        """Return the chance that the least bad of bad batches passes at this look. The draw is hypergeometric."""
        return Fraction(ways * perm(wrong, faults) * perm(population - wrong, read - faults), perm(population, read))

    # Doubling first keeps the factorials as small as the sample, whatever the population.
    allowed, most = last.risk_left / (faults + 1), last.size + 1
    while most < population and risk(most) > allowed:
        most = min(2 * most, population)
    read = bisect_left(range(most), True, last.size + 1, key=lambda read: risk(read) <= allowed)
    return _Look(read, ways, last.risk_left - risk(read))
