"""Hands back the seed that key generation drew, and writes keys as PEM or DER."""

from collections.abc import Mapping
from typing import Literal, get_args

from kyanite.asm import Image
from kyanite.keys.algorithms import SEED, Algorithm, algorithm_of, seed_inputs
from kyanite.sim import InputError
from kyanite.sim.inputs import complete, randomness

KeyFormat = Literal["raw", "pem", "der"]


def draw_seed(
    image: Image, inputs: Mapping[str, bytes | int], repeatable: int | None = None
) -> tuple[dict[str, bytes | int], bytes | None]:
    """The raw `inputs` with the seed drawn as a run would draw it, and that seed, if it has one."""
    parts = seed_inputs(image)
    if not parts:
        return dict(inputs), None
    every = complete(image, inputs, randomness(repeatable))
    return dict(every), b"".join(every[name] for name in parts)


def check_key_format(image: Image, key_format: str) -> None:
    """Refuses, before the run, a format that this program's keys do not have."""
    if key_format not in get_args(KeyFormat):
        raise InputError(f"`key_format` must be raw, pem or der, not {key_format!r}")
    if key_format != "raw" and algorithm_of(image) is None:
        raise InputError(
            f"only the keys of ML-KEM and ML-DSA can be written as {key_format.upper()}, "
            f"and {image.name or 'this program'} has neither"
        )


def key_files(
    image: Image, outputs: Mapping[str, bytes], seed: bytes | None, key_format: KeyFormat
) -> dict[str, bytes]:
    """The file for each of the `outputs` that is a key. A private key holds `seed` too."""
    algorithm = algorithm_of(image)
    if algorithm is None or key_format == "raw":
        return {}
    if seed is not None and len(seed) != algorithm.seed_bytes:
        seed = None
    sizes = {name: algorithm.sizes[name] for name in (algorithm.public, algorithm.private)}
    return {
        name: _encoded(algorithm, name, value, seed, key_format)
        for name, value in outputs.items()
        if len(value) == (algorithm.seed_bytes if name == SEED else sizes.get(name))
    }


def _encoded(
    algorithm: Algorithm, name: str, value: bytes, seed: bytes | None, key_format: KeyFormat
) -> bytes:
    from asn1crypto import pem  # Raw keys need not pay for ASN.1.

    from kyanite.keys import asn1

    fields = {"algorithm": {"algorithm": algorithm.oid}}
    if name == algorithm.public:
        label, structure = "PUBLIC KEY", asn1.SubjectPublicKeyInfo({**fields, "key": value})
    else:
        if name == SEED:
            inner = asn1.PrivateKey("seed", value)
        elif seed is None:
            inner = asn1.PrivateKey("expanded", value)
        else:
            inner = asn1.PrivateKey("both", {"seed": seed, "expanded": value})
        label = "PRIVATE KEY"
        structure = asn1.OneAsymmetricKey({"version": 0, **fields, "key": inner.dump()})
    return bytes(pem.armor(label, structure.dump()) if key_format == "pem" else structure.dump())
