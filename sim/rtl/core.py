"""The RTL as a `Core`: a driver for the register map."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from kyanite.isa import registers as regs
from kyanite.isa.encoding import InstructionWord, decode
from kyanite.isa.tables import IDENTITY_VALUE, Command, Register, RunState, Shares, Space, Trap
from kyanite.sim.core import DEFAULT_LANES, Core, HostCall, Memory, Scalars, Status, Values
from kyanite.sim.errors import AccessError, BackendError, InputError, TraceTooLongError
from kyanite.sim.rtl.build import harness
from kyanite.sim.rtl.bus import ALL_BYTES, UNIT_IDLE, Bus
from kyanite.sim.trace import MAX_TRACE_EVENTS, TraceEvent

_BASES = {
    Memory.PROGRAM: regs.REGION_PROGRAM.base,
    Memory.DATA: regs.REGION_DATA.base,
    Memory.TWIDDLES: regs.REGION_TWIDDLES.base,
    Memory.POLY: regs.REGION_POLY.base,
}
_UNITS = ("arithmetic", "stream")  # in the order of the bits of trace_busy
_SLICE_CYCLES = 50_000  # Short enough that the harness soon notices a host that has gone.
_ZEROIZE_CYCLES = 50_000
_ALLOW_ZERO = 1 << regs.MASKING_ALLOW_ZERO.lsb

_idle_cores: dict[tuple[int, int, bool], RtlCore] = {}


class RtlCore(Core):
    """The Verilog under Verilator. `hardware` replaces the shipped folder of Verilog."""

    def __init__(
        self,
        lanes: int = DEFAULT_LANES,
        *,
        seed: int = 0,
        vcd: Path | None = None,
        hardware: Path | None = None,
        masked: bool = False,
    ) -> None:
        executable = harness(lanes, vcd is not None, hardware, masked)
        if vcd is not None:
            try:
                Path(vcd).touch()
            except OSError as error:
                raise InputError(f"cannot write {vcd}: {error.strerror}") from None
        self._connect(Bus(executable, seed, vcd), lanes)

    def _connect(self, bus: Bus, lanes: int) -> None:
        self.bus = bus
        identity, build = self.bus.read(regs.REG_IDENTITY, 2).tolist()
        if identity != IDENTITY_VALUE or regs.BUILD_LANES.of(build) != lanes:
            self.close()
            raise BackendError(
                f"the RTL is no {lanes}-lane core: it reads {identity:#x}, {build:#x}"
            )
        self.lanes = lanes
        self.isa_version = regs.BUILD_ISA_VERSION.of(build)
        self.features = regs.BUILD_FEATURES.of(build)
        self.bus.write(regs.REG_INTERRUPT, [1 << regs.INTERRUPT_ENABLE.lsb])
        self._program = np.zeros(Memory.PROGRAM.size, np.int64)  # to name the words of a trace
        self._limit = 0
        self._masking = 0  # what was last written to MASKING
        self._events: list[tuple[int, int]] | None = None
        self._status = self._read_status()

    def close(self) -> None:
        self.bus.close()

    def zeroize(self, keep_program: bool = False) -> None:
        self._record(False)
        self.bus.write(
            regs.REG_COMMAND, [Command.ZEROIZE_DATA if keep_program else Command.ZEROIZE]
        )
        if not self.bus.wait(_ZEROIZE_CYCLES):
            raise BackendError("the RTL does not finish zeroizing")
        self._masking = 0
        if not keep_program:
            self._program[:] = 0
        self._status = self._read_status()

    def start(self, max_cycles: int = 0, trace: bool = False) -> Status:
        if self._status.state == RunState.PAUSED:
            raise AccessError("a paused core does not start again; resume or zeroize it")
        self._limit = max_cycles
        self.bus.write(regs.REG_WATCHDOG, [max_cycles])
        self._record(trace)
        return self._run(Command.START)

    def resume(self) -> Status:
        return self._run(Command.RESUME) if self._status.state == RunState.PAUSED else self._status

    def abort(self) -> Status:
        return self._run(Command.ABORT) if self._status.state == RunState.PAUSED else self._status

    def status(self) -> Status:
        return self._status

    def scalars(self) -> Scalars:
        flags = self._register(regs.REG_FLAGS)
        return Scalars(
            tuple(self.bus.read(regs.REG_SCALARS, len(Register)).tolist()),
            regs.FLAGS_FLAG.of(flags) - 1,
            bool(regs.FLAGS_FAILED.of(flags)),
            self._register(regs.REG_RESULT_ARITHMETIC),
            self._register(regs.REG_RESULT_STREAM),
        )

    def trace(self) -> list[TraceEvent]:
        events: list[TraceEvent] = []
        running: dict[str, int] = {}
        for what, cycle in self._events or ():
            if what >= UNIT_IDLE:
                if (index := running.pop(_UNITS[what - UNIT_IDLE], None)) is not None:
                    events[index] = events[index]._replace(end=cycle)
                continue
            word = decode(int(self._program[what]))
            name, unit = "prefix", "control"
            if isinstance(word, InstructionWord):
                name, unit = word.instruction.name, word.instruction.unit
            running[unit] = len(events)
            events.append(TraceEvent(what, name, unit, cycle, cycle + 1))
        return events

    def _read(self, memory: Memory, address: int, count: int) -> Values:
        if memory is not Memory.DATA:
            return self.bus.read(_BASES[memory] + 4 * address, count).astype(np.int64)
        skew = address % 4
        words = self.bus.read(_BASES[memory] + address - skew, (skew + count + 3) // 4)
        return words.astype("<u4").view(np.uint8)[skew : skew + count].astype(np.int64)

    def _write(self, memory: Memory, address: int, values: Values) -> None:
        if memory is Memory.PROGRAM:
            self._program[address : address + len(values)] = values
        if memory is not Memory.DATA:
            self.bus.write(_BASES[memory] + 4 * address, values.astype(np.uint32))
            return
        data = values.astype(np.uint8).tobytes()
        while data:  # a part of a word, the whole words, and a part again
            skew = address % 4
            whole = skew == 0 and len(data) >= 4
            size = len(data) // 4 * 4 if whole else min(4 - skew, len(data))
            words = np.frombuffer((bytes(skew) + data[:size]).ljust(4, b"\0"), "<u4")
            mask = ALL_BYTES if whole else ((1 << size) - 1) << skew
            self.bus.write(_BASES[memory] + address - skew, words, mask)
            address, data = address + size, data[size:]

    def _select_shares(self, shares: Shares) -> None:
        self._masking = self._masking & _ALLOW_ZERO | shares
        self.bus.write(regs.REG_MASKING, [self._masking])

    def _seed_masks(self, seed: bytes, allow_zero: bool) -> None:
        self._masking = regs.MASKING_SHARES.of(self._masking) | (_ALLOW_ZERO if allow_zero else 0)
        self.bus.write(regs.REG_MASKING, [self._masking])
        for word in np.frombuffer(seed, "<u4").tolist():
            self.bus.write(regs.REG_SEED, [word])

    def _register(self, offset: int) -> int:
        return int(self.bus.read(offset)[0])

    def _record(self, on: bool) -> None:
        self._events = [] if on else None
        self.bus.record(on)

    def _run(self, command: Command) -> Status:
        self.bus.write(regs.REG_COMMAND, [command])
        waited, stopped = 0, False
        while not stopped:
            if 0 < self._limit < waited - _SLICE_CYCLES:
                raise BackendError("the RTL ran on past its watchdog's limit")
            stopped = self.bus.wait(_SLICE_CYCLES)
            waited += _SLICE_CYCLES
            if self._events is not None:
                self._events.extend(map(tuple, self.bus.events().tolist()))
                if len(self._events) > 2 * MAX_TRACE_EVENTS:
                    raise TraceTooLongError
        self._status = self._read_status()
        return self._status

    def _read_status(self) -> Status:
        offsets = range(regs.REG_STATUS, regs.REG_ARGUMENT + 4, 4)
        read = dict(zip(offsets, self.bus.read(offsets[0], len(offsets)).tolist(), strict=True))
        status, call, window = read[regs.REG_STATUS], read[regs.REG_CALL], read[regs.REG_WINDOW]
        cycles, pc = read[regs.REG_CYCLES], read[regs.REG_PC]
        try:
            state = RunState(regs.STATUS_STATE.of(status))
            trap = Trap(regs.STATUS_CAUSE.of(status)) if state == RunState.TRAPPED else None
        except ValueError:
            raise BackendError(f"the RTL's STATUS register reads {status:#x}") from None
        if state == RunState.IDLE:
            return Status(state)
        if state == RunState.DONE:
            return Status(state, cycles, pc, exit=regs.STATUS_EXIT.of(status))
        request = HostCall(
            regs.CALL_NUMBER.of(call),
            Space(regs.CALL_SPACE.of(call)),
            regs.WINDOW_ADDRESS.of(window),
            regs.WINDOW_COUNT.of(window),
            read[regs.REG_ARGUMENT],
        )
        return Status(state, cycles, pc, trap, request if state == RunState.PAUSED else None)


@contextlib.contextmanager
def pooled_core(lanes: int, masked: bool = False) -> Iterator[RtlCore]:
    """Lend this process's idle simulation, or a new one. One that saw an error is not kept."""
    key = (os.getpid(), lanes, masked)
    core = _idle_cores.pop(key, None) or RtlCore(lanes, masked=masked)
    try:
        yield core
    except BaseException:
        core.close()
        raise
    _idle_cores[key] = core
