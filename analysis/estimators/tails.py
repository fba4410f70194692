"""The far tail of a sum of independent terms, by exact convolution.

A Fourier transform in floating point loses all that is 2^-50 below the peak. So each term is
first tilted, until the peak of the sum lies at the threshold. Tilting commutes with convolution
and is undone in logarithms, so a tail of 2^-1000 has as many right digits as one of 1/2.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kyanite.analysis.estimators.limits import LARGEST_VALUE, MOST_OPERATIONS, EstimatorError
from kyanite.analysis.estimators.terms import Products, Single, Term, power_of_two_above

_STEEPEST = 60.0  # then the largest value alone is left
_MOST_STEPS = 100
_STEP_COST = 12  # operations on each value, in a step towards the tilt
_DEVIATIONS = 32  # in one period of the transform; what wraps around can only add to the tail
_WIDEST_REACH = 1 << 18  # that the period is lengthened to cover
_ALLOWANCE = 1e-12  # covers rounding and the frequencies left out, so that the result errs upwards
_LEAST_SHARE = 1e-7  # of the tilted sum at the threshold, below which the allowance shows


class Tail(NamedTuple):
    """The natural logarithm of a probability, or if it is not `sharp` of an upper bound."""

    log: float
    sharp: bool = True


def log_tail(
    products: Sequence[Products], singles: Sequence[Single], threshold: int, deviation: float
) -> Tail:
    """ln P(sum >= threshold). `deviation` is the sum's."""
    terms: list[Term] = [*products, *singles]
    if threshold > sum(term.count * term.largest for term in terms):
        return Tail(-math.inf)
    # A rare value far out needs a gentler tilt, and a longer period, than the deviation suggests.
    reach = max(term.largest - term.least for term in terms)
    theta = _tilt(terms, threshold, gentlest=1 / max(deviation, reach / 2, 1))
    log_total, mean, variance = _moments(terms, theta)
    period = power_of_two_above(
        _DEVIATIONS * max(math.sqrt(variance), 1 / theta, 2)
        + abs(mean - threshold)
        + 4 * min(reach, _WIDEST_REACH)
    )
    if period > LARGEST_VALUE:
        raise EstimatorError("the noise is too wide to convolve in 64-bit integers")
    turns = min((term.loud_turns(theta, period) for term in products), key=len)
    phases = 2j * np.pi * turns / period
    spectrum = np.exp(-phases * (threshold % period)) / -np.expm1(-theta - phases)
    for term in reversed(terms):  # the singles are the likelier to be refused
        spectrum *= term.spectrum(theta, turns, period) ** term.count
    mirrored = np.where(2 * turns % period, 2, 1)  # a negative frequency gives the conjugate
    share = float(np.sum(mirrored * spectrum.real)) / period
    log = log_total - theta * threshold + math.log(max(share, 0) + _ALLOWANCE)
    return Tail(log, sharp=share > _LEAST_SHARE)


def _moments(terms: Sequence[Term], theta: float) -> tuple[float, float, float]:
    parts = [term.count * np.array(term.moments(theta)) for term in terms]
    log_total, mean, variance = np.sum(parts, axis=0)
    return float(log_total), float(mean), float(variance)


def _tilt(terms: Sequence[Term], threshold: int, gentlest: float) -> float:
    """A tilt that brings the mean near the threshold. It affects only the precision."""
    theta, low, high, stride = gentlest, gentlest, _STEEPEST, math.inf
    affordable = MOST_OPERATIONS // (_STEP_COST * sum(term.size for term in terms))
    for _ in range(min(_MOST_STEPS, affordable)):
        _, mean, variance = _moments(terms, theta)
        low, high = (theta, high) if mean < threshold else (low, theta)
        if (threshold - mean) ** 2 <= variance / 16 or high <= low * (1 + 1e-9):
            break
        newton = theta + (threshold - mean) / variance if variance else high
        # Where the mean grows exponentially, Newton's steps stay small, and halving is faster.
        converging = low < newton < high and abs(newton - theta) < stride / 2
        following = newton if converging else math.sqrt(low * high)
        theta, stride = following, abs(following - theta)
    return theta
