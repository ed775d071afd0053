"""What the descriptions of the procedure and group examples say is what comes out."""

import functools

import pytest

from eps_core.base.jobs import finish
from eps_core.equivalence.results.simulation import simulate
from eps_core.files.experiment.examples import load_example
from eps_core.files.experiment.populations import with_population


@functools.cache
def run(name):
    return finish(simulate(load_example(name)))


def near(*values):
    """Rounding to two places, and three standard errors of a bar (each under 0.005)."""
    return pytest.approx(list(values), abs=0.02)


def bars(name, grouping, *labels):
    """The bars with these labels: by group, and then in the chart's order."""
    table = run(name).bars(grouping)
    return table[table.label.isin(labels)].correct.tolist()


def means(name, column):
    return run(name).participants().groupby("group", sort=False)[column].mean().tolist()


def yields(*values):
    """Three standard errors of a share of 1,000 are at most 0.05."""
    return pytest.approx(list(values), abs=0.05)


def test_structures():
    assert bars("structures", "type", "Equivalence") == near(0.86, 0.86, 0.86)
    linear, *others = means("structures", "formed")
    assert [linear, *others] == yields(0.2, 0.25, 0.25)
    assert linear < min(others)


def test_simple_to_complex():
    stepwise, simultaneous = bars("simple-to-complex", "phase", "Mixed test")
    assert stepwise > simultaneous + 0.01
    stepwise, simultaneous = means("simple-to-complex", "formed")
    assert stepwise < simultaneous


def test_thinning():
    thinned, plain = means("thinning", "training_trials")
    assert thinned - plain == pytest.approx(120, abs=12)
    thinned, plain = bars("thinning", "phase", "Mixed test")
    assert 0 < thinned - plain < 0.02


def test_reversal():
    assert bars("reversal", "type", "Transitivity", "Equivalence") == near(0.87, 0.87, 0.67, 0.67)
    blocks = run("reversal").phases().blocks
    assert round(blocks[4] / blocks[1]) == 5


def test_merger():
    found = bars("merger", "phase", "Across, before linking", "Across, after linking")
    assert found == near(1 / 3, 0.83)


def test_delayed_retest():
    assert run("delayed-retest").bars("phase").correct.tolist() == near(0.90, 0.82, 0.58)


def test_class_expansion():
    found = bars("class-expansion", "phase", "D before training", "D after training")
    assert found == near(1 / 3, 0.85)


@pytest.mark.parametrize(
    "name", ["human-ayres-pereira-2019", "human-fields-2012", "meaningful-stimuli"]
)
def test_the_examples_of_adults_are_of_the_present_calibration(name):
    example = load_example(name)
    assert example == with_population(example, "adults"), "Run calibration/renew_examples.py."
    assert "a fit, not a prediction" in example.description


def test_meaningful_stimuli():
    abstract, middle, end, _ = means("meaningful-stimuli", "formed")
    assert middle - abstract > 2 * abs(end - abstract) + 0.1
    people = run("meaningful-stimuli").participants().groupby("group", sort=False)
    trials = people.training_trials.agg(["mean", "sem"])
    assert trials["mean"].iloc[0] - trials["mean"].iloc[-1] > 3 * trials["sem"].sum()


def test_fields_2012():
    abstract, pictures, pretrained = means("human-fields-2012", "formed")
    assert pictures > abstract + 0.3
    assert abs(pretrained - abstract) < 0.07  # three standard errors of a difference, at most


def test_ayres_pereira_2019():
    assert min(means("human-ayres-pereira-2019", "formed")) > 0.5


def test_retraining():
    assert means("retraining", "formed") == yields(0.9, 0.53)


def test_individual_differences():
    alike, varied = bars("individual-differences", "phase", "Mixed test")
    assert [alike] == near(varied)
    people = run("individual-differences").participants().groupby("group", sort=False)
    for alike, varied in people.equivalence.std(), people.formed.mean():
        assert alike < varied


def test_devany_groups():
    assert bars("devany-groups", "type", "Equivalence") == near(0.84, 0.61, 0.50)


def test_training_orders():
    assert bars("training-orders", "relation", "BC", "CB") == near(0.63, 0.66, 0.90, 0.90)
    original, changed = means("training-orders", "training_trials")
    assert changed == pytest.approx(original, rel=0.05)


def test_derivations():
    *by_path, walk_transitivity, walk_equivalence = bars("derivations", "nodes", "3-Tr", "3-Eq")
    assert min(by_path) > 0.82
    assert [(walk_transitivity + walk_equivalence) / 2] == near(0.45)


def test_enhanced_eps():
    found = bars("enhanced-eps", "nodes", "Bsl", "Sym", "3-Eq")
    assert found == near(0.85, 0.85, 0.80, 0.96, 0.96, 0.70)
