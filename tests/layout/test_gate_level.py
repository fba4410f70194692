"""The four-state bench gives a program's results on the RTL, and notices a core that fails."""

import pytest

import kyanite
from kyanite._base.errors import KyaniteError
from kyanite.hw.builds import CELL_MODELS, DEFINES, verilog_files
from openlane.gate_level import PROGRAMS, PowerUp, lock_flip_flops, sample_job, simulate
from openlane.pieces import load_piece

WRAPPER = load_piece("core").wrapper
BROKEN_CORE = """
module kyanite (
    input clk, rst_n, wb_cyc_i, wb_stb_i, wb_we_i, input [16:0] wb_adr_i, input [3:0] wb_sel_i,
    input [31:0] wb_dat_i, output [31:0] wb_dat_o, output wb_ack_o, irq,
    output trace_valid, trace_pc, trace_cycle, trace_busy
);
  assign wb_ack_o = 1'b{ack}, irq = 1'b{irq}, wb_dat_o = 1'b{data};
endmodule
"""


@pytest.mark.parametrize("program", PROGRAMS)
def test_the_wrapped_rtl_runs_from_an_unknown_state(tmp_path, program):
    defines = tmp_path / "defines.v"
    defines.write_text("".join(f"`define {name}\n" for name in DEFINES))
    image, inputs = sample_job(program)
    expected = kyanite.run(image, inputs)
    sources = [defines, WRAPPER, *verilog_files(), *CELL_MODELS]
    answer = simulate(sources, image, inputs, 2 * expected.cycles, PowerUp())
    assert answer == (expected.cycles, 0, expected.outputs)


@pytest.mark.parametrize(
    ("ack", "irq", "data", "complaint"),
    [
        ("0", "1", "0", "no acknowledgement"),
        ("x", "1", "0", "wb_ack_o is unknown"),
        ("1", "0", "0", "no interrupt"),
        ("1", "x", "0", "irq is unknown"),
        ("1", "1", "x", "hold unknown bits"),
    ],
)
def test_a_silent_or_unknown_answer_is_an_error(tmp_path, ack, irq, data, complaint):
    core = tmp_path / "core.v"
    core.write_text(BROKEN_CORE.format(ack=ack, irq=irq, data=data))
    with pytest.raises(KyaniteError, match=complaint):
        simulate([WRAPPER, core], *sample_job(PROGRAMS[0]), 100, PowerUp())


def test_an_unknown_access_to_an_sram_is_an_error(tmp_path):
    core = tmp_path / "core.v"
    sram = "sram ram (clk, 1'b1, 1'b0, 1'bx);\nendmodule\nmodule sram (input clk, ce, we, addr);\n"
    core.write_text(BROKEN_CORE.format(ack=1, irq=1, data=0).replace("end", f"{sram}end"))
    with pytest.raises(KyaniteError, match="an SRAM's access is unknown"):
        simulate([WRAPPER, core], *sample_job(PROGRAMS[0]), 100, PowerUp(2, (), ["mprj.ram"]))


def test_only_the_locks_pattern_is_held_at_power_up():
    cell = "sky130_fd_sc_hd__dfxtp_1 {} (\n .CLK(clk),\n .D({}),\n .Q({})\n );\n"
    nets = [("a", "host_lock_pattern[3]"), ("b", "lock_patternIsNew"), ("lock_pattern[3]", "c")]
    netlist = "".join(cell.format(f"_{index}_", *pair) for index, pair in enumerate(nets))
    assert lock_flip_flops(netlist) == ["_0_"]
