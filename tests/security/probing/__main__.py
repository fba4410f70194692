"""The probing check on sky130's cells, of the small gadgets and of those that the builds hold.

Run it as `python -m tests.security.probing`.
"""

import sys

from kyanite._base.errors import KyaniteError
from kyanite.hw.builds import small_gadget_files, verilog_files
from kyanite.hw.synth import find_libraries

from .gadgets import SHIPPED, SMALL
from .netlist import synthesise
from .separation import MODULES, meetings


def main():
    sources = {path.stem: path for path in (*small_gadget_files(), *verilog_files(masked=True))}
    findings = []
    for module, gadget in (SMALL | SHIPPED).items():
        netlist = synthesise(module, [sources[module]], find_libraries()[0])
        report = gadget.check(netlist)
        print(
            f"{module}: {len(netlist.flops)} flip-flops, {report.views} views, "
            f"{report.counted} counted, {len(report.leaks)} leak, "
            f"{len(report.undecided)} undecided",
            flush=True,
        )
        findings += report.leaks + report.undecided
    for module in MODULES:
        met = list(meetings(module, verilog_files(masked=True), find_libraries()[0]))
        print(f"{module}: {len(met)} wires see both domains", flush=True)
        findings += met
    return "\n".join(findings[:20]) or None


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KyaniteError as error:
        sys.exit(str(error))
