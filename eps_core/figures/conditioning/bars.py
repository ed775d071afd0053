"""Probes as bars: a panel for each model, side by side, and a bar for each group."""

import math

import numpy as np
from matplotlib.figure import Figure

from eps_core.base.arrays import Array
from eps_core.conditioning.models.table import MODELS
from eps_core.conditioning.results import ConditioningResults
from eps_core.figures import marks
from eps_core.figures.chart import Chart
from eps_core.figures.conditioning import common
from eps_core.figures.style import Style


def probe_bars(
    results: ConditioningResults, phase: int | None = None, own_scales: bool = False
) -> Chart:
    """After a phase, or at the end of training. A group with fewer phases shows its last.

    With `own_scales` each model's axis fits its bars, which shows small effects.
    """
    experiment, probes = results.experiment, results.probes[: common.MOST_PROBES]
    models, groups = experiment.models, experiment.groups[: common.MOST_GROUPS]
    shown = [group.phase_shown(phase) for group in experiment.groups]
    ends = [
        [np.array(results.at_phase_ends(model, g))[:, shown[g]] for g in range(len(groups))]
        for model in models
    ]
    values, ci = np.moveaxis(np.array(ends)[..., : len(probes)], 2, 0)  # [model, group, probe]
    limits = [common.value_limits(values)] * len(models)
    if own_scales:
        limits = [_fitted(own, own + half) for own, half in zip(values, ci, strict=True)]
    names = [group.name for group in groups]
    one_row = len(probes) * (len(groups) + 1) <= 12
    width = 0.8 / len(groups)

    def columns(figure: Figure) -> int:
        return len(models) if one_row or common.is_strip(figure) else math.isqrt(len(models))

    def room(figure: Figure, style: Style) -> float:
        """The width that each probe has, in ems."""
        return (figure.get_figwidth() * 72 / style.font_size - 5) / columns(figure) / len(probes)

    def draw(figure: Figure, style: Style) -> None:
        panels = marks.panels(figure, len(models), columns(figure), sharey=not own_scales)
        labels = [marks.shorten(probe, 22) for probe in probes]
        tilted = 0.68 * max(map(len, labels)) > room(figure, style)
        for axes, model, span in zip(panels, models, limits, strict=True):
            axes.set(title=MODELS[model].name, ylim=span, xlim=(-0.6, len(probes) - 0.4))
            axes.set_xticks(range(len(probes)), labels)
            if tilted:
                axes.set_xticklabels(labels, rotation=35, ha="right", rotation_mode="anchor")
            axes.grid(axis="y")
            axes.axhline(0, color=style.muted, linewidth=0.7)
        figure.supylabel(common.value_label(experiment))
        keys = [marks.patch_key(name, **style.bar(at)) for at, name in enumerate(names)]
        marks.legend(figure, keys if len(groups) > 1 else [], style)

    def layer(figure: Figure, style: Style) -> None:
        ems = room(figure, style) * width
        for axes, own, halves in zip(figure.axes, values, ci, strict=True):
            for group, (heights, half) in enumerate(zip(own, halves, strict=True)):
                x = np.arange(len(probes)) + (group - (len(groups) - 1) / 2) * width
                marks.bars(axes, x, heights, width * 0.94, **style.bar(group))
                if np.any(half > 0):
                    marks.intervals(axes, x, heights - half, heights + half, width * 0.3, style)
                for place, height, reach in zip(x, heights, half, strict=True):
                    if ems > 2.1 and abs(height) < 10:
                        text, top = _number(height, tight=ems < 2.8), max(0, height + reach)
                        marks.number(axes, place, top, text, style.font_size * 0.8, 2)
            waiting = np.isnan(own).all() and not results.finished
            if waiting or not own.any():
                word = "No estimate yet" if waiting else "All 0"
                remark = axes.text(0.5, 0.5, word, transform=axes.transAxes)
                remark.set(ha="center", color=style.muted, in_layout=False)

    table = results.predictions()
    wanted = {group.name: at + 1 for group, at in zip(experiment.groups, shown, strict=True)}
    when = "training" if phase is None else f"phase {phase + 1}"
    return Chart(
        "probes" if phase is None else f"probes-phase-{phase + 1}",
        f"Probes after {when}" + common.omissions(len(experiment.groups), len(results.probes)),
        table[table["phase"] == table["group"].map(wanted)].reset_index(drop=True),
        draw,
        layer,
        ("probes", models, tuple(names), tuple(probes), tuple(limits), own_scales),
        aspect=0.45 if one_row or len(models) == 1 else 0.7,
    )


def _number(value: float, tight: bool) -> str:
    text = f"{value:z.2f}".replace("-", "−")
    return text.replace("0.", ".") if tight else text


def _fitted(*values: Array) -> tuple[float, float]:
    numbers = np.ravel(values)
    numbers = numbers[np.abs(numbers) < 1e12]
    low, high = float(numbers.min(initial=0)), float(numbers.max(initial=0))
    return (1.1 * low, max(1.15 * high, -0.15 * low)) if high - low > 1e-3 else (0, 1.07)
