"""ACVP's tests of SHA-3 and SHAKE, in whole bytes."""

import functools
from collections.abc import Iterator

from kyanite.vectors.acvp.fields import AcvpTest
from kyanite.vectors.cases import Case, Chain, Skip, Step, case_of
from kyanite.vectors.steps import checkpoint, hashing, hold_to_length, shake_chain, whole_bytes

ALGORITHMS = ("SHA3-224", "SHA3-256", "SHA3-384", "SHA3-512", "SHAKE-128", "SHAKE-256")

_NOT_RUN = {
    "mct": "Monte Carlo tests chain 100,000 messages; --monte-carlo runs them",
    "ldt": "large data tests hash gigabytes",
}


def steps(test: AcvpTest) -> list[Step]:
    if (kind := test.word("testType")) not in ("aft", "vot"):
        raise Skip(_NOT_RUN.get(kind, f"unknown type of test {kind[:40]}"))
    message, digest = _message(test), test.hex("md")
    if not _is_shake(test) and test.fields.get("outLen"):
        hold_to_length(digest, test.number("outLen"))
    return [
        hashing(test.scheme, message, digest, test.number("outLen") if _is_shake(test) else None)
    ]


def monte_carlo_cases(test: AcvpTest) -> Iterator[Case]:
    """One case for each checkpoint, which starts from the checkpoint before it."""
    results = test.members("resultsArray")

    def steps_to(index: int) -> list[Step]:
        seed, result = _message(test), results[index]
        digests = results[index - 1].hex("md") if index else seed, result.hex("md")
        if result.fields.get("outLen"):
            hold_to_length(digests[1], result.number("outLen"))
        return [checkpoint(test.scheme, _chain(test, seed), digests, is_first=not index)]

    for index, result in enumerate(results):
        yield case_of(result.name, functools.partial(steps_to, index), test.uncompared)


def _chain(test: AcvpTest, seed: bytes) -> Chain:
    if _is_shake(test):
        return shake_chain(test.number("minOutLen"), test.number("maxOutLen"))
    is_alternate = "mctVersion" in test.fields and test.word("mctVersion") == "alternate"
    return Chain(len(seed) if is_alternate else None)


def _message(test: AcvpTest) -> bytes:
    return whole_bytes(test.hex("msg"), test.number("len"))


def _is_shake(test: AcvpTest) -> bool:
    return test.word("algorithm").startswith("shake")
