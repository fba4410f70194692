"""The steps before routing that LibreLane lacks."""

from pathlib import Path

from librelane.config import Variable
from librelane.steps import OdbpyStep, OpenROAD, OpenROADStep, Step
from librelane.steps.openroad import ResizerStep

SCRIPTS = Path(__file__).parent / "scripts"


@Step.factory.register()
class GlobalPlacement(OpenROAD.GlobalPlacement):
    """Places the cells at one density, but for the areas that are to be sparse."""

    id = "OpenROAD.GlobalPlacement"
    config_vars = [  # noqa: RUF012
        *OpenROAD.GlobalPlacement.config_vars,
        Variable(
            "SPARSE_AREAS",
            list[tuple[int, int, int, int, int]],
            "Two corners in microns, and the percentage of the usual density that is wanted there.",
            default=[],
        ),
    ]

    def get_script_path(self) -> str:
        return str(SCRIPTS / "placement.tcl")


@Step.factory.register()
class BufferMacroPins(OpenROADStep):
    """Gives the macros' pins a buffer each."""

    id = "Kyanite.BufferMacroPins"

    def get_script_path(self) -> str:
        return str(SCRIPTS / "macro_buffers.tcl")


@Step.factory.register()
class StrengthenWeakGates(ResizerStep):
    """Enlarges or buffers the gates that cannot drive their nets."""

    id = "Kyanite.StrengthenWeakGates"

    def get_script_path(self) -> str:
        return str(SCRIPTS / "placed_slews.tcl")


@Step.factory.register()
class GlobalRouting(ResizerStep):
    """Routes globally, and repairs the slews and antennas that this shows."""

    id = "OpenROAD.GlobalRouting"

    def get_script_path(self) -> str:
        return str(SCRIPTS / "global_routing.tcl")


@Step.factory.register()
class DelayMacroResets(ResizerStep):
    """Meets the hold time of the macros' resets at every corner of RSZ_CORNERS."""

    id = "Kyanite.DelayMacroResets"

    def get_script_path(self) -> str:
        return str(SCRIPTS / "reset_delay.tcl")


@Step.factory.register()
class ClockTree(OdbpyStep):
    """Builds the clock tree. OpenROAD's own is slow, and skewed, across so many clock gates."""

    id = "OpenROAD.CTS"

    def get_script_path(self) -> str:
        return str(SCRIPTS / "clock_tree.py")

    def get_command(self) -> list[str]:
        return [*super().get_command(), "--port", self.config["CLOCK_PORT"]]
