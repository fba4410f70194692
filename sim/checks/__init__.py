"""Warnings that only a run can give. docs/warnings.md describes them."""

from kyanite.sim.checks.run import RunChecks

__all__ = ["RunChecks"]
