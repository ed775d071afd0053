"""The three jobs that people come with, at the free end of the toolbar."""

from collections.abc import Callable

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolBar, QWidget

from eps_core.files.experiment.examples import Example
from eps_gui.widgets.labels import Label, tooltip


class WaysIn:
    def __init__(self, parent: QWidget, new_study: Callable[[], object]) -> None:
        self.paper = QMenu("Reproduce the paper", parent)
        self.plan = QAction("Plan a study", parent)
        self.teach = QMenu("Teach conditioning", parent)
        self.plan.triggered.connect(lambda: new_study())
        self.plan.setToolTip(tooltip("Describe a design, and see what yield to expect of adults."))
        tips = {
            self.paper: "Open a figure of the EPS paper (Mofrad and others, 2020).",
            self.teach: "Open a Pavlovian experiment, such as blocking or extinction.",
        }
        for menu, tip in tips.items():
            menu.setToolTipsVisible(True)
            menu.menuAction().setToolTip(tooltip(tip))
        self._section = ""

    def add_to(self, bar: QToolBar) -> None:
        room = QWidget()
        room.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        bar.addWidget(room)
        bar.addWidget(Label("Start here:", "muted"))
        bar.addActions([self.paper.menuAction(), self.plan, self.teach.menuAction()])

    def offer(self, example: Example, action: QAction) -> None:
        """Examples come in the order of their own menu."""
        if example.is_figure:
            self.paper.addAction(action)
        elif example.kind == "conditioning":
            if self._section not in ("", example.section):
                self.teach.addSeparator()
            self._section = example.section
            self.teach.addAction(action)
