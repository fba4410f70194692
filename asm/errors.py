"""What the assembler tells its user when something is wrong."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from kyanite.isa.errors import KyaniteError

from .diagnostics import Diagnostic


class ImageError(KyaniteError):
    """A stored image cannot be read."""


class AssemblyError(KyaniteError):
    """The source does not assemble. As text, it is every diagnostic in full."""

    def __init__(self, diagnostics: Sequence[Diagnostic]) -> None:
        super().__init__(tuple(diagnostics))
        self.diagnostics = tuple(diagnostics)

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))


class Mistake(Exception):  # noqa: N818
    """Abandons one statement. The assembler adds its origin, notes it and goes on."""

    def __init__(self, message: str, fix: str = "", position: int | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.fix = fix
        self.position = position


class LimitReached(Mistake):
    """A mistake after which going on would be slow or useless."""


class GiveUp(Exception):  # noqa: N818
    """Ends the assembly; the reason is already among the diagnostics."""


class AlreadyReported(Exception):  # noqa: N818
    """The statement uses a name whose declaration failed, so it has nothing new to report."""


@contextmanager
def pointing_at(position: int) -> Iterator[None]:
    """Put the caret of any mistake that has none yet at `position`."""
    try:
        yield
    except Mistake as mistake:
        if mistake.position is None:
            mistake.position = position
        raise


def suggest(name: str, known: Iterable[str], otherwise: str = "") -> str:
    """A fix that offers the known name nearest to a misspelt one."""
    from difflib import get_close_matches

    spellings = {each.lower(): each for each in known}
    nearest = get_close_matches(name.lower()[:80], spellings, n=1)
    return f"did you mean `{spellings[nearest[0]]}`?" if nearest else otherwise
