"""The files that a shuttle takes, in the folders of caravel_user_project."""

import json
import re
from pathlib import Path

from kyanite._base.files import write_file
from openlane.runs import Run
from openlane.technology import Technology, caravel_file, run_klayout

_GPIO_MODES = "verilog/rtl/user_defines.v"
_LVS_SETTINGS = "lvs/user_project_wrapper/lvs_config.json"
_CELL_NETLISTS = "$PDK_ROOT/$PDK/libs.ref/sky130_fd_sc_hd/spice/sky130_fd_sc_hd.spice"


def write_submission(run: Run, technology: Technology, folder: Path) -> Path:
    """Of a run that has reached its GDS. Returns the GDS to submit."""
    top, macros, state = run.piece.top, run.piece.macro_cells, run.state()
    lvs = json.loads(caravel_file(_LVS_SETTINGS).read_text())
    lvs["EXTRACT_ABSTRACT"] += macros
    lvs["LVS_SPICE_FILES"] = [_CELL_NETLISTS]
    lvs["LVS_VERILOG_FILES"] = [f"$UPRJ_ROOT/verilog/gl/{name}.v" for name in (*macros, top)]
    texts = {
        _LVS_SETTINGS: json.dumps(lvs, indent=2) + "\n",
        _GPIO_MODES: _with_pads_as_inputs(caravel_file(_GPIO_MODES).read_text()),
        f"verilog/gl/{top}.v": Path(state["pnl"]).read_text(),
    }
    for macro in macros:
        lef = technology.macro_file(macro, ".lef").read_text()
        texts[f"verilog/gl/{macro}.v"] = _black_box(macro, lef)
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_file(folder / name, text.encode())
    gds = folder / "gds" / f"{top}.gds"
    gds.parent.mkdir(exist_ok=True)
    run_klayout("submitted_gds.rb", f"write {gds}", input=Path(state["gds"]), output=gds)
    return gds


def _with_pads_as_inputs(defines: str) -> str:
    """The core uses no pad, so each one that the user has left open goes to the management CPU."""
    return defines.replace("`GPIO_MODE_INVALID", "`GPIO_MODE_MGMT_STD_INPUT_NOPULL")


def _black_box(macro: str, lef: str) -> str:
    widths: dict[str, int] = {}
    for name, bit in re.findall(r"^\s*PIN (\w+)(?:\[(\d+)\])?", lef, re.MULTILINE):
        widths[name] = max(widths.get(name, 0), int(bit or -1) + 1)
    ports = (
        f"  inout [{width - 1}:0] {name}" if width else f"  inout {name}"
        for name, width in widths.items()
    )
    return "module {} (\n{}\n);\nendmodule\n".format(macro, ",\n".join(ports))
