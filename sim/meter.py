"""Counts the bus accesses that a host needs to move a job's data."""

from __future__ import annotations

from kyanite.isa.tables import SEED_WORDS, Shares
from kyanite.sim.core import Core, Memory, Values

#: What the Wishbone port takes for one access, from the strobe to the acknowledgement.
WRITE_CYCLES = 2
READ_CYCLES = 4


class MeteredBus:
    """A core's memories, with a count of the 32-bit words that cross the bus."""

    def __init__(self, core: Core) -> None:
        self._core = core
        self.reads = 0
        self.writes = 0

    @property
    def cycles(self) -> int:
        return self.reads * READ_CYCLES + self.writes * WRITE_CYCLES

    def read_bytes(self, address: int, count: int) -> bytes:
        self.reads += _words(address, count)
        return self._core.read_bytes(address, count)

    def write_bytes(self, address: int, data: bytes) -> None:
        self.writes += _words(address, len(data))
        self._core.write_bytes(address, data)

    def read_poly(self, address: int, count: int) -> Values:
        self.reads += count
        return self._core.read(Memory.POLY, address, count)

    def write_poly(self, address: int, values: Values) -> None:
        self.writes += len(values)
        self._core.write(Memory.POLY, address, values)

    def select_shares(self, shares: Shares) -> None:
        self.writes += 1
        self._core.select_shares(shares)

    def seed_masks(self, seed: bytes, allow_zero: bool) -> None:
        self.writes += SEED_WORDS
        self._core.seed_masks(seed, allow_zero)


def _words(address: int, count: int) -> int:
    """How many words `count` bytes touch."""
    return (address % 4 + count + 3) // 4 if count else 0
