"""EPS Lab's additions to EPS, against values worked out by hand."""

import math
from dataclasses import replace

import numpy as np
import pytest

from eps_core.base.jobs import finish
from eps_core.equivalence.design.experiment import Group, Template
from eps_core.equivalence.design.methods import methods_text
from eps_core.equivalence.design.templates import new_experiment
from eps_core.equivalence.design.validation import check
from eps_core.equivalence.engine.likelihood import Likelihood
from eps_core.equivalence.replay.participant import replay
from eps_core.equivalence.replay.playback import participant_playback
from eps_core.equivalence.results.simulation import simulate
from eps_core.files.experiment.document import experiment_text, parse_experiment
from eps_core.files.experiment.populations import with_population
from tests.reference.protocols import experiment, phase

SURE = {"policy": "softmax", "errors": "punish", "beta": 2, "gamma": 0, "k2": 1}
LOADS = {"strain": 0.01, "backward": 7, "turning": 2, "meaning": 0.5}


def design(trained, tested, meaningful=(), each=3, **model):
    training = phase("train", trained, 60, rule="blocks")
    made = experiment(training, phase("test", tested, each), **{**SURE, **LOADS, **model})
    return replace(made, stimuli=replace(made.stimuli, meaningful=meaningful))


@pytest.mark.parametrize(
    ("trained", "tested", "meaningful", "load"),
    [
        ("AB BC", "BA", (), 0),
        ("AB BC", "AC", (), 1),
        ("AB AC", "BC", (), 1),
        ("BA CA", "BC", (), 1 + 2),
        ("AB BC", "CA", (), 1 + 7),
        ("AB BC CD", "AD", (), (1 + 1) * 2),
        ("AB BC CD", "DA", (), (8 + 8) * 2),
        ("AB BC", "CA", ("C",), 8),
        ("AB BC", "CA", ("A",), 8 / 2),
        ("AB BC", "CA", ("B",), 8 / 4),
    ],
)
def test_the_load_of_a_chain(trained, tested, meaningful, load):
    played = replay(design(trained, tested, meaningful), 1)
    last, held = len(played.script) - 1, math.exp(-0.01 * load)
    assert max(played.script.chances(last).values()) == pytest.approx(held + (1 - held) / 3)
    assert played.explain(last).theta == pytest.approx(held)


def test_a_relation_that_is_worked_out_becomes_direct_and_is_drawn_so():
    made = design("AB BC", "A1C1", each=6, strain=0, rehearsal=0.26)
    playback = participant_playback(made, 1)
    start, (a1, c1) = playback.timeline.end - 6, (0, 6)
    assert np.isnan(playback.frame(start + 3).network.weights[a1, c1])
    assert playback.frame(start + 4).network.link_kinds[a1, c1] == "derived"
    assert "no chain is needed" in playback.frame(start + 5).situation


def test_repeated_tests_improve_only_with_learning_in_tests():
    def last_test(rehearsal):
        made = design("AB BC", "CA", each=9, strain=0.15, rehearsal=rehearsal)
        tests = (replace(made.phases[1], name=f"Test {number}") for number in range(6))
        table = finish(simulate(replace(made, phases=(made.phases[0], *tests)))).relations()
        return table["correct"].iloc[-1]

    held, error = math.exp(-0.15 * 8), math.sqrt(0.25 / (400 * 9))
    assert last_test(0) == pytest.approx(held + (1 - held) / 3, abs=3 * error)
    assert last_test(0.35) > last_test(0) + 0.2


@pytest.mark.parametrize("participant", range(1, 6))
def test_the_likelihood_is_of_the_chances_that_a_typical_adult_had(participant):
    made = new_experiment(Template(members=4, protocol="simple-to-complex", thinning=True))
    made = replace(made, stimuli=replace(made.stimuli, meaningful=("B1",)))
    played = replay(with_population(made, "adults"), participant)
    script = played.script
    chosen = [script.chances(t)[script[t].choice] for t in range(len(script))]
    assert Likelihood(script)(played.settings) == pytest.approx(np.log(chosen).sum())


def test_meaningful_stimuli_are_saved_checked_and_described():
    groups = (Group("Shared"), Group("None", meaningful=()), Group("One", meaningful=("C2",)))
    made = replace(design("AB BC", "CA", ("B",)), groups=groups)
    loaded = parse_experiment(experiment_text(made)).experiment
    assert [loaded.meaningful_names(at) for at in range(3)] == [("B",), (), ("C2",)]
    assert "meaningful" in methods_text(made) and "C2" in methods_text(made)

    def codes(*names, **model):
        return {problem.code for problem in check(design("AB BC", "CA", names, **model))}

    assert all("bad-meaningful" in codes(name) for name in ("Z", "B4", "dog"))
    assert codes("B", strain=0) - codes("B") == {"meaning-ignored"}
