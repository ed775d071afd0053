from dataclasses import replace

import pandas as pd
import pytest

import eps_core as eps
from eps_core.analysis.scorecard import scoring
from eps_core.analysis.scorecard.card import MEAN, overall_mean
from eps_core.base.jobs import finish
from eps_core.cli.main import main
from eps_core.equivalence.design.validation import check
from eps_core.equivalence.models.table import MODELS
from eps_core.equivalence.results.simulation import simulate
from eps_core.files.experiment.populations import population, who_takes_part, with_population
from eps_core.human.published import published_yields, study_with_adults
from eps_core.human.studies import experiment_of, published_groups
from eps_core.views.scorecard import scorecard_charts

pytestmark = pytest.mark.usefixtures("quick_scorecard")
GROUPS = published_groups()


def test_each_yield_is_that_of_running_the_groups_experiment():
    card = finish(scoring.score())
    assert len(card.entries) == len(MODELS) + 3
    for group, predicted in zip(GROUPS, card.entries[0].predicted, strict=True):
        experiment = replace(with_population(experiment_of(group), "adults"), participants=10)
        assert finish(simulate(experiment)).groups[0].formed.share == predicted
    for entry in card.entries[1:-1]:
        assert entry.left_out == entry.predicted and not entry.fitted
    assert [entry.effects[0].tuned for entry in card.entries[:2]] == [True, False]


def test_a_study_is_predicted_from_the_settings_fitted_without_it(monkeypatch):
    adults = population("adults")
    left_out = dict.fromkeys((group.study for group in GROUPS), adults.settings)
    left_out["AyresPereira2019large"] = {**adults.settings, "eps.theta": 0.0}  # only guesses
    monkeypatch.setattr(scoring, "population", lambda _: replace(adults, left_out=left_out))
    card = finish(scoring.score())
    table = card.yields().query("model == @adults.title")
    differing = table[table.predicted != table.left_out]
    assert list(differing.study) == ["AyresPereira2019large"] * 2 and not differing.left_out.any()
    first, *_, last = scorecard_charts(card)
    assert list(first.table.predicted) == list(table.left_out)
    assert list(last.table.fitted) == list(table.predicted) and "not a prediction" in last.title


def test_every_study_has_its_left_out_fit():
    assert set(population("adults").left_out) == {group.study for group in GROUPS}


def test_the_overall_mean_leaves_the_study_out_too():
    mean = overall_mean()
    formed, people = sum(group.formed for group in GROUPS), 344
    assert mean.predicted[0] == formed / people
    assert mean.left_out[0] == (formed - 8) / (people - 20)  # Fields et al.: 0 and 8 of 10
    assert round(mean.error(in_sample=True)) == 28 and mean.error() > mean.error(in_sample=True)


def test_equal_designs_run_once(monkeypatch):
    ran = []
    monkeypatch.setattr(scoring, "simulate", lambda e, jobs: ran.append(e) or simulate(e, jobs))
    finish(scoring.score())
    hebbian = [experiment for experiment in ran if experiment.model_of(0).key == "hebbian"]
    assert len(hebbian) == len({group.template for group in GROUPS})


def test_the_command_and_the_function_give_the_same_tables(tmp_path, capsys):
    flags = ["--out", str(tmp_path), "--format", "svg", "--greyscale", "--jobs", "1"]
    assert main(["scorecard", *flags]) == 0
    printed, results = capsys.readouterr().out, eps.scorecard()
    assert "two collaborating labs" in printed and "tuned, so no prediction" in printed
    for name, table in results.tables.items():
        pd.testing.assert_frame_equal(pd.read_csv(tmp_path / f"{name}.csv"), table, atol=1e-4)
    assert {path.stem for path in tmp_path.glob("*.svg")} == set(results.figure_names)
    yields, errors = results.tables["yields"], results.tables["errors"].set_index("model")
    assert list(yields)[:7] == ["model", "study", "group", "formed", "n", "predicted", "left_out"]
    assert MEAN in errors.index
    for model, rows in yields.groupby("model"):
        missed = ((rows.left_out - rows.formed / rows.n).abs() * rows.n).sum() / rows.n.sum()
        assert errors.left_out_error[model] == pytest.approx(100 * missed)
    assert results.tables["effects"].met.tolist()[:2] == [1, 0]


@pytest.mark.parametrize("study", sorted({group.study for group in GROUPS}))
def test_an_opened_study_has_typical_adults_and_its_peoples_yields(study):
    experiment = study_with_adults(study)
    assert not check(experiment) and who_takes_part(experiment).kind == "population"
    assert "not a prediction" in experiment.description
    found = [(one.group, one.formed, one.participants) for one in published_yields(experiment)]
    assert found == [(g.name, g.formed, g.n) for g in GROUPS if g.study == study]
