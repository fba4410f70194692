"""Plans a clock tree that is balanced through clock gates. Lengths are in µm, loads in pF.

It works from the leaves up. The branches that are nearest to their flip-flops in time are put
under buffers first, so a gate joins the tree at the level that its own subtree calls for.
"""

from collections.abc import Callable, Sequence
from statistics import fmean
from typing import NamedTuple

Point = tuple[float, float]

_WIRE_LOAD = 0.00018
_HEAVIEST_LOAD, _WIDEST_FANOUT = 0.2, 24
_STAGE_NS = 0.3  # Each buffer is sized to take about this long.
_LONGEST_HOP = 550


class Driver(NamedTuple):
    """A cell's delay at the typical corner, as a line in its load."""

    cell: str
    unloaded_ns: float
    ns_per_pf: float
    input_load: float

    def delay(self, load: float) -> float:
        return self.unloaded_ns + self.ns_per_pf * load


BUFFERS = (
    Driver("clkbuf_4", 0.17, 2.0, 0.002),
    Driver("clkbuf_8", 0.18, 1.1, 0.004),
    Driver("clkbuf_16", 0.18, 0.65, 0.008),
)
GATE = Driver("dlclkp_4", 0.37, 2.0, 0.005)
_GATE_LOAD = 0.09  # at most


class Branch(NamedTuple):
    """A clock pin, and the time from it to the flip-flops beneath it."""

    at: Point
    load: float
    delay_ns: float
    name: str = ""
    """Of the pin's instance, if it exists already."""
    buffer: str = ""
    """Otherwise the cell to add, which drives `children`."""
    children: Sequence["Branch"] = ()


def below_gate(sinks: Sequence[Branch], free: Callable[[Point], Point]) -> Branch:
    """The tree under a gate, and the gate's best place. `free` gives the nearest place on a row."""
    centre = free(_centre(sinks))
    children = _reduced(sinks, centre, _GATE_LOAD, free)
    delay = GATE.delay(_load(children, centre)) + fmean(child.delay_ns for child in children)
    return Branch(centre, GATE.input_load, delay, children=children)


def below_port(
    sinks: Sequence[Branch], port: Point, free: Callable[[Point], Point]
) -> list[Branch]:
    """What the clock port drives: one trunk, which forks in the middle of the sinks."""
    return _reduced(_reduced(sinks, _centre(sinks), 0, free), port, _GATE_LOAD, free)


def _reduced(
    sinks: Sequence[Branch], goal: Point, most: float, free: Callable[[Point], Point]
) -> list[Branch]:
    """Adds buffers until one driver at `goal` has at most this load, or with 0, one branch."""
    branches = list(sinks)
    while True:
        level = min(branch.delay_ns for branch in branches) + _STAGE_NS / 2
        due = [branch for branch in branches if branch.delay_ns < level]
        few = len(due) == len(branches) <= (_WIDEST_FANOUT if most else 1)
        if few and (not most or _load(due, goal) <= most):
            return due
        branches = [branch for branch in branches if branch.delay_ns >= level]
        branches += (_buffered(group, goal, free) for group in _groups(due))


def _groups(branches: Sequence[Branch]) -> list[Sequence[Branch]]:
    """Halves them across their longer side until a buffer can drive each part."""
    if len(branches) <= _WIDEST_FANOUT and _load(branches, _centre(branches)) <= _HEAVIEST_LOAD:
        return [branches]
    spans = [max(side) - min(side) for side in zip(*(each.at for each in branches), strict=True)]
    ordered = sorted(branches, key=lambda branch: branch.at[spans.index(max(spans))])
    return _groups(ordered[: len(ordered) // 2]) + _groups(ordered[len(ordered) // 2 :])


def _buffered(group: Sequence[Branch], goal: Point, free: Callable[[Point], Point]) -> Branch:
    """A buffer among its loads. One with load to spare moves towards `goal`, to meet the others."""
    centre = _centre(group)
    spare = max(0, _LONGEST_HOP - _load(group, centre) / _WIRE_LOAD)
    share = min(1, spare / max(1, _distance(centre, goal)))
    x, y = (start + share * (end - start) for start, end in zip(centre, goal, strict=True))
    at = free((x, y))
    load = _load(group, at)
    driver = min(BUFFERS, key=lambda buffer: abs(buffer.delay(load) - _STAGE_NS))
    delay = driver.delay(load) + fmean(branch.delay_ns for branch in group)
    return Branch(at, driver.input_load, delay, buffer=driver.cell, children=group)


def _load(group: Sequence[Branch], driver: Point) -> float:
    """The pins, and the wire of their shortest spanning tree."""
    gaps = [(_distance(driver, branch.at), branch.at) for branch in group]
    length = 0.0
    while gaps:
        (gap, joined), *rest = sorted(gaps)
        length += gap
        gaps = [(min(old, _distance(joined, at)), at) for old, at in rest]
    return length * _WIRE_LOAD + sum(branch.load for branch in group)


def _centre(branches: Sequence[Branch]) -> Point:
    return fmean(each.at[0] for each in branches), fmean(each.at[1] for each in branches)


def _distance(one: Point, other: Point) -> float:
    return abs(one[0] - other[0]) + abs(one[1] - other[1])
