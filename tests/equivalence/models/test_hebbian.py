import json
from pathlib import Path

import numpy as np
import pytest

import eps_core
from eps_core.analysis.fitting.fit import FitOptions
from eps_core.analysis.fitting.results import EXACT, SIMULATED
from eps_core.analysis.fitting.variants import compare
from eps_core.base.jobs import finish
from eps_core.base.parameter import Range
from eps_core.equivalence.design.validation import check
from eps_core.equivalence.engine.trial_log import trial_table
from eps_core.equivalence.models.hebbian import MODEL
from eps_core.equivalence.models.hebbian.kernels import teach
from eps_core.equivalence.models.stepping import Learner
from eps_core.equivalence.models.trials import as_trials
from eps_core.equivalence.replay.participant import replay
from eps_core.equivalence.replay.playback import participant_playback
from eps_core.equivalence.results.simulation import simulate
from eps_core.equivalence.stimuli import Clips
from eps_core.human.loading import import_data
from tests.reference import hebbian
from tests.reference.protocols import experiment, phase, random_experiment

AUTHORS = json.loads(Path(hebbian.__file__).with_suffix(".json").read_text("utf-8"))


def _teach(memory, rows, sample, chosen, growth, decay):
    teach(memory, rows[0], sample, chosen, growth, decay)


teach_once = MODEL.kernels.entry(_teach)


def noise(draw, index):
    """u or v of a trial, from SplitMix64 written out."""

    def scramble(word):
        word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        word = (word ^ word >> 27) * 0x94D049BB133111EB % 2**64
        return word ^ word >> 31

    word = scramble((scramble(int(draw * 2**53)) + 0x9E3779B97F4A7C15 * (index + 1)) % 2**64)
    return (70 + int(30 * (word >> 11) * 2.0**-53)) / 100


@pytest.mark.parametrize("name", AUTHORS["deterministic"])
def test_the_authors_weights_without_noise(name):
    case, clips = AUTHORS["deterministic"][name], Clips(tuple("ABCDE"), 2)
    settings, number = {"threshold": case["theta"], "rate": case["beta"]}, clips.names.index
    learner, u = Learner(MODEL.kernels, clips, settings), case["noise"]
    learner.follow(as_trials([]), afresh=True)
    for trial in case["trials"] * case["repeats"]:
        sample, shown = number(trial["sample"]), list(map(number, trial["comparisons"]))
        chosen = shown[learner.follow(as_trials([(sample, *shown)]))[0].argmax()]
        growth = u if chosen == number(trial["correct"]) else -u
        teach_once(learner.memory, MODEL.kernels.rows(settings), sample, chosen, growth, u)
    found = {pair: learner.memory.w[number(pair[:2]), number(pair[2:])] for pair in case["weights"]}
    assert found == pytest.approx(case["weights"], abs=1e-7)


@pytest.mark.parametrize("name", AUTHORS["stochastic"])
def test_the_authors_mean_relatedness(name):
    case = AUTHORS["stochastic"][name]
    design = experiment(
        phase("train", " ".join(case["trained"]), 3, rule="blocks", blocks=case["blocks"]),
        phase("test", "AB AC BC", 3),
        participants=1000,
        name="hebbian",
        threshold=case["theta"],
        rate=case["beta"],
    )
    found = finish(simulate(design)).relations().set_index("relation")["relatedness"]
    for relation, given in case["weights"].items():
        # A link that one run in thirty forms is held to three of the author's standard errors.
        is_rare = 0 < given["share_positive"] < 1
        tolerance = 3 * given["sd"] / case["runs"] ** 0.5 if is_rare else 0.01
        assert found[relation] == pytest.approx(given["mean"], abs=tolerance)


@pytest.mark.parametrize("seed", range(30))
def test_random_protocols_against_the_plain_reference(seed):
    settings = {"threshold": [0.1, 0.35, 0.45][seed % 3], "rate": [0.1, 0.5][seed % 2]}
    played = replay(random_experiment(seed, name="hebbian", **settings), 1)
    script = played.script
    w, number = np.zeros((len(script.clips),) * 2), script.clips.names.index
    for t in range(len(script)):
        step, row = script[t], script.trials.rows[t]
        if step.kind == "pretrained":
            pair = number(step.sample), number(step.answer)
            w[pair] = w[pair[::-1]] = 1 - 1 / step.amount
        elif step.kind != "delay":
            sample = number(step.sample)
            among = hebbian.candidates(w[sample, list(map(number, step.comparisons))])
            assert list(script.chances(t).values()) == pytest.approx(among / among.sum())
            assert script.chances(t)[step.choice] > 0
            if step.kind == "test":
                assert row["reading"] == pytest.approx(w[sample, number(step.answer)], abs=1e-12)
            elif step.kind == "feedback":
                u, v = (noise(row["draw"], index) for index in (0, 1))
                chosen = number(step.choice)
                w = hebbian.taught(w, sample, chosen, step.correct, **settings, u=u, v=v)
    assert np.nan_to_num(played.network(len(script)).weights) == pytest.approx(w, abs=1e-12)


def test_the_pole_is_guarded():
    clips, settings = Clips(("A", "B"), 2), {"threshold": 0.35, "rate": 1}
    learner = Learner(MODEL.kernels, clips, settings)
    learner.follow(as_trials([]), afresh=True)
    for growth in (-1.0, 1.0):  # the first leaves a weight of exactly −1
        teach_once(learner.memory, MODEL.kernels.rows(settings), 0, 2, growth, 1.0)
    assert learner.memory.w[0, 2] == 1


def relations_of(example, group):
    table = eps_core.load(example).change(participants=300).run().tables["relations"]
    return table[table["group"] == group]


def test_devanys_contrast_comes_from_the_threshold():
    for group, derived in (("Hebbian, with language", True), ("Hebbian, without", False)):
        by_type = relations_of("hebbian-devany", group).groupby("type")["relatedness"].mean()
        assert by_type["symmetry"] == pytest.approx(by_type["baseline"], abs=1e-12)
        assert by_type["equivalence"] > 0.3 if derived else by_type["equivalence"] == 0


def test_it_hardly_gets_past_one_node():
    by_nodes = relations_of("hebbian-spencer-chase", "Hebbian").groupby("nodes")["relatedness"]
    assert by_nodes.mean()[1] > 0.3 and (by_nodes.mean()[2:] < 0.01).all()


def test_relatedness_is_a_chart_and_is_empty_for_eps():
    results = eps_core.load("hebbian-sidman-tailby").change(participants=20).run()
    filled = results.tables["relations"].groupby("group")["relatedness"].count()
    assert filled.to_dict() == {"EPS": 0, "Hebbian": 12}
    figure = results.figure("relatedness-by-type")
    assert figure.axes[0].get_ylabel() == "Relatedness W"
    keys = {text.get_text() for legend in figure.legends for text in legend.get_texts()}
    assert "95% interval" in keys and not keys & {"EPS", "Chance"}
    assert (
        "relatedness-by-type"
        not in eps_core.load("fig2a").change(participants=2).run().figure_names
    )


def test_a_derived_link_forms_in_training_and_is_told():
    playback = participant_playback(experiment(phase("train", "AB BC", 30), name="hebbian"), 1)
    frames = [playback.frame(t) for t in range(1, playback.timeline.end + 1)]
    network, number = frames[-1].network, frames[-1].network.clips.names.index
    assert network.link_kinds[number("A1"), number("C1")] == "derived"
    assert network.weights[number("A1"), number("C1")] > 0.2
    assert any("Activity spreads" in frame.outcome for frame in frames)
    for frame in frames:
        for change in frame.changes:
            now = np.nan_to_num(frame.network.weights[number(change.source), number(change.target)])
            assert change.after == pytest.approx(now)


def test_it_warns_of_a_high_rate_and_of_what_it_has_no_rule_for():
    def codes(*phases, **settings):
        design = experiment(phase("train", "AB"), *phases, name="hebbian", **settings)
        return [problem.code for problem in check(design)]

    assert codes(rate=0.5) == []
    assert codes(rate=0.51) == codes(rate=Range(0.1, 0.6)) == ["rate-advice"]
    assert codes(phase("delay"), phase("pretrained", "BC")) == ["no-forgetting", "own-rule"]


def test_it_is_compared_with_other_models_only_on_test_scores(tmp_path):
    design = experiment(phase("train", "AB BC"), phase("test", "BA CA"), name="hebbian")
    trial_table(replay(design, 1).script, "All").to_csv(tmp_path / "log.csv", index=False)
    data, options = (
        finish(import_data([tmp_path / "log.csv"])),
        FitOptions(intervals=False, simulated=20),
    )
    by_choices = finish(compare(design.with_setting("name", "eps"), data, "k1", options)).fits
    assert MODEL.name not in by_choices and {fit.method for fit in by_choices.values()} == {EXACT}
    by_scores = finish(compare(design, data, "threshold", options))
    assert {fit.method for fit in by_scores.fits.values()} == {SIMULATED}
    assert (
        by_scores.own is by_scores.fits[MODEL.name] and len(by_scores.fits) == len(by_choices) + 1
    )


def test_a_log_is_fitted_by_its_test_scores(tmp_path):
    design = eps_core.load("hebbian-devany").change(name="hebbian")
    unable = design.replay(1, group="Hebbian, without").tables["trials"]
    unable.assign(group="Hebbian, with language").to_csv(tmp_path / "log.csv", index=False)
    fitted = design.fit(tmp_path / "log.csv", ["threshold"])
    assert any("no useful likelihood" in note for note in fitted.notes)
    assert fitted.tables["fit"]["estimate"][0] > 0.4
