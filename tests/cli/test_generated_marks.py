""".gitattributes marks the files that a generator writes, and no others."""

import functools
import re
import subprocess

from kyanite._base.tools import find_tool
from kyanite.asm.highlight.textmate import GRAMMAR_FILE
from kyanite.hw.builds import BUILDS, LANE_COUNTS, SYNTHESIS, small_gadget_files, verilog_files
from kyanite.isa.generate import generated_files
from kyanite.sim.energy.sky130 import coefficients_path
from tests.cli.picture import PICTURE
from tests.programs.performance import RECORD
from tests.wheels import ROOT


def marked(scratch):
    """Git reads the patterns. It gets a repository of its own, as the checkout may not be one."""
    subprocess.run(["git", "init", "--quiet", scratch], check=True)
    git = ["git", "--git-dir", scratch / ".git", "--work-tree", ROOT]
    ask = functools.partial(subprocess.check_output, cwd=ROOT, text=True)
    names = ask([*git, "ls-files", "--others", "--exclude-standard"])
    answers = ask([*git, "check-attr", "--stdin", "linguist-generated"], input=names)
    return {ROOT / name for name in re.findall("(.*): linguist-generated: set", answers)}


def test_the_marked_files_are_the_generated_ones(tmp_path):
    written = {
        *generated_files(ROOT, str(find_tool("llvm-tblgen"))),
        ROOT / GRAMMAR_FILE,
        *(path for lanes, masked in BUILDS for path in verilog_files(lanes, masked=masked)),
        *small_gadget_files(),
        ROOT / "hw/verilog/hashes.json",
        *(PICTURE, SYNTHESIS, RECORD, *map(coefficients_path, LANE_COUNTS)),
        coefficients_path(4, routed=True),
        *filter(lambda path: path.is_file(), ROOT.glob("openlane/results/**/*")),
    }
    assert marked(tmp_path) == {path.resolve() for path in written}
