"""Faults of the small gadgets that change no result, and that a probing check must find."""

from tests.faults import faulty_hardware

from .netlist import Netlist, synthesise

# Each fault's module, the wire that gets another value, and the start of what must be reported.
FAULTS = {
    "chi has no fresh masks": (
        ("mkSmallChi", "product_across_D_IN", "ORIGINAL ^ {2{multiply_masks}}"),
        "chi: the outputs of domain 0",
    ),
    "only a transition shows: chi multiplies in idle cycles, and so uses a mask twice": (
        ("mkSmallChi", "productGate_enable", "1"),
        "chi: the outputs of domain 0",
    ),
    "only a glitch shows: a multiplexer chooses between the result's two shares": (
        ("mkSmallConverter", "result", "{run_job[49:48] == 0 ? opened : complement, opened}"),
        "masked_add_const: the outputs of domain 1",
    ),
    "an aborted job's sum meets a job that unmasks": (
        ("mkSmallConverter", "published_D_IN", "run_job[49:48] ? 0 : total[3:2] ^ total[1:0]"),
        "aborted: the outputs of domain 1",
    ),
    "the adder refreshes both operands with one mask": (
        ("mkSmallAdder", "right_D_IN", "put_y ^ {2{put_masks[8:0]}}"),
        "sum: the input of generates_across",
    ),
}


def faulty_netlist(module: str, wire: str, value: str, liberty=None) -> Netlist:
    with faulty_hardware("gadgets", module, wire, value) as hardware:
        return synthesise(module, [hardware / f"verilog/gadgets/{module}.v"], liberty)
