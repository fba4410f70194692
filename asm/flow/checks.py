"""Checks whose verdict is never collected, never heeded, or heeded the wrong way round."""

from kyanite.asm.diagnostics import WarningName
from kyanite.asm.program import Role
from kyanite.isa.tables import Condition

from .flags import overwritten_flags
from .graph import Step, in_order, search
from .program import Program
from .scalars import CHECKS, FLAG

_COLLECT = "put `flag = collect_checks` after it, and test `flag`"


def check_checks(program: Program) -> None:
    scalars = program.scalars
    checks = [step for step in program.steps if scalars.effects[step.op].checks]
    # `scatter` is mostly wanted for what it writes.
    checks = [step for step in checks if step.name != "scatter"]
    if not checks and "scatter" not in program.names:
        return
    successes = filter(program.succeeds, program.ends)
    left_over = {check for end in successes for check in scalars.writers(end, CHECKS)}
    for step in checks:
        if not scalars.readers(step, CHECKS):
            message = "this check is never collected, so its failure changes nothing"
            program.warn(WarningName.UNCOLLECTED_CHECK, step, message, _COLLECT)
        elif step in left_over and _may_succeed_uncollected(program, step):
            message = "on one path the program succeeds without collecting this check"
            program.warn(WarningName.UNCOLLECTED_CHECK, step, message, _COLLECT)
    for step in program.steps:
        if step.name == "collect_checks" and scalars.writers(step, CHECKS) != {None}:
            _check_verdict(program, step)


def _may_succeed_uncollected(program: Program, check: Step) -> bool:
    def onward(step: Step) -> list[Step]:
        later = [] if step.name == "collect_checks" else step.after
        return [each for each in later if program.constants.can_take(step, each)]

    return any(map(program.succeeds, search([check], onward)))


def _check_verdict(program: Program, collection: Step) -> None:
    scalars = program.scalars
    readers = [reader for reader, _ in scalars.readers(collection, FLAG)]
    for reader in readers:
        if reader.is_fork and reader.op.part.role is Role.WRITTEN:
            _check_direction(program, collection, reader)
    if any(_heeds(program, reader) for reader in readers):
        return
    if program.shows(collection, FLAG):
        return
    if not readers and _is_tested_too_late(program, collection):
        return  # the test has its own warning
    message = (
        "the verdict of the checks changes nothing before it is overwritten or the program ends"
    )
    fix = "test `flag` straight after this; one `collect_checks` covers every check before it"
    program.warn(WarningName.IGNORED_CHECK, collection, message, fix)


def _heeds(program: Program, reader: Step) -> bool:
    if register := program.scalars.register_written(reader):
        return bool(program.scalars.readers(reader, register)) or program.shows(reader, register)
    return not reader.is_fork or reader.after[0] is not reader.after[1]


def _is_tested_too_late(program: Program, collection: Step) -> bool:
    return any(
        collection in overwritten_flags(program, step)
        for step in program.steps
        if step.op.part.role is Role.WRITTEN
        and any(cell == FLAG for cell, _ in program.scalars.effects[step.op].reads)
    )


def _check_direction(program: Program, collection: Step, branch: Step) -> None:
    """Passing leads straight to a refusal, and failing does not."""
    condition = branch.op.operands["condition"]
    assert isinstance(condition, int)
    passed, failed = (branch.after[not condition & bit] for bit in (Condition.GT, Condition.EQ))
    checks = in_order(program.scalars.writers(collection, CHECKS))
    if any(check.name == "check_value" for check in checks):
        return  # this is how a value, such as all zeros, is ruled out
    if _refuses(program, passed) and not _refuses(program, failed):
        message = "this refuses when every check has passed, and goes on when one has failed"
        fix = "`collect_checks` gives 0 for a failure, so test `flag == 0`"
        program.warn(WarningName.INVERTED_CHECK, branch, message, fix)


def _refuses(program: Program, start: Step) -> bool:
    straight = search([start], lambda step: [] if step.is_fork else step.after)
    return any(step.name == "end" and not program.succeeds(step) for step in straight)
