"""Have OpenSTA price one simulated operation, as a check on our own reading of the Liberty data."""

import argparse
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from kyanite._base.errors import KyaniteError
from kyanite.analysis.characterise import workloads
from kyanite.analysis.characterise.circuit import Circuit
from kyanite.analysis.characterise.derive import typical_circuit
from kyanite.analysis.characterise.gates import Activity, Gates
from kyanite.analysis.characterise.netlist import HIGH, format_netlist
from kyanite.analysis.characterise.simulation import measure
from kyanite.hw.builds import DEFAULT_LANES, LANE_COUNTS

_PERIOD_NS = 10
_TOTAL = re.compile(r"^Total\s+(\S+)\s+(\S+)", re.MULTILINE)


def dynamic_nj(sta: str, circuit: Circuit, activity: Activity) -> float:
    """Internal and switching energy, from the same netlist, wire loads and transition counts."""
    clock = f"n{circuit.netlist.inputs['clk'][0]}"
    script = [
        *(f"read_liberty {{{path}}}" for path in circuit.library.paths),
        "read_verilog top.v",
        "link_design top",
        f"create_clock -period {_PERIOD_NS} {clock}",
        f"set_propagated_clock {clock}",
        *(f"set_load {pf:.6f} [get_nets n{net}]" for net, pf in enumerate(circuit.wires) if pf),
        "read_saif -scope top top.saif",
        "report_power -digits 5",
    ]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "top.v").write_text(format_netlist(circuit.netlist))
        Path(folder, "top.saif").write_text("\n".join(_saif(circuit, activity)))
        Path(folder, "power.tcl").write_text("\n".join(script))
        command = [sta, "-no_splash", "-exit", "power.tcl"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    total = _TOTAL.search(done.stdout)
    if total is None or not float(total[1]):
        said = (done.stdout + done.stderr)[-2000:]
        raise KyaniteError(f"{sta} gave no internal power; we use OpenSTA 2.7:\n{said}")
    print(done.stdout[done.stdout.find("Group") :], file=sys.stderr)
    return (float(total[1]) + float(total[2])) * activity.cycles * _PERIOD_NS


def _saif(circuit: Circuit, activity: Activity) -> Iterator[str]:
    duration = activity.cycles * _PERIOD_NS
    high = np.rint(activity.high_cycles * _PERIOD_NS).astype(int)
    high[HIGH] = duration
    records = [
        f"(T0 {duration - ns}) (T1 {ns}) (TC {int(toggles)})"
        for ns, toggles in zip(high.tolist(), activity.toggles.tolist(), strict=True)
    ]
    yield f"(SAIFILE (DIVIDER /) (TIMESCALE 1 ns) (DURATION {duration}) (INSTANCE top"
    for number, instance in enumerate(circuit.netlist.instances):
        yield f"(INSTANCE g{number} (NET"
        for pin, nets in instance.pins.items():
            for bit, net in enumerate(nets):
                yield (
                    f"({pin} {records[net]})"
                    if len(nets) == 1
                    else rf"({pin}\[{bit}\] {records[net]})"
                )
        yield "))"
    yield "))"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("netlist", type=Path, help="what `make synth` wrote")
    parser.add_argument("--spef", type=Path, help="the wires of a netlist that `make gds` wrote")
    parser.add_argument("--lanes", type=int, choices=LANE_COUNTS, default=DEFAULT_LANES)
    parser.add_argument("--program", default=workloads.CHECKED_OPERATIONS[0])
    parser.add_argument("--sta", default="sta", help="OpenSTA's program")
    options = parser.parse_args()
    try:
        circuit = typical_circuit(options.netlist, options.spef)
        run = measure(Gates(circuit), options.lanes, *workloads.operation(options.program))
        theirs, ours = dynamic_nj(options.sta, circuit, run.activity), run.cycle_pj.sum() / 1000
    except (KyaniteError, OSError) as error:
        sys.exit(str(error))
    print(f"{run.name}: {ours:,.0f} nJ by our sum, {theirs:,.0f} nJ by OpenSTA's")


if __name__ == "__main__":
    main()
