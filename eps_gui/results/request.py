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
from eps_core.equivalence.results.selection import Scene
from eps_core.files.experiment.examples import printed_for
from eps_core.human.published import published_yields
from eps_core.views import equivalence as catalogue
from eps_core.views.equivalence import View
from eps_core.views.equivalence_contents import Content, side_by_side


def _differences(scene: Scene) -> Content:
    assert scene.pinned is not None
    chart = Comparison(scene.pinned, scene.results).chart(scene.grouping, scene.by_phase)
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
    offered=lambda scene: scene.pinned is not None,
)
VIEWS = {view.key: view for view in (catalogue.VIEWS[0], _DIFFERENCE, *catalogue.VIEWS[1:])}


class Summary(NamedTuple):
    lines: list[Line]
    notes: list[Problem]
    changes: list[Change]
    printed: Printed | None


def summarise(scene: Scene) -> Summary:
    experiment = scene.results.experiment
    published = published_yields(experiment)
    lines, changes = headline(replace(scene, published=published)), []
    if scene.pinned is not None:
        comparison = Comparison(scene.pinned, scene.results)
        lines, changes = lines + comparison.headline(), comparison.changes
    return Summary(lines, scene.results.notes, changes, printed_for(experiment))


class Shown(NamedTuple):
    scene: Scene
    view: View
    content: Content
    about: str


def show(scene: Scene, view: View, with_printed: bool) -> Job[Shown]:
    experiment = scene.results.experiment
    printed = printed_for(experiment) if with_printed else None
    scene = replace(scene, printed=printed, published=published_yields(experiment))
    content = yield from view.content(scene)
    table = None if content.table is None else readable(content.table)
    about = _PEOPLE_UNSEEN if view.key == "tests" and _misses_people(scene, content) else view.about
    return Shown(scene, view, content._replace(table=table), about)


def _misses_people(scene: Scene, content: Content) -> bool:
    """Whether there are imported data, and none of them has a bar to lie over."""
    if scene.people is None or content.chart is None:
        return False
    theirs = scene.people.overlay(scene.grouping, scene.by_phase, scene.results.experiment)
    return set(theirs["label"]).isdisjoint(content.chart.table["label"])
