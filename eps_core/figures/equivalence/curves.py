"""Learning curves as the field draws them: phases side by side, with a line at each change."""

import math
import re
from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from pandas import DataFrame

from eps_core.base.arrays import Array
from eps_core.figures import marks
from eps_core.figures.chart import Chart
from eps_core.figures.equivalence import common
from eps_core.figures.equivalence.common import numbers, texts
from eps_core.figures.marks import Key
from eps_core.figures.style import Style

FEWEST_LEFT = 0.05  # of a phase's participants; a curve ends where fewer are still training
_FEWEST_IN_BAND = 5  # the interval of fewer would cover the chart
_PHASE_LABEL = "Blocks within each phase"


class _Span(NamedTuple):
    """The stretch of the x axis that a phase takes: its block b is at start + b."""

    phase: int
    name: str
    start: float
    blocks: int
    criterion: float


def curve_chart(table: DataFrame, name: str, title: str) -> Chart:
    """Mean curves, a line for each group.

    The columns are `phase` (a number), `block` and `correct`, and any of `group`, `name` (the
    phase's), `ci`, `participants` (still in training) and `criterion`.
    """
    groups = np.array(texts(table, "group"), object)
    names = list(dict.fromkeys(groups))
    columns = ("phase", "block", "correct", "ci", "participants")
    phase, block, correct, ci, people = (numbers(table, column) for column in columns)
    left = np.ones(len(table))
    if "participants" in table:
        at_first = table["participants"].groupby([groups, phase]).transform("max")
        left = people / at_first.to_numpy(float)
    shown, ci = left >= FEWEST_LEFT, np.where(people < _FEWEST_IN_BAND, np.nan, ci)
    spans = _spans(table, [np.flatnonzero(shown & (phase == n)) for n in np.unique(phase)])
    thinning = len(names) == 1 and bool((left < 1).any()) and np.nanmax(people) > 1

    def draw(figure: Figure, style: Style) -> None:
        axes = figure.subplots()
        room = _frame(figure, axes, spans, style)
        band: dict[str, Any] = {"alpha": 0.2, "linewidth": 0}
        for at, group in enumerate(names):
            runs = [np.flatnonzero(shown & (groups == group) & (phase == s.phase)) for s in spans]
            x = _joined([span.start + block[rows] for span, rows in zip(spans, runs, strict=True)])
            y, half, share = (_joined([v[rows] for rows in runs]) for v in (correct, ci, left))
            if thinning:
                edges = np.column_stack([x - 0.5, x + 0.5]).ravel()
                axes.fill_between(edges, share.repeat(2), color=style.faint, lw=0, zorder=0)
            low, high = np.clip(y - half, 0, 1), np.clip(y + half, 0, 1)
            axes.fill_between(x, low, high, color=style.colour(at), **band)
            axes.plot(x, y, **style.line(at), markersize=_marker_size(room, style), clip_on=False)
        axes.set(xlabel=_PHASE_LABEL, ylabel=common.SHARE_LABEL)
        labels = names if len(names) > 1 else ["Mean of those in training"]
        series = [marks.line_key(label, **style.line(at)) for at, label in enumerate(labels)]
        others: list[Key] = []
        if np.isfinite(ci).any():
            colour = style.colour(0) if len(names) == 1 else style.ink
            others.append(marks.patch_key("95% interval", facecolor=colour, **band))
        if thinning:
            others.append(marks.patch_key("Share in training", facecolor=style.faint))
        common.add_legend(figure, series, others + _criterion_key(table, style), style)

    return Chart(name, title, table, draw, aspect=0.52)


def participant_chart(table: DataFrame, name: str, title: str) -> Chart:
    """Single participants' blocks in the order they met them, a panel each.

    The columns are `phase`, `block` and `correct`, and any of `participant` (the panel's title),
    `cycle`, `name`, `type` ("test" gets its own marker) and `criterion`.
    """
    who, kinds = texts(table, "participant"), np.array(texts(table, "type"), object)
    names = list(dict.fromkeys(who))
    block, correct = numbers(table, "block"), numbers(table, "correct")
    visits = list(zip(who, texts(table, "phase"), texts(table, "cycle"), strict=True))
    runs = [np.array(list(rows)) for _, rows in groupby(range(len(table)), visits.__getitem__)]

    def draw(figure: Figure, style: Style) -> None:
        panels = list(figure.subplots(len(names), squeeze=False)[:, 0])
        looks: dict[bool, dict[str, Any]] = {
            False: {"color": style.colour(0), "marker": "o"},
            True: {"color": style.ink, "marker": "s", "markerfacecolor": style.paper},
        }
        for axes, person in zip(panels, names, strict=True):
            own = [rows for rows in runs if who[rows[0]] == person]
            spans = _spans(table, own)
            size = _marker_size(_frame(figure, axes, spans, style), style)
            for is_test, look in looks.items():
                chosen = [at for at, r in enumerate(own) if (kinds[r[0]] == "test") == is_test]
                x = _joined([spans[at].start + block[own[at]] for at in chosen])
                y = _joined([correct[own[at]] for at in chosen])
                axes.plot(x, y, **look, markersize=max(size, 4 * is_test), clip_on=False)
            if len(names) > 1:
                axes.set_ylabel(marks.shorten(person, 24))
        panels[-1].set_xlabel(_PHASE_LABEL)
        marks.label_y(figure, panels, common.SHARE_LABEL)
        keys = [
            marks.line_key("Test" if is_test else "Training", **looks[is_test])
            for is_test in sorted(set(kinds == "test"))
        ]
        common.add_legend(figure, keys, _criterion_key(table, style), style)

    return Chart(name, title, table, draw, aspect=max(0.5, 0.15 + 0.27 * len(names)))


def _spans(table: DataFrame, runs: Sequence[Array]) -> list[_Span]:
    """A name or a criterion is given only where all of a run's rows agree on it."""
    phase, block, criteria = (numbers(table, column) for column in ("phase", "block", "criterion"))
    names, spans, start = texts(table, "name"), [], 0.0
    for rows in runs:
        called, asked = {names[row] for row in rows}, np.unique(criteria[rows])
        blocks = int(block[rows].max())
        name = called.pop() if len(called) == 1 else ""
        criterion = float(asked[0]) if len(asked) == 1 else math.nan
        spans.append(_Span(int(phase[rows[0]]), name, start, blocks, criterion))
        start += blocks + 1
    return spans


def _frame(figure: Figure, axes: Axes, spans: list[_Span], style: Style) -> float:
    """Draw the phases, and return how many points wide a block is."""
    end = spans[-1].start + spans[-1].blocks + 1
    room, size = common.plot_width(figure, style) / end, 0.92 * style.font_size
    axes.set_xlim(0, end)
    common.share_axis(axes)
    starts = np.array([span.start for span in spans])
    axes.vlines(starts[1:], 0, 1.04, color=style.muted, linewidth=0.6)
    ends, levels = np.append(starts[1:], end), np.array([span.criterion for span in spans])
    common.add_dashes(axes, starts, ends, levels, **common.reference_look(style))
    _number_blocks(axes, spans, room, size)
    for span, caption in zip(spans, _captions(spans, room, size), strict=True):
        axes.text(span.start + (span.blocks + 1) / 2, 1.055, caption, ha="center", size=size)
    return room


def _number_blocks(axes: Axes, spans: list[_Span], room: float, size: float) -> None:
    step = next((s for s in (1, 2, 5, 10, 20, 50, 100, 200, 500) if s * room > 2 * size), 1000)
    ticks: dict[float, str] = {}
    for span in spans:
        blocks = range(step, span.blocks + 1, step) if span.blocks > 1 or step > 2 else [1]
        ticks |= {span.start + block: str(block) for block in blocks}
    axes.set_xticks(list(ticks), list(ticks.values()))


def _captions(spans: list[_Span], room: float, size: float) -> list[str]:
    """The phases' names as far as they fit. If many do not, all go by their numbers."""
    names, numbered, words = [], [], []
    for span in spans:
        width = (span.blocks + 1) * room - 2
        short = span.name.removeprefix("Train ").removeprefix("Test ")
        options = [span.name, short, common.SHORT_TYPES.get(short.lower(), "")]
        if width > 2.6 * size and not re.match(r"[A-Z][A-Z\d]", short):  # a cut list would mislead
            options.append(marks.shorten(short, int(width / (0.62 * size))))
        names.append(common.first_that_fits([text for text in options if text], width, size))
        numbered.append(common.first_that_fits([str(span.phase)], width + 2, size))
        if common.text_width(word := f"Phase {span.phase}", size) < (span.blocks + 1) * room:
            words.append(word)
    numbered = words if len(words) == len(spans) else numbered
    if names.count("") > len(spans) / 4:
        return numbered
    return [name or number for name, number in zip(names, numbered, strict=True)]


def _joined(parts: Sequence[Array]) -> Array:
    """One line with gaps, since points are not joined across a change of phase."""
    return np.concatenate([np.empty(0), *(np.append(part, np.nan) for part in parts)])


def _marker_size(room: float, style: Style) -> float:
    return min(0.45 * style.font_size, max(1.5, 0.7 * room))


def _criterion_key(table: DataFrame, style: Style) -> list[Key]:
    key = marks.line_key("Criterion", **common.reference_look(style))
    return [key] if np.isfinite(numbers(table, "criterion")).any() else []
