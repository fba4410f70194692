"""Programs with one mistake each, by the warning that it must give.

`<<wrong|right>>` holds the mistake and its repair, and the caret must stand on the line of the $.
"""

DECLARED = """\
config (n = 256, q = 7681)
poly s[2] in bank 0
poly t in bank 1
poly u in bank 2
poly spare in bank 3
"""
SEEDED = f"""{DECLARED}input seed[32] secret random
output o[512]
macro noise (p, nonce) {{
    sponge_init (SHAKE256)
    absorb (seed)
    absorb_value (nonce, 1)
    sample_binomial (p, 2)
}}
"""
AT_SAMPLER = SEEDED.replace("sample_binomial", "$sample_binomial")
LOADED = f"{DECLARED}input i[512]\noutput o[512]\nunpack (t, i, 16)\n"
VERIFIER = 'input a[8]\ninput b[8]\noutcome bad no "they differ"\n'
REFUSE = "flag = collect_checks\nif (flag == 0) { end (bad) }\n"
PAIR_IN = f'{DECLARED}input i[1024]\noutcome bad no "too long"\n'
NUMBER = "input k[1] integer\n"
STORE = "\npack (t, o, 16)"
PAIRS = """config (n = 256, q = 3329)
input i[768]
output o[384]
poly f in bank 0
poly g[2] in bank 1
poly h in bank 2
unpack (h, i, 12)
ntt (f, h, pairs = 1)
unpack (h, i + 384, 12)
ntt (g[0], h, pairs = 1)
"""
SAPPHIRE = """config (n = 512, q = 12289)
random (r0)
bin_sample (prng = SHAKE-256, seed = r0, c0 = 0, c1 = 0, k = 4, poly = 0)
mult_psi (poly = 0)
transform (mode = DIF_NTT, poly_dst = 8, poly_src = 0)
"""

WRONG = {
    "counter_overwritten": [
        "loop x0 in 0..3 {\n$loop <<x0|x1>> in 0..2 { reg = reg + 1 }\n}",
        "routine r {\n$<<x2|x3>> = 7\n}\nloop x2 in 0..9 { call r }",
        "routine q {\n$loop <<x2|x3>> in 0..2 { nop }\n}\nroutine r { call q }\n"
        "loop x2 in 0..9 { call r }",
        "macro m {\n$<<x1|x2>> = 1\n}\nx1 = 5\nloop x0 in 0..x1 { m }",
        "macro m {\n$loop <<x0|x1>> in 0..4 { nop }\n}\nx0 = 0\nwhile (x0 < 3) { m\nx0 = x0 + 1 }",
        "x0 = 0\nwhile (x0 < 9) {\n$<<x0|x1>> = 0\nx0 = x0 + 1\n}",
        "macro m {\n$loop x0 in 0..4 { nop }\n}\nloop x0 in 0..9 { <<m|x5 = x0\nm\nx0 = x5>> }",
        "config (n = 64, q = 257)\nc0 = 0\nagain:\n"
        "$bin_sample (prng = SHAKE-256, seed = r0, <<c0 = 0, |>>c1 = 0, k = 2, poly = 0)\n"
        "c0 = c0 + 1\nflag = compare (c0, 9)\nif (flag == -1) goto again",
    ],
    "register_overwritten": [
        f"{NUMBER}macro m {{ loop <<x1|x2>> in 0..4 {{ nop }} }}\nx1 = value (k)\nprint (reg)\n"
        "m\n$reg = x1",
        "buffer b[4]\nroutine r {\n<<x1|x2>> = 3\nstore_value (b, <<x1|x2>>)\n}\n"
        "x1 = 9\nreg = x1\ncall r\n$tmp = x1",
    ],
    "flag_overwritten": [
        VERIFIER + "check_bytes (a, b)\n<<flag = collect_checks\n|>>loop x0 in 0..2 { nop }\n"
        "<<|flag = collect_checks\n>>$if (flag == 0) { end (bad) }",
        f"{VERIFIER}{NUMBER}x0 = value (k)\nroutine r {{ if (x0 > 1) {{ nop }} }}\n"
        "check_bytes (a, b)\n<<|call r\n>>flag = collect_checks\n<<call r\n|>>"
        "$if (flag == 0) { end (bad) }",
        f"{NUMBER}input a[4]\noutput o[4]\nx0 = value (k)\nstore_value (o, 0)\n"
        "flag = compare (x0, 1)\n<<if (x0 > 7) { nop }\n|>>$copy_bytes (o, a, when = FLAG_ZERO)",
    ],
    "unwritten_read": [
        f"{LOADED}<<|clear_poly (u)\n>>$poly_mac (u, t, t)\npack (u, o, 16)",
        f"{LOADED}<<|clear_poly (u)\n>>loop x0 in 0..3 {{\n$poly_mac (u, t, t)\n}}\n"
        "pack (u, o, 16)",
        f"{LOADED}{NUMBER}x0 = value (k)\nif (x0 == 1) {{ clear_poly (u) }}"
        f"<<| else {{ poly_fill (u, 1) }}>>\n$poly_add (t, t, u){STORE}",
        f"{LOADED}{{ poly a in bank 2\nclear_poly (a) }}\n{{ poly b in bank 2\n"
        f"<<|clear_poly (b)\n>>$poly_add (t, t, b) }}{STORE}",
        "output o[32]\nbuffer b[64]\nstore_value (b, 1, <<32|64>>)\nsponge_init (SHA3_256)\n"
        "$absorb (b)\nsqueeze (o)",
        f"{SEEDED}<<|clear_poly (t)\n>>sponge_init (SHAKE128)\nabsorb (seed)\n"
        f"$sample_sparse (t, 9, 16){STORE}",
        "output o[1]\nx1 = 4\n$store_value (o, <<x2|x1>>)",
        f"{DECLARED}clear_poly (t)\npoly_sum (t)\n$read_result (x0, <<STREAM|ARITHMETIC>>)",
    ],
    "spoiled_read": [
        f"{LOADED}poly_move (u, t)\nntt (s, t, <<u|spare>>)\nintt (s, s, t)\n"
        f"$poly_add (t, s, u){STORE}",
        f"{LOADED}<<ntt (s, t, u)|poly_move (s, t)\nntt (s, s, u)>>\nintt (s, s, u)\n"
        f"$poly_add (t, s, t){STORE}",
        f"{LOADED}clear_poly (s[1])\nloop x0 in 0..2 {{\n$ntt (s[x0], t, u)\n"
        "<<|unpack (t, i, 16)\n>>}\npoly_move (t, s[1])\npoly_add (s, s, t)\npack (s, o, 16)",
        f"{SAPPHIRE}$print (poly = <<0|8>>)\nprint (poly = 8)",
    ],
    "unwritten_output": [
        "$output key[4]\n<<nop|store_value (key, 1)>>",
        "$output key[8]\nstore_value (key, 1, <<4|8>>)",
        f"{NUMBER}$output o[1]\nx0 = value (k)\n<<|store_value (o, 0)\n>>"
        "if (x0 == 3) { store_value (o, 1) }",
        f'{NUMBER}$output o[1]\noutcome odd refused "odd"\nx0 = value (k)\n'
        "if (x0 == 3) { end<<| (odd)>> }\nif (x0 == 4) { end (odd) }\nstore_value (o, 1)",
        "$output o[4]\nloop x0 in 0..<<3|4>> { store_value (o + x0, x0, 1) }",
        "$output far[8] external\ndata d = [1, 2, 3, 4]\ndeliver (far, 0, d)"
        "<<|\ndeliver (far, 4, d)>>",
    ],
    "ring_mismatch": [
        f"{DECLARED}loop x0 in 0..2 {{\n<<|config (n = 256, q = 7681)\n>>$poly_fill (t, 1)\n"
        "config (n = 256, q = 12289)\n}",
        f"{DECLARED}{NUMBER}x0 = value (k)\nif (x0) {{ config (n = 256, q = <<3329|7681>>) }}\n"
        "$poly_fill (t, 1)",
        f"{LOADED}goto on\n<<skipped: config (n = 256, q = 12289)\n|>>on:\n$ntt (t, t, u){STORE}",
        f"{SEEDED}<<noise (t, 0)\n|>>config (n = 256, q = 12289)\n<<|noise (t, 0)\n>>"
        f"$ntt (t, t, u){STORE}",
        f"{DECLARED}config (n = 64, q = 257)\n$poly_fill (t, 1<<|, count = 256>>)",
    ],
    "uncollected_check": [
        f"{LOADED}$poly_check (t, 5)<<|\nflag = collect_checks\n"
        f"if (flag == 0) {{ end (1) }}>>{STORE}",
        f"{VERIFIER}check_bytes (a, b, 8)\n{REFUSE}$check_value (a, 0)\n<<|{REFUSE}>>",
        f"{VERIFIER}{NUMBER}x0 = value (k)\n$check_bytes (a, b)\n"
        f"if (x0 == 1) {{ end<<| (bad)>> }}\n{REFUSE}",
    ],
    "ignored_check": [
        f"{VERIFIER}check_bytes (a, b)\n<<$flag = collect_checks\n|>>check_value (a, 1)\n{REFUSE}",
        "config (n = 64, q = 257)\ninit (poly = 0)\ninit (poly = 64)\n"
        "$flag = eq_check (poly0 = 0, poly1 = 64)\n<<|print (flag)\n>>"
        "flag = inf_norm_check (poly = 0, bound = 3)\nprint (flag)",
    ],
    "inverted_check": [
        f"{VERIFIER}check_bytes (a, b)\nflag = collect_checks\nx0 = flag\n"
        "$if (x0 == <<1|2>>) { end }\nend (bad)",
        f"{VERIFIER}check_bytes (a, b)\nflag = collect_checks\n"
        "$if (flag == <<1|0>>) { end (bad) }",
    ],
    "vacuous_check": [
        f"{PAIR_IN}output o[1024]\nunpack (s, i, 16, count = 512)\n"
        f"$poly_check (s, 99<<|, count = 512>>)\n{REFUSE}pack (s, o, 16, count = 512)",
        f"{VERIFIER}check_bytes (a, b)\n$check_bytes (a, <<a|b>>)\n{REFUSE}",
        f"{VERIFIER}{DECLARED}check_bytes (a, b)\nclear_poly (t)\n"
        f"$poly_check (t, <<3840|3839>>)\n{REFUSE}",
        f"{DECLARED}input i[512]\n$unpack (t, i, 16, bits = <<12|13>>, test = CHECK)\n"
        "collect_checks",
    ],
    "unused_operand": [
        f"{SEEDED}sponge_init (SHAKE128)\nabsorb (seed)\n$sample (t, 4, {operands}){STORE}"
        for operands in (
            "bound = 9<<|, test = REJECT>>",
            "offset = 4<<|, form = CENTRED>>",
            "limit = 999<<|, test = REJECT, bound = 15>>",
            "bits = <<5|3>>",
        )
    ]
    + ["$macro m (value, <<count|_count>>) { reg = value }\nm (1, 2)"],
    "constant_range": [
        f"{DECLARED}$poly_fill (t, <<7681|7680>>)",
        f"{DECLARED}x0 = <<-1|7680>>\n$write_coefficient (t, 0, x0)",
        f"{LOADED}x0 = <<2 ** 16|2 ** 16 % 7681>>\n$poly_mul_const (t, t, x0){STORE}",
        f"{LOADED}$poly_round (t, t, <<1|2>>){STORE}",
        "output o[2]\n$store_value (o, <<65536|65535>>)",
        "sponge_init (SHAKE128)\nloop x0 in 0..300 {\n$absorb_value (x0, <<1|2>>)\n}",
        "x0 = 1\n$x1 = x0 << <<24|23>>",
        "x0 = <<5000|500>>\n$x1 = x0 * 4096",
        "input k[<<3|2>>] integer\n$c0 = value (k)",
        "x0 = 70000\n$<<c0|x1>> = x0",
    ],
    "out_of_bounds": [
        f"{DECLARED}loop x1 in 0..<<3|2>> {{\n$poly_fill (s[x1], 7)\n}}",
        "buffer b[96]\nloop x0 in 0..4 {\nx1 = x0 * <<32|20>>\n$store_value (b + x1, 1, 32)\n}",
        f"{DECLARED}routine r {{\n$clear_poly (s[x0])\n}}\nx0 = 0\ncall r\nx0 = <<2|1>>\ncall r",
    ],
    "address_as_value": [
        f"{NUMBER}<<|x1 = value (k)\n>>$loop x0 in 0..<<k|x1>> {{ reg = reg + 1 }}",
        f"{NUMBER}<<|x1 = value (k)\n>>$if (<<k|x1>> == 5) {{ nop }}",
        f"{NUMBER}$reg = <<k|value (k)>>\nprint (reg)\nx0 = value (k)",
        f"{NUMBER}sponge_init (SHAKE128)\n$<<absorb_value (k, 1)|absorb (k)>>",
        "data d = [4, 5]\n$reg = <<d[1]|load_value (d + 1, 1)>>\nprint (reg)",
        f"{DECLARED}{NUMBER}$x0 = <<k|value (k)>>\nclear_poly (s[x0])",
    ],
    "constant_condition": [
        f"{NUMBER}x0 = value (k)\n$if ({condition}) {{ nop }}"
        for condition in (
            "x0 < <<0|1>>",
            "x0 >= <<0|1>>",
            "x0 == <<256|255>>",
            "x0 != <<x0|3>>",
            "(x0 & 1) == <<2|1>>",
            "<<3|x0>> > 2",
            "x0 - 3 < <<0|1>>",
        )
    ]
    + [
        "loop x0 in 0..4 {\n$if (x0 == <<4|3>>) { nop }\n}",
        "c0 = c0 + 1\n$if (c0 > <<65535|9>>) { nop }",
        f"{VERIFIER}check_bytes (a, b)\ncollect_checks\n$if (flag == <<-1|0>>) {{ end (bad) }}",
        f"{VERIFIER}check_bytes (a, b)\nflag = collect_checks\nx0 = flag\n"
        "$if (x0 == <<0|1>>) { end (bad) }",
        "input m[9] variable\nx0 = length (m)\n$if (x0 > <<9|8>>) { nop }",
    ],
    "negative_register": [
        "x0 = <<-2|2>>\n$if (x0 < 3) { nop }",
        "x1 = <<-2|2>>\n$loop x0 in x1..3 { nop }",
    ],
    "xor_as_power": [
        "$const Q = 2<<^|**>>12 + 1",
        "const D = 4\n$const L = 3 * 2 <<^|**>> D",
        "const N = 4\n$const L = N<<^|**>>2",
        "x1 = 3\n$x0 = <<2^x1|1 << x1>>",
    ],
    "shift_precedence": ["const I = 1\n$const NONCE = <<I << 8 + 3|(I << 8) + 3>>"],
    "integer_fraction": [f"{LOADED}$poly_mul_const (t, t, <<1 / 256|inverse(256)>>){STORE}"],
    "hidden_name": ["const N = 1\nfor i in 0..3 {\n$const N = N + i\n<<|reg = N\n>>}\ntmp = N"],
    "empty_loop": [
        "$for i in <<3..0|3..0 step -1>> { nop }",
        "$loop x0 in <<3..0|0..3>> { nop }",
    ],
    "overlap": [
        "input a[4] at 0\n$input b[4] at <<3|4>>",
        "input a[8]\n$<<input|output>> b[4] at a + 2",
        "input a[8]\n$data d = [1] <<at a|>>",
        "input m[8] variable\n$input b[4] <<at 0|>>",
        "buffer b[9]\noutput a[4] at b\n$output c[4] at b + <<3|4>>\nstore_value (b, 1)",
    ],
    "unused_result": [
        f"{PAIR_IN}$unpack (s, i, 16, count = 512)\npoly_check (s, 99<<|, count = 512>>)\n{REFUSE}",
        f"{PAIR_IN}loop x0 in 0..2 {{\nx1 = x0 << 9\n$unpack (s[x0], i + x1, 16)\n}}\n"
        f"poly_check (s, 99<<|, count = 512>>)\n{REFUSE}",
        f"{PAIR_IN}unpack (s, i, 16, count = 512)\n$poly_add (s, s, s, count = 512)\n"
        f"poly_check (s[1], 99)\n<<|poly_check (s[0], 99)>>\n{REFUSE}",
        f"{LOADED}$poly_move (u, t)\n<<|poly_add (t, t, u)>>{STORE}",
        f"{LOADED}clear_poly (u)\nfor j in 0..3 {{\n$<<poly_mul|poly_mac>> (u, t, t)\n}}\n"
        "pack (u, o, 16)",
        f"{DECLARED}output o[512]\npoly_fill (s, 1, 512)\nclear_poly (t)\nloop x0 in 0..2 {{\n"
        f"$<<poly_mul|poly_mac>> (t, s[x0], s[x0])\n}}{STORE}",
        "input a[4]\noutput o[32]\nsponge_init (SHA3_256)\n$absorb (a)\n"
        "<<sponge_init (SHA3_256)\n|>>absorb_value (1, 1)\nsqueeze (o)",
        f"{LOADED}$x0 = poly_sum (t)\n<<x0|x1>> = 1{STORE}",
    ],
    "unused_input": [
        *(
            "$input a[96]\noutput o[32]\nsponge_init (SHA3_256)\n"
            f"{repeat} in 0..<<64|96>> step 32 {{ absorb (a + x0, 32) }}\nsqueeze (o)"
            for repeat in ("for x0", "loop x0")
        ),
        "input a[4]\n$input b[2]\noutput o[4]\ncopy_bytes (o, a)<<|\ncopy_bytes (o, b)>>",
        "$input a[32]\noutput o[32]\nsponge_init (SHA3_256)\nabsorb (a, <<16|32>>)\nsqueeze (o)",
        '$input tag[16]\ndata right = hex("00112233445566778899aabbccddeeff")\noutcome bad no ""\n'
        f"check_bytes (tag, right<<, 8|>>)\n{REFUSE}",
        "$input a[4]\noutput o[4]\n<<store_value (a, 1)\n|>>copy_bytes (o, a)",
    ],
    "unused_outcome": [
        'input a[8]\n$outcome bad no ""\ncheck_value (a, 1)\nflag = collect_checks\n'
        "if (flag == 0) { <<nop|end (bad)>> }"
    ],
    "unreachable_code": [
        "<<end\n|>>$reg = 1",
        f"{VERIFIER}check_bytes (a, b)\nflag = collect_checks\nif (flag == 0) goto no\nreg = 1\n"
        "<<|end\n>>$no: end (bad)",
    ],
    "ignored_length": [
        "input m[16] variable\noutput o[32]\nsponge_init (SHA3_256)\n<<|x0 = length (m)\n>>"
        "$absorb (m<<|, x0>>)\nsqueeze (o)",
        "input m[16] stream\noutput o[32]\nsponge_init (SHA3_256)\n<<x0 = length (m)\n|>>more:\n"
        "<<|x0 = length (m)\n>>$absorb (m, x0)\nif (x0 == 16) {\nrefill (m)\ngoto more\n}\n"
        "squeeze (o)",
    ],
    "unread_stream": [
        "$input m[16] <<stream|variable>>\noutput o[32]\nsponge_init (SHA3_256)\nx0 = length (m)\n"
        "absorb (m, x0)\nsqueeze (o)"
    ],
    "wrong_domain": [
        f"{SEEDED}noise (t, 0)\nnoise (u, 1)\nntt (t, t, spare)\n<<|ntt (u, u, spare)\n>>"
        f"${name} (t, t, u){STORE}"
        for name in ("poly_add", "poly_mul")
    ]
    + [
        f"{SEEDED}noise (t, 0)\n<<|ntt (t, t, spare)\n>>sample (u, 13, test = REJECT)\n"
        f"$poly_mul (t, u, t){STORE}",
        f"{LOADED}ntt (t, t, u)\npoly_mul (t, t, t)\n<<|intt (t, t, u)\n>>$pack (t, o, 16)",
        f"{LOADED}ntt (t, t, u)\ninput <<g|g_hat>>[512]\nunpack (u, <<g|g_hat>>, 16)\n"
        f"$poly_mul (t, t, u)\nintt (t, t, u){STORE}",
        f"{LOADED}intt (t, t, u)\n$poly_mul_const (t, t, inverse(<<256|3>>)){STORE}",
        f"{LOADED}cyclic_dit (t, t, u, inverse = 1)\n<<|poly_mul_const (t, t, inverse(256))\n>>"
        "$pack (t, o, 16)",
        f"{LOADED}ntt (t, t, u)\n$<<ntt|intt>> (t, t, u){STORE}",
        f"{LOADED}ntt (t, t, u)\n<<|intt (t, t, u)\n>>$poly_round (t, t, 16){STORE}",
        f"{LOADED}ntt (u, t, pairs = 1)\n$<<intt (u, u, t)|intt (t, u, pairs = 1)>>\n"
        "pack (<<u|t>>, o, 16)",
        f"{PAIRS}$poly_mul (h, f, g<<|, pick = EVEN>>)\n"
        "<<|poly_twist (g[1], g[0])\npoly_mac (h, f, g[1], pick = ODD)\n>>intt (f, h, pairs = 1)\n"
        "pack (f, o, 12)",
        f"{PAIRS}poly_mul (h, f, g, pick = EVEN)\n<<|poly_twist (g[1], g[0])\n>>"
        "$poly_mac (h, f, g[<<0|1>>], pick = ODD)\nintt (f, h, pairs = 1)\npack (f, o, 12)",
        f"{PAIRS}poly_mul (h, f, g, pick = EVEN)\n"
        "<<|poly_twist (g[1], g[0])\npoly_mac (h, f, g[1], pick = ODD)\n>>$intt (f, h, pairs = 1)\n"
        "pack (f, o, 12)",
        f"{SAPPHIRE}$transform (mode = <<DIF|DIT>>_INTT, poly_dst = 0, poly_src = 8)",
        f"{SAPPHIRE}transform (mode = DIT_INTT, poly_dst = 0, poly_src = 8)\n"
        "<<|mult_psi_inv (poly = 0)\n>>$encode_print (poly = 0, encoding = BINARY_0RED)",
    ],
    "unreduced_operand": [
        f"{SEEDED}sponge_init (SHAKE128)\nabsorb (seed)\nsample (t, 13<<|, test = REJECT>>)\n"
        f"$ntt (t, t, u){STORE}"
    ],
    "lost_bits": [
        f"{SEEDED}noise (t, 0)\nsponge_init (SHAKE128)\n"
        "$absorb_poly (t, 3<<|, form = NEGATED, offset = 2>>)\nsqueeze (o)",
        f"{DECLARED}input i[512]\noutput o[128]\nunpack (t, i, 16)\npoly_round (t, t, <<32|16>>)\n"
        "$pack (t, o, 4)",
        f"{DECLARED}input i[512]\noutput o[128]\nunpack (t, i, 16)\npoly_round (t, t, <<4|16>>)\n"
        "$pack (t, o, 4)",
    ],
    "biased_sampler": [
        f"{SEEDED}sponge_init (SHAKE128)\nabsorb (seed)\nclear_poly (t)\n${sampler}{STORE}"
        for sampler in (
            "sample (t, <<12|13>>, test = REJECT)",
            "sample (t, 13, test = REJECT, bound = <<7682|7681>>)",
            "sample_sparse (t, 9, <<8|9>>)",
        )
    ],
    "repeated_stream": [
        f"{AT_SAMPLER}noise (t, 0)\nnoise (u, <<0|1>>)\npoly_add (t, t, u){STORE}",
        f"{AT_SAMPLER}x1 = 0\nloop x0 in 0..2 {{ noise (s[x0], <<x1|x0>>) }}\n"
        f"poly_move (t, s[1])\npoly_add (t, t, s[0]){STORE}",
        f"{SEEDED}for j in 0..2 {{\nsponge_init (SHAKE128)\nabsorb (seed)\n"
        "absorb_value (<<0|j>>, 1)\n"
        f"$sample (s[j], 13, test = REJECT)\n}}\npoly_move (t, s[1])\npoly_add (t, t, s[0]){STORE}",
    ],
    "empty_sponge": [
        f"{SAPPHIRE}$tri_sample_3 (prng = SHAKE-128, seed = <<r1|r0>>, rho = 1/2, poly = 1)",
        f"{SEEDED}noise (t, 0)\n<<sponge_init (SHAKE256)\n|>>$sample_binomial (u, 2)\n"
        f"poly_add (t, t, u){STORE}",
    ],
    "long_digest": [
        "input m[4]\noutput o[64]\nsponge_init (<<SHA3_256|SHA3_512>>)\nabsorb (m)\n$squeeze (o)"
    ],
    "twiddle_table": [
        f"{LOADED}twiddles w = powers(root(512), 256<<|, reversed = 1>>)\n"
        f"$ntt (t, t, u, table = w){STORE}"
    ],
    "cdt_table": [
        f"{DECLARED}data d = [0, 0<<|, 0, 0>>] + words([9, 99])\nsponge_init (SHAKE128)\n"
        "$sample_table (t, d + <<2|4>>, 2, 8)"
    ],
    "wrong_sharing": [
        f"{LOADED}masked_convert (t, t, BOOLEAN, ARITHMETIC)\n"
        f"$masked_convert (t, t, <<BOOLEAN|ARITHMETIC>>, PUBLIC){STORE}"
    ],
    "not_analysed": ["nop\n$<<word (0x01000000)|nop>>\nend"],
}
