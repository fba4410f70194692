"""Reads whole memories out of the RAM models, which spares a bus read of four cycles a word."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from kyanite.isa import registers as regs
from kyanite.isa.tables import BANKS, FEATURE_MASKING, Shares
from kyanite.sim.core import Memory, Values
from kyanite.sim.rtl.core import RtlCore

_COEFFICIENT_BYTES = Memory.POLY.bits // 8


class PeekingCore(RtlCore):
    """A core for long campaigns. All but whole-memory reads still cross the bus."""

    def _read(self, memory: Memory, address: int, count: int) -> Values:
        if count < memory.size or memory not in (Memory.DATA, Memory.POLY):
            return super()._read(memory, address, count)
        return self._rows("dataRam") if memory is Memory.DATA else self._coefficients()

    @cached_property
    def _srams(self) -> list[str]:
        ports = (signal for signal in self.bus.signals() if signal.name == "claims")
        return [port.instance.rpartition("core.")[2] for port in ports]

    def _rows(self, sram: str) -> Values:
        if self.features & FEATURE_MASKING:
            is_second = regs.MASKING_SHARES.of(self._masking) == Shares.SECOND
            sram = ("second_" if is_second else "first_") + sram
        return np.frombuffer(self.bus.peek(self._srams.index(sram)), np.uint8).astype(np.int64)

    def _coefficients(self) -> Values:
        """A bank's word lies in the SRAM that the parity of its offset names."""
        offsets = np.arange(Memory.POLY.size // BANKS // self.lanes)
        srams = np.array([self._rows(f"polys.sram_{number}") for number in range(2 * BANKS)])
        rows = srams.reshape(BANKS, 2, len(offsets) // 2, -1)
        words = rows[:, np.bitwise_count(offsets) % 2, offsets // 2]
        octets = words[..., : self.lanes * _COEFFICIENT_BYTES].reshape(-1, _COEFFICIENT_BYTES)
        coefficients: Values = octets @ 256 ** np.arange(_COEFFICIENT_BYTES)
        return coefficients
