"""A strip above the tabs, for what must be read but need not interrupt."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPushButton

from eps_core.base.problems import Severity
from eps_gui.theme import GAP, MARGIN, set_role
from eps_gui.widgets.buttons import button, icon_button
from eps_gui.widgets.labels import Label, tooltip
from eps_gui.widgets.layouts import row
from eps_gui.widgets.message_line import SIGNS

_LONGEST = 600


class Banner(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.label = Label(wrap=True)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.label.setMinimumWidth(200)
        self.buttons: dict[str, QPushButton] = {}
        close = icon_button("close", "Close this message", self.hide)
        self._layout = row((self.label, 1), close, on=self, margins=(MARGIN, 5, GAP, 5))
        self.hide()

    def tell(
        self,
        text: str,
        severity: Severity = "note",
        actions: Mapping[str, Callable[[], object]] | None = None,
    ) -> None:
        for old in self.buttons.values():
            old.hide()
            old.deleteLater()
        self.buttons = {caption: button(caption, act) for caption, act in (actions or {}).items()}
        for place, made in enumerate(self.buttons.values(), 1):
            self._layout.insertWidget(place, made)
        short = "\n".join(text[:_LONGEST].splitlines()[:5])
        self.label.setText(f"{SIGNS[severity]} {short}" + "…" * (short != text))
        self.label.setToolTip(tooltip(text) if short != text else "")
        set_role(self, f"banner-{severity}")
        self.show()
