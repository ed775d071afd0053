"""Fields, and the form that holds them, for what users type."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QValidator
from PySide6.QtWidgets import QDialog, QGridLayout, QLineEdit, QSizePolicy, QSpinBox, QWidget

from eps_core.base.numbers import parse_count, parse_share
from eps_core.base.parameter import Value, number
from eps_core.base.problems import InputError, Problem
from eps_core.base.wording import percent
from eps_gui.widgets.labels import Label, tooltip
from eps_gui.widgets.layouts import row
from eps_gui.widgets.message_line import MessageLine
from eps_gui.widgets.number_field import NumberField


def parse_within(subject: str, least: int, most: int, text: str) -> int:
    if not least <= (count := parse_count(text)) <= most:
        raise InputError(f"{subject} must be from {least} to {most:,}.")
    return count


def or_none(parse: Callable[[str], float]) -> Callable[[str], float | None]:
    """For a field that may be left empty."""
    return lambda text: parse(text) if text.strip() else None


def share_field(name: str) -> NumberField:
    return NumberField(name, parse_share, percent, digits=5)


def complaints(*widgets: QWidget) -> list[Problem]:
    """Why the fields among these refuse what was typed in them."""
    fields = (widget for widget in widgets if isinstance(widget, NumberField | CountBox))
    return [Problem("bad-value", field.complaint) for field in fields if field.complaint]


class TextField(NumberField):
    """A field that takes any text, and as much room as it is given."""

    def __init__(self, name: str) -> None:
        super().__init__(name, str.strip, str)
        self.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QLineEdit.sizeHint(self)


class CountBox(QSpinBox):
    """A spin box that reads text as a NumberField does. Qt's own takes 1.5 for 15."""

    complained = Signal(str)

    def __init__(self, parse: Callable[[str], Value] = parse_count) -> None:
        self._parse, self.complaint = parse, ""
        super().__init__()

    def valueFromText(self, text: str) -> int:
        count = int(number(self._parse(text.removeprefix(self.prefix()))))
        if not self.minimum() <= count <= self.maximum():
            raise InputError(f"This must be from {self.minimum():,} to {self.maximum():,}.")
        return count

    def fixup(self, text: str) -> str:
        return text  # Qt's own drops the commas, and so would make 15 of 1,5

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        try:
            self.valueFromText(text)
            self.complaint = ""
        except InputError as error:
            self.complaint = str(error)
        self.complained.emit(self.complaint)
        state = QValidator.State.Intermediate if self.complaint else QValidator.State.Acceptable
        return state, text, position

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter on refused text brings an earlier number back, which must not confirm a dialog."""
        enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if not (enter and self.complaint and isinstance(self.window(), QDialog)):
            super().keyPressEvent(event)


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
            if isinstance(widget, NumberField | CountBox):
                widget.complained.connect(partial(self._show_messages, key))
        line = 2 * len(self._widgets) - 2
        self._grid.addWidget(self._widgets[key][0], line, 0)
        self._grid.addLayout(row(*items, gap=6), line, 1)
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
        refused = complaints(*self._widgets[key])
        self.messages[key].show_problems(refused or [p for at, p in self._problems if at == key])
