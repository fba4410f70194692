"""Kyanite for LiteX. `kyanite export` copies this file to stand beside the Verilog.

    from kyanite_litex import add_kyanite
    add_kyanite(soc)

LiteX's generated headers then define KYANITE_BASE, for `kyanite_init`, and KYANITE_INTERRUPT.
"""

from pathlib import Path
from typing import Any

from litex.gen import LiteXModule
from litex.soc.integration.soc import SoCRegion
from litex.soc.interconnect import wishbone
from litex.soc.interconnect.csr_eventmanager import EventManager, EventSourceLevel
from migen import Cat, ClockSignal, Constant, If, Instance, ResetSignal, Signal

HERE = Path(__file__).resolve().parent
ADDRESS_BITS = 17
RESET_CYCLES = 4


class Kyanite(LiteXModule):
    """The core in the `sys` clock domain, with the Wishbone slave `bus` and the events `ev`.

    `technology` names one of the file lists in this folder. "ungated" suits every FPGA.
    """

    def __init__(self, platform: Any, technology: str = "ungated") -> None:
        file_lists = {path.stem: path for path in HERE.glob("*.f")}
        if technology not in file_lists:
            raise ValueError(f"technology must be one of {sorted(file_lists)}, not {technology!r}")
        for name in file_lists[technology].read_text(encoding="utf-8").split():
            platform.add_source(str(HERE / name))

        self.bus = bus = wishbone.Interface(data_width=32, address_width=32, addressing="word")
        self.ev = EventManager()
        self.ev.core = EventSourceLevel(description="The core has paused or stopped.")
        self.ev.finalize()
        self.ev.enable.storage.reset = Constant(1)  # The core has an enable of its own.

        # LiteX's reset may last for one cycle only.
        reset_left = Signal(max=RESET_CYCLES + 1, reset=RESET_CYCLES)
        self.sync += If(reset_left != 0, reset_left.eq(reset_left - 1))

        self.specials += Instance(
            "kyanite",
            i_clk=ClockSignal(),
            i_rst_n=~ResetSignal() & (reset_left == 0),
            i_wb_cyc_i=bus.cyc,
            i_wb_stb_i=bus.stb,
            i_wb_we_i=bus.we,
            i_wb_adr_i=Cat(Constant(0, 2), bus.adr[: ADDRESS_BITS - 2]),
            i_wb_sel_i=bus.sel,
            i_wb_dat_i=bus.dat_w,
            o_wb_dat_o=bus.dat_r,
            o_wb_ack_o=bus.ack,
            o_irq=self.ev.core.trigger,
        )


def add_kyanite(
    soc: Any, name: str = "kyanite", origin: int | None = None, technology: str = "ungated"
) -> Kyanite:
    """Maps a core among the SoC's uncached devices, and connects its interrupt if the CPU has any.

    With no `origin`, LiteX chooses the address.
    """
    core = Kyanite(soc.platform, technology)
    soc.add_module(name=name, module=core)
    region = SoCRegion(origin=origin, size=1 << ADDRESS_BITS, cached=False)
    soc.bus.add_slave(name=name, slave=core.bus, region=region)
    if soc.irq.enabled:
        soc.irq.add(name, use_loc_if_exists=True)
    return core
