"""Settings belong to their model."""

from dataclasses import replace

import pytest

import eps_core
from eps_core.base.problems import InputError
from eps_core.cli.main import main
from eps_core.equivalence.design.experiment import Group
from eps_core.files.experiment.document import experiment_text, parse_experiment
from eps_core.files.experiment.examples import load_example

FIG6A = load_example("fig6a")
PHASE = '[[phase]]\ntype = "train"\ntrials = { AB = 9 }\n'
TWO_GROUPS = '[[group]]\nname = "One"\n[[group]]\nname = "Two"\nmodel = "enhanced-eps"\n'
MIXED = replace(FIG6A, groups=(Group("One"), Group("Two", {"name": "enhanced-eps"})))


def betas(experiment):
    return [experiment.settings(group)["beta"] for group in range(len(experiment.groups))]


def test_switching_uses_the_models_own_values_and_keeps_the_others():
    switched = FIG6A.with_setting("name", "enhanced-eps")
    assert betas(FIG6A) == [0.02] and betas(switched) == [0.07]
    saved = parse_experiment(experiment_text(switched.with_setting("beta", 0.2))).experiment
    assert betas(saved) == [0.2]
    assert saved.with_setting("name", "eps").settings() == FIG6A.settings()


def test_a_group_that_switches_uses_that_models_own_values():
    assert betas(MIXED) == [0.02, 0.07]
    own = MIXED.with_setting("beta", 0.3, 1)
    assert betas(own) == [0.02, 0.3] and betas(own.with_setting("name", "eps", 1)) == [0.02, 0.02]


def test_a_full_key_sets_one_model_and_a_bare_key_each_in_use():
    assert betas(MIXED.with_setting("enhanced-eps.beta", 0.5)) == [0.02, 0.5]
    assert betas(MIXED.with_setting("EPS.Beta", 0.5)) == [0.5, 0.07]
    assert betas(MIXED.with_setting("beta", 0.5)) == [0.5, 0.5]
    with pytest.raises(InputError, match=r'Did you mean "eps\.k1"'):
        MIXED.with_setting("eps.kk1", 1)


def test_fig6a_switched_by_set_masters_training(tmp_path, capsys):
    flags = ["--set", "name=enhanced-eps", "--participants", "50", "--no-figures"]
    assert main(["run", "fig6a", *flags, "--out", str(tmp_path)]) == 0
    assert "50 of 50" in capsys.readouterr().out
    again = eps_core.load(tmp_path / "experiment-as-run.toml")
    assert again.settings["beta"] == 0.07 and not again.check()


def test_settings_given_with_a_name_go_to_that_model_in_any_order(tmp_path):
    assert eps_core.load("fig6a").change(beta=0.3, name="enhanced-eps").settings["beta"] == 0.3
    flags = ["--set", "beta=0.3", "--set", "name=enhanced-eps", "--participants", "1"]
    assert main(["run", "fig6a", *flags, "--no-figures", "--out", str(tmp_path)]) == 0
    again = eps_core.load(tmp_path / "experiment-as-run.toml")
    assert (again.settings["beta"], again.change(name="eps").settings["beta"]) == (0.3, 0.02)


def test_a_sweep_over_models_uses_each_ones_own_values():
    small = eps_core.load("fig6a").change(participants=20)
    table = small.sweep({"name": ["eps", "enhanced-eps"]}).tables["sweep"]
    assert set(table["status"]) == {"ok"}
    swept = small.sweep({"name": ["eps", "enhanced-eps"], "enhanced-eps.beta": [0.07, 0.2]})
    scores = swept.tables["sweep"].query("type == 'symmetry'").groupby("name")["correct"]
    assert scores.nunique().to_dict() == {"eps": 1, "enhanced-eps": 2}


@pytest.mark.parametrize(
    ("model", "groups", "expected"),
    [
        ("beta = 0.02 # the paper's", TWO_GROUPS, [0.02, 0.02]),
        ('name = "enhanced-eps"\nk1 = 5\nbeta = 0.02 # the paper\'s', "", [0.02]),
    ],
)
def test_a_file_that_relied_on_sharing_keeps_its_values_with_a_warning(model, groups, expected):
    loaded = parse_experiment(f"[model]\n{model}\n{PHASE}{groups}")
    assert betas(loaded.experiment) == expected
    assert [(note.code, note.severity) for note in loaded.notes] == [("shared-setting", "warning")]
    edited = loaded.experiment.with_setting("enhanced-eps.beta", 0.1)
    text = experiment_text(edited, loaded.text)
    again = parse_experiment(text)
    assert again.experiment == edited and not again.notes and "the paper's" in text


def test_a_group_that_sets_its_own_value_never_relied_on_sharing():
    groups = TWO_GROUPS.replace('"enhanced-eps"', '{ name = "enhanced-eps", beta = 0.1 }')
    loaded = parse_experiment(f"[model]\nbeta = 0.02\n{PHASE}{groups}")
    assert betas(loaded.experiment) == [0.02, 0.1] and not loaded.notes


def test_adding_a_group_to_a_typed_file_does_not_start_sharing():
    loaded = parse_experiment(f"[model]\nbeta = 0.02\n{PHASE}")
    edited = replace(loaded.experiment, groups=MIXED.groups)
    assert betas(parse_experiment(experiment_text(edited, loaded.text)).experiment) == [0.02, 0.07]


def test_a_key_under_the_wrong_model_or_given_twice_is_refused():
    with pytest.raises(InputError, match=r"enhanced-eps\.k1: There is no such key"):
        parse_experiment(f"[model.enhanced-eps]\nk1 = 2\n{PHASE}")
    with pytest.raises(InputError, match="given twice"):
        parse_experiment(f"[model]\nk1 = 2\n[model.eps]\nk1 = 3\n{PHASE}")
