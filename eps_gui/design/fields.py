"""Small parts that the Design tab and the New experiment dialog share."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QGridLayout,
    QHBoxLayout,
    QLayout,
    QLineEdit,
    QVBoxLayout,
    QWidget,
)

from eps_core.base.numbers import parse_number
from eps_core.base.problems import InputError, Problem
from eps_core.base.wording import percent
from eps_gui.widgets.labels import Label, tooltip
from eps_gui.widgets.message_line import MessageLine
from eps_gui.widgets.number_field import NumberField

Item = QWidget | QLayout | None  # None stretches
Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()


def row(*items: Item, spacing: int = 6, grow: Item = None) -> QBoxLayout:
    return _filled(QHBoxLayout(), items, spacing, grow)


def column(*items: Item, spacing: int = 6, grow: Item = None) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, spacing, grow)


def _filled(layout: QBoxLayout, items: Iterable[Item], spacing: int, grow: Item) -> QBoxLayout:
    """`grow` is the item that takes the spare room."""
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item, item is grow)
        else:
            layout.addWidget(item, item is grow)
    return layout


def parse_share(text: str) -> float:
    """Each of 90, 90% and 0.9 is nine tenths."""
    number = parse_number(text)
    share = number / 100 if number > 1 and "%" not in text else number
    if not 0 <= share <= 1:
        raise InputError("This must be from 0% to 100%.")
    return round(share, 12)


def share_field(name: str) -> NumberField:
    return NumberField(name, parse_share, percent, digits=5)


class TextField(QLineEdit):
    """Text that is committed on Enter or on leaving the field. Escape brings the old text back."""

    committed = Signal(str)

    def __init__(self, name: str, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._value = ""
        self.setAccessibleName(name)
        self.editingFinished.connect(self._commit)

    def set_value(self, text: str) -> None:
        if text != self._value or not self.isModified():
            self._value = text
            self._revert()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.isModified():
            self._revert()
        else:
            super().keyPressEvent(event)

    def _revert(self) -> None:
        self.setText(self._value)
        self.setCursorPosition(0)

    def _commit(self) -> None:
        changed = self.isModified() and self.text().strip() != self._value
        self.setModified(False)
        if changed:
            self._value = self.text().strip()
            self.committed.emit(self._value)


class Form(QWidget):
    """Captioned rows by key, each with a line under it for what is wrong there."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.messages: dict[str, MessageLine] = {}
        self._widgets: dict[str, list[QWidget]] = {}
        self._problems: list[tuple[str, Problem]] = []
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setVerticalSpacing(5)
        self._grid.setColumnStretch(1, 1)

    def add_row(self, key: str, caption: str, tip: str, *parts: QWidget | str | None) -> None:
        """Parts are controls, words between them, or None for the room left over."""
        items = [Label(part, "muted") if isinstance(part, str) else part for part in parts]
        self._widgets[key] = [Label(caption), *(item for item in items if item is not None)]
        self.messages[key] = MessageLine()
        for widget in self._widgets[key]:
            widget.setToolTip(tooltip(tip))
            if isinstance(widget, NumberField):
                widget.complained.connect(partial(self._show_messages, key))
        line = 2 * len(self._widgets) - 2
        self._grid.addWidget(self._widgets[key][0], line, 0)
        self._grid.addLayout(row(*items), line, 1)
        self._grid.addWidget(self.messages[key], line + 1, 0, 1, 2)

    def show_rows(self, keys: list[str], hidden: Iterable[QWidget] = ()) -> None:
        """Show these rows alone, less any of their widgets that are `hidden`."""
        left_out = set(hidden)
        for key, widgets in self._widgets.items():
            for widget in widgets:
                shown = key in keys and widget not in left_out
                if not shown and isinstance(widget, NumberField):
                    widget.revert()
                widget.setVisible(shown)

    def show_problems(self, problems: list[Problem], row_of: Callable[[Problem], str]) -> None:
        self._problems = [(row_of(problem), problem) for problem in problems]
        for key in self.messages:
            self._show_messages(key)

    def _show_messages(self, key: str, _complaint: str = "") -> None:
        fields = [widget for widget in self._widgets[key] if isinstance(widget, NumberField)]
        refused = [Problem("bad-value", field.complaint) for field in fields if field.complaint]
        self.messages[key].show_problems(refused or [p for at, p in self._problems if at == key])
