"""A second opinion from PROLEAD, which tests by statistics what the probing check works out.

Run it as `python -m tests.security.probing.prolead FOLDER`, with the folder in which PROLEAD 3.1
was built. It gets the same netlists and schedules, with secrets that are zero in one group and
random in the other.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from kyanite._base.errors import KyaniteError
from kyanite.hw.builds import small_gadget_files, verilog_files
from kyanite.hw.synth import find_libraries
from kyanite.isa.tables import Sharing

from .check import by_domain
from .faults import FAULTS, faulty_netlist
from .gadgets import CONVERT, SHIPPED_MODULI, SMALL, converter_schedules, job_fields
from .netlist import Net, Netlist, synthesise
from .values import Ports

# Of -log10(p). PROLEAD's own 5 is passed by chance in one of every 100,000 probes, and a whole run
# has more than that.
_THRESHOLD = 8
_SIMULATIONS = 64_000
_PROGRAM = "release/PROLEAD"


class _Inputs:
    """A schedule in PROLEAD's terms. Secrets, and masks below q, are elements of its field."""

    def __init__(self, netlist: Netlist, schedule: Sequence[Ports]) -> None:
        self.widths = {port: len(nets) for port, nets in netlist.inputs.items()}
        self.modulus = None
        self.xored_ports: tuple[str, ...] = ()  # PROLEAD shares an element only by addition
        if "run_job" in schedule[0]:
            gadget, held, _, q = job_fields(schedule[0]["run_job"])
            if gadget == CONVERT:
                self.modulus = q
                self.xored_ports = ("put_a", "put_b") if held == Sharing.BOOLEAN else ()
        self.fixed_group = ""  # from its highest bit down
        self.steps = [
            {"signals": [*self._signals(cycle, before, {"RST_N": 1, **ports})]}
            for cycle, (before, ports) in enumerate(pairwise([{}, *schedule]))
        ]

    def _signals(self, cycle: int, before: Ports, ports: Ports) -> Iterator[dict[str, str]]:
        operand = None
        for port, given in ports.items():
            if given is before.get(port):
                continue
            if isinstance(given, list) and given[0].domain is not None:
                # In odd cycles, a gadget that takes any sharing gets one operand twice.
                if not (operand and given[0].secret is None and cycle % 2):
                    operand = self._shares(port)
                fields = operand
            else:
                fields = self._unshared(port, given)
            low = 0
            for width, value in fields:
                if width:
                    yield {"name": f"{port}[{low + width - 1}:{low}]", "value": value}
                low += width

    def _shares(self, port: str) -> list[tuple[int, str]]:
        width = self.widths[port] // 2
        first, second = self._element(width, "0")
        return [_constant("$" * width), *first] if port in self.xored_ports else first + second

    def _unshared(self, port: str, given) -> list[tuple[int, str]]:
        width = self.widths[port]
        if isinstance(given, int):
            return [_constant(f"{given:0{width}b}")]
        return self._element(width, "$")[0] if given[0].limit else [_constant("$" * width)]

    def _element(self, width: int, fixed: str) -> list[list[tuple[int, str]]]:
        """Two shares of it. If only the first is used, PROLEAD gives the element whole."""
        bits = (self.modulus - 1).bit_length() if self.modulus else width
        span = f"[{len(self.fixed_group) + bits - 1}:{len(self.fixed_group)}]"
        self.fixed_group = fixed * bits + self.fixed_group
        padding = _constant("0" * (width - bits))
        return [[(bits, f"group_in{share}{span}"), padding] for share in range(2)]


def _constant(bits: str) -> tuple[int, str]:
    return len(bits), f"{len(bits)}'b{bits}"


def _verilog(netlist: Netlist, xored_ports: Sequence[str]) -> str:
    """Each input passes a register, before which `xored_ports` share their secret."""
    cells: dict[str, tuple[str, dict[str, str]]] = {}

    def wire(net: Net) -> str:
        return f"1'b{net}" if isinstance(net, str) else f"n{net}"

    def cell(output: str, kind: str, **pins: str) -> str:
        cells[output] = kind, pins | {"Q" if kind == "DFF" else "Y": output}
        return output

    def probe(name: str, wires: Sequence[str]) -> str:
        joined = wires[0]
        for each in wires:
            joined = cell(f"join{len(cells)}", "AND", A=joined, B=each)
        return cell(re.sub(r"\W+", "_", f"probe {name} {len(cells)}"), "AND", A=joined, B=joined)

    for port, nets in netlist.inputs.items():
        for index, net in enumerate(nets):
            given, half = f"{port}[{index}]", len(nets) // 2
            if port in xored_ports and index >= half:
                given = cell(f"second{net}", "XOR", A=given, B=f"{port}[{index - half}]")
            cell(wire(net), "DFF", C="CLK", D=given)
    (results,) = netlist.outputs.values()
    cones = [*results, *(cone for flop in netlist.flops for cone in (flop.next, flop.enable))]
    for out, a, b in (gate for cone in cones for gate in cone.gates):
        if b is None:
            cell(wire(out), "NOT", A=wire(a))
        else:
            cell(wire(out), "AND", A=wire(a), B=wire(b))
    for flop in netlist.flops:
        clock = cell(f"clock{flop.enable.net}", "AND", A="CLK", B=wire(flop.enable.net))
        cell(wire(flop.net), "DFF", C=clock, D=probe(flop.name, [wire(flop.next.net)]))
    outputs = [
        probe(f"outputs {domain}", [wire(cone.net) for cone in own])
        for domain, own in enumerate(by_domain(netlist))
    ]
    return "\n".join(
        [
            f"module gadget ({', '.join(['CLK', *netlist.inputs, *outputs])});",
            "input CLK;",
            *(f"input [{len(nets) - 1}:0] {port};" for port, nets in netlist.inputs.items()),
            *(f"{'output' if name in outputs else 'wire'} {name};" for name in cells),
            *(
                f"{kind} cell_{name} ({', '.join(f'.{p}({w})' for p, w in pins.items())});"
                for name, (kind, pins) in cells.items()
            ),
            "endmodule\n",
        ]
    )


def _settings(inputs: _Inputs, compact: bool) -> dict:
    return {
        "performance": {
            "max_number_of_threads": "half",
            "minimize_probing_sets": "trivial",
            "compact_distributions": compact,
        },
        "input_finite_field": {"base": inputs.modulus or 2, "exponent": 1, "is_additive": True},
        "simulation": {
            "groups": [
                _constant(bits)[1] for bits in (inputs.fixed_group, "$" * len(inputs.fixed_group))
            ],
            "input_sequence": inputs.steps,
            "number_of_clock_cycles": len(inputs.steps) + 1,
            "number_of_simulations": _SIMULATIONS,
            "number_of_simulations_per_step": _SIMULATIONS,
        },
        "hardware": {"clock_signal_name": "CLK"},
        "side_channel_analysis": {
            "order": 1,
            "transitional_leakage": True,
            "probe_placement": {"include": {"signals": "probe_.*"}, "exclude": {}},
        },
    }


def _leaks(folder: Path, what: str, netlist: Netlist, schedule, compact: bool = False) -> bool:
    """With `compact`, a probe shows only how many of its bits are set."""
    inputs = _Inputs(netlist, list(schedule))
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "design.v").write_text(_verilog(netlist, inputs.xored_ports))
        Path(scratch, "config.json").write_text(json.dumps(_settings(inputs, compact)))
        command = [folder / _PROGRAM, "-l", folder / "library.json", "-n", "custom"]
        command += ["-m", "gadget"]
        run = subprocess.run(command, cwd=scratch, capture_output=True, text=True, check=False)
    rows = re.findall(rf"\| *{_SIMULATIONS}\b[^|]*\| *(\S+) *\| *(\S+) *\|", run.stdout)
    assert rows, f"PROLEAD did not finish:\n{run.stdout[-1000:]}{run.stderr}"
    strongest, probe = max((float(value), probe) for probe, value in rows)
    print(f"{what}: -log10(p) reaches {strongest:.2f}, at {probe}", flush=True)
    return strongest > _THRESHOLD


def _findings(folder: Path) -> Iterator[str]:
    sources = {path.stem: path for path in (*small_gadget_files(), *verilog_files(masked=True))}
    liberty = find_libraries()[0]
    for fault, (change, finding) in FAULTS.items():
        module, netlist = change[0], faulty_netlist(*change, liberty)
        schedule = SMALL[module].schedules(netlist)[finding.partition(":")[0]]
        if not _leaks(folder, f"planted, {fault}", netlist, schedule):
            yield f"not found: {fault}"
    for module, gadget in SMALL.items():
        netlist = synthesise(module, [sources[module]], liberty)
        for name, schedule in gadget.schedules(netlist).items():
            if _leaks(folder, f"{module}, {name}", netlist, schedule):
                yield f"leaks: {module}, {name}"
    # Of the shipped converter, the jobs that the exact check cannot count.
    netlist = synthesise("mkConverter", [sources["mkConverter"]], liberty)
    for name, schedule in converter_schedules(netlist, SHIPPED_MODULI).items():
        what = f"mkConverter, {name}"
        if "to ARITHMETIC" in name and _leaks(folder, what, netlist, schedule, compact=True):
            yield f"leaks: {what}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder.resolve()
    if not (folder / _PROGRAM).is_file():
        parser.error(f"there is no {folder / _PROGRAM}")
    return "\n".join(_findings(folder)) or None


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KyaniteError as error:
        sys.exit(str(error))
