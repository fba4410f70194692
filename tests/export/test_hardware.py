"""The Verilog with no gated clock computes what the gated one does."""

import pytest

import kyanite
from kyanite.hw.builds import CELL_MODELS, build_name
from kyanite.hw.ungated import without_gated_clocks
from kyanite.sim import Memory
from kyanite.sim.job import Job
from kyanite.sim.rtl import RtlCore

GATED = """
  wire g_enable, g_gated;
  kyanite_clock_gate g(.clk(CLK),
                       .enable(g_enable),
                       .gated(g_gated));
  always@(posedge g_gated) r <= d;
"""


def test_rtl_with_no_gated_clock_gives_the_simulators_bytes_and_cycles(tmp_path):
    """The masked build has every kind of gate."""
    kyanite.export(tmp_path, ["sha3-256"], masked=True)
    verilog = tmp_path / "hardware/verilog" / build_name(4, masked=True)
    verilog.mkdir(parents=True)
    (tmp_path / "hardware/sram_macros").symlink_to(CELL_MODELS[0].parent)
    for name in (tmp_path / "ungated.f").read_text().split():
        if not name.startswith("cells/"):
            (tmp_path / name).rename(verilog / name.partition("/")[2])

    key = kyanite.run("ml-kem-512/keygen", seed=1).outputs
    sk = kyanite.run("ml-dsa-44/keygen", seed=1).outputs["sk"]
    with RtlCore(masked=True, hardware=tmp_path / "hardware") as core:
        for program, inputs in (
            ("ml-kem-512/encaps", {"ek": key["ek"]}),
            ("ml-kem-512/decaps-masked", {"dk": key["dk"], "c": bytes(range(256)) * 3}),
            ("ml-dsa-44/sign-masked", {"sk": sk, "message": b"no gates"}),
        ):
            expected = kyanite.run(program, inputs, seed=2)
            job = Job(kyanite.load(program), inputs, seed=2)
            job.load(core)
            result = job.finish(core.start(expected.cycles))
            assert (result.outputs, result.cycles) == (expected.outputs, expected.cycles)
        core.zeroize()
        assert not core.read(Memory.POLY).any()


def test_the_enable_moves_to_the_registers():
    assert "always@(posedge CLK) if (g_enable) r <= d;" in without_gated_clocks(GATED)


@pytest.mark.parametrize(
    "verilog", [GATED + "  inner i(.CLK(g_gated));", GATED.replace(".clk(CLK)", ".clk(~CLK)")]
)
def test_a_gate_that_cannot_be_rewritten_is_refused(verilog):
    with pytest.raises(kyanite.KyaniteError, match="clock"):
        without_gated_clocks(verilog)
