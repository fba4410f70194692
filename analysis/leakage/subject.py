"""What a report needs to know of the program under test. A state file keeps it beside the sums."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from kyanite.asm import Origin


class Step(NamedTuple):
    """An instruction of the reference run, which held its unit from `start` until `end`."""

    pc: int
    name: str
    unit: str
    start: int
    end: int


@dataclass(frozen=True)
class Subject:
    """Earlier releases kept none of this, and the defaults stand for that."""

    program: str
    first_cycle: int = 0
    signals: int | None = None
    bits: int | None = None
    steps: tuple[Step, ...] = ()
    origins: Mapping[int, Origin | None] = field(default_factory=dict)
