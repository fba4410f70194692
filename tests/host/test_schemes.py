"""The driver's plain functions on the RTL, against the oracles."""

import hashlib
import random

import pytest
from dilithium_py import ml_dsa
from kyber_py import ml_kem

from kyanite.isa import registers as regs
from kyanite.sim import Memory

RNG = random.Random(0)
D, Z, M, MESSAGE = (RNG.randbytes(size) for size in (32, 32, 32, 9001))


def call(driver, name, sizes, *inputs):
    """The result and the outputs of a function whose outputs, of these sizes, come first."""
    outputs = [bytearray(size) for size in sizes]
    return getattr(driver, name)(*map(driver.pointer, outputs), *inputs), *outputs


def assert_holds_no_data(core):
    assert not core.read(Memory.DATA).any()
    assert not core.read(Memory.POLY).any()
    assert not core.bus.read(regs.REG_RESULT_ARITHMETIC, 20).any()


@pytest.mark.parametrize("n", [512, 768, 1024])
def test_ml_kem(driver, core, n):
    oracle, name = getattr(ml_kem, f"ML_KEM_{n}"), f"ml_kem_{n}"
    ek, dk = oracle.key_derive(D + Z)
    k, c = oracle._encaps_internal(ek, M)
    assert call(driver, f"{name}_keygen", (len(ek), len(dk)), D, Z) == ("OK", ek, dk)
    assert call(driver, f"{name}_encaps", (len(c), 32), ek, M) == ("OK", c, k)
    assert call(driver, f"{name}_decaps", (32,), c, dk) == ("OK", k)
    assert call(driver, f"{name}_decaps_seed", (32,), c, D + Z) == ("OK", k)
    assert call(driver, f"{name}_check", (len(ek),), dk) == ("OK", ek)
    assert call(driver, f"{name}_check", (len(ek),), bytes(384) + dk[384:])[0] == "NO"
    assert_holds_no_data(core)


def test_a_refused_key_gives_no_output_and_is_not_left_behind(driver, core):
    _, dk = ml_kem.ML_KEM_512.key_derive(D + Z)
    wrong_hash = dk[:-64] + bytes(32) + dk[-32:]
    assert call(driver, "ml_kem_512_decaps", (32,), bytes(768), wrong_hash) == (
        "REFUSED",
        bytes(32),
    )
    assert "hash check" in driver.message
    assert_holds_no_data(core)


@pytest.mark.parametrize(("n", "length", "context"), [(44, 0, 0), (65, 1536, 255), (87, 769, 3)])
def test_ml_dsa(driver, core, n, length, context):
    oracle, name = getattr(ml_dsa, f"ML_DSA_{n}"), f"ml_dsa_{n}"
    message, context = MESSAGE[:length], MESSAGE[:context]
    pk, sk = oracle.key_derive(D)
    signature = oracle._sign_internal(sk, bytes([0, len(context)]) + context + message, M)
    signed = (message, len(message), context, len(context))
    assert call(driver, f"{name}_keygen", (len(pk), len(sk)), D) == ("OK", pk, sk)
    assert call(driver, f"{name}_sign", (len(signature),), *signed, sk, M) == ("OK", signature)
    assert call(driver, f"{name}_sign_seed", (len(signature),), *signed, D, M) == ("OK", signature)
    assert call(driver, f"{name}_check", (len(pk),), sk) == ("OK", pk)
    assert call(driver, f"{name}_check", (len(pk),), sk[:64] + bytes(64) + sk[128:])[0] == "NO"
    assert_holds_no_data(core)
    verify = getattr(driver, f"{name}_verify")
    assert verify(signature, len(signature), *signed, pk) == "OK"
    for wrong in (signature[:-1], signature + b"\0", bytes(1) + signature[1:]):
        assert verify(wrong, len(wrong), *signed, pk) == "NO"


def test_a_context_of_256_bytes(driver):
    arguments = (b"", 0, bytes(256), 256, bytes(2560), M)
    assert call(driver, "ml_dsa_44_sign", (2420,), *arguments)[0] == "BAD_ARGUMENT"


@pytest.mark.parametrize("length", [0, 8192, 9001])
def test_hashes(driver, length):
    given = (MESSAGE, length)
    for bits in (256, 512):
        expected = hashlib.new(f"sha3_{bits}", MESSAGE[:length]).digest()
        assert call(driver, f"sha3_{bits}", (bits // 8,), *given) == ("OK", expected)
    for bits, size in ((128, length // 2 + 1), (256, length % 7)):
        expected = hashlib.new(f"shake_{bits}", MESSAGE[:length]).digest(size)
        assert call(driver, f"shake{bits}", (size,), size, *given) == ("OK", expected)


def test_a_digest_too_long_for_the_program_is_not_cut_short(driver):
    size = (1 << 24) + 1
    assert call(driver, "shake128", (size,), size, b"", 0)[0] == "BAD_ARGUMENT"
