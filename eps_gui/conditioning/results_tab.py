"""The Results tab of a conditioning experiment."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from pandas import DataFrame
from PySide6.QtWidgets import QCheckBox, QVBoxLayout

from eps_core.conditioning.design.editing import phase_count
from eps_core.conditioning.parameters import LATENT, MODELS
from eps_core.conditioning.results import ConditioningResults
from eps_core.figures.chart import Chart
from eps_core.figures.conditioning.bars import has_small_effects, probe_bars
from eps_core.figures.conditioning.curves import learning_curves
from eps_core.figures.conditioning.posterior import latent_counts, sampler_checks
from eps_gui import theme
from eps_gui.conditioning.controls import ModelTicks, boxed, experiment_of, row
from eps_gui.widgets.chart_view import ChartView
from eps_gui.widgets.choices import Choice, Segments
from eps_gui.widgets.fold import Fold
from eps_gui.widgets.labels import tooltip
from eps_gui.widgets.message_line import MessageLine
from eps_gui.widgets.tab import Tab
from eps_gui.widgets.table_view import TableView
from eps_gui.workspace import Workspace

_VIEWS = {"probes": "Probes", "curves": "Learning curves", "latents": "Number of causes"}
_CURVE_POINTS = f"{LATENT}.curve_points"
_REFITS = 5
_HEADINGS = {name: name.capitalize() for name in ("model", "group", "phase", "trial", "probe")}
_HEADINGS |= {"value": "Value", "ci": "± 95%", "latents": "Causes", "share": "Posterior"}
_TIPS = {"ci": "Half the 95% interval: over random orders, or over the sampler's runs."}
_NEEDS_LATENT = "Tick the latent-variable model to see this."
_NO_ESTIMATE = "The latent-variable model has no estimate yet."


class ConditioningResultsTab(Tab):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.view = Segments("Chart", _VIEWS)
        self.models = ModelTicks(self.document)
        self.phase = Choice("Phase after which to show results")
        self.group = Choice("Group whose curves to show")
        self.own_scales = _tick("Fit each axis", "Scale each model's axis to show small effects.")
        self.refit = _tick(
            "Refit the latent-variable model along the way",
            f"It does not learn trial by trial. This fits it afresh at {_REFITS} points of each "
            "phase, which takes longer.",
        )
        self.notes = MessageLine()
        self.chart = ChartView(workspace, "Conditioning results")
        self.table = TableView(workspace, "The numbers behind the chart")
        self.table.setFixedHeight(170)
        self.checks = ChartView(workspace, "Sampler checks", titled=False)
        self.checks.setFixedHeight(210)
        self.table_fold = Fold("Table", self.table)
        self.checks_fold = Fold("Sampler checks: traces and swap rates", self.checks)
        self._lay_out()

        for choice in (self.view, self.phase, self.group):
            choice.chosen.connect(self.invalidate)
        self.own_scales.clicked.connect(self._choose_scales)
        self.document.loaded.connect(self._forget_scales)
        self.refit.clicked.connect(self._ask_for_refits)
        self.chart.drawn.connect(self._show_table)
        self.table_fold.button.toggled.connect(partial(self._keep_one_open, self.checks_fold))
        self.checks_fold.button.toggled.connect(partial(self._keep_one_open, self.table_fold))
        self._shown: object = None
        self._scales_chosen = False  # by the user; until then they suit the results
        self.follow(workspace.results_changed, workspace.state_changed)

    def _lay_out(self) -> None:
        self._phase_box, self._group_box = boxed("After", self.phase), boxed("Group", self.group)
        column = QVBoxLayout(self)
        column.setContentsMargins(*[theme.MARGIN] * 4)
        column.setSpacing(6)
        column.addLayout(row(self.view, None, self.models))
        column.addLayout(row(self._phase_box, self._group_box, self.own_scales, self.refit, None))
        column.addWidget(self.notes)
        column.addWidget(self.chart, 1)
        column.addWidget(self.table_fold)
        column.addWidget(self.checks_fold)

    def refresh(self) -> None:
        results = self.workspace.results_if(ConditioningResults)
        self._show_controls(results)
        if results is None:
            self._shown = None
            self.notes.clear()
            for view in (self.chart, self.checks):
                view.set_chart(None, self.workspace.why_no_results)
            return
        # While sampling goes on, the status bar says so. The note is for a run that was stopped.
        running = self.workspace.running
        self.notes.show_problems(n for n in results.notes if not running or n.code != "unfinished")
        if results.finished and not self._scales_chosen:
            self.own_scales.setChecked(has_small_effects(results))
        phase, group = self.phase.value, self.group.value
        wanted = (results, self.view.value, phase, group, self.own_scales.isChecked())
        if wanted != self._shown:
            self._shown = wanted
            self.chart.set_chart(*self._chart_of(results))
            last = len(results.experiment.groups[group].phases) - 1
            end = (group, last if phase is None else min(phase, last))
            checks = partial(sampler_checks, results, *end) if end in results.phase_ends else None
            self.checks.set_chart(checks, _NO_ESTIMATE)

    def _show_controls(self, results: ConditioningResults | None) -> None:
        current, view = experiment_of(self.document), self.view.value
        shown = results.experiment if results else current
        phases, latent = phase_count(shown), LATENT in shown.models
        self.models.refresh()
        self.phase.set_options(
            {None: "All training"} | {n: f"Phase {n + 1}" for n in range(phases)}
        )
        self.group.set_options({index: group.name for index, group in enumerate(shown.groups)})
        checking = latent and self.checks_fold.button.isChecked()
        self._phase_box.setVisible(phases > 1 and (view != "curves" or checking))
        self._group_box.setVisible(len(shown.groups) > 1 and (view == "curves" or checking))
        self.own_scales.setVisible(view == "probes")
        self.refit.setVisible(view == "curves" and latent)
        self.refit.setChecked(current.model.get(_CURVE_POINTS, 1) != 1)
        self.checks_fold.setVisible(latent)

    def _chart_of(self, results: ConditioningResults) -> tuple[Callable[[], Chart] | None, str]:
        if self.view.value == "probes":
            return partial(probe_bars, results, self.phase.value, self.own_scales.isChecked()), ""
        if self.view.value == "curves":
            return partial(learning_curves, results, self.group.value), ""
        if results.phase_ends:
            return partial(latent_counts, results, self.phase.value), ""
        return None, _NO_ESTIMATE if LATENT in results.experiment.models else _NEEDS_LATENT

    def _choose_scales(self) -> None:
        self._scales_chosen = True
        self.invalidate()

    def _forget_scales(self) -> None:
        self._scales_chosen = False
        self.own_scales.setChecked(False)

    def _show_table(self) -> None:
        table: DataFrame | None = self.chart.chart.table if self.chart.chart else None
        if self.table_fold.button.isChecked():
            three = "{:z.3f}".format
            formats = {"model": MODELS.__getitem__, "value": three, "ci": three, "share": three}
            self.table.set_table(table, _HEADINGS, formats, _TIPS)

    def _keep_one_open(self, other: Fold, opened: bool) -> None:
        """There is room for one fold under a readable chart."""
        if opened:
            other.set_open(False)
        self._show_table()
        self.invalidate()

    def _ask_for_refits(self) -> None:
        experiment = experiment_of(self.document)
        model = {key: value for key, value in experiment.model.items() if key != _CURVE_POINTS}
        model |= {_CURVE_POINTS: _REFITS} if self.refit.isChecked() else {}
        self.document.edit(replace(experiment, model=model), "Change curve points")
        if not self.workspace.live:
            self.workspace.run()


def _tick(text: str, tip: str) -> QCheckBox:
    box = QCheckBox(text)
    box.setAccessibleName(text)
    box.setToolTip(tooltip(tip))
    return box
