import re
from dataclasses import replace

import numpy as np
import pytest

from eps_core.base.jobs import finish
from eps_core.base.problems import InputError
from eps_core.equivalence.engine.script import script_of
from eps_core.equivalence.models.eps import DERIVATIONS
from eps_core.equivalence.replay.derivation_table import derivation_table
from eps_core.equivalence.replay.frame import Viewing
from eps_core.equivalence.replay.playback import mean_frame, participant_playback, person_playback
from eps_core.equivalence.results.notable import notable_participants
from eps_core.equivalence.results.simulation import simulate
from eps_core.equivalence.step import Step
from eps_core.files.experiment.examples import load_example

PROTOCOL_1 = replace(load_example("fig2a"), participants=40)


@pytest.fixture(scope="module")
def playback():
    return participant_playback(PROTOCOL_1, 1)


def person(*steps, **settings):
    experiment = replace(PROTOCOL_1, model={"gamma": 0.0, **settings})
    return person_playback(script_of(steps), "Ann", experiment)


def trial(sample, choice, kind="feedback"):
    comparisons = tuple(f"{choice[0]}{number}" for number in (1, 2, 3))
    return Step(kind, sample, comparisons, choice[0] + sample[1], choice)


def test_the_first_trial_is_figure_11():
    right, wrong = person(trial("A1", "B1")).frame(1), person(trial("A1", "B2")).frame(1)
    assert right.chances == pytest.approx({"B1": 1 / 3, "B2": 1 / 3, "B3": 1 / 3})
    assert right.notes[0] == "New in memory: A1, B1, B2 and B3."
    assert [str(change) for change in right.changes] == [
        "A1→B1: 1 + K1 = 2",
        "B1→A1: 1 + K2 = 1.9",
    ]
    assert wrong.outcome.startswith("Chose B2: wrong, it was B1.")
    assert [str(change) for change in wrong.changes] == [
        "A1→B1: 1 + K3 = 1.5",
        "B1→A1: 1 + K4 = 1.45",
        "A1→B3: 1 + K3 = 1.5",
        "B3→A1: 1 + K4 = 1.45",
    ]


@pytest.mark.parametrize(
    ("choice", "settings", "words"),
    [
        ("B1", {"k2": 0.0}, "That link grows."),
        ("B2", {"k3": 0.0, "k4": 0.0}, "teaches nothing"),
        ("B2", {"policy": "softmax", "errors": "punish"}, "That link weakens, and so does"),
        ("B2", {"name": "enhanced-eps"}, "That link weakens, and so does"),
    ],
)
def test_the_words_follow_the_settings(choice, settings, words):
    assert words in person(trial("A1", choice), **settings).frame(1).outcome


def test_a_trial_with_no_route_is_called_a_guess():
    frame = person(trial("A1", "B1"), trial("C1", "D2", "test")).frame(2)
    assert "No training connects C with D" in frame.situation
    assert "guess" in frame.situation


def test_shown_weights_give_the_shown_chances(playback):
    direct = [playback.frame(t) for t in range(1, playback.timeline.end, 7)]
    direct = [frame for frame in direct if frame.weights]
    assert any("symmetry" in frame.situation for frame in direct)
    for frame in direct:
        total = sum(frame.weights.values())
        assert frame.chances == pytest.approx({k: h / total for k, h in frame.weights.items()})


@pytest.mark.parametrize("derivation", DERIVATIONS)
def test_a_derived_trial_is_explained_by_the_chances_it_had(derivation):
    experiment = PROTOCOL_1.with_setting("derivation", derivation).with_setting("theta", 0.6)
    playback = participant_playback(experiment, 2)
    frame = playback.frame(playback.timeline.end)
    assert re.search(r"it is equivalence across \d node", frame.situation)
    options = frame.explanation.options
    assert {option.name: option.chance for option in options} == pytest.approx(frame.chances)
    assert [o.chance for o in options] == pytest.approx(
        [0.6 * o.normalised + 0.4 / 3 for o in options]
    )
    assert "40% of such choices are guesses" in frame.explanation.notes[-1]


def test_table_8_holds_together(playback):
    end = playback.timeline.end
    table = derivation_table(playback.replay.ask_all(end, "A2", "C"))
    assert table.derivation.tolist() == [name for name in DERIVATIONS for _ in range(3)]
    for _, rows in table.groupby("derivation"):
        assert rows.probability.tolist() == pytest.approx(np.exp(-rows.cost).tolist())
        assert rows.h.tolist() == pytest.approx((rows.normalised / rows.normalised.min()).tolist())
    network = playback.frame(end).network
    for row in table[table.derivation == "max-product"].itertuples():
        clips = [network.clips.names.index(name) for name in row.path.split()]
        assert network.p[clips[:-1], clips[1:]].prod() == pytest.approx(row.probability)
    with pytest.raises(InputError, match="no set Z"):
        playback.replay.ask_all(end, "A2", "Z")


def test_every_step_of_every_kind_of_phase_has_a_frame():
    kinds = set()
    for name in ("delayed-retest", "meaningful-stimuli", "thinning", "retraining"):
        experiment = load_example(name)
        for group in range(len(experiment.groups)):
            playback = participant_playback(experiment, 1, group)
            for block in playback.timeline.blocks:
                assert playback.frame(block.end).outcome
                kinds.add(playback.replay.script[block.end - 1].kind)
    assert kinds == {"feedback", "silent", "test", "delay", "pretrained"}


def test_enhancement_links_sets_that_were_never_paired():
    playback = participant_playback(PROTOCOL_1.with_setting("name", "enhanced-eps"), 1)
    end, a1, c1 = playback.timeline.end, 0, 6
    before, after = playback.frame(end, Viewing(enhancement="before")), playback.frame(end)
    assert np.isnan(before.network.weights[a1, c1]) and before.network.kind.symbol == "h"
    assert (
        after.network.weights[a1, c1] > after.network.weights[a1, c1 + 1] > 0
        and after.network.link_kinds[a1, c1] == "derived"
    )
    assert playback.frame(5).network.kind.symbol == "h"
    assert playback.frame(5, Viewing(enhancement="after")).network.kind.symbol == "W"


@pytest.mark.parametrize("model", ["eps", "enhanced-eps"])
def test_the_mean_is_the_mean_of_the_replays(model):
    experiment = replace(PROTOCOL_1.with_setting("name", model), participants=4)
    view = Viewing(enhancement="after")
    replays = [participant_playback(experiment, number) for number in range(1, 5)]
    each = [one.frame(one.timeline.visits[1].end, view).network.weights for one in replays]
    mean = finish(mean_frame(experiment, 0, 1, view))
    np.testing.assert_allclose(mean.network.weights, np.mean(each, axis=0))
    assert mean.network.kind.symbol == ("W" if model == "enhanced-eps" else "h")
    assert "4 of 4 participants" in mean.situation


def test_best_typical_and_worst_are_in_that_order():
    results = finish(simulate(PROTOCOL_1))
    table = results.participants().set_index("participant")
    accuracy = table[["baseline", "symmetry", "transitivity", "equivalence"]].mean(axis=1)
    picks = notable_participants(results.groups[0])
    assert accuracy[picks["best"]] == accuracy.max()
    assert accuracy[picks["worst"]] == accuracy.min()
    assert accuracy.quantile(0.25) <= accuracy[picks["typical"]] <= accuracy.quantile(0.75)


def test_someone_is_picked_when_nobody_masters_training():
    hopeless = replace(PROTOCOL_1, model={"k1": 0.0, "k3": 0.0}, participants=3)
    assert set(notable_participants(finish(simulate(hopeless)).groups[0]).values()) <= {1, 2, 3}
    assert finish(mean_frame(hopeless)).situation == "Nobody completed this phase."


def test_jumps_land_on_blocks_phases_and_errors(playback):
    timeline, script = playback.timeline, playback.replay.script

    def visited(landmark):
        moments, t = [], 0
        while (t := timeline.after(t, landmark)) is not None:
            moments.append(t)
        return moments

    steps = list(enumerate((script[index] for index in range(len(script))), 1))
    assert visited("error") == [t for t, step in steps if not step.correct]
    assert visited("block") == [*(t for t, step in steps if step.trial == 1), timeline.end]
    phases = [t for t, step in steps if (step.block, step.trial) == (1, 1)]
    assert visited("phase") == [*phases, timeline.end]
    assert timeline.before(phases[2], "phase") == phases[1]
    assert timeline.before(phases[2] + 1, "phase") == phases[2]


def test_a_phase_a_second_takes_a_second_for_each_phase(playback):
    timeline = playback.timeline
    second = timeline.visits[1]
    assert timeline.advance(0, 1.5, "phase") == pytest.approx((second.start + second.end) / 2)
    assert timeline.advance(0, 2, "block") == pytest.approx(timeline.blocks[1].end)
    assert timeline.advance(4, 2, 3) == 10
    assert timeline.advance(0, 1e6, 1) == timeline.end


def test_a_place_is_found_again_under_other_settings(playback):
    slow = participant_playback(PROTOCOL_1.with_setting("k1", 0.6), 1)
    t = playback.timeline.end - 5
    there = slow.timeline.find(playback.timeline.place(t))
    assert there != t
    assert slow.frame(there).heading == playback.frame(t).heading
    assert slow.frame(there).sample == playback.frame(t).sample
    failing = participant_playback(replace(PROTOCOL_1, model={"k1": 0.0, "k3": 0.0}), 1)
    assert failing.timeline.find(playback.timeline.place(t)) == failing.timeline.end
