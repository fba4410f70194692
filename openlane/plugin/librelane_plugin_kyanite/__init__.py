"""Kyanite's own steps. LibreLane imports this package by its name, in its own Python."""

from librelane_plugin_kyanite import placing, routing

__all__ = ["placing", "routing"]
