"""What the tab asks its worker for. Nothing here touches a widget."""

from dataclasses import replace
from typing import NamedTuple

from eps_core.analysis.changes import Change
from eps_core.analysis.comparison import Comparison
from eps_core.base.jobs import Job
from eps_core.base.problems import Problem
from eps_core.equivalence.design.experiment import Printed
from eps_core.equivalence.results.headings import readable
from eps_core.equivalence.results.headline import Line, headline
from eps_core.equivalence.results.selection import Selection
from eps_core.files.experiment.examples import printed_for
from eps_core.human.published import published_yields
from eps_core.views import equivalence as catalogue
from eps_core.views.equivalence import View
from eps_core.views.equivalence_contents import Content, side_by_side


def _differences(selection: Selection) -> Content:
    assert selection.pinned is not None
    chart = Comparison(selection.pinned, selection.results).chart(
        selection.grouping, selection.by_phase
    )
    if not chart.table["difference"].notna().any():
        return Content(why_not="The two runs have no test results in common in this grouping.")
    table = chart.table[["section", "label", "group", *chart.table.columns[4:]]]
    return Content(chart, side_by_side(table, ["section", "label"]))


_PEOPLE_UNSEEN = (
    "⚠ The imported data have no scores under these headings, so they are not on this chart. "
    "Try another grouping."
)
_DIFFERENCE = View(
    "difference",
    "Tests",
    "Change from the pinned run",
    "Now minus pinned. With one seed the runs share their random numbers: a paired interval "
    "allows for that, and an unpaired one is then usually too wide.",
    _differences,
    grouped=True,
    offered=lambda selection: selection.pinned is not None,
)
VIEWS = {view.key: view for view in (catalogue.VIEWS[0], _DIFFERENCE, *catalogue.VIEWS[1:])}


class Summary(NamedTuple):
    lines: list[Line]
    notes: list[Problem]
    changes: list[Change]
    printed: Printed | None


def summarise(selection: Selection) -> Summary:
    experiment = selection.results.experiment
    published = published_yields(experiment)
    lines, changes = headline(replace(selection, published=published)), []
    if selection.pinned is not None:
        comparison = Comparison(selection.pinned, selection.results)
        lines, changes = lines + comparison.headline(), comparison.changes
    return Summary(lines, selection.results.notes, changes, printed_for(experiment))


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
    about = (
        _PEOPLE_UNSEEN if view.key == "tests" and _misses_people(selection, content) else view.about
    )
    return Shown(selection, view, content._replace(table=table), about)


def _misses_people(selection: Selection, content: Content) -> bool:
    """Whether there are imported data, and none of them has a bar to lie over."""
    if selection.people is None or content.chart is None:
        return False
    theirs = selection.people.overlay(
        selection.grouping, selection.by_phase, selection.results.experiment
    )
    return set(theirs["label"]).isdisjoint(content.chart.table["label"])
