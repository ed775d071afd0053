"""A sweep over two settings as a heat map. Its data coordinates are steps, from 0."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from pandas import DataFrame

from eps_core.figures import marks
from eps_core.figures.chart import Chart
from eps_core.figures.explore import surfaces
from eps_core.figures.explore.surfaces import Series, Surface
from eps_core.figures.style import Style

_MOST_NUMBERS = 150  # printed in cells
_MOST_AS_SHAPES = 2500  # a finer grid goes into a PDF or SVG as an image


def heat_map(name: str, title: str, table: DataFrame, surface: Surface) -> Chart:
    (x, y), panels, found = surface.scales, surface.panels, surface.marks
    limits = surfaces.round_limits([panel.series[0].mean for panel in panels], surface.share)
    (rows, columns), size = surface.shape, len(x.names) * len(y.names)

    def colours(style: Style) -> ScalarMappable:
        return ScalarMappable(Normalize(*limits), style.sequential)

    def draw(figure: Figure, style: Style) -> None:
        grid = surface.frame(figure, y.label, style)
        lines = figure.get_figheight() * 72 / style.font_size
        steps = surfaces.spaced_steps(len(y.names), int(0.4 * lines / rows))
        for axes in grid:
            room = 0.75 * surfaces.letters_across(figure, style) / columns
            surfaces.name_steps(axes, x.names, room)
            axes.set_yticks(steps, [y.names[step] for step in steps])
            axes.set(xlim=(-0.5, len(x.names) - 0.5), ylim=(-0.5, len(y.names) - 0.5))
            axes.set_facecolor(style.faint)
            axes.spines[:].set_visible(style.greyscale)
        bar = figure.colorbar(colours(style), ax=grid, label=surface.label, pad=0.02, aspect=28)
        bar.outline.set_visible(style.greyscale)
        marks.legend(figure, surfaces.mark_keys(found, style), style)

    def layer(figure: Figure, style: Style) -> None:
        mapping = colours(style)
        wide = 0.72 * figure.get_figwidth() * 72 / columns / len(x.names)  # a cell, in points
        tall = 0.68 * figure.get_figheight() * 72 / rows / len(y.names)
        roomy = wide > 2.9 * style.font_size and tall > 1.3 * style.font_size
        for axes, panel in zip(figure.axes, panels, strict=False):
            (series,) = panel.series
            axes.pcolormesh(
                np.arange(len(x.names) + 1) - 0.5, np.arange(len(y.names) + 1) - 0.5,
                np.ma.masked_invalid(series.mean.T), norm=Normalize(*limits), cmap=mapping.cmap,
                rasterized=size > _MOST_AS_SHAPES,
            )  # fmt: skip
            if roomy and size * len(panels) <= _MOST_NUMBERS:
                _print_numbers(axes, series, mapping, style)
            for mark in found:
                look = surfaces.mark_look(mark, style)
                look["markersize"] = min(6, 0.6 * min(wide, tall))
                across, up = np.nonzero(series.marks == mark)
                marks.line(axes, across, up, zorder=3, **look)
            if surface.chosen:
                corner = (surface.chosen[0] - 0.5, surface.chosen[1] - 0.5)
                for ink, width in (("black", 3.2), ("white", 1.4)):
                    outline = Rectangle(corner, 1, 1, fill=False, edgecolor=ink, linewidth=width)
                    axes.add_artist(outline).set_zorder(4)

    aspect = 0.66 if len(panels) == 1 else 0.16 + rows * 0.68 / columns
    return Chart(name, title, table, draw, layer, (surface.key, limits), aspect)


def _print_numbers(axes: Axes, series: Series, mapping: ScalarMappable, style: Style) -> None:
    for x, y in np.argwhere(np.isfinite(series.mean) & (series.marks == 0)).tolist():
        value = series.mean[x, y]
        red, green, blue, _ = mapping.cmap(mapping.norm(value))
        ink = "black" if 0.3 * red + 0.59 * green + 0.11 * blue > 0.5 else "white"
        text = f"{value:.2f}" if abs(value) < 10 else f"{value:.0f}"
        label = axes.text(x, y, text, color=ink, size=0.88 * style.font_size)
        label.set(ha="center", va="center", in_layout=False)
