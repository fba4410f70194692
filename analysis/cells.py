"""Keeps users' text as text in the tables that we write."""

import unicodedata
from typing import TypeVar

_Cell = TypeVar("_Cell")
_FORMULA_SIGNS = ("=", "+", "-", "@")


def printable(text: str) -> str:
    """Source and file names can hold control characters, and bytes that are not Unicode."""
    return "".join(each if each.isprintable() else "\ufffd" for each in text.expandtabs(4))


def inert(cell: _Cell) -> _Cell | str:
    """A spreadsheet would run text that starts like a formula; an apostrophe keeps it text."""
    if not isinstance(cell, str):
        return cell
    text = printable(cell)
    is_formula = unicodedata.normalize("NFKC", text).lstrip().startswith(_FORMULA_SIGNS)
    return f"'{text}" if is_formula else text
