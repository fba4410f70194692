"""Inputs, outputs, outcomes and host calls."""

import hashlib
import tracemalloc
from dataclasses import replace

import pytest

from kyanite.asm import Image, assemble_text
from kyanite.isa.tables import Register, Trap
from kyanite.sim import (
    AccessError,
    InputError,
    InputRefusedError,
    Job,
    LoadError,
    Memory,
    TrapError,
    borrow_core,
    run,
)
from tests.sim.helpers import op

PORTS = """
input key[5]
input coins[8] random
input extra[3] optional
input context[6] variable
input mode[2] integer = 258
output echo[16]
outcome invalid no "it is invalid"
outcome bad refused "the key is bad"
copy_bytes (address = echo, source = key)
copy_bytes (address = echo + 5, source = coins)
copy_bytes (address = echo + 13, source = extra)
x0 = length (context)
x1 = value (mode)
if (x1 == 1) { end (invalid) }
if (x1 == 2) { end (bad) }
"""
HASH = """
input message[4096] stream
output digest[32]
sponge_init (function = SHA3_256)
more:
    x0 = length (message)
    absorb (address = message, count = x0)
    if (x0 == size(message)) {
        refill (message)
        goto more
    }
squeeze (address = digest)
"""
EXTERNAL = """
input far[100] external
output back[20] external
output tail stream
buffer b[11]
fetch (far, offset = 89, address = b + 1, count = 10)
deliver (back, offset = 3, address = b + 1, count = 10)
fetch (back, offset = 1, address = b, count = 5)
deliver (tail, address = b, count = 5)
deliver (tail, address = b + 10, count = 1)
"""


@pytest.fixture(scope="module")
def ports():
    return assemble_text(PORTS.replace("{ ", "{\n").replace(" }", "\n}"))


def test_inputs_left_out_take_their_defaults(backend, ports):
    result = run(ports, {"key": b"hello", "coins": b"12345678"}, backend=backend)
    assert (result.outcome, result.outputs) == ("done", {"echo": b"hello12345678\0\0\0"})
    assert (result.registers[Register.x0], result.registers[Register.x1]) == (0, 258)
    given = run(ports, {"key": b"hello", "context": b"abcd", "mode": b"\7"}, backend=backend)
    assert (given.registers[Register.x0], given.registers[Register.x1]) == (4, 7)


def test_random_inputs_repeat_only_with_a_seed(ports):
    echoes = [run(ports, {"key": bytes(5)}, seed=s).outputs["echo"] for s in (0, 0, 1, None, None)]
    assert echoes[0] == echoes[1]
    assert len(set(echoes)) == 4


def test_outcomes(backend, ports):
    no = run(ports, {"key": bytes(5), "mode": 1}, backend=backend)
    assert (no.outcome, no.message, no.outputs) == ("no", "it is invalid", {})
    with pytest.raises(InputRefusedError, match="the key is bad"):
        run(ports, {"key": bytes(5), "mode": 2}, backend=backend)


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({}, "`key` .* is missing"),
        ({"key": bytes(4)}, "must be 5 bytes, not 4"),
        ({"key": "hello"}, "must be bytes, not str"),
        ({"key": bytes(5), "context": bytes(7)}, "at most 6 bytes, not 7"),
        ({"key": bytes(5), "mode": 65536}, "0 to 65535"),
        ({"kye": bytes(5)}, "did you mean `key`"),
    ],
)
def test_bad_inputs_are_named(ports, inputs, message):
    with pytest.raises(InputError, match=message):
        run(ports, inputs)


@pytest.mark.parametrize(
    "option", [{"backend": "fpga"}, {"lanes": 3}, {"max_cycles": -1}, {"vcd": "waves.vcd"}]
)
def test_bad_options_are_refused(option):
    with pytest.raises(InputError):
        run(Image(tuple(op("end"))), **option)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"isa_version": 200}, "version 200"),
        ({"features": 4}, "features 0x4"),
        ({"code": (0,) * 2049}, "2049 entries"),
        ({"code": tuple(op("host_call", number=3))}, "host call 3 is not declared"),
        ({"code": tuple(op("end", status=3))}, "status 3 is not a declared outcome"),
    ],
)
def test_images_that_cannot_run_are_refused(backend, change, message):
    with pytest.raises(LoadError, match=message):
        run(replace(Image(tuple(op("end"))), **change), backend=backend)


def test_a_trap_names_its_source_line(backend):
    image = assemble_text("nop\nreturn\n", path="lost.kasm")
    with pytest.raises(TrapError, match=r"STACK at lost.kasm:2:1: `return`") as caught:
        run(image, backend=backend, trace=True)
    assert (caught.value.cause, caught.value.pc, len(caught.value.trace)) == (Trap.STACK, 1, 1)


@pytest.mark.parametrize("length", [0, 4095, 4096, 4097, 8192])
def test_a_stream_input_of_any_length(backend, length):
    message = hashlib.shake_128().digest(length)
    result = run(assemble_text(HASH), {"message": message}, backend=backend)
    assert result.outputs["digest"] == hashlib.sha3_256(message).digest()
    assert result.host_calls == length // 4096
    writes = -(-length // 4) + 2 * (
        result.host_calls + 1
    )  # with each chunk, a length and a command
    reads = 8 + 1 + 4 * result.host_calls
    assert result.cycles_with_bus == result.cycles + 2 * writes + 4 * reads


def test_a_long_message_takes_bounded_memory():
    image, message = assemble_text(HASH), bytes(20_000_000)
    tracemalloc.start()
    result = run(image, {"message": message})
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert result.outputs["digest"] == hashlib.sha3_256(message).digest()
    assert peak < len(message) // 2


def test_external_ports_and_stream_outputs(backend):
    result = run(assemble_text(EXTERNAL), {"far": bytes(range(100))}, backend=backend)
    assert result.outputs == {
        "back": bytes([0] * 3 + [*range(89, 99)] + [0] * 7),
        "tail": bytes([0, 0, 89, 90, 91, 98]),
    }


def test_a_fetch_past_the_end_is_an_error():
    image = assemble_text(EXTERNAL.replace("fetch (far, offset = 89", "x0 = 91\nfetch (far, x0"))
    with pytest.raises(LoadError, match="offset 91 pass the end of `far`"):
        run(image, {"far": bytes(100)})


def test_a_paused_core_shows_only_its_window(backend):
    with borrow_core(backend) as core:
        Job(assemble_text(EXTERNAL), {"far": bytes(100)}).load(core)
        call = core.start().call
        assert len(core.read_bytes(call.address, call.count)) == 10
        with pytest.raises(AccessError, match="outside the window"):
            core.read_bytes(call.address, call.count + 1)
        with pytest.raises(AccessError, match="outside the window"):
            core.read(Memory.POLY, call.address, 1)
        assert core.abort().trap == Trap.ABORT
