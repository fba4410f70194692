"""Every foreign act before every bus access of a job gives the right result or an error.

The tests take the accesses at which the driver turns from one thing to another in a small job.
With KYANITE_CAMPAIGN=1 they take every access, and add standard and masked jobs.
"""

import collections
import os
from collections.abc import Callable
from typing import NamedTuple

import pytest
from dilithium_py.ml_dsa import ML_DSA_44
from kyber_py.ml_kem import ML_KEM_512

from kyanite.isa import registers as regs
from kyanite.isa.tables import Command
from kyanite.sim.rtl import RtlCore
from tests.host import jobs
from tests.host.driver import Driver
from tests.host.meddling import SharedBus, settle, zeroize_politely

CAMPAIGN = bool(os.environ.get("KYANITE_CAMPAIGN"))
ERRORS = {"INTERRUPTED", "TRAPPED", "NO_JOB"}  # An alarm on the job's own handle ends it.
SEED, FAR, MESSAGE = b"8 bytes!", b"far away", bytes(range(12))
D, Z = bytes(range(32)), bytes(range(32, 64))
MOST_POLLS = 20


class Job(NamedTuple):
    symbol: str
    inputs: dict[str, bytes]
    outputs: dict[str, bytes]
    result: str = "OK"
    joined: Callable[[bytearray], bytes] | None = None  # of a masked job, whose outputs are shares


def chained(seed=SEED):
    digest = jobs.chained_digest(seed, MESSAGE, FAR)
    inputs = {"seed": seed, "message": MESSAGE, "far": FAR}
    return Job("chained", inputs, {"echo": digest, "digest": digest})


def check():
    return Job("check", {"seed": SEED}, {"digest": jobs.check_digest(SEED)})


def keygen():
    ek, dk = ML_KEM_512.key_derive(D + Z)
    return Job("kyanite_image_ml_kem_512_keygen", {"d": D, "z": Z}, {"ek": ek, "dk": dk})


def forgery():
    pk, sk = ML_DSA_44.key_derive(D)
    signature = ML_DSA_44.sign(sk, b"signed", deterministic=True)
    inputs = {"pk": pk, "message": b"forged", "signature": signature}
    return Job("kyanite_image_ml_dsa_44_verify", inputs, {}, "NO")


def masked_decaps():
    ek, dk = ML_KEM_512.key_derive(D + Z)
    k, c = ML_KEM_512._encaps_internal(ek, D)
    inputs = {"dk": dk + bytes(768) + dk[768:-32] + bytes(32), "c": c}
    return Job("masked_decaps", inputs, {"k": k}, joined=join_shares)


def join_shares(both):
    return bytes(a ^ b for a, b in zip(both[:32], both[32:], strict=True))


class Attempt:
    """One handle's run of a job."""

    def __init__(self, driver, job):
        self.driver, self.job, self.result = driver, job, None
        shares = 2 if job.joined else 1
        self.outputs = {name: bytearray(shares * len(right)) for name, right in job.outputs.items()}
        self.arguments = driver.job(job.symbol, **job.inputs, **self.outputs)

    def run(self):
        if self.job.joined:
            assert self.driver.seed_masks(list(range(1, 10))) == "OK"
        self.result = self.driver.run(*self.arguments)
        return self

    def start(self):
        if (result := self.driver.start(*self.arguments)) != "OK":
            self.result = result
        return self

    def poll(self):
        result = self.driver.poll()
        if result == "BAD_ARGUMENT" and "no job" in self.driver.message:
            return "NO_JOB"
        if result != "BUSY":
            self.result = result
        return result

    def finish(self):
        """Interrupts serve the job if a handler takes them. A reset turns them off."""
        for _ in range(MOST_POLLS):
            settle(self.driver.bus.rtl)
            self.driver.bus.take_interrupts()
            if self.result is None and self.poll() == "NO_JOB":
                self.result = self.result or "NO_JOB"  # The handler may have got in first.
            if self.result is not None:
                break
        return self

    def verdict(self):
        """One of ERRORS, "right", or what was wrong."""
        if self.result in ERRORS:
            return self.result
        found = {name: (self.job.joined or bytes)(each) for name, each in self.outputs.items()}
        right = (self.result, found) == (self.job.result, self.job.outputs)
        return "right" if right else f"wrong: {self.result}, {self.driver.message}"


class Bench:
    """Two handles on one core, which every trial finds in the same state."""

    def __init__(self, library, rtl, job, loaded, by_interrupts):
        self.rtl, self.job, self.by_interrupts = rtl, job, by_interrupts
        self.ours, self.theirs = (Driver(library, SharedBus(rtl)) for _ in range(2))
        assert self.theirs.init(self.theirs.base) == self.ours.init(self.ours.base) == "OK"
        assert Attempt(self.ours, job if loaded else check()).run().verdict() == "right"
        self.ours.enable_interrupt(by_interrupts)
        rtl.bus.save()
        self._handles = [
            (handle, bytes(handle))
            for handle in (each.ffi.buffer(each.core) for each in (self.ours, self.theirs))
        ]

    def trial(self, act=None, place=None):
        """Our job's verdict and its accesses. Every other job must be right or fail too."""
        self.rtl.bus.rewind()
        for handle, saved in self._handles:
            handle[:] = saved
        self.rival = None
        attempt = Attempt(self.ours, self.job)
        bus = self.ours.bus = SharedBus(
            self.rtl,
            lambda number, _access: number == place,
            lambda: act(self),
            attempt.poll if self.by_interrupts else None,
        )
        verdict = (attempt.start().finish() if self.by_interrupts else attempt.run()).verdict()
        if self.rival and (theirs := self.rival.finish().verdict()).startswith("wrong"):
            verdict = f"{theirs}, for the other handle"
        self.ours.bus = SharedBus(self.rtl)
        if (later := Attempt(self.ours, self.job).run().verdict()) != "right":
            verdict = f"wrong: the next job is {later}"
        return verdict, bus.accesses


def commanding(command, waits):
    def act(bench):
        jobs.command(bench.rtl, command)
        if waits:
            settle(bench.rtl)

    return act


def running(job):
    def act(bench):
        bench.rival = Attempt(bench.theirs, job()).run()

    return act


def starting_our_image(bench):
    bench.rival = Attempt(bench.theirs, chained(b"stranger")).start()
    settle(bench.rtl)


LASTING = (Command.START, Command.RESUME, Command.ZEROIZE, Command.ZEROIZE_DATA)
ACTS = {
    **{each.name: commanding(each, False) for each in Command if each != Command.NONE},
    **{f"{each.name} and time": commanding(each, True) for each in LASTING},
    "polite ZEROIZE": lambda bench: zeroize_politely(bench.rtl, Command.ZEROIZE),
    "polite ZEROIZE_DATA": lambda bench: zeroize_politely(bench.rtl),
    "reset": lambda bench: bench.rtl.bus.reset(),
    "denied access": lambda bench: bench.rtl.bus.read(regs.REGION_REGISTERS.size),
    "alarm on our handle": lambda bench: bench.ours.zeroize(),
    "other handle runs": running(check),
    "other handle starts": starting_our_image,
}


def turning_points(accesses):
    """Each command, and the first of each run of reads or of writes in one region."""

    def kind(number):
        offset, word = accesses[number] if 0 <= number < len(accesses) else (-1, None)
        return offset // regs.REGION_PROGRAM.size, word is None

    return [
        number
        for number, (offset, _) in enumerate(accesses)
        if offset == regs.REG_COMMAND or kind(number) != kind(number - 1)
    ]


def everywhere(accesses):
    return range(len(accesses))


def registers_and_turning_points(accesses):
    registers = (at for at, (offset, _) in enumerate(accesses) if offset < regs.REG_SCALARS)
    return sorted({*registers, *turning_points(accesses)})


#: A job, whether its image is loaded, whether interrupts drive it, and where to meddle.
SCENES = {
    "chained": (chained, False, False, turning_points),
    "chained, loaded, by interrupts": (chained, True, True, turning_points),
}
if CAMPAIGN:
    SCENES = {
        "chained": (chained, False, False, everywhere),
        "chained, loaded": (chained, True, False, everywhere),
        "chained, by interrupts": (chained, False, True, everywhere),
        "check, loaded, by interrupts": (check, True, True, everywhere),
        "keygen": (keygen, False, False, registers_and_turning_points),
        "forgery": (forgery, True, False, registers_and_turning_points),
        "masked decaps": (masked_decaps, True, False, turning_points),
    }


@pytest.mark.parametrize("act", ACTS)
@pytest.mark.parametrize("scene", SCENES)
def test_the_right_result_or_an_error(library, scene, act):
    make_job, loaded, by_interrupts, places = SCENES[scene]
    job = make_job()
    with RtlCore(masked=bool(job.joined)) as rtl:
        bench = Bench(library, rtl, job, loaded, by_interrupts)
        verdict, accesses = bench.trial()
        assert verdict == "right"
        verdicts = {place: bench.trial(ACTS[act], place)[0] for place in places(accesses)}
    print(f"\n{scene}; {act}: {dict(collections.Counter(verdicts.values()))}")
    wrong = {(at, accesses[at]): each for at, each in verdicts.items() if each.startswith("wrong")}
    assert wrong == {}
    # Were the acts to miss the job, nothing above could fail.
    assert act == "ACKNOWLEDGE" or ERRORS & set(verdicts.values())
