"""CAVP's files for SHA-3 and SHAKE: ShortMsg, LongMsg, VariableOut and Monte."""

import functools
from collections.abc import Iterator

from kyanite.programs import Scheme
from kyanite.vectors.cases import Case, Chain, Step, case_of
from kyanite.vectors.rsp.readings import cases
from kyanite.vectors.rsp.records import LEAST_OUTPUT, MOST_OUTPUT, Record, RspFile
from kyanite.vectors.steps import (
    checkpoint,
    hashing,
    hold_to_length,
    input_sizes,
    shake_chain,
    whole_bytes,
)


def read(file: RspFile, scheme: Scheme) -> Iterator[Case]:
    is_shake = "digest_size" in input_sizes(scheme.programs["hash"].name)
    if not is_seed(file.records[0]):
        yield from cases(file.records, functools.partial(_steps, scheme.name, is_shake))
        return
    for before, record in zip(file.records, file.records[1:], strict=False):
        if not is_seed(record):
            steps = functools.partial(_checkpoint, scheme.name, is_shake, before, record)
            yield case_of(record.name, steps, record.uncompared)


def is_seed(record: Record) -> bool:
    """A Monte Carlo test begins with a lone value. Each record after it is a checkpoint."""
    return list(record.values) in (["seed"], ["msg"])


def _steps(scheme: str, is_shake: bool, record: Record) -> list[Step]:
    message, digest = record.hex("msg"), _digest(record)
    if (bits := _length(record, "len", "input length")) is not None:
        message = whole_bytes(message, bits)
    bits = _length(record, "outputlen", "l")
    if bits is not None and not is_shake:
        hold_to_length(digest, bits)
    bits = 8 * len(digest) if bits is None else bits
    return [hashing(scheme, message, digest, bits if is_shake else None)]


def _checkpoint(scheme: str, is_shake: bool, before: Record, record: Record) -> list[Step]:
    chain = Chain()
    if is_shake:
        chain = shake_chain(record.number(LEAST_OUTPUT), record.number(MOST_OUTPUT))
    start = before.hex(*before.values) if is_seed(before) else _digest(before)
    digest = _digest(record)
    if (bits := _length(record, "outputlen", "l")) is not None:
        hold_to_length(digest, bits)
    return [checkpoint(scheme, chain, (start, digest), is_first=is_seed(before))]


def _digest(record: Record) -> bytes:
    return record.hex("output" if "output" in record else "md")


def _length(record: Record, *keys: str) -> int | None:
    given = (key for key in keys if key in record or key in record.settings)
    return next(map(record.number, given), None)
