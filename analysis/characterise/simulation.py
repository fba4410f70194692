"""Runs programs on the gates through the Wishbone port, and holds them to the simulator."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kyanite import sim
from kyanite._base.errors import KyaniteError
from kyanite.analysis.characterise.gates import Activity, Gates
from kyanite.analysis.characterise.liberty import Floats
from kyanite.asm import Image
from kyanite.sim.rtl import RtlCore
from kyanite.sim.rtl.bus import ALL_BYTES, Bus, Words

_RESET_CYCLES = 4
_ACKNOWLEDGE_CYCLES = 1000


@dataclass(frozen=True)
class Measurement:
    """One run at gate level: the simulator's result, and the dynamic energy of each cycle."""

    name: str
    image: Image
    result: sim.Result
    cycle_pj: Floats
    activity: Activity


def measure(gates: Gates, lanes: int, name: str, image: Image, inputs: sim.Inputs) -> Measurement:
    """Run a program without host calls. Its outputs, registers and cycles must be right."""
    expected = sim.run(image, inputs, lanes=lanes, trace=True, seed=0)
    if expected.host_calls:
        raise KyaniteError(f"{name} makes host calls, which are not simulated at gate level")
    bus = _GateBus(gates)
    core = _GateCore(bus, lanes)
    job = sim.Job(image, inputs, seed=0)
    job.load(core)
    result = job.finish(core.start(max_cycles=expected.cycles))
    for part in ("cycles", "outcome", "outputs", "registers"):
        if getattr(result, part) != getattr(expected, part):
            raise KyaniteError(f"the netlist and the simulator differ in the {part} of {name}")
    return Measurement(name, image, expected, np.array(bus.cycle_pj[: result.cycles]), bus.activity)


class _GateCore(RtlCore):
    def __init__(self, bus: Bus, lanes: int) -> None:
        self._connect(bus, lanes)


class _GateBus(Bus):
    """Keeps the energy and the activity of the last program that ran."""

    def __init__(self, gates: Gates) -> None:
        self._gates = gates
        self.cycle_pj: list[float] = []
        gates.drive(rst_n=0, wb_cyc_i=0, wb_stb_i=0)
        for _ in range(_RESET_CYCLES):
            gates.step()
        gates.drive(rst_n=1)
        gates.step()

    def close(self) -> None:
        pass

    def record(self, on: bool) -> None:
        # The driver calls this just before each command.
        self._waited = False

    def read(self, address: int, count: int = 1) -> Words:
        return np.array([self._access(address + 4 * i) for i in range(count)], np.uint32)

    def write(self, address: int, words: Words | Sequence[int], mask: int = ALL_BYTES) -> None:
        for i, word in enumerate(words):
            self._access(address + 4 * i, int(word), mask)

    def wait(self, cycles: int) -> bool:
        gates = self._gates
        if not self._waited:
            self._waited, self.cycle_pj = True, []
            gates.forget()
        for _ in range(cycles):
            self.cycle_pj.append(gates.step())
            if gates.sense("irq"):
                self.activity = gates.activity()
                return True
        return False

    def _access(self, address: int, data: int | None = None, mask: int = ALL_BYTES) -> int:
        gates = self._gates
        gates.drive(wb_cyc_i=1, wb_stb_i=1, wb_adr_i=address, wb_sel_i=mask)
        gates.drive(wb_we_i=data is not None, wb_dat_i=data or 0)
        for _ in range(_ACKNOWLEDGE_CYCLES):
            gates.step()
            if gates.sense("wb_ack_o"):
                gates.drive(wb_cyc_i=0, wb_stb_i=0)
                return gates.sense("wb_dat_o")
        raise KyaniteError("the netlist never acknowledged a bus access")
