"""Every later version must open these format 1 files, and read the same experiments from them."""

from pathlib import Path

import pytest

from eps_core import kinds
from eps_core.base.parameter import Range
from eps_core.base.problems import errors_in
from eps_core.equivalence.design.experiment import Group, Stimuli, Template
from eps_core.equivalence.design.notation import parse_trial_type
from eps_core.equivalence.design.phase import Phase
from eps_core.files.experiment.document import experiment_text, parse_experiment, read_experiment

CORPUS = Path(__file__).parent / "corpus"


def read(name):
    return read_experiment(CORPUS / f"{name}.toml").experiment


def keyed(**values):
    return {parse_trial_type(name): value for name, value in values.items()}


@pytest.mark.parametrize("path", sorted(CORPUS.glob("*.toml")), ids=lambda path: path.stem)
def test_opens_and_saves(path):
    experiment = read_experiment(path).experiment
    assert errors_in(kinds.check(experiment)) == []
    assert parse_experiment(experiment_text(experiment)).experiment == experiment


def test_every_equivalence_key():
    experiment = read("equivalence-by-hand")
    assert (experiment.participants, experiment.seed, experiment.grouping) == (40, 7, "type")
    assert experiment.stimuli == Stimuli(
        4, 3, {"A": "Spoken words", "B": "Pictures", "E": ""}, ("dog", "cat", "bird", "fish")
    )
    assert experiment.model["eps.k2"] == Range(0.1, 0.9)
    assert experiment.model["enhanced-eps.alpha"] == 0.5  # another model's key is kept
    assert experiment.phases == (
        Phase("pretrained", trials=keyed(CX=1), strength=20),
        Phase("train", "Baseline", keyed(AB=12, BC=12), rule="at_least", at_least=20,
              correction=10),
        Phase("train", "", keyed(A1B1=6, A2B2=6), 2, keyed(A1B1=(2, 3)), "consecutive",
              consecutive=8, feedback=0.5),
        Phase("train", "", keyed(AB=8), rule="blocks", blocks=2),
        Phase("delay", length=50),
        Phase("test", "Mixed", keyed(BA=8, AC=8, CA=8), criterion=0.75, each_type=True,
              on_fail="go-back", back_to="Baseline", max_cycles=2),
    )  # fmt: skip
    own = (
        Phase("train", "", keyed(AB=24), mastery=0.8),
        Phase("test", "", keyed(BA=8), blocks=2, criterion=0.9, on_fail="stop"),
    )
    model = {"name": "enhanced-eps", "enhanced-eps.beta": 0.1}
    assert experiment.groups == (Group("Control"), Group("Enhanced", model, own))


def test_defaults():
    experiment = read("equivalence-shortest")
    assert (experiment.participants, experiment.seed, experiment.stimuli) == (
        1000,
        1,
        Stimuli(3, 3),
    )
    train, test = experiment.phases
    assert (train.rule, train.mastery, train.max_blocks, train.feedback) == ("mastery", 0.9, 100, 1)
    assert test.criterion is None
    settings = experiment.settings()
    assert [settings[key] for key in ("gamma", "k1", "k2", "k3", "k4")] == [
        0.001,
        1,
        0.9,
        0.5,
        0.45,
    ]


def test_a_template_alone_makes_the_phases():
    experiment = read("equivalence-template")
    assert experiment.template == Template(
        3, 4, 3, "many-to-one", "concurrent", "simultaneous", 0.85, 36, True
    )
    assert experiment.phases[0].trials == keyed(BA=12, CA=12, DA=12)


def test_conditioning_keys():
    experiment = read("conditioning-by-hand")
    assert (experiment.seed, experiment.probes) == (3, ("A", "B", "AB", "B>(food)"))
    assert experiment.settings()["rescorla-wagner.alpha"] == 0.3
    assert [group.name for group in experiment.groups] == ["Blocking", "Control"]
    phase = experiment.groups[1].phases[1]
    assert (phase.trials, phase.order, phase.beta) == ("10AB+", "blocked", 0.25)
    assert (phase.lambda_, phase.delay) == (0.5, 2)
