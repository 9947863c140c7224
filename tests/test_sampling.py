import random
from bisect import bisect_left
from fractions import Fraction
from itertools import combinations
from math import comb

import pytest

from arbitre.sampling import bound, size


def passes(population, wrong):
    """Read as the page does, `wrong` being the places of the faults, and say whether any text is left unread."""
    wrong, faults = sorted(wrong), 0
    while (found := bisect_left(wrong, size(population, faults))) > faults:
        faults = found
    return size(population, faults) < population


@pytest.mark.parametrize(("population", "read"), [(0, 0), (1, 1), (19, 19), (20, 16), (100, 39), (10_000, 59)])
def test_a_small_batch_reads_fewer_and_a_very_small_one_is_read_whole(population, read):
    assert size(population, 0) == read


@pytest.mark.parametrize("population", [20, 57, 300, 2000, 100_000])
def test_the_first_sample_is_the_smallest_that_bears_out_its_statement(population):
    def misses(read):
        return Fraction(comb(population - bound(population) - 1, read), comb(population, read))

    assert misses(size(population, 0)) <= Fraction(5, 100) < misses(size(population, 0) - 1)


def test_each_fault_widens_the_sample_until_it_is_the_whole_batch():
    assert [size(10_000, faults) for faults in range(4)] == [59, 154, 211, 259]
    assert [size(100, faults) for faults in (1, 3, 6, 100)] == [76, 96, 100, 100]


@pytest.mark.parametrize("population", [20, 40, 59])
def test_of_all_the_draws_of_a_bad_batch_at_most_one_in_twenty_passes(population):
    passed = [passes(population, places) for places in combinations(range(population), bound(population) + 1)]
    assert 0 < 20 * sum(passed) <= len(passed)


@pytest.mark.parametrize(("wrong", "least", "most"), [(26, 0.04, 0.056), (50, 0, 0.006), (5, 0.99, 1)])
def test_widening_lets_no_more_bad_batches_through_and_passes_a_good_one(wrong, least, most):
    draws = random.Random(0)
    assert least <= sum(passes(500, draws.sample(range(500), wrong)) for _ in range(5000)) / 5000 <= most


@pytest.mark.parametrize("population", [100, 300, 1000])
def test_the_risk_of_all_the_looks_together_is_at_most_one_in_twenty(population):
    """Count, in whole numbers, the orders of reading in which the least bad of bad batches passes."""
    wrong, read, passing = bound(population) + 1, 0, 0
    orders = [1] + [0] * wrong
    for faults in range(wrong):
        more = size(population, faults) - read
        read += more
        assert more > 0 or read == population
        orders = [sum(orders[had] * comb(more, now - had) for had in range(now + 1)) for now in range(wrong + 1)]
        passing += orders[faults] * comb(population - read, wrong - faults)
        orders[faults] = 0
    assert 0.045 < Fraction(passing, comb(population, wrong)) <= Fraction(5, 100)
