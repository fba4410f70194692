"""`kyanite explore` and `kyanite primes`."""

import csv
import json
import re
from pathlib import Path

import pytest

from kyanite.analysis.explore import store

SMALL = ("explore", "--n", "64", "--k", "1", "--q", "769", "--eta1", "1", "--du", "9")
SPEC = """# Two rings (café)
format = 1
where = ["c_bytes < 200"]
k = 1
dv = "3-4"

[[parameters]]
n = 64
q = [769]

[[parameters]]
n = 128
q = 769
du = 9
"""
PROGRAM = """const BYTES = 4
assert BYTES != 1, "</script> one byte"
input count[1] integer
output zeros[BYTES]
x0 = value (count)
loop x1 in 0..x0 { nop }
"""


@pytest.fixture(autouse=True)
def own_cache(monkeypatch, tmp_path):
    monkeypatch.setattr(store, "cache_folder", lambda: tmp_path / "cache")


def test_json_has_a_row_for_each_point_and_lane_count(cli):
    rows = cli(*SMALL, "--dv", "3, 11", "--lanes", "2,8", "--json").json
    assert [(row["dv"], row["lanes"]) for row in rows] == [(3, 2), (3, 8), (11, 2), (11, 8)]
    assert list(rows[0]["cycles"]) == ["keygen", "encaps", "decaps"]
    assert rows[0]["failure_log2"] < 0 < rows[0]["security_bits"]
    assert rows[2]["failure_log2"] is None


def test_table_gives_reasons_and_calls_security_an_estimate(cli):
    finished = cli(*SMALL, "--dv", "4,11")
    assert finished.status == 0
    assert "n = 64, k = 1, q = 769" in finished.out
    assert "du and dv must be 1 to 10" in finished.out
    assert "the message has only 64 bits" in finished.out
    assert "Security is an estimate" in finished.out


def test_constraints_front_and_order_choose_the_rows(cli):
    def shown(*options):
        return [row["dv"] for row in cli(*SMALL, "--dv", "3-5", "--json", *options).json]

    assert shown("--where", "dv>3") == [4, 5]
    assert shown("--where", "dv>3", "--all") == [3, 4, 5]
    assert shown("--where", "dv>3", "--pareto", "--objectives", "c_bytes") == [4]
    assert shown("--sort", "failure_log2") == shown("--sort", "max:dv") == [5, 4, 3]
    nothing = cli(*SMALL, "--min-security", "180", "--json", "--csv", "none.csv")
    assert (nothing.status, nothing.json) == (1, [])
    assert Path("none.csv").read_text().startswith("point,n,k,q,")


def test_csv_and_plot_hold_the_rows(cli):
    rows = cli(*SMALL, "--dv", "4,11", "--csv", "a.csv", "--html", "a.html", "--json").json
    good, bad = csv.DictReader(Path("a.csv").read_text().splitlines())
    assert int(good["cycles"]) == sum(rows[0]["cycles"].values())
    assert int(good["cycles.decaps"]) == rows[0]["cycles"]["decaps"]
    assert (bad["cycles"], bad["reason"]) == ("", rows[1]["reason"])
    page = Path("a.html").read_text()
    table = json.loads(re.search(r'application/json">(.*?)</script>', page)[1])
    assert table["rows"][0][table["columns"].index("c_bytes")] == rows[0]["c_bytes"]
    assert not re.search(r"https?:|src=|href=", page)


def test_export_needs_one_point_and_spares_edits(cli):
    sweep = (*SMALL, "--dv", "4,5,11", "--export", "mine.kasm")
    assert cli(*sweep).refused("choose one with --pick")
    assert cli(*sweep, "--pick", "4").refused("no point 4")
    assert cli(*sweep, "--pick", "3").refused("cannot work")
    assert cli(*sweep, "--pick", "2").status == 0
    assert "const DV   = 5\n" in Path("mine.kasm").read_text()
    assert cli(*sweep, "--pick", "1").refused("exists already")


@pytest.mark.parametrize(
    "content",
    [
        SPEC.encode(),
        SPEC.replace("\n", "\r\n").encode("utf-8-sig"),
        SPEC.encode("utf-16"),
        SPEC.replace("\n", "\r").encode("latin-1"),
    ],
    ids=["plain", "windows", "utf-16", "latin-1"],
)
def test_file_is_read_and_options_override_it(cli, content):
    Path("sweep.toml").write_bytes(content)
    rows = cli("explore", "sweep.toml", "--dv", "3,4", "--q", "770", "--all", "--json").json
    points = [(row["n"], row["q"], row["du"], row["dv"]) for row in rows]
    assert points == [(64, 770, 10, 3), (64, 770, 10, 4), (128, 770, 9, 3), (128, 770, 9, 4)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("format = 2", "format is 2"),
        ("k = [2, 3", "sweep.toml: Unclosed array"),
        ("min_securty = 128", "did you mean `min_security`"),
        ("runs = true", "runs must be a whole number"),
        ("where = [5]", "where must be a list of strings"),
        ('format = "1"', "format must be a whole number"),
        ("kem = 1", "kem must be true or false"),
        ("k = [2.5]", "k takes whole numbers"),
        ("k = [[2]]", "k takes whole numbers"),
        ("k = {from = 2}", "k takes whole numbers"),
        ("parameters = [1]", "must be a table"),
        ("[parameters]\nlanes = 2", "above the first table"),
        ('program = "a.kasm"\ninputs.seed = "xyz"', "string of hex"),
    ],
)
def test_bad_file_is_refused(cli, text, cause):
    Path("sweep.toml").write_text(text)
    assert cli("explore", "sweep.toml").refused(cause)


def test_program_from_the_command_line_and_from_a_file(cli):
    Path("own").mkdir()
    Path("own/zeros.kasm").write_text(PROGRAM)
    Path("own/sweep.toml").write_text(
        'program = "zeros.kasm"\ninputs.count = 10\nparameters.BYTES = [1, 2]'
    )
    sweep = ("explore", "own/zeros.kasm", "-D", "BYTES=1,2", "--json")
    rows = cli(*sweep, "--in", "count=10", "--html", "a.html").json
    assert [row["output_bytes"] for row in rows] == [None, 2]
    assert "</script> one" not in Path("a.html").read_text()
    assert cli("explore", "own/sweep.toml", "--fresh", "--json").json == rows
    assert "`count` (1 bytes) is missing" in cli(*sweep).json[1]["reason"]
    assert cli("explore", "own/zeros.kasm", "-D", "BYTS=1").refused("did you mean `BYTES`")
    assert cli("explore", "own/zeros.kasm", "--k", "2").refused("-D NAME=LIST")
    assert cli(*sweep, "--csv", "own/zeros.kasm").refused("two purposes")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--k", "2,,3"), "k takes whole numbers"),
        (("--k", "2", "-D", "K=3"), "given twice"),
        (("--sort", "speed"), "no column `speed`"),
        (("--csv", "no/such.csv"), "folder that exists"),
        (("--pick", "1"), "--export"),
        (("missing.toml",), "cannot read"),
    ],
)
def test_bad_options_are_refused(cli, options, cause):
    assert cli("explore", *options).refused(cause)


def test_primes(cli):
    found = cli("primes", "--n", "256", "--bits", "13", "--json").json
    assert found == [{"q": 7681, "ntt": "full"}, {"q": 7937, "ntt": "short"}]
    assert cli("primes", "--n", "300", "--bits", "13").refused("power of two")


@pytest.mark.parametrize("name", ["=1+1", "+x", "-x", "@x", " =x", "\t=x", "\uff1dx"])
def test_text_in_the_csv_is_never_a_formula(cli, name):
    Path(f"{name}.kasm").write_text('const V = 0\nconst W = 1\nassert V > 0, "no"\nnop\n')
    cli("explore", f"./{name}.kasm", "-D", "V=-W,-2", "--csv", "a.csv")
    expression, number = csv.DictReader(Path("a.csv").read_text().splitlines())
    assert (expression["V"], number["V"]) == ("'-W", "-2")
    assert number["reason"] == f"'{name.expandtabs(4)}.kasm:3: no"


@pytest.mark.parametrize(
    "victim", ["main.kasm", "body.kasm", "sweep.toml", "cache/sweeps-1.sqlite"]
)
def test_nothing_that_a_stored_point_read_is_written_over(cli, victim):
    Path("main.kasm").write_text('const NAME = "body.kasm"\ninclude NAME\n')
    Path("body.kasm").write_text("nop\n")
    Path("sweep.toml").write_text('program = "main.kasm"')
    assert cli("explore", "sweep.toml").status == 0
    before = Path(victim).read_bytes()
    assert cli("explore", "sweep.toml", "--csv", victim).refused("would replace")
    assert Path(victim).read_bytes() == before


def test_results_and_csv_cannot_be_one_new_file(cli):
    assert cli(*SMALL, "--results", "a", "--csv", "a").refused("two purposes")


def test_empty_include_does_not_become_the_results(cli):
    Path("main.kasm").write_text('include "empty.kasm"\nnop\n')
    Path("empty.kasm").touch()
    assert cli("explore", "main.kasm", "--results", "empty.kasm").refused("would replace")
    assert Path("empty.kasm").read_bytes() == b""


def test_warnings_are_printed_listed_and_refused_if_strict(cli):
    for _ in ("measured", "stored"):
        finished = cli(*SMALL, "--dv", "3,4", "--json", "--csv", "a.csv")
        assert finished.err.count("blocks of 50") == 1
        assert [row["warnings"][0]["name"] for row in finished.json] == ["outside_model"] * 2
        assert Path("a.csv").read_text().count("blocks of 50") == 2
    assert "[outside_model]" in cli(*SMALL).out
    assert cli(*SMALL, "--strict").refused("blocks of 50")
    assert cli(*SMALL, "--k", "4", "--strict").status == 0
