"""What an attacker meets of a noise modulo q: its width, and how well it can be guessed."""

import math
import numbers
from collections.abc import Iterator
from typing import NamedTuple

from kyanite.analysis.estimators.limits import EstimatorError
from kyanite.analysis.estimators.noise import Noise, NoiseLike, as_noise, likeliest, modulo

_WIDEST = 1e300
_SPARSE = 2 / 3  # the share of one value above which guessing some coefficients pays
_OVERSTATED = 1.5  # a deviation, over that of a Gaussian whose peak is as high
_FEW_SAMPLES = 4  # for each dimension
_FEW_VALUES = 16


class Spread(NamedTuple):
    """`peak` is the likeliest value's probability. Values lie a multiple of `step` apart."""

    deviation: float
    peak: float
    values: float = math.inf
    step: int = 1

    @property
    def min_entropy(self) -> float:
        """In bits. The likeliest vector is the right one with probability 2^-(their sum)."""
        return math.log2(1 / self.peak)

    def doubts(self, name: str) -> Iterator[str]:
        """The lattice attacks take it for a Gaussian of the same deviation."""
        if self.peak > _SPARSE:
            yield f"the {name} is sparse, so hybrid and combinatorial attacks may be cheaper"
        elif self.step > 1 or self.deviation * self.peak * math.sqrt(2 * math.pi) > _OVERSTATED:
            yield (
                f"the {name} takes fewer values than its deviation suggests, "
                "so attacks that use its shape may be cheaper"
            )

    def yields_to_algebra(self, dimension: int, samples: int) -> bool:
        """An error of d values makes each sample an equation of degree d (Arora and Ge, 2011).

        Multiplied by each unknown, the equations must number about as many as the monomials.
        """
        if samples <= _FEW_SAMPLES * dimension or self.values > _FEW_VALUES:
            return False
        return samples * dimension >= math.comb(dimension + int(self.values), dimension)


def spread_of(name: str, given: NoiseLike | float, q: int) -> Spread:
    if isinstance(given, int | float | numbers.Real):
        return _of_deviation(name, given, q)
    return _of_noise(name, as_noise(name, given), q)


def _of_noise(name: str, noise: Noise, q: int) -> Spread:
    residues = modulo(noise, q)
    narrower = min(noise, residues, key=lambda each: each.variance)
    values = sum(run.length for run in residues.runs)
    if values == 1:
        raise EstimatorError(f"the {name} needs a standard deviation above 0 modulo q, not 0")
    first = narrower.runs[0].first
    step = math.gcd(*(1 if run.length > 1 else run.first - first for run in narrower.runs))
    return Spread(math.sqrt(narrower.variance), likeliest(residues), values, step)


def _of_deviation(name: str, given: float, q: int) -> Spread:
    """Taken for a rounded Gaussian, or where that would be nearly all zeros for a ternary noise."""
    if not 0 < given < _WIDEST:
        raise EstimatorError(f"the {name} needs a standard deviation above 0 and below {_WIDEST}")
    deviation = float(given)
    if math.log(deviation) + math.log(12) / 2 >= math.log(q):  # no residue is wider than uniform
        return Spread(q / math.sqrt(12), 1 / q)
    if deviation < math.sqrt(1 / 2):
        return Spread(deviation, 1 - deviation**2)
    return Spread(deviation, math.erf(1 / math.sqrt(8) / deviation))
