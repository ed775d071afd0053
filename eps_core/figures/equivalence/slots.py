"""An axis of named places, such as relations, where groups stand side by side."""

import math
import textwrap
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from pandas import DataFrame

from eps_core.base.arrays import Array
from eps_core.figures.equivalence import common
from eps_core.figures.equivalence.common import text_width, texts
from eps_core.figures.marks import shorten
from eps_core.figures.style import Style

Place = tuple[str, str]  # section and label
_THINNEST_BAR = 3.6  # points, before the chart is folded into rows
_LOWEST_ROW = 10.3  # ems
_PAPER_WIDTH = 430  # points, at the default size
_FEWEST_SLOTS = 3  # so that a lone bar is not as wide as the page


class Slots:
    """Reads the columns `label`, and if they are there `group`, `section` and `type`.

    Each group has `parts` bars in a slot. If `banded`, runs of one type get a caption.
    """

    def __init__(self, table: DataFrame, parts: int = 1, banded: bool = False) -> None:
        groups = texts(table, "group")
        places = list(zip(texts(table, "section"), texts(table, "label"), strict=True))
        self.groups = tuple(dict.fromkeys(groups))
        self.places = _merged(groups, places)
        self.number = {place: at for at, place in enumerate(self.places)}
        self.slot = np.array([self.number[place] for place in places], int)
        self.group = np.array([self.groups.index(group) for group in groups], int)
        self.parts = parts
        bars = parts * max(1, len(self.groups))
        self._filled = 0.55 if bars == 1 and len(self.places) <= 8 else 0.8  # of a slot
        self.width = self._filled / bars
        kinds = set(zip(self.slot.tolist(), texts(table, "type"), strict=True))
        agreed = banded and len(kinds) == len(self.places)
        self.bands = tuple(kind for _, kind in sorted(kinds)) if agreed else ()

    @property
    def key(self) -> tuple[object, ...]:
        return self.groups, self.places, self.parts, self.bands

    @property
    def aspect(self) -> float:
        return min(1.3, 0.25 + 0.27 * self._rows(_PAPER_WIDTH, 9.0))

    def x(self, part: int = 0) -> Array:
        """The centre of each row's bar."""
        return np.asarray(self.slot + self.offset(self.group, part), float)

    def offset(self, group: int | Array, part: int = 0) -> Array:
        return np.asarray((group * self.parts + part + 0.5) * self.width - self._filled / 2)

    def frame(self, figure: Figure, style: Style) -> list[Axes]:
        """Labelled axes. A long run of slots is folded into as many rows as it needs and fit."""
        width, count = common.plot_width(figure, style), max(1, len(self.places))
        fitting = int((figure.get_figheight() * 72 / style.font_size - 3.5) / _LOWEST_ROW)
        each = math.ceil(count / max(1, min(self._rows(width, style.font_size), fitting)))
        starts = range(0, count, each)
        panels = list(figure.subplots(len(starts), squeeze=False)[:, 0])
        spare = max(0, _FEWEST_SLOTS - count) / 2 if len(starts) == 1 else 0.0
        room = width / (each + 2 * spare)
        for axes, start in zip(panels, starts, strict=True):
            shown = range(start, min(len(self.places), start + each))
            axes.set_xlim(start - 0.5 - spare, start + each - 0.5 + spare)
            axes.grid(axis="y")
            _label_slots(axes, shown, [self.places[at][1] for at in shown], room, style)
            self._caption(axes, shown, room, style)
        return panels

    def panels(self, figure: Figure) -> Iterator[tuple[Axes, Array]]:
        """Each row of the frame, and which of the table's rows lie in it."""
        for axes in figure.axes:
            left, right = axes.get_xlim()
            yield axes, (self.slot > left) & (self.slot < right)

    def bar_points(self, axes: Axes) -> float:
        """How wide a bar is, on paper."""
        left, right = axes.get_xlim()
        figure: Any = axes.figure
        return float((figure.get_figwidth() * 72 - 55) * self.width / (right - left))

    def _rows(self, width: float, font_size: float) -> int:
        slot = max(1.05 * font_size, _THINNEST_BAR / self.width)
        return max(1, min(len(self.places), math.ceil(len(self.places) * slot / width)))

    def _caption(self, axes: Axes, shown: range, room: float, style: Style) -> None:
        size, lift = 0.92 * style.font_size, 3.0
        above = axes.get_xaxis_transform()

        def write(text: str, run: list[int], **look: Any) -> None:
            place = ((run[0] + run[-1]) / 2, 1.0)
            axes.annotate(
                text, place, (0, lift), above, "offset points",
                ha="center", va="bottom", size=size, annotation_clip=False, **look,
            )  # fmt: skip

        if any(self.bands):
            for (_, kind), slots in groupby(shown, lambda at: (self.places[at][0], self.bands[at])):
                run = list(slots)
                names = [kind.capitalize(), common.SHORT_TYPES.get(kind, "")]
                write(common.first_that_fits(names, len(run) * room, size), run, color=style.muted)
                ends = [run[0] - 0.4, run[-1] + 0.4]
                axes.plot(ends, [1, 1], transform=above, color=style.muted, lw=0.7, clip_on=False)
            lift += 1.4 * size
        for section, slots in groupby(shown, lambda at: self.places[at][0]):
            run = list(slots)
            if letters := int(len(run) * room / (0.62 * size)):
                write(shorten(section, letters), run, weight="bold")
            if run[0] != shown[0]:
                axes.axvline(run[0] - 0.5, color=style.muted, linewidth=0.8)


def _merged(groups: Sequence[str], places: Sequence[Place]) -> tuple[Place, ...]:
    """Every group's places, each group's in its own order as far as the others allow."""
    own: dict[str, list[Place]] = {}
    for group, place in zip(groups, places, strict=True):
        own.setdefault(group, []).append(place)
    merged: list[Place] = []
    for listed in own.values():
        known, at = set(merged), len(merged)
        for place in reversed(dict.fromkeys(listed)):
            if place in known:
                at = merged.index(place)
            else:
                merged.insert(at, place)
    sections = list(dict.fromkeys(section for section, _ in merged))
    return tuple(sorted(merged, key=lambda place: sections.index(place[0])))


def _label_slots(axes: Axes, shown: range, labels: list[str], room: float, style: Style) -> None:
    size = 0.92 * style.font_size
    axes.tick_params(axis="x", length=0)
    letters = max(1, int(room / (0.6 * size)))
    wrapped = [textwrap.wrap(label[:200], letters, break_long_words=False) for label in labels]
    narrow = all(text_width(line, size) <= room - 2 for lines in wrapped for line in lines)
    if narrow and all(len(lines) <= 3 for lines in wrapped):
        axes.set_xticks(shown, ["\n".join(lines) for lines in wrapped])
    elif room < 2 * size or max(map(len, labels)) <= 4:
        size = max(0.65 * style.font_size, min(size, room))
        step = math.ceil(size / room)
        short = [shorten(text, 18) for text in labels]
        axes.set_xticks(shown[::step], short[::step], rotation=90, size=size)
    else:
        short = [shorten(text, 24) for text in labels]
        axes.set_xticks(shown, short, rotation=40, ha="right", rotation_mode="anchor")
