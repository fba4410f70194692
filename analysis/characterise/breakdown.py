"""Splits gate-level energy by the part of the core, and into clock, logic and SRAM."""

from __future__ import annotations

import re
from collections import defaultdict, deque

import numpy as np

from kyanite.analysis.characterise.gates import Activity, Gates
from kyanite.analysis.characterise.physical import is_sram

# The first pattern that a flip-flop's or an SRAM's name matches gives its part.
_PARTS = {
    "polynomial memory": r"polys[._]sram",
    "other memories": r"Ram[._]",
    "multipliers": r"lane_\d.*(multiplier|high)",
    "rest of the lanes": r"lane_\d",
    "rest of the arithmetic unit": r"arithmetic",
    "sponge": r"sponge",
    "rest of the stream unit": r"core[._]stream[._]",
}
_REST = "control and host port"
_SHARED_CLOCK = "ungated clock"


class Breakdown:
    """A flat netlist names few nets, so logic counts towards the nearest register that it feeds."""

    def __init__(self, gates: Gates) -> None:
        circuit = self._circuit = gates.circuit
        self._energy, self._clocked = circuit.transition_pj(), gates.domain_of >= 0
        names = circuit.netlist.names
        owners: dict[int, str] = {}
        ends: list[tuple[list[int], str]] = []
        feeds: dict[int, list[int]] = {}
        for instance in circuit.netlist.instances:
            cell, pins = circuit.library[instance.cell], instance.pins
            inputs = [net for pin in cell.pins("input") for net in pins[pin.name]]
            outputs = [net for pin in cell.pins("output") for net in pins.get(pin.name, ())]
            if is_sram(instance) or "Q" in pins:
                # A layout renames nets as it buffers them, but has named its flip-flops.
                part = _part(instance.name) or _part(names[outputs[0]]) or _REST
                owners |= dict.fromkeys(outputs, part)
                ends.append((inputs, part))
            else:
                feeds |= dict.fromkeys(outputs, inputs)
        waiting = deque(ends)
        while waiting:
            nets, part = waiting.popleft()
            for net in nets:
                if net not in owners:
                    owners[net] = part
                    waiting.append((feeds.get(net, []), part))
        parts = [owners.get(net, _REST) for net in range(len(names))]
        self._owners = np.where(gates.domain_of == 0, _SHARED_CLOCK, parts)

    def of(self, activity: Activity) -> dict[str, dict[str, float]]:
        """Picojoules by part, then by "clock", "logic" and "sram"."""
        spent = self._energy * activity.toggles
        parts: dict[str, dict[str, float]] = defaultdict(dict)
        for part in (*_PARTS, _REST, _SHARED_CLOCK):
            own = self._owners == part
            parts[part]["clock"] = float(spent[own & self._clocked].sum())
            parts[part]["logic"] = float(spent[own & ~self._clocked].sum())
            parts[part]["sram"] = 0
        for sram, cycles in zip(self._circuit.srams, activity.sram_cycles, strict=True):
            energy = float(cycles @ self._circuit.sram_cycle_pj(sram))
            parts[_part(sram.name) or _REST]["sram"] += energy
        return dict(parts)


def _part(name: str) -> str | None:
    return next((part for part, pattern in _PARTS.items() if re.search(pattern, name)), None)
