"""Typical adults, as shipped, against the targets of its calibration."""

import math
from dataclasses import replace

import numpy as np
import pytest

from calibration import typical_adults
from eps_core.analysis.scorecard.effects import effects
from eps_core.base.jobs import finish
from eps_core.base.parameter import number
from eps_core.equivalence.results.simulation import simulate
from eps_core.files.experiment.populations import population
from eps_core.human.studies import experiment_of, published_groups

ADULTS, GROUPS = population("adults"), published_groups()


def test_the_stored_error_is_that_of_the_stored_fits_and_most_master_training():
    def run(group):
        made = replace(experiment_of(group), model=ADULTS.left_out[group.study], participants=400)
        return finish(simulate(made)).groups[0]

    runs = [run(group) for group in GROUPS]
    error = typical_adults.error(np.array([each.formed.share for each in runs]), GROUPS)
    # The same people take every design, so the yields' errors need not cancel.
    assert error == pytest.approx(ADULTS.left_out_error, abs=math.sqrt(0.25 / 400))
    assert ADULTS.left_out_error <= 0.18
    assert min(each.mastered.share for each in runs) >= 0.9


def test_typical_adults_show_the_six_effects():
    found = finish(effects(ADULTS.settings))
    assert len(found) == 6 and [effect.found for effect in found if not effect.met] == []


def test_without_learning_in_tests_nothing_emerges_late():
    found = finish(effects({**ADULTS.settings, "eps.rehearsal": 0}, participants=200))
    met = {effect.key for effect in found if effect.met}
    assert not met & {"nodal-distance", "delayed-emergence", "repeated-tests", "retraining"}


def test_the_fit_follows_the_yields():
    short = next(group for group in GROUPS if group.template.members == 3)
    strains = [
        number(typical_adults.fit([short._replace(formed=formed, n=100)], 100).settings["strain"])
        for formed in (20, 80)
    ]
    assert strains[0] > 3 * strains[1]
