"""`make gate-level`: an encapsulation and a verification on the netlist, from power-up."""

import argparse
import hashlib
import json
import re
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import kyanite
from kyanite import sim
from kyanite._base.errors import KyaniteError
from kyanite._base.tools import run_tool
from kyanite.asm import Image
from kyanite.isa import registers as regs
from kyanite.isa.tables import Command
from kyanite.programs import find_program
from kyanite.programs.samples import sample_inputs
from openlane.pieces import FOLDER, load_piece
from openlane.results import write_record
from openlane.runs import Run, add_folder_options
from openlane.technology import Technology

PROGRAMS = ("ml-kem-512/encaps", "ml-dsa-44/verify")
_WRITE, _READ, _AWAIT_INTERRUPT = range(3)
_ZEROIZE_CYCLES = 10_000  # at most
# These have no signal pin that drives anything, and outnumber the cells that do.
_PASSIVE_CELL = re.compile(r"^\s*sky130_\w+__(?:fill|decap|tap|diode)\w* [^;]*;\n", re.MULTILINE)

_FLIP_FLOP = re.compile(r"sky130_fd_sc_hd__dfxtp_\d+")

_Access = tuple[int, int, int, int]


class PowerUp(NamedTuple):
    """How a chip is brought to a known state, and the instances that are watched from then on.

    The flip-flops `lock` read zero until zeroizing has written them. A reset compares them with a
    pattern, and four states cannot say "anything but that". The `srams` are watched since their
    models ignore an access that has an unknown bit.
    """

    wipes: int = 1
    lock: Sequence[str] = ()
    srams: Sequence[str] = ()

    def verilog(self) -> str:
        held = "initial begin force chip.{0} .Q = 0; wait (irq === 1) release chip.{0} .Q; end\n"
        watched = (
            "always @(posedge chip.{0} .clk)\n"
            "  if (awaited >= {1} && ^{{chip.{0} .ce, chip.{0} .we, chip.{0} .addr}} === 1'bx)\n"
            '    fail("an SRAM\'s access is unknown");\n'
        )
        lines = *map(held.format, self.lock), *(watched.format(s, self.wipes) for s in self.srams)
        return "".join(lines)


def sample_job(program: str) -> tuple[Image, dict[str, bytes | int]]:
    return kyanite.load(program), sample_inputs(find_program(program))


def lock_flip_flops(netlist: str) -> list[str]:
    """The instances that hold the lock's pattern, in the netlist as synthesised."""
    return re.findall(r"__dfxtp_\d+ (\S+) +\([^;]*\.Q\([^;)]*lock_pattern(?!IsNew)", netlist)


def simulate(
    sources: Sequence[Path],
    image: Image,
    inputs: sim.Inputs,
    max_cycles: int,
    power_up: PowerUp,
) -> tuple[int, int, dict[str, bytes]]:
    """Reset, zeroize, load and run, as a host does. Gives the cycles, exit status and outputs."""
    accesses = _accesses(image, inputs, max_cycles, power_up.wipes)
    script = "".join("{:x} {:x} {:x} {:x}\n".format(*access) for access in accesses)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "script").write_text(script)
        Path(folder, "power_up.vh").write_text(power_up.verilog())
        flags = ["-DFUNCTIONAL", "-DUNIT_DELAY=#1", "-s", "gate_level_bench", "-o", "bench"]
        run_tool("iverilog", [*flags, FOLDER / "gate_level_bench.v", *sources], folder, "compile")
        log = run_tool("vvp", ["-n", "bench", "+script=script"], folder, "simulate")
    if failure := re.search(r"^failed: (.*)", log, re.MULTILINE):
        raise KyaniteError(f"the simulation failed: {failure[1]}")
    words = re.findall(r"^read (\w+)", log, re.MULTILINE)
    if unknown := [word for word in words if re.search("[xz]", word, re.IGNORECASE)]:
        raise KyaniteError(f"{len(unknown)} of the {len(words)} words read hold unknown bits")
    data = b"".join(int(word, 16).to_bytes(4, "little") for word in words[2:])
    outputs = {}
    for port in image.outputs:
        outputs[port.name], data = data[: port.size], data[port.size :]
    return int(words[0], 16), regs.STATUS_EXIT.of(int(words[1], 16)), outputs


def _accesses(image: Image, inputs: sim.Inputs, max_cycles: int, wipes: int) -> Iterator[_Access]:
    yield _WRITE, regs.REG_INTERRUPT, 0xF, 1 << regs.INTERRUPT_ENABLE.lsb
    for _ in range(wipes):
        yield _WRITE, regs.REG_COMMAND, 0xF, Command.ZEROIZE
        yield _AWAIT_INTERRUPT, 0, 0, _ZEROIZE_CYCLES
    for region, words in (
        (regs.REGION_PROGRAM, image.code),
        (regs.REGION_TWIDDLES, image.twiddles),
    ):
        for index, word in enumerate(words):
            yield _WRITE, region.base + 4 * index, 0xF, int(word)
    loaded = sim.open_core()
    sim.Job(image, inputs).load(loaded)
    for index, word in enumerate(loaded.read(sim.Memory.DATA).astype("u1").view("<u4")):
        if word:
            yield _WRITE, regs.REGION_DATA.base + 4 * index, 0xF, int(word)
    yield _WRITE, regs.REG_COMMAND, 0xF, Command.START
    yield _AWAIT_INTERRUPT, 0, 0, max_cycles
    yield _READ, regs.REG_CYCLES, 0xF, 0
    yield _READ, regs.REG_STATUS, 0xF, 0
    for port in image.outputs:
        assert port.address is not None
        assert port.address % 4 == port.size % 4 == 0
        for address in range(port.address, port.address + port.size, 4):
            yield _READ, regs.REGION_DATA.base + address, 0xF, 0


def _check(run: Run, technology: Technology) -> dict[str, object]:
    """Run each program on the run's latest netlist, and compare with the instruction simulator."""
    origin = run.netlist.with_name("origin.json")
    if not origin.exists():
        raise KyaniteError(f"there is no netlist in {run.folder}; run `make gds` first")
    steps = len(run.finished_steps())
    netlist = _PASSIVE_CELL.sub("", Path(run.state().get("nl") or run.netlist).read_text())
    verilog_sha256 = json.loads(origin.read_text())["verilog_sha256"]
    after = run.piece.steps[steps - 1] if steps else "synthesis"
    print(f"simulating the netlist after {after}; this takes some minutes", flush=True)

    macros = [technology.macro_file(cell, ".v") for cell in run.piece.macro_cells]
    lock, srams = lock_flip_flops(run.netlist.read_text()), list(run.piece.macros)
    # Gates can make an unknown of a choice between two zeros, which outlives a wipe that starts
    # from unknown data. So that start gets two wipes, and a random one shows that one is enough.
    starts = (
        (netlist, PowerUp(2, lock, srams)),
        (_FLIP_FLOP.sub("random_flip_flop", netlist), PowerUp(1, (), srams)),
    )
    programs = {}
    with tempfile.TemporaryDirectory() as folder:
        sources = [Path(folder, "netlist.v"), *macros, *technology.cell_models]
        for program in PROGRAMS:
            image, inputs = sample_job(program)
            expected, answers = kyanite.run(image, inputs), []
            for verilog, power_up in starts:
                sources[0].write_text(verilog)
                answers.append(simulate(sources, image, inputs, 2 * expected.cycles, power_up))
            programs[program] = {
                "cycles": answers[0][0],
                "expected_cycles": expected.cycles,
                "passed": all(each == (expected.cycles, 0, expected.outputs) for each in answers),
            }
    return {
        "version": 1,
        "program": PROGRAMS[0],
        "verilog_sha256": verilog_sha256,
        "netlist_after": after,
        "netlist_sha256": hashlib.sha256(netlist.encode()).hexdigest(),
        **programs[PROGRAMS[0]],
        "passed": all(each["passed"] for each in programs.values()),
        "programs": programs,
    }


def main(arguments: Sequence[str] | None = None) -> int:
    """0 if bytes and cycles are right, 1 if not, 2 if the simulation gave no answer."""
    parser = argparse.ArgumentParser(prog="python -m openlane.gate_level", description=__doc__)
    add_folder_options(parser)
    options = parser.parse_args(arguments)
    try:
        run = Run(load_piece("core"), options.runs.resolve() / "core")
        record = _check(run, Technology.from_environment())
        print(json.dumps(record, indent=2))
        write_record(options.results / "gate_level.json", record)
    except (KyaniteError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0 if record["passed"] else 1


if __name__ == "__main__":
    sys.exit(main())
