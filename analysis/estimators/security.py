"""The core-SVP cost of the primal and dual attacks on LWE.

The model is that of Alkim, Ducas, Pöppelmann and Schwabe (USENIX Security 2016): BKZ with blocks
of b costs one sieve in dimension b, and leaves a basis whose Gram-Schmidt lengths fall
geometrically, though never from above q or to below 1.
"""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from kyanite.analysis.estimators.limits import EstimatorError, as_warnings, whole
from kyanite.analysis.estimators.noise import NoiseLike
from kyanite.analysis.estimators.spread import spread_of
from kyanite.analysis.estimators.terms import Reals
from kyanite.asm.reporting import warn

# Bits for each dimension of a block: a sieve's time, and the short vectors that it leaves.
_CLASSICAL = math.log2(3 / 2) / 2
_QUANTUM = math.log2(13 / 9) / 2
_SIEVED_VECTORS = math.log2(4 / 3) / 2
_SMALLEST_BLOCK = 50  # the formula for BKZ's slope holds from here on
_LARGEST_DIMENSION = 1 << 20


@dataclass(frozen=True)
class Attack:
    """An attack's estimated cost in bits. If no block size succeeds, the costs are infinite."""

    block_size: int | None
    classical_bits: float
    quantum_bits: float


_IMPOSSIBLE = Attack(None, math.inf, math.inf)


@dataclass(frozen=True)
class SecurityEstimate:
    """The core-SVP model's two attacks, and guessing. All other attacks are left out."""

    primal: Attack
    dual: Attack
    guessing: Attack = _IMPOSSIBLE

    @property
    def security_bits(self) -> float:
        return min(each.classical_bits for each in (self.primal, self.dual, self.guessing))

    @property
    def quantum_bits(self) -> float:
        return min(each.quantum_bits for each in (self.primal, self.dual, self.guessing))


def estimate_security(
    *,
    n: int,
    k: int = 1,
    q: int,
    secret: NoiseLike | float,
    error: NoiseLike | float | None = None,
    samples: int | None = None,
) -> SecurityEstimate:
    """The cost of attacking LWE in dimension `n` `k`, with up to so many `samples`.

    A noise may also be given as its standard deviation. `error` defaults to `secret`, and
    `samples` to the (k + 1) n of a ciphertext. It warns where the model fails.
    """
    n = whole("n", n, 1)
    dimension = whole("n k", n * whole("k", k, 1), 1, _LARGEST_DIMENSION)
    samples = whole(
        "samples", dimension + n if samples is None else samples, 1, 4 * _LARGEST_DIMENSION
    )
    q = whole("q", q, 2, 1 << 4096)
    hidden = spread_of("secret", secret, q)
    added = hidden if error is None else spread_of("error", error, q)
    log_q, s, e = math.log(q), hidden.deviation, added.deviation

    # Scaling makes the error as wide as the secret (Bai and Galbraith, ACISP 2014). A wider secret
    # can instead be traded for one like the error, at the price of a sample for each dimension.
    forms = [(dimension, samples, log_q + math.log(s) - math.log(e), s)]
    if s > e and samples > dimension:
        forms.append((dimension, samples - dimension, log_q, e))
    if forms[0][2] <= 0:
        raise EstimatorError("the error is so wide that nothing of the secret is left modulo q")

    def cheapest(attack: Callable[[int, int, float, float], Attack]) -> Attack:
        attacks = [attack(*form) for form in forms]
        best = min(attacks, key=lambda each: each.classical_bits)
        return replace(best, quantum_bits=min(each.quantum_bits for each in attacks))

    # The errors of as many samples as there are unknowns give the secret by linear algebra.
    targets = [hidden, added] if samples >= dimension else [hidden]
    bits = dimension * min(each.min_entropy for each in targets)
    estimate = SecurityEstimate(cheapest(_primal), cheapest(_dual), Attack(None, bits, bits / 2))
    doubts = [*_lattice_doubts(estimate), *hidden.doubts("secret")]
    if added != hidden:
        doubts += added.doubts("error")
    if added.yields_to_algebra(dimension, samples):
        doubts.append(
            "with so many samples of so narrow an error, algebraic attacks may be cheaper"
        )
    warn(as_warnings(doubts))
    return estimate


def _lattice_doubts(estimate: SecurityEstimate) -> Iterator[str]:
    if estimate.guessing.classical_bits == estimate.security_bits:
        yield (
            "guessing is cheaper than lattice reduction, so the security is the cost of guessing; "
            "a mixture of the two may be cheaper still"
        )
    elif estimate.primal.block_size is None:
        yield (
            "no block size finds the secret, since q is too small for this noise or the samples "
            "too few, so the core-SVP model does not hold"
        )
    elif _SMALLEST_BLOCK in (estimate.primal.block_size, estimate.dual.block_size):
        yield (
            f"blocks of {_SMALLEST_BLOCK}, the smallest that the model covers, already break it, "
            "so the security may be lower still"
        )


def _slope(blocks: Reals) -> Reals:
    """By how much the logarithms of the Gram-Schmidt lengths fall in each step: 2 ln delta."""
    return (np.log(np.pi * blocks) / blocks + np.log(blocks / (2 * np.pi * np.e))) / (blocks - 1)


def _blocks(dimension: int) -> Reals:
    return np.arange(_SMALLEST_BLOCK, max(dimension, _SMALLEST_BLOCK) + 1, dtype=float)


@lru_cache(maxsize=256)
def _primal(dimension: int, samples: int, log_q: float, deviation: float) -> Attack:
    """The secret is found once its projection on the last block is shorter than that block's first
    Gram-Schmidt vector. Samples beyond the best number stay as vectors of length q, and do no harm.
    """
    from_end = np.arange(dimension + samples, 0, -1)

    def succeeds(block: float) -> bool:
        needed = math.log(deviation * math.sqrt(block))
        profile = needed + _slope(np.array(block)) * (from_end - block)
        return float(profile.clip(0, log_q).sum()) < samples * log_q

    blocks = _blocks(dimension + samples)
    blocks = blocks[np.log(deviation * np.sqrt(blocks)) < log_q]
    first = bisect_left(blocks.tolist(), True, key=succeeds)
    if first == len(blocks):
        return _IMPOSSIBLE
    block = int(blocks[first])
    return Attack(block, _CLASSICAL * block, _QUANTUM * block)


@lru_cache(maxsize=256)
def _dual(dimension: int, samples: int, log_q: float, deviation: float) -> Attack:
    """A dual vector of length l tells samples from noise with advantage exp(-2 (pi l sigma/q)^2).
    It takes 1/advantage^2 such vectors, so the sieve is repeated until there are enough.
    """
    blocks = _blocks(dimension + samples)
    slopes, volume = _slope(blocks), dimension * log_q
    used = np.minimum(np.sqrt(2 * volume / slopes), dimension + samples)
    log_length = volume / used + slopes * (used - 1) / 2
    with np.errstate(over="ignore"):
        needed = (2 * np.pi * np.exp(log_length - log_q + math.log(deviation))) ** 2 / math.log(2)
    repeats = np.maximum(needed - _SIEVED_VECTORS * blocks, 0)
    classical, quantum = (rate * blocks + repeats for rate in (_CLASSICAL, _QUANTUM))
    return Attack(int(blocks[classical.argmin()]), float(classical.min()), float(quantum.min()))
