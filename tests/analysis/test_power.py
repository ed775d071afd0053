import itertools
import math
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from eps_core.analysis import power
from eps_core.analysis.chances import STUDIES
from eps_core.base.jobs import finish
from eps_core.base.problems import InputError
from eps_core.equivalence.design.experiment import Group
from eps_core.equivalence.design.templates import new_experiment
from eps_core.equivalence.results.simulation import simulate


@pytest.fixture(scope="module")
def groups():
    made = (
        Group("Strong", {"k1": 3, "k2": 3}),
        Group("Middling", {"k1": 1.5, "k2": 1.5}),
        Group("Half fail", {"gamma": 0.025}),
        Group("Nobody", {"gamma": 1}),
    )
    return finish(simulate(replace(new_experiment(), participants=300, groups=made))).groups


def test_yield_agrees_with_every_outcome_put_to_scipys_fisher_test(groups):
    curve = finish(power.power_curve(groups[0], groups[1], most=14))
    first, second = curve.values
    for n in (5, 14):
        expected = sum(
            stats.binom.pmf(a, n, first) * stats.binom.pmf(b, n, second)
            for a, b in itertools.product(range(n + 1), repeat=2)
            if stats.fisher_exact([[a, n - a], [b, n - b]]).pvalue < 0.05
        )
        assert curve.table.set_index("n")["power"][n] == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize(("other", "n"), [(1, 8), (2, 4)])
@pytest.mark.filterwarnings("ignore")
def test_accuracy_agrees_with_studies_put_to_scipys_welch_test(groups, other, n):
    pair, studies, random = (groups[0], groups[other]), 4000, np.random.default_rng(5)
    drawn = [random.choice(group.shares["symmetry"], (studies, n)) for group in pair]
    described = [(np.nanmean(d, 1), np.nanstd(d, 1, ddof=1), np.isfinite(d).sum(1)) for d in drawn]
    p = stats.ttest_ind_from_stats(*described[0], *described[1], equal_var=False).pvalue
    expected = (p < 0.05).mean()
    assert 0.05 < expected < 0.99
    error = math.sqrt(expected * (1 - expected) * (1 / studies + 1 / STUDIES))
    curve = finish(power.power_curve(*pair, "symmetry", most=n))
    assert curve.table["power"].iloc[-1] == pytest.approx(expected, abs=4 * error)


def test_with_no_difference_the_chance_is_the_significance_level(groups):
    curve = finish(power.power_curve(groups[1], groups[1], "equivalence", most=80))
    error = math.sqrt(0.05 * 0.95 / STUDIES)
    assert curve.table["power"].iloc[-1] == pytest.approx(0.05, abs=4 * error)
    assert curve.needed is None and "cannot tell these groups apart" in curve.doubt
    assert curve.table["high"].iloc[-1] > 0.1


def test_the_needed_n_is_where_the_curve_stays_at_the_aim(groups):
    curve = finish(power.power_curve(groups[0], groups[1], most=60))
    chances = curve.table.set_index("n")
    assert chances["power"][curve.needed - 1] < 0.8 <= chances["power"].loc[curve.needed :].min()
    assert not curve.doubt
    assert (
        chances["low"][curve.needed]
        < chances["power"][curve.needed]
        < chances["high"][curve.needed]
    )


def test_accuracy_is_refused_where_nobody_reached_the_test(groups):
    with pytest.raises(InputError, match="Nobody reached this test"):
        finish(power.power_curve(groups[0], groups[3], "symmetry"))


def test_typed_yields_may_be_counts_percentages_or_shares():
    counts, shares = (
        finish(power.typed_curve(*pair)) for pair in (("3 of 12", "9/12"), ("25%", 0.75))
    )
    assert counts.table["power"].equals(shares.table["power"])
    n = counts.needed
    exact = sum(
        stats.binom.pmf(a, n, 0.25) * stats.binom.pmf(b, n, 0.75)
        for a, b in itertools.product(range(n + 1), repeat=2)
        if stats.fisher_exact([[a, n - a], [b, n - b]]).pvalue < 0.05
    )
    assert counts.table.set_index("n")["power"][n] == pytest.approx(exact) and exact >= 0.8
    assert "the true difference may be" in counts.doubt and not shares.doubt
    assert not counts.allowance


@pytest.mark.parametrize("pair", [(0.2, 0.8), (0.25, 0.75), (0.35, 0.65), (0.05, 0.4)])
def test_the_n_holds_for_every_larger_study_however_far_the_curve_is_drawn(pair):
    whole = finish(power.typed_curve(*pair, most=120))
    assert whole.table["assured"].is_monotonic_increasing
    assert whole.table.set_index("n")["power"].loc[whole.needed :].min() >= 0.8
    for most in range(max(2, whole.needed - 8), whole.needed + 2):
        part = finish(power.typed_curve(*pair, most=most))
        assert part.table["assured"].tolist() == whole.table["assured"].tolist()[: most - 1]


@pytest.mark.parametrize("typed", ["13 of 12", "3 of 0", "150%", "-1", "many", "", "nan", None])
def test_what_is_no_yield_is_refused(typed):
    with pytest.raises(InputError, match=r"yield|more than everyone"):
        finish(power.typed_curve(typed, "9 of 12"))


def test_the_scorecards_error_is_taken_off_the_difference(groups):
    curve = finish(power.power_curve(groups[0], groups[3], error=0.1))
    first, second = curve.values
    smaller = finish(power.typed_curve(first - 0.05, second + 0.05))
    assert curve.table["cautious"].tolist() == pytest.approx(smaller.table["assured"].tolist())
    assert f"error of 10 points, you need {smaller.needed} per group" in curve.allowance
    assert curve.tables()["needed"]["n"].tolist() == [curve.needed, smaller.needed]
    assert "may be none" in finish(power.power_curve(groups[0], groups[0], error=0.1)).allowance
