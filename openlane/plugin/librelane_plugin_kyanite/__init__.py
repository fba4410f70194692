"""Kyanite's own steps. LibreLane imports this package by its name, in its own Python.

A step that replaces one of LibreLane's takes its name, which `--to` and `--redo` know it by.
"""

from librelane_plugin_kyanite import extraction, placing, routing

__all__ = ["extraction", "placing", "routing"]
