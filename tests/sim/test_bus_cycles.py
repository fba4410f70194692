"""The cycles "with bus" are those that the RTL's Wishbone port takes."""

import re

import numpy as np
import pytest

import kyanite
from kyanite.isa import registers as regs
from kyanite.sim.meter import READ_CYCLES, WRITE_CYCLES, MeteredBus
from kyanite.sim.rtl import RtlCore


def clocked(path, transfer):
    """The clock's rising edges in the waveforms of one session, and what the meter charged."""
    with RtlCore(vcd=path) as core:
        bus = MeteredBus(core)
        transfer(bus, core.bus)
    waves = path.read_text()
    clock = re.search(r"\$var wire +1 (\S+) clk ", waves)[1]
    return waves.count(f"\n1{clock}\n"), bus.cycles


@pytest.fixture(scope="module")
def idle_cycles(tmp_path_factory):
    return clocked(tmp_path_factory.mktemp("waves") / "idle.vcd", lambda *_: None)[0]


@pytest.mark.parametrize(
    "transfer",
    [
        lambda bus, _: bus.read_bytes(3, 30),
        lambda bus, _: bus.write_bytes(3, bytes(30)),
        lambda bus, _: bus.read_poly(5, 7),
        lambda bus, _: bus.write_poly(5, np.arange(7)),
    ],
)
def test_the_meter_charges_what_the_rtl_takes(tmp_path, idle_cycles, transfer):
    taken, charged = clocked(tmp_path / "waves.vcd", transfer)
    assert charged == taken - idle_cycles > 0


def test_a_register_costs_as_much_as_memory_on_the_rtl(tmp_path, idle_cycles):
    read, _ = clocked(tmp_path / "read.vcd", lambda _, port: port.read(regs.REG_STATUS))
    written, _ = clocked(tmp_path / "write.vcd", lambda _, port: port.write(regs.REG_WATCHDOG, [0]))
    assert (read - idle_cycles, written - idle_cycles) == (READ_CYCLES, WRITE_CYCLES)


def test_key_generation_pays_for_reading_its_keys():
    result = kyanite.run("ml-kem-768/keygen", seed=0)
    writes, reads = 64 // 4 + 1, (1184 + 2400) // 4 + 1  # with the command, and with the status
    assert result.cycles_with_bus - result.cycles == 2 * writes + 4 * reads
