"""What the charts of this package share: fitting text, legends, and reading columns."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from pandas import DataFrame

from eps_core.base.arrays import Array
from eps_core.figures import marks
from eps_core.figures.chart import Chart
from eps_core.figures.marks import Key
from eps_core.figures.style import Style

SHARE_LABEL = "Correct match ratio"
SHORT_TYPES = {"baseline": "Bsl", "symmetry": "Sym", "transitivity": "Tr", "equivalence": "Eq"}
_MOST_KEYS = 12


@dataclass(frozen=True, eq=False)
class DescribedChart(Chart):
    """A chart that can say what lies at a point, given as its axes' number, x and y."""

    describe: Callable[[int, float, float], str] | None = None


def numbers(table: DataFrame, column: str) -> Array:
    """A column as floats. What is missing, even the whole column, is NaN."""
    if column not in table:
        return np.full(len(table), np.nan)
    return np.asarray(table[column].to_numpy(float, na_value=np.nan))


def texts(table: DataFrame, column: str) -> list[str]:
    """A column as text. What is missing, even the whole column, is empty."""
    if column not in table:
        return [""] * len(table)
    return [str(value) for value in table[column].to_numpy(object, na_value="")]


def text_width(text: str, size: float) -> float:
    """About how many points wide a line is. Measuring it would take a renderer."""
    ems = (0.33 if c in " iljtfr.,:()-" else 0.62 if c.islower() else 0.7 for c in text)
    return size * sum(ems)


def first_that_fits(captions: Sequence[str], room: float, size: float) -> str:
    return next((text for text in captions if text_width(text, size) <= room), "")


def plot_width(figure: Figure, style: Style) -> float:
    """Points left for the data beside a y axis."""
    return max(20.0, figure.get_figwidth() * 72 - 6 * style.font_size)


def round_up(value: float) -> float:
    """A round limit for an axis, so that it seldom changes while a slider moves."""
    if not value > 0:
        return 1.0
    power = 10.0 ** math.floor(math.log10(value))
    return next(step * power for step in (1, 1.5, 2, 3, 4, 5, 6, 8, 10) if step * power >= value)


def share_axis(axes: Axes, top: float = 1.04, bottom: float = 0.0) -> None:
    axes.set_ylim(bottom, top)
    axes.set_yticks(np.linspace(0, 1, 6))
    axes.spines["left"].set_bounds(0, 1)


def add_dashes(axes: Axes, left: Array, right: Array, y: Array, **look: Any) -> None:
    """Level strokes, as one artist."""
    gap = np.full(len(y), np.nan)
    xs, ys = np.column_stack([left, right, gap]), np.column_stack([y, y, gap])
    marks.line(axes, xs.ravel(), ys.ravel(), **look)


def reference_look(style: Style) -> dict[str, Any]:
    """For chance and criterion lines."""
    return {"color": style.ink, "linewidth": 0.8, "linestyle": (0, (4, 3)), "zorder": 2.5}


def marker_look(marker: str, size: float, fill: str, edge: str, **more: Any) -> dict[str, Any]:
    """Outlined markers with no line between them."""
    look = {"linestyle": "", "marker": marker, "markersize": size, "markerfacecolor": fill}
    return {**look, "markeredgecolor": edge, "markeredgewidth": size / 6, **more}


def interval_key(style: Style) -> Key:
    look = {"marker": "|", "markersize": style.font_size, "markeredgewidth": 0.8}
    return marks.line_key("95% interval", color=style.ink, linestyle="", **look)


def add_legend(figure: Figure, series: Sequence[Key], others: Sequence[Key], style: Style) -> None:
    keys = list(series)
    if len(keys) > _MOST_KEYS:
        rest = len(keys) - _MOST_KEYS + 1
        keys[_MOST_KEYS - 1 :] = [marks.line_key(f"and {rest} more, in order", linestyle="")]
    marks.legend(figure, [*keys, *others], style)
