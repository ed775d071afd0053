"""The small plot beside each prior's slider."""

from collections.abc import Mapping

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QWidget

from eps_core.base.parameter import Value
from eps_core.conditioning.models.interface import Sampler, Shape
from eps_core.conditioning.models.table import MODELS, find_parameter
from eps_gui import theme
from eps_gui.widgets.labels import tooltip


class PriorPlot(QWidget):
    def __init__(self, model: Sampler, key: str) -> None:
        super().__init__()
        self._model, self._shape_of = model, model.shapes[key.partition(".")[2]]
        self.shape: Shape | None = None
        self.setFixedSize(64, 24)
        self.setAccessibleName(f"Plot of {find_parameter(key).name}")

    def show_settings(self, settings: Mapping[str, Value]) -> None:
        if (shape := self._shape_of(self._model.settings(settings))) != self.shape:
            self.shape = shape
            self.setToolTip(tooltip(shape.caption))
            self.setAccessibleDescription(shape.caption)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (shape := self.shape):
            return
        colours, floor = theme.colours(), self.height() - 2.0
        step = self.width() / len(shape.heights)
        tops = [
            QPointF((place + 0.5) * step, floor - height * (floor - 2))
            for place, height in enumerate(shape.heights)
        ]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(QRectF(0, floor, self.width(), 1), QColor(colours.muted))
            if shape.bars:
                for top in tops:
                    bar = QRectF(top.x() - 0.38 * step, top.y(), 0.76 * step, floor - top.y())
                    painter.fillRect(bar, QColor(colours.accent))
                return
            painter.setPen(Qt.PenStyle.NoPen)
            for part, opacity in ((tops, 70), ([tops[place] for place in shape.marked], 220)):
                if part:
                    fill = QColor(colours.accent)
                    fill.setAlpha(opacity)
                    painter.setBrush(fill)
                    feet = [QPointF(part[-1].x(), floor), QPointF(part[0].x(), floor)]
                    painter.drawPolygon(QPolygonF([*part, *feet]))
            painter.setPen(QColor(colours.accent))
            painter.drawPolyline(QPolygonF(tops))


def prior_plot(key: str) -> PriorPlot | None:
    owner, _, name = key.partition(".")
    model = MODELS.get(owner)
    return PriorPlot(model, key) if isinstance(model, Sampler) and name in model.shapes else None
