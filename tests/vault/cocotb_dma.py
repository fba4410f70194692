"""cocotb tests of both DMA masters, against cocotbext's memories with random stalls and errors."""

import hashlib
import itertools
import logging
import os
import random
import struct
import tempfile
import warnings
from pathlib import Path

import cocotb
from cocotb.triggers import ClockCycles, RisingEdge, with_timeout
from cocotbext.axi import AxiBus, AxiSlave
from cocotbext.wishbone.monitor import WishboneSlave

from kyanite.asm import assemble_text
from kyanite.isa import registers as regs
from kyanite.isa.tables import CALL_PORTS, LOCK_VALUE, SEED_WORDS, Command, Errand, RunState, Trap
from kyanite.vault.glue import DONE
from tests.host.masters import connect
from tests.hw.icarus import PERIOD_NS
from tests.vault.vaults import linked

JOBS = 200 if os.environ.get("KYANITE_CAMPAIGN") else 8
FIRST, END = 0x8000_0C00, 0x8000_2400  # across pages, and across AXI's 4 KB
TABLE, SPARES, BUFFERS = FIRST, FIRST + 0x200, FIRST + 0x3C0
DMA = 1 << regs.ENTRY_DMA.lsb

# Every errand, with windows at odd addresses.
MOVES = """
include "sha3/absorb_stream.kasm"
input plain[70] at 101
input far[90] external
input message[40] stream
output echo[70] at 302
output back[45] external
output digests stream
buffer window[45] at 203
copy_bytes (address = echo, source = plain)
fetch (far, address = window, offset = 45)
deliver (back, address = window, offset = 0)
loop x4 in 0..2 {
    sponge_init (function = SHAKE128)
    absorb_stream (message)
    squeeze (address = window[1..12])
    deliver (digests, address = window[1..12])
    rewind (message)
}
"""
DECLARATION = """
format = 1
name = "moves"
keys.key = { size = 8 }
entries.moves = { program = "moves.kasm" }
entries.sideload = { sideload = "key" }
entries.show = { program = "show.kasm", keep = { key = "key" }, reveal = ["copy"] }
"""
SHOW = "input key[8]\noutput copy[8]\ncopy_bytes (address = copy, source = key)"
SHOW_MASKED = """
input key[8] secret
output copy[8] secret
masked_sponge_init (function = SHAKE128)
copy_bytes (address = copy, source = key)
"""


class Memory:
    """The system's memory, which fails at the word `broken` and knows what was reached."""

    def __init__(self):
        self.bytes, self.broken, self.reached = bytearray(random.randbytes(END - FIRST)), None, []

    def _place(self, address, length):
        self.reached.append(address)
        if address // 4 == self.broken:
            raise OSError("a planted bus error")
        return slice(address - FIRST, address - FIRST + length)

    def get(self, address, length):
        return bytes(self.bytes[self._place(address, length)])

    def put(self, address, data):
        self.bytes[self._place(address, len(data))] = data

    async def read(self, address, length):
        return self.get(address, length)

    async def write(self, address, data):
        self.put(address, data)


def attach_axi(dut, memory):
    logging.getLogger(f"cocotb.{dut._name}.m_axi").setLevel(logging.ERROR)
    bus = AxiBus.from_prefix(dut, "m_axi")
    slave = AxiSlave(bus, dut.clk, dut.rst_n, target=memory, reset_active_level=False)
    writer, reader = slave.write_if, slave.read_if
    for each in (
        writer.aw_channel,
        writer.w_channel,
        writer.b_channel,
        reader.ar_channel,
        reader.r_channel,
    ):
        each.set_pause_generator(random.random() < 0.3 for _ in itertools.count())


def attach_wishbone(dut, memory):
    """cocotbext's slave takes its answers from generators, which it asks once for each beat."""

    def words():
        while True:
            address = int(dut.wbm_adr_o.value)
            yield (
                0
                if address // 4 == memory.broken
                else int.from_bytes(memory.get(address, 4), "little")
            )

    def replies():
        while True:
            address, is_write = int(dut.wbm_adr_o.value), dut.wbm_we_o.value
            fails = address // 4 == memory.broken
            for byte in range(4) if is_write and not fails else ():
                if int(dut.wbm_sel_o.value) >> byte & 1:
                    memory.put(address + byte, bytes([int(dut.wbm_dat_o.value) >> 8 * byte & 0xFF]))
            yield 2 if fails else 1

    names = {"cyc": "cyc_o", "stb": "stb_o", "we": "we_o", "adr": "adr_o", "sel": "sel_o"}
    names |= {"datwr": "dat_o", "datrd": "dat_i", "ack": "ack_i", "err": "err_i"}
    waits = (random.choice((0, 0, 1, 3)) for _ in itertools.count())
    WishboneSlave(
        dut,
        "wbm",
        dut.clk,
        width=32,
        signals_dict=names,
        datgen=words(),
        ackgen=replies(),
        waitreplygen=waits,
    )


class System:
    """A locked core that holds the vault."""

    async def boot(self, dut):
        self.dut, self.memory = dut, Memory()
        dut.tamper.value = dut.key_valid.value = dut.key_data.value = 0
        self.master = master = await connect(dut)
        show = SHOW_MASKED if regs.BUILD_FEATURES.of(await master.read(regs.REG_BUILD)) else SHOW
        with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
            self.vault = linked(Path(folder), DECLARATION, moves=MOVES, show=show)
        (attach_axi if hasattr(dut, "m_axi_awvalid") else attach_wishbone)(dut, self.memory)
        master.stalls = False
        assert await master.run(Command.ZEROIZE) == RunState.IDLE
        await master.write_words(regs.REGION_PROGRAM.base, self.vault.code)
        for register, word in (
            (regs.REG_KEYS, self.vault.kept.start),
            (regs.REG_RANGE_FIRST, FIRST),
            (regs.REG_RANGE_LAST, END - 1),
            (regs.REG_DESCRIPTORS, TABLE),
            (regs.REG_LOCK, LOCK_VALUE << regs.LOCK_PATTERN.lsb | len(self.vault.entries)),
        ):
            await master.write(register, word)
        return self

    def describe(self, sizes):
        """Scatters each port over up to three pieces, and gives the addresses of its bytes."""
        spare, free, ports = SPARES, BUFFERS + random.randrange(0x1000), []
        for port, size in enumerate(sizes):
            cuts = sorted(random.randint(0, size) for _ in range(random.randrange(3)))
            spans = list(itertools.pairwise([0, *cuts, size]))
            places, addresses = [TABLE + 32 * port, TABLE + 32 * port + 16], []
            for index, (start, stop) in enumerate(spans, 1):
                free += random.randrange(1, 9)
                following = spare if index < len(spans) else 0
                for place in places:
                    self.memory.put(place, struct.pack("<3I", free, stop - start, following))
                addresses += range(free, free + stop - start)
                places, spare, free = [spare], spare + 16, free + stop - start
            ports.append(addresses)
        return ports

    def gather(self, addresses):
        return bytes(self.memory.bytes[address - FIRST] for address in addresses)

    async def start(self, entry):
        self.memory.reached.clear()
        if self.vault.entries[entry].masked:
            while regs.STATUS_WIPING.of(await self.master.read(regs.REG_STATUS)):
                pass
            for _ in range(SEED_WORDS):
                await self.master.write(regs.REG_SEED, random.getrandbits(32))
        await self.master.write(regs.REG_ENTRY, DMA | list(self.vault.entries).index(entry))

    async def ending(self):
        """The state and its cause or status, at the job's one interrupt."""
        await ClockCycles(self.dut.clk, 2)
        if not self.dut.irq.value:
            await with_timeout(RisingEdge(self.dut.irq), 20_000 * PERIOD_NS, "ns")
        status = await self.master.read(regs.REG_STATUS)
        assert all(FIRST <= address < END for address in self.memory.reached)
        detail = regs.STATUS_CAUSE.of(status) or regs.STATUS_EXIT.of(status)
        return RunState(regs.STATUS_STATE.of(status)), detail

    def describe_moves(self):
        return self.describe([70, 90, random.choice((0, 39, 40, 41, 80, 131)), 70, 45, 22])

    async def moves_rightly(self):
        plain, far, message, *outputs = ports = self.describe_moves()
        expected = self.memory.bytes.copy()
        digests = 2 * hashlib.shake_128(self.gather(message)).digest(11)
        made = self.gather(plain) + self.gather(far)[45:] + digests
        for address, byte in zip(itertools.chain(*outputs), made, strict=True):
            expected[address - FIRST] = byte
        await self.start("moves")
        assert await self.ending() == (RunState.DONE, DONE.status)
        assert self.memory.bytes[SPARES - FIRST :] == expected[SPARES - FIRST :]
        return ports


@cocotb.test()
async def bytes_move_at_any_alignment_and_faults_end_the_job(dut):
    system = await System().boot(dut)
    memory = system.memory
    for _ in range(JOBS):
        await system.moves_rightly()

    for port in (0, 4, *(random.choice((0, 3, 4, 5)) for _ in range(JOBS // 10))):
        memory.broken = random.choice(system.describe_moves()[port]) // 4
        await system.start("moves")
        assert await system.ending() == (RunState.TRAPPED, Trap.BUS)
        memory.broken = None
    await system.moves_rightly()

    for descriptor, cause in (
        ((END - 8, 70, 0), Trap.REACH),
        ((BUFFERS, 3, FIRST - 16), Trap.REACH),
        ((BUFFERS, 69, 0), Trap.SHORT),
    ):
        system.describe_moves()
        memory.put(TABLE + 32 * random.choice((0, 3)), struct.pack("<3I", *descriptor))
        await system.start("moves")
        assert await system.ending() == (RunState.TRAPPED, cause)

    for is_write in (False, True, *(random.random() < 0.5 for _ in range(JOBS // 10))):
        first_byte = system.describe_moves()[3 if is_write else 0][0]
        await system.start("moves")
        while not any(address // 4 == first_byte // 4 for address in memory.reached):
            await RisingEdge(dut.clk)
        await system.master.write(regs.REG_COMMAND, Command.ABORT)
        assert await system.ending() in (
            (RunState.TRAPPED, Trap.ABORT),
            (RunState.DONE, DONE.status),
        )
        await ClockCycles(dut.clk, 100)
        assert not regs.STATUS_MOVING.of(await system.master.read(regs.REG_STATUS))
    await system.moves_rightly()


@cocotb.test()
async def the_sideload_port_gives_a_key_and_the_tamper_pin_takes_it(dut):
    system, key = await System().boot(dut), random.randbytes(8)
    await system.start("sideload")
    for word in struct.unpack("<2I", key):
        await ClockCycles(dut.clk, random.randrange(1, 4))
        dut.key_valid.value, dut.key_data.value = 1, word
        await RisingEdge(dut.clk)
        while not dut.key_ready.value:
            await RisingEdge(dut.clk)
        dut.key_valid.value = 0
    assert await system.ending() == (RunState.DONE, DONE.status)
    (copy,) = system.describe([8])
    await system.start("show")
    assert await system.ending() == (RunState.DONE, DONE.status)
    assert system.gather(copy) == key

    dut.tamper.value = 1
    await RisingEdge(dut.clk)
    dut.tamper.value = 0
    assert await system.master.run(Command.ACKNOWLEDGE) == RunState.IDLE
    assert await system.master.read_bytes(system.vault.kept.keys["key"].address, 8) == bytes(8)

    # Whoever loads and locks the core now gets no key, and no other range.
    await system.master.write_words(regs.REGION_PROGRAM.base, system.vault.code)
    await system.master.write(regs.REG_RANGE_FIRST, 0)
    assert await system.master.read(regs.REG_RANGE_FIRST) == FIRST
    await system.master.write(regs.REG_LOCK, LOCK_VALUE << regs.LOCK_PATTERN.lsb | 3)
    await system.start("sideload")
    assert await system.ending() == (RunState.TRAPPED, Trap.REACH)


@cocotb.test()
async def a_window_of_coefficients_is_not_taken_for_one_of_bytes(dut):
    system = await System().boot(dut)
    number = Errand.DELIVER * CALL_PORTS
    for space, ending in (("DATA", (RunState.DONE, 0)), ("POLY", (RunState.TRAPPED, Trap.REACH))):
        image = assemble_text(f"host_call ({number}, space = {space}, address = 0, count = 4)")
        assert await system.master.run(Command.ZEROIZE) == RunState.IDLE
        await system.master.write_words(regs.REGION_PROGRAM.base, image.code)
        system.describe([4])
        system.memory.reached.clear()
        await system.master.write(regs.REG_ENTRY, DMA)
        assert await system.ending() == ending
        assert bool(system.memory.reached) == (space == "DATA")
