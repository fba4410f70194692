# Generated from isa/td by `make generate`. Do not edit.
# fmt: off
# ruff: noqa
"""The constants, choices, prefixes and instructions of the ISA."""

from enum import IntEnum

from kyanite.isa.model import Instruction, Operand, Prefix

BANKS = 4
CALL_DEPTH = 4
CALL_PORTS = 16
COEFFICIENTS = 8192
COEFFICIENT_BITS = 24
DATA_BYTES = 16384
DMA_PAGE_BYTES = 1024
FEATURE_MASKING = 1
IDENTITY_VALUE = 1264140622
ISA_VERSION = 2
LOCK_VALUE = 4997963
PACKED_BITS = 12
PACKED_RUN = 32
PROGRAM_WORDS = 2048
SEED_WORDS = 9
TWIDDLES = 2048

class AluOp(IntEnum):
    ADD = 0
    SUB = 1
    AND = 2
    OR = 3
    XOR = 4
    LSHIFT = 5
    RSHIFT = 6

class BitOrder(IntEnum):
    LSB_FIRST = 0
    MSB_FIRST = 1

class Combine(IntEnum):
    ADD = 0
    SUB = 1
    NUDGE = 2

class Command(IntEnum):
    NONE = 0
    START = 1
    RESUME = 2
    ABORT = 3
    ZEROIZE = 4
    ZEROIZE_DATA = 5
    ACKNOWLEDGE = 6

class Condition(IntEnum):
    NEVER = 0
    LT = 1
    EQ = 2
    LE = 3
    GT = 4
    NE = 5
    GE = 6
    ALWAYS = 7

class ConstOp(IntEnum):
    ADD = 0
    SUB = 1
    RSUB = 2
    AND = 3
    OR = 4
    XOR = 5

class Errand(IntEnum):
    FETCH = 0
    DELIVER = 1
    RESULT = 2
    APPEND = 3
    WHOLE = 4
    REWIND = 5
    REFILL = 6
    SIDELOAD = 7

class Form(IntEnum):
    PLAIN = 0
    NEGATED = 1
    CENTRED = 2

class Function(IntEnum):
    SHAKE128 = 0
    SHAKE256 = 1
    SHA3_224 = 2
    SHA3_256 = 3
    SHA3_384 = 4
    SHA3_512 = 5

class Gate(IntEnum):
    UNGATE = 0
    GATE = 1

class LogicOp(IntEnum):
    AND = 0
    OR = 1
    XOR = 2

class Measure(IntEnum):
    MAX = 0
    ABS_SUM = 1

class Origin(IntEnum):
    ARITHMETIC = 0
    STREAM = 1
    FLAG = 2

class PackForm(IntEnum):
    PLAIN = 0
    NEGATED = 1

class Part(IntEnum):
    LOW = 0
    HIGH = 1

class Permutation(IntEnum):
    BIT_REVERSE = 0
    CYCLIC_SHIFT = 1
    NEGACYCLIC_SHIFT = 2

class Pick(IntEnum):
    ALL = 0
    EVEN = 1
    ODD = 2

class Register(IntEnum):
    zero = 0
    reg = 1
    tmp = 2
    c0 = 3
    c1 = 4
    at = 5
    x0 = 6
    x1 = 7
    x2 = 8
    x3 = 9
    x4 = 10
    x5 = 11
    x6 = 12
    x7 = 13

class RunState(IntEnum):
    IDLE = 0
    RUNNING = 1
    PAUSED = 2
    DONE = 3
    TRAPPED = 4
    ZEROIZING = 5

class ScalarOp(IntEnum):
    ADD = 0
    SUB = 1
    MUL = 2

class Shake(IntEnum):
    SHAKE128 = 0
    SHAKE256 = 1

class Shares(IntEnum):
    BOTH = 0
    FIRST = 1
    SECOND = 2

class Sharing(IntEnum):
    PUBLIC = 0
    BOOLEAN = 1
    ARITHMETIC = 2

class SignBit(IntEnum):
    TOP = 0
    BOTTOM = 1

class Space(IntEnum):
    DATA = 0
    POLY = 1

class Test(IntEnum):
    NONE = 0
    CHECK = 1
    REJECT = 2

class When(IntEnum):
    ALWAYS = 0
    FLAG_ZERO = 1

class Trap(IntEnum):
    ILLEGAL = 1
    GATED = 2
    RING = 3
    OPERAND = 4
    SLOT = 5
    BANK = 6
    ADDRESS = 7
    SPONGE = 8
    STACK = 9
    WATCHDOG = 10
    ABORT = 11
    UNSEEDED = 12
    BUS = 13
    REACH = 14
    SHORT = 15

TRAP_DESCRIPTIONS = {
    Trap.ILLEGAL: 'an unknown opcode, prefix or register, a field out of range, or a set bit outside every field',
    Trap.GATED: 'the instruction needs a unit that clock_config has gated',
    Trap.RING: 'an instruction of the arithmetic unit, or one that names a slot, ran before any set_ring, or in a packed ring that it cannot work in',
    Trap.OPERAND: 'a value too large for its prefix, a modulus below 2, or a count that the instruction does not allow',
    Trap.SLOT: 'a slot that does not exist, or a run of coefficients that leaves its bank',
    Trap.BANK: 'two slots share a bank whose ports cannot serve both',
    Trap.ADDRESS: 'bytes past the end of data memory, or a copy onto its own source',
    Trap.SPONGE: 'the sponge is closed, was fed after squeezing began, or is masked and read by an instruction that rejects',
    Trap.STACK: 'a call with the return stack full, or a return with it empty',
    Trap.WATCHDOG: 'the program reached the cycle limit in the WATCHDOG register',
    Trap.ABORT: 'the host aborted the program',
    Trap.UNSEEDED: 'the instruction draws masks, and the host has not seeded their generator',
    Trap.BUS: 'the bus answered a DMA transfer with an error',
    Trap.REACH: 'a DMA transfer lies outside its range or outside data memory, or the DMA or the sideload port is absent or closed',
    Trap.SHORT: "a port's buffer ends before the bytes that the DMA must move",
}

PREFIXES = {
    'dst': Prefix('dst', 0, 7, 1),
    'a': Prefix('a', 1, 7, 1),
    'b': Prefix('b', 2, 7, 1),
    'address': Prefix('address', 3, 14, 1),
    'count': Prefix('count', 4, 15, 1),
    'index': Prefix('index', 5, 11, 1),
    'constant': Prefix('constant', 6, 24, 1),
    'bound': Prefix('bound', 7, 26, 1),
    'extra': Prefix('extra', 8, 24, 1),
    'norm': Prefix('norm', 9, 24, 2),
    'modulo': Prefix('modulo', 10, 4, 2),
    'skip': Prefix('skip', 11, 3, 2),
}

WALK_LATENCIES = {'backward_stages': 8, 'converted': 22, 'forward_stages': 8, 'new_ring': 30, 'one_by_one': 9, 'one_step': 9, 'term_by_term': 9, 'word_by_word': 9}
WALK_REDUCTIONS = {'backward_stages': 2, 'converted': 2, 'forward_stages': 2, 'new_ring': 2, 'one_by_one': 2, 'one_step': 2, 'term_by_term': 2, 'word_by_word': 2}
SOURCE_STAGES = {'memory': 2, 'slot': 3, 'sponge': 1, 'value': 1}
SINK_TAILS = {'coefficient': 0, 'comparison': 1, 'memory': 0, 'nowhere': 0, 'picker': 1, 'result': 0, 'slot': 3, 'sponge': 0}

_A = Operand('a', 'slot', prefix=PREFIXES['a'], lsb=7, width=7, most=127, reads=True, shows='address')
_Acc = Operand('dst', 'slot', prefix=PREFIXES['dst'], width=7, most=127, reads=True, writes=True, shows='address')
_Addend = Operand('addend', 'number', prefix=PREFIXES['extra'], required=False, shows='nothing')
_Address = Operand('address', 'number', prefix=PREFIXES['address'], points='data', shows='address')
_AluChoice = Operand('op', 'choice', choices=AluOp, lsb=13, width=3, most=6)
_Argument = Operand('argument', 'number', prefix=PREFIXES['constant'], required=False, shows='nothing')
_B = Operand('b', 'slot', prefix=PREFIXES['b'], lsb=14, width=7, most=127, reads=True, shows='address')
_BitLimit = Operand('limit', 'number', prefix=PREFIXES['extra'], lowest=1, highest=32767)
_Blocks = Operand('blocks', 'number', lsb=11, width=4, most=15, required=False, since=2)
_Bound = Operand('bound', 'number', prefix=PREFIXES['bound'], shows='nothing')
_Bytes = Operand('count', 'number', prefix=PREFIXES['count'], width=15, most=32767)
_Capacity = Operand('capacity', 'number', prefix=PREFIXES['extra'])
_Carried = Operand('carried', 'number', lsb=15, width=6, most=63, lowest=8, highest=32, multiple=8)
_CombineChoice = Operand('op', 'choice', choices=Combine, lsb=21, width=2, most=2)
_Cond = Operand('condition', 'choice', choices=Condition, lsb=11, width=3, most=7, consults=(None, 'flag', 'flag', 'flag', 'flag', 'flag', 'flag', None))
_Const = Operand('constant', 'number', prefix=PREFIXES['constant'], shows='nothing')
_ConstChoice = Operand('op', 'choice', choices=ConstOp, lsb=21, width=3, most=5)
_Count = Operand('count', 'number', prefix=PREFIXES['count'])
_Dst = Operand('dst', 'slot', prefix=PREFIXES['dst'], width=7, most=127, writes=True, shows='address')
_Entries = Operand('entries', 'number', prefix=PREFIXES['extra'], lowest=1, highest=255)
_Eta = Operand('eta', 'number', lsb=7, width=4, least=1, most=8)
_Extendable = Operand('function', 'choice', choices=Shake, width=1, most=1)
_Factor = Operand('factor', 'number', prefix=PREFIXES['constant'], required=False, optional=True, shows='nothing')
_First = Operand('first', 'number', prefix=PREFIXES['index'], required=False, shows='address')
_From = Operand('origin', 'choice', choices=Origin, width=2, most=2, consults=('arithmetic', 'stream', 'flag'))
_FromBig = Operand('big_endian', 'number', lsb=15, width=1, most=1, required=False, since=2)
_Guard = Operand('when', 'choice', choices=When, lsb=15, width=1, most=1, required=False, consults=(None, 'flag'))
_Half = Operand('part', 'choice', choices=Part, lsb=21, width=1, most=1, required=False)
_Hash = Operand('function', 'choice', choices=Function, width=3, most=5)
_Head = Operand('head', 'number', lsb=3, width=7, most=127, highest=96, multiple=8)
_Held = Operand('from', 'choice', choices=Sharing, lsb=14, width=2, most=2)
_InSpace = Operand('space', 'choice', choices=Space, lsb=12, width=1, most=1, required=False)
_IndexBits = Operand('index_bits', 'number', lsb=19, width=4, most=11)
_IndexShift = Operand('index_shift', 'number', lsb=14, width=4, most=11, required=False)
_Inverse = Operand('inverse', 'number', lsb=21, width=1, most=1, required=False)
_KeccakGate = Operand('keccak', 'choice', choices=Gate, width=1, most=1)
_Keep = Operand('bits', 'number', lsb=13, width=6, most=32, required=False)
_Levels = Operand('levels', 'number', prefix=PREFIXES['constant'], shows='nothing')
_LgN = Operand('lg_n', 'number', width=4, least=6, most=11)
_Limit = Operand('limit', 'number', prefix=PREFIXES['extra'], required=False, optional=True, highest=32767)
_LoadBytes = Operand('count', 'number', width=2, least=1, most=3)
_LogicChoice = Operand('op', 'choice', choices=LogicOp, lsb=21, width=2, most=2)
_LowBits = Operand('low_bits', 'number', lsb=7, width=4, most=15)
_MaybeBound = Operand('bound', 'number', prefix=PREFIXES['bound'], required=False, optional=True, shows='nothing')
_Measured = Operand('op', 'choice', choices=Measure, lsb=21, width=1, most=1)
_Modulo = Operand('modulo', 'number', prefix=PREFIXES['modulo'], required=False, optional=True, shows='nothing', lowest=2, caps='width', cap=4)
_Modulus = Operand('q', 'number', prefix=PREFIXES['constant'], shows='nothing', lowest=2)
_Narrow = Operand('packed', 'number', lsb=4, width=1, most=1, required=False, caps='q', cap=4095, since=2)
_Nonce = Operand('value', 'number', prefix=PREFIXES['constant'], required=False, shows='nothing')
_NonceBytes = Operand('value_bytes', 'number', lsb=15, width=2, most=3, required=False)
_Norm = Operand('norm', 'number', prefix=PREFIXES['norm'], required=False, optional=True, shows='nothing')
_NttGate = Operand('ntt', 'choice', choices=Gate, lsb=1, width=1, most=1)
_Number = Operand('number', 'number', width=12, most=4095)
_Offset = Operand('offset', 'number', prefix=PREFIXES['constant'], required=False, shows='nothing')
_Order = Operand('order', 'choice', choices=BitOrder, lsb=19, width=1, most=1, required=False)
_Other = Operand('other', 'number', prefix=PREFIXES['extra'], shows='nothing')
_Packed = Operand('form', 'choice', choices=PackForm, lsb=20, width=1, most=1, required=False)
_Pad = Operand('pad', 'number', lsb=3, width=8, most=255, required=False)
_Pairs = Operand('pairs', 'number', lsb=21, width=1, most=1, required=False)
_Picked = Operand('pick', 'choice', choices=Pick, lsb=21, width=2, most=2, required=False)
_Positives = Operand('positives', 'number', prefix=PREFIXES['extra'], required=False, optional=True, shows='nothing')
_Rd = Operand('rd', 'register', choices=Register, lsb=20, width=4, most=13, writes=True)
_Reorder = Operand('order', 'choice', choices=Permutation, lsb=21, width=2, most=2)
_Rs = Operand('rs', 'register', choices=Register, lsb=16, width=4, most=13, reads=True)
_Run = Operand('count', 'number', prefix=PREFIXES['count'], required=False, optional=True)
_SamplerGate = Operand('sampler', 'choice', choices=Gate, lsb=2, width=1, most=1)
_ScalarChoice = Operand('op', 'choice', choices=ScalarOp, lsb=21, width=2, most=2)
_SeedBytes = Operand('count', 'number', prefix=PREFIXES['count'], lsb=3, width=8, most=255, lowest=1)
_Shift = Operand('shift', 'number', prefix=PREFIXES['b'], lsb=14, width=5, most=31, required=False, shows='nothing', highest=31)
_Sign = Operand('sign', 'choice', choices=SignBit, lsb=20, width=1, most=1, required=False)
_Signed = Operand('sign_bit', 'number', lsb=11, width=1, most=1, required=False)
_Skip = Operand('skip', 'number', prefix=PREFIXES['skip'], required=False)
_Source = Operand('source', 'number', prefix=PREFIXES['extra'], points='data', shows='address')
_Span = Operand('count', 'number', prefix=PREFIXES['count'], required=False, optional=True, lowest=16, multiple=16)
_Spoiled = Operand('a', 'slot', prefix=PREFIXES['a'], lsb=7, width=7, most=127, reads=True, writes=True, spoiled=True, shows='address')
_Src = Operand('src', 'slot', prefix=PREFIXES['dst'], width=7, most=127, reads=True, shows='address')
_Status = Operand('status', 'number', width=8, most=255, required=False)
_Steps = Operand('steps', 'number', prefix=PREFIXES['count'], highest=255)
_Table = Operand('table', 'number', prefix=PREFIXES['index'], required=False, points='twiddles', shows='address')
_Target = Operand('target', 'label', width=11, most=2047)
_Terms = Operand('terms', 'number', prefix=PREFIXES['count'], lowest=2, highest=32)
_Tested = Operand('test', 'choice', choices=Test, lsb=22, width=2, most=2, required=False)
_ToBig = Operand('big_endian', 'number', lsb=15, width=1, most=1, required=False, caps='count', cap=4, since=2)
_Unpacked = Operand('form', 'choice', choices=Form, lsb=20, width=2, most=2, required=False)
_Value = Operand('value', 'number', prefix=PREFIXES['constant'], width=13, most=8191, shows='nothing')
_Via = Operand('via', 'slot', prefix=PREFIXES['b'], lsb=14, width=7, most=127, writes=True, spoiled=True, shows='address')
_Wanted = Operand('to', 'choice', choices=Sharing, lsb=16, width=2, most=2)
_Weight = Operand('count', 'number', prefix=PREFIXES['count'], at_most_n=True)
_Width = Operand('width', 'number', lsb=7, width=6, least=1, most=32)
_Window = Operand('address', 'number', prefix=PREFIXES['address'], required=False, points='data', shows='address')
_WindowSize = Operand('count', 'number', prefix=PREFIXES['count'], required=False)
_Word = Operand('value', 'number', prefix=PREFIXES['constant'], shows='nothing')

INSTRUCTIONS = {
    'nop': Instruction('nop', 0x1, 'control', ()),
    'end': Instruction('end', 0x2, 'control', (_Status,), waits='both', flow='stop'),
    'host_call': Instruction('host_call', 0x3, 'control', (_Number, _InSpace, _Window, _WindowSize, _Argument,), count='count', waits='both', flow='pause'),
    'branch': Instruction('branch', 0x4, 'control', (_Cond, _Target,), flow='branch'),
    'call': Instruction('call', 0x5, 'control', (_Target,), flow='call'),
    'return': Instruction('return', 0x6, 'control', (), flow='return'),
    'alu': Instruction('alu', 0x7, 'control', (_AluChoice, _Rd, _Rs, _Value,)),
    'set_flag': Instruction('set_flag', 0x8, 'control', (_Rs, _Value,), sets=('flag',)),
    'read_result': Instruction('read_result', 0x9, 'control', (_Rd, _From,), waits='origin'),
    'collect_checks': Instruction('collect_checks', 0xa, 'control', (), uses=('checks',), sets=('flag', 'checks'), waits='both'),
    'clock_config': Instruction('clock_config', 0xb, 'control', (_KeccakGate, _NttGate, _SamplerGate,), sets=('gates',), waits='both'),
    'set_ring': Instruction('set_ring', 0x10, 'arithmetic', (_LgN, _Modulus, _Narrow,), sets=('ring',), walk='new_ring'),
    'poly_fill': Instruction('poly_fill', 0x11, 'arithmetic', (_Dst, _Const, _Span,), count=('otherwise', 'count', 'n'), family='fill', stores='constant', packs=True, walk='word_by_word'),
    'poly_move': Instruction('poly_move', 0x12, 'arithmetic', (_Dst, _A, _Span,), count=('otherwise', 'count', 'n'), family='copy', packs=True, walk='word_by_word'),
    'poly_logic': Instruction('poly_logic', 0x13, 'arithmetic', (_LogicChoice, _Dst, _A, _B, _Span,), count=('otherwise', 'count', 'n'), family='bits', packs=True, walk='word_by_word'),
    'poly_const': Instruction('poly_const', 0x14, 'arithmetic', (_ConstChoice, _Dst, _A, _Const, _Span,), count=('otherwise', 'count', 'n'), packs=True, walk='word_by_word'),
    'poly_add': Instruction('poly_add', 0x15, 'arithmetic', (_Dst, _A, _B, _MaybeBound, _Span,), checks=True, count=('otherwise', 'count', 'n'), family='sum', packs=True, walk='word_by_word'),
    'poly_sub': Instruction('poly_sub', 0x16, 'arithmetic', (_Dst, _A, _B, _MaybeBound, _Span,), checks=True, count=('otherwise', 'count', 'n'), family='sum', packs=True, walk='word_by_word'),
    'poly_check': Instruction('poly_check', 0x17, 'arithmetic', (_A, _Bound, _Span,), checks=True, count=('otherwise', 'count', 'n'), family='norm', packs=True, walk='word_by_word'),
    'poly_check_equal': Instruction('poly_check_equal', 0x18, 'arithmetic', (_A, _B, _Span,), checks=True, count=('otherwise', 'count', 'n'), family='comparison', packs=True, walk='word_by_word'),
    'poly_permute': Instruction('poly_permute', 0x19, 'arithmetic', (_Reorder, _Dst, _A,), walk='one_by_one'),
    'poly_measure': Instruction('poly_measure', 0x1a, 'arithmetic', (_Measured, _A, _Span,), result=True, count=('otherwise', 'count', 'n'), family='norm', walk='one_by_one'),
    'poly_mul': Instruction('poly_mul', 0x20, 'arithmetic', (_Dst, _A, _B, _Picked, _Span,), gates=('ntt',), count=('otherwise', 'count', 'n'), family='product', packs=True, walk='word_by_word', factor='b'),
    'poly_mac': Instruction('poly_mac', 0x21, 'arithmetic', (_Acc, _A, _B, _Picked, _Span,), gates=('ntt',), count=('otherwise', 'count', 'n'), family='product', packs=True, walk='word_by_word', factor='b'),
    'poly_msc': Instruction('poly_msc', 0x22, 'arithmetic', (_Acc, _A, _B, _Picked, _Span,), gates=('ntt',), count=('otherwise', 'count', 'n'), family='product', packs=True, walk='word_by_word', factor='b'),
    'poly_mul_const': Instruction('poly_mul_const', 0x23, 'arithmetic', (_Dst, _A, _Const, _Span,), gates=('ntt',), count=('otherwise', 'count', 'n'), family='scaling', packs=True, walk='word_by_word', factor='constant'),
    'poly_mac_const': Instruction('poly_mac_const', 0x24, 'arithmetic', (_Acc, _A, _Const, _Span,), gates=('ntt',), count=('otherwise', 'count', 'n'), family='scaling', packs=True, walk='word_by_word', factor='constant'),
    'poly_mul_table': Instruction('poly_mul_table', 0x25, 'arithmetic', (_Dst, _A, _Table, _IndexShift, _IndexBits,), gates=('ntt',), family='scaling', walk='word_by_word', twiddles=('lesser', ('power', 'index_bits'), ('over', 'n', ('power', 'index_shift')))),
    'poly_twist': Instruction('poly_twist', 0x26, 'arithmetic', (_Dst, _A, _Table,), gates=('ntt',), packs=True, walk='word_by_word', twiddles=('over', 'n', 2), roots=True),
    'poly_scale': Instruction('poly_scale', 0x27, 'arithmetic', (_Dst, _A, _Factor, _Addend, _Shift, _Span,), gates=('ntt',), count=('otherwise', 'count', 'n'), family='bits', packs=True, walk='word_by_word', factor='factor'),
    'poly_round': Instruction('poly_round', 0x28, 'arithmetic', (_Dst, _A, _Levels, _Span,), gates=('ntt',), count=('otherwise', 'count', 'n'), family='rounding', packs=True, walk='word_by_word', factor='levels'),
    'poly_round_with': Instruction('poly_round_with', 0x29, 'arithmetic', (_CombineChoice, _Dst, _A, _B, _Levels, _Span,), gates=('ntt',), count=('otherwise', 'count', 'n'), family='rounding', packs=True, walk='word_by_word', factor='levels'),
    'poly_sum': Instruction('poly_sum', 0x2a, 'arithmetic', (_A, _Span,), gates=('ntt',), result=True, count=('otherwise', 'count', 'n'), family='total', walk='word_by_word'),
    'poly_dot': Instruction('poly_dot', 0x2b, 'arithmetic', (_A, _B, _Span,), gates=('ntt',), result=True, count=('otherwise', 'count', 'n'), family='total', walk='word_by_word', factor='b'),
    'scalar_mod': Instruction('scalar_mod', 0x2c, 'arithmetic', (_ScalarChoice, _Const, _Other,), gates=('ntt',), result=True, walk='one_step'),
    'poly_mul_row': Instruction('poly_mul_row', 0x2d, 'arithmetic', (_Dst, _A, _B, _Terms, _Pairs,), gates=('ntt',), family='product', since=2, packs=True, slots_of_a=('over', 'terms', ('power', 'pairs')), slots_of_b='terms', walk='term_by_term', factor='b'),
    'poly_mac_row': Instruction('poly_mac_row', 0x2e, 'arithmetic', (_Acc, _A, _B, _Terms, _Pairs,), gates=('ntt',), family='product', since=2, packs=True, slots_of_a=('over', 'terms', ('power', 'pairs')), slots_of_b='terms', walk='term_by_term', factor='b'),
    'ntt': Instruction('ntt', 0x30, 'arithmetic', (_Dst, _Spoiled, _Via, _Pairs, _Table,), gates=('ntt',), packs=True, walk='forward_stages', twiddles=('over', 'n', ('power', 'pairs')), roots=True),
    'intt': Instruction('intt', 0x31, 'arithmetic', (_Dst, _Spoiled, _Via, _Pairs, _Table, _Norm,), gates=('ntt',), checks=True, packs=True, walk='backward_stages', twiddles=('over', 'n', ('power', 'pairs')), roots=True),
    'cyclic_dif': Instruction('cyclic_dif', 0x32, 'arithmetic', (_Dst, _Spoiled, _Via, _Inverse, _Table,), gates=('ntt',), walk='forward_stages', twiddles=('over', 'n', 2), roots=True, cyclic=True),
    'cyclic_dit': Instruction('cyclic_dit', 0x33, 'arithmetic', (_Dst, _Spoiled, _Via, _Inverse, _Table,), gates=('ntt',), walk='backward_stages', twiddles=('over', 'n', 2), roots=True, cyclic=True),
    'sponge_init': Instruction('sponge_init', 0x40, 'stream', (_Hash, _Pad, _Blocks,), gates=('keccak',), sponge='start'),
    'sponge_select': Instruction('sponge_select', 0x41, 'stream', (_Hash, _Pad,), gates=('keccak',), sponge='start', keeps_used=True),
    'absorb': Instruction('absorb', 0x42, 'stream', (_Address, _Bytes,), gates=('keccak',), sponge='absorb', count='count', source='memory', sink='sponge'),
    'absorb_value': Instruction('absorb_value', 0x43, 'stream', (_Word, _Bytes, _ToBig,), gates=('keccak',), sponge='absorb', count='count', source='value', sink='sponge'),
    'absorb_poly': Instruction('absorb_poly', 0x44, 'stream', (_Src, _Width, _Order, _Packed, _Offset, _First, _Run,), gates=('keccak',), sponge='absorb', count=('otherwise', 'count', 'n'), family='packing', packs=True, source='slot', sink='sponge', width='width'),
    'squeeze': Instruction('squeeze', 0x45, 'stream', (_Address, _Bytes,), gates=('keccak',), sponge='squeeze', count='count', source='sponge', sink='memory'),
    'squeeze_skip': Instruction('squeeze_skip', 0x46, 'stream', (_Bytes,), gates=('keccak',), sponge='squeeze', count='count', source='sponge', sink='nowhere'),
    'store_value': Instruction('store_value', 0x47, 'stream', (_Address, _Word, _Bytes, _ToBig,), count='count', family='fill', source='value', sink='memory'),
    'copy_bytes': Instruction('copy_bytes', 0x48, 'stream', (_Address, _Source, _Bytes, _Guard,), count='count', source='memory', sink='memory', copies=True),
    'pack': Instruction('pack', 0x49, 'stream', (_Src, _Address, _Width, _Order, _Packed, _Offset, _First, _Run,), count=('otherwise', 'count', 'n'), family='packing', packs=True, source='slot', sink='memory', width='width'),
    'write_coefficient': Instruction('write_coefficient', 0x4a, 'stream', (_Dst, _First, _Word,), count=1, stores='value', source='value', sink='coefficient', width=24),
    'read_coefficient': Instruction('read_coefficient', 0x4b, 'stream', (_Src, _First,), result=True, count=1, source='slot', sink='result', width=24),
    'load_value': Instruction('load_value', 0x4c, 'stream', (_Address, _LoadBytes, _FromBig,), result=True, count='count', source='memory', sink='result'),
    'check_bytes': Instruction('check_bytes', 0x4d, 'stream', (_Address, _Source, _Bytes,), checks=True, count='count', family='comparison', source='memory', sink='comparison'),
    'check_value': Instruction('check_value', 0x4e, 'stream', (_Address, _Word, _Bytes, _ToBig,), checks=True, count='count', source='value', sink='comparison'),
    'check_packed': Instruction('check_packed', 0x4f, 'stream', (_Src, _Address, _Width, _Order, _Packed, _Offset, _First, _Run,), checks=True, count=('otherwise', 'count', 'n'), family='packing', packs=True, source='slot', sink='comparison', width='width'),
    'clear_poly': Instruction('clear_poly', 0x50, 'stream', (_Dst, _First, _Run,), gates=('sampler',), count=('otherwise', 'count', 'n'), family='fill', packs=True, source='value', sink='slot', width=1),
    'unpack': Instruction('unpack', 0x51, 'stream', (_Dst, _Address, _Width, _Keep, _Order, _Unpacked, _Offset, _Tested, _MaybeBound, _Limit, _First, _Run, _Modulo, _Norm, _Skip,), gates=('sampler',), checks=True, result=True, count=('otherwise', 'count', 'n'), family='fields', stores='offset', packs=True, source='memory', sink='slot', width='width'),
    'scatter': Instruction('scatter', 0x52, 'stream', (_Acc, _Address, _Count, _Word,), gates=('sampler',), checks=True, count='count', stores='value', source='memory', sink='picker', whole_slot=True, steered_by='source'),
    'gather': Instruction('gather', 0x53, 'stream', (_Src, _Address, _Capacity,), gates=('sampler',), result=True, source='slot', sink='picker', width=24, table_bytes='capacity', writes_table=True),
    'sample': Instruction('sample', 0x54, 'stream', (_Dst, _Width, _Keep, _Order, _Unpacked, _Offset, _Tested, _MaybeBound, _Limit, _First, _Run, _Modulo,), gates=('keccak', 'sampler'), sponge='squeeze', checks=True, result=True, count=('otherwise', 'count', 'n'), family='fields', stores='offset', packs=True, source='sponge', sink='slot', width='width'),
    'sample_binomial': Instruction('sample_binomial', 0x55, 'stream', (_Dst, _Eta, _First, _Run,), gates=('keccak', 'sampler'), sponge='squeeze', count=('otherwise', 'count', 'n'), packs=True, source='sponge', sink='slot', width=('times', 'eta', 2), noise='eta'),
    'sample_binomial_wide': Instruction('sample_binomial_wide', 0x56, 'stream', (_Dst, _Width, _Keep, _Order, _First, _Run,), gates=('keccak', 'sampler'), sponge='squeeze', count=('otherwise', 'count', 'n'), packs=True, source='sponge', sink='picker', width='width', fields_each=2, noise=('kept', 'width', 'bits')),
    'sample_reduced': Instruction('sample_reduced', 0x57, 'stream', (_Dst, _Width, _Keep, _Order, _Bound, _First, _Run,), gates=('keccak', 'sampler'), sponge='squeeze', count=('otherwise', 'count', 'n'), family='uniform', packs=True, source='sponge', sink='picker', width='width', rejects=True, steps=3),
    'sample_ternary': Instruction('sample_ternary', 0x58, 'stream', (_Dst, _Width, _Keep, _Order, _First, _Run,), gates=('keccak', 'sampler'), sponge='squeeze', count=('otherwise', 'count', 'n'), packs=True, source='sponge', sink='picker', width='width', noise=1),
    'sample_table': Instruction('sample_table', 0x59, 'stream', (_Dst, _Address, _Entries, _Width, _Keep, _Order, _Sign, _First, _Run,), gates=('keccak', 'sampler'), sponge='squeeze', count=('otherwise', 'count', 'n'), packs=True, source='sponge', sink='picker', width='width', steps=('plus', 'entries', 3), table_bytes=('times', 'entries', 4), alignment=4, noise='entries'),
    'sample_sparse': Instruction('sample_sparse', 0x5a, 'stream', (_Acc, _Weight, _Width, _Order, _Positives,), gates=('keccak', 'sampler'), sponge='squeeze', count='count', source='sponge', sink='picker', width='width', rejects=True, steps=4, whole_slot=True, noise=1),
    'sample_shuffle': Instruction('sample_shuffle', 0x5b, 'stream', (_Acc, _Weight, _Address, _Width, _Keep, _Order,), gates=('keccak', 'sampler'), sponge='squeeze', count='count', source='sponge', sink='picker', width='width', rejects=True, steps=4, whole_slot=True, table_bytes=('over', 'count', 8), steered_by='source', noise=1),
    'sponge_seed': Instruction('sponge_seed', 0x5c, 'stream', (_Hash, _Address, _SeedBytes, _Nonce, _NonceBytes, _Blocks,), gates=('keccak',), sponge='absorb', count='count', since=2, source='memory', sink='sponge', opens=True),
    'masked_convert': Instruction('masked_convert', 0x60, 'arithmetic', (_Dst, _A, _Held, _Wanted, _Span,), feature='masking', draws=True, count=('otherwise', 'count', 'n'), walk='converted'),
    'masked_add_const': Instruction('masked_add_const', 0x61, 'arithmetic', (_Dst, _A, _Const, _Span,), feature='masking', draws=True, count=('otherwise', 'count', 'n'), family='boolean', walk='converted'),
    'masked_add': Instruction('masked_add', 0x62, 'arithmetic', (_Dst, _A, _B, _Span,), feature='masking', draws=True, count=('otherwise', 'count', 'n'), family='boolean', walk='converted'),
    'masked_and': Instruction('masked_and', 0x63, 'arithmetic', (_Dst, _A, _B, _Span,), feature='masking', draws=True, count=('otherwise', 'count', 'n'), family='boolean', walk='converted'),
    'masked_lift': Instruction('masked_lift', 0x64, 'arithmetic', (_Dst, _A, _Span,), feature='masking', count=('otherwise', 'count', 'n'), family='bits', walk='word_by_word'),
    'masked_sponge_init': Instruction('masked_sponge_init', 0x68, 'stream', (_Hash, _Pad, _Blocks,), gates=('keccak',), sponge='start', feature='masking', draws=True),
    'absorb_public': Instruction('absorb_public', 0x69, 'stream', (_Address, _Bytes,), gates=('keccak',), sponge='absorb', feature='masking', count='count', source='memory', sink='sponge'),
    'poly_min': Instruction('poly_min', 0x70, 'arithmetic', (_Dst, _A, _B, _Span,), count=('otherwise', 'count', 'n'), family='bits', since=2, packs=True, walk='word_by_word'),
    'poly_max': Instruction('poly_max', 0x71, 'arithmetic', (_Dst, _A, _B, _Span,), count=('otherwise', 'count', 'n'), family='bits', since=2, packs=True, walk='word_by_word'),
    'poly_dot_wide': Instruction('poly_dot_wide', 0x72, 'arithmetic', (_A, _B, _Addend, _Half, _Span,), gates=('ntt',), result=True, count=('otherwise', 'count', 'n'), family='bits', since=2, walk='word_by_word', factor='b'),
    'sponge_chain': Instruction('sponge_chain', 0x78, 'stream', (_Extendable, _Address, _Head, _Carried, _Steps, _Blocks,), gates=('keccak',), sponge='absorb', count=('plus', 'head', 'carried'), since=2, source='memory', sink='sponge', opens=True),
    'unpack_rice': Instruction('unpack_rice', 0x79, 'stream', (_Dst, _Address, _LowBits, _Signed, _Order, _Bound, _BitLimit, _First, _Run, _Skip,), gates=('sampler',), checks=True, result=True, count=('otherwise', 'count', 'n'), since=2, source='memory', sink='picker', width=1, rejects=True, code_head=('plus', 'low_bits', 'sign_bit')),
}
