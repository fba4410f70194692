"""The memory that each operand of an instruction covers, and the name by which it does."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from kyanite.asm import Extent, SymbolKind, WarningName
from kyanite.sim.checks.findings import Fault
from kyanite.sim.iss.plans import Plan

_UNITS = {
    SymbolKind.POLY: "coefficients",
    SymbolKind.BUFFER: "bytes",
    SymbolKind.TWIDDLES: "entries",
}
_MEMORIES = {
    SymbolKind.POLY: "polynomial memory",
    SymbolKind.BUFFER: "data memory",
    SymbolKind.TWIDDLES: "twiddle memory",
}


class Access(NamedTuple):
    """`start` and `stop` count from the beginning of the memory that `kind` stands for."""

    operand: str
    kind: SymbolKind
    start: int
    stop: int
    extent: Extent | None
    reads: bool = True
    writes: bool = False

    @property
    def overruns(self) -> bool:
        extent = self.extent
        return extent is not None and (self.start < extent.start or self.stop > extent.stop)

    def part(self, start: int, stop: int) -> str:
        """Some of the memory that this covers, as the source would say it."""
        base, name = 0, _MEMORIES[self.kind]
        if self.extent:
            base, name = self.extent.start, f"`{self.extent.name}`"
        return f"{_UNITS[self.kind]} {start - base}..{stop - base} of {name}"


def accesses_of(plan: Plan, extents: Mapping[str, Extent]) -> list[Access]:
    """All but those that cover nothing, and those to twiddles."""
    reach, found = plan.reach, []
    read, written = iter(reach.coefficients_read), iter(reach.coefficients_written)
    for slot in plan.instruction.slots:
        if slot.reads:
            span = next(read)
        if slot.writes:
            span = next(written)
        if span:
            place = (SymbolKind.POLY, span.start, span.stop, extents.get(slot.name))
            found.append(Access(slot.name, *place, slot.reads, slot.writes))
    stores = bool(reach.bytes_written)
    for name, span in zip(
        ("address", "source"), reach.bytes_written + reach.bytes_read, strict=False
    ):
        if span:
            place = (SymbolKind.BUFFER, span.start, span.stop, extents.get(name))
            found.append(Access(name, *place, not stores, stores))
        stores = False
    return found


def overrun(access: Access) -> Fault:
    """The fault of an access that `overruns`."""
    assert access.extent is not None
    size = access.extent.stop - access.extent.start
    return Fault(
        WarningName.OUT_OF_BOUNDS,
        f"`{access.operand}` covers {access.part(access.start, access.stop)}, which has {size}",
        f"check the registers in its operands, or make `{access.extent.name}` larger",
    )
