"""The warnings of a run. Each program is wrong with its first filling, and right with its second.

The assembler's own warnings are taken off the image, so that each is the simulator's finding.
"""

from dataclasses import replace

import pytest

from kyanite import TrapError, asm, gaussian_table, sim
from kyanite.asm.reporting import collecting_warnings
from kyanite.sim.checks import RunChecks
from kyanite.sim.fuzz import generate

RING = "config (n = 256, q = 7681)\npoly f in bank 0\npoly g in bank 1\npoly h in bank 2\n"
SPONGE = "sponge_init (SHAKE128)\nabsorb_value (1, 1)\n"
NOISE = RING + SPONGE + "sample_binomial (f, 2)\nsample_binomial (g, 2)\n"
HASH = "output o[32]\nsponge_init (SHA3_256)\n"
STREAM = "input m[4] stream\n" + HASH
MESSAGE = b"abcdefg"
CDT = gaussian_table(2.8, 12, 16)
TABLE = RING + SPONGE + "data t = words({})\n"

# The line that must be named ends in `#!`.
CASES = {
    "out_of_bounds": [
        (RING + "poly s[2] in bank 3\nloop x1 in 0..@ {\npoly_fill (s[x1], 7) #!\n}", 3, 2),
        (RING + "poly s[2] in bank 0\nx1 = @\nclear_poly (s[x1 - 1]) #!", 0, 1),
        (RING + "x0 = @\nwrite_coefficient (f, x0, 1) #!", 256, 255),
        (RING + "x0 = @\npoly_fill (f, 1, count = x0) #!", 272, 256),
        ("buffer b[8]\nx0 = @\nstore_value (b + x0, 1, 2) #!", 7, 6),
        ("buffer b[16]\nx0 = @\nstore_value (b[0..8], 1, x0) #!", 9, 8),
        ("data d = [1, 2]\nbuffer b[8]\nx0 = @\ncopy_bytes (b, d, x0) #!", 3, 2),
        (RING + "buffer b[384]\nclear_poly (f)\nx0 = @\npack (f, b + x0, 12) #!", 1, 0),
        ("data a = [1, 2, 3]\ndata b = [1, 2]\nx0 = @\ncheck_bytes (a, b, x0) #!\n"
         "flag = collect_checks", 3, 2),
        ("input e[9] external\nbuffer b[8]\nx0 = @\nfetch (e, 0, b, x0) #!", 9, 8),
        ("output o stream\ndata d = [1]\nx0 = @\ndeliver (o, address = d, count = x0) #!", 2, 1),
        (RING + "twiddles t = [1] + [2 for i in 0..15]\nclear_poly (f)\nx0 = @\n"
         "poly_mul_table (f, f, t + x0, index_bits = 3) #!", 16, 8),
    ],
    "unwritten_read": [
        (RING + "clear_poly (f, count = @)\nx0 = poly_sum (f) #!", 255, 256),
        (RING + "clear_poly (f)\n@\npoly_mac (g, f, f) #!", "", "clear_poly (g)"),
        (RING + "poly s[3] in bank 3\nloop x0 in 0..@ {\nclear_poly (s[x0])\n}\n"
         "poly_move (f, s[2]) #!", 2, 3),
        (RING + SPONGE + "@\nsample_sparse (f, 9, 16) #!", "", "clear_poly (f)"),
        (RING + SPONGE + "sample (f, 13, test = REJECT, limit = @)\nx0 = poly_sum (f) #!",
         256, 999),
        (RING + "clear_poly (f)\nwrite_coefficient (f, 3, 1)\nbuffer b[8]\ngather (f, b, 8)\n"
         "x0 = load_value (b, @) #!", 2, 1),
        ("buffer b[8]\ndata d = [1]\nflag = compare (zero, @)\n"
         "copy_bytes (b, d, when = FLAG_ZERO)\nx0 = load_value (b, 1) #!", 1, 0),
        (RING + "{\npoly a in bank 3\nclear_poly (a)\n}\n{\npoly b in bank 3\n@\n"
         "poly_move (f, b) #!\n}", "", "clear_poly (b)"),
        ("{\nbuffer a[4]\nstore_value (a, 1)\n}\nbuffer b[4]\n@\nx0 = load_value (b, 1) #!",
         "", "store_value (b, 0)"),
        ("config (n = 64, q = 257)\n@\nprint (poly = 3) #!", "", "init (poly = 3)"),
        ("output o stream\nbuffer b[4]\nstore_value (b, 1, @)\ndeliver (o, address = b) #!", 3, 4),
        ("output e[4] external\ndata d = [1, 2]\ndeliver (e, 0, d)\nfetch (e, @, d) #!\n"
         "deliver (e, 2, d)", 1, 0),
        (RING + "twiddles t = [1 for i in 0..@]\nclear_poly (f)\n"
         "poly_mul_table (f, f, 0, index_bits = 4) #!", 8, 16),
        ("buffer b[4]\nx1 = 2\nstore_value (b, 1, @) #!", "x2", "x1"),
        ("x0 = 1\nif (x0 == @) {\nx1 = 5\n}\nx2 = x1 + 1 #!", 0, 1),
        ("@\nif (flag == 0) goto next #!\nnext:", "", "flag = compare (zero, 0)"),
        ("data d = [1]\nload_value (d, 1)\nread_result (x0, @) #!", "ARITHMETIC", "STREAM"),
    ],
    "spoiled_read": [
        (NOISE + "ntt (h, f, g)\nx0 = poly_sum (@) #!", "f", "h"),
        (NOISE + "ntt (f, f, @)\nx0 = poly_sum (g) #!", "g", "h"),
        ("config (n = 128, q = 257)\ninit (poly = 0)\n"
         "transform (mode = DIF_NTT, poly_dst = 32, poly_src = 0)\nprint (poly = @) #!", 0, 32),
    ],
    "unwritten_output": [
        ("output o[4] #!\nstore_value (o, 1, @)", 3, 4),
        ("output o[4] #!\nx0 = @\nif (x0 == 1) {\nstore_value (o, 1)\n}", 0, 1),
        ("output e[4] external #!\ndata d = [1, 2]\ndeliver (e, 0, d)\ndeliver (e, @, d)", 1, 2),
        ("output o[4] #!\noutcome bad no \"bad\"\nend (@)", 0, "bad"),
    ],
    "ignored_length": [
        ("input m[16] variable\n" + HASH + "x0 = @\nabsorb (m, x0) #!\nsqueeze (o)",
         16, "length (m)"),
        (STREAM + "absorb (m, 4)\nrefill (m)\nabsorb (m, @) #!\nsqueeze (o)", 4, 3),
    ],
    "unread_stream": [
        ("input m[4] stream #!\n" + HASH + "absorb (m, 4)\n@\nsqueeze (o)",
         "", "refill (m)\nabsorb (m, 3)"),
        ("input m[4] stream #!\n" + HASH + "absorb (m, 4)\nrefill (m)\n@\nsqueeze (o)",
         "", "absorb (m, 3)"),
        (STREAM + "@\nrefill (m) #!\nabsorb (m, 3)\nsqueeze (o)", "", "absorb (m, 4)"),
        ("input m[16] variable #!\n" + HASH + "absorb (m, @)\nsqueeze (o)", 6, 7),
    ],
    "cdt_table": [
        (TABLE.format(CDT) + "sample_table (f, t, 12, 16, bits = @) #!", 15, 16),
        (TABLE.format(CDT) + "sample_table (f, t, 12, @) #!", 17, 16),
        (TABLE.format("[9, @, 127]") + "sample_table (f, t, 3, 8) #!", 8, 9),
        (TABLE.format([0, *CDT]) + "x0 = @\nsample_table (f, t + x0, 12, 16) #!", 2, 4),
        ("config (n = 64, q = 257)\ncdt_sample (prng = SHAKE-128, seed = r0, r = @, poly = 0) #!",
         32, 16),
    ],
    "twiddle_table": [
        (RING + "loop x0 in 0..2 {\nclear_poly (f)\nntt (f, f, g) #!\nconfig (n = 256, q = @)\n}",
         12289, 7681),
        (NOISE + "twiddles t = powers(root(512), 256, reversed = @)\nntt (f, f, g, table = t) #!",
         0, 1),
        (NOISE + "twiddles t = powers(root(@), 256, reversed = 1)\nntt (f, f, g, table = t) #!",
         256, 512),
        (NOISE + "twiddles t = [1 for i in 0..16]\nx0 = @\n"
         "poly_mul_table (f, f, t + x0, index_bits = 2) #!", 4, 8),
    ],
    "constant_range": [
        (NOISE + "x0 = @\npoly_mul_const (f, f, x0) #!", 8192, 8191),
        (NOISE + "x0 = @\npoly_const (SUB, f, f, x0) #!", 8000, 7680),
        (NOISE + "x0 = @\npoly_round (f, f, x0) #!", 8192, 16),
        (RING + "x0 = @\nx1 = scalar_mod (ADD, 1, x0) #!", 7681, 7680),
        (SPONGE + "x0 = @\nabsorb_value (x0, 1) #!\nsqueeze_skip (1)", 256, 255),
    ],
    "unreduced_operand": [
        (NOISE + "sample (f, 13, test = @)\nntt (f, f, h) #!", "NONE", "REJECT"),
        (NOISE + "poly_scale (f, f, factor = @)\npoly_add (h, f, g) #!", 2, 1),
        (NOISE + "poly_fill (f, 9000)\npoly_mul (h, @) #!", "g, f", "f, g"),
        (NOISE + "config (n = 256, q = @)\npoly_sub (h, f, g) #!", 3329, 12289),
    ],
    "wrong_domain": [
        (NOISE + "ntt (f, f, h)\n@\npoly_mul (f, f, g) #!", "", "ntt (g, g, h)"),
        (NOISE + "ntt (f, f, h)\npoly_mul (f, f, f)\n@\npoly_add (f, f, g) #!",
         "", "intt (f, f, h)"),
        (NOISE + "ntt (f, f, h)\n@ (f, f, h) #!", "ntt", "intt"),
        (NOISE + "ntt (f, f, h)\n@\npoly_round (f, f, 2) #!", "", "intt (f, f, h)"),
        (NOISE + "ntt (h, f, h, pairs = 1)\nintt (g, h, f, pairs = @) #!", 0, 1),
        (NOISE + "ntt (h, f, h, pairs = 1)\npoly_mul (f, h, h, pick = @) #!", "ALL", "EVEN"),
    ],
    "lost_bits": [
        (NOISE + "buffer b[128]\npack (f, b, 4@) #!", "", ", form = NEGATED, offset = 2"),
        (NOISE + "buffer b[128]\npoly_round (f, f, 2 ** @)\npack (f, b, 4) #!", 12, 4),
    ],
    "uncollected_check": [
        (NOISE + "poly_check (g, 2)\npoly_check (f, 1) #!\n@", "", "flag = collect_checks"),
    ],
    "unused_result": [
        ("loop x0 in 0..2 {\nsponge_init (SHAKE128) #!\nabsorb_value (x0, 1)\n@\n}",
         "", "squeeze_skip (1)"),
    ],
    "unused_operand": [("sha3_init\nsha3_@_absorb (r0)\nr0 = sha3_256_digest #!", 512, 256)],
    "empty_sponge": [
        ("input seed[8] random\n" + HASH + "@\nsqueeze (o) #!", "", "absorb (seed)"),
    ],
    "long_digest": [
        ("output o[64]\nsponge_init (@)\nsqueeze (o[0..32])\nsqueeze (o[32..64]) #!",
         "SHA3_256", "SHA3_512"),
    ],
    "repeated_stream": [
        (RING + "poly s[2] in bank 3\nloop x0 in 0..2 {\nsponge_init (SHAKE256)\n"
         "absorb_value (@, 1)\nsample_binomial (s[x0], 2) #!\n}", 0, "x0"),
    ],
}  # fmt: skip

RIGHT = {
    "a counter from zero": "while (x0 < 3) {\nx0 = x0 + 1\nreg = reg + 2\n}\nprint (reg)",
    "a default of zero": "x0 = 1\nif (x0 == 0) {\nreg = 1\n}\nprint (reg)",
    "Sapphire's counters": "config (n = 64, q = 257)\n"
    "bin_sample (prng = SHAKE-128, seed = r0, k = 2, poly = 0)\nreg = 3\ntmp = tmp + reg",
    "another name": RING + "poly alias at f\nclear_poly (alias)\npoly_move (g, f)",
    "a slot by number": RING + "clear_poly (0)\npoly_move (g, f)\npoly_move (h, slot(g))",
    "a pointer": "buffer b[4]\nx0 = b\nstore_value (x0, 1, 4)\nx1 = load_value (b, 3)",
    "an input that is returned": "input m[7] variable\noutput o[7] at m",
    "padding by hand": "input m[8] variable\n" + HASH
    + "x0 = length (m)\nstore_value (m + x0, 0, 1)\nabsorb (m, 8)\nsqueeze (o)",
    "a hash that is not needed": SPONGE + SPONGE + "squeeze_skip (1)",
    "a number in two bytes": SPONGE
    + "x0 = 258\nabsorb_value (x0, 1)\nx1 = x0 >> 8\nabsorb_value (x1, 1)\nsqueeze_skip (1)",
    "only the length": "input m[4] stream\nrefill (m)\nx0 = length (m)",
    "fields added modulo their size": RING + "data d = [255]\nunpack (f, d, 4, count = 2)\n"
    "clear_poly (f, 2, 254)\npoly_add (f, f, f)\npack (f, d, 4, count = 2)",
    "an early no": STREAM + 'outcome bad no "bad"\nend (bad)',
    "nothing to move": "buffer b[4]\nx0 = 0\n" + HASH + "absorb (b + 4, x0)\nsqueeze (o)",
    "noise drawn again in place": RING + 2 * (SPONGE + "sample_binomial (f, 2)\n"),
    "the low bits of a shift": NOISE + "buffer b[64]\npoly_scale (f, f, shift = 3)\npack (f, b, 2)",
    "a modulus of 2^k": "config (n = 64, q = 1024)\npoly f\nbuffer b[32]\n" + SPONGE
    + "sample (f, 16)\npoly_add (f, f, f)\npack (f, b, 4)",
}  # fmt: skip


def found(source, **options):
    """The name and line of each warning of a run."""
    image = replace(asm.assemble_text(source, cdt=CDT), warnings=())
    known = {"m": MESSAGE, "e": bytes(9)}
    inputs = {port.name: known[port.name] for port in image.inputs if port.name in known}
    with collecting_warnings() as given:
        result = sim.run(image, inputs, seed=0, **options)
    assert tuple(given) == result.warnings
    return [(each.name, each.origin.location.text) for each in given]


@pytest.mark.parametrize(
    ("name", "source", "wrong", "right"),
    [
        pytest.param(name, *case, id=f"{name}-{number}")
        for name, cases in CASES.items()
        for number, case in enumerate(cases)
    ],
)
def test_the_wrong_line_is_named_and_the_right_program_passes(name, source, wrong, right):
    wrong, right = (source.replace("@", str(filling)) for filling in (wrong, right))
    (marked,) = (line for line in wrong.splitlines() if line.endswith("#!"))
    assert found(wrong) == [(name, marked)]
    assert found(right) == []
    assert found(wrong.replace(marked, f'allow ({name}, "meant")\n{marked}')) == []
    assert found(wrong, checks=False) == []


@pytest.mark.parametrize("name", RIGHT)
def test_no_false_alarm(name):
    assert found(RIGHT[name]) == []


def test_the_rtl_gives_the_warnings_that_the_host_can_see():
    for name, index in (("unread_stream", 0), ("unwritten_output", 2)):
        source, wrong, right = CASES[name][index]
        assert [each for each, _ in found(source.replace("@", str(wrong)), backend="rtl")] == [name]
        assert found(source.replace("@", str(right)), backend="rtl") == []


def test_the_message_says_which_part_of_what():
    image = asm.assemble_text(CASES["out_of_bounds"][0][0].replace("@", "3"))
    with collecting_warnings():
        (warning,) = sim.run(replace(image, warnings=())).warnings
    assert warning.message == "`dst` covers coefficients 512..768 of `s`, which has 512"


@pytest.mark.parametrize(("operand", "name"), [("f", "`f`"), ("s[1]", "`s[1]`"), ("20", "slot 20")])
def test_an_unreduced_operand_is_named_with_the_config_in_force(operand, name):
    source = (
        RING + "poly s[2] in bank 3\nmacro small {\nconfig (n = 256, q = 5)\n}\n"
        f"poly_fill ({operand}, 77)\nsmall\npoly_check ({operand}, 1)"
    )
    with collecting_warnings():
        given = sim.run(replace(asm.assemble_text(source), warnings=())).warnings
    assert [each.message for each in given if each.name == "unreduced_operand"] == [
        f"{name} holds 77, but `a` must be below 5: "
        "q = 5 was set at line 7 (in macro small, from line 10)"
    ]


def test_what_the_assembler_has_said_is_not_said_again():
    image = asm.assemble_text("output o[4]\nbuffer b[4]\nx0 = load_value (b, 1)\nprint (reg)")
    with collecting_warnings():
        again = sim.run(image).warnings
    named = [(each.name, each.origin.location.line) for each in image.warnings + again]
    assert len(set(named)) == len(named)
    assert {("unwritten_output", 1), ("unwritten_read", 3)} <= set(named)


def test_an_allowed_read_hides_no_other():
    source = 'buffer b[4]\nallow (unwritten_read, "zeros")\nx0 = load_value (b, 1)\n'
    assert found(source + "x1 = load_value (b, 1)") == [
        ("unwritten_read", "x1 = load_value (b, 1)")
    ]


def test_the_sampler_that_the_watchdog_was_waiting_for_is_named():
    image = asm.assemble_text(RING + SPONGE + "sample (f, 24, test = REJECT, bound = 1)")
    with collecting_warnings() as given, pytest.raises(TrapError, match="`end`"):
        sim.run(image, max_cycles=5000)
    assert [(each.name, each.origin.location.line) for each in given] == [("unfinished_sampler", 7)]


@pytest.mark.parametrize("masked", [False, True])
def test_the_checks_change_nothing_in_random_programs_without_sources(masked):
    warned = 0
    for seed in range(30):
        case, ends = generate(seed, masked=masked), []
        image = asm.Image(tuple(case.memories[sim.Memory.PROGRAM].tolist()), features=int(masked))
        for enabled in (False, True):
            core = case.simulator(4)
            checks = RunChecks(image, core, enabled)
            status = core.start(case.max_cycles)
            ends.append((status, core.scalars(), core.state.poly.tobytes()))
        assert ends[0] == ends[1]
        assert all(each.message.startswith("word ") for each in checks.warnings)
        warned += len(checks.warnings)
    assert warned > 30


@pytest.mark.parametrize("barrier", ["x0 = 1", "config (n = 64, q = 257)", "end"])
def test_only_instructions_whose_operands_are_settled_are_prepared_ahead(barrier):
    source = (
        RING + f"clear_poly (f)\npoly_fill (g, x0)\npoly_move (h, g)\n{barrier}\nclear_poly (0)"
    )
    core = sim.InstructionSimulator()
    sim.Job(asm.assemble_text(source), checks=False).load(core)
    core.begin()
    core.step()
    ahead = [(word, plan.instruction.name) for word, plan in core.upcoming()]
    performed = core.start(trace=True) and core.trace()
    assert ahead == [(each.pc, each.name) for each in performed if each.name != "prefix"][2:4]
