"""The shape of a decryption's noise from its first four cumulants, without any convolution."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple

from kyanite.analysis.estimators.noise import Noise

_LARGEST_EXCESS = 3  # of kurtosis. A Gaussian has 0, and a two-sided exponential has this.


class Cumulants(NamedTuple):
    """Those of a sum of independent variables are the sums of theirs."""

    mean: float
    variance: float
    third: float
    fourth: float

    @property
    def deviation(self) -> float:
        return math.sqrt(max(self.variance, 0))

    @property
    def is_heavy_tailed(self) -> bool:
        """Whether rare large values, not many small ones, make up the variance."""
        return self.fourth > _LARGEST_EXCESS * self.variance**2


def of_noise(noise: Noise) -> Cumulants:
    third = fourth = 0.0
    for run in noise.runs:
        offset, width = (run.first + run.last) / 2 - noise.mean, float(run.length)
        second = (width**2 - 1) / 12  # about the run's own middle
        own_fourth = second * (3 * width**2 - 7) / 20
        third += run.probability * width * (offset**3 + 3 * offset * second)
        fourth += run.probability * width * (offset**4 + 6 * offset**2 * second + own_fourth)
    return Cumulants(noise.mean, noise.variance, third, fourth - 3 * noise.variance**2)


def of_sum(parts: Iterable[Cumulants], copies: int = 1) -> Cumulants:
    return Cumulants(*(copies * sum(each) for each in zip(*parts, strict=True)))


def of_product(one: Cumulants, other: Cumulants) -> Cumulants:
    m1, m2, m3, m4 = (x * y for x, y in zip(_moments(one), _moments(other), strict=True))
    variance = m2 - m1**2
    central = m4 - 4 * m3 * m1 + 6 * m2 * m1**2 - 3 * m1**4
    return Cumulants(m1, variance, m3 - 3 * m2 * m1 + 2 * m1**3, central - 3 * variance**2)


def _moments(cumulants: Cumulants) -> tuple[float, ...]:
    k1, k2, k3, k4 = cumulants
    fourth = k4 + 4 * k3 * k1 + 3 * k2**2 + 6 * k2 * k1**2 + k1**4
    return k1, k2 + k1**2, k3 + 3 * k2 * k1 + k1**3, fourth
