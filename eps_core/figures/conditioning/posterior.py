"""The posterior over the number of latents, and how the sampler fared."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from eps_core.conditioning.results import ConditioningResults
from eps_core.figures import marks
from eps_core.figures.chart import Chart
from eps_core.figures.conditioning import common
from eps_core.figures.style import Style


def latent_counts(results: ConditioningResults, phase: int | None = None) -> Chart:
    """After a phase, or at the end of training. A group with fewer phases shows its last."""
    groups = results.experiment.groups
    shown = {}
    for index, group in enumerate(groups[: common.MOST_GROUPS]):
        if found := results.phase_ends.get((index, group.phase_shown(phase))):
            shown[index] = found.sizes
    most, width = max(map(len, shown.values()), default=1), 0.8 / max(len(shown), 1)

    def draw(figure: Figure, style: Style) -> None:
        axes = figure.subplots()
        axes.set(xlim=(-0.6, most - 0.4), ylim=(0, 1), xticks=range(most))
        axes.set_xlabel("Latent causes, weakly linked ones included")
        axes.set_ylabel("Posterior probability")
        axes.grid(axis="y")
        for place, (index, sizes) in enumerate(shown.items()):
            x = np.arange(len(sizes)) + (place - (len(shown) - 1) / 2) * width
            marks.bars(axes, x, sizes, width * 0.94, **style.bar(index))
        keys = [marks.patch_key(groups[index].name, **style.bar(index)) for index in shown]
        marks.legend(figure, keys if len(groups) > 1 else [], style)

    rows = [(groups[g].name, k, share) for g in shown for k, share in enumerate(shown[g])]
    when = "training" if phase is None else f"phase {phase + 1}"
    return Chart(
        "latents",
        f"Number of latent causes after {when}" + common.omissions(len(groups), 1),
        pd.DataFrame(rows, columns=["group", "latents", "share"]),
        draw,
    )


def sampler_checks(results: ConditioningResults, group: int, phase: int) -> Chart:
    """Traces of the probe on which runs differ most, and of the likelihood; and swap rates."""
    posterior = results.phase_ends[group, phase]
    probe, rounds = int(posterior.spread.argmax()), posterior.rounds
    edges = np.cumsum([0, *(stretch.sweeps for stretch in rounds)])
    values = np.array([stretch.predictions[:, probe] for stretch in rounds])
    fits = np.array([stretch.log_likelihood for stretch in rounds])
    runs = range(values.shape[1])

    def draw(figure: Figure, style: Style) -> None:
        first, second, swaps = figure.subplots(1, 3)
        titles = (f"Probe {marks.shorten(results.probes[probe], 22)}", "Log likelihood")
        for axes, traces, title in zip((first, second), (values, fits), titles, strict=True):
            burn_in = axes.axvspan(0, edges[posterior.burn_in], color=style.faint, linewidth=0)
            lines = [axes.plot(edges[1:], traces[:, r], **style.line(r), ms=2.5)[0] for r in runs]
            axes.set(title=title, xlabel="Sweep", xlim=(0, edges[-1] * 1.02))
            axes.xaxis.set_major_locator(MaxNLocator(3, integer=True))
        swaps.plot(posterior.ladder[:-1], posterior.swap_rates, "o-", color=style.ink)
        swaps.set(title="Swaps accepted", xlabel="Weight of the data, β", ylim=(0, 1.02))
        swaps.set_xlim(1.05, 0)
        swaps.grid(axis="y")
        keys = [(line, f"Run {run}") for run, line in enumerate(lines, 1)]
        marks.legend(figure, [*keys, (burn_in, "Burn-in")], style)

    columns = {
        "sweep": np.repeat(edges[1:], len(runs)),
        "run": np.tile(np.array(runs) + 1, len(rounds)),
        "probe": results.probes[probe],
        "value": values.ravel(),
        "log_likelihood": fits.ravel(),
    }
    where, table = common.moment(results.experiment, group, phase), pd.DataFrame(columns)
    return Chart(f"sampler{where}", f"Sampler checks{where}", table, draw, aspect=0.4)
