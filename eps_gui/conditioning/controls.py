"""Controls that more than one conditioning tab uses."""

from collections.abc import Callable, Collection, Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QFrame, QHBoxLayout, QPushButton, QScrollArea, QWidget

from eps_core.conditioning.design.editing import phase_count, with_model
from eps_core.conditioning.design.experiment import ConditioningExperiment
from eps_core.conditioning.models.table import MODELS
from eps_gui import theme
from eps_gui.document import Document
from eps_gui.widgets.buttons import button
from eps_gui.widgets.choices import Choice
from eps_gui.widgets.labels import Label, menu_text, tooltip


def experiment_of(document: Document) -> ConditioningExperiment:
    experiment = document.experiment
    assert isinstance(experiment, ConditioningExperiment)
    return experiment


def row(*parts: QWidget | str | None) -> QHBoxLayout:
    """Widgets in a line. Text is the caption of the next widget, and None is spare room."""
    layout = QHBoxLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(theme.GAP)
    for part in parts:
        if part is None:
            layout.addStretch()
        elif isinstance(part, str):
            layout.addSpacing(theme.GAP if layout.count() else 0)
            layout.addWidget(Label(part, "muted"))
        else:
            layout.addWidget(part)
    return layout


def boxed(*parts: QWidget | str | None) -> QWidget:
    """A `row` that can be hidden as one."""
    box = QWidget()
    box.setLayout(row(*parts))
    return box


class ModelTicks(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.boxes = {key: QCheckBox(model.name) for key, model in MODELS.items()}
        for model, box in self.boxes.items():
            box.setAccessibleName(f"Run the {MODELS[model].name} model")
            box.setToolTip(tooltip(MODELS[model].help))
            box.clicked.connect(partial(self._tick, model))
        self.setLayout(row(*self.boxes.values()))

    def refresh(self) -> None:
        for model, box in self.boxes.items():
            box.setChecked(model in experiment_of(self._document).models)

    def _tick(self, model: str, *_: object) -> None:
        on = self.boxes[model].isChecked()
        label = f"{'Add' if on else 'Remove'} {MODELS[model].name}"
        self._document.edit(with_model(experiment_of(self._document), model, on), label)


class GroupAndPhase(QWidget):
    """Which group to show, and after which phase."""

    def __init__(self, on_choice: Callable[[], object]) -> None:
        super().__init__()
        self.group = Choice("Group to show")
        self.phase = Choice("Phase after which to show results")
        self._boxes = boxed("Group", self.group), boxed("After", self.phase)
        self.setLayout(row(*self._boxes))
        for choice in (self.group, self.phase):
            choice.chosen.connect(on_choice)

    def offer(self, experiment: ConditioningExperiment, by_group: bool, by_phase: bool) -> None:
        groups = experiment.groups
        self.group.set_options({index: group.name for index, group in enumerate(groups)})
        phases = len(groups[self.group.value].phases) if by_group else phase_count(experiment)
        named = {phase: f"Phase {phase + 1}" for phase in range(phases)}
        self.phase.set_options({None: "All training"} | named)
        self._boxes[0].setVisible(by_group and len(groups) > 1)
        self._boxes[1].setVisible(by_phase and phases > 1)


class Chips(QScrollArea):
    """A line of small buttons, which scrolls if there are many."""

    pressed = Signal(int)

    def __init__(self, name: str, checkable: bool, icon: str = "") -> None:
        super().__init__()
        self.buttons: list[QPushButton] = []
        self._name, self._checkable, self._icon = name, checkable, icon
        self._captions: list[str] = []
        self._line = row(None)
        self._line.setSpacing(4)
        inside = QWidget()
        inside.setLayout(self._line)
        self.setWidget(inside)
        inside.setAutoFillBackground(False)
        self.viewport().setAutoFillBackground(False)
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalScrollBar().rangeChanged.connect(self._fit)
        self._fit()

    def set_captions(self, captions: Sequence[str], checked: Collection[str] = ()) -> None:
        self._captions = list(captions)
        while len(self.buttons) < len(captions):
            made = button("", partial(self.pressed.emit, len(self.buttons)))
            made.setCheckable(self._checkable)
            if self._icon:
                made.setIcon(theme.icon(self._icon))
                made.setLayoutDirection(Qt.LayoutDirection.RightToLeft)  # the icon goes last
            self._line.insertWidget(len(self.buttons), made)
            QWidget.setTabOrder(self.buttons[-1] if self.buttons else self, made)
            self.buttons.append(made)
        for chip, caption in zip(self.buttons, captions, strict=False):
            # The marks keep a closing + or - in its place in a right-to-left button.
            chip.setText(f"\u200e{menu_text(caption)}\u200e" if self._icon else menu_text(caption))
            chip.setAccessibleName(f"{self._name} {caption}")
            chip.setToolTip(tooltip(f"{self._name} {caption}"))
            chip.setFixedWidth(
                chip.fontMetrics().horizontalAdvance(caption) + 24 + 18 * bool(self._icon)
            )
            chip.setChecked(caption in checked)
            theme.set_role(chip, "primary" if chip.isChecked() else "")
        for index, chip in enumerate(self.buttons):
            chip.setVisible(index < len(captions))

    def caption(self, index: int) -> str:
        return self._captions[index]

    def chip(self, caption: str) -> QPushButton:
        return self.buttons[self._captions.index(caption)]

    def _fit(self) -> None:
        bar = self.horizontalScrollBar()
        self.setFixedHeight(
            self.fontMetrics().height() + 14 + bar.sizeHint().height() * bool(bar.maximum())
        )
