"""The planned clock tree reaches every pin once, at about one time, through light loads."""

import random
import runpy

import pytest

from openlane.pieces import FOLDER

plan = runpy.run_path(str(FOLDER / "plugin/librelane_plugin_kyanite/scripts/clock_plan.py"))
Branch = plan["Branch"]
DRIVERS = {driver.cell: driver for driver in plan["BUFFERS"]} | {"": plan["GATE"]}


def anywhere(place):
    return place


def flip_flops(name, count, corner, side):
    draw = random.Random(name).uniform
    places = ((corner[0] + draw(0, side), corner[1] + draw(0, side)) for _ in range(count))
    return [Branch(at, 0.002, 0.0, f"{name}{index}") for index, at in enumerate(places)]


def arrivals(branch, start=0.0):
    """Adds up the delays from the root, as the planner itself never does."""
    if not branch.children:
        return [(branch.name, start)]
    load = plan["_load"](branch.children, branch.at)
    assert load <= 0.2
    assert len(branch.children) <= 24
    after = start + DRIVERS[branch.buffer].delay(load)
    return [arrival for child in branch.children for arrival in arrivals(child, after)]


@pytest.mark.parametrize("sizes", [(), (8,), (8, 24, 100, 1600)])
def test_gated_and_plain_flip_flops_get_the_clock_together(sizes):
    plain = flip_flops("plain", 500, (700, 700), 1500)
    gated = [flip_flops(f"of{n}_", n, (900 + n / 4, 1000), 20 * n**0.5) for n in sizes]
    gates = [plan["below_gate"](group, anywhere) for group in gated]
    (trunk,) = plan["below_port"]([*plain, *gates], (3, 0), anywhere)
    names, times = zip(*arrivals(trunk), strict=True)
    assert sorted(names) == sorted(sink.name for group in (plain, *gated) for sink in group)
    assert max(times) - min(times) < 0.5
