"""The types of a sweep file's values, for pydantic. Their ranges are `Plan`'s to check."""

from typing import Annotated, Any

from pydantic import AfterValidator, ConfigDict, TypeAdapter, with_config
from typing_extensions import TypedDict

from kyanite.asm.hextext import HexError, parse_hex


def _input(value: object) -> bytes | int:
    if isinstance(value, int):
        return value
    try:
        return parse_hex(value if isinstance(value, str) else "?")
    except HexError:
        raise ValueError("must be a whole number or a string of hex") from None


@with_config(ConfigDict(strict=True, extra="forbid"))
class Settings(TypedDict, total=False):
    format: int
    parameters: dict[str, Any] | list[dict[str, Any]]
    program: str
    kem: bool
    inputs: dict[str, Annotated[Any, AfterValidator(_input)]]
    include_paths: list[str | int | float] | str  # a folder may be called 2024
    cdt: str
    lanes: int | list[int | str] | str
    backend: str
    runs: int
    seed: int
    max_cycles: int
    min_security: float
    max_failure: int | float | str
    where: list[str] | str
    objectives: list[str] | str


KEYS = tuple(Settings.__annotations__)
SCHEMA = TypeAdapter(Settings)
