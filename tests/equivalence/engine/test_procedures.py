"""Each procedure has the effect that it should."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from eps_core.base.jobs import finish
from eps_core.base.parameter import Range
from eps_core.equivalence.design.phase import Phase, TrialType
from eps_core.equivalence.engine.trial_log import trial_batches
from eps_core.equivalence.results.simulation import simulate
from tests.reference.procedure import Dice, run_participant
from tests.reference.protocols import experiment, phase

QUICK = {"k1": 5, "k2": 4, "k3": 2.5, "k4": 2}
AB, BC = phase("train", "AB", 30, name="AB"), phase("train", "BC", 30)


def run(*phases, **options):
    return finish(simulate(experiment(*phases, **{**QUICK, **options})))


def trials(*phases, **options):
    design = experiment(*phases, **{**QUICK, "participants": 50, **options})
    return pd.concat(table for _, table in trial_batches(design))


def clearly_above(first, second):
    return first["correct"] - second["correct"] > 2 * math.hypot(first["ci"], second["ci"])


def test_27_of_30_passes_a_mastery_of_90_percent_and_equals_k_of_n():
    last_blocks = trials(AB).groupby(["participant", "block"])["correct"].sum()
    assert last_blocks.groupby("participant").last().min() == 27
    assert trials(replace(AB, rule="at_least", at_least=27)).equals(trials(AB))


def test_consecutive_ends_at_once_and_carries_across_blocks():
    log = trials(phase("train", "AB", 6, rule="consecutive", consecutive=10))
    for _, own in log.groupby("participant"):
        text = "".join(map(str, own["correct"]))
        assert text.index("1" * 10) == len(text) - 10
    assert log.groupby("participant")["trial"].last().min() < 6


def test_fixed_blocks_have_no_criterion():
    row = run(replace(AB, rule="blocks", blocks=4), k1=0, k3=0).phases().iloc[0]
    assert (row["passed"], row["blocks"], row["trials"]) == (400, 4, 120)


def test_those_who_reach_the_cap_are_counted_and_left_out():
    results = run(replace(AB, max_blocks=2), phase("test", "BA", criterion=0.5))
    people, mastered = results.participants(), results.groups[0].mastered.n
    assert 0 < mastered < 400
    assert results.phases()["participants"].tolist() == [400, mastered]
    assert people.query("mastered == 0")["symmetry"].isna().all()
    assert (people.query("mastered == 0")["formed"] == 0).all()
    assert results.groups[0].formed.of == 400
    assert f"{400 - mastered} of 400" in results.notes[0].message


def test_when_nobody_masters_the_note_names_the_phase_and_the_cure():
    results = run(replace(AB, mastery=0), replace(BC, mastery=1), phase("test", "AC"), gamma=1)
    assert "phase 2 (Train BC)" in results.notes[0].message
    assert "γ" in results.notes[0].message
    assert results.relations()[["correct", "ci", "probability"]].isna().all(axis=None)


def test_thinning_gives_its_share_of_feedback_and_slows_learning():
    fixed = replace(AB, rule="blocks", blocks=2)
    log = trials(replace(fixed, feedback=0.25))
    assert log["feedback"].mean() == pytest.approx(0.25, abs=4 * math.sqrt(0.1875 / len(log)))
    full, thin = (run(replace(fixed, feedback=f), phase("test", "AB")) for f in (1, 0.25))
    assert clearly_above(full.relations().iloc[0], thin.relations().iloc[0])


def test_corrections_repeat_errors_and_are_not_scored():
    corrected = replace(AB, rule="blocks", correction=2)
    log = trials(corrected)
    repeats = log["attempt"].shift(-1, fill_value=1) > 1
    assert repeats.equals((log["correct"] == 0) & (log["attempt"] < 3))
    results = run(corrected, participants=50)
    assert results.phases()["correct"][0] == pytest.approx(
        log.query("attempt == 1")["correct"].mean()
    )
    assert results.participants()["correction_trials"].sum() == (log["attempt"] > 1).sum()
    plain, helped = (
        run(p, phase("test", "AB")) for p in (replace(corrected, correction=0), corrected)
    )
    assert helped.relations()["probability"][0] > plain.relations()["probability"][0]


def test_a_relations_type_follows_what_was_trained_before_the_test():
    test = phase("test", "AC")
    results = run(test, AB, BC, test, phase("train", "AC", 30), test)
    relations = results.relations()
    assert relations["type"].tolist() == ["unrelated", "transitivity", "baseline"]
    assert relations["correct"][0] == pytest.approx(1 / 3, abs=2 * relations["ci"][0])
    assert len(set(results.bars("relation")["label"])) == 3


def test_a_criterion_for_each_type_is_harder_than_one_overall():
    test = Phase("test", trials={TrialType("A", "B"): 36, TrialType("B", "A"): 6}, criterion=0.7)
    overall, each = (run(AB, replace(test, each_type=flag), k2=0, k4=0) for flag in (False, True))
    assert overall.groups[0].formed.share > 0.8
    assert each.groups[0].formed.share < 0.1


def test_failing_a_test_can_stop_a_participant():
    results = run(AB, phase("test", "BA", criterion=1, on_fail="stop"), BC)
    phases = results.phases()
    assert 0 < phases["passed"][1] == phases["participants"][2] < 400
    assert results.groups[0].mastered.n == 400


def test_retraining_raises_the_yield_and_stops_at_its_cap():
    once = phase("test", "BA", 18, criterion=0.95)
    again = replace(once, on_fail="go-back", back_to="AB", max_cycles=3)
    plain, retrained = run(AB, once), run(AB, again)
    assert retrained.groups[0].formed.interval[0] > plain.groups[0].formed.interval[1]
    tests = retrained.phases().query("type == 'test'")
    assert tests["cycle"].tolist() == [1, 2, 3]
    assert (tests["participants"] - tests["passed"]).tolist()[:2] == tests["participants"].tolist()[
        1:
    ]


def test_nested_loops_end():
    hopeless = phase("test", "CD", 60, criterion=1, on_fail="go-back", back_to="AB", max_cycles=4)
    assert run(AB, hopeless, hopeless, participants=3).phases()["cycle"].max() == 7


def test_a_delay_equals_as_many_trials_of_forgetting():
    test = phase("test", "BA")
    delayed = run(AB, Phase("delay", length=900), test, gamma=0.005).relations().iloc[-1]
    filled = run(AB, phase("test", "AB", 900), test, gamma=0.005).relations().iloc[-1]
    assert delayed["probability"] == pytest.approx(filled["probability"], abs=1e-12)
    assert clearly_above(run(AB, test, gamma=0.005).relations().iloc[-1], delayed)


def test_pretrained_links_join_a_class_and_expand_it():
    given = run(phase("pretrained", "BC", strength=80), AB, phase("test", "AC CB"), gamma=0)
    relations = given.relations().set_index("relation")
    assert relations["probability"]["CB"] == pytest.approx(80 / 82)
    assert relations["type"]["AC"] == "transitivity"
    assert relations["correct"]["AC"] > 0.8


def test_tests_on_either_side_of_a_reversal_are_kept_apart():
    reversal = phase("train", "A1B2 A2B1 A3B3", 10, mastery=0.8, max_blocks=500)
    results = run(AB, phase("test", "B1A1"), reversal, phase("test", "B1A1"), gamma=0.02)
    for grouping in ("relation", "type", "nodes"):
        before, after = results.bars(grouping).iloc
        assert before["section"] != after["section"]
        assert clearly_above(before, after)
    assert {"symmetry_stage1", "symmetry_stage2"} <= set(results.participants())


def test_an_answer_key_merges_classes():
    merger = phase("train", "B1C2 B2C3 B3C1", 10)
    assert run(AB, merger, phase("test", "A1C2 A2C3")).relations()["correct"][0] > 0.8


def test_chosen_foils_and_a_phases_own_number_of_comparisons():
    chosen = phase("train", "AB", 8, comparisons=2, foils={TrialType("A", "B", 1, 1): (4,)})
    log = trials(chosen, classes=4)
    assert set(log.query("sample == 'A1'")["comparisons"]) == {"B1 B4"}
    assert set(log.query("sample == 'A2'")["comparisons"]) == {"B1 B2", "B2 B3", "B2 B4"}


def test_ranges_are_drawn_uniformly_and_matter():
    people = run(AB, phase("test", "BA", 30), k2=Range(0, 4), k4=0, k3=Range(1, 2)).participants()
    assert people["k2"].between(0, 4).all()
    assert people["k2"].mean() == pytest.approx(2, abs=4 * 4 / math.sqrt(12 * 400))
    assert abs(people["k2"].corr(people["k3"])) < 4 / math.sqrt(400)
    assert people["k2"].corr(people["symmetry"]) > 0.5


def test_the_reference_with_its_own_dice_gives_the_same_means():
    design = experiment(
        phase("train", "AB BC", 7, mastery=0.7, feedback=0.8, correction=1),
        phase("test", "CA", 7),
        classes=4,
        participants=5000,
        **QUICK,
    )
    plain = [run_participant(design, design.settings(), Dice(seed)) for seed in range(300)]
    people = finish(simulate(design)).participants()
    for column, values in [
        ("training_trials", [outcome.training_trials for outcome in plain]),
        ("equivalence", [np.mean(outcome.scores[1, ("C", "A")]) for outcome in plain]),
    ]:
        error = people[column].std() * math.sqrt(1 / 300 + 1 / 5000)
        assert np.mean(values) == pytest.approx(people[column].mean(), abs=4 * error)
