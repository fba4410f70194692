"""What each gadget is given, cycle by cycle, and so what is claimed of it.

The AND and chi need every bit shared independently, so there each bit is a secret of its own. The
adder and the converter take any sharing: all their inputs count as one secret, and a probe may
need the shares of only one domain.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import product
from typing import NamedTuple

from kyanite.isa.tables import Sharing

from .check import Report, check
from .netlist import Netlist
from .values import Limit, Ports, Value

CONVERT, ADD_CONSTANT, ADD, AND = range(4)
_IN_A_ROW = 2  # operands, so that one follows another and each meets an idle cycle
_ROUND_STEPS = 7

Schedules = dict[str, Iterable[Ports]]


class Gadget(NamedTuple):
    schedules: Callable[[Netlist], Schedules]
    renews: bool

    def check(self, netlist: Netlist) -> Report:
        return check(netlist, self.schedules(netlist), self.renews)


def _masks(netlist: Netlist, port: str, cycle: int) -> list[Value]:
    return [Value(cycle) for _ in netlist.inputs[port]]


def _shares(netlist: Netlist, port: str, cycle: int, by_bit: bool = False) -> list[Value]:
    width = len(netlist.inputs[port]) // 2
    return [
        Value(cycle, domain=domain, secret=(port, cycle, bit) if by_bit else None)
        for domain in range(2)
        for bit in range(width)
    ]


def _depth(width: int) -> int:
    """Of an adder."""
    return (width - 2).bit_length() + 2


def _and_schedules(netlist: Netlist) -> Schedules:
    schedule = [
        {port: _shares(netlist, port, cycle, by_bit=True) for port in ("put_x", "put_y", "put_z")}
        | {"put_masks": _masks(netlist, "put_masks", cycle)}
        for cycle in range(_IN_A_ROW + 1)
    ]
    return {"AND": schedule}


def adder_schedule(netlist: Netlist, only_and: bool) -> Iterator[Ports]:
    for cycle in range(_IN_A_ROW + _depth(len(netlist.inputs["put_x"]) // 2) + 1):
        yield {
            "put_onlyAnd": only_and,
            "put_masks": _masks(netlist, "put_masks", cycle),
            **{
                port: _shares(netlist, port, cycle) * (cycle < _IN_A_ROW) or 0
                for port in ("put_x", "put_y")
            },
        }


def _adder_schedules(netlist: Netlist) -> Schedules:
    return {"sum": adder_schedule(netlist, False), "AND": adder_schedule(netlist, True)}


def _chi_schedule(netlist: Netlist) -> Iterator[Ports]:
    """Two rounds, with a host call in the middle of the second. Masks stay until they are used."""
    steps = [*range(_ROUND_STEPS), 0, 1, 2, None, *range(3, _ROUND_STEPS)]
    masks = None
    for cycle, step in enumerate(steps):
        masks = masks or _masks(netlist, "multiply_masks", cycle)
        multiplies = step in range(1, 6)
        yield {
            "put_loads": step in range(5),
            "put_planes": _shares(netlist, "put_planes", cycle, by_bit=True),
            "multiply_multiplies": multiplies,
            "multiply_masks": masks,
        }
        masks = None if multiplies else masks


def job_word(gadget: int, held: Sharing, wanted: Sharing, q: int) -> int:
    """A `Conversion`, as bsc packs it."""
    return (gadget << 4 | held << 2 | wanted) << 48 | q << 24 | 0x555555


def job_fields(word: int) -> tuple[int, Sharing, Sharing, int]:
    return word >> 52, Sharing(word >> 50 & 3), Sharing(word >> 48 & 3), word >> 24 & 0xFFFFFF


class _ConverterJobs:
    def __init__(self, netlist: Netlist, q: int) -> None:
        self.netlist, self.q = netlist, q
        self.width = len(netlist.inputs["put_mask"])
        self.depth = _depth(self.width + 2) + _depth(self.width) + 4

    def cycle(self, cycle: int, job: tuple[int, Sharing, Sharing], valid: bool) -> dict:
        _, held, wanted = job
        a, mask = _shares(self.netlist, "put_a", cycle), _masks(self.netlist, "put_mask", cycle)
        if wanted == Sharing.ARITHMETIC:
            Limit(mask, lambda number: number < self.q)
            Limit(a, lambda number: self._is_below_q(held, *divmod(number, 1 << self.width)))
        return {
            "run_runs": True,
            "run_job": job_word(*job, self.q),
            "run_masks": _masks(self.netlist, "run_masks", cycle),
            "put_valid": valid,
            "put_a": a,
            "put_b": _shares(self.netlist, "put_b", cycle),
            "put_mask": 0 if wanted == Sharing.PUBLIC else mask,
        }

    def whole(self, *job) -> Iterator[Ports]:
        for cycle in range(_IN_A_ROW + self.depth + 1):
            yield self.cycle(cycle, job, cycle < _IN_A_ROW)

    def aborted(self) -> Iterator[Ports]:
        """A full pipeline stops for a cycle, and then meets a job that unmasks."""
        refresh = CONVERT, Sharing.BOOLEAN, Sharing.BOOLEAN
        for cycle in range(self.depth):
            yield self.cycle(cycle, refresh, True)
        yield self.cycle(self.depth, refresh, False) | {"run_runs": False}
        for cycle in range(self.depth + 1, 2 * self.depth + 2):
            yield self.cycle(cycle, (CONVERT, Sharing.BOOLEAN, Sharing.PUBLIC), False)

    def _is_below_q(self, held: Sharing, second: int, first: int) -> bool:
        return (first ^ second if held == Sharing.BOOLEAN else max(first, second)) < self.q


def converter_schedules(netlist: Netlist, moduli=(2, 3), to_arithmetic: bool = True) -> Schedules:
    """Every job that does not unmask. Those that give arithmetic shares can only be counted."""
    secret = [Sharing.BOOLEAN, Sharing.ARITHMETIC]
    jobs = _ConverterJobs(netlist, moduli[-1])
    schedules = {"aborted": jobs.aborted()}
    for name, gadget in (("add_const", ADD_CONSTANT), ("add", ADD), ("and", AND)):
        schedules[f"masked_{name}"] = jobs.whole(gadget, Sharing.BOOLEAN, Sharing.BOOLEAN)
    for q, held, wanted in product(moduli, secret, secret[: 1 + to_arithmetic]):
        name = f"{held.name} to {wanted.name} modulo {q}"
        schedules[name] = _ConverterJobs(netlist, q).whole(CONVERT, held, wanted)
    return schedules


SHIPPED_MODULI = (8380417,)
SMALL = {
    "mkSmallAnd": Gadget(_and_schedules, renews=True),
    "mkSmallAdder": Gadget(_adder_schedules, renews=False),
    "mkSmallConverter": Gadget(converter_schedules, renews=False),
    "mkSmallChi": Gadget(lambda netlist: {"chi": _chi_schedule(netlist)}, renews=True),
}
SHIPPED = {
    "mkMaskedChi": SMALL["mkSmallChi"],
    "mkConverter": Gadget(
        partial(converter_schedules, moduli=SHIPPED_MODULI, to_arithmetic=False), renews=False
    ),
}
