"""Text that stays text: Qt would otherwise read <b> as markup, and & as a shortcut."""

import html

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QWidget


class Label(QLabel):
    """Roles are "title", "heading", "muted" and "figure"."""

    def __init__(
        self, text: str = "", role: str = "", wrap: bool = False, parent: QWidget | None = None
    ) -> None:
        super().__init__(parent)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setWordWrap(wrap)
        self.setProperty("role", role)


class ElidedLabel(Label):
    """One line that ends in … when it is short of room, with the whole text as its tooltip."""

    def setText(self, text: str) -> None:
        if text != self.text():
            super().setText(text)
            self.setToolTip(tooltip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(24, self.fontMetrics().height())

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        return QSize(metrics.horizontalAdvance(self._line) + 4, metrics.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        text = self.fontMetrics().elidedText(self._line, Qt.TextElideMode.ElideRight, area.width())
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment(), text)

    @property
    def _line(self) -> str:
        return " ".join(self.text()[:1000].split())


def tooltip(text: str) -> str:
    """Any text as a tooltip that wraps."""
    return "<qt>" + html.escape(text[:2000]).replace("\n", "<br>") + "</qt>" if text else ""


def menu_text(text: str) -> str:
    """Any text as the caption of an action, button or tab."""
    return " ".join(text.split()).replace("&", "&&")
