"""Marks that charts share. Each is one artist, many times quicker than `bar` and `errorbar`."""

import functools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D, ScaledTranslation
from numpy.typing import ArrayLike

from eps_core.figures.style import Style

Key = tuple[Artist, str]  # an entry of a legend
_LONGEST_LABEL = 48


def panels(figure: Figure, count: int, columns: int, **sharing: Any) -> list[Axes]:
    grid = figure.subplots(math.ceil(count / columns), columns, squeeze=False, **sharing).ravel()
    for spare in grid[count:]:
        spare.remove()
    return list(grid[:count])


def label_y(figure: Figure, panels: Sequence[Axes], label: str) -> None:
    if len(panels) == 1:
        panels[0].set_ylabel(label)
    else:
        figure.supylabel(label)


def line(axes: Axes, x: Any, y: Any, **look: Any) -> None:
    """A line or markers. Like every mark here, it leaves the limits and the layout alone."""
    axes.add_artist(Line2D(x, y, **look)).set_in_layout(False)


def boxes(axes: Axes, left: Any, right: Any, bottom: Any, top: Any, **look: Any) -> None:
    corners = np.broadcast_arrays(left, bottom, left, top, right, top, right, bottom)
    path = Path.make_compound_path_from_polys(np.column_stack(corners).reshape(-1, 4, 2))
    axes.add_artist(PathPatch(path, **look)).set_in_layout(False)


def bars(axes: Axes, x: ArrayLike, heights: ArrayLike, width: float, **look: Any) -> None:
    """Bars centred on x, such as `bars(axes, x, y, 0.4, **style.bar(0))`. NaN leaves a gap."""
    centre, top = np.asarray(x, float), np.asarray(heights, float)
    if (known := np.isfinite(top)).any():
        boxes(axes, centre[known] - width / 2, centre[known] + width / 2, 0, top[known], **look)


def intervals(
    axes: Axes, x: ArrayLike, low: ArrayLike, high: ArrayLike, cap: float, style: Style
) -> None:
    """Vertical error bars, whose caps are `cap` wide in data units."""
    centre, bottom, top = (np.asarray(values, float) for values in (x, low, high))
    left, right, gap = centre - cap / 2, centre + cap / 2, np.full_like(centre, np.nan)
    xs = np.column_stack([centre, centre, gap, left, right, gap, left, right, gap])
    ys = np.column_stack([bottom, top, gap, bottom, bottom, gap, top, top, gap])
    line(axes, xs.ravel(), ys.ravel(), color=style.ink, linewidth=0.7, zorder=3)


def number(axes: Axes, x: float, y: float, text: str, size: float, lift: float) -> None:
    """A value, centred `lift` points above a point."""
    up = ScaledTranslation(0, (lift + 0.25 * size) / 72, axes.figure.dpi_scale_trans)
    raised = axes.transData + up
    label = _Number(x, y, text, size=size, ha="center", va="baseline", transform=raised)
    axes.add_artist(label).set(clip_on=False, in_layout=False)


class _Number(Text):
    """Text in SVG and PDF. In pixels it is drawn from kept outlines, ten times as quickly."""

    def draw(self, renderer: Any) -> None:
        in_pixels = isinstance(renderer, RendererAgg)
        if not in_pixels:
            super().draw(renderer)
            return
        outline, width = _outline(self.get_text())
        x, y = self.get_transform().transform(self.get_position())
        em = renderer.points_to_pixels(float(self.get_fontsize()))
        place = Affine2D().scale(em).translate(round(x - em * width / 2), round(y))
        pen = renderer.new_gc()
        pen.set_linewidth(0)
        pen.set_snap(False)
        renderer.draw_path(pen, outline, place, to_rgba(self.get_color()))


@functools.lru_cache(maxsize=2048)
def _outline(text: str) -> tuple[Path, float]:
    """At a size of one, with its width."""
    outline = TextPath((0, 0), text, size=1)
    x = np.asarray(outline.vertices)[:, 0]
    return outline, float(x.max() + x[x > 0].min())


def line_key(label: str, **look: Any) -> Key:
    return Line2D([], [], **look), label


def patch_key(label: str, **look: Any) -> Key:
    return Patch(**look), label


def legend(figure: Figure, keys: Sequence[Key], style: Style) -> None:
    """A legend under the chart, in as many columns as fit."""
    if not keys:
        return
    short = [shorten(label, _LONGEST_LABEL) for _, label in keys]
    room = figure.get_figwidth() * 72 / style.font_size  # in ems
    widths = [0.56 * len(label) + 3.7 for label in short]
    columns = len(short) if sum(widths) <= room else max(1, int(room / max(widths)))
    figure.legend([sign for sign, _ in keys], short, loc="outside lower center", ncols=columns)


def shorten(text: str, letters: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= letters else text[: letters - 1] + "…"
