"""How long a sweep takes, and how much it adds to its cells' simulations.

A sweep is timed from its grid to its written folder, without charts, once start-up is over.
"""

import statistics
import tempfile
import time
from dataclasses import replace
from functools import partial
from typing import Any
from unittest.mock import patch

from benchmarks.harness import Figure, median_seconds, report
from eps_core.analysis.sweep import cells
from eps_core.analysis.sweep.grid import Sweep
from eps_core.base.jobs import cores, finish
from eps_core.export.folder import Options
from eps_core.export.sweep import sweep_in_folder, write_sweep
from eps_core.files.experiment.examples import load_example

_REPEATS = 5


def measure() -> list[Figure]:
    experiment = replace(load_example("fig2c"), participants=200)
    grid = Sweep.of(experiment, "k2=0:5:20", "theta=0:1:20")
    wall = median_seconds(partial(_sweep, grid, 2), repeats=3)
    blocking = replace(
        load_example("blocking"), models=("rescorla-wagner", "added-elements", "pearce")
    )
    rates = Sweep.of(blocking, "rescorla-wagner.alpha=0:1:20", "rescorla-wagner.beta=0:1:10")
    name = "20 × 20 sweep of fig2c, 200 participants a cell"
    return [
        Figure(name, wall, "s", 2, note=f"wall time, 2 threads on {cores()} cores"),
        _overhead("That sweep's cost over its cells' simulations", grid),
        _overhead("The same for 200 cells of blocking, error-driven models", rates),
    ]


def _overhead(name: str, sweep: Sweep) -> Figure:
    """The simulations are timed inside the sweep itself, so the machine's speed cancels out."""
    extras, inside = [], []

    def timed(*arguments: Any) -> Any:
        start = time.thread_time()
        results = finish(*arguments)
        inside.append(time.thread_time() - start)
        return results

    for _ in range(_REPEATS):
        inside.clear()
        start = time.process_time()
        with patch.object(cells, "finish", timed):
            _sweep(sweep, 1)
        assert len(inside) == sweep.size
        extras.append(100 * ((time.process_time() - start) / sum(inside) - 1))
    return Figure(name, statistics.median(extras), "%", 10, note="CPU time on one thread")


def _sweep(sweep: Sweep, jobs: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        results = finish(sweep_in_folder(sweep, folder, jobs))
        finish(write_sweep(results, folder, Options(formats=())))


if __name__ == "__main__":
    report(measure())
