"""Learning curves: every probe through one group's training, a panel for each model."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Polygon
from matplotlib.ticker import MaxNLocator

from eps_core.conditioning.models.table import MODELS
from eps_core.conditioning.results import ConditioningResults
from eps_core.figures import marks
from eps_core.figures.chart import Chart
from eps_core.figures.conditioning import common
from eps_core.figures.style import Style


def learning_curves(results: ConditioningResults, group: int) -> Chart:
    experiment, probes = results.experiment, results.probes[: common.MOST_PROBES]
    models, name = experiment.models, experiment.groups[group].name
    curves = [results.curve(model, group) for model in models]
    limits = common.value_limits(*(curve.values[:, : len(probes)] for curve in curves))
    ends = experiment.groups[group].ends
    # With only the ends of phases fitted, a line between them would be an invention.
    sampled = {m.key: experiment.training(group, m).settings for m in experiment.samplers}
    unjoined = tuple(model for model, own in sampled.items() if own["curve_points"] == 1)

    def draw(figure: Figure, style: Style) -> None:
        in_a_row = len(models) < 4 or common.is_strip(figure)
        columns = len(models) if in_a_row else (len(models) + 1) // 2
        panels = marks.panels(figure, len(models), columns, sharex=True, sharey=True)
        for axes, model in zip(panels, models, strict=True):
            axes.set(title=MODELS[model].name, xlim=(0, max(ends[-1], 1) * 1.02))
            axes.set_ylim(limits[0] - 0.04 * limits[1], limits[1])
            axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
            axes.grid(axis="y")
            if model in unjoined:
                text = "Fitted only where\na phase ends"
                remark = axes.text(0.03, 0.5, text, transform=axes.transAxes)
                remark.set(va="center", color=style.muted, in_layout=False)
            for end in sorted(set(ends) - {0, ends[-1]}):
                axes.axvline(end, color=style.muted, linewidth=0.7, linestyle=":")
        for axes in figure.axes[-columns:]:
            axes.set_xlabel("Trial")
        figure.supylabel(common.value_label(experiment))
        keys = [marks.line_key(probe, **style.line(at)) for at, probe in enumerate(probes)]
        marks.legend(figure, keys, style)

    def layer(figure: Figure, style: Style) -> None:
        for axes, model, curve in zip(figure.axes, models, curves, strict=True):
            for probe in range(len(probes)):
                x, y, half = np.array(curve.trials), curve.values[:, probe], curve.ci[:, probe]
                look = style.line(probe)
                if model in sampled:
                    marks.intervals(axes, x, y - half, y + half, ends[-1] / 100, style)
                    look["linestyle"] = "" if model in unjoined else look["linestyle"]
                else:
                    if np.any(half > 0):
                        outline = np.c_[np.r_[x, x[::-1]], np.r_[y - half, (y + half)[::-1]]]
                        band = Polygon(outline, color=look["color"], alpha=0.25, linewidth=0)
                        axes.add_artist(band).set_in_layout(False)
                    x, y, gap = np.r_[0, x], np.r_[0, y], max(1, len(x) // 6)
                    look["markevery"] = (1 + probe * gap // len(probes), gap)
                marks.line(axes, x, y, **look)

    whose = f": {name}" if len(experiment.groups) > 1 else ""
    return Chart(
        f"curves{whose}",
        f"Learning curves{whose}" + common.omissions(1, len(results.probes)),
        results.curves(group),
        draw,
        layer,
        ("curves", models, tuple(probes), tuple(ends), limits, unjoined),
        aspect=0.7 if len(models) >= 4 else 0.5,
    )
