"""What a leakage test found."""

from dataclasses import dataclass, field

from kyanite.analysis.leakage.experiment import Test
from kyanite.analysis.leakage.statistics import Comparison, threshold
from kyanite.analysis.leakage.tally import Milestone
from kyanite.asm import Origin


@dataclass(frozen=True)
class Activity:
    """The last instruction that a unit was given, and whether it is still running."""

    unit: str
    pc: int
    instruction: str
    running: bool
    origin: Origin | None


@dataclass(frozen=True)
class Peak:
    """The worst of the `points` at which one module leaks while the same instructions run."""

    module: str
    cycle: int
    t: tuple[float, ...]
    points: int
    activities: tuple[Activity, ...]


@dataclass(frozen=True)
class Findings:
    """`max_t` is the largest |t| that both runs reach at one point; `traces` counts one run's."""

    program: str
    test: Test
    traces: int
    varied: tuple[str, ...]
    cycles: tuple[int, int]
    first_cycle: int
    signals: int | None  # unknown only in the state of an earlier release
    bits: int | None
    channels: tuple[str, ...]
    threshold: float
    max_t: float
    max_t_by_run: tuple[float, ...]
    points_over_by_run: tuple[int, ...]
    leaking_points: int
    peaks: tuple[Peak, ...]
    history: tuple[Milestone, ...]
    runs: tuple[Comparison, ...] = field(repr=False, compare=False)

    @property
    def leaks(self) -> bool:
        return self.leaking_points > 0

    @property
    def found_after(self) -> int | None:
        """The first count of traces in `history` from which the leak has shown ever since."""
        found = None
        for each in reversed(self.history):
            if each.max_t <= threshold(self.test, each.traces):
                break
            found = each.traces
        return found
