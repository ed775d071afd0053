from dataclasses import replace

import pytest
from scipy import stats

import eps_core
from eps_core.analysis import forecast
from eps_core.analysis.likeness import likeness
from eps_core.analysis.sweep.grid import Sweep
from eps_core.base.intervals import likely_counts
from eps_core.base.parameter import PerPerson
from eps_core.cli.main import main
from eps_core.equivalence.design.experiment import Group, Template
from eps_core.equivalence.design.phase import Phase, TrialType
from eps_core.equivalence.design.templates import new_experiment
from eps_core.files.experiment.examples import load_example
from eps_core.files.experiment.populations import population, with_people, with_population
from eps_core.human.published import study_with_adults
from eps_core.human.studies import experiment_of, published_groups

STANDARD = with_population(new_experiment(Template(members=5)), "adults")
TRAINING, TEST = STANDARD.phases[:-1], STANDARD.phases[-1]


def made(**answers):
    return with_population(new_experiment(Template(**{"members": 5, **answers})), "adults")


def ending(*phases):
    return replace(STANDARD, phases=(*TRAINING, *phases), template=None)


@pytest.mark.parametrize("size", [1, 12, 37, 500])
@pytest.mark.parametrize("share", [0.001, 0.2, 0.53, 0.999])
def test_the_expected_counts_are_the_binomials_middle_95_percent(share, size):
    assert likely_counts(share, size) == stats.binom.interval(0.95, size, share)


def test_a_forecast_in_words():
    words = [str(forecast.forecast(STANDARD, 0, share, 12)) for share in (0.2, 0.0, 1.0)]
    assert words == [f"In a study of 12, expect {counts}" for counts in ("0 to 5", "0", "12")]


def test_only_the_population_as_shipped_has_the_scorecards_error():
    error = population("adults").left_out_error
    assert forecast.forecast(STANDARD, 0, 0.2, 12).error == error
    said = forecast.trust(STANDARD, [0])
    assert f"{error * 100:.0f} points on average" in said and "not the EPS authors'" in said

    moved = STANDARD.with_setting("theta", 0.63)
    assert forecast.forecast(moved, 0, 0.2, 12).error is None
    assert "You have changed it" in forecast.trust(moved, [0])

    fitted = with_people(STANDARD, {"k1": PerPerson((1.0, 2.0, 3.0))})
    assert forecast.forecast(fitted, 0, 0.2, 12).error is None
    assert "a fit, not a prediction" in forecast.trust(fitted, [0])


def test_a_study_of_the_calibration_is_not_called_a_prediction():
    assert "fitted to this study" in forecast.trust(study_with_adults("Fields2012"), [0, 1])
    assert "fitted to this study" in forecast.trust(load_example("human-fields-2012"), [0, 1])
    assert "fitted to this study" not in forecast.trust(STANDARD, [0])


def test_the_papers_settings_predict_nothing():
    paper = load_example("fig2a")
    assert forecast.forecast(paper, 0, 0.2, 12) is None
    assert forecast.trust(paper, [0]) == forecast.NO_PREDICTION
    assert not list(forecast.cautions(paper, [0]))


def test_groups_of_different_people_are_named():
    both = replace(load_example("fig2a"), groups=(Group("Paper"), Group("Adults")))
    both = with_population(both, "adults", 1)
    assert forecast.trust(both, [0, 1]).startswith(f"Paper: {forecast.NO_PREDICTION} Adults: ")
    (caution,) = forecast.cautions(both, [0, 1])
    assert caution.message.startswith("Adults: Unlike any calibrated study")


def test_calibrated_designs_are_like_themselves_with_or_without_thinning_or_a_template():
    for group in published_groups():
        plain = group._replace(template=replace(group.template, thinning=False))
        for experiment in map(experiment_of, (group, plain)):
            assert likeness(replace(experiment, template=None), 0) == ([], [])


@pytest.mark.parametrize(
    ("experiment", "said"),
    [
        (made(members=9), "9 members (theirs: 3 to 7)"),
        (made(members=9), "a greatest nodal distance of 7 (theirs: 1 to 5)"),
        (made(classes=8), "8 classes (theirs: 2 to 6)"),
        (made(classes=4, comparisons=4), "4 comparisons (theirs: 2 to 3)"),
        (made(mastery=0.7), "mastery at 70% (theirs: 90%)"),
        (made(order="cumulative"), "cumulative training"),
        (made(protocol="simple-to-complex"), "tests between training stages"),
        (ending(replace(TEST, criterion=None), TEST), "repeated tests"),
        (ending(Phase("delay"), TEST), "a delay"),
        (ending(Phase(trials={TrialType("A", "B", 1, 2): 30}), TEST), "a reversal"),
        (ending(replace(TEST, criterion=0.8)), "a test criterion of 80% (theirs: 90%)"),
        (ending(replace(TEST, each_type=True)), "a criterion for each type of relation"),
        (load_example("fig2a"), "a mixed training structure"),
        (
            replace(STANDARD, groups=(Group(meaningful=tuple("ABCDE")),)),
            "100% of its stimuli meaningful (theirs: 0% to 20%)",
        ),
    ],
)
def test_a_design_says_how_it_is_unlike_the_calibrated_ones(experiment, said):
    assert said in likeness(experiment, 0).beyond


def test_the_phases_count_and_not_the_templates_label():
    mislabelled = replace(STANDARD, template=Template(members=9, protocol="simple-to-complex"))
    assert not list(forecast.cautions(mislabelled, [0]))


def test_a_design_between_calibrated_ones_names_the_nearest():
    (caution,) = forecast.cautions(made(members=4), [0])
    assert caution.severity == "note" and "5 members in place of 4 members" in caution.message


def test_a_sweep_says_how_far_to_trust_its_yields():
    marked = replace(STANDARD, stimuli=replace(STANDARD.stimuli, meaningful=("C",)))
    said = {
        p.code: p.message for p in Sweep.of(marked, "members=5,8", "name=eps,hebbian").problems()
    }
    assert "EPS Lab's own" in said["trust"] and "8 members" in said["uncalibrated"]
    assert "Hebbian" in said["meaning-ignored"]
    assert not Sweep.of(load_example("fig2a"), "k2=0,0.5").problems()


def test_a_number_that_replaces_a_spread_says_so(capsys):
    changed = eps_core.load("meaningful-stimuli").change(beta=0.5)
    assert any("same β" in note and "0.5x/2" in note for note in changed.check())
    assert main(["methods", "fig2a", "--population", "adults", "--set", "beta=0.5"]) == 0
    printed = capsys.readouterr()
    assert "0.5x/2" in printed.err and "Typical adults" in printed.out
