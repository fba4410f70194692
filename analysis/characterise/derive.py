"""From a netlist to the record that `kyanite.sim.energy.sky130` reads."""

from __future__ import annotations

import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from kyanite._base.errors import KyaniteError
from kyanite.analysis.characterise import physical, workloads
from kyanite.analysis.characterise.breakdown import Breakdown
from kyanite.analysis.characterise.circuit import Circuit
from kyanite.analysis.characterise.fit import fit, window_estimates, windows
from kyanite.analysis.characterise.gates import Activity, Gates
from kyanite.analysis.characterise.liberty import Library
from kyanite.analysis.characterise.netlist import Netlist, read_netlist
from kyanite.analysis.characterise.routed import read_routed
from kyanite.analysis.characterise.simulation import Measurement, measure
from kyanite.hw.builds import SYNTHESIS, digest, verilog_files
from kyanite.hw.synth import find_libraries
from kyanite.sim.energy import Sky130Model
from kyanite.sim.energy.sky130 import FORMAT

_TYPICAL = "tt_025C_1v80"
_CORNERS = ("ss_100C_1v60", _TYPICAL, "ff_n40C_1v95")
_METHOD = (
    "Event-driven simulation of the netlist with the Liberty delays of the typical corner, "
    "glitches included, priced by the Liberty files of the cells and SRAMs. No silicon was "
    "measured. See docs/energy.md."
)


def typical_circuit(netlist_path: Path, spef: Path | None = None) -> Circuit:
    """A routed netlist with its extracted wires, or a mapped one with an estimate of its layout."""
    if spef:
        netlist, wires = read_routed(netlist_path, spef)
        return Circuit(netlist, wires, _library(netlist, _TYPICAL))
    netlist = read_netlist(netlist_path)
    library = _library(netlist, _TYPICAL)
    return Circuit(netlist, physical.estimate_layout(netlist, library), library)


def derive(
    lanes: int, netlist_path: Path, spef: Path | None, tell: Callable[[str], None]
) -> dict[str, Any]:
    """Fit the model, then check it on programs that the fit never saw."""
    gates = Gates(typical_circuit(netlist_path, spef))

    def run(workload: workloads.Workload) -> Measurement:
        tell(workload.name)
        return measure(gates, lanes, *workload)

    fitted = [run(workloads.every_instruction(*ring)) for ring in workloads.FITTED_RINGS]
    quietest_pj = float(min(each.cycle_pj.min() for each in fitted))
    record = {
        "format": FORMAT,
        "lanes": lanes,
        "verilog_sha256": digest(verilog_files(lanes)),
        "netlist_sha256": hashlib.sha256(netlist_path.read_bytes()).hexdigest(),
        "method": _METHOD,
        "routed": spef is not None,
        "wires_pf": round(float(gates.circuit.wires.sum())),
        "corners": _corners(gates.circuit, lanes, [each.activity for each in fitted]),
        "every_cycle_pj": {
            "clock": round(gates.resting_pj, 2),
            "idle": round(quietest_pj - gates.resting_pj, 2),
        },
        "coefficients_pj": fit(fitted, lanes, quietest_pj),
    }
    model = Sky130Model(lanes, fitted=record)
    rings = [run(workloads.every_instruction(*ring)) for ring in workloads.CHECKED_RINGS]
    operations = [run(workloads.operation(name)) for name in workloads.CHECKED_OPERATIONS]
    return record | {
        "checked_operations": _operations(gates, model, operations),
        "checked_instructions": _instructions(model, rings),
    }


def _library(netlist: Netlist, corner: str) -> Library:
    cells, macros = find_libraries()
    used = {instance.cell for instance in netlist.instances}
    typical = [cells, *(path for path in macros if path.parent.name in used)]
    if len(typical) == 1:
        raise KyaniteError("the netlist has no SRAM22 macros: set SRAM22_ROOT, and map it again")
    return Library(path.with_name(path.name.replace(_TYPICAL, corner)) for path in typical)


def _corners(typical: Circuit, lanes: int, activities: Sequence[Activity]) -> dict[str, Any]:
    """Each corner prices the typical one's activity, and stretches its longest path."""
    synthesis = json.loads(SYNTHESIS.read_text(encoding="utf-8"))[f"lanes{lanes}"]
    toggles = np.sum([each.toggles for each in activities], axis=0)
    sram_cycles = np.sum([each.sram_cycles for each in activities], axis=0)

    def energy_and_delay(circuit: Circuit) -> tuple[float, float]:
        srams = np.array([circuit.sram_cycle_pj(sram) for sram in circuit.srams])
        energy = circuit.transition_pj() @ toggles + (srams * sram_cycles).sum()
        return float(energy), circuit.mean_delay_ns()

    typical_energy, typical_delay = energy_and_delay(typical)
    corners = {}
    for name in _CORNERS:
        circuit = typical
        if name != _TYPICAL:
            circuit = Circuit(typical.netlist, typical.wires, _library(typical.netlist, name))
        energy, delay = energy_and_delay(circuit)
        corners[name] = {
            "vdd": circuit.library.vdd,
            "dynamic_scale": round(energy / typical_energy, 4),
            "leakage_nw": round(circuit.leakage_nw()),
            "limit_mhz": int(1000 / synthesis["longest_path_ns"] * typical_delay / delay),
        }
    return corners


def _operations(gates: Gates, model: Sky130Model, runs: Sequence[Measurement]) -> dict[str, Any]:
    """Dynamic energy only: both sides would take their leakage from the same sum."""
    breakdown, circuit, checked = Breakdown(gates), gates.circuit, {}
    for run in runs:
        estimate, gate_nj = model.estimate(run.image, run.result), run.cycle_pj.sum() / 1000
        wire_pj = float(circuit.wires @ run.activity.toggles) * circuit.library.vdd**2 / 2
        checked[run.name] = {
            "cycles": run.result.cycles,
            "gate_level_nj": round(gate_nj, 1),
            "model_nj": round(estimate.energy_nj - estimate.background_nj["leakage"], 1),
            "glitches_nj": round(run.activity.glitch_pj / 1000),
            "wires_nj": round(wire_pj / 1000),
            "parts_nj": {
                part: {name: round(energy / 1000) for name, energy in energies.items()}
                for part, energies in breakdown.of(run.activity).items()
            },
        }
    return checked


def _instructions(model: Sky130Model, runs: Sequence[Measurement]) -> dict[str, Any]:
    """For each kind, what each use of it spent at gate level, and the model's worst error."""
    spent: dict[str, list[float]] = defaultdict(list)
    errors: dict[str, list[float]] = defaultdict(list)
    for run in runs:
        estimates = window_estimates(model, run.image, run.result)
        for window, estimate_nj in zip(windows(run.result.trace), estimates, strict=True):
            gate_nj = float(run.cycle_pj[window.cycles].sum()) / 1000
            spent[window.kind].append(round(gate_nj, 2))
            errors[window.kind].append(round(estimate_nj / gate_nj - 1, 3))
    return {
        kind: {"worst_error": max(errors[kind], key=abs), "gate_level_nj": spent[kind]}
        for kind in sorted(spent)
    }
