"""The tables of docs/performance.md. `python -m tests.programs.performance [rtl]` rewrites them.

Measuring them takes minutes, so cycles.json keeps the figures, and beside them those of the first
few inputs alone, which the tests measure again. With `masked` in place of a back end, only the
masked programs are measured.
"""

import dataclasses
import json
import sys
from pathlib import Path
from random import Random
from statistics import fmean

import kyanite
from kyanite.hw.builds import SYNTHESIS
from kyanite.peers import peer_figures
from kyanite.programs import find_scheme
from kyanite.programs.samples import MESSAGE_BYTES, inputs_from
from tests.programs.bounds import bounds_of
from tests.tables import row, with_tables

PAGE = Path(__file__).resolve().parents[2] / "docs/performance.md"
RECORD = Path(__file__).with_name("cycles.json")
LANES = (2, 4, 8)
_KEM = ("keygen", "encaps", "decaps")
_DSA = ("keygen", "sign", "verify")
_BUILDS = ("2 lanes", "**4 lanes**", "8 lanes")


@dataclasses.dataclass(frozen=True)
class Group:
    """Operations that are measured together, over `runs` inputs or, by the tests, `sampled`."""

    scheme: str
    operations: tuple[str, ...]
    lanes: tuple[int, ...] = LANES
    runs: int = 100
    sampled: int = 5

    def measure(self, runs, backend="iss"):
        programs = (f"{self.scheme}/{operation}" for operation in self.operations)
        measured = kyanite.benchmark(*programs, backend=backend, lanes=self.lanes, runs=runs)
        return {f"{each.program} {each.lanes}": figures_of(each) for each in measured}


STANDARDS = [
    *(Group(f"ml-kem-{size}", _KEM) for size in (512, 768, 1024)),
    *(Group(f"ml-dsa-{level}", _DSA) for level in (44, 65, 87)),
]
MASKED = [
    Group("ml-kem-768", ("keygen-masked", "decaps-masked", "encaps-masked"), (2, 4), sampled=1),
    Group("ml-dsa-65", ("sign-masked", "keygen-masked"), (2, 4), runs=25, sampled=1),
]
GROUPS = [
    *STANDARDS,
    Group("newhope-1024-cca", _KEM),
    Group("efrodokem-640", ("encaps",), runs=1, sampled=1),
    Group("ml-kem-768", ("decaps-seed", "check"), lanes=(4,)),
    Group("ml-dsa-65", ("sign-seed", "check"), lanes=(4,), runs=25, sampled=1),
    *MASKED,
]


def figures_of(measurement):
    named = dataclasses.asdict(measurement).items()
    return {name: value for name, value in named if name not in ("program", "lanes", "peers")}


def recorded(part):
    """The "whole" or the "sampled" figures, by program and lane count; or the "bounds"."""
    return json.loads(RECORD.read_text(encoding="utf-8"))[part]


def write_record(**parts):
    """One line for each measurement, so that a change reads well as a diff."""

    def lines(figures):
        return ",\n".join(f'  "{key}": {json.dumps(value)}' for key, value in figures.items())

    text = ",\n".join(f'"{part}": {{\n{lines(figures)}\n}}' for part, figures in parts.items())
    RECORD.write_text(f"{{\n{text}\n}}\n", encoding="utf-8")


def _cycle_row(title, program, builds, figure, details):
    published = [(peer.name, getattr(peer, figure)) for peer in peer_figures(program)]
    peers = "; ".join(f"{name} {cycles:,}" for name, cycles in published if cycles)
    return row(title, *(build.get(figure, "") for build in builds), *details, peers)


def cycle_rows():
    whole = recorded("whole")
    rows = [
        row("Program", *_BUILDS, "With bus", "Arithmetic", "Stream", "Busier unit", "Peers"),
        "|---|--:|--:|--:|--:|--:|--:|--:|---|",
    ]
    for program in dict.fromkeys(key.split()[0] for key in whole):
        builds = [whole.get(f"{program} {lanes}", {}) for lanes in LANES]
        default = whole[f"{program} 4"]
        shares = (f"{default[f'{unit}_share']:.0%}" for unit in ("arithmetic", "stream"))
        details = default["cycles_with_bus"], *shares, default["bound_cycles"]
        rows.append(_cycle_row(f"`{program}`", program, builds, "cycles", details))
        if default[figure := "first_attempt_cycles"]:
            rows.append(_cycle_row("... first attempt", program, builds, figure, [""] * 4))
    return rows


def measure_bounds(group):
    """Over the inputs of `kyanite bench`, at four lanes."""
    found = {}
    for number in range(group.runs):
        random = Random(f"0 {group.scheme} {number}")
        known = {"message": random.randbytes(MESSAGE_BYTES)}
        for program in list(find_scheme(group.scheme).programs.values())[: len(group.operations)]:
            image = kyanite.load(program.name)
            result = kyanite.run(image, inputs_from(known, image, random), trace=True, checks=False)
            found.setdefault(program.name, []).append((result.cycles, *bounds_of(result.trace, 4)))
            known |= result.outputs
    return {
        name: [round(fmean(x)) for x in zip(*runs, strict=True)] for name, runs in found.items()
    }


def bound_rows():
    rows = [
        row("Operation", "Cycles", "Keccak", "Multipliers", "Memory ports", "Cycles over bound")
    ]
    rows.append("|---|--:|--:|--:|--:|--:|")
    for program, (cycles, *bounds) in recorded("bounds").items():
        rows.append(row(f"`{program}`", cycles, *bounds, f"{cycles / max(bounds):.2f}"))
    return rows


def transform_rows(backend="iss"):
    rows = [row("Negacyclic NTT", *_BUILDS, "Sapphire"), "|---|--:|--:|--:|--:|"]
    for title, n, packed, sapphire in (
        ("n = 256", 256, 0, 1_289),
        ("n = 1024", 1024, 0, 6_155),
        ("ML-KEM's, packed", 256, 1, ""),
    ):
        image = kyanite.assemble_text(f"""
            config (n = {n}, q = {3329 if packed else 12289}, packed = {packed})
            poly f in bank 0
            poly spare in bank 1
            init (poly = f)
            ntt (dst = {"spare" if packed else "f"}, a = f, via = spare, pairs = {packed})
        """)
        runs = (kyanite.run(image, backend=backend, lanes=lanes, trace=True) for lanes in LANES)
        cycles = (e.end - e.start for run in runs for e in run.trace if e.name == "ntt")
        rows.append(row(title, *cycles, sapphire))
    return rows


def area_rows():
    """The table of synthesis results, as they were last recorded."""
    builds = [json.loads(SYNTHESIS.read_text())[f"lanes{lanes}"] for lanes in LANES]
    rows = [row("Module", *_BUILDS), "|---|--:|--:|--:|"]
    for module in builds[LANES.index(4)]["modules"]:
        areas = (build["modules"][module] for build in builds)
        rows.append(row(module, *(f"{n} x {a:.1f}" if n > 1 else f"{a:.1f}" for n, a in areas)))
    rows.append(row("**Logic, kGE**", *(f"{build['logic_kge']:.1f}" for build in builds)))
    paths = [build["longest_path_ns"] for build in builds]
    rows.append(row("**Longest path**", *(f"{ns:.2f} ns, {1000 / ns:.0f} MHz" for ns in paths)))
    return rows


def write_tables(backend="iss"):
    tables = cycle_rows(), bound_rows(), transform_rows(backend), area_rows()
    PAGE.write_text(with_tables(PAGE.read_text(encoding="utf-8"), tables), encoding="utf-8")


def measure_masked():
    whole, sampled = recorded("whole"), recorded("sampled")
    for group in MASKED:
        whole |= group.measure(group.runs)
        sampled |= group.measure(group.sampled)
    write_record(whole=whole, sampled=sampled, bounds=recorded("bounds"))
    write_tables()


def main(backend="iss"):
    if backend == "masked":
        measure_masked()
        return
    whole, sampled = {}, {}
    for group in GROUPS:
        whole |= group.measure(group.runs, backend)
        sampled |= group.measure(group.sampled, backend)
    bounds = {name: each for group in STANDARDS for name, each in measure_bounds(group).items()}
    write_record(whole=whole, sampled=sampled, bounds=bounds)
    write_tables(backend)


if __name__ == "__main__":
    main(*sys.argv[1:])
