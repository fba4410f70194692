"""The submitted GDS has one copy of each replica cell, under the name that precheck knows."""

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
  names = %w[macro openram_ce openram_cell]
  macro, wrapper, replica = names.map { |name| layout.create_cell(name + suffix) }
  replica.shapes(layout.layer(68, 20)).insert(RBA::Box.new(0, 0, width, 5))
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
puts [layout.each_cell.map(&:name).grep(/openram/).sort, shapes.each.map(&:to_s).sort].to_json
"""


def klayout(source, gds):
    script = gds.with_suffix(".rb")
    script.write_text(source)
    return subprocess.check_output(["klayout", "-b", "-r", script, "-rd", f"gds={gds}"])


def test_equal_copies_merge_and_no_shape_changes(tmp_path):
    before, after = tmp_path / "before.gds", tmp_path / "after.gds"
    klayout(DRAW, before)
    run_klayout("merge_replicas.rb", "merge", input=before, output=after)
    names, shapes = json.loads(klayout(DESCRIBE, after))
    assert names == ["openram_ce", "openram_ce$2", "openram_cell", "openram_cell$2"]
    assert len(shapes) == 21
    assert shapes == json.loads(klayout(DESCRIBE, before))[1]
