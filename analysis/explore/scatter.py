"""Draws one column of a sweep's rows against another, as a picture."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

from kyanite.analysis.explore.columns import Row, SweepError, flattened, known
from kyanite.analysis.figures import rendered

_KINDS = {"misses the constraints": "#9aa0a6", "meets them": "#1c7ed6", "Pareto front": "#d9480f"}


def scatter(rows: Sequence[Row], axes: Sequence[str], path: Path) -> bytes:
    """The content of the file `path`. Without `axes`, it takes those that the page starts with."""
    flat = [flattened(row) for row in rows]
    numeric = dict.fromkeys(name for row in flat for name in row if type(row[name]) in (int, float))
    if not numeric:
        raise SweepError("there are no rows to draw")
    x, y = (known("column of numbers called", name, numeric) for name in axes or _usual(numeric))
    drawn = [row for row in flat if all(type(row.get(name)) in (int, float) for name in (x, y))]
    figure = Figure(figsize=(8, 5.5), layout="constrained")
    plot = figure.add_subplot(xlabel=x, ylabel=y, title=f"{len(drawn):,} of {len(rows):,} rows")
    for grade, (label, colour) in enumerate(_KINDS.items()):
        if kind := [row for row in drawn if row["meets"] + row["pareto"] == grade]:
            xs, ys = ([float(row[name]) for row in kind] for name in (x, y))
            plot.scatter(xs, ys, s=16 + 10 * grade, color=colour, label=label)
            plot.legend(fontsize="small")
    plot.grid(alpha=0.3)
    return rendered(figure, path)


def _usual(numeric: dict[str, None]) -> tuple[str, str]:
    parameter = next(name for name in numeric if name not in ("sweep", "point"))
    merit = next((name for name in ("security_bits", "cycles") if name in numeric), "area_kge")
    return "wire_bytes" if "wire_bytes" in numeric else parameter, merit
