"""A sweep's rows as a table for the terminal."""

from collections.abc import Callable, Sequence
from typing import Any

from kyanite.analysis.cells import printable
from kyanite.analysis.explore import Row, template

_FIGURES: dict[str, tuple[str, Callable[[Any], str]]] = {
    "area_kge": ("kGE", "{:.0f}".format),
    "ek_bytes": ("ek", str),
    "dk_bytes": ("dk", str),
    "c_bytes": ("c", str),
    "input_bytes": ("in", str),
    "output_bytes": ("out", str),
    "failure_log2": ("failure", "2^{:.1f}".format),
    "security_bits": ("security", "{:.1f}".format),
    "cycles": ("cycles", str),
    "energy_nj": ("energy/uJ", lambda nanojoules: f"{nanojoules / 1000:.2f}"),
    "memory_bytes": ("memory/KB", lambda size: f"{size / 1024:.1f}"),
}


def print_sweep(rows: Sequence[Row], shown: Sequence[Row], names: Sequence[str]) -> None:
    """The rows to be `shown`, and a count of all."""
    if shown:
        _print_rows(shown, names)
    failing = sum(row["reason"] is not None for row in rows)
    meeting, front = (sum(row[mark] for row in rows) for mark in ("meets", "pareto"))
    print(
        f"Rows: {len(rows)}. Not working: {failing}. Meeting the constraints: {meeting}. "
        f"On the Pareto front (*): {front}."
    )


def _print_rows(rows: Sequence[Row], names: Sequence[str]) -> None:
    """Parameters that every row shares go above the table. No cell is ever cut short."""
    columns = {name: (name, str) for name in ["point", *names, "lanes"]} | _FIGURES
    cells = {
        heading: [_cell(row[name], show) for row in rows]
        for name, (heading, show) in columns.items()
        if name in rows[0]
    }
    shared = [name for name in [*names, "lanes", "kGE"] if len(set(cells[name])) == 1]
    if shared:
        print(", ".join(f"{name} = {cells.pop(name)[0]}" for name in shared))
    widths = [max(map(len, [heading, *column])) for heading, column in cells.items()]
    lines = [list(cells), *zip(*cells.values(), strict=True)]
    for line, note in zip(lines, ["", *map(_note, rows)], strict=True):
        print("  ".join([*map(str.rjust, line, widths), note]).rstrip())
    print()
    if "ek_bytes" in rows[0]:
        print("Sizes are bytes; costs are for keygen/encaps/decaps.")
    if "security_bits" in rows[0]:
        print("Security is an estimate: the classical core-SVP bits of the cheapest attack.")


def _cell(value: Any, show: Callable[[Any], str]) -> str:
    parts = list(value.values()) if isinstance(value, dict) else [value]
    return "-" if None in parts else "/".join(map(show, parts))


def _note(row: Row) -> str:
    notes = ["*" if row["pareto"] else "", row["reason"]]
    if row["reason"] is None and not row["meets"]:
        notes.append("misses the constraints")
    if (row.get("message_bits") or template.SEED_BITS) < template.SEED_BITS:
        notes.append(f"(the message has only {row['message_bits']} bits)")
    if isinstance(row["warnings"], list):
        notes += dict.fromkeys(f"[{each['name']}]" for each in row["warnings"])
    return printable(" ".join(filter(None, notes)))
