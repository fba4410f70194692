"""The submitted GDS differs from the flow's only in what precheck needs."""

import json
import shutil
import subprocess

import pytest

from openlane.technology import run_klayout

pytestmark = pytest.mark.skipif(not shutil.which("klayout"), reason="needs KLayout")

# Three macros, each with an array of wrappers around a replica. The last replica is wider.
DRAW = """
layout = RBA::Layout.new
top = layout.create_cell("top")
{ "" => 10, "$1" => 10, "$2" => 11 }.each_with_index do |(suffix, width), index|
  names = %w[sram22_8x8 openram_ce openram_cell]
  macro, wrapper, replica = names.map { |name| layout.create_cell(name + suffix) }
  replica.shapes(layout.layer(68, 20)).insert(RBA::Box.new(2, -9, width, -3))
  wrapper.insert(RBA::CellInstArray.new(replica.cell_index, RBA::Trans::R90))
  across, up = RBA::Vector.new(20, 0), RBA::Vector.new(0, 20)
  macro.insert(RBA::CellInstArray.new(wrapper.cell_index, RBA::Trans::R0, across, up, 2, 3))
  macro.insert(RBA::CellInstArray.new(wrapper.cell_index, RBA::Trans.new(0, 100)))
  top.insert(RBA::CellInstArray.new(macro.cell_index, RBA::Trans.new(100 * index, 0)))
end
layout.write($gds)
"""
DESCRIBE = """
require "json"
layout = RBA::Layout.new
layout.read($gds)
shapes = RBA::Region.new(layout.top_cell.begin_shapes_rec(layout.layer(68, 20)))
names = layout.each_cell.map(&:name).grep(/openram/).sort
boundary = layout.cell("sram22_8x8").bbox_per_layer(layout.layer(235, 4))
puts({ names:, shapes: shapes.each.map(&:to_s).sort, boundary: boundary.to_s }.to_json)
"""


def klayout(source, gds):
    script = gds.with_suffix(".rb")
    script.write_text(source)
    return subprocess.check_output(["klayout", "-b", "-r", script, "-rd", f"gds={gds}"])


def test_equal_replicas_merge_and_macros_gain_a_boundary_but_no_shape_changes(tmp_path):
    flows, submitted = tmp_path / "flows.gds", tmp_path / "submitted.gds"
    klayout(DRAW, flows)
    run_klayout("submitted_gds.rb", "write it", input=flows, output=submitted)
    before, after = (json.loads(klayout(DESCRIBE, gds)) for gds in (flows, submitted))
    assert after["names"] == ["openram_ce", "openram_ce$2", "openram_cell", "openram_cell$2"]
    assert (before["boundary"], after["boundary"]) == ("()", "(0,0;29,110)")
    assert len(after["shapes"]) == 21
    assert after["shapes"] == before["shapes"]
