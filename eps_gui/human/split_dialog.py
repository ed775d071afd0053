"""Choosing a column to take apart, and naming its parts."""

from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from eps_core.base.problems import InputError
from eps_core.human.importing.layout import Part, Table
from eps_core.human.importing.mapping import PART, DataMapping
from eps_gui.widgets.labels import Label

_HOW = (
    "Name the parts, with what stands between them: SAMPLE_LEFT_RIGHT for A1_B2_B1. "
    "Each becomes a column. NAME stays in this column, and ? is dropped: NAME-? for B2-7."
)


class SplitDialog(QDialog):
    def __init__(self, parent: QWidget, table: Table) -> None:
        super().__init__(parent)
        self.setWindowTitle("Split a column")
        self._head = table.sheet.head
        self.header, self.shape, self.example = QComboBox(), QLineEdit(), Label(wrap=True)
        self.header.addItems(table.sheet.headers[: table.width])
        kinds = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(kinds.Ok | kinds.Cancel)
        self._ok = buttons.button(kinds.Ok)
        form = QFormLayout(self)
        form.addRow(Label(_HOW, "muted", wrap=True))
        form.addRow("Column", self.header)
        form.addRow("Parts", self.shape)
        form.addRow("First cell", self.example)
        form.addRow(buttons)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.header.currentIndexChanged.connect(self._try)
        self.shape.textChanged.connect(self._try)
        self._try()

    def _try(self) -> None:
        index, shape = self.header.currentIndex(), self.shape.text().strip()
        cell = next((row[index] for row in self._head if row[index]), "")[:200]
        try:
            DataMapping().with_split("", shape)
            words = PART.findall(shape)
        except InputError:
            words = []
        parts = (f"{word} = {Part(index, shape, at).of(cell)}" for at, word in enumerate(words))
        self.example.setText("\n".join([cell, ", ".join(parts)]))
        self._ok.setEnabled(bool(words))


def ask_split(parent: QWidget, table: Table) -> tuple[str, str] | None:
    """The header and the shape of its cells."""
    dialog = SplitDialog(parent, table)
    chosen = (dialog.header.currentText(), dialog.shape.text()) if dialog.exec() else None
    dialog.deleteLater()
    return chosen
