from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eps_core.base.problems import InputError
from eps_core.equivalence.design.experiment import Group
from eps_core.equivalence.design.notation import parse_trial_type
from eps_core.equivalence.design.phase import Phase, TrialType
from eps_core.equivalence.design.validation import check
from tests.reference.protocols import experiment, phase

AB = phase("train", "AB", 30, name="Start")


@pytest.mark.parametrize(
    ("design", "place", "words"),
    [
        (experiment(AB, gamma=2), "model.gamma", "from 0 to 1"),
        (experiment(AB, k1=float("nan")), "model.k1", "finite"),
        (experiment(AB, errors="punish"), "model.errors", "softmax"),
        (experiment(AB, comparisons=4), "stimuli.comparisons", "at least 4 classes"),
        (experiment(AB, classes=51), "stimuli.classes", "50"),
        (experiment(phase("train", "AB CD EF GH IJ"), classes=50), "stimuli.classes", "400"),
        (experiment(AB, participants=1_000_001), "participants", "1,000,000"),
        (experiment(), "phase", "no phases"),
        (experiment(*[AB] * 501), "phase", "500"),
        (experiment(AB, Phase("test")), "phase 2, trials", "no trials"),
        (experiment(phase("train", "AA")), "phase 1, trials.AA", "reflexivity"),
        (experiment(phase("train", "A1B4")), "phase 1, trials.A1B4", "class 4"),
        (experiment(phase("train", "AB", 10_001)), "phase 1, trials", "10,000"),
        (experiment(replace(AB, mastery=90)), "phase 1, mastery", "write 0.9"),
        (experiment(replace(AB, rule="at_least", at_least=31)), "phase 1, at_least", "30 trials"),
        (
            experiment(replace(AB, foils={TrialType("A", "B"): (1, 2)})),
            "phase 1, foils.AB",
            "2 foils",
        ),
        (experiment(AB, phase("test", "BA", on_fail="stop")), "phase 2, criterion", "criterion"),
        (
            experiment(AB, phase("test", "BA", criterion=1, on_fail="go-back", back_to="Strat")),
            "phase 2, back_to",
            'Did you mean "Start"',
        ),
        (replace(experiment(AB), groups=(Group("A"), Group("A"))), "group 2, name", "name"),
        (replace(experiment(AB), groups=(Group("A", {"k1": -1}),)), "group 1, model.k1", "from 0"),
    ],
)
def test_errors_name_their_place_and_cause(design, place, words):
    problem = check(design)[0]
    assert (problem.severity, problem.place) == ("error", place)
    assert words in problem.message


@pytest.mark.parametrize(
    ("design", "codes"),
    [
        (experiment(AB, phase("test", "BA")), []),
        (experiment(phase("test", "BA"), AB), []),
        (experiment(AB, phase("test", "AC")), ["unconnected"]),
        (experiment(AB, k2=2, k3=0.6), ["k-advice", "k-advice"]),
        (experiment(AB, name="enhanced-eps", k2=2, errors="punish"), []),
        (experiment(phase("train", "AB A1B2")), ["two-answers"]),
    ],
)
def test_warnings(design, codes):
    assert [(p.severity, p.code) for p in check(design)] == [("warning", code) for code in codes]


@pytest.mark.parametrize("text", ["A1B2", "a1b2", "A1-B2", " A1 → B2 "])
def test_pairs_as_people_type_them(text):
    assert parse_trial_type(text) == TrialType("A", "B", 1, 2)


@given(st.text() | st.text("ABab012-> "))
def test_any_text_is_a_trial_type_or_our_error(text):
    try:
        trial = parse_trial_type(text)
    except InputError:
        return
    assert parse_trial_type(str(trial)) == trial
