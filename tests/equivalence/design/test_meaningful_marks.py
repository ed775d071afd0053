from dataclasses import replace

from eps_core import groups
from eps_core.analysis.changes import changes_between
from eps_core.analysis.sweep.axes import parse_axes
from eps_core.analysis.sweep.grid import Sweep
from eps_core.base.problems import errors_in
from eps_core.equivalence.design import editing
from eps_core.equivalence.design.experiment import Template
from eps_core.equivalence.design.meaningful import mark, marked, with_abstract_control
from eps_core.equivalence.design.templates import new_experiment
from eps_core.equivalence.design.validation import check
from eps_core.equivalence.stimuli import Stimulus

FIVE = new_experiment(Template(members=5))


def with_marks(experiment, *names, group=None):
    for name in names:
        experiment = mark(experiment, group, name, True)
    return experiment


def lists(experiment):
    return [experiment.meaningful_names(at) for at in range(len(experiment.groups))]


def test_members_join_into_their_set_and_split_again():
    whole = with_marks(FIVE, "C1", "B2", "C3", "C2")
    assert whole.stimuli.meaningful == ("B2", "C")
    assert whole.template == FIVE.template
    assert mark(whole, None, "C2", False).stimuli.meaningful == ("B2", "C1", "C3")
    assert mark(mark(whole, None, "C", False), None, "B", False) == FIVE


def test_a_mark_is_for_one_group_or_for_every_group():
    one = with_marks(groups.add_group(FIVE), "C", group=1)
    assert lists(one) == [(), ("C",)]
    assert [groups.differences(one, at) for at in (0, 1)] == [[], ["C as meaningful"]]
    both = with_marks(one, "A1")
    assert lists(both) == [("A1",), ("A1", "C")]
    assert (marked(both, None)[Stimulus("A", 1)], marked(both, None)[Stimulus("C", 1)]) == (1, 0)
    assert lists(groups.duplicate_group(both, 1)) == [("A1",), ("A1", "C"), ("A1", "C")]
    assert mark(both, 1, "C", False).groups[1].meaningful is None
    assert groups.differences(mark(both, 0, "A1", False), 0) == ["nothing as meaningful"]


def test_the_last_group_left_is_marked_as_a_lone_group_is():
    left = groups.delete_group(with_marks(groups.add_group(FIVE), "C", group=1), 0)
    again = with_marks(left, "B")
    assert (again.stimuli.meaningful, again.groups[0].meaningful) == (("B", "C"), None)


def test_the_names_of_a_comparison_follow_its_marks_until_they_are_typed_over():
    pair = with_abstract_control(with_marks(FIVE, "C"))
    assert [group.name for group in pair.groups] == ["Abstract", "C as pictures"]
    assert lists(pair) == [(), ("C",)]
    assert with_marks(pair, "B", group=1).groups[1].name == "B and C as pictures"
    assert not errors_in(check(mark(pair, 1, "C", False)))  # not two of one name
    assert with_marks(groups.rename_group(pair, 1, "PIC"), "B", group=1).groups[1].name == "PIC"


def test_marks_go_only_with_their_stimuli():
    start = with_marks(with_marks(groups.add_group(FIVE), "B3", "E"), "C", group=1)
    assert lists(editing.remove_set(start, None, "E")) == [("B3",), ("B3", "C")]
    assert lists(editing.set_sizes(start, 2, 2)) == [("E",), ("C", "E")]
    assert len(editing.set_sizes(start, 4, 3).meaningful_of(1)) == 1 + 4 + 4
    smaller = editing.rebuild(start, None, Template(structure="one-to-many"))
    assert lists(smaller) == [("B3",), ("B3", "C")]
    assert lists(editing.add_set(start, None)) == lists(start)


def test_a_set_can_be_marked_before_a_phase_uses_it():
    assert not errors_in(check(with_marks(editing.add_set(FIVE, None), "F")))


def test_a_sweep_over_the_design_keeps_the_marks_that_fit_and_says_so():
    start = with_marks(FIVE, "D")
    sweep = Sweep(start, parse_axes(start, ["members=3,4,6"]))
    assert [lists(sweep.experiment_at(cell)) for cell in range(3)] == [[()], [("D",)], [("D",)]]
    assert [problem.code for problem in sweep.problems()] == ["marks-lost"]
    assert not Sweep(start, parse_axes(start, ["members=4,6"])).problems()
    mistyped = replace(FIVE, stimuli=replace(FIVE.stimuli, meaningful=("Z",)))
    assert errors_in(Sweep(mistyped, sweep.axes).problems())


def test_marks_are_among_the_changes_between_runs():
    (change,) = changes_between(FIVE, with_marks(FIVE, "C", "B2"))
    assert str(change) == "Meaningful stimuli: none → B2, C"
