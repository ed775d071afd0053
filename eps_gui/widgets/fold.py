"""A heading that hides rare controls until it is opened."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QToolButton, QWidget

from eps_gui.theme import icon
from eps_gui.widgets.labels import menu_text
from eps_gui.widgets.layouts import column


class Fold(QWidget):
    def __init__(self, title: str, content: QWidget, opened: bool = False) -> None:
        super().__init__()
        self.content = content
        self.button = QToolButton()
        self.button.setCheckable(True)
        self.button.setProperty("role", "fold")
        self.button.setIconSize(QSize(12, 12))
        self.button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.button.toggled.connect(self.set_open)
        column(self.button, content, on=self, gap=4)
        self.set_title(title)
        self.set_open(opened)

    def set_title(self, title: str) -> None:
        self.button.setText(menu_text(title))
        self.button.setAccessibleName(title)

    def set_open(self, opened: bool) -> None:
        self.button.setChecked(opened)
        self.button.setIcon(icon("down" if opened else "right"))
        self.content.setVisible(opened)
