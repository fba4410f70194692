"""The probing check passes each small gadget, and finds faults that change no result."""

from functools import cache
from random import Random

import pytest

from kyanite.hw.builds import small_gadget_files, verilog_files
from tests.faults import faulty_hardware
from tests.security.probing.faults import FAULTS, faulty_netlist
from tests.security.probing.gadgets import SMALL, adder_schedule
from tests.security.probing.netlist import synthesise
from tests.security.probing.separation import MODULES, meetings
from tests.security.probing.values import evaluate, unrolled, value_of


@cache
def netlist_of(module):
    return synthesise(module, [path for path in small_gadget_files() if path.stem == module])


@pytest.mark.parametrize("module", SMALL)
def test_no_probe_needs_both_shares(module):
    report = SMALL[module].check(netlist_of(module))
    assert (report.leaks, report.undecided) == ([], [])
    assert report.views > len(netlist_of(module).flops)


@pytest.mark.parametrize(("change", "finding"), FAULTS.values(), ids=FAULTS)
def test_a_planted_fault_is_found(change, finding):
    module, netlist = change[0], faulty_netlist(*change)
    assert [leak for leak in SMALL[module].check(netlist).leaks if leak.startswith(finding)]


@pytest.mark.parametrize("module", MODULES)
def test_synthesis_keeps_the_domains_apart(module):
    assert list(meetings(module, verilog_files(2, masked=True))) == []


def test_a_bus_that_joins_the_domains_is_found():
    joined = "ORIGINAL & (first_dataRam_data_out | second_dataRam_data_out)"
    with faulty_hardware("masked2", "mkCore", "host_data_response_found", joined) as hardware:
        met = list(meetings("mkCore", verilog_files(2, hardware / "verilog", masked=True)))
    assert met == [f"host.data_response_found[{bit}]" for bit in range(64)]


def test_the_model_of_the_adder_adds():
    netlist, random = netlist_of("mkSmallAdder"), Random(1)
    schedule = list(adder_schedule(netlist, only_and=False))
    state = list(unrolled(netlist, schedule))[-2]
    sums = [value_of(cone, state, len(schedule)) for cone in netlist.outputs["sum"]]
    given = [port for ports in schedule for port in ports.values() if isinstance(port, list)]
    for _ in range(100):
        case = {bit: random.getrandbits(1) for port in given for bit in port}

        def joined(bits, case=case):
            both = sum(evaluate(bit, case, 1) << i for i, bit in enumerate(bits))
            return both % 512 ^ both >> 9

        assert joined(sums) == (joined(schedule[1]["put_x"]) + joined(schedule[1]["put_y"])) % 512
