"""Builds the tree that clock_plan.py plans. This runs in OpenROAD's Python."""

import itertools
from collections.abc import Sequence
from typing import Any

import click
import odb  # type: ignore[import-not-found]
from clock_plan import GATE, Branch, Point, below_gate, below_port
from reader import click_odb  # type: ignore[import-not-found]

_FLIP_FLOP = {"load": 0.002, "delay_ns": 0.0}
_MACRO = {"load": 0.02, "delay_ns": 0.27}  # through the inverters of macro_buffers.tcl


class ClockTree:
    """The clock pins of a placed design, by their instances' names."""

    def __init__(self, block: Any) -> None:
        self._block = block
        self._scale = block.getDbUnitsPerMicron()
        self._rows = [self._edges(row.getBBox()) for row in block.getRows()]
        self._pins: dict[str, Any] = {}
        self._numbers = itertools.count()

    def build(self, port: str) -> None:
        terminal = self._block.findBTerm(port)
        at = self._edges(terminal.getBBox())[:2]
        net = terminal.getNet()
        self._connect(net, below_port(self._sinks(net), at, self._free))

    def _sinks(self, net: Any) -> list[Branch]:
        return [self._branch(pin) for pin in net.getITerms() if pin.isInputSignal()]

    def _branch(self, pin: Any) -> Branch:
        instance = pin.getInst()
        name, cell = instance.getName(), instance.getMaster().getName()
        self._pins[name] = pin
        if not cell.endswith(GATE.cell):
            kind = _MACRO if "clkinv" in cell else _FLIP_FLOP
            return Branch(self._edges(instance.getBBox())[:2], kind["load"], kind["delay_ns"], name)
        gated = instance.getFirstOutput().getNet()
        gate = below_gate(self._sinks(gated), self._free)
        self._place(instance, gate.at)
        self._connect(gated, gate.children)
        return gate._replace(name=name)

    def _connect(self, net: Any, branches: Sequence[Branch]) -> None:
        net.setSigType("CLOCK")
        for branch in branches:
            if branch.name:
                self._pins[branch.name].connect(net)
                continue
            name = f"clock_{next(self._numbers)}"
            master = self._block.getDataBase().findMaster(f"sky130_fd_sc_hd__{branch.buffer}")
            buffer = odb.dbInst_create(self._block, master, f"{name}_buffer")
            self._place(buffer, branch.at)
            output = odb.dbNet_create(self._block, name)
            buffer.findITerm("A").connect(net)
            buffer.findITerm("X").connect(output)
            self._connect(output, branch.children)

    def _place(self, instance: Any, at: Point) -> None:
        instance.setLocation(*(round(side * self._scale) for side in at))
        instance.setPlacementStatus("PLACED")

    def _free(self, at: Point) -> Point:
        x, y = at
        nearest = ((min(max(x, left), right - 12), bottom) for left, bottom, right in self._rows)
        return min(nearest, key=lambda place: abs(place[0] - x) + abs(place[1] - y))

    def _edges(self, box: Any) -> tuple[float, float, float]:
        return box.xMin() / self._scale, box.yMin() / self._scale, box.xMax() / self._scale


@click.command()
@click.option("--port")
@click_odb
def main(reader: Any, port: str) -> None:
    ClockTree(reader.block).build(port)


if __name__ == "__main__":
    main()
