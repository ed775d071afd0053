"""A sweep as lines with 95% bands, or as points with intervals where the steps are choices."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator
from pandas import DataFrame

from eps_core.base.numbers import show_number
from eps_core.figures import marks
from eps_core.figures.chart import Chart
from eps_core.figures.explore import surfaces
from eps_core.figures.explore.surfaces import Floats, Panel, Quantity, Scale, Series
from eps_core.figures.style import Style

_OWN_COLOURS = 8  # more series than this are steps of one setting, and get a ramp
_MOST_MARKERS = 25


def line_chart(
    name: str,
    title: str,
    table: DataFrame,
    x: Scale,
    panels: Sequence[Panel],
    quantity: Quantity,
    chosen: int | None = None,
) -> Chart:
    """Every panel has the same series. The step `chosen` is marked."""
    every = [series for panel in panels for series in panel.series]
    ends = [array for one in every for array in (one.mean, one.low, one.high)]
    if not quantity.share:  # amounts are drawn from zero, and a band alone does not go below it
        floor = -math.inf if any((series.mean < 0).any() for series in every) else 0.0
        ends = [np.zeros(1), *(np.maximum(array, floor) for array in ends)]
    low, high = surfaces.round_limits(ends, quantity)
    names, found = [series.name for series in panels[0].series], surfaces.marks_in(panels)
    titles, at = [panel.title for panel in panels], positions(x)
    rows, columns = surfaces.panel_shape(len(panels))

    def draw(figure: Figure, style: Style) -> None:
        grid = surfaces.panel_grid(figure, titles, style)
        for axes in grid:
            _scale_x(axes, x, 0.85 * surfaces.letters_across(figure, style) / columns)
            axes.set_ylim(low - 0.04 * (high - low), high + 0.04 * (high - low))
            axes.grid(axis="y")
        surfaces.label_axes(figure, grid, x.label, quantity.label)
        shown = surfaces.spaced_steps(len(names), 9) if len(names) > 12 else range(len(names))
        shown = shown if len(names) > 1 else []
        lines = [Line2D([], [], **_look(index, len(names), x, style)) for index in shown]
        signs, meanings = surfaces.mark_legend(found, style)
        marks.legend(figure, lines + signs, [names[index] for index in shown] + meanings, style)

    def layer(figure: Figure, style: Style) -> None:
        for axes, panel in zip(figure.axes, panels, strict=True):
            for index, series in enumerate(panel.series):
                beside = at if x.numbers else at + shift(index, len(names))
                look = _look(index, len(names), x, style)
                _draw_series(axes, beside, series, look, bool(x.numbers), style)
                for mark in found:
                    places = beside[series.marks == mark]
                    # On the axis itself, or it would be read as a value.
                    floor = np.full(len(places), axes.get_ylim()[0])
                    sign = Line2D(places, floor, zorder=4, **surfaces.mark_look(mark, style))
                    axes.add_line(sign).set(clip_on=False, in_layout=False)
            if chosen is not None:
                line = ([at[chosen]] * 2, axes.get_ylim())
                axes.add_line(Line2D(*line, color=style.muted, linewidth=1, linestyle=":"))

    frame = (x, tuple(titles), tuple(names), quantity, low, high, found)
    return Chart(name, title, table, draw, layer, frame, aspect=0.3 + 0.26 * rows)


def positions(x: Scale) -> Floats:
    return np.array(x.numbers or range(len(x.names)), float)


def shift(index: int, count: int) -> float:
    """Series stand side by side at each choice."""
    return 0.6 * ((index + 0.5) / count - 0.5)


def _scale_x(axes: Axes, x: Scale, room: float) -> None:
    if not x.numbers:
        surfaces.name_steps(axes, x.names, room)
        axes.set_xlim(-0.5, len(x.names) - 0.5)
        return
    low, high, ticks = min(x.numbers), max(x.numbers), max(2, min(8, int(room / 8)))
    if x.log and high >= 10 * low > 0:
        axes.set_xscale("log")
        fine = high / low <= 10 ** (ticks / 3)
        axes.xaxis.set_major_locator(
            LogLocator(subs=(1, 2, 5) if fine else (1,), numticks=ticks + 1)
        )
        margin = (high / low) ** 0.03
        axes.set_xlim(low / margin, high * margin)
    else:
        axes.xaxis.set_major_locator(MaxNLocator(ticks, integer=x.whole, steps=[1, 2, 5, 10]))
        margin = 0.03 * (high - low) or 0.1 * abs(high) or 1
        axes.set_xlim(low - margin, high + margin)
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: show_number(round(value, 12))))


def _look(index: int, count: int, x: Scale, style: Style) -> dict[str, Any]:
    look = style.line(index)
    if count > _OWN_COLOURS:
        first, last = (0.3, 1.0) if style.dark or style.greyscale else (0.0, 0.85)
        look["color"] = colormaps[style.sequential](first + (last - first) * index / (count - 1))
    if not x.numbers:
        return look | {"linestyle": "none", "markersize": 5.5}
    return look | {"markevery": math.ceil(len(x.names) / _MOST_MARKERS)}


def _draw_series(
    axes: Axes, at: Floats, series: Series, look: dict[str, Any], band: bool, style: Style
) -> None:
    # A line crosses cells that have yet to run, and breaks at a marked one that has no value.
    order = np.argsort(at)
    order = order[(np.isfinite(series.mean) | (series.marks > 0))[order]]
    at, mean, low, high = (array[order] for array in (at, series.mean, series.low, series.high))
    if band and len(at) > 1:
        axes.fill_between(at, low, high, color=look["color"], alpha=0.18, linewidth=0)
    elif len(at):
        marks.intervals(axes, at, low, high, 0.0 if band else 0.05, style)
    axes.add_line(Line2D(at, mean, zorder=3.5, **look))
