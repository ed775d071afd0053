from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from eps_core import groups
from eps_core.files.experiment.examples import load_example
from eps_gui.document import Document

START = load_example("fig2a")
STEPS = st.tuples(
    st.sampled_from(["set", "drag", "release", "add", "delete", "select", "undo", "redo"]),
    st.integers(0, 4),
)


def loaded():
    document = Document()
    document.load(START)
    return document


def set_k2(document, value, merge_key=None):
    document.edit(document.experiment.with_setting("k2", value, document.group), "K2", merge_key)


@settings(suppress_health_check=list(HealthCheck))
@given(st.lists(STEPS, max_size=30))
def test_any_edits_undone_restore_the_start(steps):
    document = loaded()
    for step, number in steps:
        experiment = document.experiment
        index = number % len(experiment.groups)
        if step in ("set", "drag"):
            set_k2(document, number / 5, "k2" if step == "drag" else None)
        elif step == "release":
            document.end_merge()
        elif step == "add":
            document.edit(groups.add_group(experiment), "Add", group=len(experiment.groups))
        elif step == "delete" and len(experiment.groups) > 1:
            document.edit(groups.delete_group(experiment, index), "Delete")
        elif step == "select":
            document.select_group(index)
        elif step in ("undo", "redo"):
            getattr(document.undo_stack, step)()
        assert document.group in (None, *range(len(document.experiment.groups)))
    document.undo_stack.setIndex(0)
    assert document.experiment == START
    assert not document.modified


def test_merged_edits_are_one_step_until_the_gesture_ends():
    document = loaded()
    for value in (0.1, 0.2):
        set_k2(document, value, "k2")
    document.end_merge()
    set_k2(document, 0.3, "k2")
    assert document.undo_stack.count() == 2
    document.undo_stack.undo()
    assert document.experiment.settings()["k2"] == 0.2


def test_a_drag_that_ends_where_it_began_is_no_step():
    document = loaded()
    for value in (0.1, START.settings()["k2"]):
        set_k2(document, value, "k2")
    assert (document.experiment, document.undo_stack.count()) == (START, 0)


def test_undo_returns_to_the_group_that_was_edited():
    document = loaded()
    document.edit(groups.add_group(START), "Add", group=1)
    set_k2(document, 0.1)
    document.select_group(0)
    document.undo_stack.undo()
    assert document.group == 1
