"""A slider over a parameter's usual range."""

import math

from PySide6.QtCore import QRect, QRectF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QHideEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QRegion,
    QWheelEvent,
)
from PySide6.QtWidgets import QSlider, QStyle, QStyleOptionSlider

from eps_core.base.parameter import Centred, Parameter, PerPerson, Value, ends
from eps_gui.theme import colours, set_role

STEPS = 1000
_ZERO_STEPS = 20  # the left end of a logarithmic slider that stands for zero
_KEYS = (
    Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Down,
    Qt.Key.Key_PageUp, Qt.Key.Key_PageDown, Qt.Key.Key_Home, Qt.Key.Key_End,
)  # fmt: skip


def value_at(parameter: Parameter, position: int) -> float:
    """Rounded to what a person would type."""
    low, high = parameter.usual
    first = _first_step(parameter)
    if position < first:
        return 0.0
    share = (position - first) / (STEPS - first)
    if parameter.whole:
        return round(low + share * (high - low))
    if parameter.log:
        value = float(f"{low * (high / low) ** share:.2g}")
    else:
        value = round(low + share * (high - low), 2 - math.floor(math.log10(high - low) + 0.5))
    return min(max(value + 0.0, low), high)


def position_of(parameter: Parameter, value: float) -> int:
    """A typed value beyond the slider's range sits at its end."""
    low, high = parameter.usual
    first = _first_step(parameter)
    if first and value <= 0:
        return 0
    value = min(max(value, low), high)
    if parameter.log:
        share = math.log(value / low) / math.log(high / low)
    else:
        share = (value - low) / (high - low)
    return first + round(share * (STEPS - first))


def _first_step(parameter: Parameter) -> int:
    return _ZERO_STEPS if parameter.log and parameter.legal[0] <= 0 else 0


class Slider(QSlider):
    """A drag, or a held arrow key, is a `grabbed`, any changes of value, and a `let_go`."""

    grabbed = Signal()
    let_go = Signal()

    def __init__(self, parameter: Parameter, name: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._parameter = parameter
        self._held = False
        self._spread: Centred | None = None
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setRange(0, STEPS)
        low, high = parameter.usual
        self.setSingleStep(round(STEPS / (high - low)) if parameter.whole else STEPS // 50)
        self.setPageStep(max(self.singleStep(), STEPS // 10))
        self.sliderPressed.connect(self._grab)
        self.sliderReleased.connect(self._let_go)

    def show_value(self, value: float) -> None:
        if not self._held:
            with QSignalBlocker(self):
                self.setValue(position_of(self._parameter, value))

    def show_spread(self, value: Value) -> None:
        """How people differ: a band over the middle two thirds, or a tick for each person."""
        self._spread = value if isinstance(value, Centred) else None
        set_role(self, "" if self._spread is None else "spread")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._spread is None:
            return
        handle, colour = self._handle(), QColor(colours().accent)
        middle, span = QRectF(handle).center().y(), self.width() - handle.width()

        def x(value: float) -> float:
            return handle.width() / 2 + span * position_of(self._parameter, value) / STEPS

        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setClipRegion(
                QRegion(self.rect()) - QRegion(handle, QRegion.RegionType.Ellipse)
            )
            painter.setPen(Qt.PenStyle.NoPen)
            if isinstance(self._spread, PerPerson):
                for place in set(map(x, self._spread.values)):
                    painter.fillRect(QRectF(place - 1, middle - 6, 2, 12), colour)
            else:
                left, right = map(x, ends(self._spread))
                colour.setAlpha(130)
                painter.setBrush(colour)
                painter.drawRoundedRect(QRectF(left, middle - 5, right - left, 10), 3, 3)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A click on the groove brings the handle there, ready to be dragged."""
        if event.button() != Qt.MouseButton.LeftButton:
            event.ignore()
            return
        self._grab()
        handle, x = self._handle(), round(event.position().x())
        if not handle.left() <= x <= handle.right():
            span = self.width() - handle.width()
            self.setValue(QStyle.sliderValueFromPosition(0, STEPS, x - handle.width() // 2, span))
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self._let_go()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _KEYS:
            self._grab()
        super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if not event.isAutoRepeat():
            self._let_go()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._let_go()

    def hideEvent(self, event: QHideEvent) -> None:
        self.setSliderDown(False)
        self._let_go()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # the wheel scrolls the panel

    def _handle(self) -> QRect:
        option = QStyleOptionSlider()
        self.initStyleOption(option)
        control, part = QStyle.ComplexControl.CC_Slider, QStyle.SubControl.SC_SliderHandle
        return self.style().subControlRect(control, option, part, self)

    def _grab(self) -> None:
        if not self._held:
            self._held = True
            self.grabbed.emit()

    def _let_go(self) -> None:
        if self._held and not self.isSliderDown():
            self._held = False
            self.let_go.emit()
