"""The primes with which the core can transform polynomials of a given length."""

import math
from typing import Literal, NamedTuple

import numpy as np

from kyanite.analysis.estimators.limits import EstimatorError, whole
from kyanite.isa.tables import COEFFICIENT_BITS


class NttPrime(NamedTuple):
    """The transform is "full" if 2n divides q - 1, and one layer "short" if only n does."""

    q: int
    ntt: Literal["full", "short"]


def ntt_primes(n: int, bits: int) -> list[NttPrime]:
    """Every prime of exactly `bits` bits with an NTT modulo x^n + 1, from the smallest."""
    if (n := whole("n", n, 2)).bit_count() != 1:
        raise EstimatorError(f"n must be a power of two, not {n}")
    end = 1 << whole("the width in bits", bits, 2, COEFFICIENT_BITS)
    is_prime = np.ones(end, bool)
    for divisor in range(2, math.isqrt(end) + 1):
        if is_prime[divisor]:
            is_prime[divisor * divisor :: divisor] = False
    return [
        NttPrime(q, "full" if q % (2 * n) == 1 else "short")
        for q in range(n + 1, end, n)
        if q > end // 2 and is_prime[q]
    ]
