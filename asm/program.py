"""The program between expansion and linking: instructions, each with its prefixes, and labels."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from kyanite.isa.encoding import Indirect
from kyanite.isa.model import Instruction
from kyanite.isa.rules import Footprint, Ring
from kyanite.isa.tables import Condition

from .diagnostics import Frame
from .image import Aspect
from .values import Label, Place


class Site(NamedTuple):
    """Where a statement stands. It becomes an `Origin` only when one is needed."""

    position: int
    chain: tuple[Frame, ...]


@dataclass(eq=False)
class SapphireMark:
    """Shared by the operations of one Sapphire statement."""

    name: str
    operands: tuple[tuple[str, int | str], ...]


@dataclass(eq=False)
class Operation:
    words: list[int]
    site: Site
    ring: Ring | None
    instruction: Instruction | None = None  # None for a raw word
    operands: dict[str, int | Indirect] = field(default_factory=dict)
    reach: Footprint = field(default_factory=Footprint)  # the most that it can touch
    target: Label | None = None  # its address is still missing from the last word
    movable: bool = False  # stands inside `schedule`
    mark: SapphireMark | None = None
    declassified: dict[Aspect, str] = field(default_factory=dict)  # each with its reason
    places: Mapping[str, Place] = field(default_factory=dict)  # the operands given by name
    positions: Mapping[str, int] = field(default_factory=dict)  # those that the source spells out

    @property
    def name(self) -> str:
        return self.instruction.name if self.instruction else "word"


Item = Operation | Label


def never_falls_through(name: str, operands: Mapping[str, int | Indirect]) -> bool:
    return name in ("end", "return") or operands.get("condition") == Condition.ALWAYS
