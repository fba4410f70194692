"""A leakage test's report, as `kyanite leakage` and `kyanite results` show it."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from kyanite.cli.constant_time import source_line
from kyanite.cli.output import print_json_with_warnings, print_table

if TYPE_CHECKING:
    from kyanite.analysis.leakage import LeakageReport, Peak
    from kyanite.analysis.leakage.findings import Activity


def show_report(report: LeakageReport, peaks: int, plot: Path | None, as_json: bool) -> None:
    if plot:
        report.plot(plot)
    if as_json:
        print_json_with_warnings(_record(report, peaks))
    else:
        _print_report(report, peaks)


def _record(report: LeakageReport, peaks: int) -> dict[str, Any]:
    record = {name: value for name, value in vars(report).items() if name != "runs"}
    return record | {
        "leaks": report.leaks,
        "found_after": report.found_after,
        "peaks": [_peak_record(peak) for peak in report.peaks[:peaks]],
        "history": [each._asdict() for each in report.history],
    }


def _peak_record(peak: Peak) -> dict[str, Any]:
    activities = [
        {name: value for name, value in vars(each).items() if name != "origin"}
        | {"source": source_line(each.origin, each.pc)}
        for each in peak.activities
    ]
    return vars(peak) | {"activities": activities}


def _describe(activity: Activity) -> str:
    """The instruction and its line, then the lines of the macros that led there."""
    frames = reversed(activity.origin.chain if activity.origin else ())
    lines = [source_line(activity.origin, activity.pc)]
    lines += (
        f"{Path(f.location.file).name}:{f.location.line}" for f in frames if f.kind == "macro"
    )
    return f"{'' if activity.running else 'after '}{activity.instruction} at {' < '.join(lines)}"


def _print_report(report: LeakageReport, peaks: int) -> None:
    varied = ", ".join(report.varied)
    print(f"{report.program}: two runs of {report.traces:,} traces, varying {varied}")
    bits = "" if report.bits is None else f"{report.bits:,} "
    print(
        f"{report.cycles[1] - report.first_cycle:,} cycles of {bits}flip-flops and "
        f"SRAM pins, in {len(report.channels)} sum{'' if len(report.channels) == 1 else 's'}"
    )
    for run, (worst, over) in enumerate(
        zip(report.max_t_by_run, report.points_over_by_run, strict=True), 1
    ):
        print(f"run {run}: largest |t| {worst:.2f}; points over {report.threshold:.2f}: {over:,}")
    if report.peaks[:peaks]:
        rows = [
            (
                *(f"{t:.1f}" for t in peak.t),
                f"{peak.cycle:,}",
                f"{peak.points:,}",
                peak.module,
                "; ".join(map(_describe, peak.activities)),
            )
            for peak in report.peaks[:peaks]
        ]
        headings = ["t1", "t2", "cycle", "points", "module", "source"]
        print_table(headings, rows, numeric=headings[:4])
    both = f"the largest |t| in both runs at one point is {report.max_t:.2f}"
    if report.leaks:
        print(f"leak found after {report.found_after:,} traces: {both}")
    else:
        print(f"no leak found: {both}")
