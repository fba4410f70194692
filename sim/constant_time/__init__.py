"""Follows declared secrets through a simulated run. docs/security.md gives the rules."""

from kyanite.sim.constant_time.check import ConstantTimeReport, check
from kyanite.sim.constant_time.follower import Finding

__all__ = ["ConstantTimeReport", "Finding", "check"]
