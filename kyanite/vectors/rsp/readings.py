"""Settles what a file leaves unsaid, such as the order in which its program drew randomness."""

import functools
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from kyanite.vectors.cases import Case, Step, case_of
from kyanite.vectors.rsp.records import Record
from kyanite.vectors.verdicts import judge

_Reading = TypeVar("_Reading")

# More than one, so that a wrong first record fails alone.
_RECORDS_TRIED = 3


def cases(records: Sequence[Record], steps: Callable[[Record], list[Step]]) -> Iterator[Case]:
    for record in records:
        yield case_of(record.name, functools.partial(steps, record), record.uncompared)


def fitting(
    readings: Sequence[_Reading],
    records: Sequence[Record],
    steps: Callable[[_Reading, Record], list[Step]],
) -> _Reading:
    """The reading under which one of the first records is right, or else the first reading.

    It then holds for the whole file, so a file that mixes two of them cannot pass.
    """
    telling = [record for record in records if record.values.get("testpassed") != "false"]
    for record in telling[:_RECORDS_TRIED]:
        options = [case_of("", functools.partial(steps, each, record), list) for each in readings]
        if all(option == options[0] for option in options):
            continue
        for reading, option in zip(readings, options, strict=True):
            if judge(option).status == "passed":
                return reading
    return readings[0]
