"""Importing into the study: the files being read, and the data that the study then keeps."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from eps_core.analysis.fitting.standing import AnyFit
from eps_core.analysis.fitting.yields import YieldFit
from eps_core.base.jobs import Job
from eps_core.base.wording import counted
from eps_core.human.data import HumanData
from eps_core.human.importing.mapping import DataMapping
from eps_core.human.loading import Reading, try_import
from eps_gui.runner import Lane
from eps_gui.widgets.questions import ask
from eps_gui.workspace import Workspace


class Session(QObject):
    """The study's data stay until other files, or another mapping, have been read without fault."""

    changed = Signal()
    read = Signal(bool)  # a reading ended; whether the files are new
    closed = Signal()  # the data have gone or been replaced, so a fit under way is of no use

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self.workspace, self._document, self._parent = workspace, workspace.document, parent
        self.paths: list[Path] = []  # none for the data of a study that was opened
        self.mapping = DataMapping()
        self.reading: Reading | None = None
        self.data: HumanData | None = None  # None while reading, or after a reading that failed
        self.overview = ""
        self.busy = False
        self._replacing = False
        self._kept: HumanData | None = None
        self._document.loaded.connect(self._follow_load)
        self.go_back()

    @property
    def is_open(self) -> bool:
        return bool(self.paths or self.data)

    @property
    def can_go_back(self) -> bool:
        return self._kept is not None and self.data is None and not self.busy

    def open(self, paths: list[Path]) -> None:
        """The mapping stays if it suits the new files, since a lab's logs are alike."""
        if self._replacing or self._may_drop("Replace"):
            self.paths, self.reading, self._replacing = paths, None, True
            self._read(new=True)

    def close(self) -> None:
        if self._may_drop("Close"):
            self._document.keep(people=None, fits=self._fits_of_yields)
            self.closed.emit()
            self.go_back()

    def go_back(self) -> None:
        """Give up a reading, and show what the study has."""
        self.workspace.runner.drop(self)
        data = self._kept = self._document.work.people
        self.paths, self._replacing = data.findings.files if data else [], False
        self.mapping = replace(data.findings.own, groups=data.matches) if data else DataMapping()
        self.reading = Reading(data.findings, data) if data else None
        self._show(data, _overview(data) if data else "", busy=False)

    def set_mapping(self, mapping: DataMapping) -> None:
        self.mapping = mapping
        if self.paths:
            self._read(new=False)

    def set_criterion(self, criterion: float) -> None:
        self._amend(criterion=criterion)

    def match(self, name: str, group: str) -> None:
        self.mapping = self.mapping.with_group(name, group)
        self._amend(matches=self.mapping.groups)

    @property
    def _fits_of_yields(self) -> tuple[AnyFit, ...]:
        return tuple(fit for fit in self._document.work.fits if isinstance(fit, YieldFit))

    def _may_drop(self, verb: str) -> bool:
        """Logs can be imported again. Fits, and data whose logs may be gone, cannot."""
        fits = len(self._document.work.fits) - len(self._fits_of_yields)
        if not (fits or (self._kept and self._kept.findings.from_study)):
            return True
        also = f", and remove their {counted(fits, 'fit')}" * bool(fits)
        return bool(ask(self._parent, f"{verb} this study's data{also}?", [verb], risky=True))

    def _amend(self, **changes: Any) -> None:
        if self.data and any(getattr(self.data, key) != new for key, new in changes.items()):
            self._keep(replace(self.data, **changes), self.overview)

    def _keep(self, data: HumanData, overview: str) -> None:
        self._kept = data
        fits = self._fits_of_yields if self._replacing else self._document.work.fits
        if self._replacing:
            self.closed.emit()
        self.data, self._replacing = data, False
        self._document.keep(people=data, fits=fits)
        self._show(data, overview, busy=False)

    def _follow_load(self) -> None:
        if not self._document.carried:
            self.closed.emit()
            self.go_back()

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
        self.mapping, data, kept = self.reading.findings.own, self.reading.data, self._kept
        if data is None:
            self._show(None, overview, busy=False)
        else:
            self._replacing &= not (kept and kept.digest == data.digest)  # the same logs again
            if kept and kept.criterion != data.criterion:
                data = replace(data, criterion=kept.criterion)
            self._keep(data, overview)
        self.read.emit(new)

    def _show(self, data: HumanData | None, overview: str, busy: bool) -> None:
        self.data, self.overview, self.busy = data, overview, busy
        self.changed.emit()


def _read(paths: list[Path], mapping: DataMapping, new: bool) -> Job[tuple[Reading, str]]:
    reading = yield from try_import(paths, mapping)
    if new and replace(mapping, groups={}) != DataMapping():
        if any(table.doubts or table.saved for table in reading.findings.tables):
            reading = yield from try_import(paths, DataMapping())
        else:
            message = "The mapping chosen earlier was used. Guess again forgets it."
            reading.findings.warn("earlier-mapping", message)
    return reading, _overview(reading.data) if reading.data else "Not read yet"


def _overview(data: HumanData) -> str:
    return "  ·  ".join(data.overview())
