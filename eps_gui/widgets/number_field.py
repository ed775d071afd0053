"""A typed value that reads numbers as people write them, whatever the system's locale."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QSizePolicy

from eps_core.base.numbers import parse_number, show_number
from eps_core.base.problems import InputError
from eps_gui.theme import set_role


class NumberField(QLineEdit):
    """`parse` raises InputError for what it refuses: `parse_count` or a Parameter's will do.

    Refused text stays in the field, marked, to be mended. Escape brings the value back.
    """

    committed = Signal(object)  # a new value, on Enter or on leaving the field; not by set_value
    complained = Signal(str)  # why the text was refused, or "" once it no longer is

    def __init__(
        self,
        name: str,
        parse: Callable[[str], Any] = parse_number,
        show: Callable[[Any], str] = show_number,
        digits: int = 7,
    ) -> None:
        super().__init__()
        self.value: Any = None
        self.complaint = ""
        self._parse, self._show, self._digits = parse, show, digits
        self.setAccessibleName(name)
        self.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.editingFinished.connect(self.commit)

    def set_value(self, value: Any) -> None:
        """Show a value (None is empty). What is being typed is kept if the value is the same."""
        if value != self.value or not (self.isModified() and self.hasFocus()):
            self.value = value
            self.revert()

    def revert(self) -> None:
        self.setText(self._shown)
        self.setCursorPosition(0)
        self._complain("")

    def commit(self) -> None:
        if self.text() == self._shown:
            self.revert()
            return
        try:
            value = self._parse(self.text())
        except InputError as error:
            self._complain(error.problems[0].message)
            return
        changed, self.value = value != self.value, value
        self.revert()
        if changed:
            self.committed.emit(value)

    def set_digits(self, digits: int) -> None:
        if digits != self._digits:
            self._digits = digits
            self.updateGeometry()

    def sizeHint(self) -> QSize:
        width = self.fontMetrics().horizontalAdvance("0" * self._digits) + 18
        return QSize(width, super().sizeHint().height())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.text() != self._shown:
            self.revert()
        else:
            super().keyPressEvent(event)

    @property
    def _shown(self) -> str:
        return "" if self.value is None else self._show(self.value)

    def _complain(self, text: str) -> None:
        if text != self.complaint:
            self.complaint = text
            set_role(self, "invalid" if text else "")
            self.setAccessibleDescription(text)
            self.complained.emit(text)
