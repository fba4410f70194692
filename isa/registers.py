# Generated from isa/td by `make generate`. Do not edit.
# fmt: off
# ruff: noqa
"""The bus: its regions, the offsets of its registers, and their fields."""

from kyanite.isa.model import Bits, Region

REGION_REGISTERS = Region(0x0, 0x100)
REGION_PROGRAM = Region(0x2000, 0x2000)
REGION_DATA = Region(0x4000, 0x4000)
REGION_TWIDDLES = Region(0x8000, 0x2000)
REGION_POLY = Region(0x10000, 0x8000)

REG_IDENTITY = 0x00

REG_BUILD = 0x04
BUILD_ISA_VERSION = Bits(0, 8)
BUILD_LANES = Bits(8, 8)
BUILD_FEATURES = Bits(16, 16)

REG_COMMAND = 0x08

REG_STATUS = 0x0c
STATUS_STATE = Bits(0, 3)
STATUS_PENDING = Bits(4, 1)
STATUS_DENIED = Bits(5, 1)
STATUS_CAUSE = Bits(8, 4)
STATUS_EXIT = Bits(16, 8)
STATUS_RESUMES = Bits(24, 8)

REG_INTERRUPT = 0x10
INTERRUPT_ENABLE = Bits(0, 1)

REG_CYCLES = 0x14

REG_WATCHDOG = 0x18

REG_PC = 0x1c

REG_CALL = 0x20
CALL_NUMBER = Bits(0, 12)
CALL_SPACE = Bits(12, 1)

REG_WINDOW = 0x24
WINDOW_ADDRESS = Bits(0, 14)
WINDOW_COUNT = Bits(16, 15)

REG_ARGUMENT = 0x28

REG_FLAGS = 0x2c
FLAGS_FLAG = Bits(0, 2)
FLAGS_FAILED = Bits(2, 1)

REG_RESULT_ARITHMETIC = 0x30

REG_RESULT_STREAM = 0x34

REG_MASKING = 0x38
MASKING_SHARES = Bits(0, 2)
MASKING_ALLOW_ZERO = Bits(2, 1)
MASKING_SEEDED = Bits(3, 1)

REG_SEED = 0x3c

REG_SCALARS = 0x40
