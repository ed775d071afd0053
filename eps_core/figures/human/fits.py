"""Charts of a fit: observed against predicted, the estimates, yields, and variants."""

import math
from collections.abc import Mapping
from functools import partial
from itertools import groupby
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator, PercentFormatter
from pandas import DataFrame

from eps_core.base.intervals import wilson
from eps_core.base.numbers import show_number
from eps_core.base.parameter import Parameter
from eps_core.base.wording import percent
from eps_core.equivalence.design.relations import TYPES
from eps_core.figures import marks
from eps_core.figures.chart import Chart
from eps_core.figures.equivalence import common
from eps_core.figures.equivalence.common import numbers, texts
from eps_core.figures.style import Style

_MOST_POINTS = 3000
_MOST_NAMES = 30


def scatter_chart(table: DataFrame, name: str, title: str) -> Chart:
    """A point for each row of `observed` and `predicted`, marked by `part` and `type`."""
    shown = table.iloc[:: math.ceil(len(table) / _MOST_POINTS) or 1]
    pairs = zip(texts(shown, "part"), texts(shown, "type"), strict=True)
    kinds = np.array([kind if part == "test" else "training" for part, kind in pairs])
    x, y = numbers(shown, "predicted"), numbers(shown, "observed")

    def draw(figure: Figure, style: Style) -> None:
        axes, keys = figure.subplots(), []
        axes.plot([0, 1], [0, 1], **common.reference_look(style))
        for series, kind in enumerate(("training", *TYPES, "")):
            if (own := kinds == kind).any():
                look: dict[str, Any] = {**style.line(series), "linestyle": ""}
                look["markersize"] = style.font_size * (0.6 if len(x) < 200 else 0.35)
                if kind == "training":
                    look["markerfacecolor"] = "none"
                axes.plot(x[own], y[own], **look, alpha=1 if len(x) < 200 else 0.5, clip_on=False)
                label = "Training block" if kind == "training" else kind.capitalize() or "Test"
                keys.append(marks.line_key(label, **look))
        axes.set(xlim=(0, 1.02), ylim=(0, 1.02), box_aspect=1)
        axes.set(xlabel="Predicted share correct", ylabel="Observed share correct")
        keys.append(marks.line_key("Perfect fit", **common.reference_look(style)))
        axes.legend(*zip(*keys, strict=True), loc="center left", bbox_to_anchor=(1.04, 0.5))

    return Chart(name, title, table, draw, aspect=0.62)


def course_chart(table: DataFrame, name: str, title: str) -> Chart:
    """One person's or pool's blocks and tested relations, in the order taken."""
    observed, predicted = numbers(table, "observed"), numbers(table, "predicted")
    visits = list(zip(*(texts(table, c) for c in ("phase", "cycle", "part", "name")), strict=True))
    runs = [list(rows) for _, rows in groupby(range(len(table)), visits.__getitem__)]
    labels = [label.removeprefix("block ") for label in texts(table, "label")]

    def draw(figure: Figure, style: Style) -> None:
        axes, size = figure.subplots(), 0.92 * style.font_size
        room = common.plot_width(figure, style) / max(len(table), 1)
        people: dict[str, Any] = {"color": style.ink, "marker": "o", "linestyle": ""}
        people |= {"markerfacecolor": "none", "markersize": min(0.6 * size, max(2, room))}
        model: dict[str, Any] = {"color": style.colour(0), "marker": "_", "markeredgewidth": 1.6}
        model["markersize"] = min(1.2 * size, max(2, 0.8 * room))
        for rows in runs:
            training = visits[rows[0]][2] == "train"
            axes.plot(rows, predicted[rows], **model, linestyle="-" if training else "", lw=0.8)
            if rows[0]:
                axes.axvline(rows[0] - 0.5, color=style.faint, linewidth=1, zorder=0)
            phase, _, _, called = visits[rows[0]]
            short = called.removeprefix("Train ").removeprefix("Test ")
            options = [called, short, marks.shorten(short, 6), marks.shorten(short, 3), phase]
            caption = common.first_that_fits(options, len(rows) * room - 2, size)
            axes.text((rows[0] + rows[-1]) / 2, 1.055, caption, ha="center", size=size)
        axes.plot(observed, **people, clip_on=False)
        common.share_axis(axes)
        step = math.ceil(size / room)
        widest = max((common.text_width(label, size) for label in labels), default=0)
        axes.set_xticks(range(len(table))[::step], labels[::step], rotation=90 * (widest > room))
        axes.set(xlim=(-0.6, len(table) - 0.4), ylabel=common.SHARE_LABEL)
        axes.set_xlabel("Training block, or relation tested")
        keys = [marks.line_key("Observed", **people), marks.line_key("Predicted", **model)]
        common.add_legend(figure, keys, [], style)

    return Chart(name, title, table, draw, aspect=0.5)


def estimates_chart(
    table: DataFrame, parameters: Mapping[str, Parameter], name: str, title: str
) -> Chart:
    """A panel for each `parameter`, and in it a line from `low` to `high` for each person."""
    pairs = list(zip(texts(table, "participant"), texts(table, "group"), strict=True))
    people = {pair: at for at, pair in enumerate(dict.fromkeys(pairs))}
    several = len({group for _, group in people}) > 1
    names = [marks.shorten(f"{who} ({group})" if several else who, 26) for who, group in people]
    y, keys = np.array([people[pair] for pair in pairs]), np.array(texts(table, "parameter"))
    ranges = np.array([numbers(table, column) for column in ("low", "estimate", "high")])
    doubtful = np.array([bool(status) for status in texts(table, "status")])

    def draw(figure: Figure, style: Style) -> None:
        panels = figure.subplots(1, len(parameters), sharey=True, squeeze=False)[0]
        sure: dict[str, Any] = {"color": style.colour(0), "marker": "o", "linestyle": ""}
        sure["markersize"] = style.font_size * (0.55 if len(people) <= _MOST_NAMES else 0.25)
        unsure = {**sure, "markerfacecolor": style.paper}
        for axes, (key, parameter) in zip(panels, parameters.items(), strict=True):
            own = keys == key
            floor = parameter.usual[0] if parameter.log else -math.inf  # a log axis has no 0
            low, value, high = ends = np.maximum(ranges[:, own], floor)
            axes.hlines(y[own], low, high, color=style.muted, linewidth=0.9)
            for marked, look in ((~doubtful[own], sure), (doubtful[own], unsure)):
                axes.plot(value[marked], y[own][marked], **look, clip_on=False, in_layout=False)
            # A narrower span might hold one power of ten, and one tick gives no scale.
            if parameter.log and np.nanmax(ends) > 100 * np.nanmin(ends):
                axes.set_xscale("log")
                axes.xaxis.set_major_locator(LogLocator(numticks=4 if len(parameters) > 2 else 6))
                axes.xaxis.set_minor_locator(NullLocator())
            else:
                axes.locator_params(axis="x", nbins=3)
            axes.xaxis.set_major_formatter(FuncFormatter(partial(_tick, floor)))
            axes.set_xlabel(
                parameter.label if len(parameters) < 5 else parameter.symbol or parameter.name
            )
            axes.grid(axis="x")
        panels[0].set_ylim(len(people) - 0.5, -0.5)
        step = math.ceil(len(people) / _MOST_NAMES)
        panels[0].set_yticks(range(len(people))[::step], names[::step])
        legend = [marks.line_key("Estimate", **sure)]
        if doubtful.any():
            legend.append(marks.line_key("Reaches a bound", **unsure))
        interval = marks.line_key("95% interval", color=style.muted, linewidth=0.9)
        common.add_legend(figure, legend, [interval], style)

    return Chart(name, title, table, draw, aspect=min(0.9, 0.25 + 0.025 * len(people)))


def _tick(floor: float, number: float, _place: object) -> str:
    return "≤" * math.isclose(number, floor) + show_number(number)


def yields_chart(table: DataFrame, name: str, title: str) -> Chart:
    """For each `group`: `formed` of `n` with its interval, and the yields `before` and `fitted`."""
    counts = table[["formed", "n"]].to_numpy().tolist()
    low, high = zip(*(wilson(formed, n) for formed, n in counts), strict=True)
    series = {
        "Before the fit": (numbers(table, "before"), 1),
        "Fitted (not a prediction)": (numbers(table, "fitted"), 0),
    }
    x = np.arange(len(table))

    def draw(figure: Figure, style: Style) -> None:
        axes, keys = figure.subplots(), []
        for shift, (label, (shares, colour)) in zip((-0.26, 0), series.items(), strict=True):
            bars = axes.bar(x + shift, shares, 0.24, **style.bar(colour))
            if len(x) <= _MOST_NAMES / 5:
                shown = [percent(share, 0) for share in shares]
                axes.bar_label(bars, shown, padding=2, size=0.92 * style.font_size)
            keys.append(marks.patch_key(label, **style.bar(colour)))
        look = common.marker_look("o", 0.7 * style.font_size, style.paper, style.ink)
        marks.intervals(axes, x + 0.26, low, high, 0.06, style)
        axes.plot(x + 0.26, [k / n for k, n in counts], **look, zorder=4, clip_on=False)
        room = int(common.plot_width(figure, style) / max(len(x), 2) / (0.6 * style.font_size))
        names = [marks.shorten(group, max(room, 4)) for group in texts(table, "group")]
        axes.set_xticks(
            x, [f"{g}\n{k:,} of {n:,}" for g, (k, n) in zip(names, counts, strict=True)]
        )
        margin = 1 if len(x) == 1 else 0.6
        axes.set(xlim=(-margin, len(x) - 1 + margin), ylabel="Formed classes")
        common.share_axis(axes, 1.08)
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        observed = [marks.line_key("Observed", **look), common.interval_key(style)]
        common.add_legend(figure, keys, observed, style)

    return Chart(name, title, table, draw)


def variants_chart(table: DataFrame, name: str, title: str) -> Chart:
    """A bar of `delta_aic` for each `variant`."""
    gaps = numbers(table, "delta_aic")

    def draw(figure: Figure, style: Style) -> None:
        axes = figure.subplots()
        bars = axes.barh(range(len(gaps)), gaps, 0.65, **style.bar(0))
        labels = ["best" if gap == 0 else f"{gap:,.1f}" for gap in gaps]
        axes.bar_label(bars, labels, padding=3, size=0.92 * style.font_size)
        axes.set_yticks(range(len(gaps)), texts(table, "variant"))
        axes.set(ylim=(len(gaps) - 0.5, -0.5), xlim=(0, 1.14 * max(gaps.max(), 1)))
        axes.set_xlabel("AIC above the best (shorter is better)")
        axes.tick_params(axis="y", length=0)

    return Chart(name, title, table, draw, aspect=0.5)
