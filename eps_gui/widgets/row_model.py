"""The model behind a table that is given all of its rows at each refresh."""

from typing import Generic, TypeVar

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
T = TypeVar("T")
_ROOT = QModelIndex()


class RowModel(QAbstractTableModel, Generic[T]):
    def __init__(self, parent: QObject, columns: int = 0) -> None:
        super().__init__(parent)
        self.rows: list[T] = []
        self._columns = columns
        self._subject: object = None

    def set_rows(self, rows: list[T], columns: int, subject: object = None) -> None:
        """The selection and any open editor stay while the size and the `subject` do."""
        if (len(rows), columns, subject) != (len(self.rows), self._columns, self._subject):
            self.beginResetModel()
            self.rows, self._columns, self._subject = rows, columns, subject
            self.endResetModel()
        elif rows != self.rows:
            self.rows = rows
            self.dataChanged.emit(self.index(0, 0), self.index(len(rows) - 1, columns - 1))

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._columns
