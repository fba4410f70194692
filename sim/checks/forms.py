"""What is known of each polynomial: whether it is below q, and whether it is transformed.

Nothing is guessed. Bytes that are unpacked, and uniform samples, may stand for either domain.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from operator import itemgetter
from typing import NamedTuple

from kyanite.asm import SymbolKind, WarningName
from kyanite.isa.tables import COEFFICIENTS, PROGRAM_WORDS, ConstOp, Pick, Test
from kyanite.isa.tables import Form as FieldForm
from kyanite.sim.checks.accesses import Access
from kyanite.sim.checks.findings import Fault, Findings
from kyanite.sim.iss.plans import Plan
from kyanite.sim.iss.state import State

_CELL = 64  # the smallest slot
_LOOKS = 16  # How often a run looks at the values that one instruction reads, which takes time.


class Form(IntEnum):
    ANY = 0  # any 24 bits
    REDUCED = 1  # below q, as are the rest
    PLAIN = 2
    TRANSFORMED = 3
    PAIRS = 4


_FORMS = tuple(Form)
_CALLED = {
    Form.PLAIN: "not transformed",
    Form.TRANSFORMED: "transformed",
    Form.PAIRS: "transformed with `pairs`",
}


class Rule(NamedTuple):
    """What one kind of instruction asks of the forms of its sources, and what it makes of them."""

    makes: Form | None = None  # None keeps the domain of the sources
    refuses: tuple[Form, ...] = ()
    fix: str = ""
    reduced: tuple[str, ...] = ()  # operands that must be below q
    factor: str = ""  # the operand that may have no more bits than q
    mixes: bool = False  # its sources may be in different domains


_NEEDS_PLAIN = Rule(Form.REDUCED, (Form.TRANSFORMED, Form.PAIRS), "`intt` it first")
_PAIR_PRODUCT = "a product after `pairs` takes `pick = EVEN`, then `pick = ODD` with `poly_twist`"
_NOISE = ("binomial", "binomial_wide", "ternary", "table", "sparse", "shuffle")
_RULES = {
    **{f"sample_{name}": Rule(Form.PLAIN) for name in _NOISE},
    **dict.fromkeys(("poly_add", "poly_sub"), Rule(reduced=("a", "b"))),
    **dict.fromkeys(("poly_move", "poly_mul_const", "poly_check_equal"), Rule()),
    **dict.fromkeys(("poly_mul_table", "clear_poly", "sample_reduced"), Rule(Form.REDUCED)),
    "unpack": Rule(Form.REDUCED),  # Whether an input is in range is for `test = CHECK` to say.
    "poly_mac_const": Rule(reduced=("dst",)),
    "poly_dot": Rule(factor="b"),
    "poly_twist": Rule(Form.PAIRS, (Form.PLAIN, Form.TRANSFORMED), "`ntt` it with `pairs = 1`"),
    "poly_round": _NEEDS_PLAIN,
    "poly_round_with": _NEEDS_PLAIN._replace(mixes=True),
}
_ANYTHING = Rule(Form.ANY, mixes=True)


def _rule_of(plan: Plan, q: int) -> Rule:
    name, o = plan.instruction.name, plan.operands
    if name in _RULES:
        return _RULES[name]
    match name:
        case "ntt":
            makes, fix = Form.PAIRS if o.pairs else Form.TRANSFORMED, "`intt` is the way back"
            return Rule(makes, (Form.TRANSFORMED, Form.PAIRS), fix, reduced=("a",))
        case "intt":
            others = (Form.PLAIN, Form.TRANSFORMED if o.pairs else Form.PAIRS)
            return Rule(Form.PLAIN, others, "`intt` undoes an `ntt` of the same `pairs`", ("a",))
        case "cyclic_dif" | "cyclic_dit":
            return Rule(Form.PLAIN if o.inverse else Form.TRANSFORMED, reduced=("a",))
        case "poly_mul" | "poly_mac" | "poly_msc":
            refuses = (Form.PAIRS,) if o.pick == Pick.ALL else ()
            return Rule(None, refuses, _PAIR_PRODUCT, () if name == "poly_mul" else ("dst",), "b")
        case "poly_check" if o.bound:
            return _NEEDS_PLAIN._replace(reduced=("a",))
        case "poly_const" if o.op in (ConstOp.ADD, ConstOp.SUB, ConstOp.RSUB):
            return Rule(Form.ANY)  # With a constant of 0 or q, it is a way to reduce.
        case "poly_fill" if o.constant < q:
            return Rule(Form.REDUCED)
        case "sample" if o.test == Test.REJECT and (o.bound or q) <= q:
            return Rule(Form.REDUCED if o.form == FieldForm.PLAIN else Form.PLAIN)
    return _ANYTHING


class _Verdict(NamedTuple):
    form: Form
    fault: Fault | None
    doubtful: tuple[str, ...]  # the operands whose values have to be looked at


@cache
def _verdict(rule: Rule, operands: tuple[str, ...], ends: tuple[int, ...]) -> _Verdict:
    """`ends` has the forms of the first and last cell of each operand."""
    forms = {
        operand: _FORMS[first if first == last else min(first, last, Form.REDUCED)]
        for operand, first, last in zip(operands, ends[::2], ends[1::2], strict=True)
    }
    known = {operand: form for operand, form in forms.items() if form in _CALLED}
    fault, domains = None, set(known.values())
    if len(domains) > 1 and not rule.mixes:
        fault = Fault(WarningName.WRONG_DOMAIN, _said(known), "transform them alike")
    elif not domains.isdisjoint(rule.refuses):
        fault = Fault(WarningName.WRONG_DOMAIN, f"{_said(known)} here", rule.fix)
    doubtful = [each for each in (*rule.reduced, rule.factor) if forms.get(each) == Form.ANY]
    return _Verdict(Form.REDUCED if fault else _made(rule, forms, domains), fault, tuple(doubtful))


def _said(forms: dict[str, Form]) -> str:
    return " and ".join(f"`{operand}` is {_CALLED[form]}" for operand, form in forms.items())


def _made(rule: Rule, forms: dict[str, Form], domains: set[Form]) -> Form:
    if rule.makes is not None:
        return rule.makes
    if rule == _RULES["poly_move"] and Form.ANY in forms.values():
        return Form.ANY
    # Noise times something unknown may be a mask or a row of a matrix.
    if not domains or (rule.factor and domains == {Form.PLAIN}):
        return Form.REDUCED
    return min(domains)


@dataclass(slots=True)
class FormStep:
    """One instruction, ready for `Forms.follow`."""

    rule: Rule
    sources: list[Access]
    ends: Callable[[bytearray], tuple[int, ...]] | None  # if it has sources
    written: slice
    is_whole: bool  # A cell that is written in part may still hold anything.
    #: The last `ends` that were found without fault, the forms that they leave, and the doubts
    #: that they raise. They are nearly always the same the next time.
    known: tuple[tuple[int, ...] | None, bytearray, Sequence[Access]] = (None, bytearray(), ())


def form_step(plan: Plan, accesses: Sequence[Access]) -> FormStep | None:
    if plan.ring is None or not plan.instruction.slots:
        return None
    rule, sources, cells = _rule_of(plan, plan.ring.q), [], list[int]()
    written, is_whole = slice(0, 0), True
    for access in accesses[: len(plan.instruction.slots)]:
        first, last = access.start // _CELL, (access.stop - 1) // _CELL
        if access.reads and rule is not _ANYTHING and access.kind is SymbolKind.POLY:
            sources.append(access)
            cells += (first, last)
        if access.operand == "dst":
            written, is_whole = slice(first, last + 1), (access.start | access.stop) % _CELL == 0
    if not (cells or written.stop):
        return None
    return FormStep(rule, sources, itemgetter(*cells) if cells else None, written, is_whole)


class Forms:
    """The form of each cell of polynomial memory, in the ring that is in force."""

    def __init__(self, findings: Findings, masked: bool) -> None:
        self._findings, self._masked = findings, masked
        self._q = 0
        self._looks_left = bytearray([_LOOKS]) * PROGRAM_WORDS
        self._cells = bytearray(COEFFICIENTS // _CELL)

    def forget(self, start: int = 0, stop: int = COEFFICIENTS) -> None:
        first, end = start // _CELL, -(-stop // _CELL)
        self._cells[first:end] = bytes(end - first)

    def is_residue(self, index: int, q: int) -> bool:
        """Whether this coefficient came of arithmetic modulo q, and not of work on bits."""
        return q == self._q and self._cells[index // _CELL] != Form.ANY

    def follow(self, step: FormStep, m: State) -> None:
        if m.q != self._q:
            self._q = m.q
            self.forget()
        ends, left, doubtful = step.known
        if ends is None or (step.ends and ends != step.ends(self._cells)):
            left, doubtful = self._judge(step, m)
        if doubtful and self._looks_left[m.pc]:
            self._looks_left[m.pc] -= 1
            for access in doubtful:
                self._look_at(access, step.rule, m)
        self._cells[step.written] = left

    def _judge(self, step: FormStep, m: State) -> tuple[bytearray, Sequence[Access]]:
        ends = step.ends(self._cells) if step.ends else ()
        operands = tuple([each.operand for each in step.sources])
        form, fault, doubts = _verdict(step.rule, operands, ends)
        cells = step.written.stop - step.written.start
        left = bytearray([form if step.is_whole else Form.ANY]) * cells
        doubtful = []
        # Boolean shares may hold anything, and modulo a power of two the low bits are always right.
        if doubts and not self._masked and m.q.bit_count() > 1:
            doubtful = [each for each in step.sources if each.operand in doubts]
        if fault:
            self._findings.at_word(fault, m.pc)
        else:
            step.known = ends, left, doubtful
        return left, doubtful

    def _look_at(self, access: Access, rule: Rule, m: State) -> None:
        operand, values = access.operand, m.poly[access.start : access.stop]
        largest = int(values[values.argmax()])  # `max` takes longer
        limit = 1 << m.q.bit_length() if operand == rule.factor else m.q
        if largest >= limit:
            message = f"`{operand}` holds {largest}, but must be below {limit} when q = {m.q}"
            fix = "reduce it first, with `poly_mul_const` by 1, or sample with `test = REJECT`"
            self._findings.at_word(Fault(WarningName.UNREDUCED_OPERAND, message, fix), m.pc)
