"""Tests the RTL for first-order leakage. docs/security.md describes the method."""

from kyanite.analysis.leakage.campaign import measure
from kyanite.analysis.leakage.experiment import Experiment, Span
from kyanite.analysis.leakage.findings import Peak
from kyanite.analysis.leakage.presets import preset
from kyanite.analysis.leakage.report import LeakageReport

__all__ = ["Experiment", "LeakageReport", "Peak", "Span", "measure", "preset"]
