"""Lays a priced circuit out in the tables of `gates.c`, and steps it."""

from __future__ import annotations

import ctypes
import functools
import os
import shutil
import subprocess
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kyanite._base.errors import KyaniteError
from kyanite.analysis.characterise.circuit import Circuit
from kyanite.analysis.characterise.liberty import Floats, truth_table
from kyanite.analysis.characterise.netlist import HIGH, Instance
from kyanite.analysis.characterise.physical import is_clock_gate

_TICK_NS = 0.01
_WHEEL = 1024
_Table = NDArray[Any]


def _record(*fields: tuple[str, str]) -> np.dtype[Any]:
    return np.dtype([(name, kind) for names, kind in fields for name in names.split()], align=True)


_NET = _record(
    ("truth", "u8"),
    ("first_sink", "u4"),
    ("energy", "f4"),
    ("toggles", "u4"),
    ("high_cycles", "i4"),
    ("due odd_in_cycle", "u2"),
    ("inputs value target unused", "u1"),
)
_SINK = _record(("net", "u4"), ("mask fall rise unused", "u1"))
_FLOP = _record(("d q delay", "u4"))
_DOMAIN = _record(("parent enable first_flop end_flop ticks ticking", "u4"), ("energy", "f8"))
_SRAM = _record(
    ("domain rstb ce we address_bits width delay first_word", "u4"),
    ("addr", "16u4"),
    ("wmask", "8u4"),
    ("din dout", "64u4"),
    ("cycles", "4u4"),
    ("energy", "4f8"),
)
_DESIGN = _record(("tables", "8u8"), ("counts", "4u4"), ("cycle", "u4"), ("glitch_energy", "f8"))


@dataclass(frozen=True)
class Activity:
    """What each net and SRAM did over some cycles."""

    cycles: int
    toggles: Floats
    high_cycles: Floats
    sram_cycles: Floats  # for each SRAM, by we + 2 ce
    glitch_pj: float


class Gates:
    """A running circuit. Every flip-flop and SRAM starts at zero."""

    def __init__(self, circuit: Circuit) -> None:
        self.circuit = circuit
        netlist = circuit.netlist
        self._nets = np.zeros(len(netlist.names) + 1, _NET)
        self._nets["energy"][:-1] = circuit.transition_pj()
        self._nets["truth"][HIGH] = 1
        self.domain_of, self._domains = _clock_domains(circuit)
        clocked = self.domain_of >= 0
        per_tick = 2 * self._nets["energy"][:-1][clocked].astype(float)
        self._domains["energy"] = np.bincount(self.domain_of[clocked], per_tick)
        sinks, flops = self._wire_logic(), self._wire_flops()
        self._srams, words = self._wire_srams()
        driven = {name: nets for name, nets in netlist.inputs.items() if name != "clk"}
        input_nets = np.array([net for nets in driven.values() for net in nets], np.uint32)
        input_values = np.zeros(len(input_nets), np.uint8)
        ends = np.cumsum([len(nets) for nets in driven.values()])
        self._inputs = dict(zip(driven, np.split(input_values, ends), strict=False))
        self._tables = (
            *(self._nets, sinks, flops, self._domains, self._srams, words),
            *(input_nets, input_values),
        )
        self._design = np.zeros(1, _DESIGN)
        self._design["tables"] = [table.ctypes.data for table in self._tables]
        self._design["counts"] = list(map(len, (clocked, self._domains, self._srams, input_nets)))
        self._call("power_up")

    @property
    def resting_pj(self) -> float:
        """What a cycle costs at the least: the ungated clock, and SRAMs that it reaches."""
        ungated = self._srams[self._srams["domain"] == 0]
        return float(self._domains["energy"][0] + ungated["energy"][:, 0].sum())

    def drive(self, **ports: int) -> None:
        """Set inputs, from just after the next rising edge."""
        for name, value in ports.items():
            bits = self._inputs[name]
            bits[:] = value >> np.arange(len(bits)) & 1

    def sense(self, port: str) -> int:
        bits = self._nets["value"][self.circuit.netlist.outputs[port]]
        return int.from_bytes(np.packbits(bits, bitorder="little").tobytes(), "little")

    def step(self) -> float:
        """Run one cycle, and give its dynamic energy in pJ."""
        return self._call("step")

    def forget(self) -> None:
        """Start counting activity afresh."""
        for counts in (self._nets["toggles"], self._nets["high_cycles"], self._domains["ticks"]):
            counts[:] = 0
        self._nets["odd_in_cycle"] = self._srams["cycles"] = 0
        self._design["cycle"] = self._design["glitch_energy"] = 0

    def activity(self) -> Activity:
        """Everything since `forget`."""
        nets, cycles = self._nets[:-1], int(self._design["cycle"][0])
        ticks = self._domains["ticks"][self.domain_of].astype(float)
        clocked = self.domain_of >= 0
        return Activity(
            cycles,
            np.where(clocked, 2 * ticks, nets["toggles"]),
            np.where(clocked, ticks / 2, nets["high_cycles"] + nets["value"] * float(cycles)),
            self._srams["cycles"].astype(float),
            float(self._design["glitch_energy"][0]),
        )

    def _call(self, function: str) -> float:
        energy: float = getattr(_simulator(), function)(self._design.ctypes.data)
        if energy < 0:
            raise KyaniteError("the netlist does not settle: it has a combinational loop")
        return energy

    def _wire_logic(self) -> _Table:
        sources, sinks = [np.empty(0, np.int32)], [np.empty(0, _SINK)]
        for cells in self.circuit.cells:
            if cells.cell.all("ff") or "GCLK" in cells.nets:
                continue
            inputs = [pin.name for pin in cells.cell.pins("input")]
            for output in cells.cell.pins("output"):
                if output.name not in cells.nets:
                    continue
                truth = truth_table(output.attributes["function"], inputs)
                self._nets["truth"][cells.nets[output.name]] = truth
                for arc in self.circuit.arcs(cells, output):
                    fed = np.zeros(len(arc.sources), _SINK)
                    fed["net"], fed["mask"] = arc.targets, 1 << inputs.index(arc.pin)
                    fed["rise"], fed["fall"] = _ticks(arc.rise_ns, 255), _ticks(arc.fall_ns, 255)
                    sources.append(arc.sources)
                    sinks.append(fed)
        source = np.concatenate(sources)
        counts = np.bincount(source, minlength=len(self._nets) - 1)
        self._nets["first_sink"][1:] = np.cumsum(counts)
        return np.concatenate(sinks)[np.argsort(source, kind="stable")]

    def _wire_flops(self) -> _Table:
        clocks, flops = [np.empty(0, np.int32)], [np.empty(0, _FLOP)]
        for cells in self.circuit.cells:
            if not cells.cell.all("ff"):
                continue
            if set(cells.nets) != {"CLK", "D", "Q"}:
                raise KyaniteError(f"cannot simulate {cells.cell.name}: only plain flip-flops")
            [arc] = self.circuit.arcs(cells, cells.cell.pins("output")[0])
            some = np.zeros(len(arc.sources), _FLOP)
            some["d"], some["q"] = cells.nets["D"], arc.targets
            some["delay"] = _ticks((arc.rise_ns + arc.fall_ns) / 2, _WHEEL - 1)
            clocks.append(arc.sources)
            flops.append(some)
        domains = self.domain_of[np.concatenate(clocks)]
        if (domains < 0).any():
            raise KyaniteError("a flip-flop's clock does not come from the port `clk`")
        counts = np.bincount(domains, minlength=len(self._domains))
        self._domains["end_flop"] = np.cumsum(counts)
        self._domains["first_flop"] = self._domains["end_flop"] - counts
        return np.concatenate(flops)[np.argsort(domains, kind="stable")]

    def _wire_srams(self) -> tuple[_Table, _Table]:
        table, words = np.zeros(len(self.circuit.srams), _SRAM), 0
        for row, sram in zip(table, self.circuit.srams, strict=True):
            row["domain"] = self.domain_of[sram.pins["clk"][0]]
            for pin in ("rstb", "ce", "we"):
                row[pin] = sram.pins[pin][0]
            for bus in ("addr", "wmask", "din", "dout"):
                row[bus][: len(sram.pins[bus])] = sram.pins[bus]
            row["address_bits"], row["width"] = len(sram.pins["addr"]), len(sram.pins["din"])
            row["delay"] = _ticks(np.array(self.circuit.sram_delay_ns(sram)), _WHEEL - 1)
            row["energy"], row["first_word"] = self.circuit.sram_cycle_pj(sram), words
            words += 1 << len(sram.pins["addr"])
        return table, np.zeros(words, np.uint64)


def _ticks(delay_ns: Floats, most: int) -> Floats:
    return np.clip(np.rint(delay_ns / _TICK_NS), 1, most)


def _clock_domains(circuit: Circuit) -> tuple[NDArray[np.intp], _Table]:
    """The domain of each net of the clock tree, -1 for other nets, and the domains."""
    passing: dict[int, list[Instance]] = defaultdict(list)
    for instance in circuit.netlist.instances:
        if is_clock_gate(instance):
            passing[instance.pins["CLK"][0]].append(instance)
        elif instance.pins.keys() in ({"A", "X"}, {"A", "Y"}):  # inverters come in pairs
            passing[instance.pins["A"][0]].append(instance)
    domain_of = np.full(len(circuit.wires), -1)
    domains, reached = [(0, HIGH)], [(circuit.netlist.inputs["clk"][0], 0)]
    while reached:
        net, domain = reached.pop()
        domain_of[net] = domain
        for instance in passing[net]:
            if is_clock_gate(instance):
                reached.append((instance.pins["GCLK"][0], len(domains)))
                domains.append((domain, instance.pins["GATE"][0]))
            else:
                [output] = instance.pins.get("X") or instance.pins["Y"]
                reached.append((output, domain))
    table = np.zeros(len(domains), _DOMAIN)
    table["parent"], table["enable"] = np.transpose(domains)
    return domain_of, table


@functools.cache
def _simulator() -> ctypes.CDLL:
    compiler = shutil.which(os.environ.get("CC") or "cc")
    if compiler is None:
        raise KyaniteError("the gate simulator needs a C compiler: put `cc` on PATH, or set CC")
    with tempfile.TemporaryDirectory() as folder:
        built, source = Path(folder, "gates.so"), Path(__file__).with_name("gates.c")
        command = [compiler, "-O2", "-shared", "-fPIC", "-o", str(built), str(source)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode:
            raise KyaniteError(f"{compiler} could not build the gate simulator:\n{done.stderr}")
        library = ctypes.CDLL(str(built))
    for function in (library.power_up, library.step):
        function.argtypes, function.restype = [ctypes.c_void_p], ctypes.c_double
    return library
