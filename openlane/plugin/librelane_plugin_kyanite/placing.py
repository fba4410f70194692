"""The steps before routing that LibreLane lacks."""

from decimal import Decimal
from pathlib import Path

from librelane.config import Variable
from librelane.steps import OpenROADStep, Step

HERE = Path(__file__).parent


@Step.factory.register()
class SouthPins(OpenROADStep):
    """Puts ports at given places on the south edge, with the shape of Caravel's pins."""

    id = "Kyanite.SouthPins"
    config_vars = [  # noqa: RUF012
        *OpenROADStep.config_vars,
        Variable("SOUTH_PINS", dict[str, Decimal], "The x of each pin.", default={}, units="µm"),
    ]

    def get_script_path(self) -> str:
        return str(HERE / "south_pins.tcl")
