"""Every row of the table of options, through the file, the checks and the list of changes."""

from dataclasses import fields, replace
from typing import get_args

import pytest

from eps_core.analysis.changes import changes_between
from eps_core.base.problems import InputError, errors_in
from eps_core.equivalence.design.editing import tidy
from eps_core.equivalence.design.experiment import Experiment
from eps_core.equivalence.design.phase import Phase, PhaseType
from eps_core.equivalence.design.phase_options import OPTIONS
from eps_core.equivalence.design.validation import check
from eps_core.files.experiment.document import experiment_text, parse_experiment
from tests.reference.options import CASES, other_value, plain_phase, where_it_acts

each_case = pytest.mark.parametrize(("key", "kind"), CASES)


def alone(phase):
    return Experiment(phases=(phase,))


def test_every_field_of_a_phase_is_an_option_or_its_contents():
    assert {f.name for f in fields(Phase)} == {"type", "name", "trials", "foils", *OPTIONS}


@each_case
def test_an_option_survives_a_file_and_is_listed_as_a_change(key, kind):
    option, before = OPTIONS[key], where_it_acts(key, kind)
    after = replace(before, **{key: other_value(key, before)})
    assert after != before
    assert tidy(after) == after
    assert parse_experiment(experiment_text(alone(after))).experiment.phases == (after,)
    (change,) = changes_between(alone(before), alone(after))
    assert change.setting == f"Phase 1, {option.term or key.replace('_', ' ')}"


@pytest.mark.parametrize(("key", "kind"), [case for case in CASES if OPTIONS[case[0]].bounds])
def test_a_number_is_refused_once_outside_its_bounds(key, kind):
    def refusals(value):
        problems = check(alone(replace(where_it_acts(key, kind), **{key: value})))
        return [problem.field for problem in errors_in(problems)]

    low, high = OPTIONS[key].bounds
    assert refusals(low) == []
    assert refusals(low - 1) == refusals(high + 1) == [("phase", 0, key)]


@pytest.mark.parametrize(
    ("key", "kind"),
    [(key, kind) for key in OPTIONS for kind in get_args(PhaseType) if (key, kind) not in CASES],
)
def test_an_option_has_no_place_in_another_type_of_phase(key, kind):
    phase = plain_phase(kind)
    assert tidy(replace(phase, **{key: other_value(key, phase)})) == phase
    text = experiment_text(alone(phase)).replace("[[phase]]", f"[[phase]]\n{key} = 1")
    with pytest.raises(InputError, match="no such key") as refusal:
        parse_experiment(text)
    assert refusal.value.problems[0].field == ("phase", 0, key)
