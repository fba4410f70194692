"""The Pareto front by divide and conquer (Kung, Luccio and Preparata, 1975).

For a fixed number of objectives it takes n times a power of log n, however many rows tie or lie
on the front.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

_Ranks = NDArray[np.int64]  # by row and objective; lower is better
_Marks = NDArray[np.bool_]

_FEW_PAIRS = 1 << 14  # so many are compared faster all at once


def on_front(costs: Sequence[Sequence[float]]) -> list[bool]:
    """For each row, whether no other is lower in one cost and higher in none."""
    if not costs:
        return []
    ranks = np.array([_ranks(column) for column in zip(*costs, strict=True)]).T
    distinct, places = np.unique(ranks, axis=0, return_inverse=True)
    marks: list[bool] = _front(distinct)[places.ravel()].tolist()
    return marks


def _ranks(values: Sequence[float]) -> list[int]:
    """Unlike floats, these keep apart constants of any size."""
    rank = {value: index for index, value in enumerate(sorted(set(values)))}
    return [rank[value] for value in values]


def _front(rows: _Ranks) -> _Marks:
    """The rows are distinct and sorted, so whatever beats one comes before it."""
    if len(rows) ** 2 <= _FEW_PAIRS:
        alone: _Marks = _no_worse(rows, rows).sum(axis=0) == 1
        return alone
    early, late = np.array_split(rows, 2)
    first, second = _front(early), _front(late)
    second[second] = ~_beaten(early[first, 1:], late[second, 1:])
    return np.concatenate([first, second])


def _no_worse(rivals: _Ranks, rows: _Ranks) -> _Marks:
    return np.asarray((rivals[:, np.newaxis] <= rows).all(axis=2))


def _beaten(rivals: _Ranks, rows: _Ranks) -> _Marks:
    """Which rows have a rival that is no worse in any column."""
    if len(rivals) * len(rows) <= _FEW_PAIRS:
        return np.asarray(_no_worse(rivals, rows).any(axis=0))
    deciding = rivals.max(axis=0) > rows.min(axis=0)
    rivals, rows = rivals[:, deciding], rows[:, deciding]
    if not deciding.any():
        return np.ones(len(rows), bool)
    # Both sides of the cut hold something, since the column has more than one value.
    values = np.concatenate([rivals[:, 0], rows[:, 0]])
    cut = min(np.median(values), values.max() - 1)
    low_rivals, low = rivals[:, 0] <= cut, rows[:, 0] <= cut
    beaten = np.empty(len(rows), bool)
    beaten[low] = _beaten(rivals[low_rivals], rows[low])
    beaten[~low] = _beaten(rivals[low_rivals, 1:], rows[~low, 1:])
    left = ~low & ~beaten
    beaten[left] = _beaten(rivals[~low_rivals], rows[left])
    return beaten
