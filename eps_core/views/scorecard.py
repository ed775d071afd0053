"""The scorecard's charts and sentences."""

import math

import pandas as pd

from eps_core.analysis.scorecard.card import MEAN, Entry, Scorecard, overall_mean
from eps_core.analysis.scorecard.effects import Effect
from eps_core.base.wording import listed, percent
from eps_core.figures.chart import Chart
from eps_core.figures.human import scorecard as drawing
from eps_core.human.published import short_citation
from eps_core.human.studies import published_groups

_REACH = 0.025  # how near a point is to count as pointed at, as a share


def scorecard_charts(card: Scorecard) -> list[Chart]:
    """The calibrated population's predictions come first, and its fit last."""
    first, *others = (yields_chart(entry) for entry in card.entries if entry.model != MEAN)
    errors = drawing.errors_chart(card.errors(), MEAN)
    return [first, errors, *others, yields_chart(card.entries[0], in_sample=True)]


def yields_chart(entry: Entry, in_sample: bool = False) -> Chart:
    column = "fitted" if in_sample else "predicted"
    rows = [
        (g.study, g.name, " ".join(g.meaningful), g.n, g.formed / g.n, share, g.citation)
        for g, share in zip(published_groups(), entry.yields(in_sample), strict=True)
    ]
    columns = ["study", "group", "meaningful", "n", "observed", column, "citation"]
    axis = f"{column.capitalize()} yield"
    axis += ", with its study left out" if entry.fitted and not in_sample else ""
    what = "the fit, not a prediction" if in_sample else "predicted against observed yield"
    name, title = f"{column} {entry.model}", f"{entry.model}: {what}"
    return drawing.yields_chart(name, title, pd.DataFrame(rows, columns=columns), column, axis)


def verdict(entry: Entry, in_sample: bool = False) -> str:
    error = f"{entry.error(in_sample):.1f} points"
    if in_sample:
        text = f"A fit, not a prediction: fitted to these same groups, it misses them by {error}."
    elif entry.fitted:
        text = f"Each study, predicted from the others alone, is missed by {error} on average."
    else:
        text = f"Fitted to none of these groups, it misses them by {error} on average."
    if entry.model != MEAN:
        text += f" Guessing the overall mean misses by {overall_mean().error(in_sample):.1f}."
    return text


def outcome(effect: Effect) -> str:
    met = "Met" if effect.met else "Not met"
    return f"{met} (tuned, so no prediction)" if effect.tuned else met


def groups_near(entry: Entry, in_sample: bool, observed: float, predicted: float) -> list[int]:
    """The groups whose points lie at a place on the chart, the nearest first."""
    pairs = enumerate(zip(published_groups(), entry.yields(in_sample), strict=True))
    away = [(math.dist((g.formed / g.n, y), (observed, predicted)), at) for at, (g, y) in pairs]
    return [at for distance, at in sorted(away) if distance <= _REACH]


def point_line(entry: Entry, in_sample: bool, index: int) -> str:
    group, share = published_groups()[index], percent(entry.yields(in_sample)[index], 0)
    seen = f"{group.formed} of {group.n} ({percent(group.formed / group.n, 0)})"
    verb = "fitted" if in_sample else "predicted"
    return f"{short_citation(group)}, {group.name}: {seen}, {verb} {share}"


def point_text(entry: Entry, in_sample: bool, index: int) -> str:
    """With its design and its whole citation."""
    group = published_groups()[index]
    template = group.template
    pictures = f"{listed(list(group.meaningful))} meaningful" if group.meaningful else "abstract"
    design = f"{template.classes} × {template.members} {template.structure}, {pictures}"
    return f"{point_line(entry, in_sample, index)}\n{design}\n{group.citation}"
