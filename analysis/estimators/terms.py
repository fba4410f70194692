"""The independent parts of a decryption's noise, and their generating functions."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from kyanite.analysis.estimators.limits import MOST_VALUES, check_width, check_work
from kyanite.analysis.estimators.noise import Noise

Reals = NDArray[np.float64]
Integers = NDArray[np.int64]
Complexes = NDArray[np.complex128]

_SCALE = 2.0**510  # of each factor's probabilities, so that the rarest product does not underflow
_BITS_TO_SPARE = 38  # a value may have so many more than a width, and still fit in 64
_COMPLEX_COST = 48  # of a step with complex exponentials, in operations
_NEGLIGIBLE = 1e-16
_FAINTEST = -300.0  # the logarithm of a share. Nearer to underflow, arithmetic is slow.
_SAMPLES_PER_DEVIATION = 32
_STEP_OVERHEAD = 1000  # a step in Python costs as much as so many values in NumPy


class Term(Protocol):
    """`count` independent copies of a variable X, added up.

    Tilting by theta multiplies the probability of each value x by exp(theta x), and rescales.
    """

    count: int
    least: int
    largest: int
    size: int  # how many numbers describe it

    def moments(self, theta: float) -> tuple[float, float, float]:
        """ln E exp(theta X), and the tilted mean and variance."""

    def spectrum(self, theta: float, turns: Integers, period: int) -> Complexes:
        """The tilted E exp(2 pi i turn X / period), for each turn."""


class Single:
    """One sample of a noise. Each run of values is a geometric series, however long it is."""

    count = 1

    def __init__(self, noise: Noise) -> None:
        self.least, self.largest = noise.runs[0].first, noise.runs[-1].last
        self.size = len(noise.runs)
        self._lasts = np.array([run.last for run in noise.runs])
        self._lengths = np.array([run.length for run in noise.runs])
        self._logs = np.log([run.probability for run in noise.runs])

    def _tilted(self, theta: float) -> tuple[float, Reals]:
        sums = np.expm1(-theta * self._lengths) / math.expm1(-theta)
        return _rescaled(self._logs + theta * self._lasts + np.log(sums))

    def moments(self, theta: float) -> tuple[float, float, float]:
        log_total, shares = self._tilted(theta)
        # Within a run, the distance from its top is a geometric variable that is cut short.
        endless = 1 / math.expm1(theta)
        cut = np.exp(-theta * self._lengths) / -np.expm1(-theta * self._lengths)
        means = self._lasts - endless + self._lengths * cut
        variances = endless * (1 + endless) - self._lengths**2.0 * cut * (1 + cut)
        mean = float(np.sum(shares * means))
        return log_total, mean, float(np.sum(shares * ((means - mean) ** 2 + variances.clip(0))))

    def spectrum(self, theta: float, turns: Integers, period: int) -> Complexes:
        shares = self._tilted(theta)[1]
        run_by_run = self.size * (_COMPLEX_COST * len(turns) + _STEP_OVERHEAD)
        values = int(self._lengths.sum())
        if max(period, values) <= MOST_VALUES and run_by_run > _fft_cost(max(period, values)):
            runs = np.repeat(np.arange(self.size), self._lengths)
            each = self._lasts[runs] - (self._lengths.cumsum()[runs] - 1 - np.arange(values))
            return _transformed(each, _rescaled(self._logs[runs] + theta * each)[1], period)[turns]
        check_work(run_by_run)
        phases = 2j * np.pi * turns / period
        total: Complexes = np.zeros(len(turns), complex)
        for share, last, length in zip(shares, self._lasts, self._lengths, strict=True):
            series = np.expm1(-(theta + phases) * length) / math.expm1(-theta * length)
            total += share * np.exp(phases * (last % period)) * series
        total *= math.expm1(-theta) / np.expm1(-theta - phases)
        return total


class Products:
    """The sum of `count` products, each of two sums of noises."""

    def __init__(self, left: Sequence[Noise], right: Sequence[Noise], count: int) -> None:
        few, many = sorted([_law_of_sum(left), _law_of_sum(right)], key=lambda law: len(law[0]))
        corners = [int(a) * int(b) for a in few[0][[0, -1]] for b in many[0][[0, -1]]]
        least = min(corners)
        check_width(max(corners) - least)
        check_width(abs(least) >> _BITS_TO_SPARE)
        check_work(len(few[0]) * (2 * len(many[0]) + _STEP_OVERHEAD))
        law = np.zeros(max(corners) - least + 1)
        for factor, probability in zip(*few, strict=True):
            if factor:
                law[factor * many[0] - least] += probability * many[1]
            else:
                law[-least] += probability * _SCALE
        present = np.flatnonzero(law)
        mantissas, exponents = np.frexp(law[present])
        self._values = present + least
        self._logs = np.log(mantissas) + (exponents - 2 * math.log2(_SCALE)) * math.log(2)
        self.count, self.size = count, len(present)
        self.least, self.largest = int(self._values[0]), int(self._values[-1])

    def _tilted(self, theta: float) -> tuple[float, Reals]:
        return _rescaled(self._logs + theta * self._values)

    def moments(self, theta: float) -> tuple[float, float, float]:
        log_total, shares = self._tilted(theta)
        mean = float(np.sum(shares * self._values))
        return log_total, mean, float(np.sum(shares * (self._values - mean) ** 2))

    def log_any_beyond(self, limit: float) -> float:
        """ln of the union bound on a product that lies further than `limit` from zero."""
        logs = self._logs[np.abs(self._values) > limit]
        return math.log(self.count) + _rescaled(logs)[0] if len(logs) else -math.inf

    def _transform(self, theta: float, period: int) -> Complexes:
        return _transformed(self._values, self._tilted(theta)[1], period)

    def spectrum(self, theta: float, turns: Integers, period: int) -> Complexes:
        one_by_one = len(turns) * (len(self._values) + _STEP_OVERHEAD)
        if one_by_one > _fft_cost(period):
            return self._transform(theta, period)[turns]
        check_work(one_by_one)
        # A few of very many frequencies are cheaper one by one, each from the one before.
        shares, rotation = self._tilted(theta)[1], np.exp(2j * np.pi * self._values / period)
        sums: list[complex] = []
        bands = np.split(turns, np.flatnonzero(np.diff(turns) != 1) + 1)
        check_work(len(bands) * _COMPLEX_COST * len(self._values))
        for band in bands:
            rotated = shares * np.exp(2j * np.pi * (self._values * band[0] % period) / period)
            for _ in band:
                sums.append(rotated.sum())
                rotated *= rotation
        return np.array(sums)

    def loud_turns(self, theta: float, period: int) -> Integers:
        """The turns up to half the period at which the sum's spectrum may be above negligible.

        A coarse transform finds them, as the spectrum's size has a slope of at most the deviation.
        """
        deviation = math.sqrt(self.moments(theta)[2])
        coarse = min(period, power_of_two_above(_SAMPLES_PER_DEVIATION * deviation))
        ceilings = np.abs(self._transform(theta, coarse)) + deviation * np.pi / coarse
        cells = np.flatnonzero(ceilings > _NEGLIGIBLE ** (1 / self.count))
        cell = period // coarse
        check_width(len(cells) * cell)
        turns = (cells[:, None] * cell + np.arange(cell) - cell // 2).ravel()
        return turns[(turns >= 0) & (turns <= period // 2)]


def power_of_two_above(value: float) -> int:
    return 1 << max(int(value), 1).bit_length()


def _transformed(values: Integers, shares: Reals, period: int) -> Complexes:
    check_width(period)
    return np.fft.rfft(np.bincount(values % period, shares, period)).conj()


def _fft_cost(period: int) -> float:
    return period * math.log2(period)


def _rescaled(logs: Reals) -> tuple[float, Reals]:
    """The logarithm of the sum of some weights, and their shares of it, from their logarithms."""
    top = float(logs.max())
    weights = np.exp(np.maximum(logs - top, _FAINTEST))
    total = float(weights.sum())
    return top + math.log(total), weights / total


def _law_of_sum(noises: Sequence[Noise]) -> tuple[Integers, Reals]:
    """The values that the sum can take, and their probabilities times `_SCALE`."""
    first, *others = sorted(noises, key=lambda noise: -len(noise.runs))
    least = first.runs[0].first
    check_width(sum(noise.runs[-1].last - noise.runs[0].first for noise in noises))
    law = np.zeros(first.runs[-1].last - least + 1)
    for run in first.runs:
        law[run.first - least : run.last - least + 1] = run.probability * _SCALE
    for noise in others:
        lowest = noise.runs[0].first
        total = np.zeros(len(law) + noise.runs[-1].last - lowest)
        check_work(len(total) * sum(run.length.bit_length() for run in noise.runs))
        for run in noise.runs:
            part = _moving_sums(law, run.length)
            total[run.first - lowest :][: len(part)] += run.probability * part
        least, law = least + lowest, total
    present = np.flatnonzero(law)
    check_width(abs(least) >> _BITS_TO_SPARE)
    return least + present, law[present]


def _moving_sums(values: Reals, length: int) -> Reals:
    """The convolution with `length` ones, by doubling. Differences would lose the small values."""
    sums, done = np.zeros(len(values) + length - 1), 0
    for bit in range(length.bit_length()):
        if bit:
            half = 1 << bit - 1
            values = np.pad(values, (0, half)) + np.pad(values, (half, 0))
        if length >> bit & 1:
            sums[done : done + len(values)] += values
            done += 1 << bit
    return sums
