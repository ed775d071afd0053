"""A run at a glance: a few large numbers, however many groups there are."""

from dataclasses import replace
from typing import NamedTuple

from eps_core.analysis.changes import matched_groups
from eps_core.base.wording import percent
from eps_core.equivalence.engine.group_results import GroupResults
from eps_core.equivalence.results.headline import Figure
from eps_core.equivalence.results.selection import Selection
from eps_core.views.equivalence.summary import (
    DERIVED,
    FORMED,
    HUMAN,
    MASTERED,
    Summary,
    accuracy,
    summary,
)

_CAPTIONS = {FORMED: "yield", DERIVED: "derived correct", MASTERED: "mastered"}


class Glance(NamedTuple):
    name: str  # of a measure, or of a group
    measure: str
    figure: Figure
    caption: str = ""  # what a group's number is


def glances(selection: Selection, said: Summary) -> list[Glance]:
    """A lone group's measures, or each group's most telling one. With a pin, "before → now"."""
    now = replace(selection, pinned=None)
    before = Selection(selection.pinned) if selection.pinned else None
    said = summary(now) if before else said
    if len(now.series) > 1 or (before and len(before.series) > 1):
        found = _of_groups(now, before, said)
    else:
        found = _of_measures(now, before, said)
    people = said.lines[len(now.series) :]  # who go with no group
    return found + [Glance(name, HUMAN, own[FORMED], _CAPTIONS[FORMED]) for name, own in people]


def _of_measures(now: Selection, before: Selection | None, said: Summary) -> list[Glance]:
    figures, earlier = said.lines[0][1], {}
    if before:
        earlier = dict(accuracy(before.results.groups[0])) | summary(before).lines[0][1]
    found = []
    for measure in said.measures:
        figure = figures.get(measure, Figure("–"))
        if measure in earlier:
            detail = f"Now: {figure.detail}" if figure.detail else ""
            figure = Figure(_from_to(earlier[measure].value, figure.value), detail)
        found.append(Glance(measure, measure, figure))
    return found


def _of_groups(now: Selection, before: Selection | None, said: Summary) -> list[Glance]:
    groups = now.results.groups
    order = (FORMED, DERIVED) if said.predicted else (DERIVED, FORMED)
    lead = next((one for one in order if any(_share(g, one) != "–" for g in groups)), MASTERED)
    pairs = matched_groups(before.results.experiment, now.results.experiment) if before else []
    found = []
    for at, (group, (_, figures)) in enumerate(zip(groups, said.lines, strict=False)):
        earlier = [before.results.groups[a] for a, b in pairs if before and b == at]
        for pinned in earlier if earlier else (None,):
            name = f"{pinned.name} → now" if pinned and len(earlier) > 1 else group.name
            value = _share(group, lead)
            value = f"{_share(pinned, lead)} → {value}" if pinned else value
            detail = " · ".join(_details(group, figures, lead))
            found.append(Glance(name, lead, Figure(value, detail), _CAPTIONS[lead]))
    return found


def _share(group: GroupResults, measure: str) -> str:
    if measure == DERIVED:
        return dict(accuracy(group)).get(DERIVED, Figure("–")).value.removesuffix(" correct")
    count = group.formed if measure == FORMED else group.mastered
    return percent(count.share, 0) if count else "–"


def _details(group: GroupResults, figures: dict[str, Figure], lead: str) -> list[str]:
    """The most telling first, since a card may have room for only the start."""
    trials, parts = group.training_trials, []
    if not trials.n:
        return ["nobody mastered training"]
    if study := next((name for name in figures if name.startswith("In a study")), None):
        parts.append(f"expect {figures[study].value} of {study.split()[-2].rstrip(',')}")
    if HUMAN in figures:
        parts.append(f"people {figures[HUMAN].value.partition(' (')[0]}")
    if lead != MASTERED and group.mastered.share < 1:
        parts.append(f"{_share(group, MASTERED)} mastered")
    if lead != FORMED and group.formed:
        parts.append(f"yield {_share(group, FORMED)}")
    return [*parts, f"{trials.mean:,.0f} trials"]


def _from_to(before: str, now: str) -> str:
    """Words that both end in are said once: "84% → 60% correct"."""
    number, *unit = before.split(" ", 1)
    same = unit and unit[0].startswith(("of ", "correct")) and now.endswith(f" {unit[0]}")
    return f"{number if same else before} → {now}"
