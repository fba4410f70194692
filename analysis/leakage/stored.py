"""The report on a state file, whichever release wrote it. Nothing is measured."""

from dataclasses import replace
from pathlib import Path

from kyanite.analysis.leakage.report import LeakageReport, report_of
from kyanite.analysis.leakage.subject import Subject
from kyanite.analysis.leakage.tally import Tally, read_tally
from kyanite.asm import Diagnostic
from kyanite.asm.reporting import warn
from kyanite.sim import InputError


def stored_report(path: Path, first_cycle: int | None = None) -> LeakageReport:
    """It covers the cycles from `first_cycle`, by default from where the test began."""
    tally = read_tally(path)
    subject = tally.subject or Subject(path.name)
    if first_cycle is not None:
        if not 0 <= first_cycle < max(tally.lengths):
            last = max(tally.lengths) - 1
            raise InputError(f"the first cycle must be 0 to {last:,}, not {first_cycle:,}")
        subject = replace(subject, first_cycle=first_cycle)
    report = report_of(tally, subject)
    if tally.subject is None and first_cycle is None and _began_later(tally, report):
        problem = f"{path} does not say in which cycle its test began, so all cycles are judged"
        fix = "give --first-cycle, or run `kyanite leakage` with the same options and this --state"
        warn([Diagnostic(problem, fix=fix, name="unknown_start")])
    return report


def _began_later(tally: Tally, report: LeakageReport) -> bool:
    """Whether a label was named, or the history missed a leak, as it does before `leakage_start`.

    Its last entry has at least half of the traces, so a leak's |t| has not doubled since.
    """
    if not tally.setup["labels"].startswith("(None"):
        return True
    last = tally.history[-1]
    if last.traces == tally.traces:
        return report.max_t > last.max_t * (1 + 1e-9)
    return report.leaks and (last.max_t <= report.threshold or report.max_t > 2 * last.max_t)
