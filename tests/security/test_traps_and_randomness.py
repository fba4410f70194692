"""The constant-time check on secrets that can decide a trap, and on randomness that is secret."""

from random import Random

import pytest

from kyanite import TrapError, assemble_text, check_constant_time, run
from kyanite.asm import Aspect
from kyanite.isa.encoding import Indirect, encode_prefix
from kyanite.isa.tables import PREFIXES, AluOp, Register
from kyanite.sim.constant_time.ranges import Range, alu_range
from tests.cli.conftest import cli as cli

pytestmark = pytest.mark.filterwarnings("ignore::kyanite.KyaniteWarning")

LOAD = """
input key[1] secret
config (n = 64, q = 257)
data zeros = [0]
poly f
clear_poly (f)
x0 = load_value (key, count = 1)
"""
SHIFT = "\npoly_scale (f, f, shift = x0)"
UNUSED_PREFIX = encode_prefix(PREFIXES["dst"], Indirect(Register.x0))


def violations(source, **inputs):
    found = check_constant_time(assemble_text(source), inputs).violations
    return [(each.aspect, *each.secrets) for each in found]


def traps(image, key):
    try:
        run(image, {"key": bytes([key])}, checks=False)
    except TrapError:
        return True
    return False


@pytest.mark.parametrize(
    ("can_trap", "source"),
    [
        (True, SHIFT),
        (True, "x0 = x0 & 32" + SHIFT),
        (True, "x0 = x0 >> 2" + SHIFT),
        (True, "x0 = (x0 & 15) - 1" + SHIFT),
        (True, "x0 = x0 & 31\npoly_scale (f, f, shift = x0 + 1)"),
        (True, "set_ring (6, x0)"),
        (True, "set_ring (6, x0 + 1)"),
        (True, f"word ({UNUSED_PREFIX})\nnop"),
        (False, "x0 = x0 & 31" + SHIFT),
        (False, "x0 = x0 >> 3" + SHIFT),
        (False, "x1 = 7\nx0 = x0 & x1\nx0 = x0 << 2" + SHIFT),
        (False, "flag = compare (x0, 9)\nx0 = flag" + SHIFT),
        (False, "reg = x0\npoly_op (op = CONST_RSHIFT, poly_dst = 64, poly_src = f)"),
        (False, "set_ring (6, x0 + 2)"),
        (False, "x0 = x0 | 2\nset_ring (6, x0)"),
        (False, "poly_scale (f, f, factor = x0, addend = x0)"),
    ],
)
def test_a_trap_is_reported_exactly_if_some_secret_would_cause_it(can_trap, source):
    image = assemble_text(LOAD + source)
    assert any(traps(image, key) for key in range(256)) == can_trap
    for key in (0, 9, 255):  # whether or not this one traps
        expected = [(Aspect.TRAP, "key")] * can_trap
        assert violations(LOAD + source, key=bytes([key])) == expected


def test_a_trap_at_a_secret_address_is_a_violation_and_any_other_is_an_error():
    source = LOAD + "clear_poly (dst = x0)"
    assert violations(source, key=b"\xff") == [(Aspect.ADDRESS, "key")]
    with pytest.raises(TrapError):
        violations(LOAD + "x0 = load_value (zeros, count = 1)\nx0 = x0 + 40" + SHIFT)


def test_a_trap_can_be_declassified():
    image = assemble_text(LOAD + SHIFT + '\ndeclassify (TRAP, "a bad key may show")')
    report = check_constant_time(image, {"key": b"\1"})
    assert (report.passed, report.declassified[0].aspect) == (True, Aspect.TRAP)


@pytest.mark.parametrize("op", AluOp)
def test_the_range_of_a_result_holds_every_result(op):
    random, mask = Random(op), (1 << 24) - 1
    compute = {
        "ADD": int.__add__, "SUB": int.__sub__, "AND": int.__and__, "OR": int.__or__,
        "XOR": int.__xor__, "LSHIFT": lambda x, y: x << min(y, 24), "RSHIFT": int.__rshift__,
    }[op.name]  # fmt: skip
    for _ in range(2000):
        x, y = (sorted(random.getrandbits(random.randint(1, 24)) for _ in "abc") for _ in "xy")
        least, most = alu_range(op, Range(x[0], x[2]), Range(y[0], y[2]))
        assert least <= compute(random.choice(x), random.choice(y)) & mask <= most


PORTS = "input coins[16] random\noutput k[8] secret\nbuffer b[8]\n"
BRANCH = "x0 = load_value (coins, count = 1)\nif (x0 == 0) goto next\nnext:\n"
HASH = "sponge_init (SHAKE128)\nabsorb (coins)\nsqueeze ({})\n"


@pytest.mark.parametrize(
    "source",
    [
        PORTS + "copy_bytes (k, coins)\n" + BRANCH,
        PORTS + BRANCH + HASH.format("k"),
        PORTS + BRANCH + "x0 = x0 & 1\nstore_value (k, x0)",
        PORTS.replace("secret", "secret [4..8]") + BRANCH + HASH.format("k"),
        PORTS.replace("k[8]", "k[8] external") + BRANCH + HASH.format("b") + "deliver (k, 0, b)",
        PORTS.replace("k[8]", "k stream") + BRANCH + HASH.format("b") + "deliver (k, address = b)",
        # No data flows here; the branch itself carries the coin.
        PORTS + "x0 = load_value (coins, count = 1)\nstore_value (k, 0)\n"
        "if (x0 < 128) {\nstore_value (k, 1)\n}",
    ],
)
def test_randomness_that_makes_a_secret_output_is_secret_from_the_start(source):
    assert violations(source) == [(Aspect.BRANCH, "coins")]


@pytest.mark.parametrize(
    "source",
    [
        PORTS.replace(" secret", "") + BRANCH + HASH.format("k"),
        PORTS.replace(" random", "") + BRANCH + HASH.format("k"),
        PORTS + BRANCH + "store_value (k, 0)",
        PORTS + BRANCH + "copy_bytes (k, coins + 8)",
        PORTS.replace("secret", "secret [4..8]") + BRANCH + "copy_bytes (k, coins)",
        PORTS + BRANCH.replace("if", 'declassify (RESULT, "published")\nif') + HASH.format("k"),
    ],
)
def test_other_randomness_stays_public(source):
    assert violations(source) == []


def test_sapphires_random_seed_is_followed_too():
    source = "output k[32] secret\nbuffer r0[32]\nrandom (r0)\ncopy_bytes (k, r0)\n"
    assert violations(source + BRANCH.replace("coins", "r0")) == [(Aspect.BRANCH, "random ()")]


def test_the_command_names_the_trap(cli, tmp_path):
    (tmp_path / "shift.kasm").write_text(LOAD + SHIFT)
    finished = cli("constant-time", "shift.kasm", "--in", "key=80")
    assert finished.status == 1
    assert "whether this traps depends on the secret `key`, through `shift`" in finished.out
