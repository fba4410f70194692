"""Where Caravel's user_project_wrapper has the pins of its south edge."""

from collections.abc import Iterator, Mapping

_FIRST_NM, _TRACK_NM, _TRACKS = 2990, 460, 6348


def _south_pins() -> Iterator[str]:
    """From west to east."""
    yield from ("wb_clk_i", "wb_rst_i", "wbs_ack_o", "wbs_cyc_i", "wbs_stb_i", "wbs_we_i")
    for bit in range(32):
        buses = ("adr_i", "dat_i", "dat_o", "sel_i")[: 4 if bit < 4 else 3]
        yield from (f"wbs_{bus}[{bit}]" for bus in buses)
    for bit in range(128):
        yield from (f"la_{bus}[{bit}]" for bus in ("data_in", "data_out", "oenb"))
    yield from ("user_clock2", "user_irq[0]", "user_irq[1]", "user_irq[2]")


def pin_positions(ports: Mapping[str, str]) -> dict[str, float]:
    """The x in microns of each bit of our ports, given the wrapper's pin or bus for each port."""
    pins = list(_south_pins())  # spread evenly over the met2 tracks
    return {
        port + pin.removeprefix(theirs): (_FIRST_NM + index * _TRACKS // len(pins) * _TRACK_NM)
        / 1000
        for port, theirs in ports.items()
        for index, pin in enumerate(pins)
        if pin == theirs or pin.startswith(f"{theirs}[")
    }
