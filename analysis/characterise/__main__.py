"""Fit the sky130 energy model to a build's netlist, and print its errors."""

import argparse
import json
import re
import sys
from functools import partial
from pathlib import Path
from typing import Any

from kyanite._base.errors import KyaniteError
from kyanite._base.files import write_file
from kyanite.analysis.characterise.derive import derive
from kyanite.hw.builds import DEFAULT_LANES, LANE_COUNTS
from kyanite.hw.synth import synthesise
from kyanite.sim.energy.sky130 import coefficients_path

_INNERMOST = re.compile(r"\[[^][{}]*\]|\{(?:[^][{}\n]*\n){1,5}\s*\}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="kyanite.analysis.characterise", description=__doc__)
    parser.add_argument("--lanes", type=int, choices=LANE_COUNTS, default=DEFAULT_LANES)
    parser.add_argument("--netlist", type=Path, help="what `make synth` wrote; else map it now")
    parser.add_argument("--spef", type=Path, help="the wires of a --netlist that `make gds` wrote")
    parser.add_argument("--record", action="store_true", help="replace the shipped coefficients")
    options = parser.parse_args()
    if options.spef and not options.netlist:
        parser.error("--spef needs the --netlist that it was extracted for")
    folder = Path(f"build/synth/lanes{options.lanes}")
    try:
        if options.netlist is None:
            print(f"Mapping {options.lanes} lanes into {folder}", file=sys.stderr)
            synthesise(options.lanes, folder)
        netlist = options.netlist or folder / "kyanite.v"
        record = derive(options.lanes, netlist, options.spef, partial(print, file=sys.stderr))
        _print_errors(record)
        if options.record:
            path = coefficients_path(options.lanes, routed=record["routed"])
            write_file(path, _formatted(record).encode())
    except (KyaniteError, OSError) as error:
        sys.exit(str(error))


def _print_errors(record: dict[str, Any]) -> None:
    for kind, checked in record["checked_instructions"].items():
        print(f"{kind:<24}{checked['worst_error']:+7.1%} at worst")
    for name, checked in record["checked_operations"].items():
        error = checked["model_nj"] / checked["gate_level_nj"] - 1
        print(f"{name:<24}{error:+7.1%} of {checked['gate_level_nj']:,} nJ")


def _formatted(record: dict[str, Any]) -> str:
    """JSON with each list, and each small object, on one line."""
    return (
        _INNERMOST.sub(lambda found: " ".join(found[0].split()), json.dumps(record, indent=2))
        + "\n"
    )


if __name__ == "__main__":
    main()
