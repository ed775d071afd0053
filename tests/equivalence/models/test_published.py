"""The paper's experiments give the paper's results."""

import json
from dataclasses import replace

import numpy as np
import pytest

from eps_core.base.jobs import finish
from eps_core.equivalence.models.eps.explanation import equivalent_h
from eps_core.equivalence.results.simulation import simulate
from eps_core.files.experiment.document import read_experiment
from eps_core.files.experiment.examples import load_example

FIGURES = [
    *("fig2a", "fig2b", "fig2c", "fig2d", "fig3", "fig4", "fig5ab", "fig5cd", "fig5ef"),
    *("fig6a", "fig6b", "fig7", "fig8ab", "fig8cd", "fig8ef", "fig9", "fig10b", "fig10c"),
]


def run(experiment):
    return finish(simulate(replace(experiment, participants=5000)))


@pytest.mark.parametrize("name", FIGURES)
def test_the_authors_result_files(shared, name):
    published = json.loads((shared / "reference" / "published.json").read_text())[name]
    results = run(read_experiment(shared / "reference/experiments" / f"{name}.toml").experiment)
    relations, phases = results.relations().set_index("relation"), results.phases()

    def found(measure):
        return {relation: relations[measure][relation] for relation in published[measure]}

    assert published.keys() & {"correct", "blocks"}
    if "correct" in published:
        assert found("correct") == pytest.approx(published["correct"], abs=0.025)
        gaps = [abs(found("correct")[key] - value) for key, value in published["correct"].items()]
        assert np.mean(gaps) < 0.01
    if "probability" in published:
        assert found("probability") == pytest.approx(published["probability"], abs=0.03)
    if "steps" in published:
        assert found("steps") == pytest.approx(published["steps"], rel=0.03)
    if "blocks" in published:
        blocks = phases[phases["type"] == "train"]["blocks"].tolist()
        assert blocks == pytest.approx(published["blocks"], rel=0.07)


@pytest.mark.parametrize(
    ("name", "printed"),
    [
        ("fig6a", {"AB": 0.97, "AG": 0.83}),
        ("fig7", {"BC": 0.5, "CB": 0.5, "BA": 0.9, "CA": 0.9}),
        ("fig8ab", {"AC": 0.69, "AG": 0.66}),
        ("fig8cd", {"AC": 0.63, "AG": 0.42}),
        ("fig8ef", {"AC": 0.69, "AG": 0.43}),
        ("fig9", {"AB": 0.87, "AG": 0.37}),
        ("fig10a", {"BC": 0.6, "CB": 0.6}),
        ("fig10b", {"BC": 0.9, "CB": 0.9}),
    ],
)
def test_ratios_that_the_paper_prints(name, printed):
    correct = run(load_example(name)).relations().set_index("relation")["correct"]
    assert correct[list(printed)].to_dict() == pytest.approx(printed, abs=0.025)


@pytest.mark.parametrize(
    ("name", "time", "mastery"),
    [
        ("fig2a", [6.558, 6.662, 6.471], None),
        ("fig2d", [1.846, 1.868, 1.845], None),
        ("fig4", [1.825, 1.821, 1.141, 1.871, 1.841, 1.118, 1.746],
         [0.944, 0.947, 0.960, 0.950, 0.949, 0.959, 1.000]),
        ("fig5ab", [2.864, 2.925, 3.139, 2.737, 3.294, 3.438, 1.850],
         [0.944, 0.941, 0.939, 0.928, 0.937, 0.937, 0.964]),
    ],
)  # fmt: skip
def test_tables_1_to_4(name, time, mastery):
    training = run(load_example(name)).phases().query("type == 'train'")
    assert training["blocks"].tolist() == pytest.approx(time, rel=0.07)
    if mastery:
        assert training["correct"].tolist() == pytest.approx(mastery, abs=0.01)


def test_steps_that_the_paper_prints():
    steps = run(load_example("fig9")).relations().set_index("relation")["steps"]
    assert steps[["AB", "GF"]].tolist() == pytest.approx([1, 1])
    assert steps[["BA", "BE", "FE"]].tolist() == pytest.approx([23, 12, 4], abs=1)


def test_table_8_equivalent_weights():
    costs = np.array([4.4697, 4.2016, 1.7019])
    assert equivalent_h(costs, False, 0) == pytest.approx([1, 1.3075, 15.9229], rel=2e-4)
    h = equivalent_h(costs, True, 0.02)
    assert h.min() == 1
    assert np.exp(0.02 * h) / np.exp(0.02 * h).sum() == pytest.approx(
        [0.0549, 0.0717, 0.8734], abs=1e-4
    )
