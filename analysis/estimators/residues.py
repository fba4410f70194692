"""A decryption's noise modulo a small q, by plain convolution.

Only positive numbers are added, so each probability keeps its digits whatever the noise's shape.
The cost grows with q squared, so this serves only where tilting finds no peak to move.
"""

import math
from collections.abc import Iterable, Sequence
from functools import reduce

import numpy as np

from kyanite.analysis.estimators.noise import Noise
from kyanite.analysis.estimators.tails import Tail
from kyanite.analysis.estimators.terms import Reals

_MOST_MULTIPLICATIONS = 1 << 33
_LARGEST_MODULUS = 1 << 14
# Probabilities are scaled up, and the least dropped, so that no product of two underflows.
_SCALE = 2.0**500
_DROPPED = 2.0**-900  # more than all of those add up to


def is_affordable(q: int, count: int) -> bool:
    return q <= _LARGEST_MODULUS and q * q * 2 * count.bit_length() <= _MOST_MULTIPLICATIONS


def log_beyond(
    q: int,
    margin: int,
    products: Sequence[tuple[Noise, Sequence[Noise]]],
    count: int,
    singles: Sequence[Noise],
) -> Tail:
    """ln P(noise lies further than `margin` from every multiple of q)."""
    laws = (_product(_law(one, q), _sum(_law(x, q) for x in others)) for one, others in products)
    total = _sum([_repeated(_sum(laws), count), *(_law(noise, q) for noise in singles)])
    wrong = float(total[margin + 1 : q - margin].sum()) / _SCALE
    return Tail(math.log(wrong + _DROPPED), sharp=wrong > _DROPPED * 2**30)


def _law(noise: Noise, q: int) -> Reals:
    law = np.zeros(q)
    for run in noise.runs:
        turns, rest = divmod(run.length, q)
        law += turns * run.probability * _SCALE
        law[(run.first % q + np.arange(rest)) % q] += run.probability * _SCALE
    return _rescaled(law * _SCALE)


def _rescaled(law: Reals) -> Reals:
    """After a multiplication, which has scaled it twice."""
    return np.where(law > 1, law, 0) / _SCALE


def _product(one: Reals, other: Reals) -> Reals:
    q, law = len(one), np.zeros(len(one))
    few, many = sorted([one, other], key=np.count_nonzero)
    values = np.flatnonzero(many)
    for factor in np.flatnonzero(few):
        law += np.bincount(factor * values % q, few[factor] * many[values], q)
    return _rescaled(law)


def _sum(laws: Iterable[Reals]) -> Reals:
    def added(one: Reals, other: Reals) -> Reals:
        low, high = np.append(np.convolve(one, other), 0).reshape(2, -1)
        return _rescaled(low + high)

    return reduce(added, laws)


def _repeated(law: Reals, count: int) -> Reals:
    if count == 1:
        return law
    half = _repeated(law, count // 2)
    return _sum([half, half, law] if count % 2 else [half, half])
