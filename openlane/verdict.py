"""What a piece must pass to close. Each of LibreLane's checkers is counted here, or waived."""

from collections.abc import Mapping
from typing import Any, NamedTuple

SIGN_OFF_TIMING = "OpenROAD.STAPostPNR"


class Check(NamedTuple):
    """The step that settles a count, its metric, and the checker of LibreLane's that reads it."""

    step: str
    metric: str
    checker: str | None = None


COUNTED = {
    "power_grid_errors": Check(
        "OpenROAD.GeneratePDN", "design__power_grid_violation__count", "PowerGridViolations"
    ),
    "routing_errors": Check("OpenROAD.DetailedRouting", "route__drc_errors", "TrDRC"),
    "antenna_violations": Check("OpenROAD.CheckAntennas", "antenna__violating__nets"),
    "hold_violations": Check(SIGN_OFF_TIMING, "timing__hold_vio__count", "HoldViolations"),
    "nets_without_parasitics": Check(SIGN_OFF_TIMING, "timing__unannotated_net_filtered__count"),
    "illegal_overlaps": Check(
        "Magic.SpiceExtraction", "magic__illegal_overlap__count", "IllegalOverlap"
    ),
    "lvs_errors": Check("Netgen.LVS", "design__lvs_error__count", "LVS"),
    # The summary counts the macros' own errors apart from these.
    "drc_errors": Check("KLayout.DRC", "klayout__drc_error__count", "KLayoutDRC"),
    "disconnected_pins": Check(
        "Odb.ReportDisconnectedPins", "design__critical_disconnected_pin__count", "DisconnectedPins"
    ),
}
"""Counts that must be zero."""

PER_CORNER = {
    "setup_violations": Check(SIGN_OFF_TIMING, "timing__setup_vio__count", "SetupViolations"),
    "slew_violations": Check(
        SIGN_OFF_TIMING, "design__max_slew_violation__count", "MaxSlewViolations"
    ),
    "capacitance_violations": Check(
        SIGN_OFF_TIMING, "design__max_cap_violation__count", "MaxCapViolations"
    ),
}
"""Counts at each process corner. Setup's must be zero at the typical one, and the others at all."""

_CORNERS = {"tt": "typical", "ss": "slow", "ff": "fast"}
_SHARE_OF_THE_CLOCK = {"tt": 1, "ss": 0.5, "ff": 1}

_LINTED = "`make lint` runs Verilator's lint on the same Verilog"
_SYNTHESISED = "netlist.py synthesises in LibreLane's place, and stops on any"
WAIVED = {
    "LintErrors": _LINTED,
    "LintWarnings": _LINTED,
    "LintTimingConstructs": _LINTED,
    "YosysUnmappedCells": _SYNTHESISED,
    "YosysSynthChecks": _SYNTHESISED,
    "NetlistAssignStatements": _SYNTHESISED,
    "WireLength": "sky130 sets no limit; the slew and antenna checks bound a wire's length",
    "MagicDRC": "Magic sees only the macros' abstracts; KLayout checks the GDS itself",
    "XOR": "it compares Magic's GDS with KLayout's, and only KLayout writes one",
}
"""The checkers that are not run, and why."""


def shortfalls(summary: Mapping[str, Any]) -> list[str]:
    """Why a piece has not closed; empty if it has. An older summary may lack a count."""
    counts = {name: summary.get(name) for name in COUNTED}
    counts |= {
        f"{name} at the {corner} corner": summary.get(name, {}).get(process)
        for name in PER_CORNER
        for process, corner in _CORNERS.items()
        if process == "tt" or name != "setup_violations"
    }
    found = [f"{count} {name.replace('_', ' ')}" for name, count in counts.items() if count]
    for process, corner in _CORNERS.items():
        reached = summary["fmax_mhz"].get(process)
        wanted = summary["clock_mhz"] * _SHARE_OF_THE_CLOCK[process]
        if reached is not None and reached < wanted:
            found.append(f"{reached} MHz at the {corner} corner, short of {wanted:g}")
        if (slack := summary.get("bus_slack_ns", {}).get(process) or 0) < 0:
            found.append(f"Caravel's bus is late by {-slack} ns at the {corner} corner")
    if outlined := summary.get("macros_as_outlines_only"):
        found.append(f"no GDS for {', '.join(outlined)}")
    if not summary["complete"]:
        found.append(f"not run beyond {summary['last_step'] or 'synthesis'}")
    elif unchecked := [name.replace("_", " ") for name, count in counts.items() if count is None]:
        found.append(f"not checked for {', '.join(unchecked)}")
    return found
