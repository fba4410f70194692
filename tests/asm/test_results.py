"""Statements whose meaning is plain give it, where the nearest instruction would not."""

import itertools
import random

import pytest

from kyanite.asm import assemble_text, disassemble
from kyanite.isa.tables import Register
from kyanite.sim import run
from tests.asm.helpers import diagnostics

pytestmark = pytest.mark.filterwarnings("ignore::kyanite.asm.ProgramWarning")

READ = "input f[1] integer\ninput a[1] integer\nx0 = value (f)\nx1 = value (a)\n"
SET_FLAG = READ + "flag = compare (x0, 1)\n"


def registers(source, **inputs):
    result = run(assemble_text(source), inputs)
    return {register.name: result.registers[register] for register in Register}


def condition(rng, depth=2):
    if depth == 0 or rng.random() < 0.25:
        symbol = rng.choice(["==", "!=", "<", "<=", ">", ">="])
        sides = [("flag", rng.randint(-1, 1)), ("x1", 1), ("x1 + 1", 2), ("(x1 << 1)", 2)]
        left, right = rng.choice(sides[:1] + sides)
        return f"{left} {symbol} {right}"
    if rng.random() < 0.2:
        return f"!({condition(rng, depth - 1)})"
    return f"({condition(rng, depth - 1)} {rng.choice(['&&', '||'])} {condition(rng, depth - 1)})"


def holds(text, flag, x1):
    python = text.replace("&&", "and").replace("||", "or").replace("!(", " not (")
    return eval(python, {"flag": flag, "x1": x1})


@pytest.mark.parametrize("seed", range(40))
def test_conditions_see_the_flag_that_was_set_before_them(seed):
    rng = random.Random(seed)
    first, second, third = (condition(rng) for _ in range(3))
    image = assemble_text(
        f"{SET_FLAG}if ({first}) {{ reg = 1 }} else if ({second}) {{ reg = 2 }}"
        " else { reg = 3 }\n"
        f"flag = compare (x0, 1)\nif ({third}) goto out\ntmp = 1\nout:"
    )
    for flag, x1 in itertools.product((-1, 0, 1), range(3)):
        found = run(image, {"f": flag + 1, "a": x1}).registers
        arm = 1 if holds(first, flag, x1) else 2 if holds(second, flag, x1) else 3
        assert (found[Register.reg], found[Register.tmp]) == (arm, not holds(third, flag, x1))


@pytest.mark.parametrize("test", ["x1 < 5 && flag == 1", "flag == 1 && x1 < 5"])
def test_a_while_keeps_the_flag_from_pass_to_pass(test):
    source = f"{SET_FLAG}while ({test}) {{ x1 = x1 + 1 }}\nreg = flag"
    assert not assemble_text(source).warnings
    for f in range(3):
        found = registers(source, f=f, a=1)
        assert (found["x1"], found["reg"]) == (5 if f == 2 else 1, f)


def test_a_failed_check_is_not_hidden_by_a_comparison(backend):
    source = """
        input m[1]
        outcome bad no "m is not 7"
        check_value (m, 7)
        x1 = 3
        flag = collect_checks
        if (x1 == 0) { end (bad) } else if (x1 > 0 && flag == 1) { end } else { end (bad) }
    """
    image = assemble_text(source)
    assert not image.warnings
    outcomes = [run(image, {"m": bytes([m])}, backend=backend).outcome for m in (7, 8)]
    assert outcomes == ["done", "no"]


def test_a_three_way_branch_on_one_comparison_keeps_its_meaning():
    source = READ + "if (x0 < x1) { reg = 1 } else if (flag == 0) { reg = 2 } else { reg = 3 }"
    assert not assemble_text(source).warnings
    assert [registers(source, f=f, a=1)["reg"] for f in range(3)] == [1, 2, 3]


@pytest.mark.parametrize("counter", ["x2", "c1"])
@pytest.mark.parametrize(
    ("start", "stop", "step"), [(-3, 4, 1), (-1, 0, 1), (-7, 5, 3), (-9, -2, 2), (-9, -1, 5)]
)
def test_a_loop_may_start_below_zero(counter, start, stop, step):
    values = range(start, stop, step)
    body = f"step {step} {{ reg = reg + 1\nx3 = x3 + {counter} }}"
    ends = [str(stop), "x1", "x1 + x1 - x1"] if stop >= 0 else [str(stop)]
    for end in ends:
        source = f"x1 = {abs(stop)}\nloop {counter} in {start}..{end} {body}"
        assert not assemble_text(source).warnings
        found = registers(source)
        assert (found["reg"], found["x3"] % 2**16) == (len(values), sum(values) % 2**16)


def test_a_loop_that_would_meet_its_negative_start_again_is_refused():
    assert "end of a loop" in diagnostics("loop c0 in -9..65530 { nop }")[0].message


def computed(statement, q, a, b, backend="iss"):
    image = assemble_text(f"""
        config (n = 64, q = {q})
        input values[2 * 192]
        output result[192]
        poly a in bank 0
        poly b in bank 1
        unpack (a, values, 24)
        unpack (b, values + 192, 24)
        {statement}
        poly_add (b, b, b)
        pack (a, result, 24)
        reg = read_coefficient (b, 0)
    """)
    assert not image.warnings
    assert assemble_text(disassemble(image)).code == image.code
    values = b"".join(value.to_bytes(3, "little") for value in a + b)
    result = run(image, {"values": values}, backend=backend)
    if "b =" not in statement:
        assert result.registers[Register.reg] == 2 * b[0] % q  # the ring is as it was
    packed = result.outputs["result"]
    return [int.from_bytes(packed[i : i + 3], "little") for i in range(0, 192, 3)]


def residues(q, seed):
    rng = random.Random(seed)
    return [q - 1, 0, 1, q // 2, (q + 1) // 2, *(rng.randrange(q) for _ in range(59))]


@pytest.mark.parametrize("q", [257, 8192])
@pytest.mark.parametrize("constant", [8192, 2**16 + 5, 2**24 - 1, 2**32, -3])
@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("poly_mul_const (a, a, {})", lambda a, b, c: a * c),
        ("poly_mac_const (a, b, {})", lambda a, b, c: a + b * c),
        ("poly_const (ADD, a, a, {})", lambda a, b, c: a + c),
        ("poly_const (SUB, a, a, {})", lambda a, b, c: a - c),
        ("poly_const (RSUB, a, a, {})", lambda a, b, c: c - a),
        ("x0 = scalar_mod (MUL, 3, {})\npoly_const (ADD, a, a, x0)", lambda a, b, c: a + 3 * c),
        ("x0 = scalar_mod (SUB, {}, 3)\npoly_const (ADD, a, a, x0)", lambda a, b, c: a + c - 3),
    ],
)
def test_a_constant_is_taken_modulo_q(statement, expected, constant, q):
    a, b = residues(q, 1), residues(q, 2)
    wanted = [expected(x, y, constant) % q for x, y in zip(a, b, strict=True)]
    assert computed(statement.format(constant), q, a, b) == wanted


@pytest.mark.parametrize(
    ("q", "levels"), [(3329, 4096), (3329, 70001), (257, 2**23), (256, 512), (12289, 2**24 - 1)]
)
def test_rounding_to_more_levels_than_q_has_bits_for(q, levels, backend):
    def rounded(x):
        return (2 * (x % q) * levels + q) // (2 * q) % levels

    def nudged(x):
        return (rounded(x) + (1 if (x * levels + q // 2) % q > q // 2 else -1)) % levels

    a, b = residues(q, 3), residues(q, 4)[::-1]
    for statement, expected in {
        "poly_round (a, a, {})": lambda x, y: rounded(x),
        "poly_round_with (ADD, a, a, b, {})": lambda x, y: rounded(x + y),
        "poly_round_with (SUB, a, b, a, {})": lambda x, y: rounded(y - x),
        "poly_round_with (NUDGE, a, a, b, {})": lambda x, y: nudged(x) if y else rounded(x),
    }.items():
        found = computed(f"schedule {{ {statement.format(levels)} }}", q, a, b, backend)
        assert found == list(map(expected, a, b)), statement


def test_a_constant_is_not_reduced_by_a_q_that_only_the_text_has():
    source = """
        config (n = 64, q = 8380417)
        poly p
        poly_fill (p, 1)
        call scale
        reg = read_coefficient (p, 0)
        config (n = 64, q = 257)
        end
        scale: poly_mul_const (p, p, 100000)
        return
    """
    assert not assemble_text(source).warnings
    assert registers(source)["reg"] == 100000


def test_a_config_may_use_the_ring_before_it():
    source = """
        config (n = 128, q = 257)
        config (n = ring_n() / 2, q = ring_q() + 512)
        poly p
        poly_fill (p, 768)
        reg = poly_sum (p)
    """
    assert registers(source)["reg"] == 64 * 768 % 769
