"""Random programs on simulator and RTL, and whether the comparison would notice a fault."""

from contextlib import closing
from functools import partial

import pytest

from kyanite.isa.tables import INSTRUCTIONS
from kyanite.sim import LANE_COUNTS, InstructionSimulator, Memory
from kyanite.sim.fuzz import Bench, Coverage, generate
from kyanite.sim.rtl.peek import PeekingCore

SEEDS = range(330)
MASKED_PROGRAMS = 120


def seeds_for(lanes):
    """The builds take the seeds in turn."""
    return SEEDS[LANE_COUNTS.index(lanes) :: len(LANE_COUNTS)]


@pytest.mark.parametrize("lanes", LANE_COUNTS)
def test_the_rtl_agrees_with_the_simulator(lanes):
    with closing(Bench(partial(PeekingCore, lanes))) as bench:
        for seed in seeds_for(lanes):
            mismatch = bench.check(generate(seed))
            assert mismatch is None, f"--seed {seed} --lanes {lanes}: {mismatch.report}"


def test_the_masked_rtl_agrees_share_for_share_and_its_additions_are_reached():
    coverage = Coverage(masked=True)
    assert {("instructions", name) for name in INSTRUCTIONS} <= set(coverage.missed)
    additions = set(coverage.missed) - set(Coverage().missed)
    with closing(Bench(partial(PeekingCore, masked=True))) as bench:
        for seed in range(MASKED_PROGRAMS):
            case = generate(seed, masked=True)
            mismatch = bench.check(case)
            assert mismatch is None, f"--masked --seed {seed}: {mismatch.report}"
            coverage.add(case, 4)
    assert ("trap causes", "UNSEEDED") in additions
    assert not additions & set(coverage.missed), coverage.report()


def test_those_programs_reach_every_instruction_mode_and_trap():
    coverage = Coverage()
    plain = [name for name, each in INSTRUCTIONS.items() if not each.feature]
    assert {("instructions", name) for name in plain} <= set(coverage.missed)
    for seed in SEEDS:
        coverage.add(generate(seed), LANE_COUNTS[seed % len(LANE_COUNTS)])
    assert not coverage.missed, coverage.report()


def test_a_seed_gives_the_same_program_again():
    first, again, other = (generate(s).memories[Memory.PROGRAM].tolist() for s in (5, 5, 6))
    assert first == again != other


class WrongSubtraction(InstructionSimulator):
    def _issue(self, plan):
        super()._issue(plan)
        if plan.instruction.name == "poly_sub":
            self.state.slot(plan.operands.dst)[3] ^= 1


class SlowSubtraction(InstructionSimulator):
    def _record(self, events, plan, start, end, *rest):
        super()._record(events, plan, start, end + (plan.instruction.name == "poly_sub"), *rest)


@pytest.mark.parametrize(
    ("faulty", "kind"), [(WrongSubtraction, "state"), (SlowSubtraction, "timing")]
)
def test_a_mismatch_names_the_faulty_instruction(faulty, kind):
    bench = Bench(faulty)
    assert bench.check(generate(1, only=["poly_add", "poly_mul", "pack"])) is None
    mismatch = bench.check(generate(1, only=["poly_add", "poly_mul", "pack", "poly_sub"]))
    assert mismatch.culprit.name == "poly_sub"
    assert mismatch.report.startswith(f"{kind} differs first")
    assert f"poly_sub dst={mismatch.culprit.operands['dst']} " in mismatch.report
