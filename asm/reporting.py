"""The one way out for warnings: Python's `warnings`, or an error if the caller is strict."""

import sys
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from types import FrameType

from kyanite.isa.errors import KyaniteError

from .diagnostics import Diagnostic, ProgramWarning

_strict = ContextVar("strict", default=False)


class StrictError(KyaniteError):
    """There were warnings, and the caller had asked for none. As text, it is all of them."""

    def __init__(self, diagnostics: Sequence[Diagnostic]) -> None:
        super().__init__(tuple(diagnostics))
        self.diagnostics = tuple(diagnostics)

    def __str__(self) -> str:
        count = len(self.diagnostics)
        heading = f"strict mode refuses {'this warning' if count == 1 else f'{count} warnings'}:"
        return "\n".join([heading, "\n\n".join(map(str, self.diagnostics))])


@contextmanager
def strictly(strict: bool = True) -> Iterator[None]:
    """Inside the block, `warn` raises. A block inside a strict one is strict too."""
    token = _strict.set(strict or _strict.get())
    try:
        yield
    finally:
        _strict.reset(token)


def refuse_if_strict(diagnostics: Sequence[Diagnostic]) -> None:
    if diagnostics and _strict.get():
        raise StrictError(diagnostics)


def warn(diagnostics: Sequence[Diagnostic]) -> None:
    """Gives each as a `ProgramWarning`, or under `strictly` raises `StrictError` for them all."""
    refuse_if_strict(diagnostics)
    announce(diagnostics)


def announce(diagnostics: Iterable[Diagnostic]) -> None:
    """As `warn`, but never strict: for a caller that has a better error to raise."""
    for each in diagnostics:
        warnings.warn(ProgramWarning(each), stacklevel=_depth_of_caller())


def _depth_of_caller() -> int:
    """Python shows, and filters by, the line of the user's own code that led to a warning."""
    frame: FrameType | None = sys._getframe(1)
    depth = 1
    while frame is not None and frame.f_globals.get("__name__", "").startswith("kyanite."):
        frame, depth = frame.f_back, depth + 1
    return depth
