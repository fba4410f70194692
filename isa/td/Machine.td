// Sizes, registers and traps.

def ISA_VERSION      : Constant<2,     "Raised whenever instructions are added; older images keep running.">;
def PROGRAM_WORDS    : Constant<2048,  "Words of instruction memory.">;
def DATA_BYTES       : Constant<16384, "Bytes of data memory.">;
def TWIDDLES         : Constant<2048,  "Entries of twiddle memory, 24 bits each.">;
def COEFFICIENTS     : Constant<8192,  "Entries of polynomial memory, 24 bits each.">;
def BANKS            : Constant<4,     "Banks of polynomial memory, of equal size.">;
def COEFFICIENT_BITS : Constant<24,    "Width of a coefficient and of a register.">;
def PACKED_BITS      : Constant<12,    "Width of a coefficient in a packed ring.">;
def PACKED_RUN       : Constant<32,    "In a packed ring, `first` and `count` are multiples of this.">;
def CALL_DEPTH       : Constant<4,     "Entries of the return stack.">;
def FEATURE_MASKING  : Constant<1,     "The bit of BUILD's FEATURES that marks the masked build.">;
def SEED_WORDS       : Constant<9,     "Words that seed the masked build's generator.">;

// `zero` ignores writes, c0 and c1 keep 16 bits, and `at` is the assembler's temporary.
def Register : Enum<["zero", "reg", "tmp", "c0", "c1", "at",
                     "x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7"]>;

// Where several causes hold, the lowest number is reported.
def TRAP_ILLEGAL  : Trap<1, "an unknown opcode, prefix or register, a field out of range, or a set bit outside every field">;
def TRAP_GATED    : Trap<2, "the instruction needs a unit that clock_config has gated">;
def TRAP_RING     : Trap<3, "an instruction of the arithmetic unit, or one that names a slot, ran before any set_ring, or in a packed ring that it cannot work in">;
def TRAP_OPERAND  : Trap<4, "a value too large for its prefix, a modulus below 2, or a count that the instruction does not allow">;
def TRAP_SLOT     : Trap<5, "a slot that does not exist, or a run of coefficients that leaves its bank">;
def TRAP_BANK     : Trap<6, "two slots share a bank whose ports cannot serve both">;
def TRAP_ADDRESS  : Trap<7, "bytes past the end of data memory, or a copy onto its own source">;
def TRAP_SPONGE   : Trap<8, "the sponge is closed, was fed after squeezing began, or is masked and read by an instruction that rejects">;
def TRAP_STACK    : Trap<9, "a call with the return stack full, or a return with it empty">;
def TRAP_WATCHDOG : Trap<10, "the program reached the cycle limit in the WATCHDOG register">;
def TRAP_ABORT    : Trap<11, "the host aborted the program">;
def TRAP_UNSEEDED : Trap<12, "the instruction draws masks, and the host has not seeded their generator">;
def TRAP_BUS      : Trap<13, "the bus answered a DMA transfer with an error">;
def TRAP_REACH    : Trap<14, "a DMA transfer lies outside its range or outside data memory, or the DMA or the sideload port is absent or closed">;
def TRAP_SHORT    : Trap<15, "a port's buffer ends before the bytes that the DMA must move">;
