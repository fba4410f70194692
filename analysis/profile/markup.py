"""Builds HTML from elements. MarkupSafe escapes all text that is not `Markup` already."""

from markupsafe import Markup

from kyanite.analysis.cells import printable


def element(name: str, /, *children: str, **attributes: object) -> Markup:
    """`class_` is the attribute `class`."""
    written = Markup().join(
        Markup(' {}="{}"').format(key.rstrip("_").replace("_", "-"), printable(str(value)))
        for key, value in attributes.items()
    )
    return Markup("<{0}{1}>{2}</{0}>").format(name, written, joined(*children))


def joined(*parts: str) -> Markup:
    return Markup().join(part if isinstance(part, Markup) else printable(part) for part in parts)
