import math
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from eps_core.analysis.changes import changes_between, matched_groups
from eps_core.analysis.comparison import Comparison, difference_of_shares
from eps_core.base.jobs import finish
from eps_core.equivalence.design.experiment import Experiment, Group
from eps_core.equivalence.design.phase import Phase, TrialType
from eps_core.equivalence.results.simulation import simulate

AB, BC, BA, CB = (TrialType(*relation) for relation in ("AB", "BC", "BA", "CB"))
TRAIN = Phase(trials={AB: 12, BC: 12}, mastery=0.8)
TEST = Phase("test", trials={BA: 9, CB: 9}, criterion=0.75)
BASE = Experiment(participants=60, phases=(TRAIN, TEST))
WEAK = BASE.with_setting("k2", 0.5)


def compare(pinned, now):
    return Comparison(finish(simulate(pinned, 1)), finish(simulate(now, 1)))


def symmetry(comparison):
    return (run.participants()["symmetry"] for run in (comparison.now, comparison.pinned))


def test_with_one_seed_the_interval_is_the_paired_t_interval():
    comparison = compare(BASE, WEAK)
    row = comparison.bars("type").iloc[0]
    expected = stats.ttest_rel(*symmetry(comparison)).confidence_interval()
    assert (row["low"], row["high"]) == pytest.approx(expected)
    assert row["interval"] == "paired" and row["high"] < 0


def test_with_another_seed_it_is_welchs():
    comparison = compare(BASE, replace(WEAK, seed=2))
    row = comparison.bars("type").iloc[0]
    expected = stats.ttest_ind(*symmetry(comparison), equal_var=False).confidence_interval()
    # Degrees of freedom are rounded down, which moves t by under 0.02% here.
    assert row["high"] - row["low"] == pytest.approx(expected.high - expected.low, rel=2e-4)
    assert set(comparison.summary()["interval"]) == {row["interval"]} == {"unpaired"}


def test_bars_without_each_participants_score_are_called_unpaired():
    table = compare(BASE, WEAK).bars("relation")
    assert table["label"].tolist() == ["BA", "CB"] and set(table["interval"]) == {"unpaired"}


def test_a_run_does_not_differ_from_itself():
    comparison = compare(BASE, BASE)
    assert comparison.changes == []
    assert np.allclose(comparison.bars()[["difference", "low", "high"]], 0, atol=1e-6)


def test_shares_match_newcombes_worked_examples():
    def flags(*runs):
        return np.concatenate([np.full(count, value, float) for value, count in runs])

    apart = difference_of_shares(flags((1, 48), (0, 32)), flags((1, 56), (0, 14)), paired=False)
    assert apart[2:] == pytest.approx((0.2, 0.0524, 0.3339), abs=5e-5)
    paired = difference_of_shares(flags((1, 36), (0, 12), (1, 2)), flags((1, 48), (0, 2)), True)
    assert paired[2:] == pytest.approx((0.2, 0.0569, 0.3404), abs=5e-5)


def test_paired_intervals_cover_the_true_difference_also_when_some_fail_training():
    hard = replace(BASE, phases=(replace(TRAIN, max_blocks=4), TEST))
    runs = (hard, replace(hard.with_setting("k1", 1.3), participants=80))

    def differences(comparison):
        tables = (comparison.summary(), comparison.bars())
        return np.vstack([table[["difference", "low", "high"]].to_numpy() for table in tables])

    large = compare(*(replace(run, participants=100_000, seed=0) for run in runs))
    assert 0.2 < large.pinned.groups[0].mastered.share < 0.9
    truth, repeats = differences(large)[:, 0], 300
    found = np.array(
        [differences(compare(*(replace(r, seed=s) for r in runs))) for s in range(1, repeats + 1)]
    )
    covered = ((found[:, :, 1] <= truth) & (truth <= found[:, :, 2])).mean(axis=0)
    assert np.abs(covered - 0.95).max() < 3.5 * math.sqrt(0.95 * 0.05 / repeats), covered


def test_what_cannot_be_worked_out_is_empty():
    comparison = compare(replace(BASE, participants=1), replace(BASE, phases=(TRAIN,)))
    summary = comparison.summary().set_index("measure")
    assert math.isnan(summary.loc["Formed classes", "difference"])
    assert math.isnan(summary.loc["Trials to criterion", "low"])
    assert comparison.bars().empty
    assert "nan" not in str(comparison.headline())


def test_changes_are_listed_in_the_windows_words():
    now = replace(WEAK, seed=7, title="Other", phases=(replace(TRAIN, mastery=0.9, name="x"), TEST))
    assert [str(change) for change in changes_between(BASE, now)] == [
        "K2 Symmetry: 0.9 → 0.5",
        "Phase 1, mastery: 0.8 → 0.9",
        "Seed: 1 → 7",
    ]
    (change,) = changes_between(BASE, replace(BASE, phases=(TRAIN,)))
    assert change.pinned.startswith("2 phases") and change.now == "1 phase (Train AB BC)"


def test_groups_are_matched_by_name_and_a_shared_change_is_listed_once():
    pinned = replace(BASE, groups=(Group("X"), Group("Y"), Group("Old")))
    now = replace(WEAK, groups=(Group("Y", {"k1": 2.0}), Group("X"), Group("New")))
    assert matched_groups(pinned, now) == [(1, 0), (0, 1), (2, 2)]
    assert [change.setting for change in changes_between(pinned, now)] == [
        "Y, K1 Reinforcement",
        "K2 Symmetry",
    ]
    # Streams go by a group's position, so only the last pair shares them.
    kinds = compare(pinned, now).bars().set_index("group")["interval"].to_dict()
    assert kinds == {"Y": "unpaired", "X": "unpaired", "New against Old": "paired"}
