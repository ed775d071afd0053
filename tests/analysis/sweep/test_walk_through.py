"""The table in docs/training-structures.md is what the model gives."""

import re
from pathlib import Path

import pytest

from eps_core.analysis.sweep.grid import Sweep
from eps_core.analysis.sweep.running import run_sweep
from eps_core.base.jobs import finish
from eps_core.files.experiment.document import read_experiment
from eps_core.files.experiment.populations import with_population

DOCS = Path(__file__).parents[3] / "docs"


def test_the_pages_table():
    """After a calibration, docs/make_structures_figure.py prints the new rows."""
    experiment = with_population(read_experiment(DOCS / "three-by-five.toml").experiment, "adults")
    sweep = Sweep.of(experiment, "structure=linear-series,one-to-many,many-to-one")
    table = finish(run_sweep(sweep)).table().query("type == 'equivalence'")
    page = (DOCS / "training-structures.md").read_text(encoding="utf-8")
    printed = [int(points) / 100 for points in re.findall(r"(?<=\| )(\d+)% \|", page)]
    assert table["yield"].tolist() == pytest.approx(printed, abs=0.0051)
