"""The line under the headline: how the yields bear on people, and the next step of a plan."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from eps_core.base import limits
from eps_core.equivalence.design.experiment import Experiment
from eps_core.files.experiment.populations import DEFAULT, population, with_population
from eps_core.views.equivalence.summary import Summary
from eps_gui.theme import GAP
from eps_gui.widgets.buttons import button
from eps_gui.widgets.fields import CountBox
from eps_gui.widgets.labels import Label, tooltip
from eps_gui.widgets.layouts import row
from eps_gui.workspace import Workspace


class PlanLine(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._document = workspace.document
        self._summary: Summary | None = None
        self._sampled = False
        self.trust = Label(role="muted", wrap=True)
        self.study_size = CountBox()
        self.study_size.setRange(1, limits.STUDY_SIZE)
        self.study_size.setKeyboardTracking(False)
        self.study_size.setAccessibleName("People in each group of your study")
        self.study_size.setToolTip(
            tooltip(
                "How many real people you plan to run in each group. Nothing is simulated anew."
            )
        )
        self.study_size.valueChanged.connect(self._resize_study)
        self.study_size.editingFinished.connect(self._document.end_merge)
        self._caption = Label("&Your n per group")
        self._caption.setBuddy(self.study_size)
        self.try_people = button(
            f"Try with {population(DEFAULT).title.lower()}",
            self._bring_people,
            "Give this design to simulated people who differ as real adults do. Undo goes back.",
            "slim",
        )
        self.power = button(
            "How many participants?",
            workspace.power_requested.emit,
            "The n that a study needs to find the difference between two groups.",
        )
        size = (self._caption, self.study_size)
        row((self.trust, 1), *size, self.try_people, self.power, on=self, gap=GAP)
        self._document.changed.connect(self._show_size)
        self._show_size()
        self._arrange()

    def show_summary(self, summary: Summary | None) -> None:
        self._summary = summary
        self._arrange()

    def show_for_sample(self, sampled: bool) -> None:
        """The study's size is also the number of dots in some charts."""
        self._sampled = sampled
        self._arrange()

    def _arrange(self) -> None:
        summary, experiment = self._summary, self._document.experiment
        trust, predicted = (summary.trust, summary.predicted) if summary else ("", False)
        self.trust.setText(trust)
        self._caption.setVisible(predicted or self._sampled)
        self.study_size.setVisible(predicted or self._sampled)
        self.try_people.setVisible(bool(trust) and not predicted)
        self.power.setVisible(bool(trust) and len(experiment.groups) > 1)
        self.setVisible(summary is not None and (bool(trust) or self._sampled))

    def _show_size(self) -> None:
        experiment = self._document.experiment_if(Experiment)
        if experiment and experiment.study_size != self.study_size.value():
            with QSignalBlocker(self.study_size):
                self.study_size.setValue(experiment.study_size)

    def _resize_study(self, size: int) -> None:
        if experiment := self._document.experiment_if(Experiment):
            self._document.edit(replace(experiment, study_size=size), "Change your n", "study size")

    def _bring_people(self) -> None:
        changed = with_population(self._document.experiment, DEFAULT)
        self._document.edit(changed, self.try_people.text())
