"""Inputs on which a built-in program runs to its end: keys, ciphertexts and signatures that fit."""

from collections.abc import Iterator
from random import Random

from kyanite import sim
from kyanite.asm import Image, PortKind
from kyanite.programs.catalogue import find_scheme
from kyanite.programs.declarations import Program
from kyanite.programs.images import image_of
from kyanite.sim.inputs import Seed

MESSAGE_BYTES = 32


def sample_inputs(program: Program, seed: Seed | None = 0) -> dict[str, bytes | int]:
    """Runs the operations that come before this one in its scheme, on the simulator."""
    random = Random(f"{seed!s} {program.scheme}")
    known = {"message": random.randbytes(MESSAGE_BYTES)}
    for outputs in earlier_outputs(program, known, random):
        known |= outputs
    return inputs_from(known, image_of(program), random)


def earlier_outputs(
    program: Program, known: dict[str, bytes], random: Random
) -> Iterator[dict[str, bytes]]:
    """Runs each operation before `program` when it is asked for, on what is `known` by then."""
    for earlier in find_scheme(program.scheme).programs.values():
        if program.operation.startswith(earlier.operation):  # or it is a variant of this one
            return
        image = image_of(earlier)
        yield sim.run(image, inputs_from(known, image, random), checks=False).outputs


def inputs_from(known: dict[str, bytes], image: Image, random: Random) -> dict[str, bytes | int]:
    """Takes what earlier operations gave or were given, and makes up the rest."""
    inputs: dict[str, bytes | int] = {}
    for port in image.inputs:
        if port.random:
            inputs[port.name] = random.randbytes(port.size)
        elif port.name in known:
            inputs[port.name] = known[port.name]
        elif port.optional or port.kind == PortKind.VARIABLE:
            continue
        elif port.kind == PortKind.INTEGER:
            inputs[port.name] = MESSAGE_BYTES
        else:
            size = MESSAGE_BYTES if port.kind == PortKind.STREAM else port.size
            inputs[port.name] = known[port.name] = random.randbytes(size)
    # What key generation drew is the private key of the operations that take a seed.
    drawn = (inputs.get(name) for name in ("d", "z", "seed"))
    if seed := b"".join(part for part in drawn if isinstance(part, bytes)):
        known.setdefault("seed", seed)
    return inputs
