"""The table in docs/training-structures.md is what the model gives."""

import math
from dataclasses import replace
from pathlib import Path

import pytest

from eps_core.analysis.sweep.grid import Sweep
from eps_core.analysis.sweep.running import run_sweep
from eps_core.base.intervals import Z95
from eps_core.base.jobs import finish
from eps_core.files.experiment.document import read_experiment

DOCS = Path(__file__).parents[3] / "docs"
PARTICIPANTS = 2000


def test_the_pages_table():
    experiment = read_experiment(DOCS / "three-by-five.toml").experiment
    sweep = Sweep.of(
        replace(experiment, participants=PARTICIPANTS),
        "structure=linear-series,one-to-many,many-to-one",
    )
    table = finish(run_sweep(sweep)).table().query("type == 'equivalence'")
    lines = (DOCS / "training-structures.md").read_text(encoding="utf-8").splitlines()
    printed = [line.split(" | ") for line in lines if line.count("|") == 8 and "%" in line]
    for row, cells in zip(table.to_dict("records"), printed, strict=True):
        share = float(cells[5].strip("%")) / 100
        error = math.sqrt(share * (1 - share) / PARTICIPANTS)
        assert row["yield"] == pytest.approx(share, abs=0.005 + 4 * error)
        assert row["correct"] == pytest.approx(float(cells[4]), abs=0.005 + 4 * row["ci"] / Z95)
