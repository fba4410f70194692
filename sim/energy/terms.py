"""What the sky130 model counts of each instruction. Its energy is each count times a coefficient.

The counts follow the hardware: a term for each gated clock, one for each word that an instruction
moves, and terms that grow with the bits that switch. Data is taken to be uniformly random.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence

from kyanite.isa.model import Instruction
from kyanite.isa.rules import Ring, transform_stages
from kyanite.isa.tables import COEFFICIENT_BITS, INSTRUCTIONS, ConstOp
from kyanite.isa.timing import (
    CHUNK_BITS,
    ROUNDS,
    SpongeClock,
    handed_over,
    idle_rounds,
    idled,
    stream_work,
)
from kyanite.isa.transfers import Operands, Transfer, operand, transfer
from kyanite.sim.trace import TraceEvent

Terms = dict[str, float]

_LONGEST_PAUSE = 100  # The sponge has come to rest by then.
_RECIPROCAL_SCALE = 1 << 50
_MASKING = (ConstOp.AND, ConstOp.OR)  # These hold about half of the bits still.


def terms_of(trace: Iterable[TraceEvent], lanes: int) -> Iterator[Terms]:
    """The counts of each event of a whole run. Events that are alike share one dictionary.

    The rounds that the sponge runs in the background count towards the last that used it.
    """
    events = list(trace)
    ring: Ring | None = None
    sponge, pauses = SpongeClock(), _sponge_pauses(events)
    known: dict[object, tuple[Terms, SpongeClock]] = {}
    prefix, control = {"control.prefix": 1.0}, {"control.instruction": 1.0}
    for index, event in enumerate(events):
        if event.unit == "control" or event.operands is None:
            yield prefix if event.name == "prefix" else control
            continue
        operands, instruction = event.operands, INSTRUCTIONS[event.name]
        if "ring" in instruction.sets:
            ring = Ring(operand(operands, "lg_n"), operand(operands, "q"), bool(operands["packed"]))
        pause = pauses.get(index)
        # The simulator gives equal instructions the same mapping, and the trace keeps it alive.
        key = (id(operands), ring, pause and sponge, pause, event.candidates)
        if key not in known:
            if event.unit == "stream":
                known[key] = _stream(event, ring, lanes, sponge if pause else SpongeClock(), pause)
            else:
                assert ring is not None
                known[key] = _arithmetic(instruction, event, ring, lanes), sponge
        terms, after = known[key]
        sponge = after if pause else sponge
        yield terms


def _sponge_pauses(events: Sequence[TraceEvent]) -> dict[int, int]:
    """For each event that uses the sponge, the cycles from its last to the issue of the next."""
    users = [
        index
        for index, event in enumerate(events)
        if event.unit == "stream" and INSTRUCTIONS[event.name].sponge != "none"
    ]
    stops = [*(events[index].start for index in users[1:]), *(each.end for each in events[-1:])]
    return {
        index: min(max(stop - events[index].end, 0) + 1, _LONGEST_PAUSE)
        for index, stop in zip(users, stops, strict=False)
    }


def _arithmetic(instruction: Instruction, event: TraceEvent, ring: Ring, lanes: int) -> Terms:
    name, operands, cycles = event.name, event.operands or {}, event.end - event.start
    bits = math.log2(ring.q)
    terms = {"arithmetic.start": 1, "arithmetic.start_bit": bits, "lanes.cycle": cycles}
    multiplies = "ntt" in instruction.gates
    if multiplies:
        terms["multipliers.packed_cycle" if ring.packed else "multipliers.cycle"] = cycles
    if not instruction.slots:
        return terms | {f"{name}.start": 1, f"{name}.start_bit": bits}
    words = operand(operands, "count", ring.n) / (lanes << ring.packed)
    words *= operand(operands, "terms", 1)
    if instruction.is_transform:
        stages, unread = transform_stages(operands, ring), handed_over(round(words / 2))
        words *= stages / 2
        # Steps that hand over are not read back, and all but those of two stages are not written.
        stored = 4 * words - 2 * unread * (2 * stages - 4)
        terms |= {
            "transform.access": stored,
            "transform.access_bit": stored * (bits + ring.packed * bits),
        }
    kind = "poly_const_logic" if name == "poly_const" and operands["op"] in _MASKING else name
    if instruction.rows:  # It writes one word for all its terms.
        terms["row.written_bit"] = words / operand(operands, "terms") * (bits + ring.packed * bits)
    if instruction.result and multiplies:  # It ends by adding up the lanes' sums.
        terms |= {"reducer.start": 1, "reducer.bit_squared": bits**2}
    tag = _tag(ring)
    terms |= {f"{kind}.{tag}word": words, f"{kind}.{tag}bit": words * bits}
    if multiplies:
        if not _has_constant_factor(instruction):
            terms[f"{kind}.{tag}bit_squared"] = words * bits**2
        each_word = _multiplier(instruction, operands, ring.q)
        terms |= {term.replace(".", f".{tag}"): words * each for term, each in each_word.items()}
    return terms


def _tag(ring: Ring | None) -> str:
    """A packed word has prices of its own."""
    return "packed_" if ring and ring.packed else ""


def _has_constant_factor(instruction: Instruction) -> bool:
    """An instruction that names no factor and has no twiddles multiplies by 1."""
    if instruction.factor is None:
        return instruction.twiddles is None
    return instruction.by_name[instruction.factor].kind != "slot"


def _multiplier(instruction: Instruction, operands: Operands, q: int) -> Terms:
    """Each of a lane's three multiplications switches a row of adders for each set bit."""
    bits = factor_bits = math.log2(q)
    name, reduces = instruction.name, instruction.family != "bits"
    terms = {}
    if _has_constant_factor(instruction):
        factor = operand(operands, instruction.factor, 1) if instruction.factor else 1
        if reduces:
            factor &= (1 << q.bit_length()) - 1
        factor_bits = math.log2(factor or 1)
        terms = {"multipliers.product": bits * factor.bit_count(), f"{name}.factor": factor_bits}
    if not reduces:
        return terms
    wide = q << COEFFICIENT_BITS - q.bit_length()
    reciprocal = (_RECIPROCAL_SCALE - 1) // wide
    # The estimate drops its low columns, so only the reciprocal's top bits meet a short quotient.
    used = reciprocal >> max(0, COEFFICIENT_BITS - 3 - round(factor_bits))
    return terms | {
        "multipliers.estimate": factor_bits * used.bit_count(),
        "multipliers.subtraction": factor_bits * wide.bit_count(),
    }


def _stream(
    event: TraceEvent, ring: Ring | None, lanes: int, sponge: SpongeClock, pause: int | None
) -> tuple[Terms, SpongeClock]:
    name, operands = event.name, event.operands or {}
    instruction = INSTRUCTIONS[name]
    cycles, after, rounds = stream_work(
        instruction, operands, ring, lanes, sponge, event.candidates
    )
    terms: Terms = {"stream.start": 1}
    hashes = operand(operands, "steps")
    cycles -= hashes * ROUNDS  # Only the sponge works in these.
    if pause:
        terms["sponge.round"] = rounds + idle_rounds(after, pause)
        after = idled(after, pause)
    if instruction.clears_sponge or instruction.sponge == "start":
        terms["sponge.clear"] = 1 + hashes
    if instruction.sponge == "start":
        return terms, after
    tag = _tag(ring) if instruction.slots else ""
    moved = transfer(instruction, operands, ring.n if ring else 0)
    fields = (event.candidates if moved.rejects else moved.fields) or 0
    terms |= {f"{name}.{tag}cycle": cycles, f"{name}.{tag}bit": fields * moved.width}
    if ring is not None and instruction.slots:
        terms |= {
            f"{name}.{tag}field": fields,
            f"{name}.{tag}value_bit": moved.count * _value_bits(operands, moved, ring.q),
        }
        if moved.source == "slot" and not moved.msb_first:  # The whole word passes in each cycle.
            passing = min(moved.width * (lanes << ring.packed), CHUNK_BITS)
            terms[f"{name}.{tag}passing_bit"] = cycles * passing
        if operand(operands, "form") and not moved.msb_first:  # A word of offsets in each cycle.
            terms[f"{name}.{tag}offset_cycle"] = cycles
        if moved.msb_first and moved.sink != "picker":  # one field a cycle, not a word of them
            terms[f"{name}.lone_field"] = fields
            terms[f"{name}.lone_bit"] = fields * moved.width
    return terms, after


def _value_bits(operands: Operands, moved: Transfer, q: int) -> float:
    """How many bits of a coefficient switch. Small values of both signs switch all of q's."""
    if operand(operands, "form") or "form" not in operands:
        return math.log2(q)
    return min(operand(operands, "bits") or moved.width, COEFFICIENT_BITS)
