"""`make gds`: lays out the core, or a smaller piece, and carries on where a run was interrupted."""

import argparse
import json
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from kyanite._base.errors import KyaniteError
from kyanite._base.files import write_file
from kyanite._base.fingerprint import fingerprint
from kyanite._base.tools import find_tool
from openlane import results
from openlane.netlist import write_netlist
from openlane.pieces import DEFAULT_VERILOG, FOLDER, NAMES, Piece, load_piece
from openlane.runs import Run, add_folder_options
from openlane.technology import Technology, caravel_file
from openlane.verdict import shortfalls

_CARAVEL_PINS = "openlane/user_project_wrapper/fixed_dont_change/user_project_wrapper.def"
_PROGRAMS = ("librelane", "openroad", "sta", "klayout", "magic", "netgen")


def main(arguments: Sequence[str] | None = None) -> int:
    """0 if the piece closed, 1 if it misses a requirement, 2 if the flow could not run."""
    options = _parser().parse_args(arguments)
    try:
        piece = load_piece(options.piece, options.verilog)
        _check_options(piece, options)
        technology = _check_prerequisites(piece)
        run = Run(piece, options.runs.resolve() / piece.name)
        summary = _lay_out(run, technology, options)
    except (KyaniteError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("interrupted; the same command carries on from here", file=sys.stderr)
        return 130
    print(json.dumps(summary, indent=2))
    if gds := run.state().get("gds"):
        print(f"GDS: {gds}")
    missed = shortfalls(summary)
    print(f"{piece.name} has not closed: {'; '.join(missed)}" if missed else f"{piece.name} closed")
    return 1 if missed else 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m openlane.gds", description=__doc__)
    add = parser.add_argument
    add("piece", nargs="?", choices=NAMES, default="core")
    add("--to", metavar="STEP", help="stop after this step of flow.toml")
    add("--redo", metavar="STEP", help="run again from this step, with today's settings")
    add("--restart", action="store_true", help="discard the earlier run")
    add("--verilog", type=Path, default=DEFAULT_VERILOG, metavar="FOLDER", help="bsc's output")
    add_folder_options(parser)
    return parser


def _check_options(piece: Piece, options: argparse.Namespace) -> None:
    if not piece.design:
        raise KyaniteError(f"there is no Verilog in {options.verilog}")
    for step in (options.to, options.redo):
        if step is not None and step not in piece.steps:
            raise KyaniteError(f"there is no step {step}; the steps are {', '.join(piece.steps)}")


def _check_prerequisites(piece: Piece) -> Technology:
    """Name everything that is missing at once, before any work starts."""
    problems = []
    if absent := [program for program in _PROGRAMS if not shutil.which(program)]:
        problems.append(
            f"not on PATH: {', '.join(absent)}. Run this inside LibreLane 3's shell; "
            "see https://librelane.readthedocs.io"
        )
    try:
        find_tool("yosys")
    except KyaniteError as error:
        problems.append(str(error))
    try:
        _fixed_pins(piece)
    except KyaniteError as error:
        problems.append(str(error))
    try:
        technology = Technology.from_environment()
        problems += technology.missing(piece.macro_cells)
    except KyaniteError as error:
        problems.append(str(error))
    if problems:
        raise KyaniteError("\n  - ".join(["the layout cannot start:", *problems]))
    return technology


def _fixed_pins(piece: Piece) -> dict[str, str]:
    return {"FP_DEF_TEMPLATE": str(caravel_file(_CARAVEL_PINS))} if piece.wrapper else {}


def _lay_out(run: Run, technology: Technology, options: argparse.Namespace) -> dict[str, Any]:
    piece = run.piece
    if options.restart and run.folder.exists():
        shutil.rmtree(run.folder)
    merged = {cell: technology.macro_gds(cell) for cell in piece.macro_cells}
    outlined = [cell for cell, gds in merged.items() if gds is None]
    if outlined:
        print(f"warning: no GDS for {', '.join(outlined)}; drawing outlines and pins only")
    origin = _synthesise_once(run, technology)
    _check_settings(run, outlined, options.redo)
    origin |= {
        "macros_as_outlines_only": outlined,
        "macro_gds_sha256": {cell: results.sha256_of(gds) for cell, gds in merged.items() if gds},
    }
    staged = run.folder / "macros"
    views = {cell: technology.stage_macro(cell, staged) for cell in piece.macro_cells}
    print(f"{piece.name}: {len(run.finished_steps())} of {len(piece.steps)} steps done", flush=True)
    configuration = piece.configuration(views) | _fixed_pins(piece)
    try:
        run.advance(configuration, technology.pdk_root, options.to or piece.steps[-1])
    finally:
        summary = results.summarise(run, origin)
        if run.finished_steps():
            results.publish(run, summary, options.results)
    return summary


def _synthesise_once(run: Run, technology: Technology) -> dict[str, Any]:
    """Make the netlist unless it is there, and say what it came from."""
    record = run.netlist.with_name("origin.json")
    if not record.exists():
        print(f"{run.piece.name}: synthesising {run.piece.top}", flush=True)
        run.forget_from(0)
        macros = [technology.macro_liberty(cell) for cell in run.piece.macro_cells]
        kge = write_netlist(run.piece, technology.cell_liberty, macros, run.netlist)
        made = {**run.piece.hashes, "logic_kge": round(kge, 1)}
        write_file(record, json.dumps(made).encode())
    origin: dict[str, Any] = json.loads(record.read_text())
    if not run.piece.hashes.items() <= origin.items():
        raise KyaniteError(f"the run in {run.folder} is of other Verilog; --restart discards it")
    return origin


def _check_settings(run: Run, outlined: list[str], redo: str | None) -> None:
    """Refuse to mix steps that were made with different settings, unless told where to redo."""
    piece = run.piece
    if redo is not None:
        run.forget_from(piece.steps.index(redo))
    choices = (piece.steps, piece.macros, piece.settings, piece.step_settings, outlined)
    files = [
        (FOLDER / value.removeprefix("dir::")).read_bytes()
        for value in piece.settings.values()
        if isinstance(value, str) and value.startswith("dir::")
    ]
    digest = fingerprint(*choices, *files)
    record = run.folder / "settings.sha256"
    if redo is None and run.finished_steps() and record.read_text() != digest:
        raise KyaniteError(
            f"the settings or macros have changed since the run in {run.folder}; "
            "give --redo with the first step that they affect, or --restart"
        )
    write_file(record, digest.encode())


if __name__ == "__main__":
    sys.exit(main())
