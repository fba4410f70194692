"""Extraction for LVS, with abstracts of the macros that Magic can check overlaps against."""

import re
from pathlib import Path
from typing import Any

from klayout.db import Box, Region
from librelane.common import TclUtils
from librelane.state import State
from librelane.steps import Magic, Step

_LAYER = re.compile(r"LAYER (\w+) ;((?:\s+RECT[^;]*;)+)")


def _shapes(lef: str) -> dict[str, Region]:
    """The rectangles on each layer, in nanometres."""
    layers: dict[str, Region] = {}
    for layer, rectangles in _LAYER.findall(lef):
        for corners in re.findall(r"RECT([^;]*);", rectangles):
            box = Box(*(round(1000 * float(each)) for each in corners.split()))
            layers.setdefault(layer, Region()).insert(box)
    return layers


def _with_pins_uncovered(lef: str) -> str:
    """SRAM22's obstructions cover its pins, so Magic takes each connection for an overlap."""
    head, _, tail = lef.partition("OBS")
    pins = _shapes(head)

    def uncover(obstruction: re.Match[str]) -> str:
        layer = obstruction[1]
        left = _shapes(obstruction[0])[layer] - pins.get(layer, Region())
        boxes = (part.bbox().to_dtype(0.001) for part in left.decompose_trapezoids_to_region())
        rectangles = (
            f"RECT {b.left:.3f} {b.bottom:.3f} {b.right:.3f} {b.top:.3f} ;" for b in boxes
        )
        return "\n".join([f"LAYER {layer} ;", *rectangles])

    return f"{head}OBS{_LAYER.sub(uncover, tail)}"


@Step.factory.register()
class Extraction(Magic.SpiceExtraction):
    """Any illegal overlap that this finds is metal of ours on a macro, away from its pins."""

    id = "Magic.SpiceExtraction"

    def prepare_env(self, env: dict[str, Any], state: State) -> dict[str, Any]:
        env = super().prepare_env(env, state)
        copies = []
        for macro in (self.config["MACROS"] or {}).values():
            for lef in map(Path, map(str, macro.lef)):
                copies.append(Path(self.step_dir, lef.name))
                copies[-1].write_text(_with_pins_uncovered(lef.read_text()))
        return env | {"MACRO_LEFS": TclUtils.join(map(str, copies))}
