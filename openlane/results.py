"""Turns LibreLane's metrics and reports into a piece's summary, and publishes it."""

import hashlib
import json
import math
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from kyanite._base.files import write_file
from openlane import reports
from openlane.pieces import HARDWARE
from openlane.runs import Run
from openlane.verdict import COUNTED, PER_CORNER, SIGN_OFF_TIMING, WAIVED

SUMMARY_VERSION = 1
_PROCESSES = ("tt", "ss", "ff")


def summarise(run: Run, origin: Mapping[str, Any]) -> dict[str, Any]:
    """What the finished steps measured. `origin` says what the run was made from.

    Earlier steps leave estimates under the same names, so a figure is null until its step has run.
    """
    piece, metrics = run.piece, run.state()["metrics"]
    done = piece.steps[: len(run.finished_steps())]
    period = piece.settings["CLOCK_PERIOD"]

    def settled(step: str, metric: str, scale: float = 1) -> float | None:
        return round(metrics[metric] * scale, 3) if step in done else None

    def by_process(metric: str) -> dict[str, list[float]]:
        """A metric at the three wire corners of each process corner."""
        keys = [key for key in metrics if key.startswith(f"{metric}__corner:")]
        timed = keys if SIGN_OFF_TIMING in done else []
        return {each: [metrics[key] for key in timed if f"_{each}_" in key] for each in _PROCESSES}

    def largest(metric: str) -> dict[str, float | None]:
        return {
            process: round(max(map(abs, values)), 3) if values else None
            for process, values in by_process(metric).items()
        }

    return {
        "version": SUMMARY_VERSION,
        "top": piece.top,
        **origin,
        "verilog_commit": _first_commit_with(origin.get("verilog_sha256")),
        "complete": done == piece.steps,
        "last_step": done[-1] if done else None,
        "die_um": piece.settings["DIE_AREA"][2:],
        "gds": _describe(Path(gds)) if (gds := run.state().get("gds")) else None,
        "clock_mhz": _megahertz(period),
        "fmax_mhz": {
            process: _megahertz(period - min(slacks)) if slacks else None
            for process, slacks in by_process("timing__setup__ws").items()
        },
        "bus_slack_ns": {process: reports.bus_slack_ns(run, process) for process in _PROCESSES},
        "clock_skew_ns": largest("clock__skew__worst_setup"),
        "wire_metres": settled("OpenROAD.DetailedRouting", "route__wirelength", 1e-6),
        "ir_drop_mv": settled("OpenROAD.IRDropReport", "ir__drop__worst", 1e3),
        **{name: settled(check.step, check.metric) for name, check in COUNTED.items()},
        **{name: largest(check.metric) for name, check in PER_CORNER.items()},
        **reports.drc_errors(run),
        "waived": WAIVED,
    }


def publish(run: Run, summary: Mapping[str, Any], results: Path) -> None:
    """Write the results: the core's into `results`, and another piece's a folder down."""
    folder = results if run.piece.name == "core" else results / run.piece.name
    contents = {
        "summary": summary,
        "metrics": run.state()["metrics"],
        "paths": {"version": 1, "corners": reports.worst_paths(run)},
        "routing": {"version": 1, "iterations": reports.routing_iterations(run)},
    }
    for name, content in contents.items():
        write_record(folder / f"{name}.json", content)
    (folder / "layout.png").unlink(missing_ok=True)
    if pictures := [picture for step in run.finished_steps() for picture in step.glob("*.png")]:
        shutil.copyfile(pictures[-1], folder / "layout.png")


def write_record(path: Path, record: Mapping[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_file(path, json.dumps(record, indent=2).encode() + b"\n")


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _megahertz(period_ns: float) -> float:
    return math.floor(1e4 / period_ns) / 10


def _describe(gds: Path) -> dict[str, Any]:
    return {"bytes": gds.stat().st_size, "sha256": sha256_of(gds)}


def _first_commit_with(verilog_sha256: str | None) -> str | None:
    """The commit that brought bsc's output with this hash, if this checkout's history has it."""
    if not verilog_sha256 or not shutil.which("git"):
        return None
    search = ["git", "log", "--format=%H", f"-S{verilog_sha256}", "--", "verilog/hashes.json"]
    found = subprocess.run(search, cwd=HARDWARE, capture_output=True, text=True, check=False)
    return found.stdout.split()[-1] if found.stdout else None
