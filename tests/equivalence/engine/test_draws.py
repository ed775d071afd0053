"""Settings in which people differ: what is drawn, and that it reaches the model."""

from dataclasses import replace

import numpy as np
import pytest

from eps_core import kinds
from eps_core.base.jobs import finish
from eps_core.base.parameter import LogNormal, PerPerson, Range
from eps_core.equivalence.engine.chunks import Cohort
from eps_core.files.experiment.examples import load_example

N = 40_000


def design(**settings):
    return replace(load_example("fig2a"), model=settings)


def drawn(**settings):
    return Cohort.of(design(**settings), 0).drawn(range(N))


def is_share(found, expected):
    return abs(np.mean(found) - expected) < 4 * np.sqrt(expected * (1 - expected) / len(found))


def test_a_log_normal_has_its_median_and_spread():
    found = drawn(k1=LogNormal(2, 10), k2=LogNormal(2, 10))
    k1 = found["k1"]
    assert is_share(k1 < 2, 0.5)
    assert is_share((k1 > 0.2) & (k1 < 20), 0.6827)
    assert is_share(k1 > 200, 0.02275)
    assert abs(np.corrcoef(np.log(k1), np.log(found["k2"]))[0, 1]) < 4 / np.sqrt(N)


def test_draws_are_held_to_what_is_legal():
    theta = drawn(theta=LogNormal(0.5, 2))["theta"]
    assert theta.max() == 1
    assert is_share(theta == 1, 0.1587)


@pytest.mark.parametrize(("value", "all_have"), [(LogNormal(0, 9), 0), (LogNormal(0.3, 1), 0.3)])
def test_no_median_or_no_spread_leaves_everyone_alike(value, all_have):
    assert set(drawn(gamma=value)["gamma"]) == {all_have}


def test_a_participant_takes_every_setting_from_one_person():
    found = drawn(k1=PerPerson((1, 2, 3)), gamma=PerPerson((0.3, 0.1, 0.2)))
    assert set(zip(found["k1"], found["gamma"], strict=True)) == {(1, 0.3), (2, 0.1), (3, 0.2)}
    assert all(is_share(found["k1"] == person, 1 / 3) for person in (1, 2, 3))


def test_draws_do_not_depend_on_who_else_is_in_the_chunk():
    made = design(gamma=LogNormal(0.001, 10), k1=PerPerson((1, 2, 3)), k2=Range(0, 1))
    cohort = Cohort.of(made, 0)
    whole = cohort.drawn(range(67))
    for participant in range(67):
        alone = cohort.settings_of(participant)
        assert all(alone[key] == values[participant] for key, values in whole.items())


def test_each_participant_behaves_by_the_value_in_the_table():
    made = design(theta=PerPerson((0, 1)), gamma=LogNormal(0.0001, 2))
    one, two = (finish(kinds.simulate(made, jobs)).participants() for jobs in (1, 2))
    assert one.equals(two)
    guessing, deriving = (one[one["theta"] == theta]["equivalence"] for theta in (0, 1))
    assert abs(guessing.mean() - 1 / 3) < 4 * guessing.sem()
    assert deriving.mean() > 0.7
