"""How Sapphire's statements are read and lowered. tests/sim holds their recorded results."""

import hashlib

import numpy as np
import pytest

from kyanite.asm import HostCall, HostCallKind, assemble_text
from kyanite.isa.tables import Register
from kyanite.sim import run
from tests.asm.helpers import diagnostics, registers_after, what_runs
from tests.asm.samples import SAPPHIRE

MASK = (1 << 24) - 1
Q = 7681
RING = f"config (n = 64, q = {Q})\n"
OPERATIONS = {
    ("ADD", "+"): lambda a, b: (a + b) % Q,
    ("SUB", "-"): lambda a, b: (a - b) % Q,
    ("MUL", "*"): lambda a, b: a * b % Q,
    ("AND", "&"): lambda a, b: a & b,
    ("OR", "|"): lambda a, b: a | b,
    ("XOR", "^"): lambda a, b: a ^ b,
    ("RSHIFT", ">>"): lambda a, b: a >> b,
    ("LSHIFT", "<<"): lambda a, b: a << min(b, 24) & MASK,
}


@pytest.mark.filterwarnings("ignore::kyanite.asm.ProgramWarning")
@pytest.mark.parametrize(("name", "symbol"), OPERATIONS)
@pytest.mark.parametrize("reg", [0, 3, 23, 24, 32, 35, Q, 1 << 23, MASK])
def test_arithmetic_with_any_reg_is_exact_and_disturbs_nothing(name, symbol, reg):
    after = registers_after(f"""{RING}
        reg = 7000
        (poly = 0)[5] = reg
        reg = {reg}
        tmp = {MASK - 2}
        flag = compare (c0, 1)
        tmp = tmp {symbol} reg
        poly_op (op = CONST_{name}, poly_dst = 64, poly_src = 0)
        c1 = 69
        x0 = (poly = 64)[c1]
        x1 = flag
    """)
    operation = OPERATIONS[name, symbol]
    found = [after[each] for each in ("tmp", "x0", "reg", "x1")]
    assert found == [operation(MASK - 2, reg), operation(7000, reg), reg, 0]


def test_case_and_spaces_are_free():
    def image(text):
        return what_runs(assemble_text(text, cdt=[1, 2]))

    statements = SAPPHIRE.replace("`define HOST", "").partition("`ifdef")[0]
    assert image(statements.upper().replace(" ", "")) == image(statements)
    assert image(statements.lower().replace("-", " - ").replace("/", " / ")) == image(statements)


@pytest.mark.parametrize(
    ("paper", "simulator"),
    [
        ("reg = max_elems (poly = 1)", "reg = max (poly = 1)"),
        ("flag = eq_check (poly = 1, poly = 64)", "flag = eq_check (poly0 = 1, poly1 = 64)"),
        ("tri_sample_3 (SHAKE128, r0, 0, 0, 1/2^3, 0)", "tri_sample_3 ({}, rho = 1/8, poly = 0)"),
        ("uni_sample ({}, eta = 4, bitlen = 4, poly = 0)", "uni_sample ({}, eta = 4, poly = 0)"),
        ("cdt_sample ({}, r = 8, s = 2, poly = 0)", "cdt_sample ({}, r = 8, poly = 0)"),
        ("1st: if (flag != +1) goto 1st", "end : if(flag!=1)goto end"),
    ],
)
def test_both_spellings_agree(paper, simulator):
    shared = "prng = SHAKE-128, seed = r0, c0 = 0, c1 = 0"
    first, second = (assemble_text(RING + s.format(shared), cdt=[1, 2]) for s in (paper, simulator))
    assert first.code == second.code


def test_directives_nest_and_heed_defines():
    source = "`ifdef A\nc0 = 1\n`define B\n`ifdef C\nnot assembly\n`endif\n`endif\n"
    source += "`IFDEF B\nc1 = 1\n`endif"
    assert len(assemble_text(source).code) == 1
    assert len(assemble_text(source, defines={"A": 1}).code) == 3
    assert len(assemble_text(source, defines={"B": 1}).code) == 2


@pytest.mark.parametrize("rings", [[2048], [1024], [1024, 512, 256]])
def test_psi_tables_shrink_until_they_fit(rings, tmp_path):
    q, source = 12289, ""
    for n in rings:
        np.save(tmp_path / f"{n}.npy", np.ones(n, dtype=int))
        source += f"""
        config (n = {n}, q = {q})
        load (poly = 0, "{n}.npy")
        mult_psi (poly = 0)
        save (poly = 0, "psi{n}.npy")
        transform (mode = DIF_NTT, poly_dst = {4096 // n}, poly_src = 0)
        transform (mode = DIT_INTT, poly_dst = 0, poly_src = {4096 // n})
        mult_psi_inv (poly = 0)
        save (poly = 0, "back{n}.npy")
        """
    run(assemble_text(source), directory=tmp_path)
    for n in rings:
        psi = next(x for x in range(q) if pow(x, n, q) == q - 1)
        assert list(np.load(tmp_path / f"psi{n}.npy")) == [pow(psi, i, q) for i in range(n)]
        assert list(np.load(tmp_path / f"back{n}.npy")) == [1] * n


def test_rejection_gives_the_same_with_the_multipliers_gated():
    source = "config (n = 64, q = 3329)\n{}\nrej_sample (SHAKE128, r0, 258, 3, 0)\n"
    source += "reg = (poly = 0)[63]"
    stream = hashlib.shake_128(bytes(32) + bytes([1, 2, 0, 3])).digest(999)
    fields = [int.from_bytes(stream[i + 2 : i + 4]) for i in range(0, 996, 4)]
    expected = [field % 3329 for field in fields if field < 19 * 3329][63]
    for gates in ("", "clock_config (keccak = UNGATE, ntt = GATE, sampler = UNGATE)"):
        assert run(assemble_text(source.format(gates))).registers[Register.reg] == expected


def test_a_hash_needs_no_sha3_init_at_the_start_or_after_a_digest():
    hashing = "sha3_256_absorb (r0)\nsha3_256_absorb (r1)\nr0 = sha3_256_digest\n"
    sampling = "rej_sample (prng = SHAKE-128, seed = r0, poly = 0)\n"
    outputs = run(assemble_text(f"{RING}output r0[32]\n{hashing * 2}{sampling}{hashing}")).outputs
    expected = bytes(32)
    for _ in range(3):
        expected = hashlib.sha3_256(expected + bytes(32)).digest()
    assert outputs["r0"] == expected
    [error] = diagnostics(f"{RING}sha3_256_absorb (r0)\n{sampling}{hashing}")
    assert "middle of this hash" in error.message


def test_every_word_belongs_to_one_recorded_statement():
    image = assemble_text(SAPPHIRE, cdt=[1, 2])
    assert [word for each in image.sapphire for word in each.words] == list(range(len(image.code)))
    sampler = next(each for each in image.sapphire if each.name == "rej_sample")
    assert (sampler.n, sampler.q) == (128, 12289)
    assert dict(sampler.operands) == {"prng": "SHAKE128", "seed": "R0", "poly": 0, "c0": 1, "c1": 2}
    entry = HostCall(HostCallKind.RANDOM, "poly", 8, ("a#.npy",), "BINARY_0RED", 128, 12289)
    assert image.host_calls[0] == entry


def test_native_statements_are_not_recorded_and_seeds_take_room_only_if_used():
    image = assemble_text(f"{RING}x0 = 1\nclear_poly (0)\nif (c0 < 3) goto on\non: end (1)")
    assert [each.name for each in image.sapphire] == ["config"]
    assert image.data == ()
