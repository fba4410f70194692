"""A leakage test's statistics as CSV."""

import csv
import io

from kyanite.analysis.cells import inert
from kyanite.analysis.leakage.findings import Findings

_FIGURES = ("t", "difference", "error")


def as_csv(findings: Findings) -> str:
    """A line for each cycle and channel, with the figures of both runs."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    columns = {
        f"{name}{number}": getattr(run, name)
        for name in _FIGURES
        for number, run in enumerate(findings.runs, 1)
    }
    writer.writerow(["cycle", "channel", *columns])
    channels = [inert(name) for name in findings.channels]
    for cycle, figures in enumerate(zip(*columns.values(), strict=True), findings.first_cycle):
        lines = zip(channels, *(each.tolist() for each in figures), strict=True)
        writer.writerows([cycle, name, *(f"{x:.6g}" for x in rest)] for name, *rest in lines)
    return text.getvalue()
