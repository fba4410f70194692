"""Compare the RTL with the instruction simulator on random programs."""

from __future__ import annotations

import argparse
import sys
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

from kyanite._base.errors import KyaniteError
from kyanite.hw.builds import LANE_COUNTS, MASKED_LANE_COUNTS
from kyanite.isa.tables import INSTRUCTIONS
from kyanite.sim.fuzz.compare import Bench, describe, simulate
from kyanite.sim.fuzz.coverage import Coverage
from kyanite.sim.fuzz.generator import DEFAULT_LENGTH, KINDS, generate
from kyanite.sim.rtl import RtlCore
from kyanite.sim.rtl.peek import PeekingCore

_LONGEST = 60  # so that a program and its helpers always fit the instruction memory
_PROGRESS_EVERY = 500


def _instructions(text: str) -> list[str]:
    """Names of instructions, or of units, which stand for all of theirs."""
    chosen = []
    for word in text.split(","):
        if not (named := [n for n, each in INSTRUCTIONS.items() if word in (n, each.unit)]):
            raise argparse.ArgumentTypeError(f"there is no instruction or unit {word!r}")
        chosen += named
    return chosen


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m kyanite.sim.fuzz", description=__doc__)
    add = parser.add_argument
    add("--count", type=int, default=100, help="how many programs, each with the next seed")
    add("--seed", type=int, default=0, help="the first program's seed")
    add("--lanes", type=int, nargs="+", choices=LANE_COUNTS, help="in turn")
    add("--masked", action="store_true", help="the masked build, with its instructions too")
    add("--only", type=_instructions, default=(), help="instructions or units, with commas")
    add("--kind", choices=KINDS, help="by default a mix, or valid programs with --only")
    add("--length", type=int, default=DEFAULT_LENGTH, help="instructions in each, without helpers")
    add("--failures", type=int, default=1, help="stop after this many mismatches")
    add("--show", action="store_true", help="print each program as the simulator runs it")
    add("--vcd", type=Path, help="write waveforms; for one lane count")
    add("--peek", action="store_true", help="faster: read final memories from the RAM models")
    add("--hardware", type=Path, help="a folder to use in place of hw/")
    options = parser.parse_args()
    options.lanes = options.lanes or (MASKED_LANE_COUNTS if options.masked else LANE_COUNTS)
    if options.seed < 0 or not 0 <= options.length <= _LONGEST:
        parser.error(f"the seed must not be negative, and the length must be 0 to {_LONGEST}")
    if options.vcd and len(options.lanes) > 1:
        parser.error("--vcd needs one lane count")
    return options


def _campaign(options: argparse.Namespace, benches: dict[int, Bench]) -> int:
    coverage, agreed, failed = Coverage(options.masked), 0, 0
    for seed in range(options.seed, options.seed + options.count):
        lanes = options.lanes[seed % len(options.lanes)]
        case = generate(seed, options.kind, options.only, options.length, options.masked)
        if options.show:
            events = simulate(case, lanes).trace
            print("\n".join(describe(event) for event in events if event.name != "prefix"))
        if mismatch := benches[lanes].check(case, locate=not options.vcd):
            print(f"--seed {seed} --lanes {lanes} ({case.kind}): {mismatch.report}\n", flush=True)
            failed += 1
            if failed >= options.failures:
                break
            continue
        coverage.add(case, lanes)
        agreed += 1
        if agreed % _PROGRESS_EVERY == 0:
            print(f"{agreed} agree so far", file=sys.stderr)
    print(f"{agreed} programs agree, {failed} differ")
    if not (failed or options.only or options.show):
        print(coverage.report())
    return 1 if failed else 0


def main() -> int:
    options = _options()
    core = partial(
        PeekingCore if options.peek else RtlCore,
        seed=options.seed,
        vcd=options.vcd,
        hardware=options.hardware,
        masked=options.masked,
    )
    try:
        with ExitStack() as stack:
            benches = {
                lanes: stack.enter_context(closing(Bench(partial(core, lanes))))
                for lanes in options.lanes
            }
            return _campaign(options, benches)
    except KyaniteError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
