"""Detailed routing that keeps a checkpoint after each iteration, and resumes from the latest.

Each call of the router is a pass, with a numbered folder under ROUTING_CHECKPOINTS. It may start
from `mended.odb` there. OpenROAD writes `drt_iterN.odb` after iteration N, and routing.tcl
`routed.odb` when the pass ends. Each appears under its name only when it is whole.
"""

import json
import re
from pathlib import Path
from typing import Any

from librelane.config import Variable
from librelane.logging import info
from librelane.state import State
from librelane.steps import MetricsUpdate, OpenROAD, OutputProcessor, Step, ViewsUpdate

SCRIPTS = Path(__file__).parent / "scripts"
_ITERATION = re.compile(r"Start (\d+)\w\w .*iteration")
_VIOLATIONS = re.compile(r"Number of violations = (\d+)")


def _checkpoints(folder: Path) -> list[Path]:
    """From the oldest to the latest."""

    def age(checkpoint: Path) -> tuple[int, float]:
        stage = checkpoint.stem.removeprefix("drt_iter")
        return int(checkpoint.parent.name), float(
            {"mended": "-1", "routed": "inf"}.get(stage, stage)
        )

    return sorted(folder.glob("*/*.odb"), key=age)


def _next_pass(folder: Path) -> tuple[int, str]:
    """Its number and its cause."""
    if not (checkpoints := _checkpoints(folder)):
        return 0, "started"
    latest = checkpoints[-1]
    number = int(latest.parent.name)
    return (number, "mended") if latest.stem == "mended" else (number + 1, "resumed")


class _Progress(OutputProcessor[None]):
    """Shows and records each iteration's violations, and frees the disk of old checkpoints."""

    key = "progress"

    def __init__(self, step: Step, report_dir: str, silent: bool) -> None:
        super().__init__(step, report_dir, silent)
        self._folder = Path(step.config["ROUTING_CHECKPOINTS"])
        self._entry: dict[str, Any] = dict(
            zip(("pass", "cause"), _next_pass(self._folder), strict=True)
        )

    def process_line(self, line: str) -> bool:
        if line.startswith("Faults:"):
            info(line.strip())
        elif found := _ITERATION.search(line):
            self._entry["iteration"] = int(found[1])
            for checkpoint in _checkpoints(self._folder)[:-1]:
                checkpoint.unlink()
        elif found := _VIOLATIONS.search(line):
            entry = self._entry | {"violations": int(found[1])}
            info(
                "Pass {pass} ({cause}), iteration {iteration}: {violations:,} violations".format(
                    **entry
                )
            )
            with (self._folder / "log.jsonl").open("a") as log:
                print(json.dumps(entry), file=log)
        return False

    def result(self) -> None:
        return None


@Step.factory.register()
class ResumableRouting(OpenROAD.DetailedRouting):
    """Routes every net, and mends what the real wires then show."""

    id = "OpenROAD.DetailedRouting"
    config_vars = [  # noqa: RUF012
        *OpenROAD.DetailedRouting.config_vars,
        *(variable for variable in OpenROAD.RCX.config_vars if variable.name == "RCX_RULESETS"),
        Variable("ROUTING_CHECKPOINTS", str, "A folder that outlives an interrupted step."),
    ]
    output_processors = [_Progress, *OpenROAD.DetailedRouting.output_processors]  # noqa: RUF012
    _script = "routing.tcl"

    def run(self, state_in: State, **kwargs: Any) -> tuple[ViewsUpdate, MetricsUpdate]:
        def run_script(script: str) -> tuple[ViewsUpdate, MetricsUpdate]:
            self._script = script
            for copy in Path(self.step_dir).glob("*.drc.xml"):
                copy.unlink()  # LibreLane would read it as a report.
            return OpenROAD.DetailedRouting.run(self, state_in, **kwargs)

        def is_routed() -> bool:
            return [each.stem for each in _checkpoints(self._folder)[-1:]] == ["routed"]

        for _ in range(self.config["DRT_ANTENNA_REPAIR_ITERS"]):
            updates = None if is_routed() else run_script("routing.tcl")
            run_script("faults.tcl")
            if is_routed():
                return updates or run_script("routing.tcl")
        return run_script("routing.tcl")

    def get_script_path(self) -> str:
        return str(SCRIPTS / self._script)

    def get_log_path(self) -> str:
        return str(Path(self.step_dir, f"{_next_pass(self._folder)[0]}-{self._script}.log"))

    def prepare_env(self, env: dict[str, Any], state: State) -> dict[str, Any]:
        env = super().prepare_env(env, state)
        start = [env["CURRENT_ODB"], *_checkpoints(self._folder)][-1]
        next_pass = self._folder / str(_next_pass(self._folder)[0])
        return env | {"CURRENT_ODB": str(start), "NEXT_PASS": str(next_pass)}

    @property
    def _folder(self) -> Path:
        return Path(self.config["ROUTING_CHECKPOINTS"])
