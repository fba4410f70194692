"""Makes up the inputs that the caller left out, so that a profile needs no key files."""

from __future__ import annotations

from random import Random

from kyanite import sim
from kyanite.asm import Image
from kyanite.programs import Program, UnknownProgramError, find_program
from kyanite.programs.samples import earlier_outputs, inputs_from


def lacking(image: Image, given: sim.Inputs) -> list[str]:
    """The inputs that a run would refuse to go without."""
    required = (port.name for port in image.inputs if not port.random and not port.optional)
    return [name for name in required if name not in given]


def made_up(image: Image, given: sim.Inputs, random: Random) -> sim.Inputs:
    """`given`, with what a scheme's earlier operations give, and random bytes for the rest."""
    known = {name: value for name, value in given.items() if isinstance(value, bytes)}
    if program := _built_in(image):
        earlier = earlier_outputs(program, known, random)
        while lacking(image, known) and (outputs := next(earlier, None)) is not None:
            known |= outputs | known
    drawn = inputs_from(known, image, random)
    return {**given, **{name: drawn.get(name, b"") for name in lacking(image, given)}}


def _built_in(image: Image) -> Program | None:
    try:
        program = find_program(image.name)
    except UnknownProgramError:
        return None
    return program if program.name == image.name else None
