"""How many texts must be read to say, with 95% confidence, that at most 5% of them all are wrong.

Each fault brings another look at a wider sample, and each look is one more chance to pass a bad batch. So the looks
share the 5% risk: the first takes what it needs, and the one that allows k faults takes 1/(k+1) of what is left.
"""

from functools import lru_cache

_TOLERATED_PERCENT = 5
_RISK = 0.05


def bound(population: int) -> int:
    """Return the most wrong texts that a sample, once read, leaves room for."""
    return population * _TOLERATED_PERCENT // 100


@lru_cache(maxsize=1024)
def size(population: int, faults: int) -> int:
    """Return how many texts to read once that many were wrong. It is all of them if no fewer would do.

    This follows the least bad of bad batches, text by text and without replacement, so the law is hypergeometric.
    """
    wrong = bound(population) + 1
    if faults >= wrong:
        return population
    # For each number of faults, the chance of having found so many with no earlier look passing the batch.
    chances = [1.0] + [0.0] * (faults + 1)
    read, risk = 0, _RISK
    for allowed in range(faults + 1):
        while read < population and chances[allowed] > risk / (allowed + 1):
            for found in reversed(range(allowed, faults + 1)):
                one_more = chances[found] * (wrong - found) / (population - read)
                chances[found] -= one_more
                chances[found + 1] += one_more
            read += 1
        risk -= chances[allowed]
    return read
