"""Where the PDK, the macros and Caravel's files lie, and the macros as LibreLane wants them."""

import os
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from kyanite._base.errors import KyaniteError
from openlane.pieces import FOLDER

CORNERS = ("tt_025C_1v80", "ss_100C_1v60", "ff_n40C_1v95")
_SRAM22 = "https://github.com/rahulk29/sram22_sky130_macros"
_GET_PDK = "install sky130A with `ciel`, and set PDK_ROOT to the folder that holds it"
_GET_MACROS = f"clone {_SRAM22}, and set SRAM22_ROOT to the clone"
_GET_CARAVEL = (
    "clone https://github.com/chipfoundry/caravel_user_project, "
    "and set CARAVEL_USER_PROJECT to the clone"
)
_PDK_FILES = (
    "libs.ref/sky130_fd_sc_hd/gds/sky130_fd_sc_hd.gds",
    "libs.ref/sky130_fd_sc_hd/lef/sky130_fd_sc_hd.lef",
    *(f"libs.ref/sky130_fd_sc_hd/lib/sky130_fd_sc_hd__{corner}.lib" for corner in CORNERS),
    "libs.tech/klayout/drc/sky130A_mr.drc",
    "libs.tech/magic/sky130A.magicrc",
    "libs.tech/netgen/sky130A_setup.tcl",
)


@dataclass(frozen=True)
class Technology:
    """The folder that holds sky130A, and the one that holds a folder for each macro."""

    pdk_root: Path
    sram_root: Path

    @classmethod
    def from_environment(cls) -> Self:
        if not os.environ.get("PDK_ROOT"):
            raise KyaniteError(f"PDK_ROOT is not set: {_GET_PDK}")
        pdk_root = Path(os.environ["PDK_ROOT"]).expanduser().resolve()
        sram_root = Path(os.environ.get("SRAM22_ROOT") or pdk_root / "sram" / "sram22")
        return cls(pdk_root, sram_root.expanduser().resolve())

    @property
    def pdk(self) -> Path:
        return self.pdk_root / "sky130A"

    @property
    def cell_liberty(self) -> Path:
        return self.pdk / f"libs.ref/sky130_fd_sc_hd/lib/sky130_fd_sc_hd__{CORNERS[0]}.lib"

    @property
    def cell_models(self) -> list[Path]:
        folder = self.pdk / "libs.ref/sky130_fd_sc_hd/verilog"
        return [folder / "primitives.v", folder / "sky130_fd_sc_hd.v"]

    def macro_file(self, cell: str, ending: str) -> Path:
        return self.sram_root / cell / f"{cell}{ending}"

    def macro_liberty(self, cell: str) -> Path:
        return self.macro_file(cell, f"_{CORNERS[0]}.lib")

    def macro_gds(self, cell: str) -> Path | None:
        files = (self.macro_file(cell, ending) for ending in (".gds", ".gds.gz"))
        return next((file for file in files if file.is_file()), None)

    def missing(self, cells: Iterable[str]) -> list[str]:
        """A sentence for the PDK and one for the macros, if a layout would lack their files."""
        endings = (".lef", *(f"_{corner}.lib" for corner in CORNERS))
        needs = {
            _GET_PDK: [self.pdk / file for file in _PDK_FILES],
            _GET_MACROS: [self.macro_file(cell, ending) for cell in cells for ending in endings],
        }
        problems = []
        for remedy, files in needs.items():
            if absent := [file for file in files if not file.is_file()]:
                more = f" and {len(absent) - 1} more" if absent[1:] else ""
                problems.append(f"missing {absent[0]}{more}: {remedy}")
        return problems

    def stage_macro(self, cell: str, folder: Path) -> dict[str, Any]:
        """A macro's entry in LibreLane's MACROS. Files that must be derived go into `folder`."""
        folder.mkdir(parents=True, exist_ok=True)
        libraries = {}
        for corner in CORNERS:
            source = self.macro_file(cell, f"_{corner}.lib")
            # This limit falls on the outputs, whose own tables start at three times as much.
            text = source.read_text().replace("default_max_transition : 0.04;", "")
            (folder / source.name).write_text(text)
            libraries[f"*_{corner}"] = [str(folder / source.name)]
        lef = self.macro_file(cell, ".lef")
        gds = self.macro_gds(cell) or _draw_outline(lef, folder / f"{cell}.outline.gds")
        return {"gds": [str(gds)], "lef": [str(lef)], "lib": libraries}


def caravel_file(name: str) -> Path:
    """A file of the user's clone of caravel_user_project."""
    if not os.environ.get("CARAVEL_USER_PROJECT"):
        raise KyaniteError(f"CARAVEL_USER_PROJECT is not set: {_GET_CARAVEL}")
    path = Path(os.environ["CARAVEL_USER_PROJECT"], name).expanduser().resolve()
    if not path.is_file():
        raise KyaniteError(f"missing {path}: {_GET_CARAVEL}")
    return path


def run_klayout(script: str, task: str, **variables: Path) -> None:
    """Run one of this folder's scripts. If it fails, the error says it could not `task`."""
    command = ["klayout", "-b", "-r", str(FOLDER / script)]
    for name, path in variables.items():
        command += ["-rd", f"{name}={path}"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise KyaniteError(f"KLayout could not {task}: {done.stderr.strip()}")


def _draw_outline(lef: Path, gds: Path) -> Path:
    run_klayout("outline.rb", f"draw {lef}", lef=lef, gds=gds)
    return gds
