"""One piece's folder of LibreLane steps: what has finished, and how to carry on from there."""

import argparse
import itertools
import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kyanite._base.errors import KyaniteError
from kyanite._base.files import write_file
from openlane.pieces import FOLDER, Piece

ROUTING = "OpenROAD.DetailedRouting"


@dataclass(frozen=True)
class Run:
    """A piece, and the folder in which it is laid out."""

    piece: Piece
    folder: Path

    @property
    def netlist(self) -> Path:
        """The synthesised netlist, which the first step reads."""
        return self.folder / "synthesis" / f"{self.piece.top}.v"

    @property
    def checkpoints(self) -> Path:
        """Where detailed routing keeps its latest iteration, and its log."""
        return self.folder / "routing"

    def finished_steps(self) -> list[Path]:
        """The folders of the steps that ran to their end, in order."""
        finished = []
        for folder in self._step_folders():
            if not _is_finished(folder):
                break
            finished.append(folder)
        return finished

    def state(self) -> dict[str, Any]:
        """LibreLane's files and metrics after the last finished step."""
        finished = self.finished_steps()
        if not finished:
            return {"metrics": {}}
        state: dict[str, Any] = json.loads((finished[-1] / "state_out.json").read_text())
        return state

    def folder_of(self, step: str) -> Path | None:
        """A step's folder, if it has finished."""
        return dict(zip(self.piece.steps, self.finished_steps(), strict=False)).get(step)

    def forget_from(self, index: int) -> None:
        """Discard this step and all later ones, finished or not."""
        if index <= self.piece.steps.index(ROUTING) and self.checkpoints.exists():
            shutil.rmtree(self.checkpoints)
        self._remove_step_folders(index)

    def advance(self, configuration: dict[str, Any], pdk_root: Path, last: str) -> None:
        """Run the steps that have not finished, up to and including `last`."""
        steps = self.piece.steps
        due = steps[len(self.finished_steps()) : steps.index(last) + 1]
        for differences, group in itertools.groupby(due, self.piece.step_settings.get):
            self._run(list(group), configuration | (differences or {}), pdk_root)

    def command(self, configuration: dict[str, Any], pdk_root: Path) -> list[str]:
        """Write the configuration, and give the command line on which LibreLane reads it."""
        (self.folder / "steps").mkdir(parents=True, exist_ok=True)
        whole = configuration | {"ROUTING_CHECKPOINTS": str(self.checkpoints)}
        write_file(self.folder / "config.json", json.dumps(whole, indent=2).encode())
        return [
            *("librelane", "--manual-pdk", "--pdk-root", str(pdk_root), "--pdk", "sky130A"),
            *("--condensed", "--show-progress-bar", "--design-dir", str(FOLDER)),
            *("--force-run-dir", str(self.folder / "steps"), str(self.folder / "config.json")),
        ]

    def _run(self, steps: list[str], configuration: dict[str, Any], pdk_root: Path) -> None:
        finished = self.finished_steps()
        self._remove_step_folders(len(finished))
        if finished:
            start = ["--with-initial-state", str(finished[-1] / "state_out.json")]
        else:
            start = ["--initial-state-element-override", f"nl={self.netlist}"]
        span = ["--from", steps[0], "--to", steps[-1]]
        command = self.command(configuration, pdk_root) + start + span
        if subprocess.run(command, env=environment(), check=False).returncode:
            stopped = steps[min(len(self.finished_steps()) - len(finished), len(steps) - 1)]
            raise KyaniteError(
                f"{self.piece.name}: LibreLane stopped in {stopped}. Its logs are in "
                f"{self.folder / 'steps'}; run the same command to try that step again."
            )

    def _remove_step_folders(self, first: int) -> None:
        for folder in self._step_folders()[first:]:
            shutil.rmtree(folder)

    def _step_folders(self) -> list[Path]:
        folders = (self.folder / "steps").glob("[0-9]*-*")
        return sorted(folders, key=lambda folder: int(folder.name.partition("-")[0]))


def add_folder_options(parser: argparse.ArgumentParser) -> None:
    for option, default, purpose in (
        ("--runs", FOLDER.parent / "build" / "layout", "for the working files"),
        ("--results", FOLDER / "results", "for the records"),
    ):
        parser.add_argument(option, type=Path, default=default, metavar="FOLDER", help=purpose)


def environment() -> dict[str, str]:
    """LibreLane's environment, in which it finds our steps."""
    paths = filter(None, [str(FOLDER / "plugin"), os.environ.get("PYTHONPATH")])
    return {**os.environ, "PYTHONPATH": os.pathsep.join(paths)}


def _is_finished(step: Path) -> bool:
    try:
        json.loads((step / "state_out.json").read_text())
    except (OSError, ValueError):  # absent, or cut short by an interruption
        return False
    return True
