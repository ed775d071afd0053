"""Bar charts: the paper's paired bars, and any one measure with groups side by side."""

import math
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullLocator
from pandas import DataFrame

from eps_core.base.arrays import Array
from eps_core.figures import marks
from eps_core.figures.chart import Chart
from eps_core.figures.equivalence import common
from eps_core.figures.equivalence.common import numbers, texts
from eps_core.figures.equivalence.slots import Slots
from eps_core.figures.style import Style

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_MOST_VALUES = 30  # written over their bars
_THIN = 6  # points; a full outline would fill such a bar
_WIDEST_LINEAR = 1000  # ratio of the tallest bar to the shortest


class Measure(NamedTuple):
    """Its interval is the half-width `ci`, unless the table has `low` and `high`."""

    column: str
    ci: str
    name: str
    axis: str
    is_share: bool = True


CORRECT = Measure("correct", "ci", "Test results", common.SHARE_LABEL)
PROBABILITY = Measure(
    "probability", "probability_ci", "Connection probabilities", "Probability of a correct choice"
)
BLOCKS = Measure("blocks", "ci", "Blocks to mastery", "Blocks to mastery", False)
PASSED = Measure("share", "", "Simulated participants", "Share of participants")


def bar_chart(
    table: DataFrame,
    name: str,
    title: str,
    measure: Measure = CORRECT,
    overlay: DataFrame | None = None,
    banded: bool = False,
) -> Chart:
    """A bar for each row: `label`, the measure's columns, and any of `group`, `section`, `chance`.

    A lone group's test results are paired with its `probability`, if it has one. `banded` names
    each run of one `type` above the bars. `overlay` lays marks over them: its columns are
    `source` (for the legend), `label`, `value`, and any of `group`, `section`, `low`, `high`.
    """
    bars = _Bars(table, measure, overlay, banded)
    return common.DescribedChart(
        name, title, table, bars.draw, bars.layer, bars.key, bars.slots.aspect, bars.describe
    )


def _ranges(table: DataFrame, column: str, ci: str = "") -> Array:
    """A column's values, and the low and high ends of their intervals: [3, row]."""
    value, half = numbers(table, column), numbers(table, ci)
    if "low" in table:
        return np.array([value, numbers(table, "low"), numbers(table, "high")])
    return np.array([value, value - half, value + half])


class _Mark(NamedTuple):
    source: int
    slot: int
    x: float
    value: float
    low: float
    high: float


class _Bars:
    def __init__(
        self, table: DataFrame, measure: Measure, overlay: DataFrame | None, banded: bool
    ) -> None:
        alone = len(set(texts(table, "group"))) == 1
        paired = measure is CORRECT and alone and np.isfinite(numbers(table, "probability")).any()
        self.measures = (CORRECT, PROBABILITY) if paired else (measure,)
        self.slots = Slots(table, len(self.measures), banded)
        self.values = np.array([_ranges(table, m.column, m.ci) for m in self.measures])
        self.heights, _, highs = self.values[0]  # views, which are clipped along with it
        self.over = numbers(table, f"{measure.column}_over") == 1
        # Values that are over a model's limit are given as that limit.
        self.limit = _amount(self.heights[self.over][0]) if self.over.any() else ""
        lowest = np.nanmin(self.heights, initial=0)
        self.bottom = -common.round_up(-1.08 * lowest) if lowest < 0 else 0.0
        self.chance = np.full(len(table), np.nan)
        if measure.is_share:
            self.chance = numbers(table, "chance")
            self.values.clip(self.bottom, 1, out=self.values)
        self.sources: dict[str, int] = {}
        self.marks = [] if overlay is None else self._place(overlay)
        self.has_chance = bool(np.isfinite(self.chance).any())
        self.has_intervals = bool(np.isfinite(highs).any())
        self.top, self.log = (1.0, False) if measure.is_share else self._scale()
        self.key = (
            self.slots.key, self.measures, tuple(self.sources), self.bottom, self.top, self.log,
            self.has_chance, self.has_intervals, self.limit,
        )  # fmt: skip

    def draw(self, figure: Figure, style: Style) -> None:
        panels = self.slots.frame(figure, style)
        for axes in panels:
            if self.measures[0].is_share:
                common.share_axis(axes, 1.09, self.bottom)
            elif self.log:
                axes.set(yscale="log", ylim=(0.5, self.top))
                axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: _amount(value)))
                axes.yaxis.set_minor_locator(NullLocator())
            else:
                axes.set_ylim(self.bottom, self.top)
        marks.label_y(figure, panels, self.measures[0].axis + " (log scale)" * self.log)
        groups = self.slots.groups
        names = groups if len(groups) > 1 else [measure.name for measure in self.measures]
        if any(section for section, _ in self.slots.places):  # not as they were in each section
            names = [name + " at the end" * (name == PROBABILITY.name) for name in names]
        series = [marks.patch_key(name, **self._look(at, style)) for at, name in enumerate(names)]
        others = [common.interval_key(style)] * self.has_intervals
        if self.has_chance:
            others.append(marks.line_key("Chance", **common.reference_look(style)))
        if self.limit:
            others.append(marks.line_key(f"Over {self.limit}", **_over_look(style)))
        others += [marks.line_key(s, **_mark_look(at, style)) for s, at in self.sources.items()]
        common.add_legend(figure, series, others, style)

    def layer(self, figure: Figure, style: Style) -> None:
        slots = self.slots
        for axes, here in slots.panels(figure):
            cap = slots.width * min(0.5, 5 / slots.bar_points(axes))
            for part, (value, low, high) in enumerate(self.values):
                x = slots.x(part)
                for group in range(len(slots.groups)):
                    own, look = here & (slots.group == group), self._look(group + part, style)
                    if slots.bar_points(axes) < _THIN:
                        look["linewidth"] /= 2
                    marks.bars(axes, x[own], value[own], slots.width * 0.94, **look)
                marks.intervals(axes, x[here], low[here], high[here], cap, style)
            if (over := here & self.over).any():
                tops = 2.5 * self.heights[over]
                marks.line(axes, slots.x()[over], tops, **_over_look(style))
            self._draw_chance(axes, here, style)
            self._draw_marks(axes, cap, style)
            self._write_values(axes, here, style)

    def describe(self, _axes: int, x: float, _y: float) -> str:
        slots, slot = self.slots, round(x)
        if not 0 <= slot < len(slots.places):
            return ""
        lines = [": ".join(filter(None, slots.places[slot]))]
        for row in np.flatnonzero(slots.slot == slot)[:12]:
            for measure, value in zip(self.measures, self.values[:, 0, row], strict=True):
                name = slots.groups[slots.group[row]] if len(slots.groups) > 1 else measure.name
                if np.isfinite(value):
                    lines.append(f"{name}: {self._text(value, row)}")
        return "\n".join(lines)

    def _look(self, series: int, style: Style) -> dict[str, Any]:
        if style.greyscale or len(self.slots.groups) > 1 or self.measures[0] in (BLOCKS, PASSED):
            return style.bar(series)
        blue = "#6489f0" if style.dark else "royalblue"
        green = series == 1 or self.measures[0] is PROBABILITY
        return {"facecolor": "lightgreen" if green else blue, "linewidth": 0.0}

    def _scale(self) -> tuple[float, bool]:
        value, _, high = self.values[0]
        known = value[np.isfinite(value)]
        most = max([0.0, *np.fmax(value, high)[np.isfinite(value)], *(m.value for m in self.marks)])
        if len(known) and most > _WIDEST_LINEAR * max(1.0, min(known.min(), 100.0)):
            return 10.0 ** math.ceil(1.08 * math.log10(most) + 0.3), True
        return common.round_up(1.08 * most), False

    def _place(self, overlay: DataFrame) -> list[_Mark]:
        """A mark sits on its group's bar, or else mid-slot. Those on one spot are spread out."""
        slots, spots = self.slots, dict[tuple[int, float], list[tuple[Any, ...]]]()
        offsets = {group: float(slots.offset(at)) for at, group in enumerate(slots.groups)}
        elsewhere = float(slots.offset(0)) if len(offsets) == 1 else 0.0
        columns = (texts(overlay, name) for name in ("source", "group", "section", "label"))
        for source, group, section, label, *values in zip(
            *columns, *_ranges(overlay, "value"), strict=True
        ):
            if (slot := slots.number.get((section, label))) is None or math.isnan(values[0]):
                continue
            offset = offsets.get(group, elsewhere)
            number = self.sources.setdefault(source, len(self.sources))
            spots.setdefault((slot, offset), []).append((number, *values))
        placed = []
        for (slot, offset), crowd in spots.items():
            # Marks with intervals keep to the right, clear of the bar's own.
            left = 0.0 if any(math.isfinite(mark[-1]) for mark in crowd) else -0.5
            shifts = np.linspace(left, 0.5, len(crowd) + 2)[1:-1] * slots.width
            for (number, *values), shift in zip(crowd, shifts, strict=True):
                placed.append(_Mark(number, slot, slot + offset + shift, *values))
        return placed

    def _draw_chance(self, axes: Axes, here: Any, style: Style) -> None:
        known = here & np.isfinite(self.chance)
        levels, slots = self.chance[known], self.slots
        if len(levels) and np.ptp(levels) < 1e-9:
            marks.line(axes, axes.get_xlim(), [levels[0]] * 2, **common.reference_look(style))
        elif len(levels):
            left = slots.x()[known] - slots.width / 2
            right = left + slots.width * slots.parts
            common.add_dashes(axes, left, right, levels, **common.reference_look(style))

    def _draw_marks(self, axes: Axes, cap: float, style: Style) -> None:
        left, right = axes.get_xlim()
        for source in self.sources.values():
            if own := [m[2:] for m in self.marks if m.source == source and left < m.slot < right]:
                x, value, low, high = zip(*own, strict=True)
                marks.intervals(axes, x, low, high, cap, style)
                marks.line(axes, x, value, **_mark_look(source, style))

    def _write_values(self, axes: Axes, here: Any, style: Style) -> None:
        slots, size = self.slots, 0.85 * style.font_size
        rows = np.flatnonzero(here & np.isfinite(self.heights) & ~self.over).tolist()
        widest = max((self._text(self.heights[r], r) for r in rows), key=len, default="")
        room = slots.bar_points(axes) / (slots.width if len(slots.groups) * slots.parts == 1 else 1)
        if common.text_width(widest, size) > room or len(slots.slot) * slots.parts > _MOST_VALUES:
            return
        if any(abs(mark.high - mark.low) > 0 for mark in self.marks):
            return  # a value over a mark's interval would be taken for the mark's
        for part, (value, _, high) in enumerate(self.values):
            for row, x in zip(rows, slots.x(part)[rows], strict=True):
                if math.isnan(value[row]):
                    continue
                above = (m.value for m in self.marks if abs(m.x - x) < 0.6 * slots.width)
                near = [y for y in above if abs(y - value[row]) < 0.08 * self.top]
                tops = [0, value[row], high[row], *near]
                text = self._text(value[row], row)
                marks.number(axes, x, float(np.nanmax(tops)), text, size, 5 if near else 2)

    def _text(self, value: float, row: int) -> str:
        if self.measures[0].is_share:
            nearly = 0 < min(value, 1 - value) < 0.005 and self.measures[0] is PASSED
            return f"{value:.3f}" if nearly else f"{value:.2f}"
        amount = f"{value:.1f}" if value < 100 else _amount(value)
        return f"over {self.limit}" if self.over[row] else amount


def _amount(value: float) -> str:
    if value < 10_000:
        return f"{value:,.0f}"
    digits, power = f"{value:.1e}".split("e")
    return ("" if digits == "1.0" else f"{digits}×") + "10" + str(int(power)).translate(_RAISED)


def _mark_look(source: int, style: Style) -> dict[str, Any]:
    marker, fill = "Dos^v"[source % 5], style.paper if style.greyscale else "#ffd24d"
    size = 0.6 * style.font_size
    return common.marker_look(marker, size, fill, "#1f1f1f", markeredgewidth=0.9, zorder=4)


def _over_look(style: Style) -> dict[str, Any]:
    return {"linestyle": "", "marker": "^", "color": style.ink, "markersize": 0.5 * style.font_size}
