"""Runs a case on two cores, and names the first instruction at which they differ."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, replace

import numpy as np

from kyanite.isa.encoding import encode
from kyanite.isa.tables import INSTRUCTIONS, Register, RunState, Trap
from kyanite.sim.core import Core, Scalars, Values
from kyanite.sim.errors import BackendError
from kyanite.sim.fuzz.case import Case, Memories, Observation, play_host
from kyanite.sim.trace import TraceEvent

(_END,) = encode(INSTRUCTIONS["end"], {})
_VALUES_SHOWN = 8


@dataclass(frozen=True)
class Mismatch:
    """`culprit` is the simulator's record of the first instruction that differs, if any can be."""

    culprit: TraceEvent | None
    report: str


def describe(event: TraceEvent) -> str:
    """One line for an executed word, with its operands as the simulator decoded them."""
    operands = []
    for operand in INSTRUCTIONS[event.name].operands if event.operands else ():
        if event.operands and (value := event.operands[operand.name]) is not None:
            names = Register if operand.kind == "register" else operand.choices
            operands.append(f"{operand.name}={names(value).name if names else value}")
    return f"word {event.pc}, cycles {event.start}..{event.end}: {event.name} {' '.join(operands)}"


def simulate(case: Case, lanes: int) -> Observation:
    core = case.simulator(lanes)
    return play_host(core, case, core.start(case.max_cycles, trace=True), core.resume)


def mistranslation(case: Case, lanes: int, expected: Observation) -> Mismatch | None:
    """A trace keeps the simulator from its blocks, so run it again with nothing but blocks."""
    core = case.simulator(lanes)
    core.patience = 0
    actual = play_host(core, case, core.start(case.max_cycles), core.resume)
    lines = list(_data_differences(expected, actual))
    if not lines and expected.statuses != actual.statuses:
        lines.append(f"  stops: simulator {expected.statuses}, core {actual.statuses}")
    heading = "the simulator differs from itself as a core that runs translated blocks"
    return Mismatch(None, "\n".join([heading, *lines])) if lines else None


class Bench:
    """Holds the core under test. It is never zeroized: each case meets the last one's remains."""

    def __init__(self, open_core: Callable[[], Core]) -> None:
        self._open_core = open_core
        self._core = open_core()
        self._held: tuple[Memories, Memories] = {}, {}  # by each domain

    def close(self) -> None:
        self._core.close()

    def check(self, case: Case, locate: bool = True) -> Mismatch | None:
        """Compare all state and every word's cycles. To `locate` a data fault takes more runs."""
        expected, actual = simulate(case, self._core.lanes), self._observe(case)
        if surprise := _surprise(case, expected):
            return Mismatch(None, surprise)
        data = list(_data_differences(expected, actual))
        timing = None if isinstance(actual, str) else _timing_difference(expected, actual)
        found = [timing] if timing else []
        if data:
            found.append(
                (locate and self._bisect(case, expected)) or Mismatch(None, "\n".join(data))
            )
        if not found:
            return mistranslation(case, self._core.lanes, expected)
        found.sort(key=lambda each: each.culprit.start if each.culprit else case.max_cycles)
        return Mismatch(found[0].culprit, "\n".join(each.report for each in found))

    def _observe(self, case: Case) -> Observation | str:
        """What the core does, or why its simulation stopped."""
        core = self._core
        try:
            case.load(core, *self._held)
            seen = play_host(core, case, core.start(case.max_cycles, trace=True), core.resume)
        except BackendError as error:
            core.close()
            self._core, self._held = self._open_core(), ({}, {})
            return str(error)
        self._held = {**case.memories, **seen.memories}, seen.second_memories
        return seen

    def _bisect(self, case: Case, expected: Observation) -> Mismatch | None:
        """End the program ever earlier, until one instruction parts agreement from difference."""
        cuts = _cuts(expected.trace)
        good, bad, lines = -1, len(cuts), list(_data_differences(expected, self._observe(case)))
        while lines and bad - good > 1:
            middle = (good + bad) // 2
            shorter = case.with_word(expected.trace[cuts[middle]].pc, _END)
            reference = simulate(shorter, self._core.lanes)
            if differences := list(_data_differences(reference, self._observe(shorter))):
                bad, lines = middle, differences
            else:
                good = middle
        if good < 0:
            return None
        between = expected.trace[cuts[good] : cuts[bad] if bad < len(cuts) else None]
        suspects = [event for event in between if event.name != "prefix"]
        if not suspects:
            return None
        rings = [e for e in expected.trace[: cuts[good]] if e.name == "set_ring"]
        heading = [f"state differs first after {describe(suspects[0])}"]
        if len(suspects) > 1:
            heading.append(f"  or in the later passes of its loop, up to {describe(suspects[-1])}")
        heading += [f"  under {describe(ring)}" for ring in rings[-1:]]
        return Mismatch(suspects[0], "\n".join(heading + lines))


def _cuts(trace: list[TraceEvent]) -> list[int]:
    """The places in a trace at which an instruction's first word is met for the first time."""
    seen, cuts = set(), []
    for index, event in enumerate(trace):
        if event.pc not in seen and (index == 0 or trace[index - 1].name != "prefix"):
            cuts.append(index)
        seen.add(event.pc)
    return cuts


def _surprise(case: Case, expected: Observation) -> str | None:
    last = expected.statuses[-1]
    if case.kind == "wild" or last.trap == case.trap:
        return None
    return (
        f"the program should end in {case.trap or RunState.DONE!r}, but the simulator says {last}"
    )


def _timed_out(observation: Observation) -> bool:
    return observation.statuses[-1].trap == Trap.WATCHDOG


def _timing_difference(expected: Observation, actual: Observation) -> Mismatch | None:
    # The watchdog cuts units short, and the simulator sees no further than its bite.
    horizon = expected.statuses[-1].cycles if _timed_out(expected) else None
    for index, ours in enumerate(expected.trace):
        theirs = actual.trace[index] if index < len(actual.trace) else None
        cut_short = horizon is not None and ours.end >= horizon
        if theirs is None:
            seen = "the core under test never executes it"
        elif (theirs.pc, theirs.start) != (ours.pc, ours.start) or not (
            cut_short or theirs.end == ours.end
        ):
            seen = f"the core under test has word {theirs.pc}, cycles {theirs.start}..{theirs.end}"
        else:
            continue
        return Mismatch(ours, f"timing differs first at {describe(ours)}\n  {seen}")
    if horizon is None and len(actual.trace) > len(expected.trace):
        extra = actual.trace[len(expected.trace)]
        return Mismatch(None, f"only the core under test executes {describe(extra)}")
    cycles = [[status.cycles for status in each.statuses] for each in (expected, actual)]
    if cycles[0] != cycles[1]:
        return Mismatch(None, f"CYCLES at each stop: simulator {cycles[0]}, core {cycles[1]}")
    return None


def _data_differences(expected: Observation, actual: Observation | str) -> Iterator[str]:
    if isinstance(actual, str):
        yield f"  {actual}"
        return
    stops = [[replace(s, cycles=0) for s in each.statuses] for each in (expected, actual)]
    for ours, theirs in zip(*stops, strict=False):
        if ours != theirs:
            yield f"  simulator stops with {ours}\n  core stops with      {theirs}"
            return
    for number, windows in enumerate(zip(expected.windows, actual.windows, strict=True)):
        yield from _array_difference(f"window of host call {number}", *windows)
    if _timed_out(expected):
        return
    for name in (field.name for field in fields(Scalars)):
        if (ours := getattr(expected.scalars, name)) != (theirs := getattr(actual.scalars, name)):
            yield f"  {name}: simulator {ours}, core {theirs}"
    for memory, values in expected.memories.items():
        yield from _array_difference(memory.name.lower(), values, actual.memories[memory])
    for memory, values in expected.second_memories.items():
        name = f"{memory.name.lower()} of the second domain"
        yield from _array_difference(name, values, actual.second_memories[memory])


def _array_difference(name: str, ours: Values, theirs: Values) -> Iterator[str]:
    if len(wrong := np.flatnonzero(ours != theirs)):
        shown = wrong[:_VALUES_SHOWN]
        yield (
            f"  {name}: {len(wrong)} entries differ, up to {wrong[-1]}; at {shown.tolist()}\n"
            f"    simulator {ours[shown].tolist()}\n    core      {theirs[shown].tolist()}"
        )
