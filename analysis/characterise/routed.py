"""Reads a layout's netlist and extracted wires, as `make gds` leaves them in Caravel's wrapper."""

from __future__ import annotations

import re
from pathlib import Path

import numpy as np

from kyanite._base.errors import KyaniteError
from kyanite.analysis.characterise.liberty import Floats
from kyanite.analysis.characterise.netlist import Instance, Netlist, read_netlist

_BUS_INPUTS = ("cyc_i", "stb_i", "we_i", "sel_i", "adr_i", "dat_i")
_BUS_OUTPUTS = ("ack_o", "dat_o")
_PF_PER_UNIT = {"PF": 1, "FF": 0.001}


def read_routed(netlist_path: Path, spef_path: Path) -> tuple[Netlist, Floats]:
    """The netlist, with the ports of `kyanite`, and the wire capacitance of each net in pF."""
    netlist = read_netlist(netlist_path)
    if "wb_clk_i" not in netlist.inputs:
        raise KyaniteError(f"{netlist_path} is not a netlist of Caravel's wrapper")
    # Taps and fill have no pins, and the Liberty files lack some of them.
    netlist.instances = [instance for instance in netlist.instances if instance.pins]
    extracted = _capacitances(spef_path)
    _check_coverage(netlist, extracted, spef_path)
    _unwrap(netlist)
    return netlist, np.array([extracted.get(name, 0) for name in netlist.names])


def _capacitances(path: Path) -> dict[str, float]:
    """Each net's total, in which coupling counts as if the neighbour held still."""
    text = path.read_text()
    unit = re.search(r"^\*C_UNIT (\S+) (PF|FF)", text, re.MULTILINE)
    if unit is None:
        raise KyaniteError(f"{path} is not a SPEF file")
    scale = float(unit[1]) * _PF_PER_UNIT[unit[2]]
    names = dict(re.findall(r"^(\*\d+) (\S+)$", text, re.MULTILINE))
    return {
        names.get(net, net).replace("\\", ""): scale * float(total)
        for net, total in re.findall(r"^\*D_NET (\S+) (\S+)", text, re.MULTILINE)
    }


def _check_coverage(netlist: Netlist, extracted: dict[str, float], path: Path) -> None:
    pins = [net for each in netlist.instances for nets in each.pins.values() for net in nets]
    joining = (netlist.names[net] for net in np.flatnonzero(np.bincount(pins) > 1))
    if absent := [name for name in joining if name not in extracted]:
        raise KyaniteError(f"{path} lacks {len(absent):,} of the netlist's nets, as {absent[0]}")


def _unwrap(netlist: Netlist) -> None:
    inputs, outputs = netlist.inputs, netlist.outputs
    reset = [netlist.add_net("rst_n")]
    inverter = Instance("sky130_fd_sc_hd__inv_1", "", {"A": reset, "Y": inputs["wb_rst_i"]})
    netlist.instances.append(inverter)
    netlist.inputs = {"clk": inputs["wb_clk_i"], "rst_n": reset}
    netlist.inputs |= {f"wb_{port}": inputs[f"wbs_{port}"] for port in _BUS_INPUTS}
    netlist.outputs = {f"wb_{port}": outputs[f"wbs_{port}"] for port in _BUS_OUTPUTS}
    netlist.outputs["irq"] = outputs["user_irq"][:1]
