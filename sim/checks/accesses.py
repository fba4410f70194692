"""The memory that each operand of an instruction covers, and the name by which it does."""

from __future__ import annotations

from collections.abc import Mapping

from kyanite.asm import Extent, SymbolKind, WarningName
from kyanite.sim.checks.findings import Fault
from kyanite.sim.iss.plans import Plan

_POLY, _BUFFER = SymbolKind.POLY, SymbolKind.BUFFER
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


class Access:
    """`start` and `stop` count from the beginning of the memory that `kind` stands for."""

    __slots__ = ("extent", "kind", "operand", "overruns", "reads", "start", "stop", "writes")

    def __init__(
        self,
        operand: str,
        kind: SymbolKind,
        span: range,
        extent: Extent | None,
        reads: bool = True,
        writes: bool = False,
    ) -> None:
        self.operand, self.kind, self.extent = operand, kind, extent
        self.start, self.stop, self.reads, self.writes = span.start, span.stop, reads, writes
        self.overruns = extent is not None and (
            span.start < extent.start or span.stop > extent.stop
        )

    def first(self, count: int) -> Access:
        """The same access, if it stops after so many entries."""
        span = range(self.start, self.stop)[:count]
        return Access(self.operand, self.kind, span, self.extent, self.reads, self.writes)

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
            name = slot.name
            found.append(Access(name, _POLY, span, extents.get(name), slot.reads, slot.writes))
    name, stores = "address", bool(reach.bytes_written)
    for span in reach.bytes_written + reach.bytes_read:
        if span:
            found.append(Access(name, _BUFFER, span, extents.get(name), not stores, stores))
        name, stores = "source", False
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
