"""What the tab asks its worker for. Nothing here touches a widget."""

from dataclasses import replace
from typing import NamedTuple

from eps_core.analysis.changes import Change, changes_between
from eps_core.base.jobs import Job
from eps_core.equivalence.design.experiment import Printed
from eps_core.equivalence.results.headings import readable
from eps_core.equivalence.results.run import Results
from eps_core.equivalence.results.selection import Selection
from eps_core.files.experiment.examples import printed_for
from eps_core.human.published import published_yields
from eps_core.views.equivalence.catalogue import View
from eps_core.views.equivalence.contents import Content
from eps_core.views.equivalence.glance import Glance, glances
from eps_core.views.equivalence.summary import Summary, summary
from eps_gui.workspace import Workspace

_PEOPLE_UNSEEN = (
    "⚠ The imported data have no scores under these headings, so they are not on this chart. "
    "Try another grouping."
)


def selection_in(workspace: Workspace) -> Selection | None:
    """The latest results, with what they are compared with."""
    results, pinned = workspace.results_if(Results), workspace.pinned
    if results is None:
        return None
    # Beside itself, a result would only be drawn twice.
    if pinned and pinned.experiment == results.experiment:
        pinned = None
    return Selection(results, pinned=pinned, people=workspace.people)


class Overview(NamedTuple):
    summary: Summary
    glances: list[Glance]
    changes: list[Change]
    printed: Printed | None


def overview(selection: Selection) -> Overview:
    experiment, pinned = selection.results.experiment, selection.pinned
    selection = replace(selection, published=published_yields(experiment))
    changes = changes_between(pinned.experiment, experiment) if pinned else []
    said = summary(selection)
    return Overview(said, glances(selection, said), changes, printed_for(experiment))


class Shown(NamedTuple):
    selection: Selection
    view: View
    content: Content
    about: str


def show(selection: Selection, view: View, with_printed: bool) -> Job[Shown]:
    experiment = selection.results.experiment
    printed = printed_for(experiment) if with_printed else None
    selection = replace(selection, printed=printed, published=published_yields(experiment))
    content = yield from view.content(selection)
    table = None if content.table is None else readable(content.table)
    unseen = view.key == "tests" and _misses_people(selection, content)
    about = _PEOPLE_UNSEEN if unseen else view.about
    return Shown(selection, view, content._replace(table=table), about)


def _misses_people(selection: Selection, content: Content) -> bool:
    """Whether there are imported data, and none of them has a bar to lie over."""
    if selection.people is None or content.chart is None:
        return False
    experiment = selection.results.experiment
    theirs = selection.people.overlay(selection.grouping, selection.by_phase, experiment)
    return set(theirs["label"]).isdisjoint(content.chart.table["label"])
