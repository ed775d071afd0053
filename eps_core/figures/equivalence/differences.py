"""Differences between two runs, each with its interval, about a line at zero."""

import numpy as np
from matplotlib.figure import Figure
from pandas import DataFrame

from eps_core.figures import marks
from eps_core.figures.chart import Chart
from eps_core.figures.equivalence import common
from eps_core.figures.equivalence.slots import Slots
from eps_core.figures.style import Style


def difference_chart(table: DataFrame, name: str, title: str, banded: bool = False) -> Chart:
    """The columns are `label`, `difference`, `low` and `high`, and any of `group` and `section`."""
    slots = Slots(table, banded=banded)
    value, low, high = (common.numbers(table, column) for column in ("difference", "low", "high"))
    reach = common.round_up(1.05 * np.nanmax(np.abs([0.02, *value, *low, *high])))
    names = slots.groups if len(slots.groups) > 1 else ["Now minus pinned"]

    def look(group: int, style: Style) -> dict[str, object]:
        return {**style.line(group), "linestyle": "", "markersize": 0.55 * style.font_size}

    def draw(figure: Figure, style: Style) -> None:
        panels = slots.frame(figure, style)
        for axes in panels:
            axes.set_ylim(-reach, reach)
            axes.axhline(0, color=style.ink, linewidth=0.8)
        marks.label_y(figure, panels, "Change in correct match ratio")
        series = [marks.line_key(text, **look(at, style)) for at, text in enumerate(names)]
        common.add_legend(figure, series, [common.interval_key(style)], style)

    def layer(figure: Figure, style: Style) -> None:
        x = slots.x()
        for axes, here in slots.panels(figure):
            cap = slots.width * min(0.5, 7 / slots.bar_points(axes))
            marks.intervals(axes, x[here], low[here], high[here], cap, style)
            for group in range(len(slots.groups)):
                own = here & (slots.group == group)
                marks.line(axes, x[own], value[own], **look(group, style), zorder=4)

    return Chart(name, title, table, draw, layer, (slots.key, reach), slots.aspect)
