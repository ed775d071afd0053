"""What the import cannot settle by itself, with a button for each answer."""

import re
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QPushButton, QWidget

from eps_core.human.importing.mapping import Question
from eps_gui.widgets.buttons import button
from eps_gui.widgets.focus import tab_through
from eps_gui.widgets.labels import Label, menu_text
from eps_gui.widgets.layouts import column, row

_ACROSS = 4  # buttons in a row


def without_flags(message: str) -> str:
    """In the window, the fix is a control and not a flag of the command line."""
    return re.sub(r' \((--\w+ |"(?=[^"]*=ignore"))[^()]*\)', "", message)


class QuestionBox(QWidget):
    answered = Signal(object)  # a change to the mapping

    def __init__(self) -> None:
        super().__init__()
        self.text = Label(role="warning", wrap=True)
        self.text.setAccessibleName("Question")
        self.buttons: list[QPushButton] = []
        self._grid = QGridLayout()
        self._question: Question | None = None
        column(self.text, row(self._grid, None), on=self)
        self.hide()

    @property
    def columns(self) -> list[str]:
        """Those that the answers choose between."""
        changes = self._question.answers.values() if self._question else ()
        return [header for kind, _, header in changes if kind == "column"]

    def show_question(self, question: Question | None) -> None:
        if question is self._question:
            return
        self._question = question
        self.setVisible(question is not None)
        for old in self.buttons:
            old.hide()
            old.deleteLater()
        self.buttons = []
        self.text.setText(without_flags(question.text) if question else "")
        for index, (label, change) in enumerate(question.answers.items() if question else ()):
            made = button(menu_text(label[:50]), partial(self.answered.emit, change))
            self._grid.addWidget(made, *divmod(index, _ACROSS))
            self.buttons.append(made)
        tab_through(*self.buttons)
