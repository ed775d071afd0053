"""What every equivalence model must do. A model is tested here by being in the table."""

import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import eps_core
from eps_core import kinds
from eps_core.base.jobs import finish
from eps_core.base.parameter import Range
from eps_core.equivalence.design.experiment import Group
from eps_core.equivalence.engine.likelihood import Likelihood
from eps_core.equivalence.engine.trial_log import trial_batches, trial_table
from eps_core.equivalence.models import table
from eps_core.equivalence.replay.frame import Viewing
from eps_core.equivalence.replay.means import mean_network
from eps_core.equivalence.replay.participant import replay, replay_script
from eps_core.equivalence.replay.playback import participant_playback
from eps_core.equivalence.results.simulation import simulate
from eps_core.figures.network.composition import compose
from eps_core.figures.style import Style
from eps_core.files.experiment.document import experiment_text, parse_experiment
from tests.equivalence.models import habit
from tests.reference.protocols import experiment, phase

MODELS = [*table.MODELS.values(), habit.MODEL]
every_model = pytest.mark.parametrize("model", MODELS, ids=lambda model: model.key)


@pytest.fixture(autouse=True)
def with_a_model_that_learns_in_tests(monkeypatch):
    monkeypatch.setitem(table.MODELS, "habit", habit.MODEL)
    monkeypatch.setitem(table.CHOICE.choices, "habit", "Habit")


def design(model, participants=30, **settings):
    """Every kind of step, and a test that is taken again."""
    return experiment(
        phase("pretrained", "CD", 1),
        phase("train", "AB BC", name="Both", mastery=0.7, correction=1, feedback=0.8),
        phase("delay", length=20),
        phase("test", "AB BA AC DA", 6, criterion=0.99, on_fail="go-back", back_to="Both"),
        participants=participants,
        name=model.key,
        **settings,
    )


def changed(row):
    """A legal value that is not the default."""
    if row.choices:
        return next(value for value in row.choices if value != row.default)
    return 0.7 * row.default or 0.3


def tables(experiment, jobs=1):
    return kinds.tables(finish(simulate(experiment, jobs)))


def same(first, second):
    return all(first[name].equals(second[name]) for name in first)


@every_model
def test_a_replay_equals_the_run(model):
    row = next(row for row in model.parameters if not row.choices)
    made = design(model, **{row.key: Range(changed(row), row.default)})
    log = next(log for _, log in trial_batches(made) if 17 in set(log["participant"]))
    played = replay(made, 17)
    script = played.script
    assert {script[t].kind for t in range(len(script))} == {
        "pretrained", "feedback", "silent", "delay", "test",
    }  # fmt: skip
    own = log.query("participant == 17").reset_index(drop=True)
    assert trial_table(script, "All").equals(own)

    again = replay_script(script, played.settings).script.trials.chances[script.is_trial]
    assert again == pytest.approx(script.trials.chances[script.is_trial], abs=1e-12)
    assert again.sum(axis=1) == pytest.approx(1)

    alone = replace(made, participants=1)
    played = replay(alone, 1)
    at_the_end = played.network(len(played.script)).weights
    np.testing.assert_allclose(at_the_end, finish(mean_network(alone)).weights, atol=1e-12)


@every_model
def test_it_says_whether_it_learns_in_tests(model):
    made = design(model)
    played = replay(made, 1)
    script = played.script
    other = replace(script, trials=script.trials.afresh())
    untaught = [script[t].kind in ("silent", "test") for t in range(len(script))]
    other.trials.rows["choice"][untaught] = (script.trials.rows["choice"][untaught] + 1) % 3
    ends = [replay_script(s, played.settings).network(len(script)).weights for s in (script, other)]
    assert np.array_equal(*ends, equal_nan=True) != model.learns_in_tests(played.settings)


@every_model
def test_threads_change_nothing(model):
    made = design(model, participants=101)
    assert same(tables(made, 1), tables(made, 3))


@every_model
def test_other_models_settings_change_nothing(model):
    foreign = {row.full_key: changed(row) for m in MODELS if m is not model for row in m.parameters}
    assert same(tables(design(model)), tables(design(model, **foreign)))


@every_model
def test_each_of_its_own_settings_that_is_in_use_changes_something(model):
    usual = tables(design(model))
    for row in (row for row in model.parameters if not row.needs):
        made = design(model, **{row.key: changed(row)})
        waits_for_another = any(
            other.needs and other.needs.key == row.key for other in model.parameters
        )
        assert waits_for_another or not same(usual, tables(made)), row.key


@every_model
def test_it_differs_from_the_other_models(model):
    own = tables(design(model))["relations"]
    assert own["correct"].notna().all()
    for other in (other for other in MODELS if other is not model):
        assert not own["correct"].equals(tables(design(other))["relations"]["correct"])


@every_model
def test_it_survives_save_and_load(model):
    everyones = {row.full_key: changed(row) for m in MODELS for row in m.parameters}
    groups = (Group("Shared"), *(Group(m.name, {"name": m.key}) for m in MODELS))
    own = {row.key: changed(row) for row in model.parameters}
    for made in (design(model, **own), replace(design(model, **everyones), groups=groups)):
        loaded = parse_experiment(experiment_text(made))
        assert (loaded.experiment.model, loaded.experiment.groups) == (made.model, made.groups)
        assert not loaded.notes
        assert same(tables(loaded.experiment), tables(made))


@every_model
def test_only_its_own_reading_is_filled(model):
    made = design(model)
    relations = tables(made)["relations"]
    for reading in table.READINGS:
        applies = reading is model.reading and reading.applies(made.settings())
        assert relations[reading.column].notna().any() == applies


@every_model
def test_the_likelihood_is_of_the_chances_that_a_participant_had(model):
    if not model.has_likelihood:
        pytest.skip(f"{model.name} says that it has no likelihood")
    played = replay(design(model), 2)
    steps = [played.script[t] for t in range(len(played.script))]
    chosen = [played.script.chances(t)[step.choice] for t, step in enumerate(steps) if step.choice]
    assert Likelihood(played.script)(played.settings) == pytest.approx(np.log(chosen).sum())


@every_model
def test_every_step_is_told_explained_and_drawn(model):
    playback, kinds_drawn = participant_playback(design(model), 1), set()
    played = playback.replay
    for t in range(len(played.script)):
        step, frame = played.script[t], playback.frame(t + 1)
        assert frame.situation and frame.outcome
        if step.kind == "test":
            explained = {option.name: option.chance for option in played.explain(t).options}
            assert explained == pytest.approx(played.script.chances(t))
        if step.kind not in kinds_drawn:
            kinds_drawn.add(step.kind)
            for picture in ("network", "heat-map"):
                assert compose(frame, Viewing(picture), Style(), 800, 500, caption=True).marks


@every_model
def test_it_is_described_and_swept_from_python(model, tmp_path):
    (path := tmp_path / "design.toml").write_text(experiment_text(design(model)), "utf-8")
    loaded, row = eps_core.load(path), next(row for row in model.parameters if not row.choices)
    assert model.citation in loaded.methods() and model.methods(loaded.settings) in loaded.methods()
    swept = loaded.sweep({row.key: [row.default, changed(row)]}).tables["sweep"]
    assert set(swept["status"]) == {"ok"} and swept[row.key].nunique() == 2


@pytest.mark.parametrize("model", table.MODELS.values(), ids=lambda model: model.key)
def test_no_code_outside_the_models_asks_for_it_by_name(model):
    root = Path(eps_core.__file__).parents[1]
    named = re.compile(rf'(=|in|\]|\)) [({{]?"{model.key}"|{re.escape(model.package)}\b')
    naming = {
        path.name
        for path in root.glob("eps_*/**/*.py")
        if "equivalence/models/" not in path.as_posix() and named.search(path.read_text("utf-8"))
    }
    assert naming <= {"model_settings.py"}  # which keeps the results of files from 1.0.0


def test_a_run_loads_no_other_models_kernels():
    code = """
import sys, eps_core
eps_core.load("fig2a").change(participants=1).run()
print(*(name for name in sys.modules if "equivalence.models." in name and "kernels" in name))
"""
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert loaded == ["eps_core.equivalence.models.eps.kernels"]
