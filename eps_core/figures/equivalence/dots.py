"""Who formed classes: a dot for each participant, against the criterion."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from pandas import DataFrame

from eps_core.base.arrays import Array
from eps_core.figures import marks
from eps_core.figures.chart import Chart
from eps_core.figures.equivalence import common
from eps_core.figures.equivalence.common import numbers, texts
from eps_core.figures.equivalence.slots import Slots
from eps_core.figures.style import Style

_UNTESTED, _TOP = -0.09, 1.17  # the row for those who failed training, and the room for counts
_WIDTH = 0.84  # of a group's place
_MARKERS = {"Formed classes": "o", "Did not": "o", "Failed training": "x"}


def dot_chart(
    table: DataFrame, name: str, title: str, axis: str, published: Mapping[str, str]
) -> Chart:
    """A row for each participant: `group`, `score`, `criterion`, `formed` and `mastered`.

    `published` has real people's yields, to write under their groups' own.
    """
    slots = Slots(table[["group"]].rename(columns={"group": "label"}))
    groups = list(dict.fromkeys(texts(table, "group")))
    formed, untested = numbers(table, "formed") == 1, numbers(table, "mastered") == 0
    heights = np.where(untested, _UNTESTED, numbers(table, "score"))
    criteria = numbers(table, "criterion")
    levels = sorted(set(criteria.tolist()))
    top = _TOP + 0.07 * bool(published)

    def draw(figure: Figure, style: Style) -> None:
        panels = slots.frame(figure, style)
        for axes in panels:
            common.share_axis(axes, top, 1.8 * _UNTESTED if untested.any() else 0.0)
            axes.yaxis.set_major_formatter(PercentFormatter(1))
            if len(groups) == 1:
                axes.set_xticks([])
            if len(panels) == 1:
                axes.set_xlim(-0.5, len(groups) - 0.5)
        marks.label_y(figure, panels, axis)
        size, level = 0.7 * style.font_size, f" ({levels[0] * 100:g}%)" * (len(levels) == 1)
        keys = [
            marks.line_key(label, **_look(label, style.ink, size, style))
            for label in list(_MARKERS)[: 2 + untested.any()]
        ]
        keys.append(marks.line_key(f"Criterion{level}", **common.reference_look(style)))
        marks.legend(figure, keys, style)

    def layer(figure: Figure, style: Style) -> None:
        for axes, here in slots.panels(figure):
            room = slots.bar_points(axes) / slots.width  # points, for a group
            crowd = np.bincount(slots.slot).max()
            size = float(np.clip(1.6 * room / crowd, 0.3 * style.font_size, 0.85 * style.font_size))
            for at in np.unique(slots.slot[here]).tolist():
                own = slots.slot == at
                lines = np.unique(criteria[own])
                ends = np.full(len(lines), float(at))
                look = common.reference_look(style)
                common.add_dashes(axes, ends - 0.5, ends + 0.5, lines, **look)
                x = at + _by_rank(heights[own], min(_WIDTH / own.sum(), 2.2 * size / room))
                kinds = (formed[own], ~formed[own] & ~untested[own], untested[own])
                for label, rows in zip(_MARKERS, kinds, strict=True):
                    look = _look(label, style.colour(at), size, style)
                    marks.line(axes, x[rows], heights[own][rows], **look)
                count = f"{formed[own].sum():,} of {own.sum():,}"
                wordings = [[f"{count} formed classes", count]]
                if people := published.get(groups[at]):
                    wordings.append([f"People, published: {people}", f"People: {people}"])
                for line, captions in enumerate(wordings):
                    if text := common.first_that_fits(captions, room, style.font_size):
                        marks.number(axes, at, top - 0.1 - 0.07 * line, text, style.font_size, 0)

    key = (slots.key, axis, tuple(levels), untested.any(), top)
    return Chart(name, title, table, draw, layer, key, max(0.56, slots.aspect))


def _look(label: str, colour: str, size: float, style: Style) -> dict[str, Any]:
    fill = style.paper if label == "Did not" else colour
    return common.marker_look(_MARKERS[label], size, fill, colour, clip_on=False, zorder=4)


def _by_rank(heights: Array, step: float) -> Array:
    """Side by side from the lowest to the highest, so that no dot hides another."""
    return np.asarray((heights.argsort(kind="stable").argsort() - (len(heights) - 1) / 2) * step)
