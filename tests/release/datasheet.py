"""The tables of docs/datasheet.md. `python -m tests.release.datasheet` rewrites them."""

import functools
import json

import kyanite
from kyanite.peers import peer_figures
from openlane.pieces import FOLDER
from tests.programs.performance import STANDARDS, recorded
from tests.tables import row, with_tables

PAGE = FOLDER.parent / "docs/datasheet.md"
_MHZ = 90
_KALI_MHZ = 280
_SAPPHIRE_MHZ = 72
# Cycles and microjoules of a scheme's three operations, from its paper's table 9 and appendix K.
_SAPPHIRE = {
    "ml-kem-512": ((54_861, 4.59), (134_965, 10.18), (146_068, 12.07)),
    "ml-kem-768": ((84_110, 7.13), (184_080, 14.11), (198_011, 16.64)),
    "ml-kem-1024": ((116_841, 10.08), (236_886, 18.59), (256_828, 21.83)),
    "ml-dsa-44": ((167_433, 17.11), (634_763, 65.26), (229_481, 23.63)),
    "ml-dsa-65": ((223_272, 21.38), (815_636, 78.53), (276_221, 28.55)),
}
# Microseconds and microjoules, from its paper's tables VI and IV.
_KALI_PAIRS = {
    ("ml-kem-1024/encaps", "ml-kem-1024/decaps"): (90.2, 40.48),
    ("ml-dsa-65/sign", "ml-dsa-65/verify"): (262.7, 117.9),
}
_CORNERS = {
    "ss": "Slow: 1.60 V, 100 °C",
    "tt": "Typical: 1.80 V, 25 °C",
    "ff": "Fast: 1.95 V, -40 °C",
}


@functools.cache
def _milliwatts(program):
    return kyanite.profile(program, fmhz=_MHZ, runs=10).power_mw


def _cost(program, figure="cycles"):
    """Microseconds and microjoules."""
    measured = recorded("whole")[f"{program} 4"]
    microseconds = (measured[figure] or measured["cycles"]) / _MHZ
    return microseconds, microseconds * _milliwatts(program) / 1000


def corner_rows():
    layout = json.loads((FOLDER / "results/summary.json").read_text())
    yield row("Corner", "Highest clock, MHz", "Clock skew, ns", "Slack on Caravel's bus, ns")
    yield "|---|--:|--:|--:|"
    for process, title in _CORNERS.items():
        nanoseconds = (f"{layout[key][process]:.2f}" for key in ("clock_skew_ns", "bus_slack_ns"))
        yield row(title, f"{layout['fmax_mhz'][process]:.1f}", *nanoseconds)


def operation_rows():
    yield row("Operation", "µs", "µJ", "mW", "Sapphire, µs", "Sapphire, µJ", "KaLi, µs")
    yield "|---|--:|--:|--:|--:|--:|--:|"
    for group in STANDARDS:
        for index, operation in enumerate(group.operations):
            program = f"{group.scheme}/{operation}"
            sapphire = ["", ""]
            if group.scheme in _SAPPHIRE:
                cycles, microjoules = _SAPPHIRE[group.scheme][index]
                sapphire = [round(cycles / _SAPPHIRE_MHZ), f"{microjoules:.1f}"]
            (kali,) = (peer for peer in peer_figures(program) if peer.name == "KaLi")
            ours = (*(f"{each:.1f}" for each in _cost(program)), round(_milliwatts(program)))
            theirs = f"{kali.cycles / _KALI_MHZ:.1f}" if kali.cycles else ""
            yield row(f"`{program}`", *ours, *sapphire, theirs)


def pair_rows():
    yield row("Together", "µs", "µJ", "KaLi, µs", "KaLi, µJ")
    yield "|---|--:|--:|--:|--:|"
    for pair, kali in _KALI_PAIRS.items():
        ours = map(sum, zip(*(_cost(each, "first_attempt_cycles") for each in pair), strict=True))
        yield row("`{}` and `{}`".format(*pair), *(f"{each:.1f}" for each in (*ours, *kali)))


def page():
    tables = map(list, (corner_rows(), operation_rows(), pair_rows()))
    return with_tables(PAGE.read_text(encoding="utf-8"), tables)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
