"""Opening and saving a sweep's folder."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from eps_core.analysis.sweep.record import why_not_resumable
from eps_core.analysis.sweep.results import SweepResults
from eps_core.export.sweep import read_sweep
from eps_gui.explore.kept import Kept, kept_sweeps
from eps_gui.explore.session import Session
from eps_gui.runner import Lane
from eps_gui.widgets.buttons import button
from eps_gui.widgets.file_dialogs import ask_folder
from eps_gui.widgets.labels import menu_text
from eps_gui.widgets.layouts import row
from eps_gui.widgets.questions import ask
from eps_gui.workspace import Workspace


class SweepFiles(QWidget):
    opened = Signal()
    listed = Signal()  # `kept` has changed

    def __init__(self, workspace: Workspace, session: Session) -> None:
        super().__init__()
        self.kept: list[Kept] = []
        self._workspace, self._session = workspace, session
        self._was_running = False
        self.menu = QMenu(self)
        tip = "Look at an earlier sweep, or resume one that was stopped"
        self.open_button = button("Open sweep", tip=tip)
        self.open_button.setMenu(self.menu)
        tip = "Write the table and charts into a folder, from which the sweep can also resume"
        self.save_button = button("Save sweep…", self._ask_to_save, tip)
        row(self.open_button, self.save_button, on=self)
        session.changed.connect(self._follow)
        self._list([])
        self._follow()
        self._look()

    def open(self, folder: Path) -> None:
        read, show = partial(read_sweep, folder), partial(self._show, folder)
        self._workspace.runner.start(Lane.LONG, read, show, key=self, label="Opening the sweep")

    def _show(self, folder: Path, results: SweepResults) -> None:
        sweep, document = results.sweep, self._workspace.document
        if len(sweep.axes) > 2:
            text = f"This sweep varies {len(sweep.axes)} settings, and the window shows two."
            self._workspace.say(f"{text} Its table and charts are in {folder}.", "error")
            return
        if not sweep.fits(document.experiment):
            question = "This sweep is of another experiment. Open it, and lose unsaved changes?"
            if document.modified and not ask(self, question, ["Open"], risky=True):
                return
            document.load(sweep.experiment)
        self._session.adopt(results, folder)
        self.opened.emit()
        if not results.complete and (reason := why_not_resumable(sweep)):
            advice = "Run sweep starts it afresh, and leaves the saved cells as they are."
            self._workspace.say(f"{reason} {advice}", "warning")

    def _follow(self) -> None:
        results, running = self._session.results, self._session.running
        self.save_button.setEnabled(bool(results and results.cells) and not running)
        if self._was_running and not running:
            self._look()
        self._was_running = running

    def _look(self) -> None:
        work = partial(kept_sweeps, self._session.kept_root)
        self._workspace.runner.start(Lane.LONG, work, self._list, key=self.menu)

    def _list(self, kept: list[Kept]) -> None:
        self.kept = kept
        self.menu.clear()
        self.menu.addAction("From a folder…", self._ask_to_open)
        self.menu.addSeparator()
        for one in kept:
            self.menu.addAction(menu_text(one.caption), partial(self.open, one.folder))
        self.listed.emit()

    def _ask_to_open(self) -> None:
        if folder := ask_folder(self, "Open a sweep's folder"):
            self.open(folder)

    def _ask_to_save(self) -> None:
        if folder := ask_folder(self, "Choose a folder for the sweep"):
            self._session.save(folder)
