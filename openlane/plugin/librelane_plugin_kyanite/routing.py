"""Detailed routing that keeps a checkpoint after each iteration, and resumes from the latest.

Each call of the router is a pass, with a numbered folder under ROUTING_CHECKPOINTS. OpenROAD
writes `drt_iterN.odb` there after iteration N, and routing.tcl `routed.odb` when the pass ends.
Both appear under their names only when they are whole.
"""

import json
import re
from pathlib import Path
from typing import Any

from librelane.config import Variable
from librelane.logging import info
from librelane.state import State
from librelane.steps import OpenROAD, OutputProcessor, Step
from librelane.steps.common_variables import dpl_variables

SCRIPTS = Path(__file__).parent / "scripts"
_PASS = re.compile(r"Routing pass (\d+): (.*)")
_ITERATION = re.compile(r"Start (\d+)\w\w .*iteration")
_VIOLATIONS = re.compile(r"Number of violations = (\d+)")


def _checkpoints(folder: Path) -> list[Path]:
    """From the oldest to the latest."""

    def age(checkpoint: Path) -> tuple[int, float]:
        iteration = checkpoint.stem.removeprefix("drt_iter")
        return int(checkpoint.parent.name), float("inf" if iteration == "routed" else iteration)

    return sorted(folder.glob("*/*.odb"), key=age)


class _Progress(OutputProcessor[None]):
    """Shows and records each iteration's violations, and frees the disk of old checkpoints."""

    key = "progress"
    _entry: dict[str, Any]

    def process_line(self, line: str) -> bool:
        folder = Path(self.step.config["ROUTING_CHECKPOINTS"])
        if found := _PASS.match(line):
            self._entry = {"pass": int(found[1]), "cause": found[2]}
        elif found := _ITERATION.search(line):
            self._entry["iteration"] = int(found[1])
            for checkpoint in _checkpoints(folder)[:-1]:
                checkpoint.unlink()
        elif found := _VIOLATIONS.search(line):
            entry = self._entry | {"violations": int(found[1])}
            info(
                "Pass {pass} ({cause}), iteration {iteration}: {violations:,} violations".format(
                    **entry
                )
            )
            with (folder / "log.jsonl").open("a") as log:
                print(json.dumps(entry), file=log)
        return False

    def result(self) -> None:
        return None


@Step.factory.register()
class ResumableRouting(OpenROAD.DetailedRouting):
    """Routes every net, and repairs what the real wires then show."""

    id = "OpenROAD.DetailedRouting"
    config_vars = [  # noqa: RUF012
        *OpenROAD.DetailedRouting.config_vars,
        *dpl_variables,
        *(variable for variable in OpenROAD.RCX.config_vars if variable.name == "RCX_RULESETS"),
        Variable("ROUTING_CHECKPOINTS", str, "A folder that outlives an interrupted step."),
    ]
    output_processors = [_Progress, *OpenROAD.DetailedRouting.output_processors]  # noqa: RUF012

    def get_script_path(self) -> str:
        return str(SCRIPTS / "routing.tcl")

    def prepare_env(self, env: dict[str, Any], state: State) -> dict[str, Any]:
        env = super().prepare_env(env, state)
        checkpoints = _checkpoints(Path(self.config["ROUTING_CHECKPOINTS"]))
        start = checkpoints[-1] if checkpoints else env["CURRENT_ODB"]
        return env | {"CURRENT_ODB": str(start), "ROUTING_RESUMES": str(int(bool(checkpoints)))}
