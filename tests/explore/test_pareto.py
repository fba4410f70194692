"""The Pareto front against its definition, and how its work grows."""

import math
from random import Random

import numpy as np
import pytest

from kyanite.analysis.explore import pareto


def tied(count, width, random):
    return [[1] * width] * count


def few_values(count, width, random):
    return [[random.choice([0, 1, 2, 3, math.inf]) for _ in range(width)] for _ in range(count)]


def trade_offs(count, width, random):
    """No row beats another."""
    rows = [[random.randrange(10**6) for _ in range(width - 1)] for _ in range(count)]
    return [[*row, -sum(row)] for row in rows]


def near_trade_offs(count, width, random):
    rows = trade_offs(count, width, random)
    return [[(cost + random.randrange(10**5)) // 5000 for cost in row] for row in rows]


@pytest.mark.parametrize("width", [1, 2, 3, 5])
@pytest.mark.parametrize("kind", [tied, few_values, trade_offs, near_trade_offs])
def test_front_is_the_rows_that_nothing_beats(kind, width, monkeypatch):
    monkeypatch.setattr(pareto, "_FEW_PAIRS", 16)
    rows = kind(400, width, Random(width))
    costs = np.array(rows)
    beaten = [((costs <= row).all(axis=1) & (costs < row).any(axis=1)).any() for row in costs]
    assert pareto.on_front(rows) == [not each for each in beaten]


def test_constants_too_large_for_a_float_stay_apart():
    assert pareto.on_front([[10**400 + 1], [10**400]]) == [False, True]


@pytest.mark.parametrize("kind", [tied, trade_offs])
def test_ten_times_the_rows_take_far_fewer_than_a_hundred_times_the_comparisons(kind, monkeypatch):
    def counting(rivals, rows):
        pairs[-1] += len(rivals) * len(rows)
        return compare(rivals, rows)

    compare, pairs = pareto._no_worse, []
    monkeypatch.setattr(pareto, "_no_worse", counting)
    for count in (2000, 20_000):
        pairs.append(0)
        assert all(pareto.on_front(kind(count, 3, Random(0))))
    assert pairs[1] < 25 * pairs[0]
