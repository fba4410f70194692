"""All that the checks can work out from an instruction's plan, done once for each image."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache, partial
from typing import NamedTuple

from kyanite.asm import Extent, Image
from kyanite.isa.rules import TRANSFORMS, makes_a_check
from kyanite.isa.tables import Test, When
from kyanite.sim.checks.accesses import Access, accesses_of, overrun
from kyanite.sim.checks.findings import Fault
from kyanite.sim.checks.forms import FormStep, form_step
from kyanite.sim.checks.memory import SPOILED, Marks, marks_of
from kyanite.sim.checks.operands import NUMBERS, ring_faults, wide_value
from kyanite.sim.checks.registers import scalar_users, shifted_registers, use_at
from kyanite.sim.checks.streams import StreamCheck, check_after, checks_before
from kyanite.sim.checks.tables import twiddle_fault
from kyanite.sim.iss.plans import Plan

_CACHED_STEPS = 1 << 15
_CACHED_IMAGES = 32


class Unusual(NamedTuple):
    """What few instructions need."""

    faults: Sequence[Fault]
    partial_write: Access | None  # how much of it is written shows only afterwards
    after: StreamCheck | None
    may_fail_a_check: bool


#: What to do about one instruction: its reads, its writes, and so on.
Step = tuple[list[Marks], list[Marks], FormStep | None, Sequence[StreamCheck], Unusual | None]


class Steps:
    """`of(word, plan)` gives the `Step`, and `use_at(word)` what it does with registers."""

    def __init__(self, image: Image) -> None:
        self.image = image
        self.extents: dict[int, dict[str, Extent]] = defaultdict(dict)
        for extent in image.extents:
            self.extents[extent.word][extent.operand] = extent
        self._sapphires = {word for each in image.sapphire for word in each.words}
        self._masked = image.masked
        self._has_a_seed = any(port.random or port.secret for port in image.inputs)
        self.of = lru_cache(_CACHED_STEPS)(self._step)
        self.use_at = cache(partial(use_at, image.code))
        self.uses_scalars = scalar_users(image.code)

    @cached_property
    def _shifted(self) -> int:
        return shifted_registers(self.image.code)

    def _step(self, word: int, plan: Plan) -> Step:
        instruction, extents = plan.instruction, self.extents[word]
        has_memory = instruction.slots or "address" in plan.values
        accesses = accesses_of(plan, extents) if has_memory else []
        reads, writes, faults = [], list[Marks](), []
        for access in accesses:
            if access.overruns:
                faults.append(overrun(access))
            if access.reads:
                reads.append(marks_of(access))
            if access.writes and instruction.name in TRANSFORMS and access.operand != "dst":
                writes.insert(0, marks_of(access, SPOILED))  # before `dst`, which may be the same
            elif access.writes:
                writes.append(marks_of(access))
        if "table" in plan.values:
            faults += filter(None, [twiddle_fault(plan, self.image.twiddles, extents.get("table"))])
        if (
            self.uses_scalars[word]
            and word not in self._sapphires
            and (numbers := self._from_registers(word, plan))
        ):
            faults += ring_faults(plan, numbers)
            # A number is also written a byte at a time, with `>>` for the upper ones.
            if (
                "value" in numbers
                and (wide := wide_value(plan))
                and not self.use_at(word).reads & self._shifted
            ):
                faults.append(wide)
        before: Sequence[StreamCheck] = ()
        partial_write = after = unusual = None
        if instruction.unit == "stream":
            before, after = checks_before(plan, self._masked, self._has_a_seed), check_after(plan)
            if writes and _may_stop_short(plan):
                *_, partial_write = writes.pop()
        # The check of `scatter` comes unasked.
        checks = makes_a_check(instruction, plan.values) and instruction.name != "scatter"
        if faults or partial_write or after or checks:
            unusual = Unusual(faults, partial_write, after, checks)
        return reads, writes, form_step(plan, accesses), before, unusual

    def _from_registers(self, word: int, plan: Plan) -> list[str]:
        loaded = self.use_at(word).prefixes
        if not loaded:
            return []
        numbers = (each for each in plan.instruction.operands if each.name in NUMBERS)
        return [each.name for each in numbers if each.prefix and each.prefix.name in loaded]


def _may_stop_short(plan: Plan) -> bool:
    values = plan.values
    if values.get("test") == Test.REJECT:
        return plan.instruction.name == "unpack" or values["limit"] is not None
    return plan.instruction.name == "gather" or values.get("when") == When.FLAG_ZERO


_known: dict[int, Steps] = {}


def steps_of(image: Image) -> Steps:
    """By identity, for hashing an image takes longer than a short run. `Steps` keeps it alive."""
    steps = _known.get(id(image))
    if steps is None:
        if len(_known) >= _CACHED_IMAGES:
            _known.clear()
        steps = _known[id(image)] = Steps(image)
    return steps
