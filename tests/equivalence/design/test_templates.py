from dataclasses import fields, replace
from itertools import product

import pytest

from eps_core.base.problems import InputError
from eps_core.equivalence.design.experiment import Experiment, Stimuli, Template
from eps_core.equivalence.design.phase import phase_names
from eps_core.equivalence.design.relations import classify, trained_before
from eps_core.equivalence.design.templates import (
    ANSWERS,
    answers_of,
    apply_template,
    baseline_relations,
    find_answer,
    new_experiment,
    template_phases,
    with_answer,
)
from eps_core.equivalence.design.validation import check

CHOICES = [find_answer(key).choices for key in ("structure", "order", "protocol")]


def names(**answers):
    return phase_names(template_phases(Template(**answers)))


def test_every_answer_has_a_row_with_its_default():
    assert [row.key for row in ANSWERS] == [field.name for field in fields(Template)]
    assert answers_of(Template()) == {row.key: row.default for row in ANSWERS}


@pytest.mark.parametrize("members", [2, 3, 6])
def test_every_combination_is_valid_and_ends_by_testing_everything(members):
    for structure, order, protocol, thinning in product(*CHOICES, [False, True]):
        template = Template(4, members, 3, structure, order, protocol, thinning=thinning)
        experiment = new_experiment(template)
        assert check(experiment) == []
        assert len(experiment.phases[-1].trials) == members * (members - 1)
        assert {p.block_size for p in experiment.phases if p.type == "train"} == {30}


def test_the_largest_design_stays_within_the_limits():
    template = Template(classes=15, members=26, protocol="simple-to-complex", thinning=True)
    assert check(new_experiment(template)) == []


def test_structures():
    found = [baseline_relations(Template(members=4, structure=name)) for name in CHOICES[0]]
    names = [list(map(str, relations)) for relations in found]
    assert names == [["AB", "BC", "CD"], ["AB", "AC", "AD"], ["BA", "CA", "DA"]]


def test_baseline_orders():
    assert names(order="serialized") == ["Train AB", "Train BC", "Train AB BC", "Mixed test"]
    assert names(order="cumulative") == ["Train AB", "Train AB BC", "Mixed test"]
    assert names(order="concurrent") == ["Train AB BC", "Mixed test"]


def test_simple_to_complex_tests_each_relation_once_it_can_emerge():
    phases = template_phases(Template(members=4, protocol="simple-to-complex"))
    steps = [(p, t) for p, t in zip(phases[:-1], trained_before(phases), strict=False) if p.back_to]
    for test, trained in steps:
        kinds = {classify(trial.relation, trained).type for trial in test.trials}
        assert kinds == {test.name.split()[0].lower()}
    assert sum(len(test.trials) for test, _ in steps) == 4 * 3 - 3


def test_complex_to_simple_tests_equivalence_first():
    found = names(order="concurrent", protocol="complex-to-simple")
    assert found[1:] == ["Equivalence", "Transitivity", "Symmetry", "Mixed test"]


def test_thinning_lowers_feedback_step_by_step():
    phases = template_phases(Template(order="concurrent", thinning=True))
    assert [phase.feedback for phase in phases if phase.type == "train"] == [1, 0.75, 0.5, 0]


def test_applying_keeps_the_model_and_the_labels_that_still_fit():
    old = Experiment(model={"k1": 2.0}, stimuli=Stimuli(4, 4, {"A": "word", "F": "x"}, (*"wxyz",)))
    new = apply_template(old, Template())
    assert new.model == old.model
    assert new.stimuli == Stimuli(3, 3, {"A": "word"}, (*"wxy",))


def test_answers_are_read_as_people_type_them():
    template = Template()
    for key, value in [("Members", "5"), ("template.mastery", "80%"), ("thinning", True)]:
        template = with_answer(template, key, value)
    assert template == replace(Template(), members=5, mastery=0.8, thinning=True)
    with pytest.raises(InputError, match='Did you mean "members"'):
        with_answer(template, "membres", 4)
    with pytest.raises(InputError, match="from 2 to 26"):
        with_answer(template, "members", 27)
