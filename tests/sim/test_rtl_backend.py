"""The Verilator back end itself: its cache, power-up state, waveforms and errors."""

import shutil

import pytest

from kyanite.asm import Image
from kyanite.isa.tables import Shares
from kyanite.sim import LANE_COUNTS, BackendError, Memory, run
from kyanite.sim.rtl import RtlCore, hardware_folder, harness
from kyanite.sim.rtl.peek import PeekingCore
from tests.sim.helpers import op

# A stand-in for the design that builds in moments, and stops as the RAM model does on a clash.
CLASHING_TOP = """
module kyanite(
    input clk, rst_n, wb_cyc_i, wb_stb_i, wb_we_i, input [16:0] wb_adr_i, input [31:0] wb_dat_i,
    input [3:0] wb_sel_i, output [31:0] wb_dat_o, output wb_ack_o, irq, trace_valid,
    output [10:0] trace_pc, output [31:0] trace_cycle, output [1:0] trace_busy);
  always @(posedge clk) if (wb_stb_i) $fatal(1, "two accesses in one cycle");
endmodule
"""


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    """Makes a hardware folder around the given top module."""
    monkeypatch.setattr("kyanite.sim.rtl.build.cache_folder", lambda: tmp_path / "a cache")

    def make(verilog):
        shutil.copytree(hardware_folder() / "sram_macros", tmp_path / "sram_macros")
        (tmp_path / "verilog" / "lanes4").mkdir(parents=True)
        (tmp_path / "verilog" / "lanes4" / "kyanite.v").write_text(verilog)
        return tmp_path

    return make


def test_the_build_is_kept():
    built = harness(4).stat().st_mtime_ns
    assert harness(4).stat().st_mtime_ns == built


def test_memories_power_up_random_by_seed_until_zeroized():
    contents = []
    for seed in (1, 1, 2):
        with RtlCore(seed=seed) as core:
            contents.append(core.read(Memory.POLY).tolist())
            core.zeroize()
            assert not any(core.read(memory).any() for memory in Memory)
    assert contents[0] == contents[1] != contents[2]


@pytest.mark.parametrize(
    ("lanes", "shares"), [*((lanes, None) for lanes in LANE_COUNTS), *((4, s) for s in Shares)]
)
def test_peeking_shows_what_the_bus_reads(lanes, shares):
    with PeekingCore(lanes, masked=shares is not None) as core:
        if shares is not None:
            core.select_shares(shares)
        for memory in (Memory.DATA, Memory.POLY):
            half = memory.size // 2
            over_the_bus = [*core.read(memory, 0, half), *core.read(memory, half)]
            assert core.read(memory).tolist() == over_the_bus


def test_bytes_are_written_at_any_alignment_and_spare_their_neighbours():
    with RtlCore() as core:
        expected = bytearray(core.read_bytes(0, 24))
        for address in range(4, 8):
            for count in range(11):
                expected[address : address + count] = data = bytes(range(count, 2 * count))
                core.write_bytes(address, data)
                assert core.read_bytes(address, count) == data
                assert core.read_bytes(0, 24) == expected


def test_a_fatal_in_the_verilog_becomes_an_error(stand_in):
    with pytest.raises(BackendError, match="two accesses in one cycle"):
        RtlCore(hardware=stand_in(CLASHING_TOP))


def test_a_failed_build_shows_verilators_message(stand_in):
    with pytest.raises(BackendError, match="syntax error"):
        RtlCore(hardware=stand_in("module kyanite(;"))


def test_waveforms(tmp_path):
    run(Image(tuple(op("end"))), backend="rtl", vcd=tmp_path / "run.vcd")
    with (tmp_path / "run.vcd").open() as waves:
        assert any("wb_ack_o" in line for line in waves)
        assert any(line.startswith("#") for line in waves)
