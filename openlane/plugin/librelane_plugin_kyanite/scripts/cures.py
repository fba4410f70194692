"""What mends an antenna or a slow net, and where there is room for it."""

import math
import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

Box = tuple[int, int, int, int]

# Any diffusion lifts sky130's limit on an antenna's ratio from 400 to this. Each diode adds more.
_PROTECTED_RATIO = 2600
_RATIO_A_DIODE = 174
_MOST_DIODES = 3
_ANTENNA_MARGIN = 1.1
_GATE_AREAS = {"buf_4": 0.2475, "buf_6": 0.495, "buf_8": 0.7425, "buf_12": 0.99, "buf_16": 1.485}

_BUFFER_LOADS_PF = {"buf_2": 0.06, "buf_4": 0.13, "buf_8": 0.25, "buf_12": math.inf}
_STRONGEST_NS_PER_PF = 1.6  # at the slow corner

_SITE_WIDTH = 460


class Antenna(NamedTuple):
    """A gate that has too much metal on it while `layer` is being etched."""

    layer: str
    ratio: float
    limit: float


def antennas_in(report: str) -> dict[str, Antenna]:
    """The worst layer of each pin in a report of `check_antennas`."""
    found: dict[str, Antenna] = {}
    for pin, text in re.findall(r"Pin: +(\S+)((?:.|\n)*?)(?=Pin:|\Z)", report):
        faults = (
            Antenna(section.split()[0], float(ratio), float(limit))
            for section in text.split("Layer:")[1:]
            for ratio, limit in re.findall(r"(\S+)\n +Required ratio: +(\S+).*VIOLATED", section)
        )
        if worst := max(faults, key=lambda fault: fault.ratio, default=None):
            found[pin] = worst
    return found


def antenna_cure(fault: Antenna, gate_area: float) -> tuple[str | None, int]:
    """A buffer to put before the pin, if any, and a number of diodes.

    A buffer's larger gate does what would take dozens of diodes. It also serves on met1, from
    which the router may not reach a diode without climbing.
    """
    ratio = _ANTENNA_MARGIN * fault.ratio
    limit, diodes = fault.limit, 0
    if fault.layer != "met1":
        protected = max(limit, _PROTECTED_RATIO)
        needed = max(1, math.ceil((ratio - protected) / _RATIO_A_DIODE))
        if needed <= _MOST_DIODES:
            return None, needed
        limit, diodes = protected, int(limit < _PROTECTED_RATIO)
    enough = (cell for cell, area in _GATE_AREAS.items() if area * limit >= gate_area * ratio)
    return next(enough, "buf_16"), diodes


def buffer_for(load_pf: float) -> str:
    return next(cell for cell, most in _BUFFER_LOADS_PF.items() if load_pf <= most)


def slew_after_cut(slew_ns: float, load_pf: float, share: float) -> float:
    """The worse of the two sides' slews, once a buffer takes this share of a net's load."""
    return max(slew_ns * (1 - share), _STRONGEST_NS_PER_PF * load_pf * share)


class Sites:
    """The free places in the rows. Lengths are in nanometres."""

    def __init__(self, rows: Iterable[Box], cells: Iterable[Box]) -> None:
        rows = list(rows)
        self._left = min(row[0] for row in rows)
        width = self._index(max(row[2] for row in rows))
        self._taken: Mapping[int, bytearray] = {row[1]: bytearray([1]) * width for row in rows}
        for row in rows:
            self._mark(row, 0)
        for cell in cells:
            self.take(cell)

    def nearest(self, x: int, y: int, width: int, reach: int) -> tuple[int, int] | None:
        """The lower left corner for a cell of this width, if there is room within reach."""
        gap, wanted = bytes(width // _SITE_WIDTH), max(0, self._index(x - width // 2))
        places = [
            (abs(index - wanted) * _SITE_WIDTH + abs(bottom - y), index, bottom)
            for bottom, taken in self._taken.items()
            if abs(bottom - y) <= reach
            for index in (taken.find(gap, wanted), taken.rfind(gap, 0, wanted + len(gap)))
            if index >= 0
        ]
        distance, index, bottom = min(places, default=(math.inf, 0, 0))
        return (self._left + index * _SITE_WIDTH, bottom) if distance <= reach else None

    def take(self, cell: Box) -> None:
        self._mark(cell, 1)

    def _mark(self, box: Box, taken: int) -> None:
        first, last = self._index(box[0]), self._index(box[2])
        self._taken[box[1]][first:last] = bytes([taken]) * (last - first)

    def _index(self, x: int) -> int:
        return (x - self._left) // _SITE_WIDTH
