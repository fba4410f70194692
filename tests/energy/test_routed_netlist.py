"""A layout's netlist gets its extracted wires, and the ports of the core."""

import pytest

from kyanite._base.errors import KyaniteError
from kyanite.analysis.characterise.routed import read_routed

NETLIST = """\
module user_project_wrapper (wb_clk_i);
 input wb_clk_i; input wb_rst_i; input wbs_cyc_i; input wbs_stb_i; input wbs_we_i;
 input [3:0] wbs_sel_i; input [31:0] wbs_adr_i; input [31:0] wbs_dat_i;
 output wbs_ack_o; output [31:0] wbs_dat_o; output [2:0] user_irq;
 sky130_fd_sc_hd__tapvpwrvgnd_1 TAP_0 ();
 sky130_fd_sc_hd__inv_1 first (.A(wbs_dat_i[3]), .Y(between));
 sky130_fd_sc_hd__inv_1 second (.A(between), .Y(user_irq[0]));
endmodule
"""
SPEF = """\
*C_UNIT 1 FF
*NAME_MAP
*7 between
*8 wbs_dat_i\\[3\\]
*D_NET *7 12.5
*D_NET *8 2
"""


def routed(folder, netlist=NETLIST, spef=SPEF):
    (folder / "top.v").write_text(netlist)
    (folder / "top.spef").write_text(spef)
    return read_routed(folder / "top.v", folder / "top.spef")


def test_wires_and_ports_belong_to_their_nets(tmp_path):
    netlist, wires = routed(tmp_path)
    first, second, reset = netlist.instances
    assert netlist.inputs["wb_dat_i"][3:4] == first.pins["A"]
    assert (netlist.outputs["irq"], netlist.inputs["rst_n"]) == (second.pins["Y"], reset.pins["A"])
    assert wires[first.pins["A"] + first.pins["Y"]] == pytest.approx([0.002, 0.0125])
    assert wires.sum() == pytest.approx(0.0145)


@pytest.mark.parametrize(
    ("files", "complaint"),
    [
        ({"spef": SPEF.replace("between", "elsewhere")}, "lacks 1 of the netlist's nets, as betw"),
        ({"spef": NETLIST}, "not a SPEF file"),
        ({"netlist": NETLIST.replace("wb_clk_i", "clk")}, "not a netlist of Caravel's wrapper"),
    ],
)
def test_files_that_do_not_belong_together_are_refused(tmp_path, files, complaint):
    with pytest.raises(KyaniteError, match=complaint):
        routed(tmp_path, **files)
