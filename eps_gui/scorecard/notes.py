"""Beside the scorecard's chart: the published effects, met or not, and the scorecard's limits."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QScrollArea, QWidget

from eps_core.analysis.scorecard.card import LIMITS
from eps_core.analysis.scorecard.effects import Effect
from eps_core.views.scorecard import outcome
from eps_gui.widgets.choices import Segments
from eps_gui.widgets.labels import Label
from eps_gui.widgets.layouts import column, row


class Notes(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._effects: Sequence[Effect] = ()
        self.side = Segments("Show", {"effects": "Published effects", "limits": "Limits"})
        self.side.chosen.connect(self._fill)
        self.count = Label(role="heading")
        self.area = QScrollArea(widgetResizable=True)
        self.area.setAccessibleName("Effects and limits")
        column(row(self.side, None, self.count), (self.area, 1), on=self, gap=6)
        self._fill()

    def show_effects(self, effects: Sequence[Effect]) -> None:
        if effects != self._effects:
            self._effects = effects
            self._fill()

    def _fill(self) -> None:
        effects = self._effects if self.side.value == "effects" else ()
        self.count.setText(f"{sum(e.met for e in effects)} of {len(effects)} met" * bool(effects))
        items = [
            ("✓" if e.met else "✖", f"{e.statement} ({e.source})", f"{outcome(e)}. {e.found}")
            for e in effects
        ]
        if self.side.value == "limits":
            items = [("•", limit, "") for limit in LIMITS]
        grid = QGridLayout(page := QWidget())
        grid.setContentsMargins(0, 0, 6, 0)
        grid.setVerticalSpacing(9)
        for line, (sign, text, detail) in enumerate(items):
            labels = [Label(text, wrap=True), *[Label(detail, "muted", wrap=True)] * bool(detail)]
            grid.addWidget(Label(sign, "heading"), line, 0, Qt.AlignmentFlag.AlignTop)
            grid.addLayout(column(*labels, gap=1), line, 1)
        grid.setColumnStretch(1, 1)
        grid.setRowStretch(len(items), 1)
        if (old := self.area.takeWidget()) is not None:
            old.deleteLater()
        self.area.setWidget(page)
