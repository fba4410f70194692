"""Kyanite's own energy on sky130, from coefficients fitted to its netlists."""

from __future__ import annotations

import functools
import json
import math
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import numpy as np

from kyanite.asm.image import Image
from kyanite.sim.core import DEFAULT_LANES, LANE_COUNTS
from kyanite.sim.energy.estimate import SLOWEST_MHZ, Charge, EnergyError, Estimate, simulator_trace
from kyanite.sim.energy.prices import Prices
from kyanite.sim.energy.terms import terms_of
from kyanite.sim.job import Result

FORMAT = 1
TYPICAL_VDD = 1.8
_USUAL_MHZ = 75


def coefficients_path(lanes: int, *, routed: bool = False) -> Path:
    """Where `python -m kyanite.analysis.characterise --record` keeps a netlist's model."""
    return Path(__file__).with_name(f"sky130_lanes{lanes}{'_routed' * routed}.json")


class Sky130Model:
    """`vdd` defaults to 1.8 V, and `fmhz` to 75 MHz or the limit at `vdd` if that is lower.

    `fitted` replaces the coefficients that are shipped for this number of lanes.
    """

    tech = "sky130"
    basis = (
        "A model of Kyanite on sky130, fitted to gate-level simulation with Liberty data. At 4 "
        "lanes the netlist is routed, with extracted wires. The other builds are synthesised and "
        "scaled by what that layout added, and no silicon was measured."
    )

    def __init__(
        self,
        lanes: int = DEFAULT_LANES,
        vdd: float | None = None,
        fmhz: float | None = None,
        *,
        fitted: dict[str, Any] | None = None,
    ) -> None:
        if lanes not in LANE_COUNTS:
            raise EnergyError(f"the core is built with 2, 4 or 8 lanes, not {lanes}")
        self._fitted = fitted or _shipped(lanes)
        self.lanes, self.vdd = lanes, TYPICAL_VDD if vdd is None else vdd
        corners = sorted(self._fitted["corners"].values(), key=lambda corner: corner["vdd"])
        voltages = [corner["vdd"] for corner in corners]
        if not voltages[0] <= self.vdd <= voltages[-1]:
            raise EnergyError(
                f"sky130 is characterised from {voltages[0]} to {voltages[-1]} V, "
                f"not at {self.vdd:g} V"
            )

        def between(quantity: str) -> float:
            logarithms = [math.log(corner[quantity]) for corner in corners]
            return math.exp(np.interp(self.vdd, voltages, logarithms))

        self._nj_per_pj, self._leakage_nw = between("dynamic_scale") / 1000, between("leakage_nw")
        limit = round(between("limit_mhz") * self._speed())
        self.fmhz = float(min(_USUAL_MHZ, limit) if fmhz is None else fmhz)
        if not SLOWEST_MHZ <= self.fmhz <= limit:
            raise EnergyError(
                f"at {self.vdd:g} V the sky130 netlist runs at {SLOWEST_MHZ} to {limit} MHz, "
                f"not {self.fmhz:g} MHz"
            )

    def check(self, image: Image) -> None:
        if image.features:
            raise EnergyError(
                "this program needs the masked build, which `MaskedSky130Model` covers"
            )

    def estimate(self, image: Image, result: Result) -> Estimate:
        self.check(image)
        trace, prices = simulator_trace(result), Prices(self._fitted["coefficients_pj"])
        charges = []
        for event, terms in zip(trace, terms_of(trace, self.lanes), strict=True):
            energy = sum(prices[term] * count for term, count in terms.items()) * self._nj_per_pj
            charges.append(Charge(*event[:5], energy, event.stall, event.banks, event.arrival or 0))
        background = {
            name: each_cycle * result.cycles * self._nj_per_pj
            for name, each_cycle in self._fitted["every_cycle_pj"].items()
        }
        background["leakage"] = self._leakage_nw * result.cycles / self.fmhz / 1e6
        return Estimate(result.cycles, self.fmhz, tuple(charges), background)

    def _speed(self) -> float:
        """Of the build's fastest clock, against that of the netlist that was characterised."""
        return 1


@functools.cache
def _shipped(lanes: int) -> dict[str, Any]:
    """Only the default build is laid out. The others grow by as much as its layout made it."""
    own, routed = _record(lanes), _record(DEFAULT_LANES, routed=True)
    if lanes == DEFAULT_LANES:
        prices, growth = routed, 1.0
    else:
        prices, growth = own, _checked_nj(routed) / _checked_nj(_record(DEFAULT_LANES))
    corners = {
        name: corner
        | {
            "dynamic_scale": growth * corner["dynamic_scale"],
            "limit_mhz": own["corners"][name]["limit_mhz"],
        }
        for name, corner in prices["corners"].items()
    }
    return prices | {"corners": corners}


def _checked_nj(record: dict[str, Any]) -> float:
    return geometric_mean(each["gate_level_nj"] for each in record["checked_operations"].values())


def _record(lanes: int, *, routed: bool = False) -> dict[str, Any]:
    path = coefficients_path(lanes, routed=routed)
    record: dict[str, Any] = json.loads(path.read_text(encoding="utf-8"))
    if record["format"] != FORMAT:
        raise EnergyError(f"{path} is not in format {FORMAT}")
    return record
