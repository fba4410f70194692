"""The committed Verilog must be bsc's output for the committed Bluespec, and nothing more."""

import json
import re
import shutil
from pathlib import Path

import pytest

from kyanite.hw.build import compile_build
from kyanite.hw.builds import (
    BUILDS,
    CELL_MODELS,
    DEFAULT_LANES,
    digest,
    hashes,
    verilog_files,
)

HW = Path(__file__).resolve().parents[2] / "hw"


def test_the_hashes_match_the_sources_and_the_verilog():
    recorded = json.loads((HW / "verilog/hashes.json").read_text())
    assert recorded == hashes(HW / "bsv", HW / "verilog"), "run `make verilog`"


@pytest.mark.skipif(not shutil.which("bsc"), reason="needs bsc on PATH")
def test_bsc_gives_the_same_verilog_again(tmp_path):
    compile_build("bsc", HW / "bsv", DEFAULT_LANES, tmp_path)
    assert digest(verilog_files(DEFAULT_LANES, tmp_path)) == digest(verilog_files(DEFAULT_LANES))


@pytest.mark.parametrize(("lanes", "masked"), BUILDS)
def test_no_module_comes_from_bscs_library(lanes, masked):
    files = [*verilog_files(lanes, masked=masked), *CELL_MODELS]
    text = "".join(path.read_text() for path in files)
    used = set(re.findall(r"^  // submodule \S+\n  (?!assign)(\w+)", text, re.MULTILINE))
    assert "kyanite_ram" in used
    assert used <= {path.stem for path in files}
