"""`make soc`: runs firmware on the example system, and checks what it prints."""

import argparse
import sys
import tempfile
from pathlib import Path

from kyanite import KyaniteError
from kyanite.hw.builds import DEFAULT_LANES, LANE_COUNTS

from . import oracles, system


def main() -> int:
    parser = argparse.ArgumentParser("python -m host.soc", description=__doc__)
    parser.add_argument("firmware", nargs="?", choices=system.FIRMWARE, default="exchange")
    parser.add_argument("--lanes", type=int, choices=LANE_COUNTS, default=DEFAULT_LANES)
    parser.add_argument(
        "--stuck",
        nargs=4,
        default=(),
        metavar=("SRAM", "ROW", "BIT", "VALUE"),
        help="hold a bit of programRam, dataRam, twiddleRam or polys.sram_0 to 7 at 0 or 1",
    )
    options = parser.parse_args()
    if options.stuck and not (
        all(map(str.isdecimal, options.stuck[1:])) and options.stuck[3] in ("0", "1")
    ):
        parser.error("--stuck takes numbers for ROW and BIT, and 0 or 1 for VALUE")

    source, programs = system.HERE / f"{options.firmware}.c", system.FIRMWARE[options.firmware]
    try:
        with tempfile.TemporaryDirectory() as folder:
            firmware = system.build_firmware(source, programs, Path(folder))
            finished = system.simulate(firmware, options.lanes, options.stuck)
    except KyaniteError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    print(finished.stdout, end="")
    print(finished.stderr, end="", file=sys.stderr)
    if finished.returncode or options.firmware != "exchange":
        return finished.returncode
    if wrong := oracles.disagreements(finished.stdout):
        print(f"error: the oracles disagree on: {', '.join(wrong)}", file=sys.stderr)
        return 1
    print("kyber-py, dilithium-py and hashlib give the same values.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
