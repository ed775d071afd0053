"""What a sweep's charts draw, and the parts that its line charts and heat maps share."""

import math
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from eps_core.base.arrays import Array
from eps_core.figures.marks import Key, label_y, line_key, shorten
from eps_core.figures.style import Style

# What a point may be, besides 0 for an ordinary one.
INVALID, NOBODY, FEW = 1, 2, 3
MARKS = {
    INVALID: ("x", "Invalid settings"),
    NOBODY: ("o", "Nobody mastered training"),
    FEW: ("v", "Under half mastered training"),
}
_LEAST_SPAN = 0.2  # of shares, or sampling noise would look like an effect


class Scale(NamedTuple):
    """A varied setting."""

    label: str
    names: tuple[str, ...]
    numbers: tuple[float, ...] | None  # None for choices
    log: bool = False
    whole: bool = False


@dataclass(frozen=True, eq=False)
class Series:
    """Arrays over [x], or over [x, y] in a heat map. Cells that have not run are NaN."""

    name: str
    mean: Array
    low: Array
    high: Array
    marks: Array

    def along(self, y: int, name: str) -> "Series":
        return Series(name, self.mean[:, y], self.low[:, y], self.high[:, y], self.marks[:, y])


class Panel(NamedTuple):
    title: str
    series: tuple[Series, ...]


class Surface(NamedTuple):
    """All that a chart draws. Every panel has the same series, and in a heat map only one."""

    scales: tuple[Scale, ...]
    panels: Sequence[Panel]
    label: str  # of what is measured
    share: bool  # that runs from 0 to 1
    chosen: Sequence[int]  # the steps of a cell to mark, if any

    @property
    def marks(self) -> tuple[int, ...]:
        every = [series for panel in self.panels for series in panel.series]
        return tuple(mark for mark in MARKS if any((one.marks == mark).any() for one in every))

    @property
    def shape(self) -> tuple[int, int]:
        """Rows and columns of panels."""
        rows = 1 if len(self.panels) <= 3 else 2 if len(self.panels) <= 8 else 3
        return rows, math.ceil(len(self.panels) / rows)

    @property
    def key(self) -> tuple[object, ...]:
        return self.scales, tuple(panel.title for panel in self.panels), self.label, self.marks

    def frame(self, figure: Figure, y_label: str, style: Style) -> list[Axes]:
        """Panels that share their axes, with tick labels on the outer ones, and each label once."""
        (rows, columns), count = self.shape, len(self.panels)
        letters = max(10, int(letters_across(figure, style) / columns * 0.8))
        grid: list[Axes] = []
        for index, panel in enumerate(self.panels):
            first = grid[0] if grid else None
            axes = figure.add_subplot(rows, columns, index + 1, sharex=first, sharey=first)
            axes.set_title(textwrap.fill(shorten(panel.title, 2 * letters), letters))
            axes.tick_params(labelleft=index % columns == 0, labelbottom=index + columns >= count)
            grid.append(axes)
        label_y(figure, grid, y_label)
        # A label of the whole figure would share its place with the legend.
        lowest = grid[(rows - 1) * columns :]
        for axes in lowest if len(lowest) == 2 else [lowest[(len(lowest) - 1) // 2]]:
            axes.set_xlabel(self.scales[0].label)
        return grid


def mark_look(mark: int, style: Style) -> dict[str, Any]:
    return {
        "marker": MARKS[mark][0], "linestyle": "none", "color": style.ink,
        "markerfacecolor": style.paper, "markeredgewidth": 0.9, "markersize": 5,
    }  # fmt: skip


def mark_keys(marks: Sequence[int], style: Style) -> list[Key]:
    return [line_key(MARKS[mark][1], **mark_look(mark, style)) for mark in marks]


def round_limits(values: Sequence[Array], share: bool) -> tuple[float, float]:
    """Round numbers that span the values, so that the frame seldom moves as cells arrive."""
    known = np.concatenate([array[np.isfinite(array)] for array in values] or [np.empty(0)])
    if not len(known):
        return 0.0, 1.0
    low, high = float(known.min()), float(known.max())
    if share:
        low, high = max(0, math.floor(10 * low) / 10), min(1, math.ceil(10 * high) / 10)
        low = max(0.0, min(low, round(high - _LEAST_SPAN, 1)))
        return low, max(high, round(low + _LEAST_SPAN, 1))
    if high - low <= 1e-9 * max(1.0, abs(high)):
        low, high = low - 0.1 * (abs(low) or 1), high + 0.1 * (abs(high) or 1)
    ticks = np.asarray(MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(low, high))
    return float(ticks[0]), float(ticks[-1])


def name_steps(axes: Axes, names: Sequence[str], room: float) -> None:
    """Label the steps along x, as many as fit in `room` letters."""
    longest = max(map(len, names))
    if len(names) <= 6 and not names[0][-1].isdigit():
        each = max(4, int(room / len(names)) - 1)
        words = [textwrap.fill(name, each, break_long_words=False) for name in names]
        crowded = max(len(line) for word in words for line in word.split("\n")) > each + 1
        axes.set_xticks(range(len(names)), names if crowded else words)
        axes.tick_params("x", labelrotation=90 if crowded else 0)
    else:
        steps = spaced_steps(len(names), int(room / (longest + 1)))
        axes.set_xticks(steps, [names[step] for step in steps])


def spaced_steps(count: int, most: int) -> list[int]:
    """Evenly spaced steps, by a stride that reaches the last one if any does."""
    least = max(1, math.ceil((count - 1) / max(1, min(most, 11) - 1)))
    stride = next((s for s in range(least, least * 3 // 2 + 1) if (count - 1) % s == 0), least)
    return list(range(0, count, stride))


def letters_across(figure: Figure, style: Style) -> float:
    return figure.get_figwidth() * 72 / (0.6 * style.font_size)
