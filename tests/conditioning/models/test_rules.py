import itertools
from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from eps_core.conditioning.training.group import Phase
from eps_core.conditioning.training.order import trial_order
from tests.conditioning.designs import RIVALS, design, final, run

SLOW = {"pearce.beta": 0.1, "pearce.beta_absent": 0.1, "added-elements.alpha_configural": 0.2}
SLOW |= {f"{m}.{k}": v for m in RIVALS[:2] for k, v in (("alpha", 0.2), ("beta_absent", 0.5))}


@pytest.mark.parametrize(
    ("model", "measured"),
    [
        ("rescorla-wagner", (0.298244, 0.596488)),
        ("added-elements", (0.591054, 0.266507)),
        ("pearce", (0.856079, 0.229491)),
    ],
)
def test_values_measured_with_other_simulators(model, measured):
    assert final(design("20A+ 20B+ 20AB-", probes="A AB"), model) == approx(measured, abs=1e-6)


@pytest.mark.parametrize(
    ("trials", "probes", "limits"),
    [
        ("900A+ 900B+ 900AB-", "A B AB", [(2 / 7, 2 / 7, 4 / 7), (1, 1, 0), (1, 1, 0)]),
        ("200AB+ 200CD+", "AB AD A", [(1, 1, 1 / 2), (1, 2 / 3, 1 / 3), (1, 1 / 2, 1 / 2)]),
    ],
)
def test_asymptotes(trials, probes, limits):
    results = run(design(trials, probes=probes, settings=SLOW))
    for model, limit in zip(RIVALS, limits, strict=True):
        assert results.at_phase_ends(model, 0)[0][0] == approx(limit, abs=1e-6)


def test_which_side_of_asymmetric_xor_is_learned_first():
    results = run(design("40A+ 40BC+ 40ABC-", probes="A BC ABC", settings=SLOW))
    for model, blocks in (("added-elements", [30, 24]), ("pearce", [26, 35])):
        ends = results.curve(model, 0).values[2::3]
        assert (1 + np.argmax(ends[:, :2] - ends[:, 2:] > 0.5, axis=0)).tolist() == blocks


def plainly(model, trials, probe, settings):
    """The three models from their equations, with sets and dictionaries."""
    weights, compounds = defaultdict(float), set()

    def units(cues):
        if model == "pearce":
            return {u: len(cues & u) ** 2 / (len(cues) * len(u)) for u in compounds}
        exact = settings.get(f"{model}.configural") == "exact"
        on = [u for u in compounds if len(u) > 1 and (u == cues if exact else u <= cues)]
        return dict.fromkeys([*cues, *on * (model == "added-elements")], 1)

    def value(cues):
        return sum(weights[unit] * level for unit, level in units(cues).items())

    for trial in trials:
        cues, occurs = frozenset(trial.cues), probe.target in trial.outcomes
        compounds.add(cues)
        step = settings[f"{model}.beta" + "_absent" * (not occurs)] * (occurs - value(cues))
        for unit in [cues] if model == "pearce" else units(cues):
            name = unit if isinstance(unit, str) else "configural"
            weights[unit] += step * settings.get(f"{model}.alpha_{name}", 1)
    return value(frozenset(probe.cues))


TRIALS = st.tuples(
    st.integers(1, 4),
    st.sampled_from(["A", "B", "AB", "BC", "ABC", "A(tone)"]),
    st.sampled_from(["+", "-", ">(food)", ">(food)(US)"]),
).map(lambda parts: "".join(map(str, parts)))


@given(
    st.lists(st.lists(TRIALS, min_size=1, max_size=4).map(" ".join), min_size=1, max_size=3),
    st.sampled_from(["interleaved", "blocked", "miniblocks"]),
    st.sampled_from(["contained", "exact"]),
)
def test_any_design_matches_the_plain_equations(phases, order, configural):
    own = {"added-elements.configural": configural, "rescorla-wagner.alpha_A": 0.15}
    probes = "A ABC BZ AB>(food) (tone)>(food)"
    experiment = design("A-", *phases, probes=probes, order=order, settings=own)
    trials = [
        t for phase in range(len(phases) + 1) for t in trial_order(experiment.training(0), phase)
    ]
    results, settings = run(experiment), experiment.settings()
    for model in RIVALS:
        expected = [plainly(model, trials, p, settings) for p in experiment.all_probes().values()]
        assert results.at_phase_ends(model, 0)[0][-1] == approx(expected, abs=1e-12)


@pytest.mark.parametrize(
    ("trials", "order", "cues"),
    [
        ("2A+ 2B+ 2C-", "interleaved", "ABCABC"),
        ("4A+ 2B+", "interleaved", "ABAABA"),
        ("1B+ 3A+ 0C+", "interleaved", "ABAA"),
        ("2A+ 2B+ A+", "blocked", "AABBA"),
        ("4A+ 2B+", "miniblocks", "AABAAB"),
    ],
)
def test_orders(trials, order, cues):
    assert (
        "".join(t.cues[0] for t in trial_order(design(trials, order=order).training(0), 0)) == cues
    )


def test_calmr_shuffles_within_miniblocks():
    cues = "".join(t.cues[0] for t in trial_order(design("!40A+/20B+").training(0), 0))
    assert {cues[at : at + 3] for at in range(0, 60, 3)} == {"AAB", "ABA", "BAA"}


def test_random_orders_average_to_the_mean_over_all_orders():
    experiment = design("2AB+ 2ABC- A-", probes="AB", order="random", orders=4000)
    results, probe = run(experiment), experiment.all_probes()["AB"]
    orders = set(itertools.permutations(trial_order(experiment.training(0), 0)))
    for model in RIVALS:
        exact = [plainly(model, order, probe, experiment.settings()) for order in orders]
        value, ci = (part.item() for part in results.at_phase_ends(model, 0))
        error = np.std(exact) / np.sqrt(4000)
        assert value == approx(np.mean(exact), abs=4 * error)
        assert ci == approx(1.96 * error, rel=0.05)


def test_a_phase_has_its_own_rates_and_outcome_size():
    phases = (
        Phase("A+", beta=0.25, lambda_=2),
        Phase("A-", beta=1),
        Phase("A-", beta_absent=1),
        "B++",
    )
    values = run(design(*phases, probes="A B")).at_phase_ends(RIVALS[0], 0)[0]
    assert values[:, 0] == approx([0.2, 0.168, 0.1008, 0.1008])
    assert values[-1, 1] == approx(0.4)


def test_overshooting_rates_are_reported():
    wild = {"rescorla-wagner.alpha": 1, "rescorla-wagner.beta": 1}
    results = run(design("3000ABC+", probes="A", settings=wild))
    assert {note.code for note in results.notes} == {"unstable", "thinned-curve"}
    assert results.curves().groupby("model")["trial"].max().tolist() == [3000] * 3
