"""`schedule` must keep a program's meaning, and should overlap the units."""

import random

import pytest

from kyanite.asm import assemble_text
from kyanite.isa.tables import Register
from kyanite.sim import run
from tests.asm.helpers import RING, instructions
from tests.fuzzing import examples

PROLOGUE = """
config (n = 64, q = 7681)
input memory[256] random
output after[256] at memory
output polys[8 * 192]
output squeezed[16]
poly left[2] in bank 0
poly p[6] in bank [1, 2, 3]
const all = [left[0], p[0], p[1], p[2], left[1], p[3], p[4], p[5]]   # all[i] is in bank i % 4
sponge_init (SHAKE128)
"""
EPILOGUE = """
squeeze (squeezed)
x6 = flag
flag = collect_checks
x7 = flag
for i in 0..8 { pack (all[i], polys + 192 * i, 24) }
"""


def random_statement(rng):
    """One statement that cannot trap, over so little state that most pairs interfere."""
    dst, a, b = (f"all[{bank + rng.choice([0, 4])}]" for bank in rng.sample(range(4), 3))
    here, there = (f"memory + {base + rng.randrange(64)}" for base in rng.sample([0, 128], 2))
    x, y = (f"x{rng.randrange(3)}" for _ in range(2))
    count = rng.randrange(33)
    return rng.choice(
        [
            f"poly_mac ({dst}, {a}, {b})",
            f"poly_add ({dst}, {dst}, {a})",
            f"poly_const (ADD, {dst}, {a}, {x})",
            f"ntt ({dst}, {a}, {b})",
            f"poly_check ({a}, {rng.choice([3, 3900])})",
            f"{x} = poly_sum ({a})",
            f"poly_dot ({a}, {b})",
            f"read_result ({x}, {rng.choice(['ARITHMETIC', 'STREAM', 'FLAG'])})" * (count < 4),
            f"{x} = {y} + {count}",
            f"flag = compare ({x}, {y})",
            "flag = collect_checks",
            f"x3 = {x} & 1\nunpack (left[x3], {here}, 7)",
            f"x3 = {x} & 31\nstore_value ({here} + x3, {y}, {count})",
            f"x3 = {x} & 31\nclear_poly ({dst}, first = x3, count = {count})",
            f"x3 = {x} & 31\nx4 = memory + x3\ncopy_bytes (x4, memory + 200, x3)",
            f"unpack ({dst}, {here}, 5, first = {count}, count = 16)",
            f"pack ({a}, {here}, 4)",
            f"{x} = load_value ({here}, 3)",
            f"{x} = gather ({a}, {here}, {count})",
            f"copy_bytes ({here}, {there}, {count}, FLAG_ZERO)",
            f"check_bytes ({here}, {there}, {count // 24})",
        ]
    )


def random_program(rng):
    lines, absorbing = [], True
    for _ in range(50):
        address, poly = f"memory + {rng.randrange(200)}", f"all[{rng.randrange(8)}]"
        if (roll := rng.random()) < 0.12:
            lines.append("sponge_init (SHAKE256)")
            absorbing = True
        elif roll < 0.25 and absorbing:
            lines.append(rng.choice([f"absorb ({address}, 9)", f"absorb_poly ({poly}, 13)"]))
        elif roll < 0.35:
            lines.append(rng.choice([f"squeeze ({address}, 24)", f"sample_binomial ({poly}, 2)"]))
            absorbing = False
        elif roll < 0.37:
            lines.append(f"label{len(lines)}:")
        else:
            lines.append(random_statement(rng))
    return "\n".join(lines)


@pytest.mark.filterwarnings("ignore::kyanite.asm.ProgramWarning")
@pytest.mark.parametrize("seed", range(examples(60)))
def test_random_programs_keep_their_meaning(seed):
    body = random_program(random.Random(seed))
    written, scheduled = (
        assemble_text(f"{PROLOGUE}{word} {{\n{body}\n}}{EPILOGUE}") for word in ("", "schedule")
    )
    assert written.code != scheduled.code
    first, second = run(written, seed=seed), run(scheduled, seed=seed, lanes=2 << seed % 3)
    assert first.outputs == second.outputs
    assert first.registers[Register.x0 :] == second.registers[Register.x0 :]


PIPELINE = """
poly incoming[6] in bank [0, 1]
poly result[6] in bank 2
{} {{
    for i in 0..6 {{
        sponge_init (SHAKE128)
        absorb_value (i, 1)
        sample (incoming[i], width = 12, test = REJECT)
    }}
    for i in 0..6 {{ ntt (dst = result[i], a = incoming[i], pairs = 1) }}
}}
"""


def test_sampling_hides_behind_transforms_at_every_lane_count():
    written, scheduled = (assemble_text(RING + PIPELINE.format(w)) for w in ("", "schedule"))
    result = run(scheduled, trace=True)
    busy = sum(event.end - event.start for event in result.trace if event.unit == "arithmetic")
    assert busy > 0.9 * result.cycles
    for lanes in (2, 4, 8):
        assert run(scheduled, lanes=lanes).cycles < 0.85 * run(written, lanes=lanes).cycles
    assert scheduled == assemble_text(RING + PIPELINE.format("schedule"))


SESSIONS = """
schedule {{
    sponge_init (SHAKE128)
    absorb (0, 900)
    sponge_init (SHAKE256)
    sample_binomial (0, 2)
    ntt (8, 0, pairs = 1)
}}
{}
routine squeezing {{ squeeze (0, 8) }}
routine idle {{ nop }}
"""


@pytest.mark.parametrize(
    ("afterwards", "first"),
    [
        ("end", "SHAKE256"),
        ("sponge_init (SHA3_256)\ncall squeezing", "SHAKE256"),
        ("call squeezing", "SHAKE128"),
        ("call idle\nsqueeze (0, 8)", "SHAKE128"),
        ("if (x0 == 0) { sponge_init (SHA3_256) }\nsqueeze (0, 8)", "SHAKE128"),
    ],
)
def test_sessions_swap_unless_the_last_one_goes_on(afterwards, first):
    assert f"(function = {first}" in instructions(RING + SESSIONS.format(afterwards))[1]


def test_counts_and_rings_from_registers_can_be_scheduled():
    source = "set_ring (8, x0)\nschedule {\nsample (0, 12, test = REJECT, limit = x1, count = x2)\n"
    source += "unpack (1, 0, 8, test = REJECT, bound = 0)\npoly_move (x3, x4, x5)\n}"
    assert instructions(source)[-1] == "poly_move (dst = x3, a = x4, count = x5)"
