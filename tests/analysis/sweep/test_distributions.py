"""Sweeping a setting in which people differ."""

import pytest

from eps_core import api, kinds
from eps_core.analysis.sweep.grid import Sweep
from eps_core.base.parameter import LogNormal, PerPerson
from eps_core.base.problems import errors_in
from eps_core.files.experiment.examples import load_example


def sweep(value, vary="k1=1,3,7"):
    return Sweep.of(load_example("fig2a").with_setting("k1", value), vary)


@pytest.mark.parametrize(
    ("value", "in_cell", "said"),
    [
        ("2x/4", LogNormal(3, 4), "keeps its spread, ×/÷ 4"),
        ("people 1 2 6", PerPerson((1.5, 3, 9)), "every person along with it"),
        ("1..4", 3, "in place of its range"),
    ],
)
def test_a_number_moves_the_median_or_replaces_a_range(value, in_cell, said):
    made = sweep(value)
    assert made.experiment_at(1).settings()["k1"] == in_cell
    (note,) = (problem for problem in made.problems() if problem.code == "differences")
    assert said in note.message


@pytest.mark.parametrize("value", ["2x/4", "people 1 2 3 7"])
def test_a_loaded_cell_is_found_again_and_other_people_are_another_sweep(value):
    made = sweep(value, "k1=0,3,7")
    for cell in range(made.size):
        assert made.fits(made.experiment_at(cell))
        assert made.cell_of(made.experiment_at(cell)) == cell
    for other in ("2x/5", "people 1 2 3 8", 2):
        assert not made.fits(sweep(other).experiment)


def test_a_median_outside_the_limits_makes_its_cell_invalid():
    assert errors_in(kinds.check(sweep("people 1 2", "k1=-1,1").experiment_at(0)))


def test_spreads_can_be_swept_and_a_cell_equals_its_run():
    experiment = api.load("fig2a").change(participants=40, k1="2x/4")
    moved = experiment.sweep({"k1": [1, 3]}).tables["sweep"]
    listed = experiment.sweep({"k1": "1x/4,3x/4,3x/1"}).tables["sweep"]
    assert listed["k1"].unique().tolist() == ["1x/4", "3x/4", "3x/1"]
    assert listed["correct"].tolist()[: len(moved)] == moved["correct"].tolist()
    run = experiment.change(k1="3x/4").run().tables["participants"]
    trials = run.query("mastered == 1")["training_trials"]
    assert moved["training_trials"].iloc[-1] == pytest.approx(trials.mean())
