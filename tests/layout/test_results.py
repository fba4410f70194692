"""A summary reports only what has run, and its verdict misses no check."""

import hashlib
import json
from pathlib import Path

import pytest

from openlane import reports, results
from openlane.pieces import load_piece
from openlane.verdict import COUNTED, PER_CORNER, shortfalls
from tests.layout.finished_runs import CLEAN, run_with

PATH = """\
Startpoint: {0} (rising edge-triggered flip-flop clocked by clk)
Endpoint: {1}
          (rising edge-triggered flip-flop clocked by clk)
Path Group: {3}
              12.000000   data required time
-----------------------------------------------
              {2}   slack (MET)

"""


def summary_of(folder, **faults):
    return results.summarise(run_with(folder, None, CLEAN | faults), {})


def test_a_clean_run_closes_at_its_worst_wire_corner(tmp_path):
    summary = summary_of(tmp_path)
    assert summary["fmax_mhz"] == {"tt": 100.0, "ss": 50.0, "ff": 131.5}
    assert summary["clock_skew_ns"]["tt"] == 0.8
    assert (summary["wire_metres"], summary["ir_drop_mv"]) == (1.25, 4.0)
    assert shortfalls(summary) == []


def test_a_check_that_has_not_run_is_not_reported_clean(tmp_path):
    steps = load_piece("memory").steps.index("OpenROAD.DetailedRouting")
    summary = results.summarise(run_with(tmp_path, steps), {})
    assert {name for name in COUNTED if summary[name] is not None} == {"power_grid_errors"}
    for name in ("fmax_mhz", "clock_skew_ns", *PER_CORNER):
        assert summary[name] == {"tt": None, "ss": None, "ff": None}
    assert summary["gds"] is summary["wire_metres"] is None
    assert shortfalls(summary) == ["not run beyond KLayout.Render"]


@pytest.mark.parametrize("name", sorted(COUNTED.keys() - {"drc_errors"}))
def test_any_counted_error_keeps_a_piece_from_closing(tmp_path, name):
    summary = summary_of(tmp_path, **{COUNTED[name].metric: 3})
    assert shortfalls(summary) == [f"3 {name.replace('_', ' ')}"]


@pytest.mark.parametrize("name", PER_CORNER)
@pytest.mark.parametrize("process", ["tt", "ss", "ff"])
def test_limits_must_hold_at_every_corner_and_setup_at_the_typical_one(tmp_path, name, process):
    closes = name == "setup_violations" and process != "tt"
    summary = summary_of(tmp_path, **{f"{PER_CORNER[name].metric}__corner:max_{process}_x": 2})
    assert summary[name][process] == 2
    assert (shortfalls(summary) == []) == closes


def test_a_slow_clock_keeps_a_piece_from_closing(tmp_path):
    summary = summary_of(tmp_path, **{"timing__setup__ws__corner:max_tt_x": -0.1})
    assert shortfalls(summary) == ["89.2 MHz at the typical corner, short of 90"]


def test_the_slow_corner_must_reach_half_the_clock(tmp_path):
    summary = summary_of(tmp_path, **{"timing__setup__ws__corner:max_ss_x": -11.3})
    assert shortfalls(summary) == ["44.6 MHz at the slow corner, short of 45"]


def test_caravels_bus_is_judged_by_its_own_paths(tmp_path):
    run = run_with(tmp_path, None)
    slacks = {"min_ss": (3, -9), "max_ss": (-0.25, -9), "max_tt": (7, 1)}
    for corner, (bus, core) in slacks.items():
        report = run.folder_of("OpenROAD.STAPostPNR") / f"{corner}_x" / "max.rpt"
        report.parent.mkdir()
        paths = PATH.format("a", "b", core, "clk") + PATH.format("wbs_stb_i", "c", bus, "bus")
        report.write_text(paths)
    summary = results.summarise(run, {})
    assert summary["bus_slack_ns"] == {"tt": 7, "ss": -0.25, "ff": None}
    assert shortfalls(summary) == ["Caravel's bus is late by 0.25 ns at the slow corner"]


def test_a_macro_drawn_as_an_outline_keeps_a_piece_from_closing(tmp_path):
    summary = results.summarise(run_with(tmp_path, None), {"macros_as_outlines_only": ["ram"]})
    assert shortfalls(summary) == ["no GDS for ram"]


def test_only_drc_errors_in_a_macros_own_cells_are_excused(tmp_path):
    errors = [
        ("sp_cell_array", "'m1.2'"),
        ("sp_cell_array:1", "'m1.2'"),
        ("sram22_128x32m4w8", "lvtn.1"),
        ("memory_block", "'m1.2'"),
        ("sky130_fd_sc_hd__inv_1", "li.3"),
    ]
    summary = results.summarise(run_with(tmp_path, None, drc_errors=errors), {})
    assert summary["drc_errors_in_macros"] == {"lvtn.1": 1, "m1.2": 2}
    assert shortfalls(summary) == ["2 drc errors"]


def test_the_worst_paths_of_all_groups_are_kept(tmp_path):
    run = run_with(tmp_path, None)
    corner = run.folder_of("OpenROAD.STAPostPNR") / "nom_tt_x"
    corner.mkdir()
    slacks = [("a", 0.5), ("b", 2), ("c", 3), ("gate", -0.25)]
    (corner / "max.rpt").write_text("".join(PATH.format("s", *path, "clk") for path in slacks))
    (corner / "min.rpt").write_text(PATH.format("p", "q", "-0.01", "clk"))
    paths = reports.worst_paths(run)["nom_tt_x"]
    assert [path["to"] for path in paths["setup"]] == ["gate", "a", "b"]
    assert paths["hold"] == [{"from": "p", "to": "q", "slack_ns": -0.01}]


def test_the_gds_is_named_by_its_size_and_hash(tmp_path):
    gds = tmp_path / "chip.gds"
    gds.write_bytes(b"polygons")
    summary = results.summarise(run_with(tmp_path, None, gds=str(gds)), {})
    assert summary["gds"] == {"bytes": 8, "sha256": hashlib.sha256(b"polygons").hexdigest()}


def test_the_latest_picture_is_published(tmp_path):
    run = run_with(tmp_path / "run", None)
    for step in run.finished_steps():
        if "Render" in step.name:
            (step / "picture.png").write_text(step.name)
    results.publish(run, {}, tmp_path)
    assert (tmp_path / "memory" / "layout.png").read_text().endswith("KLayout.Render-1")


def test_a_released_summary_is_judged_and_keeps_its_keys(tmp_path):
    released = json.loads((Path(__file__).parent / "released" / "summary.json").read_text())
    assert shortfalls(released) == [
        "4 slew violations at the typical corner",
        "61 slew violations at the slow corner",
        "4 slew violations at the fast corner",
        "not checked for nets without parasitics, illegal overlaps, "
        "setup violations at the typical corner",
    ]
    origin = {"verilog_sha256", "logic_kge", "macros_as_outlines_only"}
    assert released.keys() - origin <= summary_of(tmp_path).keys()
