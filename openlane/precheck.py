"""`make precheck`: ChipFoundry's checks of a submission, on the core's GDS."""

import argparse
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from kyanite._base.errors import KyaniteError
from openlane.pieces import load_piece
from openlane.reports import count_drc_errors
from openlane.results import sha256_of, write_record
from openlane.runs import Run, add_folder_options
from openlane.submission import write_submission
from openlane.technology import Technology

# The quick ones come first.
CHECKS = (
    "topcell_check",
    "gpio_defines",
    "illegal_cellname_check",
    "openram_sram_check",
    "rom_image_check",
    "spike_check",
    "klayout_zeroarea",
    "klayout_pin_label_purposes_overlapping_drawing",
    "klayout_met_min_ca_density",
    "klayout_offgrid",
    "klayout_feol",
    "xor",
    "lvs",
    "oeb",
    "klayout_beol",
)
NOT_RUN = {
    "magic_drc": "precheck makes it optional, and KLayout's checks hold the same GDS to its rules",
    "pdnmulti": "it is for GF180 alone",
    "metalcheck": "it is for Caravel Mini alone",
}
_PROGRAMS = ("cf-precheck", "klayout", "magic", "netgen", "cvc_rv", "ruby", "gawk", "iverilog")
_GOLDEN_WRAPPER = "gds/user_project_wrapper_empty.gds"
# Given the folder of LVS, the OEB check reads that netlist and need not extract the GDS again.
_SHARED_LOGS = {"oeb": "lvs"}


def failures(record: Mapping[str, Any]) -> list[str]:
    """The checks that have not run, or have failed on more than the macros' own cells."""

    def is_clear(check: Mapping[str, Any]) -> bool:
        only_in_macros = check.get("drc_errors") == 0 and check["drc_errors_in_macros"]
        return bool(check.get("passed") or only_in_macros)

    return [name for name in CHECKS if not is_clear(record["checks"].get(name, {}))]


def main(arguments: Sequence[str] | None = None) -> int:
    """0 if nothing of ours fails, 1 if something does, 2 if the checks could not run."""
    parser = argparse.ArgumentParser(prog="python -m openlane.precheck", description=__doc__)
    add_folder_options(parser)
    options = parser.parse_args(arguments)
    try:
        record = _precheck(Run(load_piece("core"), options.runs.resolve() / "core"))
        write_record(options.results / "precheck.json", record)
    except (KyaniteError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    failed = failures(record)
    print(f"failed: {', '.join(failed)}" if failed else "nothing fails outside the macros")
    return 1 if failed else 0


def _precheck(run: Run) -> dict[str, Any]:
    """Run each check that this GDS has not yet cleared, since together they take hours."""
    if absent := [program for program in _PROGRAMS if not shutil.which(program)]:
        raise KyaniteError(f"not on PATH: {', '.join(absent)}; see docs/shuttle.md")
    technology, caravel = Technology.from_environment(), _caravel_root()
    if not (gds := run.state().get("gds")):
        raise KyaniteError(f"there is no GDS in {run.folder}; run `make gds` first")
    submission, progress = run.folder / "submission", run.folder / "precheck" / "progress.json"
    submitted = write_submission(run, technology, submission)
    tool = subprocess.run(["cf-precheck", "--version"], capture_output=True, text=True, check=False)
    head = {
        "version": 1,
        "tool": tool.stdout.strip(),
        "gds_sha256": sha256_of(Path(gds)),
        "submitted_gds_sha256": sha256_of(submitted),
    }
    earlier = json.loads(progress.read_text()) if progress.exists() else {}
    checks = earlier["checks"] if head.items() <= earlier.items() else {}
    record = head | {"checks": checks, "not_run": NOT_RUN}
    for name in failures(record):
        command = ["cf-precheck", name, "-p", str(technology.pdk), "-c", str(caravel)]
        logs = progress.with_name(_SHARED_LOGS.get(name, name))
        if name not in _SHARED_LOGS:
            shutil.rmtree(logs, ignore_errors=True)
        checks[name] = _check(name, command, submission, logs, run.piece.top)
        write_record(progress, record)
    return record


def _check(name: str, command: list[str], submission: Path, logs: Path, top: str) -> dict[str, Any]:
    verdict = submission / ".cf" / "project.json"
    verdict.unlink(missing_ok=True)
    logs.parent.mkdir(exist_ok=True)  # cf-precheck leaves a parser's tables where it runs.
    subprocess.run([*command, "-i", str(submission), "-o", str(logs)], cwd=logs.parent, check=False)
    if not verdict.exists():
        raise KyaniteError(f"cf-precheck stopped in {name}; its logs are in {logs}")
    status = json.loads(verdict.read_text())["precheck"]["checks"][name]["status"]
    report = logs / "outputs" / "reports" / f"{name}_check.xml"
    counts = count_drc_errors(report, top) if report.exists() else {}
    return {"passed": status == "pass", **counts}


def _caravel_root() -> Path:
    remedy = (
        "clone https://github.com/efabless/caravel, run `make uncompress` in it, "
        "and set CARAVEL_ROOT to the clone"
    )
    if not os.environ.get("CARAVEL_ROOT"):
        raise KyaniteError(f"CARAVEL_ROOT is not set: {remedy}")
    root = Path(os.environ["CARAVEL_ROOT"]).expanduser().resolve()
    if not (root / _GOLDEN_WRAPPER).is_file():
        raise KyaniteError(f"missing {root / _GOLDEN_WRAPPER}: {remedy}")
    return root


if __name__ == "__main__":
    sys.exit(main())
