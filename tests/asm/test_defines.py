"""-D must set something."""

import pytest

from kyanite.asm import assemble, assemble_text
from tests.asm.helpers import RING, diagnostics


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("q", "const Q = 3329\nconfig (n = 256, q = Q)"),
        ("k", "const K = 2  # k is the rank"),
        ("k", 'const K = 2\ndata label = "k"'),
        ("k", "const K = 2\nmacro m (k) { reg = k }\nm (K)"),
        ("k", "const K = 2\nfor k in 0..K { reg = k }"),
        ("k", "const K = 2\nconst V = [k for k in 0..K]"),
        ("k", "const K = 2\n{ const k = 3\nreg = k }"),
        ("k", "const K = 2\nconst k(a) = a\nreg = k(1)"),
        ("k", "const K = 2\ninput k[4]\nabsorb (k)"),
        ("k", "const K = 2\ngoto k\nk: nop"),
        ("eta", f"const ETA = 2\n{RING}when 0 {{ sample_binomial (0, eta = 1) }}"),
        ("eta", "const ETA = 2\n`ifdef X\nsample_binomial (0, eta = 1)  # eta\n`endif"),
        ("N", f"const n = 2\n{RING}shift_poly (ring = x^N+1, poly_dst = 0, poly_src = 16)"),
        ("keygen", "when defined(KEYGEN) { nop }  # keygen"),
        ("host", "`ifdef HOST\nnop\n`endif"),
        ("loop", "const LOOP = 1\nloop x0 in 0..2 { nop }"),
    ],
)
def test_a_name_that_sets_nothing_is_refused_and_the_right_one_offered(name, source):
    [error] = diagnostics(source, defines={name: 3})
    assert error.message.startswith(f"-D {name} sets nothing")
    assert error.fix == f"did you mean `{name.swapcase()}`?"


def test_without_a_near_name_the_error_lists_those_there_are():
    errors = diagnostics("const A = 1\nwhen defined(B) { }", defines={"WIDTH": 1, "DEPTH": 2})
    assert [error.fix for error in errors] == ["-D can set A, B"] * 2


def test_a_constant_of_a_file_included_in_a_block_is_out_of_reach(tmp_path):
    (tmp_path / "lib.kasm").write_text("const K = 1\nreg = K")
    (tmp_path / "top.kasm").write_text('include "lib.kasm"')
    assert assemble(tmp_path / "top.kasm", defines={"K": 2}).constants == (("K", 2),)
    [error] = diagnostics('{ include "lib.kasm" }', defines={"K": 2}, include_paths=[tmp_path])
    assert "not a constant at the top level" in error.message


@pytest.mark.parametrize(
    "source",
    [
        "reg = K",
        "when defined(OTHER) { const K = 1 }",
        "when defined(OTHER) { reg = K }",
        "when defined(OTHER) && defined(K) { nop }",
        "macro unused { reg = 0 ? K : 1 }",
        "`ifdef OTHER\n`ifdef K\n`endif\n`endif",
        "`ifdef OTHER\nconst K = 1\n`endif",
        "`ifdef OTHER\nreg = 2 * K\n`endif",
        "`ifdef OTHER\nwhen K > 1 { nop }\n`endif",
        "`ifdef OTHER\nbuffer b[K]\n`endif",
    ],
)
def test_a_name_for_code_that_other_defines_leave_out_is_taken(source):
    assert assemble_text(source, defines={"K": 3}).code


@pytest.mark.parametrize(
    "source",
    [
        "nop\nwhen defined(FAST) { nop }",
        "nop\n`ifdef FAST\nnop\n`endif",
        "const FAST = 0\nwhen defined(FAST) { nop }",
        "nop\nreg = defined(FAST)\n`ifdef OTHER\nreg = defined(FAST)\n`endif",
    ],
)
def test_a_value_for_a_name_that_is_only_tested_warns(source):
    for value in (0, "0", 2):
        [warning] = assemble_text(source, defines={"FAST": value}).warnings
        assert (warning.name, warning.origin.location.line) == ("ignored_define", 2)
        assert f"-D FAST={value} has no effect" in warning.message
    for value in (1, "1"):
        assert not assemble_text(source, defines={"FAST": value}).warnings


@pytest.mark.parametrize(
    "source",
    [
        "when defined(K) { reg = K }",
        "when !defined(K) { const K = 3 }\nreg = K",
        "when defined(K) && defined(OTHER) { reg = K }",
        "`ifdef K\n`ifdef OTHER\nreg = K\n`endif\n`endif",
        'allow (ignored_define, "any value will do")\nwhen defined(K) { nop }',
    ],
)
def test_a_value_that_some_code_uses_does_not_warn(source):
    assert not assemble_text(source, defines={"K": 0}).warnings
