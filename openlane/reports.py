"""Reads what the steps' own reports say beyond their metrics."""

import itertools
import json
import re
from collections import Counter
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from openlane.runs import Run
from openlane.verdict import SIGN_OFF_TIMING

_PATHS_KEPT = 3
_PATH = re.compile(
    r"^Startpoint: (\S+).*?^Endpoint: (\S+).*?(\S+)\s+slack \(", re.MULTILINE | re.DOTALL
)
_BUS_SLACK = re.compile(r"^Path Group: bus$.*?(\S+)\s+slack \(", re.MULTILINE | re.DOTALL)
_LIBRARY_CELL = re.compile(r"sky130_(fd|ef)_sc_hd__|VIA_")


def worst_paths(run: Run) -> dict[str, dict[str, list[dict[str, Any]]]]:
    """For each corner, the paths with the least setup slack and the least hold slack."""
    folder = run.folder_of(SIGN_OFF_TIMING)
    return {
        setup.parent.name: {"setup": _paths(setup), "hold": _paths(setup.with_name("min.rpt"))}
        for setup in sorted(folder.glob("*/max.rpt") if folder else [])
    }


def _paths(report: Path) -> list[dict[str, Any]]:
    paths = sorted(_PATH.findall(report.read_text()), key=lambda path: float(path[2]))
    return [
        {"from": start, "to": end, "slack_ns": round(float(slack), 3)}
        for start, end, slack in itertools.islice(paths, _PATHS_KEPT)
    ]


def bus_slack_ns(run: Run, process: str) -> float | None:
    """The least setup slack of the paths that constraints.sdc times at Caravel's own clock."""
    folder = run.folder_of(SIGN_OFF_TIMING)
    reports = folder.glob(f"*_{process}_*/max.rpt") if folder else ()
    slacks = [float(each) for report in reports for each in _BUS_SLACK.findall(report.read_text())]
    return round(min(slacks), 3) if slacks else None


def routing_iterations(run: Run) -> list[dict[str, Any]]:
    """The violations left by each iteration of detailed routing so far, across interruptions."""
    log = run.checkpoints / "log.jsonl"
    return [json.loads(line) for line in log.read_text().splitlines()] if log.exists() else []


def drc_errors(run: Run) -> dict[str, Any]:
    folder = run.folder_of("KLayout.DRC")
    if folder is None:
        return {"drc_errors": None, "drc_errors_in_macros": None}
    return count_drc_errors(folder / "reports/drc.klayout.lyrdb", run.piece.top)


def count_drc_errors(report: Path, top: str) -> dict[str, Any]:
    """KLayout's errors outside the macros, and by rule those inside them.

    KLayout charges an error to the deepest cell that has it whatever lies around or over it. So
    an error in one of a macro's own cells is its makers', and any other is ours.
    """
    ours, theirs = 0, Counter[str]()
    for item in ElementTree.parse(report).iterfind("items/item"):
        cell = item.findtext("cell", "").partition(":")[0]
        if cell == top or _LIBRARY_CELL.match(cell):
            ours += 1
        else:
            theirs[item.findtext("category", "").strip("'")] += 1
    return {"drc_errors": ours, "drc_errors_in_macros": dict(sorted(theirs.items()))}
