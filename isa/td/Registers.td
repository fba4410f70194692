// What the host sees.

def Bus_notes : Notes<[{
The bus carries 32-bit words at byte addresses, whose low two bits are ignored. Every access completes.
The memories are open while the core is stopped (IDLE, DONE or TRAPPED). While it is PAUSED only the host
call's window is open, and the other bytes of a word that the window cuts read as zero. Registers ignore
the byte mask, and a write with no byte selected does nothing anywhere.
}]>;

def REGION_REGISTERS : Region<0x00000, 0x0100, "The registers below.">;
def REGION_PROGRAM   : Region<0x02000, 0x2000, "Instruction memory. Writes ignore the byte mask.">;
def REGION_DATA      : Region<0x04000, 0x4000, "Data memory, little-endian. Writes heed the byte mask.">;
def REGION_TWIDDLES  : Region<0x08000, 0x2000, "Twiddle memory, one entry in the low 24 bits of each word. Writes ignore the byte mask.">;
def REGION_POLY      : Region<0x10000, 0x8000, "Polynomial memory, one coefficient in the low 24 bits of each word. Writes ignore the byte mask.">;

def IDENTITY_VALUE : Constant<0x4b59414e, "What the IDENTITY register reads: KYAN in ASCII.">;

def RunState : Enum<["IDLE", "RUNNING", "PAUSED", "DONE", "TRAPPED", "ZEROIZING"]>;
def Command  : Enum<["NONE", "START", "RESUME", "ABORT", "ZEROIZE", "ZEROIZE_DATA", "ACKNOWLEDGE"]>;

def Shares   : Enum<["BOTH", "FIRST", "SECOND"]>;

def REG_IDENTITY : BusRegister<0x00, "r", "Always 0x4b59414e.">;
def REG_BUILD : BusRegister<0x04, "r", "What this core can run.", [
  Bits<"ISA_VERSION", 0,  8,  "The newest instruction set that it has.">,
  Bits<"LANES",       8,  8,  "2, 4 or 8.">,
  Bits<"FEATURES",    16, 16, "One bit for each optional extension: bit 0 is masking.">]>;
def REG_COMMAND : BusRegister<0x08, "w", [{
1 START runs from word 0, unless running, paused or zeroizing. 2 RESUME ends a host call. 3 ABORT stops a running or
paused program at once, with a trap. 4 ZEROIZE stops any program, clears every memory and every register that can hold
data, and ends in IDLE. 5 ZEROIZE_DATA does the same but keeps the instructions and twiddles. 6 ACKNOWLEDGE does nothing
more than every command does: it clears PENDING and DENIED. While zeroizing, only 4 and 6 have any effect.}]>;
def REG_STATUS : BusRegister<0x0c, "r", "Where the core stands.", [
  Bits<"STATE",   0,  3, "0 IDLE, 1 RUNNING, 2 PAUSED, 3 DONE, 4 TRAPPED, 5 ZEROIZING.">,
  Bits<"PENDING", 4,  1, "The core has paused, stopped or finished zeroizing since the last command.">,
  Bits<"DENIED",  5,  1, "An access since the last command was unmapped or not allowed; it read zero or wrote nothing.">,
  Bits<"CAUSE",   8,  4, "When TRAPPED, the cause.">,
  Bits<"EXIT",    16, 8, "When DONE, the status of `end`.">,
  Bits<"RESUMES", 24, 8, "Host calls that RESUME has ended since START, modulo 256.">]>;
def REG_INTERRUPT : BusRegister<0x10, "rw", "Interrupt control.", [
  Bits<"ENABLE", 0, 1, "The interrupt line shows PENDING.">]>;
def REG_CYCLES : BusRegister<0x14, "r", "Cycles spent running since START, modulo 2^32.">;
def REG_WATCHDOG : BusRegister<0x18, "rw", "Trap when CYCLES reaches this; 0, the reset value, means never.">;
def REG_PC : BusRegister<0x1c, "r", "When paused or stopped, the instruction that the core had reached; zero while running.">;
def REG_CALL : BusRegister<0x20, "r", "When PAUSED, the host call; otherwise this and the next two are zero.", [
  Bits<"NUMBER", 0,  12, "Its number.">,
  Bits<"SPACE",  12, 1,  "Where its window lies: 0 data memory, 1 polynomial memory.">]>;
def REG_WINDOW : BusRegister<0x24, "r", "The bytes or coefficients that the host call opens.", [
  Bits<"ADDRESS", 0,  14, "The first.">,
  Bits<"COUNT",   16, 15, "How many.">]>;
def REG_ARGUMENT : BusRegister<0x28, "r", "The host call's argument.">;
def REG_FLAGS : BusRegister<0x2c, "r", "When stopped, the program's flags.", [
  Bits<"FLAG",   0, 2, "`flag` + 1.">,
  Bits<"FAILED", 2, 1, "A check has failed and was not collected.">]>;
def REG_RESULT_ARITHMETIC : BusRegister<0x30, "r", "When stopped, the arithmetic unit's result register.">;
def REG_RESULT_STREAM : BusRegister<0x34, "r", "When stopped, the stream unit's result register.">;
def REG_MASKING : BusRegister<0x38, "rw", "Masked build only, and zero after zeroizing.", [
  Bits<"SHARES",     0, 2, "Which domain's data and polynomial memory the bus reaches: 0 writes both and reads the first, 1 the first, 2 the second, 3 neither.">,
  Bits<"ALLOW_ZERO", 2, 1, "Accept a seed of zeros, which makes every mask zero. For leakage tests only.">,
  Bits<"SEEDED",     3, 1, "Read only: the generator has its seed.">]>;
def REG_SEED : BusRegister<0x3c, "w", "Masked build only, while stopped. The last nine words written, which must be random and secret, seed the generator. Zeroizing erases them.">;
def REG_SCALARS : BusRegister<0x40, "r", "When stopped, the program's registers: one word each from here, in their order.">;
