"""The parameter sets that have standard key files, and which of them a program works with."""

from collections.abc import Mapping
from dataclasses import dataclass

from kyanite.asm import Image, PortKind

SEED = "seed"


@dataclass(frozen=True, eq=False)
class Algorithm:
    """One parameter set. `sizes` has the bytes of each port by which a program is recognised."""

    name: str
    oid: str
    public: str  # the names of the keys' ports
    private: str
    seed_bytes: int
    seed_operation: str
    sizes: Mapping[str, int]

    @property
    def scheme(self) -> str:
        return self.name.lower()


def _ml_kem(level: int, arc: int, **sizes: int) -> Algorithm:
    oid = f"2.16.840.1.101.3.4.4.{arc}"
    return Algorithm(f"ML-KEM-{level}", oid, "ek", "dk", 64, "decaps-seed", sizes)


def _ml_dsa(level: int, arc: int, **sizes: int) -> Algorithm:
    oid = f"2.16.840.1.101.3.4.3.{arc}"
    return Algorithm(f"ML-DSA-{level}", oid, "pk", "sk", 32, "sign-seed", sizes)


ALGORITHMS = (
    _ml_kem(512, 1, ek=800, dk=1632, c=768),
    _ml_kem(768, 2, ek=1184, dk=2400, c=1088),
    _ml_kem(1024, 3, ek=1568, dk=3168, c=1568),
    _ml_dsa(44, 17, pk=1312, sk=2560, signature=2420),
    _ml_dsa(65, 18, pk=1952, sk=4032, signature=3309),
    _ml_dsa(87, 19, pk=2592, sk=4896, signature=4627),
)


def algorithm_of(image: Image) -> Algorithm | None:
    """The set whose names and sizes the program's ports have, whoever wrote the program.

    Kyber's and Dilithium's keys have the same sizes as the standards', so the built-in programs
    of other schemes are told apart by name.
    """
    scheme, built_in, _ = image.name.partition("/")
    if built_in and all(scheme != each.scheme for each in ALGORITHMS):
        return None
    ports = {(port.name, port.size) for port in (*image.inputs, *image.outputs)}
    return next((each for each in ALGORITHMS if ports & each.sizes.items()), None)


def seed_inputs(image: Image) -> dict[str, int]:
    """The random inputs of key generation that make up its seed, in order, with their sizes."""
    drawn = {p.name: p.size for p in image.inputs if p.random and p.kind == PortKind.FIXED}
    if SEED in drawn:
        return {SEED: drawn[SEED]}
    has_its_own = any(port.name == SEED for port in image.inputs)
    if algorithm_of(image) and not has_its_own and drawn.get("d") == drawn.get("z") == 32:
        return {"d": 32, "z": 32}
    return {}
