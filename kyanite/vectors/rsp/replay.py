"""Draws a record's random inputs as the program that wrote it did, from its 48-byte `seed`."""

from kyanite.programs import DeclarationError, Scheme
from kyanite.programs.declarations import RspMapping
from kyanite.vectors.cases import VectorError
from kyanite.vectors.drbg import SEED_BYTES, Drbg
from kyanite.vectors.rsp.records import Record
from kyanite.vectors.steps import Inputs, input_sizes

_DROPPED = "_"


class Replay:
    """Repeats the calls of `randombytes` that `mapping` lists, one operation after another."""

    def __init__(self, record: Record, scheme: Scheme, mapping: RspMapping) -> None:
        seed = record.hex("seed")
        if len(seed) != SEED_BYTES:
            raise VectorError(f"{record.name}: 'seed' has {len(seed)} bytes, not {SEED_BYTES}")
        self._drbg = Drbg(seed)
        self._scheme = scheme
        self._calls = mapping.calls

    def draw(self, operation: str) -> Inputs:
        program = self._scheme.programs[operation].name
        declared = input_sizes(program)
        drawn: dict[str, bytes] = {}
        for call in self._calls.get(operation, []):
            for draw in call:
                if draw.input not in declared and not (draw.input == _DROPPED and draw.size):
                    raise DeclarationError(f"{program} has no input '{draw.input}' to draw")
            sizes = [draw.size or declared[draw.input] for draw in call]
            stream = self._drbg.random_bytes(sum(sizes))
            for draw, size in zip(call, sizes, strict=True):
                drawn[draw.input] = drawn.get(draw.input, b"") + stream[:size]
                stream = stream[size:]
        return {name: value for name, value in drawn.items() if name != _DROPPED}


def has_generator_seed(record: Record) -> bool:
    return "seed" in record and len(record.hex("seed")) == SEED_BYTES
