"""What else may happen on the bus between two of the driver's accesses."""

from kyanite.isa import registers as regs
from kyanite.isa.tables import Command, RunState
from tests.host import jobs

_STEP_CYCLES = 300
_MOST_STEPS = 200
_MOST_ENTRIES = 20


def settle(rtl):
    """Lets time pass until the core has paused, stopped or finished zeroizing."""
    for _ in range(_MOST_STEPS):
        if jobs.state_of(rtl) not in (RunState.RUNNING, RunState.ZEROIZING):
            return
        rtl.bus.wait(_STEP_CYCLES)


class SharedBus:
    """The driver's way to the RTL, which lists its accesses as (offset, word written or None).

    `meddle()` is called once, before the first access for which `when(number, access)` holds.
    `handler()` is called before any access for as long as the interrupt line is high.
    """

    def __init__(self, rtl, when=lambda *_: False, meddle=None, handler=None):
        self.rtl, self.accesses = rtl, []
        self._when, self._meddle, self._handler = when, meddle, handler
        self._interrupted = False

    def read(self, offset):
        repeated = self.accesses[-1:] == [(offset, None)]
        if offset == regs.REG_STATUS and repeated:
            settle(self.rtl)
        self._before((offset, None))
        return int(self.rtl.bus.read(offset)[0])

    def write(self, offset, word):
        self._before((offset, word))
        self.rtl.bus.write(offset, [word])

    def take_interrupts(self):
        if self._handler is None or self._interrupted:
            return
        self._interrupted = True
        for _ in range(_MOST_ENTRIES):
            if not self.rtl.bus.wait(1):
                break
            self._handler()
        else:
            self._handler = None  # so that the driver's call can return
            raise AssertionError("the handler is entered for ever")
        self._interrupted = False

    def _before(self, access):
        if self._meddle is not None and self._when(len(self.accesses), access):
            meddle, self._meddle = self._meddle, None
            meddle()
        self.take_interrupts()
        self.accesses.append(access)


def gives(command):
    """A `when` for the access that gives this command."""
    return lambda _number, access: access == (regs.REG_COMMAND, command)


def zeroize_politely(rtl, command=Command.ZEROIZE_DATA):
    """As another driver would, which leaves no trace in STATUS."""
    jobs.command(rtl, command)
    settle(rtl)
    jobs.command(rtl, Command.ACKNOWLEDGE)
