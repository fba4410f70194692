"""The blocks that can be laid out, read from flow.toml and pieces/, and LibreLane's view of one."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kyanite.hw.builds import digest

FOLDER = Path(__file__).resolve().parent
HARDWARE = FOLDER.parent / "hw"
DEFAULT_VERILOG = HARDWARE / "verilog" / "lanes4"
WRAPPERS = HARDWARE / "sram_macros" / "sky130"
NAMES = ("memory", "lane", "core")  # the quickest first


@dataclass(frozen=True)
class Placement:
    """Where a macro lies: its lower left corner in microns, and its DEF orientation."""

    cell: str
    at: list[float]
    orientation: str


@dataclass(frozen=True)
class Piece:
    """One block. `design` is its Verilog apart from the sky130 wrappers."""

    name: str
    top: str
    design: list[Path]
    wrapper: Path | None
    """What puts the design behind Caravel's ports, if it is to have them."""
    steps: list[str]
    macros: dict[str, Placement]
    settings: dict[str, Any]
    step_settings: dict[str, dict[str, Any]]
    """What differs from `settings` in single steps."""

    @property
    def wrappers(self) -> list[Path]:
        """The Verilog around the design's ports, and inside its RAMs and clock gates."""
        return [*filter(None, [self.wrapper]), *sorted(WRAPPERS.glob("*.v"))]

    @property
    def sources(self) -> list[Path]:
        return [*self.design, *self.wrappers]

    @property
    def macro_cells(self) -> list[str]:
        return sorted({placement.cell for placement in self.macros.values()})

    @property
    def hashes(self) -> dict[str, str]:
        """For bsc's output, the first is the hash that hw/verilog/hashes.json gives the build."""
        return {"verilog_sha256": digest(self.design), "wrappers_sha256": digest(self.wrappers)}

    def configuration(self, views: Mapping[str, Mapping[str, Any]]) -> dict[str, Any]:
        """LibreLane's configuration, given the files of each macro."""
        macros = {cell: {**views[cell], "instances": {}} for cell in self.macro_cells}
        for instance, placement in self.macros.items():
            where = {"location": placement.at, "orientation": placement.orientation}
            macros[placement.cell]["instances"][instance] = where
        # LibreLane adds "-1" itself to a step that comes again.
        flow = [step.partition("-")[0] for step in self.steps]
        head = {"meta": {"version": 2, "flow": flow}, "DESIGN_NAME": self.top}
        if not macros:
            return head | self.settings | {"PDN_MACRO_CONNECTIONS": None}
        return head | self.settings | {"MACROS": macros}


def load_piece(name: str, verilog: Path = DEFAULT_VERILOG) -> Piece:
    """The piece `name`. One without Verilog of its own is a module in the folder `verilog`."""
    flow = tomllib.loads((FOLDER / "flow.toml").read_text())
    own = tomllib.loads((FOLDER / "pieces" / f"{name}.toml").read_text())
    design = [FOLDER / "pieces" / file for file in own.get("verilog", [])]
    return Piece(
        name,
        own["top"],
        design or sorted(verilog.resolve().glob("*.v")),
        FOLDER / "pieces" / own["wrapper"] if "wrapper" in own else None,
        flow["steps"],
        {instance: Placement(**where) for instance, where in own.get("macros", {}).items()},
        flow["settings"] | own["settings"],
        flow["step_settings"] | own.get("step_settings", {}),
    )
