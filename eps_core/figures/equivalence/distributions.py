"""How participants differ: their scores, and their trials to criterion.

Both charts take tallies, so that a million participants cost no more to draw than ten.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, StrMethodFormatter
from pandas import DataFrame

from eps_core.base.arrays import Array
from eps_core.figures import marks
from eps_core.figures.chart import Chart
from eps_core.figures.equivalence import common
from eps_core.figures.equivalence.common import numbers, texts
from eps_core.figures.equivalence.slots import Slots
from eps_core.figures.style import Style

MOST_POINTS = 40  # participants in a group; more are drawn as a distribution
_SCORE_BINS = 40
_TRIAL_BINS = 40
_CELL = ["group", "section", "label"]


def score_chart(
    table: DataFrame,
    name: str,
    title: str,
    sample: DataFrame | None = None,
    criteria: Sequence[float] = (),
) -> Chart:
    """Scores as points over the bar of their mean, or as a distribution if they are many.

    The columns are `label` and `correct`, and any of `group`, `section`, `chance` and
    `participants` (how many had that score; without it, each row is one person).
    `sample` has a few of the many, by `group`, `section` and `label`, to be points over them.
    """
    slots = Slots(table)
    scores, counts, centres = numbers(table, "correct"), _counts(table), slots.x()
    known = np.isfinite(scores)
    cells = [np.flatnonzero(known & (centres == x)) for x in np.unique(centres[known])]
    dotted = [counts[rows].sum() <= MOST_POINTS for rows in cells]
    few = {} if sample is None else dict(list(sample.groupby(_CELL)["correct"]))
    places = list(zip(*(texts(table, column) for column in _CELL), strict=True))
    levels = np.unique(numbers(table, "chance").round(9))
    chance = float(levels[0]) if len(levels) == 1 and np.isfinite(levels[0]) else None
    mean_look: dict[str, Any] = {"linewidth": 1.8, "solid_capstyle": "butt", "zorder": 3}

    def draw(figure: Figure, style: Style) -> None:
        panels = slots.frame(figure, style)
        criterion_look = common.reference_look(style)
        chance_look = {**criterion_look, "linestyle": ":"} if criteria else criterion_look
        for axes in panels:
            common.share_axis(axes, 1.06)
            if chance is not None:
                axes.axhline(chance, **chance_look)
            for level in criteria:
                axes.axhline(level, **criterion_look)
        marks.label_y(figure, panels, common.SHARE_LABEL)
        names = slots.groups if len(slots.groups) > 1 else ()
        series = [marks.patch_key(text, **style.bar(at)) for at, text in enumerate(names)]
        others = []
        if not all(dotted):
            fill = style.bar(0) if not names else {"facecolor": style.muted}
            others.append(marks.patch_key("Width: share with that score", **fill))
        if few or any(dotted):
            dot = _dot_look(style, 0.5 * style.font_size)
            others.append(marks.line_key("One participant", **dot))
        others.append(marks.line_key("Mean", color=style.ink, **mean_look))
        if criteria:
            others.append(marks.line_key("Criterion", **criterion_look))
        if chance is not None:
            others.append(marks.line_key("Chance", **chance_look))
        common.add_legend(figure, series, others, style)

    def layer(figure: Figure, style: Style) -> None:
        for axes, here in slots.panels(figure):
            for rows, as_points in zip(cells, dotted, strict=True):
                if not here[rows[0]]:
                    continue
                x, width = centres[rows[0]], 0.9 * slots.width
                look = style.bar(slots.group[rows[0]])
                mean = np.average(scores[rows], weights=counts[rows])
                if as_points:
                    marks.bars(axes, [x], [mean], width, **look, alpha=0.55)
                    points = np.repeat(scores[rows], counts[rows].astype(int))
                else:
                    faint = {**look, "alpha": 0.55}
                    _draw_shape(axes, x, width, scores[rows], counts[rows], faint if few else look)
                    points = np.asarray(few.get(places[rows[0]], ()), float)
                size = min(0.5 * style.font_size, max(2.0, slots.bar_points(axes) / 4))
                shifts, ys = _swarm(points, min(0.2, 1.25 * size / slots.bar_points(axes)))
                marks.line(axes, x + shifts * width, ys, **_dot_look(style, size))
                ends = [x - width / 2, x + width / 2]
                marks.line(axes, ends, [mean, mean], color=style.ink, **mean_look)

    key = (slots.key, any(dotted), all(dotted), chance, bool(few), tuple(criteria))
    return Chart(name, title, table, draw, layer, key, slots.aspect)


def spread_chart(table: DataFrame, name: str, title: str, block_size: int = 1) -> Chart:
    """A histogram of `training_trials` for each `group`, with `participants` as in score_chart.

    Trials come in blocks, so no bin is narrower than `block_size`.
    """
    groups = np.array(texts(table, "group"), object)
    names = list(dict.fromkeys(groups))
    trials, counts = numbers(table, "training_trials"), _counts(table)
    known = np.isfinite(trials)
    common_factor = int(np.gcd.reduce(trials[known].astype(int)))
    unit = max(1, min(common_factor, max(block_size, int(np.ptp(trials[known]) / 4))))
    edges = _edges(trials[known], unit, _TRIAL_BINS, block_size)
    centres, width = (edges[1:] + edges[:-1]) / 2, edges[1] - edges[0]
    members = [known & (groups == group) for group in names]
    heights = [np.histogram(trials[own], edges, weights=counts[own])[0] for own in members]

    def draw(figure: Figure, style: Style) -> None:
        axes, alone = figure.subplots(), len(names) == 1
        median_look: dict[str, Any] = {**common.reference_look(style), "linewidth": 1.1}
        tallest = max(h.max() / max(1, h.sum()) for h in heights)
        for at, (own, height) in enumerate(zip(members, heights, strict=True)):
            floor, room = len(names) - 1 - at, 0.88
            if alone:
                room = 1.06 * height.max()
            else:
                height = height / max(1, height.sum()) / tallest * 0.85
                axes.axhline(floor, color=style.muted, linewidth=0.7)
            if own.any():
                some = height > 0
                left, right = centres[some] - 0.46 * width, centres[some] + 0.46 * width
                top = floor + height[some]
                marks.boxes(axes, left, right, floor, top, clip_on=False, **style.bar(at))
                median = np.quantile(trials[own], 0.5, weights=counts[own], method="inverted_cdf")
                axes.plot([median] * 2, [floor, floor + room], **median_look)
        margin = max(width, (8 * width - np.ptp(edges)) / 2)
        axes.set(xlim=(max(0, edges[0] - margin), edges[-1] + margin), xlabel="Trials to criterion")
        axes.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True))
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        if alone:
            axes.set(ylim=(0, room), ylabel="Participants")
            axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=True))
            axes.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
            axes.grid(axis="y")
        else:
            step = math.ceil(len(names) * 1.2 * style.font_size / (figure.get_figheight() * 50))
            labels = [marks.shorten(group, 28) for group in names]
            axes.set_yticks(np.arange(len(names))[::-step] + 0.4, labels[::step])
            axes.set(ylim=(0, len(names)), ylabel="Share of each group")
            axes.tick_params(axis="y", length=0)
        common.add_legend(figure, [], [marks.line_key("Median", **median_look)], style)

    return Chart(name, title, table, draw, aspect=min(1.2, max(0.5, 0.2 + 0.1 * len(names))))


def _counts(table: DataFrame) -> Array:
    return numbers(table, "participants") if "participants" in table else np.ones(len(table))


def _edges(values: Array, unit: float, most: int, least: float = 0.0) -> Array:
    """Bins that each hold equally many multiples of `unit`, lest they show false gaps."""
    low, high = values.min(), values.max()
    width = unit * max(1, math.ceil(max(least, (high - low) / most) / unit - 1e-9))
    count = int((high - low + unit / 2) / width) + 1
    return np.asarray(high + unit / 2 - width * np.arange(count, -1, -1))


def _draw_shape(
    axes: Axes, x: float, width: float, scores: Array, counts: Array, look: dict[str, Any]
) -> None:
    gaps = np.diff(np.unique(scores.round(9)))
    unit = max(1e-4, gaps.min()) if len(gaps) else 1 / _SCORE_BINS
    edges = _edges(scores, unit, _SCORE_BINS)
    tally = np.histogram(scores, edges, weights=counts)[0]
    middle = ((edges[1:] + edges[:-1]) / 2)[tally > 0]
    half = width / 2 * np.maximum(tally[tally > 0] / tally.max(), 0.01)
    thick = min(0.025, 0.44 * (edges[1] - edges[0]))
    look = {**look, "linewidth": look["linewidth"] / 3}
    marks.boxes(axes, x - half, x + half, middle - thick, middle + thick, clip_on=False, **look)


def _swarm(scores: Array, step: float) -> tuple[Array, Array]:
    """Shifts, in bar widths, that set near-equal scores side by side."""
    ordered, shifts = np.sort(scores), np.zeros(len(scores))
    levels = np.round(ordered / 0.025)
    for level in np.unique(levels):
        count = int((levels == level).sum())
        shifts[levels == level] = (np.arange(count) - (count - 1) / 2) * min(step, 0.9 / count)
    return shifts, ordered


def _dot_look(style: Style, size: float) -> dict[str, Any]:
    return common.marker_look("o", size, style.paper, style.ink, clip_on=False, zorder=4)
