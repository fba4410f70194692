"""A random program with its memories, and what a host sees when it runs."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from kyanite.isa.tables import RunState, Shares, Trap
from kyanite.sim.core import Core, Memory, Scalars, Status, Values
from kyanite.sim.iss import InstructionSimulator, MaskedSimulator
from kyanite.sim.trace import TraceEvent

_DOUBLED = (Memory.DATA, Memory.POLY)
_MOST_HOST_CALLS = 200
_LARGEST_WINDOW = 512  # entries that the host exchanges at one call

Memories = dict[Memory, Values]


@dataclass(frozen=True)
class Case:
    """`trap` is how a program of the kind "trap" must end. A "wild" one may end in any way."""

    seed: int
    kind: str
    memories: Memories
    max_cycles: int
    trap: Trap | None = None
    abort_at: int | None = None  # the host call at which the host aborts
    mask_seed: bytes | None = None  # for the masked build, and None for the others

    def simulator(self, lanes: int) -> InstructionSimulator:
        """A simulator of the right build, ready to start."""
        core = InstructionSimulator(lanes) if self.mask_seed is None else MaskedSimulator(lanes)
        self.load(core, {}, {})
        return core

    def load(self, core: Core, held: Memories, second_held: Memories) -> None:
        """Write what the core's domains do not hold already.

        A masked core is seeded, and its second domain gets the first one's values in another order.
        """
        if self.mask_seed is None:
            _write_changes(core, held, self.memories)
            return
        second = {each: self.memories[each].reshape(-1, 16)[:, ::-1].ravel() for each in _DOUBLED}
        core.select_shares(Shares.FIRST)
        _write_changes(core, held, self.memories)
        core.select_shares(Shares.SECOND)
        _write_changes(core, second_held, second)
        core.select_shares(Shares.BOTH)
        core.seed_masks(self.mask_seed)

    def with_word(self, pc: int, word: int) -> Case:
        program = self.memories[Memory.PROGRAM].copy()
        program[pc] = word
        return replace(self, memories={**self.memories, Memory.PROGRAM: program})


@dataclass(frozen=True)
class Observation:
    """All that a run shows: every pause with its window, the stop, and the state after it."""

    statuses: list[Status]
    windows: list[Values]
    scalars: Scalars
    memories: Memories
    trace: list[TraceEvent]
    second_memories: Memories


def play_host(core: Core, case: Case, status: Status, go_on: Callable[[], Status]) -> Observation:
    """See a started program to its end: read each window, and write noise to its first half."""
    noise = np.random.default_rng(case.seed)
    statuses, windows = [status], []
    while status.state == RunState.PAUSED and (call := status.call) is not None:
        memory = call.memory
        address = min(call.address, memory.size)
        count = min(call.count, memory.size - address, _LARGEST_WINDOW)
        windows.append(core.read(memory, address, count))
        core.write(memory, address, noise.integers(1 << memory.bits, size=count // 2))
        aborts = call.number == case.abort_at or len(windows) > _MOST_HOST_CALLS
        status = core.abort() if aborts else go_on()
        statuses.append(status)
    written = {memory: core.read(memory) for memory in _DOUBLED}
    second = {} if case.mask_seed is None else dict(_second_memories(core))
    return Observation(statuses, windows, core.scalars(), written, core.trace(), second)


def _second_memories(core: Core) -> Iterator[tuple[Memory, Values]]:
    core.select_shares(Shares.SECOND)
    yield from ((memory, core.read(memory)) for memory in _DOUBLED)
    core.select_shares(Shares.BOTH)


def _write_changes(core: Core, held: Memories, wanted: Memories) -> None:
    for memory, values in wanted.items():
        if memory not in held:
            core.write(memory, 0, values)
            continue
        changed = np.flatnonzero(held[memory] != values)
        for run in np.split(changed, np.flatnonzero(np.diff(changed) > 8) + 1):
            if len(run):
                core.write(memory, int(run[0]), values[run[0] : run[-1] + 1])
