"""People's data in the charts of a simulation."""

from dataclasses import replace

from eps_core.equivalence.design.experiment import Grouping
from eps_core.figures.chart import Chart
from eps_core.figures.equivalence.bars import bar_chart
from eps_core.figures.equivalence.curves import curve_chart, participant_chart
from eps_core.figures.equivalence.distributions import score_chart, spread_chart
from eps_core.figures.equivalence.heat_maps import heat_map
from eps_core.human.data import HumanData
from eps_core.views.equivalence.groupings import GROUPINGS

_GROUPINGS: tuple[Grouping, ...] = ("type", "relation", "nodes", "phase")
_MOST_PANELS = 4
_MOST_BARS = 700


def offered_charts(data: HumanData) -> dict[str, str]:
    """The names of the charts that these data support, with their titles."""
    # One score of each kind is enough to tell how many bars there are.
    about = ["group", "phase", "relation", "type", "nodes"]
    one_each = replace(data, scores=data.scores.drop_duplicates(about).assign(cycle=1))
    titles = {
        f"bars-by-{grouping}": f"Test results by {GROUPINGS[grouping]}"
        for grouping in _GROUPINGS
        if 0 < len(one_each.bars(grouping)) <= _MOST_BARS
    }
    several = len(data.people) > 1
    if several and "bars-by-type" in titles:
        titles["scores"] = "Each person's test scores"
    if data.trials is not None:
        if len(data.people) <= _MOST_PANELS:
            titles["blocks"] = "Block by block"
        if several and (data.trials["phase_type"] == "train").any():
            titles["learning-curves"] = "Learning curves"
            titles["training-trials"] = "Trials to criterion"
        if len(data.scores) and not (data.trials["choice"] == "").any():
            titles["choices"] = "Choices in tests"
    return titles


def people_charts(data: HumanData) -> list[Chart]:
    return [people_chart(data, name, title) for name, title in offered_charts(data).items()]


def people_chart(data: HumanData, name: str, title: str) -> Chart:
    for grouping in _GROUPINGS:
        if name == f"bars-by-{grouping}":
            return bar_chart(data.bars(grouping), name, title, banded=grouping == "relation")
    if name == "scores":
        return score_chart(data.points("type"), name, title, criteria=[data.criterion])
    if name == "blocks":
        return participant_chart(data.block_scores(), name, title)
    if name == "learning-curves":
        return curve_chart(data.learning_curves(), name, title)
    if name == "training-trials":
        return spread_chart(data.participants(), name, title)
    return heat_map(data.choice_shares(), name, title)
