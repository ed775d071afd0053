"""Each way of looking at a run: a chart, a table, or a sentence on why there is neither."""

import statistics
from typing import NamedTuple

import pandas as pd

from eps_core.base.jobs import Job
from eps_core.base.problems import InputError
from eps_core.equivalence.design.experiment import Grouping
from eps_core.equivalence.results import reruns, tables
from eps_core.equivalence.results.selection import Scene
from eps_core.figures.chart import Chart
from eps_core.figures.equivalence import bars, curves, distributions
from eps_core.figures.equivalence.heat_maps import MOST_PANELS, heat_map
from eps_core.figures.marks import shorten

GROUPINGS: dict[Grouping, str] = {
    "phase": "test block",
    "relation": "relation",
    "type": "type",
    "nodes": "nodal distance",
}
NO_TEST = "This experiment has no test. Add a test phase in the Design tab to get test results."
NO_TRAINING = "This experiment has no training phase."
NOBODY = "Nobody mastered training, so there is nothing to show here."
_SEE_CURVES = " The learning curves show how far they came."
_PANELS = 3  # single participants in one figure
_MOST_NAMED_PHASES = 8


class Content(NamedTuple):
    chart: Chart | None = None
    table: pd.DataFrame | None = None
    why_not: str = ""


def titled(scene: Scene, what: str) -> str:
    title = shorten(scene.results.experiment.title, 70)
    return f"{title}: {what}" if title else what[:1].upper() + what[1:]


def by_grouping(scene: Scene, what: str) -> str:
    apart = ", per phase" * (scene.by_phase and scene.grouping != "phase")
    return f"{what} by {GROUPINGS[scene.grouping]}{apart}"


def why_untested(scene: Scene) -> Content:
    if not any(series.results.protocol.scores.rows for series in scene.series):
        return Content(why_not=NO_TEST)
    return Content(why_not="Nobody mastered training, so nobody was tested." + _SEE_CURVES)


def measured(scene: Scene, measure: bars.Measure) -> Content:
    table = scene.together.bars(scene.grouping, scene.by_phase)
    if not table[measure.column].notna().any():
        if table["correct"].notna().any():
            return Content(why_not=f"There are no {measure.name.lower()} for these tests.")
        return why_untested(scene)
    what = by_grouping(scene, measure.name.lower())
    overlay = tables.score_overlay(scene, measure.column)
    banded = scene.grouping == "relation"
    chart = bars.bar_chart(table, what, titled(scene, what), measure, overlay, banded)
    columns = ["section", "label", "group", *["type", "nodes"] * banded]
    columns += [column for m in (measure, bars.PROBABILITY) for column in (m.column, m.ci)]
    shown = table[[*dict.fromkeys(columns), "participants"]]
    return Content(chart, side_by_side(shown, ["section", "label"]))


def side_by_side(table: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """Rows about the same thing next to each other, group after group."""
    if table["group"].nunique() == 1:
        return table
    places = table.groupby(keys, sort=False).ngroup().to_numpy()
    return table.iloc[places.argsort(kind="stable")].reset_index(drop=True)


def scores(scene: Scene) -> Content:
    table = tables.scores(scene)
    if table.empty:
        return why_untested(scene)
    title = titled(scene, "each participant's score")
    chart = distributions.score_chart(table, "participant scores", title)
    return Content(
        chart, table.drop(columns="chance").rename(columns={"correct": "score", "label": "type"})
    )


def yields(scene: Scene) -> Content:
    table, overlay = tables.yields(scene), tables.yield_overlay(scene)
    chart = bars.bar_chart(table, "yield", titled(scene, "yield"), bars.PASSED, overlay)
    return Content(chart, side_by_side(table[["label", *table.columns.drop("label")]], ["label"]))


def training(scene: Scene) -> Content:
    table = tables.training(scene)
    if table.empty:
        return Content(why_not=NO_TRAINING)
    if not table["blocks"].notna().any():
        return Content(None, table, NOBODY + _SEE_CURVES)
    # A phase is called by its number where its name would be ambiguous or would not fit.
    named = table.groupby("phase")["name"].nunique().max() == 1
    named &= table["name"].nunique() == table["phase"].nunique() <= _MOST_NAMED_PHASES
    labels = table["name"] if named else "Phase " + table["phase"].astype(str)
    order = {series.name: at for at, series in enumerate(scene.series)}
    drawn = table.assign(label=labels).sort_values(
        "group", key=lambda g: g.map(order), kind="stable"
    )
    overlay = drawn.assign(source=tables.PRINTED, value=drawn["printed_blocks"])
    what = "blocks to mastery"
    return Content(bars.bar_chart(drawn, what, titled(scene, what), bars.BLOCKS, overlay), table)


def learning_curves(scene: Scene) -> Content:
    table = tables.curves(scene)
    if table.empty:
        return Content(why_not=NO_TRAINING)
    chart = curves.curve_chart(table, "learning curves", titled(scene, "learning curves"))
    return Content(chart, side_by_side(table.drop(columns="criterion"), ["phase", "block"]))


def trials_to_criterion(scene: Scene) -> Content:
    table, what = tables.training_trials(scene), "trials to criterion"
    if not table["participants"].any():
        return Content(why_not=NOBODY + _SEE_CURVES)
    if not table["training_trials"].any():
        return Content(why_not=NO_TRAINING)
    phases = (phase for series in scene.series for phase in series.results.protocol.phases)
    sizes = [p.block_size for p in phases if p.type == "train" and p.rule != "consecutive"]
    block = statistics.median_low(sizes or [1])
    return Content(distributions.spread_chart(table, what, titled(scene, what), block), table)


def participants(scene: Scene) -> Content:
    table = scene.together.participants()
    if not table["correction_trials"].any():
        del table["correction_trials"]
    return Content(table=table if len(scene.series) > 1 else table.drop(columns="group"))


def participant_curve(scene: Scene) -> Content:
    series = scene.series[scene.chosen]
    table = reruns.blocks(series, scene.participant)
    if table.empty:
        return Content(why_not="This experiment has no trials.")
    who = f"participant {scene.participant}" + f", {series.name}" * (len(scene.series) > 1)
    return Content(curves.participant_chart(table, who, titled(scene, who)), table)


def first_curves(scene: Scene) -> Content:
    """The first few participants of a lone group, or the first of each group."""
    if len(scene.series) > 1:
        chosen = [(series, 1, series.name) for series in scene.series[: 2 * _PANELS]]
        what = "participant 1 of each group"
    else:
        count = min(_PANELS, scene.results.experiment.participants)
        chosen = [(scene.series[0], n, f"Participant {n}") for n in range(1, count + 1)]
        what = "single participants"
    try:
        table = pd.concat(reruns.blocks(s, n).assign(participant=name) for s, n, name in chosen)
    except InputError as error:
        return Content(why_not=str(error))
    if table.empty:
        return Content(why_not="This experiment has no trials.")
    return Content(curves.participant_chart(table, "participant curves", titled(scene, what)))


def trial_log(scene: Scene) -> Content:
    log = reruns.trial_log(scene.series[scene.chosen], scene.participant)
    columns = "phase phase_name cycle block trial attempt feedback sample comparisons answer choice"
    table = log[[*columns.split(), "correct"]].rename(columns={"correct": "right"})
    return Content(table=table)


def choices(scene: Scene) -> Content:
    table = tables.choice_shares(scene)
    if table.empty:
        return why_untested(scene)
    return Content(
        heat_map(table, "sample by choice", titled(scene, "choices in the tests")), table
    )


def links(scene: Scene, between_sets: bool) -> Job[Content]:
    table = yield from reruns.links(scene.series[:MOST_PANELS], between_sets)
    if table.empty:
        mastered = any(series.results.mastered.n for series in scene.series)
        return Content(why_not="No links were formed." if mastered else NOBODY + _SEE_CURVES)
    if between_sets:
        what = "set-to-set probabilities"
        labels = ("Sample set", "Comparison set", "Probability of a match")
    else:
        what = "clip-to-clip probabilities"
        labels = ("From clip", "To clip", "Transition probability")
    notes = []
    if len(scene.series) > MOST_PANELS:
        notes.append(f"The first {MOST_PANELS} of {len(scene.series)} groups")
    if counts := {n for s in scene.series if (n := reruns.averaged(s)) < len(s.results.people)}:
        at_least = " or more" * (len(counts) > 1)
        notes.append(f"Mean of the first {min(counts):,}{at_least} participants")
    columns = ("from", "to", "probability")
    return Content(heat_map(table, what, titled(scene, what), columns, labels, notes), table)
