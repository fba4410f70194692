"""Stitches and cuts keep every pin of a net connected, and each cure is enough for its fault."""

import runpy

import pytest

from openlane.pieces import FOLDER

SCRIPTS = FOLDER / "plugin/librelane_plugin_kyanite/scripts"
wiring, cures = (runpy.run_path(str(SCRIPTS / name)) for name in ("wiring.py", "cures.py"))
Node, Piece, Tree, stitch = (wiring[name] for name in ("Node", "Piece", "Tree", "stitch"))

# A trunk on met3 from the driver to `far`. `near` hangs from its middle, and feeds `behind`.
PINS = {
    "driver": [Node(0, 0, 0)],
    "near": [Node(0, 45_000, 3_000), Node(0, 46_000, 3_000)],
    "behind": [Node(0, 50_000, 3_000)],
    "far": [Node(0, 100_000, 0)],
}
WIRES = [
    *stitch(PINS["driver"][0], Node(3, 0, 0)),
    Piece(Node(3, 100_000, 0), Node(3, 0, 0), extensions=(0, None)),
    Piece(Node(2, 0, 0), Node(2, 0, 0), patch=(-70, -200, 70, 200)),
    *stitch(Node(3, 45_000, 0), PINS["near"][0]),
    *stitch(PINS["near"][1], PINS["behind"][0]),
    *stitch(Node(3, 100_000, 0), PINS["far"][0]),
]
BUFFER = {"A": [Node(0, 7_000, 9_000)], "X": [Node(0, 8_000, 9_000)]}


def test_a_stitch_has_only_straight_wires_and_single_vias():
    pieces = stitch(Node(4, 0, 0), Node(0, 900, -700))
    assert [piece.via for piece in pieces if piece.via] == [
        *("M1M2_PR", "M2M3_PR", "M3M4_PR", "L1M1_PR_MR")
    ]
    assert [piece.length for piece in pieces if not piece.via] == [900, 700]


def test_a_stitch_along_a_wire_adds_no_second_wire():
    wire = Piece(Node(1, 900, 0), Node(1, 0, 0))
    pieces = [wire, *stitch(Node(0, 200, 0), Node(0, 600, 0)), *stitch(wire.end, Node(0, 600, 0))]
    spans = [(each.start.x, each.end.x) for each in wiring["without_overlaps"](pieces)]
    assert sorted(spans) == [(0, 200), (200, 200), (200, 600), (600, 600), (600, 900)]


def test_every_cut_leaves_two_whole_nets():
    tree = Tree(WIRES, PINS, "driver")
    partings = set()
    for cut in tree.cuts():
        near, far, beyond = tree.parted(cut)
        kept = {pin: PINS[pin] for pin in PINS.keys() - beyond} | {"A": BUFFER["A"]}
        moved = {pin: PINS[pin] for pin in beyond} | {"X": BUFFER["X"]}
        Tree(near + stitch(cut.near, *BUFFER["A"]), kept, "driver")
        Tree(far + stitch(cut.far, *BUFFER["X"]), moved, "X")
        assert sum(each.length for each in (*near, *far, cut.piece)) == 107_000
        partings.add(frozenset(beyond))
    loads = ["near", "behind", "far"], ["near", "behind"], ["behind"], ["far"]
    assert partings == set(map(frozenset, loads))


def test_a_cut_keeps_the_routers_patches_and_extensions():
    tree = Tree(WIRES, PINS, "driver")
    near, far, _ = tree.parted(next(cut for cut in tree.cuts() if cut.far.x == 60_000))
    assert [piece.patch for piece in near if piece.patch] == [(-70, -200, 70, 200)]
    assert [piece.end for piece in far if piece.extensions == (None, 0)] == [Node(3, 100_000, 0)]


def test_a_broken_net_is_refused():
    with pytest.raises(ValueError, match="no wire leads from driver to far"):
        Tree(WIRES[:-1], PINS, "driver")


def test_a_pin_that_a_net_passed_through_can_be_taken_out():
    wires = wiring["without_contacts"](WIRES, PINS["near"], *BUFFER["A"])
    Tree(wires, PINS | {"near": BUFFER["A"]}, "driver")
    with pytest.raises(ValueError, match="to near"):
        Tree(wires, PINS, "driver")


def test_a_weak_gate_is_relieved_of_all_its_load_and_a_strong_one_of_half():
    def best_share(slew_ns, load_pf):
        shares = (cut.share for cut in Tree(WIRES, PINS, "driver").cuts())
        return min(shares, key=lambda share: cures["slew_after_cut"](slew_ns, load_pf, share))

    assert best_share(0.8, 0.02) > 0.9
    assert 0.35 < best_share(0.8, 0.5) < 0.65


def test_the_report_gives_each_pins_worst_violation():
    def layer(name, ratio, limit):
        verdict = "(VIOLATED)" if ratio > limit else ""
        return (
            f"    Layer: {name}\n      Partial area ratio: {ratio:7.2f}\n"
            f"      Required ratio: {limit:7.2f} (Side area) {verdict}\n\n"
        )

    report = (
        f"Net: n\n  Pin:   a/D (cell)\n{layer('met2', 410, 400)}{layer('met3', 900, 400)}"
        f"{layer('met4', 2000, 2773.88)}  Pin:   b/A (cell)\n{layer('met3', 30, 400)}"
    )
    assert cures["antennas_in"](report) == {"a/D": ("met3", 900, 400)}


@pytest.mark.parametrize("layer", ["met1", "met3"])
@pytest.mark.parametrize("limit", [400, 2773.88, 5225.48])
@pytest.mark.parametrize("excess", [1.01, 1.5, 4.2, 8])
def test_a_cure_brings_an_antenna_within_the_limit(layer, limit, excess):
    areas = {None: 0.126, "buf_4": 0.2475, "buf_6": 0.495, "buf_8": 0.7425}
    areas |= {"buf_12": 0.99, "buf_16": 1.485}
    cell, diodes = cures["antenna_cure"](cures["Antenna"](layer, excess * limit, limit), 0.126)
    allowed = max(limit, 2600) + 400 * 0.4347 * diodes if diodes and layer != "met1" else limit
    assert excess * limit * 0.126 / areas[cell] <= allowed
    assert diodes <= 3


def test_a_cell_goes_to_the_nearest_gap_that_is_wide_enough():
    rows = [(0, 0, 9200, 2720), (0, 2720, 2300, 5440), (6900, 2720, 9200, 5440)]
    sites = cures["Sites"](rows, [(0, 0, 4140, 2720), (5060, 0, 9200, 2720)])
    assert sites.nearest(4600, 0, 920, reach=0) == (4140, 0)
    assert sites.nearest(5600, 0, 1380, reach=9000) == (6900, 2720)
    assert sites.nearest(5600, 0, 1380, reach=3000) is None
    sites.take((4140, 0, 5060, 2720))
    assert sites.nearest(4000, 0, 920, reach=9000) == (1380, 2720)
