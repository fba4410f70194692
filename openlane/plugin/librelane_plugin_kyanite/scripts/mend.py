"""Mends the slews and antennas that faults.tcl found. This runs in OpenROAD's Python.

OpenROAD's own repairs discard all the wires of a net that they change. Routing those again takes
hours, and makes new faults. Here a net keeps its wires, and only a stitch to the new cell is added.
"""

import re
from pathlib import Path
from typing import Any

import click
from cures import Antenna, antenna_cure, antennas_in, buffer_for, slew_after_cut
from openroad import Design, Tech  # type: ignore[import-not-found]
from routed_design import RoutedDesign, access_to, contacts_of, wires_of
from wiring import Tree, stitch, without_contacts

_REACH = 12_000


def split(design: RoutedDesign, net: Any, slew_ns: float, load_pf: float) -> None:
    """Put a buffer where it leaves the best slews, of the places that have room for it."""
    pins, wires = {pin.getName(): pin for pin in net.getITerms()}, wires_of(net)
    contacts = {name: contacts_of(pin, wires) for name, pin in pins.items()}
    tree = Tree(wires, contacts, net.getFirstOutput().getName())
    cuts = sorted(tree.cuts(), key=lambda cut: slew_after_cut(slew_ns, load_pf, cut.share))
    roomy = (
        cut for cut in cuts if design.has_room(buffer_for(load_pf * cut.share), cut.far, _REACH)
    )
    cut = next(roomy, cuts[0])
    near, far, far_pins = tree.parted(cut)
    buffer, output = design.add_buffer(buffer_for(load_pf * cut.share), cut.far, net)
    for name in far_pins:
        pins[name].connect(output)
    design.set_wires(net, near + stitch(cut.near, access_to(buffer.findITerm("A"))))
    design.set_wires(output, far + stitch(cut.far, access_to(buffer.findITerm("X"))))


def protect(design: RoutedDesign, pin: Any, fault: Antenna, gate_area: float) -> None:
    net = pin.getNet()
    wires = wires_of(net)
    contacts = contacts_of(pin, wires)
    gate = contacts[0]
    cell, diodes = antenna_cure(fault, gate_area)
    if cell:
        buffer, output = design.add_buffer(cell, gate, net)
        pin.connect(output)
        design.set_wires(output, stitch(access_to(buffer.findITerm("X")), gate))
        gate = access_to(buffer.findITerm("A"))
        wires = without_contacts(wires, contacts, gate)
    for _ in range(diodes):
        diode = design.add_cell("diode_2", gate).findITerm("DIODE")
        diode.connect(net)
        wires += stitch(gate, access_to(diode))
    design.set_wires(net, wires)


def gate_areas(lef: str) -> dict[tuple[str, str], float]:
    """By cell and pin."""
    return {
        (cell.split()[0], pin.split()[0]): float(area[1])
        for cell in lef.split("MACRO ")[1:]
        for pin in cell.split("PIN ")[1:]
        if (area := re.search(r"ANTENNAGATEAREA +([\d.]+)", pin))
    }


@click.command()
@click.argument("routed")
@click.argument("faults", type=Path)
@click.argument("cells_lef", type=Path)
@click.argument("mended")
def main(routed: str, faults: Path, cells_lef: Path, mended: str) -> None:
    reader = Design(technology := Tech())
    reader.readDb(routed)
    block = technology.getDB().getChip().getBlock()
    design, areas = RoutedDesign(block), gate_areas(cells_lef.read_text())
    for line in (faults / "slews.txt").read_text().splitlines():
        net, slew_ns, load_pf = line.split()
        split(design, block.findNet(net), float(slew_ns), float(load_pf))
    for name, fault in antennas_in((faults / "antennas.rpt").read_text()).items():
        pin = block.findITerm(name)
        if not pin.getNet().isDoNotTouch():
            area = areas[pin.getInst().getMaster().getName(), pin.getMTerm().getName()]
            protect(design, pin, fault, area)
    block.globalConnect(False, False)  # the supplies: without force, and quietly
    reader.writeDb(mended)


if __name__ == "__main__":
    main()
