"""Buttons and check boxes that come with their accessible name and tooltip."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QMenu, QPushButton, QToolButton

from eps_gui.theme import icon
from eps_gui.widgets.labels import tooltip


def button(
    text: str, on_click: Callable[[], object] | None = None, tip: str = "", role: str = ""
) -> QPushButton:
    """Roles are "primary" (one to a view) and "flat"."""
    made = QPushButton(text)
    made.setAccessibleName(text.replace("&", "").rstrip("…"))
    made.setToolTip(tooltip(tip))
    made.setProperty("role", role)
    made.setAutoDefault(False)
    if on_click:
        made.clicked.connect(lambda: on_click())
    return made


def icon_button(picture: str, name: str, action: Callable[[], object] | QMenu) -> QToolButton:
    """A small button with one of resources/icons, which calls a function or opens a menu."""
    made = QToolButton()
    made.setIcon(icon(picture))
    made.setAccessibleName(name)
    made.setToolTip(tooltip(name))
    made.setProperty("role", "icon")
    if isinstance(action, QMenu):
        made.setMenu(action)
        made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    else:
        made.clicked.connect(lambda: action())
    return made


def check_box(text: str, tip: str = "", name: str = "", checked: bool = False) -> QCheckBox:
    """`name` is for screen readers, where the text alone would not say enough."""
    made = QCheckBox(text)
    made.setAccessibleName(name or text)
    made.setToolTip(tooltip(tip))
    made.setChecked(checked)
    return made
