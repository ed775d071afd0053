"""Distributions in files and flags, and the populations that are made of them."""

from dataclasses import replace

import pandas as pd
import pytest

from eps_core import api, groups, kinds
from eps_core.base.parameter import LogNormal, PerPerson, Range, middle, number
from eps_core.base.problems import InputError, errors_in
from eps_core.cli.main import main
from eps_core.equivalence.design.experiment import Experiment, Group
from eps_core.equivalence.models.table import find_parameter, with_defaults
from eps_core.files.experiment.document import experiment_text, parse_experiment
from eps_core.files.experiment.examples import examples, load_example
from eps_core.files.experiment.populations import (
    POPULATIONS,
    has_paper_settings,
    notes_on_groups,
    paper_of,
    population,
    who_takes_part,
    with_paper_settings,
    with_people,
    with_population,
)

K1, THETA = find_parameter("k1"), find_parameter("theta")
ADULTS = with_defaults(population("adults").settings)


def every_group(experiment):
    return [experiment.settings(at) for at in range(len(experiment.groups))]


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("0.5x/3", LogNormal(0.5, 3)),
        ("0,5 ×/÷ 3", LogNormal(0.5, 3)),
        ("5e-1*/3", LogNormal(0.5, 3)),
        ({"Median": "50%", "spread": 3}, LogNormal(0.5, 3)),
        ("people 1, 0,5; 2", PerPerson((1, 0.5, 2))),
        ({"people": [1, "0.5"]}, PerPerson((1, 0.5))),
        ("1..2", Range(1, 2)),
    ],
)
def test_a_distribution_is_read_as_it_is_typed(given, expected):
    assert K1.parse(given) == expected == K1.parse(expected)


@pytest.mark.parametrize(
    ("given", "advice"),
    [
        ("0.5x/0.5", "factor from 1"),
        ("2x/3", "from 0 to 1"),
        ("0.5x/", "not a number"),
        ({"median": 0.5}, "spread = 2"),
        ({"people": []}, "each person's"),
        ({"people": 0.5}, "each person's"),
        ("people 0.5 7", "from 0 to 1"),
    ],
)
def test_a_bad_distribution_is_refused_with_its_fix(given, advice):
    with pytest.raises(InputError, match=advice):
        THETA.parse(given)


def test_a_conditioning_setting_takes_no_distribution():
    with pytest.raises(InputError, match="takes one number"):
        load_example("blocking").with_setting("pearce.beta", "0.1x/2")


def test_a_log_normal_is_not_the_range_of_the_same_numbers():
    assert LogNormal(1, 2) != Range(1, 2)
    assert (middle(LogNormal(1, 2)), middle(PerPerson((9, 1, 2)))) == (1, 2)


def test_a_mechanism_is_off_while_everyone_has_none_of_it():
    need = find_parameter("meaning").needs
    assert not any(map(need.is_met_by, [LogNormal(0, 5), PerPerson((0, 0))]))
    assert all(map(need.is_met_by, [LogNormal(1, 5), PerPerson((0, 1))]))


def test_people_move_together():
    assert K1.centred(PerPerson((1, 2, 8)), 4) == PerPerson((2, 4, 16))
    assert K1.centred(PerPerson((0, 0, 8)), 1) == PerPerson((1, 1, 9))
    assert THETA.centred(PerPerson((0.1, 0.5, 0.9)), 0.7) == PerPerson((0.3, 0.7, 1))


@pytest.mark.parametrize(
    "typed",
    [
        "k1 = { median = 1, spread = 2 }  # mine",
        'k1 = "1x/2"  # mine',
        "k1.median = 1  # mine\nk1.spread = 2",
        "[model.k1]  # mine\nmedian = 1\nspread = 2",
    ],
)
def test_distributions_are_saved_with_their_comments(typed):
    loaded = parse_experiment(f"[template]\nmembers = 3\n[model]\n{typed}\n")
    assert loaded.experiment.settings()["k1"] == LogNormal(1, 2)
    changed = groups.add_group(loaded.experiment).with_setting("k1", "3x/2")
    changed = changed.with_setting("gamma", "people 0 0.1", 1).with_setting("rate", "0.1x/2")
    text = experiment_text(changed, loaded.text)
    assert parse_experiment(text).experiment == changed
    assert "k1 = { median = 3, spread = 2 }" in text
    assert "# mine" in text


def test_every_setting_must_list_the_same_people():
    made = with_people(load_example("fig2a"), {"k1": PerPerson((1, 2)), "theta": PerPerson((1,))})
    (problem,) = errors_in(kinds.check(made))
    assert problem.field == ("model", "theta")
    assert "lists 1 value, and K1 Reinforcement lists 2" in problem.message


@pytest.mark.parametrize("name", POPULATIONS)
def test_a_shipped_population_runs_and_is_recognised_once_saved(name):
    shipped, made = population(name), with_population(load_example("fig2a"), name)
    assert 0 < shipped.left_out_error < 1
    for settings in (shipped.settings, *shipped.left_out.values()):
        assert not errors_in(kinds.check(with_people(made, settings)))
    saved = parse_experiment(experiment_text(made)).experiment
    assert saved.model == shipped.settings
    assert who_takes_part(saved).title == shipped.title


def test_a_population_is_still_known_with_every_slider_moved():
    made = with_population(load_example("fig2a"), "adults")
    for row in (row for row in made.parameters() if not row.choices):
        now = made.settings()[row.key]
        made = made.with_setting(row.key, row.centred(now, number(now) / 2 + 0.001))
    assert who_takes_part(made).title == "Typical adults, changed"


@pytest.mark.parametrize("name", [e.name for e in examples() if e.kind == "equivalence"])
def test_an_example_takes_adults_and_gets_its_own_settings_back(name):
    example = load_example(name)
    adults = with_population(example, "adults")
    eps = [settings for settings in every_group(adults) if settings["name"] == "eps"]
    assert eps
    assert all(settings == ADULTS for settings in eps)
    assert not errors_in(kinds.check(adults))
    back = with_paper_settings(replace(adults, title="Mine"))
    assert all(has_paper_settings(back, at) for at in range(len(back.groups)))
    if name.startswith("fig") or paper_of(example):
        assert back == replace(example, title="Mine")


def test_one_group_can_differ_in_who_takes_part():
    example = groups.add_group(load_example("fig2c"))
    made = with_population(example, "adults", 1)
    assert every_group(made) == [example.settings(), ADULTS]
    assert groups.differences(made, 1) == ["Typical adults"]
    assert with_paper_settings(made, 1) == example
    made = with_paper_settings(with_population(example, "adults"), 0)
    assert every_group(made) == [example.settings(), ADULTS]


def test_groups_lose_their_own_settings_and_a_rival_model_stays():
    rival = Group("Rival", {"name": "hebbian", "rate": 0.1})
    before = Experiment(model={"theta": 0.2}, groups=(Group("Weak", {"k2": 0.123}), rival))
    after = with_population(before, "adults")
    assert every_group(after) == [ADULTS, before.settings(1)]
    lost, kept = (note.message for note in notes_on_groups(before, after))
    assert ("Weak" in lost, "Rival" in kept) == (True, True)
    alone = with_population(replace(before, groups=(rival,)), "adults")
    assert every_group(alone) == [ADULTS]


def test_a_template_without_a_model_keeps_the_defaults():
    assert parse_experiment("[template]\nmembers = 5").experiment.settings() == with_defaults({})


def test_a_file_that_names_a_population_is_told_the_way():
    with pytest.raises(InputError, match="--population adults"):
        parse_experiment('[model]\npopulation = "adults"')


def test_the_flag_and_python_agree_and_set_comes_last(tmp_path):
    flags = ["--set", "k2=0.5x/2", "--population", "Adults", "--set", "k1={people=[1, 2]}"]
    out = ["--participants", "50", "--no-figures", "--out", str(tmp_path)]
    assert main(["run", "fig2c", *flags, *out]) == 0
    same = api.load("fig2c").change(k2="0.5x/2", population="adults", k1={"people": [1, 2]})
    expected = ADULTS | {"k2": LogNormal(0.5, 2), "k1": PerPerson((1, 2))}
    assert api.load(tmp_path / "experiment-as-run.toml").settings == same.settings == expected
    written = pd.read_csv(tmp_path / "participants.csv")
    table = same.change(participants=50).run().tables["participants"]
    assert written["k2"].tolist() == pytest.approx(table["k2"].tolist(), abs=1e-6)
    assert written["training_trials"].tolist() == table["training_trials"].tolist()


@pytest.mark.parametrize(
    ("source", "name", "said"),
    [("fig2a", "adult", "adults"), ("fig2a", "", "adults"), ("blocking", "adults", "conditioning")],
)
def test_a_population_that_cannot_take_part_is_refused(source, name, said, tmp_path, capsys):
    assert main(["run", source, "--population", name, "--out", str(tmp_path / "out")]) == 2
    assert said in capsys.readouterr().err.partition("--population")[2].partition(":")[2]
    assert not (tmp_path / "out").exists()
    with pytest.raises(InputError, match=said):
        api.load(source).change(population=name)


def test_the_methods_name_the_population_and_whose_it_is():
    example = groups.add_group(load_example("fig2a"))
    assert "population" not in kinds.methods_text(example)
    text = kinds.methods_text(with_population(example, "adults"))
    assert 'The parameters were those of the population "Typical adults".' in text
    assert "EPS Lab's own, not the EPS authors'" in text
    text = kinds.methods_text(with_population(example, "adults", 1).with_setting("k1", "7x/2", 1))
    assert 'of Group 2 were those of the population "Typical adults", except for K1' in text
    assert ("log-normal" in text, "7 ×/÷ 2" in text) == (True, True)
