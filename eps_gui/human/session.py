"""The files that are open in the Human data tab, and what was read from them."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from eps_core.base.jobs import Job
from eps_core.human.data import USUAL_CRITERION, HumanData
from eps_core.human.importing.mapping import DataMapping
from eps_core.human.loading import Reading, try_import
from eps_gui.runner import Lane
from eps_gui.workspace import Workspace


class Session(QObject):
    """`data` is None from the moment that the files or the mapping change, until they are read."""

    changed = Signal()
    read = Signal(bool)  # a reading ended; whether the files are new
    criterion_changed = Signal()

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self.workspace = workspace
        self.paths: list[Path] = []
        self.mapping = DataMapping()
        self.reading: Reading | None = None
        self.data: HumanData | None = None
        self.overview = ""
        self.criterion = USUAL_CRITERION
        self.overlaid = True
        self.busy = False

    def open(self, paths: list[Path]) -> None:
        """The mapping stays if it suits the new files, since a lab's logs are alike."""
        self.paths, self.reading = paths, None
        self._read(new=True)

    def close(self) -> None:
        self.workspace.runner.drop(self)
        self.paths, self.mapping, self.reading = [], DataMapping(), None
        self._show(None, "", busy=False)

    def set_mapping(self, mapping: DataMapping) -> None:
        self.mapping = mapping
        if self.paths:
            self._read(new=False)

    def set_criterion(self, criterion: float) -> None:
        self.criterion = criterion
        self.set_overlaid(self.overlaid)
        self.criterion_changed.emit()

    def set_overlaid(self, overlaid: bool) -> None:
        self.overlaid = overlaid
        self.workspace.set_people(self.judged(self.data) if overlaid and self.data else None)

    def judged(self, data: HumanData) -> HumanData:
        return data if data.criterion == self.criterion else replace(data, criterion=self.criterion)

    def _read(self, new: bool) -> None:
        self._show(None, "Reading…", busy=True)
        self.workspace.runner.start(
            Lane.LONG,
            partial(_read, self.paths, self.mapping, new),
            partial(self._finish, new),
            key=self,
            label="Importing",
            on_stopped=partial(self._show, None, "The import was stopped.", False),
        )

    def _finish(self, new: bool, outcome: tuple[Reading, str]) -> None:
        self.reading, overview = outcome
        self.mapping = self.reading.findings.given
        self._show(self.reading.data, overview, busy=False)
        self.read.emit(new)

    def _show(self, data: HumanData | None, overview: str, busy: bool) -> None:
        self.data, self.overview, self.busy = data, overview, busy
        self.set_overlaid(self.overlaid)
        self.changed.emit()


def _read(paths: list[Path], mapping: DataMapping, new: bool) -> Job[tuple[Reading, str]]:
    reading = yield from try_import(paths, mapping)
    if new and mapping != DataMapping():
        if any(table.layout.doubts for table in reading.findings.tables):
            reading = yield from try_import(paths, DataMapping())
        else:
            message = "The mapping chosen earlier was used. Guess again forgets it."
            reading.findings.warn("earlier-mapping", message)
    return reading, "  ·  ".join(reading.data.overview()) if reading.data else "Not read yet"
