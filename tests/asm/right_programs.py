"""Right programs that look like the wrong ones in one way or another."""

from tests.asm.wrong_programs import (
    DECLARED,
    LOADED,
    NUMBER,
    PAIR_IN,
    REFUSE,
    SEEDED,
    STORE,
    VERIFIER,
)

RIGHT = {
    "an array checked a polynomial at a time": f"""{PAIR_IN}
        unpack (s, i, 16, count = 512)
        poly_check (s, 99)
        poly_check (s[1], 50)
        {REFUSE}
    """,
    "a check of the first polynomial alone": f"""{PAIR_IN}output o[1024]
        unpack (s, i, 16, count = 512)
        poly_check (s[0], 99)
        {REFUSE}pack (s, o, 16, count = 512)
    """,
    "an array read in a loop, and wiped": f"""{PAIR_IN}
        unpack (s, i, 16, count = 512)
        loop x0 in 0..2 {{ poly_check (s[x0], 99) }}
        clear_poly (s, count = 512)
        {REFUSE}
    """,
    "a loop that fills a part of an array": f"""{LOADED}
        loop x0 in 0..2 {{ if (x0 < 1) {{ poly_move (s[x0], t) }} }}
        pack (s[0], o, 16)
    """,
    "running sums": f"""{DECLARED}input i[1024]
        output o[1024]
        unpack (s, i, 16, count = 512)
        clear_poly (t)
        for k in 0..2 {{ poly_add (t, t, s[k])
            pack (t, o + 512 * k, 16) }}
    """,
    "pointers": """
        input a[32]
        output o[32]
        x1 = o
        x2 = a + 32
        loop x0 in a..a + 32 step 8 {
            copy_bytes (x1, x0, 8)
            x1 = x1 + 8
        }
        x3 = address(a)
        while (x3 < x2) { reg = load_value (x3, 1)
            x3 = x3 + 1 }
        x4 = x3 - a
        store_value (o + 31, x4)
    """,
    "a slot in a register": f"{LOADED}x0 = t\npoly_add (x0, x0, x0){STORE}",
    "counting from the first zero": "for i in 0..3 { print (reg)\nreg = reg + 1 }",
    "a choice made by a constant register": f"""{LOADED}
        x1 = 3
        if (x1 > 0) {{ clear_poly (u) }}
        poly_add (t, t, u){STORE}
    """,
    "two tests of one mode": f"""{LOADED}{NUMBER}
        x0 = value (k)
        if (x0 == 1) {{ poly_fill (u, 1) }}
        poly_add (t, t, t)
        if (x0 == 1) {{ poly_add (t, t, u) }}{STORE}
    """,
    "both values of a bit": f"""{NUMBER}output o[1]
        x0 = value (k)
        x0 = x0 & 1
        if (x0 == 0) {{ store_value (o, 5) }} else if (x0 == 1) {{ store_value (o, 6) }}
    """,
    "both verdicts": """
        input a[4]
        output o[1]
        check_value (a, 0)
        flag = collect_checks
        if (flag == 0) { store_value (o, 5) } else if (flag == 1) { store_value (o, 6) }
    """,
    "the first pass starts the sum": f"""{LOADED}
        loop x0 in 0..3 {{
            if (x0 == 0) {{ poly_mul (u, t, t) }} else {{ poly_mac (u, t, t) }}
        }}
        pack (u, o, 16)
    """,
    "a loop of unknown length": f"""{LOADED}{NUMBER}
        x1 = value (k)
        loop x0 in 0..x1 {{ poly_add (t, t, t)
            poly_move (u, t) }}
        pack (u, o, 16)
    """,
    "a guarded index": f"""{DECLARED}
        routine r {{ if (x0 < 2) {{ clear_poly (s[x0]) }} }}
        loop x0 in 0..3 {{ call r }}
        x0 = 5
        call r
    """,
    "one counter after another": """
        macro m { loop x0 in 0..2 { reg = reg + x0 } }
        loop x0 in 0..3 { nop }
        m
        x0 = 0
        while (x0 < 3) { x0 = x0 + 1 }
        loop x0 in 0..3 { nop }
    """,
    "a counter handed to a macro": """
        macro step (r) { r = r + 2 }
        macro load_into (r) { r = 4
            store_value (0, r, 1) }
        x0 = 0
        while (x0 < 9) { step (x0) }
        x1 = 1
        reg = x1
        load_into (x1)
        tmp = x1
    """,
    "a routine with an argument and a result": """
        routine double { x0 = x0 + x0 }
        routine seven { x0 = 7 }
        x0 = 3
        call double
        reg = x0
        call seven
        tmp = x0
        print (reg)
    """,
    "a macro that gives a verdict": f"""{VERIFIER}
        macro same (p, q) {{ check_bytes (p, q)
            flag = collect_checks }}
        same (a, b)
        if (flag != 1) {{ end (bad) }}
    """,
    "an early refusal": f"""{VERIFIER}{NUMBER}output o[1]
        check_bytes (a, b)
        x0 = value (k)
        if (x0 > 3) {{ end (bad) }}
        {REFUSE}
        store_value (o, 1)
    """,
    "a value ruled out": f"""{VERIFIER}
        check_bytes (a, b)
        {REFUSE}
        check_value (a, 0)
        flag = collect_checks
        if (flag == 1) {{ end (bad) }}
    """,
    "rejection with a new nonce": f"""{SEEDED}
        x7 = 0
        again:
        noise (t, x7)
        x7 = x7 + 1
        poly_check (t, 1)
        flag = collect_checks
        if (flag == 0) goto again{STORE}
    """,
    "one session for two polynomials": f"""{SEEDED}
        noise (t, 0)
        loop x0 in 0..2 {{ sample_binomial (s[x0], 2) }}
        poly_add (t, t, s[0])
        poly_add (t, t, s[1]){STORE}
    """,
    "a ratchet": f"""{SEEDED}
        noise (t, 0)
        squeeze (seed)
        noise (u, 0)
        poly_add (t, t, u){STORE}
    """,
    "wiping": f"{SEEDED}noise (t, 0){STORE}\nclear_poly (t)\n"
    "store_value (seed, 0)\nsponge_init (SHAKE128)",
    "the last squaring": f"""{LOADED}
        poly_fill (u, 1)
        for i in 0..3 {{
            poly_mul (u, u, t)
            poly_mul (t, t, t)
        }}
        pack (u, o, 16)
    """,
    "a subroutine for two rings": """
        config (n = 64, q = 257)
        poly p
        call fill
        config (n = 64, q = 769)
        call fill
        end
        fill: poly_fill (p, 1)
        return
    """,
    "a ring put back": f"""{LOADED}
        loop x0 in 0..2 {{
            config (n = 256, q = 12289)
            poly_add (t, t, t)
            config (n = 256, q = 7681)
        }}{STORE}
    """,
    "a mask of bits": f"{LOADED}poly_fill (u, 0xffff)\npoly_logic (AND, t, t, u){STORE}",
    "exclusive or": "const A = 5\nconst B = [A ^ 3, A^1, 0x2 ^ A, A^0x2]\nx0 = x0 ^ 2\nx0 = x0^2",
    "outputs inside other ports": """
        input state[16]
        output tail[8] at state + 8
        output last[1] at tail + 7
        x0 = load_value (state, 1)
        store_value (last, x0)
    """,
    "declarations for other defines": """
        input key[8]
        input tag[8]
        output o[8]
        outcome bad no ""
        when defined(VERIFY) {
            check_bytes (key, tag)
            flag = collect_checks
            if (flag == 0) { end (bad) }
        }
        copy_bytes (o, key)
    """,
    "an early end by choice": "when 1 { end }\nnop",
    "a loop without end": "x0 = 0\nwhile (1) { x0 = x0 + 1\nif (x0 == 9) goto out }\nout:",
    "a test of a macro's argument": "macro m (i) { if (i > 0) { nop } }\nm (0)\nm (1)",
    "general code with nothing to do": "for i in 0..3 { for j in i + 1..2 { nop } }",
    "a length that is checked": """
        input m[8] variable
        output o[8]
        outcome short refused ""
        x0 = length (m)
        if (x0 != size(m)) { end (short) }
        copy_bytes (o, m)
    """,
    "a count in two bytes": """
        sponge_init (SHAKE128)
        loop x0 in 0..300 {
            x1 = x0 >> 8
            absorb_value (x1, 1)
            absorb_value (x0, 1)
        }
    """,
    "plain LWE in Sapphire's way": """
        config (n = 64, q = 32768)
        random (r0)
        rej_sample (prng = SHAKE-128, seed = r0, c0 = 0, c1 = 0, poly = 0)
        bin_sample (prng = SHAKE-256, seed = r0, c0 = 0, c1 = 1, k = 4, poly = 64)
        poly_op (op = MUL, poly_dst = 0, poly_src = 64)
        reg = sum_elems (poly = 0)
        print (reg)
    """,
    "a key in Sapphire's way": """
        config (n = 1024, q = 12289)
        random (r0)
        random (r1)
        rej_sample (prng = SHAKE-128, seed = r0, c0 = 0, c1 = 0, poly = 0)
        bin_sample (prng = SHAKE-256, seed = r1, c0 = 0, c1 = 0, k = 8, poly = 1)
        bin_sample (prng = SHAKE-256, seed = r1, c0 = 0, c1 = 1, k = 8, poly = 2)
        mult_psi (poly = 1)
        transform (mode = DIF_NTT, poly_dst = 4, poly_src = 1)
        poly_op (op = MUL, poly_dst = 0, poly_src = 4)
        transform (mode = DIT_INTT, poly_dst = 5, poly_src = 0)
        mult_psi_inv (poly = 5)
        poly_op (op = ADD, poly_dst = 2, poly_src = 5)
        save (poly = 2, "b.npy")
    """,
}
