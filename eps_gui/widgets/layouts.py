"""Rows and columns, written as the list of what is in them."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QLayout, QScrollArea, QVBoxLayout, QWidget

# A pair adds the part's share of the spare room, and None is spare room left empty.
Part = QWidget | QLayout | tuple[QWidget | QLayout | None, int] | None
Margins = tuple[int, int, int, int]  # left, top, right, bottom
USUAL_MARGINS = (-1, -1, -1, -1)  # as a new layout has: those of the style
_NONE = (0, 0, 0, 0)


def row(
    *parts: Part, on: QWidget | None = None, gap: int = -1, margins: Margins = _NONE
) -> QBoxLayout:
    """With no `gap`, it has that of the layout that holds it, or else the style's."""
    return _filled(QHBoxLayout(on) if on else QHBoxLayout(), parts, gap, margins)


def column(
    *parts: Part, on: QWidget | None = None, gap: int = -1, margins: Margins = _NONE
) -> QBoxLayout:
    return _filled(QVBoxLayout(on) if on else QVBoxLayout(), parts, gap, margins)


def scrolling(form: QWidget) -> QScrollArea:
    """A form that may grow too tall for its page."""
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    blend_in(area, form)
    return area


def blend_in(area: QScrollArea, content: QWidget) -> None:
    """Fill a scroll area so that it looks like part of its page."""
    area.setWidget(content)
    content.setAutoFillBackground(False)
    area.viewport().setAutoFillBackground(False)
    area.setFrameShape(QScrollArea.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)


def _filled(layout: QBoxLayout, parts: tuple[Part, ...], gap: int, margins: Margins) -> QBoxLayout:
    layout.setContentsMargins(*margins)
    layout.setSpacing(gap)
    for part in parts:
        item, share = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            layout.addStretch(share)
        elif isinstance(item, QLayout):
            layout.addLayout(item, share)
        else:
            layout.addWidget(item, share)
    return layout
