"""A search finds what a grid finds, and runs little."""

from random import Random

import pytest

import kyanite
from kyanite import Sweep, explore
from kyanite.analysis.explore.columns import flattened, is_maximised
from kyanite.analysis.explore.exploring import exploration
from kyanite.analysis.explore.forecast import Forecast
from kyanite.analysis.explore.selection import parse_objective
from kyanite.analysis.explore.templates import TEMPLATES

pytestmark = pytest.mark.filterwarnings("ignore:.*outside_model")

KEMS = {"n": 64, "k": [2, 4], "q": [769, 1024], "du": [7, 9], "dv": [3, 11], "weight": [0, 8]}
SIGNATURES = {
    "n": 64,
    "k": 1,
    "l": [1, 2],
    "eta": 2,
    "tau": 20,
    "d": 11,
    "omega": [1, 10],
    "gamma1": "2^11,2^12,2^15",
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """Each point is measured once, for all the tests."""
    return tmp_path_factory.mktemp("search") / "results"


def searched(results=None, **settings):
    return exploration(Sweep(**settings), 1, None, results, False, None)


@pytest.mark.parametrize(
    ("template", "search", "where"),
    [
        ("kem", "wire_bytes", ["failure_log2 <= -40", "security_bits >= 30"]),
        ("kem", "security_bits", ["cycles <= 3500"]),
        ("kem", "cycles.decaps", ["security_bits >= 40"]),
        ("kem", "failure_log2", ["energy_nj.keygen <= 700", "k >= 2"]),
        ("kem", "c_bytes,max:failure_log2", ["failure_log2 <= -20"]),
        ("kem", "memory_bytes", ["lanes == 4", "du > 7"]),
        ("signature", "signature_bytes", ["cycles.sign <= 3000"]),
        ("signature", "cycles", ["attempts >= 2"]),
        ("signature", "attempts,signature_bytes", ["l == 2"]),
    ],
)
def test_search_finds_the_best_of_the_grid(template, search, where, results):
    sweep = {
        "parameters": KEMS if template == "kem" else SIGNATURES,
        "template": template,
        "where": where,
        "lanes": [2, 4],
        "runs": 1,
    }
    grid = explore(Sweep(**sweep), results=results)
    rows, tally = searched(results, **sweep, search=search.split(","))
    objectives = [parse_objective(x, TEMPLATES[template].shape.columns) for x in search.split(",")]

    def costs(row):
        return [objective.cost(flattened(row)) for objective in objectives]

    meeting = [row for row in grid if row["meets"]]
    assert 0 < len(meeting) < len(grid)
    assert (rows[0]["meets"], rows[0]["point"]) == (True, 1)
    assert costs(rows[0]) == min(map(costs, meeting))
    assert tally.run == len(rows) // 2 <= len(grid) // 4
    assert not tally.is_cut_short

    forecast = Forecast(TEMPLATES[template], ())
    for row in map(flattened, meeting):
        for column in row.keys() & {"cycles", "cycles.keygen", "energy_nj", "memory_bytes"}:
            assert forecast.floor(row, column) <= row[column]


def test_large_search_runs_few_points():
    space = {"k": "1-4", "q": "3329,7681,2^11,2^13", "eta1": "1-4", "du": "7-12", "dv": "2-6"}
    limits = {"min_security": 110, "max_failure": -128}
    rows, tally = searched(parameters=space | {"dt": "7-12"}, **limits, search="wire_bytes")
    assert (tally.candidates, tally.run) == (11520, 2)
    assert rows[0]["meets"]
    assert rows[0]["wire_bytes"] < 800 + 768  # ML-KEM-512 meets the limits too


def test_search_that_nothing_can_meet_runs_nothing():
    rows, tally = searched(template="signature", where="cycles.sign <= 9000", search="pk_bytes")
    assert (rows, tally.ruled_out) == ([], {"cycles.sign": 1})


def test_search_says_when_its_budget_ends_it():
    sweep = Sweep({"n": 64, "k": 1, "q": 769, "du": "7-10"}, search="cycles", budget=3)
    with pytest.warns(kyanite.KyaniteWarning, match="others might still do better"):
        assert len(explore(sweep)) == 3


RANGES = {
    "kem": {
        "n": [64, 256, 1024],
        "k": [1, 2, 3],
        "q": [3329, 12289, 1024, 8192],
        "eta1": [1, 2, 5],
        "eta2": [0, 1, 3],
        "du": range(6, 13),
        "dv": range(1, 9),
        "dt": range(6, 13),
        "secret": ["binomial", "ternary", "fixed"],
        "weight": [4, 20, 60],
        "error": ["binomial", "rounding"],
    },
    "signature": {"k": range(2, 9), "l": range(2, 9), "eta": range(1, 6), "d": range(8, 16)},
}


@pytest.mark.parametrize(("name", "count"), [("kem", 150), ("signature", 20)])
def test_no_hope_is_worse_than_its_estimate(name, count):
    template, random = TEMPLATES[name], Random(name)
    while count:
        drawn = {each: random.choice(values) for each, values in RANGES[name].items()}
        if not template.refusal(point := template.completed(template.defaults | drawn)):
            row, count = template.estimates(point), count - 1
            for column, hope in template.hopes.items():
                gain = hope(point) - row[column]
                assert gain >= 0 if is_maximised(column) else gain <= 0, (column, point)
