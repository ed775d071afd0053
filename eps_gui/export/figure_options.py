"""The dialog for how saved and copied charts look, with a preview."""

from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QWidget

from eps_core.base.numbers import parse_count, parse_number
from eps_core.base.problems import InputError
from eps_core.figures.chart import Chart
from eps_core.figures.style import Style
from eps_gui.runner import Lane
from eps_gui.theme import MARGIN
from eps_gui.widgets.buttons import check_box
from eps_gui.widgets.labels import Label, tooltip
from eps_gui.widgets.layouts import USUAL_MARGINS, column, row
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
        self.ticks = {key: check_box(text) for key, text in _TICKS.items()}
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
        options = replace(self._workspace.export_options, style=self.chosen)
        self._workspace.set_export_options(options)
        super().accept()

    def _lay_out(self) -> None:
        form = QFormLayout()
        for key, field in self.fields.items():
            field.setToolTip(tooltip(_ROWS[key].tip))
            field.committed.connect(self._draw)
            field.complained.connect(self._complain)
            name = Label(f"&{_ROWS[key].name}")
            name.setBuddy(field)
            form.addRow(name, row(field, (Label(_ROWS[key].unit, "muted"), 1)))
        for box in self.ticks.values():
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
        column(row(form, self.preview), buttons, on=self, gap=MARGIN, margins=USUAL_MARGINS)

    def _fill(self, style: Style) -> None:
        for key, field in self.fields.items():
            field.set_value(getattr(style, key))
            field.revert()
        for key, box in self.ticks.items():
            box.setChecked(getattr(style, key))
        self._draw()

    def _complain(self) -> None:
        complaints = (field.complaint for field in self.fields.values() if field.complaint)
        self.message.show_message(next(complaints, ""))

    def _draw(self) -> None:
        if self._chart:
            work = partial(_picture, self._chart, self.chosen, self.devicePixelRatioF())
            self._workspace.runner.start(
                Lane.DRAW, work, self._show, key="figure preview", live=True, owner=self
            )

    def _show(self, image: QImage) -> None:
        self.preview.setPixmap(QPixmap.fromImage(image))


def _parse(key: str, text: str) -> Any:
    name, unit, low, high, _ = _ROWS[key]
    if key == "height_mm" and not text.strip():
        return None
    number = text.strip().removesuffix(unit)
    value = parse_count(number) if key == "dpi" else parse_number(number)
    if not low <= value <= high:
        raise InputError(f"{name} must be from {low} to {high} {unit}.")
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
