import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from eps_core.base.jobs import finish
from eps_core.base.problems import InputError
from eps_core.equivalence.engine.likelihood import Likelihood
from eps_core.equivalence.engine.script import script_of
from eps_core.equivalence.engine.trial_log import trial_batches, trial_table
from eps_core.equivalence.models.eps import DERIVATIONS
from eps_core.equivalence.replay.means import mean_network, set_probabilities
from eps_core.equivalence.replay.participant import preview_block, replay, replay_script
from eps_core.equivalence.replay.playback import participant_playback
from eps_core.equivalence.results.simulation import simulate
from eps_core.equivalence.step import Step
from eps_core.files.experiment.examples import load_example
from tests.reference.audit import audit
from tests.reference.protocols import experiment, phase, random_experiment

MODELS = [{"derivation": name} for name in DERIVATIONS] + [{"name": "enhanced-eps"}]


@pytest.mark.parametrize("model", MODELS, ids=str)
def test_a_replay_is_that_participant_of_the_batch(model):
    retest = phase("test", "AC CA", criterion=0.9, on_fail="go-back", back_to="Both")
    design = experiment(phase("train", "AB BC", name="Both"), retest, participants=20, **model)
    log = [table for _, table in trial_batches(design)][-1]
    assert log["cycle"].max() == 3
    own = trial_table(replay(design, 17).script, "All")
    assert own.equals(log.query("participant == 17").reset_index(drop=True))
    row = finish(simulate(design)).participants().iloc[16]
    assert row["training_trials"] == (own["phase"] == 1).sum()


@pytest.mark.parametrize("model", MODELS, ids=str)
@pytest.mark.parametrize("seed", range(6))
def test_network_and_likelihood_match_the_reference(seed, model):
    design = random_experiment(seed, **model)
    agent, participant = audit(design).agent, replay(design, 1)
    script = participant.script
    network, names = participant.network(len(script)), script.clips.names
    links = {
        (names[a], names[b]): network.weights[a, b]
        for a, b in np.argwhere(~np.isnan(network.weights))
    }
    assert links == pytest.approx(agent.h, abs=1e-9)

    steps = [script[t] for t in range(len(script))]
    chosen = [
        participant.script.chances(t)[step.choice] for t, step in enumerate(steps) if step.choice
    ]
    rebuilt = script_of(steps)
    assert [rebuilt[t] for t in range(len(rebuilt))] == steps
    assert Likelihood(script)(participant.settings) == pytest.approx(np.log(chosen).sum(), abs=1e-7)
    driven = replay_script(script, participant.settings).script.trials.chances[script.is_trial, 0]
    assert driven == pytest.approx(script.trials.chances[script.is_trial, 0], abs=1e-9)


def test_changes_lead_from_one_moment_to_the_next():
    playback = participant_playback(load_example("fig2a").with_setting("gamma", 0), 3)
    participant = playback.replay
    number = participant.script.clips.names.index
    for t in range(25):
        h = np.nan_to_num(participant.network(t).weights, nan=1)
        for change in playback.frame(t + 1).changes:
            assert h[number(change.source), number(change.target)] == pytest.approx(change.before)
            h[number(change.source), number(change.target)] = change.after
        assert h == pytest.approx(np.nan_to_num(participant.network(t + 1).weights, nan=1))


@pytest.mark.parametrize("derivation", DERIVATIONS)
def test_an_explanation_gives_the_chances_that_the_participant_had(derivation):
    design = load_example("fig8cd").with_setting("derivation", derivation)
    participant = replay(design, 1)
    for t in range(len(participant.script) - 30, len(participant.script)):
        why = participant.explain(t)
        assert {o.name: o.chance for o in why.options} == pytest.approx(
            participant.script.chances(t)
        )
        network = participant.network(t + 1)
        number = network.clips.names.index
        for option in why.options:
            if not why.direct:
                assert option.chance == pytest.approx(
                    why.theta * option.normalised + (1 - why.theta) / 3
                )
            if derivation == "random-walk":
                assert why.flow[:, number(option.name)].sum() == pytest.approx(option.weight)
                assert why.flow.sum() == pytest.approx(why.steps)
            else:
                assert (option.path[0], option.path[-1]) == (why.sample, option.name)
            if derivation == "max-product":
                links = [network.p[number(a), number(b)] for a, b in pairwise(option.path)]
                assert math.prod(links) == pytest.approx(option.weight)


def test_asking_an_empty_network_gives_guesses():
    why = replay(load_example("fig2a"), 1).ask(0, "A1", ["C1", "C2"])
    assert [(option.chance, option.path) for option in why.options] == [(0.5, ()), (0.5, ())]


def test_the_mean_network_is_the_mean_of_the_replays():
    design = replace(load_example("fig6b"), participants=4)
    replays = [replay(design, participant) for participant in range(1, 5)]
    networks = [r.network(int((r.script.places["phase"] <= 1).sum())) for r in replays]
    mean = finish(mean_network(design, phase=1))
    assert mean.participants == 4
    assert mean.p == pytest.approx(np.mean([network.p for network in networks], axis=0))
    assert mean.weights == pytest.approx(
        np.mean([n.weights for n in networks], axis=0), nan_ok=True
    )
    assert (mean.trained == networks[0].trained).all()


def test_the_enhanced_network_is_the_references_w():
    design = experiment(phase("train", "AB BC"), name="enhanced-eps", participants=1)
    w, participant = audit(design).agent.spread(), replay(design, 1)
    names = participant.script.clips.names
    expected = np.array([[w[a, b] for b in names] for a in names])
    assert participant.network(len(participant.script), enhanced=True).p == pytest.approx(
        expected, abs=1e-9
    )
    assert finish(mean_network(design, enhanced=True)).p == pytest.approx(expected, abs=1e-9)


def test_set_probabilities_agree_with_tested_relations():
    design = replace(load_example("fig3"), participants=30)
    clips, matrix = finish(set_probabilities(design))
    for row in finish(simulate(design)).relations().itertuples():
        assert matrix[tuple(map(clips.sets.index, row.relation))] == pytest.approx(row.probability)


def test_a_preview_is_one_block():
    block = preview_block(load_example("fig2a"), None, 4)
    assert sorted(step.sample[0] + step.answer[0] for step in block) == sorted(
        ["BA", "CB", "CD"] * 9
    )
    assert len({step.comparisons.index(step.answer) for step in block}) == 3


def test_a_choice_that_was_not_shown_is_refused():
    with pytest.raises(InputError, match="Trial 1"):
        script_of([Step("test", "A1", ("B1", "B2"), "B1", "B3")])
