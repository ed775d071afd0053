"""An error-driven model's units and weights, at any trial of its training."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QSlider, QWidget

from eps_core.conditioning.learning import Learning
from eps_core.views.conditioning import units_chart
from eps_gui import theme
from eps_gui.widgets.buttons import button
from eps_gui.widgets.chart_view import ChartView
from eps_gui.widgets.labels import Label
from eps_gui.widgets.layouts import column, row
from eps_gui.workspace import Workspace

_FRAME_MILLISECONDS = 150
_MOST_FRAMES = 100


class UnitsPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._learning: Learning | None = None
        self._on: frozenset[str] = frozenset()
        self.chart = ChartView(workspace, "Units and weights")
        self.play = button("Play", self._play_or_pause, "Watch the weights change, trial by trial.")
        self.play.setIcon(theme.icon("run"))
        self.trial = QSlider(Qt.Orientation.Horizontal)
        self.trial.setAccessibleName("Trial")
        self.trial.valueChanged.connect(self._draw)
        self.position = Label()
        self.position.setMinimumWidth(190)
        self._clock = QTimer(self, interval=_FRAME_MILLISECONDS)
        self._clock.timeout.connect(self._step)
        controls = row(self.play, self.trial, self.position, gap=theme.GAP)
        column((self.chart, 1), controls, on=self)

    def show_nothing(self, why: str) -> None:
        self._learning = None
        self._set_playing(False)
        self.position.clear()
        self.chart.set_chart(None, why)

    def show_learning(self, learning: Learning, on: frozenset[str]) -> None:
        if learning is self._learning and on == self._on:
            return
        at_end = self._learning is None or self.trial.value() == self.trial.maximum()
        self._learning, self._on = learning, on
        self.trial.setMaximum(len(learning.trials) - 1)
        if at_end:
            self.trial.setValue(self.trial.maximum())
        self._draw()

    def hideEvent(self, event: QHideEvent) -> None:
        self._set_playing(False)

    def _draw(self) -> None:
        if learning := self._learning:
            point, ends = self.trial.value(), learning.network.training.group.ends
            trial = learning.trials[point]
            phase = 1 + sum(end < trial for end in ends)
            where = f", phase {phase}" if trial and len(ends) > 1 else ""
            self.position.setText(f"Trial {trial:,} of {ends[-1]:,}{where}")
            self.chart.set_chart(partial(units_chart, learning, point, self._on))

    def _play_or_pause(self) -> None:
        playing = self._clock.isActive()
        if not playing and self.trial.value() == self.trial.maximum():
            self.trial.setValue(0)
        self._set_playing(not playing)

    def _set_playing(self, playing: bool) -> None:
        (self._clock.start if playing else self._clock.stop)()
        self.play.setText("Pause" if playing else "Play")
        self.play.setAccessibleName(self.play.text())
        self.play.setIcon(theme.icon("pause" if playing else "run"))

    def _step(self) -> None:
        self.trial.setValue(self.trial.value() + 1 + self.trial.maximum() // _MOST_FRAMES)
        if self.trial.value() == self.trial.maximum():
            self._set_playing(False)
