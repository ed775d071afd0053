"""One value out of several, given as a mapping of value → caption.

`chosen` is emitted for the user's choices alone, so `set_value` never causes an edit.
"""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QButtonGroup, QComboBox, QFrame, QSizePolicy, QToolButton, QWidget

from eps_gui.widgets.labels import menu_text
from eps_gui.widgets.layouts import row


class Choice(QComboBox):
    """A drop-down list."""

    chosen = Signal(object)

    def __init__(
        self, name: str, options: Mapping[Any, str] | None = None, parent: QWidget | None = None
    ) -> None:
        super().__init__(parent)
        self._options: list[tuple[Any, str]] = []
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMaxVisibleItems(20)
        self.set_options(options or {})
        self.activated.connect(self._announce)

    @property
    def value(self) -> Any:
        return self._options[self.currentIndex()][0] if self._options else None

    def set_options(self, options: Mapping[Any, str]) -> None:
        """The value stays if it is still on offer."""
        if list(options.items()) == self._options:
            return
        value, self._options = self.value, list(options.items())
        self.clear()
        self.addItems(list(options.values()))
        longest = max(options.values(), key=len, default="")
        metrics = self.fontMetrics()
        width = metrics.horizontalAdvance(longest)
        self.setMinimumContentsLength(min(24, width // metrics.horizontalAdvance("X")))
        self.view().setMinimumWidth(min(520, width + 36))
        self.set_value(value)

    def set_value(self, value: Any) -> None:
        values = [option for option, _ in self._options]
        if value in values:
            self.setCurrentIndex(values.index(value))

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling past a control must not change it."""
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()

    def _announce(self) -> None:
        self.chosen.emit(self.value)


class Segments(QFrame):
    """A few choices side by side, all in view. `buttons` holds each value's button."""

    chosen = Signal(object)

    def __init__(
        self, name: str, options: Mapping[Any, str], parent: QWidget | None = None
    ) -> None:
        super().__init__(parent)
        self.setProperty("role", "segments")
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.buttons: dict[Any, QToolButton] = {}
        self._group = QButtonGroup(self)
        for number, (value, caption) in enumerate(options.items()):
            button = self.buttons[value] = QToolButton()
            button.setText(menu_text(caption))
            button.setAccessibleName(f"{name}: {caption}")
            button.setCheckable(True)
            button.setChecked(number == 0)
            self._group.addButton(button, number)
        row(*self.buttons.values(), on=self, gap=0, margins=(2, 2, 2, 2))
        self._group.idToggled.connect(self._announce)  # arrow keys toggle without a click

    @property
    def value(self) -> Any:
        return list(self.buttons)[self._group.checkedId()]

    def set_value(self, value: Any) -> None:
        if value in self.buttons:
            with QSignalBlocker(self):
                self.buttons[value].setChecked(True)

    def _announce(self, _number: int, checked: bool) -> None:
        if checked:
            self.chosen.emit(self.value)
