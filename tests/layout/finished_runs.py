"""Folders as LibreLane leaves them after some steps."""

import json

from openlane.pieces import load_piece
from openlane.runs import Run
from openlane.verdict import COUNTED, PER_CORNER

CLEAN = {
    **{check.metric: 0 for check in COUNTED.values()},
    "route__wirelength": 1_250_000,
    "ir__drop__worst": 0.004,
    **{
        f"{metric}__corner:{wires}_{process}_x": value
        for wires, wire_delay in (("min", 0), ("max", 0.5))
        for process, slack in (("tt", 1.6), ("ss", -8.4), ("ff", 4))
        for metric, value in (
            ("timing__setup__ws", slack - wire_delay),
            ("clock__skew__worst_setup", -0.3 - wire_delay),
            *((check.metric, 0) for check in PER_CORNER.values()),
        )
    },
}


def run_with(folder, steps, metrics=CLEAN, drc_errors=(), **files):
    """The memory piece after so many steps, or after all. A DRC error is a cell and a rule."""
    run = Run(load_piece("memory"), folder)
    for index, step in enumerate(run.piece.steps[:steps], 1):
        reports = folder / "steps" / f"{index}-{step}" / "reports"
        reports.mkdir(parents=True)
        reports.with_name("state_out.json").write_text(json.dumps({"metrics": metrics, **files}))
        if step == "KLayout.DRC":
            items = "".join(
                f"<item><category>{rule}</category><cell>{cell}</cell></item>"
                for cell, rule in drc_errors
            )
            database = f"<report-database><items>{items}</items></report-database>"
            (reports / "drc.klayout.lyrdb").write_text(database)
    return run
