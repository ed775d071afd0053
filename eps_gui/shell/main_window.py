"""The window: the model panel beside the tabs, under the toolbar."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QApplication, QHBoxLayout, QMainWindow, QVBoxLayout, QWidget

from eps_core import kinds
from eps_core.base.problems import Severity
from eps_core.base.resources import resource
from eps_core.equivalence.design.experiment import Experiment
from eps_core.files.experiment.examples import FIRST
from eps_gui.model_panel.panel import ModelPanel
from eps_gui.runner import Lane
from eps_gui.shell.appearance import Appearance
from eps_gui.shell.autosave import Autosave
from eps_gui.shell.banner import Banner
from eps_gui.shell.commands import Commands
from eps_gui.shell.faults import Faults
from eps_gui.shell.files import Files
from eps_gui.shell.header import Header
from eps_gui.shell.status import Status
from eps_gui.shell.tabs import Tabs
from eps_gui.widgets.exporting import is_exporting
from eps_gui.widgets.focus import finish_typing
from eps_gui.widgets.questions import ask
from eps_gui.widgets.tab import Tab
from eps_gui.workspace import Workspace

if TYPE_CHECKING:
    from eps_gui.shell.help_window import HelpWindow

_DATA_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")
_HELP_PAGES = {"design": "designing", "explore": "exploring", "human": "human-data"}


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.appearance = Appearance(self)
        self.workspace = Workspace(self)
        self.document = self.workspace.document
        self.message_banner, self.recovery_banner, self.fault_banner = Banner(), Banner(), Banner()
        self.files = Files(self.workspace, self)
        self.autosave = Autosave(self.workspace, self.files, self.recovery_banner)
        self.faults = Faults(self.fault_banner)
        self.panel = ModelPanel(self.workspace)
        self.header = Header(self.document)
        self.tabs = Tabs(self.workspace)
        self.status = Status(self.workspace)
        self.commands = Commands(self)
        self.help: HelpWindow | None = None
        self._leaving = self._loaded_before = False
        self._lay_out()
        self.setWindowIcon(QIcon(str(resource("icon.svg"))))
        self.setWindowTitle("EPS Lab[*]")
        self.setAcceptDrops(True)
        self.document.file_changed.connect(self._show_title)
        self.document.loaded.connect(self._clear_message)
        self.workspace.message.connect(self._show_message)
        self.faults.happened.connect(self.autosave.save_now)

    def begin(self, file: str | Path | None) -> None:
        """Open a file, or else Protocol 1, so that the window never stands empty."""
        if file is None:
            self.files.open_example(FIRST)
        else:
            self.files.open(Path(file), otherwise=partial(self.files.open_example, FIRST))
        self.autosave.offer_recovery()
        self.commands.fill_late_menus()

    def open_tab(self, name: str) -> Any:
        """A tab, ready for use here and now, for scripts and tests."""
        if isinstance(tab := self.tabs.open(name), Tab):
            tab.finish_building()
        return tab

    def run(self) -> None:
        finish_typing()
        self.workspace.run()

    def new_experiment(self) -> None:
        self.workspace.runner.start(Lane.VIEW, _new_dialog_class, self._ask_for_new, key="new")

    def copy_methods(self) -> None:
        if isinstance(experiment := self.document.experiment, Experiment):
            from eps_gui.design.copy_methods import copy_methods

            copy_methods(experiment)
        else:
            QApplication.clipboard().setText(kinds.methods_text(experiment))
        self.workspace.say("Copied the Methods text.")

    def show_help(self, page: str, heading: str = "") -> None:
        from eps_gui.shell.help_window import HelpWindow

        self.help = self.help or HelpWindow(self)
        self.help.show_page(page, heading)

    def help_on_tab(self) -> None:
        own_page = self.document.experiment.kind == "conditioning" and self.tabs.name != "explore"
        self.show_help(
            "conditioning" if own_page else _HELP_PAGES.get(self.tabs.name, self.tabs.name)
        )

    def switch_side(self) -> None:
        focused, groups = QApplication.focusWidget(), self.panel.groups
        if focused and self.panel.isAncestorOf(focused):
            self.tabs.bar.setFocus(Qt.FocusReason.TabFocusReason)
        else:
            first = groups.choice if groups.choice.isVisible() else groups.add_button
            first.setFocus(Qt.FocusReason.TabFocusReason)

    def shut_down(self) -> None:
        """Cancel all work and wait for it. Unsaved changes are given up."""
        self._leaving = True
        self.workspace.runner.close()
        self.autosave.close()
        self.document.undo_stack.blockSignals(True)  # it would signal while being destroyed

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._leaving and self._may_drop_exports():
            self.files.when_safe(self._leave)
        event.setAccepted(self._leaving)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]:
            event.acceptProposedAction()
            # Later, so that the program it came from is not held up by a question.
            QTimer.singleShot(0, self, partial(self._take, [Path(path) for path in paths]))

    def _take(self, paths: list[Path]) -> None:
        if paths[0].suffix.lower() in _DATA_SUFFIXES and "human" in self.tabs.names:
            self.tabs.when_open("human", lambda tab: tab.session.open(paths))
        else:
            self.files.open(paths[0])

    def _lay_out(self) -> None:
        page = QWidget()
        page.setProperty("role", "page")
        column = QVBoxLayout(page)
        for part in (self.fault_banner, self.recovery_banner, self.message_banner, self.header):
            column.addWidget(part)
        column.addWidget(self.tabs, 1)
        centre = QWidget()
        row = QHBoxLayout(centre)
        row.addWidget(self.panel)
        row.addWidget(page, 1)
        for layout in (row, column):
            layout.setContentsMargins(0, 0, 0, 0)
            layout.setSpacing(0)
        self.setCentralWidget(centre)
        self.setStatusBar(self.status)
        centre.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        centre.setFocus()

    def _may_drop_exports(self) -> bool:
        if not is_exporting(self.workspace):
            return True
        question = "An export has not finished. If you quit now, it will not be saved."
        return ask(self, question, ["Quit anyway"], risky=True) is not None

    def _leave(self) -> None:
        self._leaving = True
        QTimer.singleShot(0, self, self.close)

    def _ask_for_new(self, dialog_class: Any) -> None:
        if QApplication.activeModalWidget():
            return
        dialog = dialog_class(self)

        def start(experiment: Any) -> None:
            self.document.load(experiment)
            self.tabs.select("design")

        dialog.accepted.connect(lambda: self.files.when_safe(partial(start, dialog.experiment())))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _show_title(self) -> None:
        path, title = self.document.path, self.document.experiment.title
        name = path.name if path else " ".join(title[:80].split())
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – EPS Lab")
        self.setWindowModified(self.document.modified)

    def _show_message(self, text: str, severity: Severity) -> None:
        if severity == "note":
            self.status.note(text)
        else:
            self.message_banner.tell(text, severity)

    def _clear_message(self) -> None:
        if self._loaded_before:  # at launch it says why the file that was asked for is not shown
            self.message_banner.hide()
        self._loaded_before = True


def _new_dialog_class() -> Any:
    from eps_gui.design.new_experiment import NewExperimentDialog

    return NewExperimentDialog
