import threading
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from eps_core.base.jobs import finish
from eps_core.base.parameter import Range
from eps_core.base.problems import InputError
from eps_core.equivalence.design.experiment import Group
from eps_core.equivalence.engine import trial_log
from eps_core.equivalence.results.simulation import simulate
from eps_core.files.experiment.examples import load_example
from tests.reference.protocols import experiment, phase, random_experiment


def tables(design, jobs=None):
    results = finish(simulate(design, jobs))
    names = ("relations", "phases", "participants", "learning_curves", "choices")
    return [getattr(results, name)().to_csv() for name in names]


def log_of(design):
    return pd.concat((table for _, table in trial_log.trial_batches(design)), ignore_index=True)


def test_results_do_not_depend_on_threads():
    design = replace(load_example("fig9").with_setting("k2", Range(1, 4)), participants=301)
    assert tables(design, 1) == tables(design, 2) == tables(design, 7)


def test_results_do_not_depend_on_the_order_of_keys():
    forwards = experiment(phase("train", "AB BC"), phase("test", "AC CA A1B1"))
    backwards = experiment(phase("train", "BC AB"), phase("test", "A1B1 CA AC"))
    assert tables(forwards) == tables(backwards)


def test_participant_17_is_the_same_in_any_run():
    design = load_example("fig2c").with_setting("gamma", Range(0, 0.01))
    few, many = (finish(simulate(replace(design, participants=n))) for n in (20, 20_000))
    assert few.participants().equals(many.participants().head(20))


def test_seeds_and_groups_have_streams_of_their_own():
    design = experiment(phase("train", "AB"))
    assert tables(design) != tables(replace(design, seed=2))
    two = finish(simulate(replace(design, groups=(Group("One"), Group("Two")))))
    first, second = (group.people["training_trials"] for group in two.groups)
    assert abs(np.corrcoef(first, second)[0, 1]) < 4 / np.sqrt(400)


def test_the_generator_is_uniform_and_independent():
    """With no learning, choices, foils and order are all pure chance."""
    guessing = phase("train", "AB", 22, rule="blocks", blocks=5)
    design = experiment(guessing, guessing, classes=5, k1=0, k2=0, k3=0, k4=0, participants=1000)
    log = log_of(design)
    correct = log["correct"].to_numpy().reshape(1000, 2, 110)
    counts = [
        log.groupby(["sample", "comparisons", "choice"]).size(),
        log.groupby(["trial", "sample"]).size(),
    ]
    assert all(stats.chisquare(count).pvalue > 1e-4 for count in counts)
    neighbours = [(correct[1:], correct[:-1]), (correct[:, 0], correct[:, 1])]
    neighbours += [(correct[..., lag:], correct[..., :-lag]) for lag in (1, 2, 22)]
    for first, second in neighbours:
        assert abs(np.corrcoef(first.ravel(), second.ravel())[0, 1]) < 4 / np.sqrt(first.size)


@pytest.mark.parametrize("seed", range(6))
def test_tables_follow_from_the_trial_log(seed):
    design = replace(random_experiment(seed), participants=25)
    results, log = finish(simulate(design)), log_of(design).query("attempt == 1")
    tests = log.query("phase_type == 'test'")
    last = tests[
        tests["cycle"] == tests.groupby(["participant", "phase"])["cycle"].transform("max")
    ]
    last = last.assign(relation=last["sample"].str[0] + last["answer"].str[0])
    shares = last.groupby(["phase", "relation", "participant"])["correct"].mean()
    for row in results.relations().query("participants > 1").itertuples():
        own = shares[row.phase, row.relation]
        assert row.correct == pytest.approx(own.mean())
        assert row.ci == pytest.approx(stats.t.ppf(0.975, len(own) - 1) * own.sem())
    first = log.query("phase_type == 'train' and cycle == 1")
    blocks = first.groupby(["phase", "block", "participant"])["correct"].mean()
    curve = blocks.groupby(["phase", "block"]).mean()
    assert results.learning_curves()["correct"].tolist() == pytest.approx(curve.tolist(), abs=1e-6)
    assert results.choices()["count"].sum() == len(tests)


def test_the_trial_log_is_the_same_in_small_batches(monkeypatch):
    design = replace(load_example("fig2c"), participants=4)
    whole = log_of(design)
    monkeypatch.setattr(trial_log, "_BATCH_STEPS", 97)
    assert max(len(table) for _, table in trial_log.trial_batches(design)) == 97
    assert log_of(design).equals(whole)


def test_closing_a_run_stops_even_a_single_endless_participant():
    endless = phase("train", "AB", 10_000, rule="blocks", blocks=10_000)
    job = simulate(experiment(*[endless] * 500, participants=2))
    assert next(job).fraction == 0
    job.close()
    assert not [t for t in threading.enumerate() if t.name.startswith("eps-chunk")]


def test_steps_beyond_1e15_are_reported_as_over():
    design = replace(load_example("fig9"), participants=5)
    sharp = design.with_setting("policy", "softmax").with_setting("beta", 100)
    relations = finish(simulate(sharp)).relations().set_index("relation")
    assert relations.loc["GA", ["steps", "steps_over"]].tolist() == [1e15, 1]
    assert relations.loc["AB", ["steps", "steps_over"]].tolist() == [1, 0]


def test_an_invalid_experiment_is_refused():
    with pytest.raises(InputError, match="reflexivity"):
        finish(simulate(experiment(phase("train", "AA"))))
