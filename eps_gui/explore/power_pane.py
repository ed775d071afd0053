"""How many participants? The chance of finding two groups' difference, over n."""

from functools import partial

from PySide6.QtWidgets import QWidget

from eps_core.analysis import power
from eps_core.analysis.power import PowerCurve
from eps_core.equivalence.results.run import Results
from eps_core.views.power import curve_chart
from eps_gui.runner import Lane
from eps_gui.theme import GAP
from eps_gui.widgets.chart_view import ChartView
from eps_gui.widgets.choices import Choice
from eps_gui.widgets.labels import Label, tooltip
from eps_gui.widgets.layouts import column, row
from eps_gui.widgets.message_line import MessageLine
from eps_gui.widgets.tab import Tab
from eps_gui.workspace import Workspace

_NEEDS_GROUPS = (
    "This shows the chance that a study with n participants per group finds the difference "
    "between two groups.\n\nThis experiment has one group. Add a second and change something in "
    "it, or open an example from Comparisons between groups."
)


class PowerPane(Tab):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.curve: PowerCurve | None = None
        self.first, self.second = Choice("First group"), Choice("Second group")
        self.measure = Choice("Measure to compare")
        self.alpha = Choice("Significance level", {p: f"p < {p}" for p in (0.1, 0.05, 0.01, 0.001)})
        self.alpha.setToolTip(tooltip("A stricter level needs more participants."))
        self.alpha.set_value(0.05)
        sizes = (30, 100, 250, power.MOST_PER_GROUP)
        self.most = Choice("Largest study", {n: f"up to {n} per group" for n in sizes})
        self.most.set_value(100)
        self.answer = Label(role="title", wrap=True)
        self.basis = Label(role="muted", wrap=True)
        self.doubt = MessageLine()
        self.caveat = MessageLine()
        self.chart = ChartView(workspace, "Chance of finding the difference", titled=False)
        self._controls = QWidget()
        groups = (Label("Compare"), self.first, Label("with"), self.second)
        row(*groups, Label("on"), self.measure, self.alpha, self.most, None, on=self._controls)
        words = (self.answer, self.basis, self.doubt)
        column(self._controls, *words, (self.chart, 1), self.caveat, on=self, gap=GAP)
        for choice in (self.first, self.second, self.measure, self.alpha, self.most):
            choice.chosen.connect(self.refresh)
        self.follow(workspace.results_changed)

    def refresh(self) -> None:
        results, runner = self.workspace.results_if(Results), self.workspace.runner
        groups = results.groups if results else ()
        self._controls.setVisible(len(groups) > 1)
        if len(groups) < 2:
            runner.drop(self)
            self._show(None, _NEEDS_GROUPS if groups else self.workspace.why_no_results)
            return
        names = {index: group.name for index, group in enumerate(groups)}
        self.first.set_options(names)
        self.second.set_options({at: name for at, name in names.items() if at != self.first.value})
        first, second = groups[self.first.value], groups[self.second.value]
        measures = power.shared_measures(first, second)
        self.measure.set_options({key: power.measure_name(key) for key in measures})
        asked = (self.measure.value or power.YIELD, self.most.value, self.alpha.value)
        runner.start(
            Lane.VIEW,
            partial(power.power_curve, first, second, *asked),
            self._show,
            key=self,
            live=self.workspace.dragging,
            on_error=lambda error: self._show(None, str(error)),
        )

    def _show(self, curve: PowerCurve | None, placeholder: str = "") -> None:
        self.curve = curve
        self.answer.setText(curve.answer if curve else "")
        self.basis.setText(curve.basis if curve else "")
        self.doubt.show_message(curve.doubt if curve else "", "warning")
        self.caveat.show_message(power.CAVEAT if curve else "", "note")
        self.chart.set_chart(partial(curve_chart, curve) if curve else None, placeholder)
