"""The dialog for how saved and copied charts look, with a preview."""

from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QGridLayout,
    QWidget,
)

from eps_core.base.numbers import parse_count, parse_number
from eps_core.base.problems import InputError
from eps_core.figures.chart import Chart
from eps_core.figures.style import Style
from eps_gui.runner import Lane
from eps_gui.theme import MARGIN
from eps_gui.widgets import layouts
from eps_gui.widgets.labels import Label, tooltip
from eps_gui.widgets.message_line import MessageLine
from eps_gui.widgets.number_field import NumberField
from eps_gui.workspace import Workspace

_PREVIEW = (560, 380)


class _Row(NamedTuple):
    name: str
    unit: str
    low: int
    high: int
    tip: str


_ROWS = {
    "width_mm": _Row(
        "Width", "mm", 40, 1000, "About 85 mm for a journal's column, 170 for a page."
    ),
    "height_mm": _Row("Height", "mm", 30, 1000, "Leave it empty to suit each chart."),
    "dpi": _Row("Resolution", "dpi", 50, 2400, "Of PNG images. SVG and PDF are sharp at any size."),
    "font_size": _Row("Font size", "pt", 4, 40, "At the printed size."),
}
_TICKS = {"title": "Title above the chart", "greyscale": "Greyscale with hatching, for print"}


class FigureOptions(QDialog):
    def __init__(self, workspace: Workspace, chart: Chart | None, parent: QWidget) -> None:
        super().__init__(parent)
        self._workspace, self._chart = workspace, chart
        self.setWindowTitle("Figure options")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.fields = {
            key: NumberField(r.name, partial(_parse, key), digits=9) for key, r in _ROWS.items()
        }
        self.fields["height_mm"].setPlaceholderText("automatic")
        self.ticks = {key: QCheckBox(text) for key, text in _TICKS.items()}
        self.message = MessageLine()
        self.preview = Label("Open a chart to see a preview here.", "muted")
        self._lay_out()
        self._fill(workspace.export_options.style)
        self.fields["width_mm"].selectAll()  # it has the focus, and typing should replace it

    @property
    def chosen(self) -> Style:
        values = {key: field.value for key, field in self.fields.items()}
        return Style(**values, **{key: box.isChecked() for key, box in self.ticks.items()})

    def accept(self) -> None:
        for field in self.fields.values():
            field.commit()
            if field.complaint:
                field.setFocus()
                return
        self._workspace.set_export_options(
            replace(self._workspace.export_options, style=self.chosen)
        )
        super().accept()

    def _lay_out(self) -> None:
        form = QFormLayout()
        for key, field in self.fields.items():
            field.setToolTip(tooltip(_ROWS[key].tip))
            field.committed.connect(self._draw)
            field.complained.connect(self._complain)
            name = Label(f"&{_ROWS[key].name}")
            name.setBuddy(field)
            form.addRow(name, layouts.row(field, (Label(_ROWS[key].unit, "muted"), 1)))
        for box in self.ticks.values():
            box.setAccessibleName(box.text())
            box.clicked.connect(self._draw)
            form.addRow(box)
        form.addRow(Label("These apply to every chart that you save or copy.", "muted", wrap=True))
        form.addRow(self.message)
        self.preview.setAccessibleName("Preview")
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.preview.setFixedSize(*_PREVIEW)
        standard = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(standard.Ok | standard.Cancel | standard.RestoreDefaults)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        buttons.button(standard.RestoreDefaults).clicked.connect(lambda: self._fill(Style()))
        layout = QGridLayout(self)
        layout.setSpacing(MARGIN)
        layout.addLayout(form, 0, 0)
        layout.addWidget(self.preview, 0, 1)
        layout.addWidget(buttons, 1, 0, 1, 2)

    def _fill(self, style: Style) -> None:
        for key, field in self.fields.items():
            field.set_value(getattr(style, key))
            field.revert()
        for key, box in self.ticks.items():
            box.setChecked(getattr(style, key))
        self._draw()

    def _complain(self) -> None:
        self.message.show_message(
            next((f.complaint for f in self.fields.values() if f.complaint), "")
        )

    def _draw(self) -> None:
        if self._chart:
            work = partial(_picture, self._chart, self.chosen, self.devicePixelRatioF())
            self._workspace.runner.start(
                Lane.DRAW, work, self._show, key="figure preview", live=True, owner=self
            )

    def _show(self, image: QImage) -> None:
        self.preview.setPixmap(QPixmap.fromImage(image))


def _parse(key: str, text: str) -> Any:
    row = _ROWS[key]
    if key == "height_mm" and not text.strip():
        return None
    number = text.strip().removesuffix(row.unit)
    value = parse_count(number) if key == "dpi" else parse_number(number)
    if not row.low <= value <= row.high:
        raise InputError(f"{row.name} must be from {row.low} to {row.high} {row.unit}.")
    return value


def _picture(chart: Chart, style: Style, scale: float) -> QImage:
    from eps_core.figures.render import chart_bytes

    height = style.height_mm or style.width_mm * chart.aspect
    dpi = min(140, 25.4 * min(_PREVIEW[0] / style.width_mm, _PREVIEW[1] / height))
    image = QImage.fromData(chart_bytes(chart, "png", replace(style, dpi=int(dpi * scale))))
    room = QSize(*_PREVIEW) * scale
    if image.height() > room.height():
        image = image.scaledToHeight(room.height(), Qt.TransformationMode.SmoothTransformation)
    image.setDevicePixelRatio(scale)
    return image
