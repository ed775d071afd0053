"""Words for the sets and classes."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QScrollArea, QWidget

from eps_core.base import limits
from eps_core.equivalence.design import editing
from eps_core.equivalence.design.experiment import Experiment
from eps_gui.design.builder import Builder
from eps_gui.widgets.fields import TextField
from eps_gui.widgets.labels import Label


class LabelsPane(QScrollArea):
    """`fields` holds a field for each set's letter and each class's number."""

    def __init__(self, builder: Builder, parent: QWidget) -> None:
        super().__init__(parent, widgetResizable=True)
        self._builder = builder
        self.fields: dict[str | int, TextField] = {}
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def refresh(self) -> None:
        builder = self._builder
        stimuli = builder.experiment.stimuli
        letters = editing.letters_of(builder.experiment, builder.group)
        numbers = range(1, min(stimuli.classes, limits.CLASSES) + 1)
        if list(self.fields) != [*letters, *numbers]:
            self._build(letters, numbers)
        labels: dict[str | int, str] = dict(enumerate(stimuli.class_labels, 1))
        labels.update(stimuli.sets)
        for key, field in self.fields.items():
            field.set_value(labels.get(key, ""))

    def _build(self, letters: list[str], numbers: range) -> None:
        page = QWidget()
        grid = QGridLayout(page)
        grid.setContentsMargins(0, 0, 4, 0)
        grid.setVerticalSpacing(4)
        self.fields = {}
        sides: list[tuple[str, Sequence[str | int], str, Callable[..., Experiment]]] = [
            ("set", letters, "spoken word", editing.label_set),
            ("class", numbers, "dog", editing.label_class),
        ]
        for side, (noun, keys, example, edit) in enumerate(sides):
            for line, key in enumerate(keys):
                field = self.fields[key] = TextField(f"Label of {noun} {key}")
                field.setPlaceholderText("" if line else f"e.g. {example}")
                field.committed.connect(partial(self._builder.apply, f"Label {noun}", edit, key))
                grid.addWidget(Label(f"{noun.capitalize()} {key}"), line, 2 * side)
                grid.addWidget(field, line, 2 * side + 1)
        grid.setRowStretch(grid.rowCount(), 1)
        if (old := self.takeWidget()) is not None:
            old.deleteLater()
        self.setWidget(page)
