"""The shipped sky130 model, against the gate-level energies recorded beside it."""

import dataclasses
import functools
import json
import math
from collections import defaultdict

import pytest

import kyanite
from kyanite import sim
from kyanite.analysis.characterise import workloads
from kyanite.analysis.characterise.circuit import sram_leakage_nw
from kyanite.analysis.characterise.fit import window_estimates, windows
from kyanite.asm import assemble_text
from kyanite.hw.builds import LANE_COUNTS
from kyanite.isa.tables import INSTRUCTIONS
from kyanite.programs.catalogue import FOLDER
from kyanite.sim.energy import EnergyError, MaskedSky130Model, Sky130Model
from kyanite.sim.energy.prices import Prices
from kyanite.sim.energy.sky130 import coefficients_path
from kyanite.sim.energy.terms import terms_of
from kyanite.sim.fuzz import generate

each_build = pytest.mark.parametrize("lanes", LANE_COUNTS)
each_netlist = pytest.mark.parametrize(
    ("lanes", "routed"), [*((lanes, False) for lanes in LANE_COUNTS), (4, True)]
)
WAIT = "loop x0 in 0..20 {\n}"
PRODUCT = "config (n = 256, q = {})\npoly_mul (dst = 0, a = 8, b = 16)"


def recorded(lanes, routed=False):
    return json.loads(coefficients_path(lanes, routed=routed).read_text(encoding="utf-8"))


def estimate(image, inputs=None, lanes=4, **point):
    result = sim.run(image, inputs, lanes=lanes, trace=True, seed=0)
    return Sky130Model(lanes, **point).estimate(image, result)


def test_nothing_that_checks_the_model_was_used_to_fit_it():
    assert {ring[1] for ring in workloads.FITTED_RINGS}.isdisjoint(
        ring[1] for ring in workloads.CHECKED_RINGS
    )


def dynamic_nj(name, lanes, fitted=None):
    found = estimate(*workloads.operation(name)[1:], lanes, fitted=fitted)
    return found.energy_nj - found.background_nj["leakage"]


@each_netlist
@pytest.mark.parametrize("name", workloads.CHECKED_OPERATIONS)
def test_whole_operations_are_within_ten_percent(lanes, routed, name):
    fitted = recorded(lanes, routed)
    reference = fitted["checked_operations"][name]["gate_level_nj"]
    assert dynamic_nj(name, lanes, fitted) == pytest.approx(reference, rel=0.10)


@each_build
@pytest.mark.parametrize("name", workloads.CHECKED_OPERATIONS)
def test_every_build_is_charged_for_what_the_layout_added(lanes, name):
    own, mapped, routed = (
        record["checked_operations"][name]["gate_level_nj"]
        for record in (recorded(lanes), recorded(4), recorded(4, routed=True))
    )
    assert dynamic_nj(name, lanes) == pytest.approx(own * routed / mapped, rel=0.10)


def test_the_default_build_takes_the_routed_prices_as_they_are():
    name = workloads.CHECKED_OPERATIONS[0]
    assert dynamic_nj(name, 4) == dynamic_nj(name, 4, recorded(4, routed=True))


@functools.cache
def runs_of_each_instruction(lanes):
    images = [workloads.every_instruction(*ring).image for ring in workloads.CHECKED_RINGS]
    return [(image, sim.run(image, lanes=lanes, trace=True)) for image in images]


def energies_alone(model):
    found = defaultdict(list)
    for image, result in runs_of_each_instruction(model.lanes):
        estimates = window_estimates(model, image, result)
        for window, energy_nj in zip(windows(result.trace), estimates, strict=True):
            found[window.kind].append(energy_nj)
    return found


def characterised(lanes):
    """The instructions that touch a polynomial and have prices of their own."""
    priced = {term.partition(".")[0] for term in recorded(lanes)["coefficients_pj"]}
    names = [name for name, each in INSTRUCTIONS.items() if each.slots and name in priced]
    assert len(names) >= 45
    return names


@each_netlist
def test_each_polynomial_instruction_alone_is_within_fifteen_percent(lanes, routed):
    fitted = recorded(lanes, routed)
    found = energies_alone(Sky130Model(lanes, fitted=fitted))
    references = fitted["checked_instructions"]
    for name in characterised(lanes):
        assert found[name] == pytest.approx(references[name]["gate_level_nj"], rel=0.15), name


def test_an_instruction_without_prices_borrows_some_that_are_within_fifty_five_percent():
    fitted = recorded(4)
    for name in characterised(4):
        prices = fitted["coefficients_pj"].items()
        others = {term: price for term, price in prices if not term.startswith(f"{name}.")}
        found = energies_alone(Sky130Model(fitted=fitted | {"coefficients_pj": others}))[name]
        reference = fitted["checked_instructions"][name]["gate_level_nj"]
        assert found == pytest.approx(reference, rel=0.55), name


def test_ml_kem_768_encapsulation_takes_at_most_three_microjoules_before_layout():
    assert recorded(4)["checked_operations"]["ml-kem-768/encaps"]["gate_level_nj"] <= 3000
    found = estimate(*workloads.operation("ml-kem-768/encaps")[1:], fitted=recorded(4))
    assert found.energy_nj <= 3000


@each_build
def test_every_term_of_a_random_program_has_a_price(lanes):
    prices, names = Prices(recorded(lanes)["coefficients_pj"]), set()
    priced = {term.partition(".")[0] for term in prices}
    for seed in range(lanes, lanes + 12):
        case = generate(seed, "valid")
        core = case.simulator(lanes)
        core.start(case.max_cycles, trace=True)
        names |= {event.name for event in core.trace()}
        for terms in terms_of(core.trace(), lanes):
            assert all(prices[term] * count >= 0 for term, count in terms.items())
            assert all(term in prices for term in terms if term.partition(".")[0] in priced)
    assert len(names) > 40


def test_one_odd_macro_does_not_bend_the_leakage():
    sound = [("small", 1000, 40.0), ("small", 1000, 40.0), ("large", 4000, 200.0)]
    assert sram_leakage_nw([*sound, ("odd", 2000, 1400.0)]) == pytest.approx(280 + 2000 * 0.05)
    assert sram_leakage_nw([*sound, ("fair", 2000, 120.0)]) == pytest.approx(400)


def test_leakage_follows_the_logic_and_the_bit_cells():
    """Two lanes keep words of 48 bits in macros of 64, so they have a third more of those cells."""
    two, four, eight = (recorded(n)["corners"]["tt_025C_1v80"]["leakage_nw"] for n in LANE_COUNTS)
    assert four < eight
    assert four < two < four * 4 / 3


def test_a_wider_modulus_costs_more():
    narrow, wide = (estimate(assemble_text(PRODUCT.format(q))) for q in (3329, 8380417))
    assert narrow.cycles == wide.cycles
    assert wide.energy_nj > 1.3 * narrow.energy_nj


@pytest.mark.parametrize(
    ("statements", "rounds"),
    [
        ("absorb (address = 0, count = 100)", 0),
        (f"absorb (address = 0, count = 400)\n{WAIT}", 48),
        # Padding, two blocks, and the permutation that starts behind the second.
        (f"squeeze_skip (count = 169)\n{WAIT}", 72),
        (f"sponge_init (SHAKE128, blocks = 2)\nsqueeze_skip (count = 169)\n{WAIT}", 48),
        (f"sponge_chain (SHAKE128, address = 0, head = 8, carried = 8, steps = 5)\n{WAIT}", 120),
        (f"sponge_init (SHAKE128, blocks = 1)\nsqueeze_skip (count = 169)\n{WAIT}", 48),
    ],
)
def test_keccaks_rounds_are_counted(statements, rounds):
    image = assemble_text(f"keep_instructions ()\nsponge_init (SHAKE128)\n{statements}")
    terms = terms_of(sim.run(image, trace=True).trace, 4)
    assert sum(each.get("sponge.round", 0) for each in terms) == rounds


def test_energy_rises_with_the_voltage_and_only_leakage_follows_the_clock():
    image = assemble_text(PRODUCT.format(3329))
    energies = [estimate(image, vdd=vdd, fmhz=40) for vdd in (1.6, 1.7, 1.8, 1.9, 1.95)]
    dynamic = [each.energy_nj - each.background_nj["leakage"] for each in energies]
    assert dynamic == sorted(set(dynamic))
    assert dynamic[0] / dynamic[2] == pytest.approx((1.6 / 1.8) ** 2, rel=0.1)
    slow = estimate(image, fmhz=4)
    assert slow.energy_nj == pytest.approx(dynamic[2] + 10 * energies[2].background_nj["leakage"])


@pytest.mark.parametrize(
    ("point", "cause"),
    [
        *(({"vdd": vdd}, "from 1.6 to 1.95 V") for vdd in (1.59, 1.96, math.nan)),
        *(({"fmhz": fmhz}, "MHz, not") for fmhz in (0, -1, 500, math.inf, math.nan)),
        ({"vdd": 1.6, "fmhz": 100}, "at 1.6 V"),
        ({"lanes": 3}, "2, 4 or 8 lanes"),
    ],
)
def test_what_was_not_characterised_is_refused(point, cause):
    with pytest.raises(EnergyError, match=cause):
        Sky130Model(**point)


def test_the_masked_build_pays_for_its_units_twice_and_its_control_once():
    image = assemble_text("config (n = 64, q = 257)\npoly f\nx0 = 1\ninit (poly = f)")
    result = sim.run(image, trace=True, checks=False)
    plain, masked = (m(fmhz=10).estimate(image, result) for m in (Sky130Model, MaskedSky130Model))
    pairs = zip(plain.charges, masked.charges, strict=True)
    ratios = {(one.unit == "control", other.energy_nj / one.energy_nj) for one, other in pairs}
    assert ratios == {(True, 1), (False, 2)}
    assert masked.background_nj["clock"] == 2 * plain.background_nj["clock"]


def test_every_masked_instruction_has_a_price():
    priced = set()
    for name in ("ml-kem-512/encaps-masked", FOLDER / "examples/gadgets.kasm"):
        priced |= {row.name for row in kyanite.profile(name).by["kind"] if row.energy_nj > 0}
    assert priced >= {name for name, each in INSTRUCTIONS.items() if each.feature}


def test_the_masked_build_is_held_to_its_own_slower_clock():
    Sky130Model(fmhz=125)
    with pytest.raises(EnergyError, match="not 125 MHz"):
        MaskedSky130Model(fmhz=125)


def test_the_unmasked_model_refuses_a_masked_program():
    with pytest.raises(EnergyError, match="masked build"):
        Sky130Model().check(dataclasses.replace(assemble_text("nop"), features=1))
