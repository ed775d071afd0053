"""The three numbers that come first: who mastered training, the yield, and trials to criterion."""

from typing import NamedTuple

from eps_core.base.wording import percent
from eps_core.equivalence.engine.group_results import Count, GroupResults
from eps_core.equivalence.results.selection import Selection
from eps_core.equivalence.results.tables import FORMED, MASTERED, human_yields

MEASURES = (MASTERED, FORMED, "Trials to criterion")


class Figure(NamedTuple):
    value: str
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.value} ({self.detail})" if self.detail else self.value


class Line(NamedTuple):
    name: str
    figures: tuple[Figure, ...]  # in the order of MEASURES
    people: tuple[Figure, ...] = ()  # yields of real participants


def headline(selection: Selection) -> list[Line]:
    """A line for each series, and for each group of people that goes with none of them."""
    observed = list(human_yields(selection))
    # A lone group's people go below it. With several groups that would take too many lines.
    beside = [o for o in observed if o.group and len(selection.series) > 1]
    lines = [
        Line(
            series.name,
            _figures(series.results),
            tuple(Figure(o.text, o.note or o.source) for o in beside if o.group == series.name),
        )
        for series in selection.series
    ]
    below = (o for o in observed if o not in beside)
    return lines + [Line(o.source, (Figure(""), Figure(o.text, o.note), Figure(""))) for o in below]


def _figures(group: GroupResults) -> tuple[Figure, ...]:
    formed, trials = group.formed, group.training_trials
    if not trials.n:
        spent = Figure("–", "nobody mastered training")
    elif trials.n == 1:
        spent = Figure(f"{trials.mean:,.0f}", "one participant")
    else:
        digits = 2 if 0 < trials.ci < 0.1 else 1
        low, high = max(0.0, trials.mean - trials.ci), trials.mean + trials.ci
        detail = f"mean; 95% interval {low:,.{digits}f} to {high:,.{digits}f}"
        spent = Figure(f"{trials.mean:,.{digits}f}", detail)
    tested = bool(group.protocol.scores.rows)
    unjudged = Figure("–", "no test has a criterion" if tested else "there is no test")
    mastered = Figure(_n_of(group.mastered), percent(group.mastered.share, 1))
    return mastered, _yield(formed) if formed else unjudged, spent


def _yield(count: Count) -> Figure:
    share, low, high = (percent(share, 1) for share in (count.share, *count.interval))
    return Figure(_n_of(count), f"{share}; 95% interval {low} to {high}")


def _n_of(count: Count) -> str:
    return f"{count.n:,} of {count.of:,}"
