"""The kernel and the plain reference agree to 1e-9, trial by trial."""

import random
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise
from string import ascii_uppercase

import pytest

from eps_core.equivalence.design.experiment import Template
from eps_core.equivalence.design.templates import new_experiment
from eps_core.equivalence.models.eps import DERIVATIONS
from tests.reference.audit import audit
from tests.reference.protocols import experiment, phase, random_experiment, with_rarer_procedures


def line(sets, **model):
    """A linear series, trained for a fixed time, with its ends and its middle tested."""
    training = [phase("train", a + b, 12, rule="blocks", blocks=2) for a, b in pairwise(sets)]
    first, middle, last = sets[0], sets[len(sets) // 2], sets[-1]
    tested = f"{first}{last} {last}{first} {middle}{first} {sets[1]}{first}"
    return experiment(*training, phase("test", tested, 2), **model)


@pytest.mark.parametrize("derivation", DERIVATIONS)
@pytest.mark.parametrize("seed", range(40))
def test_random_protocols(seed, derivation):
    audit(random_experiment(seed, derivation=derivation))


@pytest.mark.parametrize(
    "model",
    [
        *({"derivation": derivation} for derivation in DERIVATIONS),
        *({"derivation": name, "strain": 0.5, "rehearsal": 0.6} for name in DERIVATIONS),
        {"name": "enhanced-eps"},
    ],
    ids=str,
)
@pytest.mark.parametrize("seed", range(15))
def test_reflexivity_compounds_functions_and_skipping(seed, model):
    audit(with_rarer_procedures(random_experiment(seed, **model)))


@pytest.mark.parametrize("derivation", DERIVATIONS)
@pytest.mark.parametrize("seed", range(25))
def test_chains_and_learning_in_tests(seed, derivation):
    pick = random.Random(seed)
    made = random_experiment(
        seed,
        derivation=derivation,
        strain=pick.choice([0, 0.05, 0.5, 3]),
        rehearsal=pick.choice([0, 0.3, 0.6, 1]),
        backward=pick.uniform(0, 9),
        turning=pick.uniform(0, 2),
        meaning=pick.random(),
    )
    sets = made.sets_of(0)
    known = replace(made.stimuli, meaningful=(pick.choice(sets), f"{pick.choice(sets)}1"))
    audit(replace(made, stimuli=known))


@pytest.mark.parametrize("structure", ["linear-series", "one-to-many", "many-to-one"])
@pytest.mark.parametrize("protocol", ["simultaneous", "simple-to-complex"])
@pytest.mark.parametrize("model", [{}, {"beta": 0}, {"beta": 100}, {"meaning": 1}], ids=str)
def test_chains_in_the_standard_designs(structure, protocol, model):
    template = Template(members=4, structure=structure, protocol=protocol, mastery=0.3, trials=12)
    made = new_experiment(template)
    settings = {"policy": "softmax", "errors": "punish", "beta": 0.6, "strain": 0.2, "backward": 5}
    settings |= {"turning": 1, "meaning": 0.7, "rehearsal": 0.6, **model}
    made = replace(made, model=settings, stimuli=replace(made.stimuli, meaningful=("B1",)))
    audit(made, Decimal if settings["beta"] > 1 else float)  # a float cannot hold exp(100·h)


@pytest.mark.parametrize("enhancement", ["directed", "symmetric"])
@pytest.mark.parametrize("seed", range(30))
def test_enhanced_closed_form_equals_the_iteration(seed, enhancement):
    audit(random_experiment(seed, name="enhanced-eps", enhancement=enhancement))


@pytest.mark.parametrize("derivation", DERIVATIONS)
@pytest.mark.parametrize(
    "model",
    [
        {"gamma": 0},
        {"gamma": 1},
        {"gamma": 0.9},  # rebases the shared scale every hundred trials
        {"k1": 0, "k2": 0, "k3": 0, "k4": 0},
        {"k2": 0, "k3": 0, "k4": 0},
        {"k1": 1e6, "k2": 1e6, "k3": 0, "k4": 0},
        {"policy": "softmax", "beta": 0},
        {"policy": "softmax", "beta": 0.3, "k1": 5, "k2": 4},
    ],
    ids=str,
)
def test_extreme_settings(model, derivation):
    audit(line("ABCDEFG", derivation=derivation, **model), Decimal)


@pytest.mark.parametrize("derivation", DERIVATIONS)
@pytest.mark.parametrize("errors", ["reinforce-others", "punish"])
def test_probabilities_far_below_the_smallest_float(derivation, errors):
    sharp = line("ABCD", derivation=derivation, policy="softmax", beta=100, errors=errors)
    audit(sharp, Decimal, digits=2000 if derivation == "random-walk" else 60)


@pytest.mark.parametrize("derivation", DERIVATIONS)
@pytest.mark.parametrize(
    "model",
    [
        {"gamma": 0},
        {"theta": 0.8, "theta_decay": "power", "theta_rate": 0.5},
        {"policy": "softmax", "beta": 0.4, "theta": 0.9},
        {"policy": "softmax", "beta": 100, "errors": "punish"},
    ],
    ids=str,
)
def test_many_sets_of_foils_where_some_pairs_are_not_linked(model, derivation):
    sparse = experiment(
        phase("train", "AB BC", 10, rule="blocks"),
        phase("test", "AB BA AC CA BB", 5),
        phase("test", "CA", 5, comparisons=2),
        classes=5,
        derivation=derivation,
        **model,
    )
    sharp_walk = model.get("beta") == 100 and derivation == "random-walk"
    if sharp_walk:
        sparse = replace(sparse, phases=(sparse.phases[0], phase("test", "A1C1 B2B2", 1)))
    audit(sparse, Decimal if "errors" in model else float, digits=1000 if sharp_walk else 60)


@pytest.mark.parametrize("derivation", ["max-product", "by-category", "trellis"])
def test_two_networks_of_many_classes_that_share_no_link(derivation):
    apart = experiment(
        phase("train", "AB BC DE", 66, rule="blocks"),
        phase("test", "A33C33 A1E1 E33E33", 2),
        classes=33,  # the most whose foils are all probed
        comparisons=2,
        derivation=derivation,
    )
    audit(apart)


@pytest.mark.parametrize("enhancement", ["directed", "symmetric"])
def test_enhancement_far_below_the_smallest_float(enhancement):
    model = {"name": "enhanced-eps", "enhancement": enhancement, "beta": 100, "alpha": 0.3, "k": 3}
    uneven = experiment(
        phase("train", "AB", 6, rule="blocks"),
        phase("train", "BC", 60, rule="blocks"),
        phase("test", "AB BA AC CA", 3),
        **model,
    )
    audit(uneven, Decimal)


@pytest.mark.parametrize("derivation", ["max-product", "random-walk"])
def test_26_sets_in_a_line(derivation):
    model = {"k1": 1e6, "k2": 0, "k3": 0, "k4": 0, "derivation": derivation}
    audit(line(ascii_uppercase, classes=2, comparisons=2, **model), Decimal, digits=400)


@pytest.mark.parametrize("derivation", DERIVATIONS)
def test_islands_and_unreachable_comparisons(derivation):
    islands = experiment(
        phase("train", "A1B1 B1C1 DE", rule="blocks", comparisons=2),
        phase("test", "AB BA AC CA AD ED AF FA", 4),
        classes=4,
        derivation=derivation,
    )
    audit(islands)
