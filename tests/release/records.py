"""`make release-check`: every record of the hardware is of today's Verilog, and shows no failure.

`make test` leaves this file out, since a layout takes hours and the Verilog changes more often.
"""

import json

import pytest

from kyanite.hw.builds import BUILDS, LANE_COUNTS, SYNTHESIS, build_name, digest, verilog_files
from kyanite.sim.energy.sky130 import coefficients_path
from openlane.pieces import FOLDER, NAMES, load_piece
from openlane.precheck import failures
from openlane.verdict import shortfalls
from tests.release import datasheet


def layout(piece, file="summary.json"):
    return json.loads((FOLDER / "results" / ("" if piece == "core" else piece) / file).read_text())


@pytest.mark.parametrize(("lanes", "masked"), BUILDS)
def test_the_synthesised_area_and_clock(lanes, masked):
    recorded = json.loads(SYNTHESIS.read_text())[build_name(lanes, masked)]
    advice = f"run `python -m kyanite.hw.synth --record --lanes {lanes}{' --masked' * masked}`"
    assert recorded["verilog_sha256"] == digest(verilog_files(lanes, masked=masked)), advice


@pytest.mark.parametrize("lanes", LANE_COUNTS)
def test_the_energy_model(lanes):
    recorded = json.loads(coefficients_path(lanes).read_text())
    advice = f"run `python -m kyanite.analysis.characterise --lanes {lanes} --record`"
    assert recorded["verilog_sha256"] == digest(verilog_files(lanes)), advice


def test_the_energy_model_of_the_layout():
    recorded = json.loads(coefficients_path(4, routed=True).read_text())
    assert recorded["verilog_sha256"] == layout("core")["verilog_sha256"], "see docs/energy.md"


def test_the_datasheet():
    advice = "run `python -m tests.release.datasheet`"
    assert datasheet.PAGE.read_text(encoding="utf-8") == datasheet.page(), advice


@pytest.mark.parametrize("piece", NAMES)
def test_the_layout(piece):
    advice = f"run `make gds GDS_ARGS='{piece} --restart'`"
    assert load_piece(piece).hashes.items() <= layout(piece).items(), advice
    assert shortfalls(layout(piece)) == []


def test_the_precheck():
    record = layout("core", "precheck.json")
    assert record["gds_sha256"] == layout("core")["gds"]["sha256"], "run `make precheck`"
    assert failures(record) == []


def test_the_gate_level_run():
    record = layout("core", "gate_level.json")
    assert record["verilog_sha256"] == layout("core")["verilog_sha256"], "run `make gate-level`"
    assert record["netlist_after"] == load_piece("core").steps[-1], "run it on the routed netlist"
    assert record["passed"]
