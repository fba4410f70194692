"""Mapping Verilog onto sky130's high-density cells with Yosys."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from kyanite._base.tools import run_tool
from kyanite.hw.builds import DEFINES

GATE_EQUIVALENT = 3.7536
"""Square microns of one sky130_fd_sc_hd__nand2_1."""

_CELL = "sky130_fd_sc_hd__"
# Cells that fail the foundry's DRC, or that are meant for other work.
_UNUSED = "lpflow_* probe* *_0 xor3_* xnor3_* mux4_4 buf_16 fa_4 dly* clkdly* clkinvlp* *edf* sdf*"
_SMALLEST_GATED_GROUP = 8
_BOUNDARY = f"set_driving_cell {_CELL}buf_1\nset_load 4\n"
_SMALLEST_AREA = "dch; amap -m"
_FEWEST_PINS = "&get -n; &dch; &nf -R 8; &put"
# ABC lets every path grow as slow as the slowest. So logic that feeds a port, a macro or a clock
# gate, and has further to go from there, is mapped apart.
_LEAVES_ITS_MODULE = "t:* t:$_* %d t:*__df* %d %ci1 o:* %u %cie*"
_ABC = """\
strash; {cover}; topo
buffer -p -N 12; upsize -D {delay}; dnsize -D {delay}; stime -p
"""
_LOGIC_PICOSECONDS = 6000  # of the 10 ns cycle; the rest is for flip-flops and other modules


def _read_black_box(path: Path) -> str:
    reader = "read_verilog -lib" if path.suffix == ".v" else "read_liberty -lib -ignore_miss_func"
    return f'{reader} "{path.resolve()}"'


def map_to_cells(
    top: str,
    sources: Sequence[Path],
    liberty: Path,
    black_boxes: Sequence[Path],
    netlist: Path,
    *,
    for_routing: bool = False,
) -> str:
    """Write a flat netlist of `top`, and return Yosys's log, which has the area of each module.

    `black_boxes` are Liberty or Verilog files. Each module is mapped once and on its own, so four
    lanes cost the time of one. `for_routing` spends a little area on a quarter fewer pins.
    """
    unused = " ".join(f"-dont_use {_CELL}{pattern}" for pattern in _UNUSED.split())
    defines = " ".join(f"-D{name}" for name in DEFINES)
    cover = _FEWEST_PINS if for_routing else _SMALLEST_AREA
    abc = f'abc -liberty "{liberty}" {unused} -constr boundary.constr -script map.abc'
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        (scratch / "boundary.constr").write_text(_BOUNDARY)
        (scratch / "map.abc").write_text(_ABC.format(cover=cover, delay=_LOGIC_PICOSECONDS))
        script = [
            *(_read_black_box(path) for path in (liberty, *black_boxes)),
            *(f'read_verilog -defer {defines} "{path.resolve()}"' for path in sources),
            f"synth -top {top} -noabc -noshare -extra-map +/choices/sklansky.v",
            f"clockgate -min_net_size {_SMALLEST_GATED_GROUP} -pos {_CELL}dlclkp_1 GATE:CLK:GCLK",
            f'dfflibmap -liberty "{liberty}" {unused}',
            *([f"{abc} {_LEAVES_ITS_MODULE}"] if for_routing else []),
            abc,
            "opt_clean -purge",
            f'stat -liberty "{liberty}"',
            "flatten",
            "setundef -zero",
            "splitnets",
            "opt_clean -purge",
            # Reports of a layout then name registers, whatever becomes of their nets.
            *(["rename -wire -suffix _reg t:*__df*"] if for_routing else []),
            f'stat -liberty "{liberty}"',
            f'write_verilog -noattr -noexpr -nohex -nodec "{netlist.resolve()}"',
        ]
        (scratch / "map.ys").write_text("\n".join(script) + "\n")
        return run_tool("yosys", ["-s", "map.ys"], scratch, f"map {top}")
