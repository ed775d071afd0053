"""A relation's right answers and foils, as a grid of samples by comparisons to click on."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from eps_core.base import limits
from eps_core.equivalence.design import trial_edits
from eps_core.equivalence.design.experiment import Stimuli
from eps_core.equivalence.design.phase import Phase
from eps_core.equivalence.design.wording import class_label
from eps_core.equivalence.stimuli import Relation, Stimulus
from eps_gui.design.builder import Builder
from eps_gui.design.fields import ROOT, Index, Role, column, row
from eps_gui.theme import colours
from eps_gui.widgets.choices import Choice, Segments
from eps_gui.widgets.labels import Label

RIGHT, FOIL, BARRED = "✓", "foil", "–"
_HINTS = {
    "answers": "✓ is the right answer. Click to move it or to drop it.",
    "foils": "Click a foil to bar it, and again to allow it.",
}


class _KeyModel(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.relation: Relation | None = None
        self.labels: list[str] = []
        self.cells: list[list[str]] = []

    def set_cells(
        self, relation: Relation | None, cells: list[list[str]], stimuli: Stimuli
    ) -> None:
        words = (class_label(number, stimuli)[:14] for number in range(1, len(cells) + 1))
        labels = [word and f" ({word})" for word in words]
        if (relation, labels) != (self.relation, self.labels):
            self.beginResetModel()
            self.relation, self.cells, self.labels = relation, cells, labels
            self.endResetModel()
        elif cells != self.cells:
            self.cells = cells
            self.dataChanged.emit(self.index(0, 0), self.index(len(cells) - 1, len(cells) - 1))

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.cells)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.cells)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role != Role.DisplayRole or not self.relation:
            return None
        if orientation == Qt.Orientation.Vertical:
            return f"Sample {Stimulus(self.relation.sample_set, section + 1)}{self.labels[section]}"
        return str(Stimulus(self.relation.comparison_set, section + 1))

    def data(self, index: Index, role: int = 0) -> Any:
        cell = self.cells[index.row()][index.column()]
        if role == Role.DisplayRole:
            return cell
        if role == Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        if role == Role.BackgroundRole and cell == RIGHT:
            return QColor(colours().selection)
        if role == Role.ForegroundRole and cell != RIGHT:
            return QColor(colours().muted)
        return None


class _KeyGrid(QTableView):
    toggled = Signal(int, int)  # the classes of the sample and the comparison

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        index = self.indexAt(event.position().toPoint())
        if event.button() == Qt.MouseButton.LeftButton and index == self.currentIndex():
            self._toggle(index)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._toggle(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def _toggle(self, index: QModelIndex) -> None:
        if index.isValid():
            self.toggled.emit(index.row() + 1, index.column() + 1)


class AnswerKey(QWidget):
    def __init__(self, builder: Builder, parent: QWidget) -> None:
        super().__init__(parent)
        self._builder = builder
        self.relation = Choice("Relation")
        self.relation.setMinimumWidth(64)
        self.relation.chosen.connect(builder.select_relation)
        self.mode = Segments("A click sets", {"answers": "Answers", "foils": "Foils"})
        self.mode.chosen.connect(lambda _: self.refresh())
        self._model = _KeyModel(self)
        self.grid = _KeyGrid()
        self.grid.setModel(self._model)
        self.grid.setAccessibleName("Answer key: press Space to change a cell")
        self.grid.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.grid.setTabKeyNavigation(False)
        self.grid.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.grid.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 9)
        header = self.grid.horizontalHeader()
        header.setMinimumSectionSize(self.fontMetrics().horizontalAdvance(FOIL) + 18)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.grid.toggled.connect(self._toggle)
        self._hint = Label(role="muted", wrap=True)
        controls = row(Label("Relation"), self.relation, None, Label("Choose"), self.mode)
        self.setLayout(column(controls, self.grid, self._hint, spacing=4))

    def refresh(self) -> None:
        builder = self._builder
        phase = builder.phase if builder.phases else Phase()
        relations = sorted(phase.relations)
        self.relation.set_options({relation: str(relation) for relation in relations})
        self.relation.set_value(builder.relation)
        self.relation.setEnabled(bool(relations))
        self.mode.setEnabled(bool(relations) and phase.type != "pretrained")
        if phase.type == "pretrained":
            self.mode.set_value("answers")
        relation = self.relation.value
        shown = relation and builder.classes <= limits.CLASSES
        cells = _cells(phase, relation, builder.classes) if shown else []
        self._model.set_cells(relation, cells, builder.experiment.stimuli)
        self._hint.setText(_HINTS[self.mode.value] if relations else "This phase has no trials.")

    def _toggle(self, sample: int, comparison: int) -> None:
        relation, classes = self.relation.value, self._builder.classes
        edit: Callable[[Phase, Relation, int, int, int], Phase] = trial_edits.toggle_answer
        label = "Change answer key"
        if self.mode.value == "foils":
            edit, label = trial_edits.toggle_foil, "Change foils"
        self._builder.change_phase(label, edit, relation, sample, comparison, classes)


def _cells(phase: Phase, relation: Relation, classes: int) -> list[list[str]]:
    pairs, numbers = trial_edits.pairs_of(phase, relation, classes), range(1, classes + 1)
    foils = {
        (sample, foil)
        for sample, answer in (pairs if phase.type != "pretrained" else ())
        for foil in phase.foil_classes(relation, sample, answer, classes)
    }
    return [
        [RIGHT if (s, c) in pairs else FOIL if (s, c) in foils else BARRED for c in numbers]
        for s in numbers
    ]
