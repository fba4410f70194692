"""`make precheck` stages what a shuttle takes, and excuses only the macros' own cells."""

import json
import os
import sys

import pytest

from openlane import precheck
from openlane.pieces import load_piece
from openlane.technology import Technology
from tests.layout.finished_runs import run_with

# Notes its check, and answers with that check's DRC errors from the file `errors`.
CF_PRECHECK = """#!{python} -IS
import json, pathlib, sys
here = pathlib.Path(__file__).parent
check, *options = sys.argv[1:]
if check == "--version":
    print("cf-precheck 0")
    sys.exit()
pathlib.Path("parsetab.py").touch()
with (here / "calls").open("a") as calls:
    print(check, file=calls)
project, logs = (pathlib.Path(options[options.index(flag) + 1]) for flag in ("-i", "-o"))
cells = json.loads((here / "errors").read_text()).get(check)
(logs / "outputs/reports").mkdir(parents=True, exist_ok=True)
with (logs / "checks").open("a") as checks:
    print(check, file=checks)
if cells:
    items = "".join(f"<item><category>m1.2</category><cell>{{c}}</cell></item>" for c in cells)
    (logs / f"outputs/reports/{{check}}_check.xml").write_text(f"<r><items>{{items}}</items></r>")
(project / ".cf").mkdir(exist_ok=True)
verdict = {{check: {{"status": "pass" if cells is None else "fail"}}}}
(project / ".cf/project.json").write_text(json.dumps({{"precheck": {{"checks": verdict}}}}))
"""
DEFINES = """\
`define GPIO_MODE_INVALID 13'hXXXX
`define USER_CONFIG_GPIO_5_INIT `GPIO_MODE_INVALID
`define USER_CONFIG_GPIO_6_INIT `GPIO_MODE_MGMT_STD_OUTPUT
"""


@pytest.fixture
def check(tmp_path, monkeypatch):
    """Runs the precheck on a finished run. Gives its status and the checks that it made."""
    technology = Technology(tmp_path, tmp_path / "sram")
    files = {
        **{f"bin/{name}": "" for name in ("magic", "netgen", "cvc_rv", "ruby", "gawk", "iverilog")},
        "bin/klayout": '#!/bin/sh\ncp "${5#input=}" "${7#output=}"',
        "bin/cf-precheck": CF_PRECHECK.format(python=sys.executable),
        "gds/user_project_wrapper_empty.gds": "",
        "lvs/user_project_wrapper/lvs_config.json": '{"EXTRACT_ABSTRACT": ["*__fill_*"]}',
        "verilog/rtl/user_defines.v": DEFINES,
        "chip.gds": "polygons",
        "chip.v": "module user_project_wrapper;",
    }
    for cell in load_piece("core").macro_cells:
        files[technology.macro_file(cell, ".lef")] = "PIN din[1]\nPIN din[0]\nPIN clk\nPIN vdd\n"
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
        (tmp_path / name).chmod(0o755)
    for name in ("PDK_ROOT", "CARAVEL_ROOT", "CARAVEL_USER_PROJECT"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("SRAM22_ROOT", str(technology.sram_root))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    run_with(tmp_path / "core", None, gds=str(tmp_path / "chip.gds"), pnl=str(tmp_path / "chip.v"))

    def run(**errors):
        (tmp_path / "bin/errors").write_text(json.dumps(errors))
        (tmp_path / "bin/calls").write_text("")
        status = precheck.main(["--runs", str(tmp_path), "--results", str(tmp_path)])
        return status, (tmp_path / "bin/calls").read_text().split()

    return run


def test_the_submission_has_the_layout_its_macros_and_no_pad_left_open(check, tmp_path):
    assert check() == (0, list(precheck.CHECKS))
    folder = tmp_path / "core" / "submission"
    assert (folder / "gds/user_project_wrapper.gds").read_text() == "polygons"
    modes = (folder / "verilog/rtl/user_defines.v").read_text().split()[2::3]
    assert modes == ["13'hXXXX", "`GPIO_MODE_MGMT_STD_INPUT_NOPULL", "`GPIO_MODE_MGMT_STD_OUTPUT"]
    lvs = json.loads((folder / "lvs/user_project_wrapper/lvs_config.json").read_text())
    assert lvs["EXTRACT_ABSTRACT"] == ["*__fill_*", *load_piece("core").macro_cells]
    netlists = [folder / name.removeprefix("$UPRJ_ROOT/") for name in lvs["LVS_VERILOG_FILES"]]
    assert "inout [1:0] din,\n  inout clk,\n  inout vdd\n" in netlists[0].read_text()
    assert netlists[-1].read_text() == "module user_project_wrapper;"


@pytest.mark.parametrize(
    ("cells", "status"),
    [(["sp_cell_array"], 0), (["sp_cell_array", "user_project_wrapper"], 1), ([], 1)],
)
def test_a_failure_is_excused_only_inside_a_macro(check, tmp_path, cells, status):
    assert check(klayout_beol=cells)[0] == status
    record = json.loads((tmp_path / "precheck.json").read_text())
    assert not record["checks"]["klayout_beol"]["passed"]
    assert precheck.failures(record) == ["klayout_beol"] * status


def test_nothing_is_left_in_the_users_folder(check, tmp_path, monkeypatch):
    (tmp_path / "checkout").mkdir()
    monkeypatch.chdir(tmp_path / "checkout")
    assert check()[0] == 0
    assert not any((tmp_path / "checkout").iterdir())


def test_only_failed_checks_run_again_until_the_gds_changes(check, tmp_path):
    check(lvs=[])
    assert check() == (0, ["lvs"])
    (tmp_path / "chip.gds").write_text("other polygons")
    assert check() == (0, list(precheck.CHECKS))


def test_oeb_finds_what_lvs_extracted_from_this_gds_and_no_other(check, tmp_path):
    check()
    (tmp_path / "chip.gds").write_text("other polygons")
    check()
    assert (tmp_path / "core/precheck/lvs/checks").read_text().split() == ["lvs", "oeb"]


@pytest.mark.parametrize(
    ("absent", "remedy"),
    [("gds/user_project_wrapper_empty.gds", "make uncompress"), ("core/steps", "make gds")],
)
def test_what_is_missing_is_named(check, tmp_path, capsys, absent, remedy):
    (tmp_path / absent).rename(tmp_path / "elsewhere")
    assert check() == (2, [])
    assert remedy in capsys.readouterr().err
