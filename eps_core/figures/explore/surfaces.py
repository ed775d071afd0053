"""What a sweep's charts draw, and the parts that its line charts and heat maps share."""

import math
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from eps_core.figures.marks import shorten
from eps_core.figures.style import Style

Floats = NDArray[np.float64]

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


class Quantity(NamedTuple):
    label: str
    share: bool  # runs from 0 to 1


@dataclass(frozen=True, eq=False)
class Series:
    """Arrays over [x], or over [x, y] in a heat map. Cells that have not run are NaN."""

    name: str
    mean: Floats
    low: Floats
    high: Floats
    marks: NDArray[np.int8]

    def along(self, y: int, name: str) -> "Series":
        return Series(name, self.mean[:, y], self.low[:, y], self.high[:, y], self.marks[:, y])


class Panel(NamedTuple):
    title: str
    series: tuple[Series, ...]


def marks_in(panels: Sequence[Panel]) -> tuple[int, ...]:
    every = [series for panel in panels for series in panel.series]
    return tuple(mark for mark in MARKS if any((series.marks == mark).any() for series in every))


def mark_look(mark: int, style: Style) -> dict[str, Any]:
    return {
        "marker": MARKS[mark][0], "linestyle": "none", "color": style.ink,
        "markerfacecolor": style.paper, "markeredgewidth": 0.9, "markersize": 5,
    }  # fmt: skip


def mark_legend(marks: Sequence[int], style: Style) -> tuple[list[Line2D], list[str]]:
    return [Line2D([], [], **mark_look(m, style)) for m in marks], [MARKS[m][1] for m in marks]


def round_limits(values: Sequence[Floats], quantity: Quantity) -> tuple[float, float]:
    """Round numbers that span the values, so that the frame seldom moves as cells arrive."""
    known = np.concatenate([array[np.isfinite(array)] for array in values] or [np.empty(0)])
    if not len(known):
        return 0.0, 1.0
    low, high = float(known.min()), float(known.max())
    if quantity.share:
        low, high = max(0, math.floor(10 * low) / 10), min(1, math.ceil(10 * high) / 10)
        low = max(0.0, min(low, round(high - _LEAST_SPAN, 1)))
        return low, max(high, round(low + _LEAST_SPAN, 1))
    if high - low <= 1e-9 * max(1.0, abs(high)):
        low, high = low - 0.1 * (abs(low) or 1), high + 0.1 * (abs(high) or 1)
    ticks = np.asarray(MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(low, high))
    return float(ticks[0]), float(ticks[-1])


def panel_shape(count: int) -> tuple[int, int]:
    """Rows and columns."""
    rows = 1 if count <= 3 else 2 if count <= 8 else 3
    return rows, math.ceil(count / rows)


def panel_grid(figure: Figure, titles: Sequence[str], style: Style) -> list[Axes]:
    """Panels that share their axes, with tick labels on the outer ones."""
    rows, columns = panel_shape(len(titles))
    letters = max(10, int(letters_across(figure, style) / columns * 0.8))
    grid: list[Axes] = []
    for index, title in enumerate(titles):
        first = grid[0] if grid else None
        axes = figure.add_subplot(rows, columns, index + 1, sharex=first, sharey=first)
        axes.set_title(textwrap.fill(shorten(title, 2 * letters), letters))
        axes.tick_params(labelleft=index % columns == 0, labelbottom=index + columns >= len(titles))
        grid.append(axes)
    return grid


def label_axes(figure: Figure, grid: Sequence[Axes], x: str, y: str) -> None:
    """Each label once, on the middle of the outer panels."""
    rows, columns = panel_shape(len(grid))
    if len(grid) == 1:
        grid[0].set_ylabel(y)
    else:
        figure.supylabel(y)
    # A label of the whole figure would share its place with the legend.
    lowest = grid[(rows - 1) * columns :]
    for axes in lowest if len(lowest) == 2 else [lowest[(len(lowest) - 1) // 2]]:
        axes.set_xlabel(x)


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
