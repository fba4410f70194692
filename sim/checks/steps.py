"""All that the checks can work out from an instruction's plan, done once for each image."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache, partial
from typing import NamedTuple

from kyanite.asm import Extent, Image
from kyanite.isa.encoding import Indirect, PrefixWord, decode
from kyanite.isa.rules import TRANSFORMS
from kyanite.isa.tables import Test, When
from kyanite.sim.checks.accesses import Access, accesses_of, overrun
from kyanite.sim.checks.findings import Fault
from kyanite.sim.checks.forms import FormStep, form_step
from kyanite.sim.checks.memory import SPOILED, Marks, marks_of
from kyanite.sim.checks.operands import NUMBERS, operand_faults
from kyanite.sim.checks.registers import use_at
from kyanite.sim.checks.streams import StreamCheck, check_after, checks_before
from kyanite.sim.checks.tables import twiddle_fault
from kyanite.sim.iss.plans import Plan

_CACHED_STEPS = 1 << 15
_CACHED_IMAGES = 32


class Step(NamedTuple):
    """What to do about one instruction. Most have only `reads`, `writes` and `forms`."""

    reads: Sequence[Marks]
    writes: Sequence[Marks]
    forms: FormStep | None
    before: Sequence[StreamCheck]
    unusual: Unusual | None


class Unusual(NamedTuple):
    faults: Sequence[Fault]
    partial_write: Access | None  # how much of it is written shows only afterwards
    after: StreamCheck | None
    may_fail_a_check: bool


class Steps:
    """`of(word, plan)` gives the `Step`, and `use_at(word)` what it does with registers."""

    def __init__(self, image: Image) -> None:
        self.image = image
        self.extents: dict[int, dict[str, Extent]] = defaultdict(dict)
        for extent in image.extents:
            self.extents[extent.word][extent.operand] = extent
        self._sapphires = {word for each in image.sapphire for word in each.words}
        self.of = lru_cache(_CACHED_STEPS)(self._step)
        self.use_at = cache(partial(use_at, image.code))

    def _step(self, word: int, plan: Plan) -> Step:
        instruction, extents = plan.instruction, self.extents[word]
        accesses = accesses_of(plan, extents)
        faults = [overrun(access) for access in accesses if access.overruns]
        if "table" in plan.values:
            faults += filter(None, [twiddle_fault(plan, self.image.twiddles, extents.get("table"))])
        if word not in self._sapphires and (numbers := self._numbers_from_registers(word, plan)):
            faults += operand_faults(plan, numbers)
        written = [access for access in accesses if access.writes]
        partial_write = written.pop() if written and _may_stop_short(plan) else None
        if instruction.name in TRANSFORMS:
            dst, *others = written
            writes = [*(marks_of(each, SPOILED) for each in others), marks_of(dst)]
        else:
            writes = list(map(marks_of, written))
        unusual = Unusual(faults, partial_write, check_after(plan), _checks(plan))
        return Step(
            [marks_of(access) for access in accesses if access.reads],
            writes,
            form_step(plan, accesses),
            checks_before(plan, self.image.masked) if instruction.unit == "stream" else (),
            unusual if any(unusual) else None,
        )

    def _numbers_from_registers(self, word: int, plan: Plan) -> list[str]:
        if not self.use_at(word).reads or NUMBERS.isdisjoint(plan.values):
            return []
        code, loaded = self.image.code, []
        while word and isinstance(prefix := decode(code[word - 1]), PrefixWord):
            word -= 1
            if isinstance(prefix.value, Indirect):
                loaded.append(prefix.prefix)
        operands = plan.instruction.operands
        return [each.name for each in operands if each.name in NUMBERS and each.prefix in loaded]


def _may_stop_short(plan: Plan) -> bool:
    values = plan.values
    if values.get("test") == Test.REJECT:
        return plan.instruction.name == "unpack" or values["limit"] is not None
    return plan.instruction.name == "gather" or values.get("when") == When.FLAG_ZERO


def _checks(plan: Plan) -> bool:
    """Whether the program asked for a check. That of `scatter` comes unasked."""
    values = plan.values
    if "test" in values:
        return values["test"] == Test.CHECK
    asked = plan.instruction.name != "scatter" and values.get("bound", 0) is not None
    return plan.instruction.checks and asked


_known: dict[int, Steps] = {}


def steps_of(image: Image) -> Steps:
    """By identity, for hashing an image takes longer than a short run. `Steps` keeps it alive."""
    steps = _known.get(id(image))
    if steps is None:
        if len(_known) >= _CACHED_IMAGES:
            _known.clear()
        steps = _known[id(image)] = Steps(image)
    return steps
