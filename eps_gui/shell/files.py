"""Opening and saving the document, without ever losing work unasked."""

import hashlib
import json
import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from eps_core.base import limits
from eps_core.base.problems import InputError
from eps_core.figures.chart import file_safe
from eps_core.files.experiment.document import (
    AnyExperiment,
    Loaded,
    read_experiment,
    write_experiment,
)
from eps_core.files.experiment.examples import read_example
from eps_core.files.text import read_bytes
from eps_gui.runner import Lane
from eps_gui.settings import remember, remembered
from eps_gui.widgets.file_dialogs import ask_open_path, ask_save_path
from eps_gui.widgets.focus import finish_typing
from eps_gui.widgets.questions import ask
from eps_gui.workspace import Workspace

Then = Callable[[], object]
_OURS = "EPS Lab experiments (*.toml)"
_MOST_RECENT = 8


class Files(QObject):
    """Reading and writing happen on a worker, so what follows them is passed in as `then`."""

    def __init__(self, workspace: Workspace, window: QWidget) -> None:
        super().__init__(window)
        self._workspace, self._document, self._window = workspace, workspace.document, window
        # What each file held when it was last read or written. The file lane keeps it in order.
        self.digests: dict[Path, str] = {}
        self._loads = 0
        self._document.loaded.connect(self._count_load)

    def ask_to_open(self) -> None:
        from eps_core.files.foreign.designs import SUFFIXES

        others = " ".join(f"*{suffix}" for suffix in SUFFIXES)
        filters = f"{_OURS};;PALMS and calmr designs ({others});;All files (*)"
        if path := ask_open_path(self._window, "Open an experiment", filters):
            self.open(path)

    def open(self, path: Path, otherwise: Then | None = None) -> None:
        path = path.absolute()
        self.when_safe(partial(self._load, partial(self._read, path), path, otherwise))

    def open_example(self, name: str) -> None:
        self.when_safe(partial(self._load, partial(read_example, name), None, None))

    def when_safe(self, then: Then) -> None:
        """Go on once unsaved changes have been saved or given up."""
        finish_typing()
        if not self._document.modified:
            then()
            return
        question = f'Save the changes to "{self._document.experiment.title[:100]}"?'
        answer = ask(self._window, question, ["Save", "Don't save"])
        if answer == "Save":
            self.save(then)
        elif answer:
            then()

    def save(self, then: Then | None = None) -> None:
        if self._document.path:
            self._write(self._document.path, then, check=True)
        else:
            self.save_as(then)

    def save_as(self, then: Then | None = None) -> None:
        path = self._document.path
        name = str(path) if path else f"{file_safe(self._document.experiment.title)}.toml"
        if chosen := ask_save_path(self._window, "Save the experiment", name, _OURS):
            self._write(chosen, then, check=False)

    def _count_load(self) -> None:
        self._loads += 1

    def _read(self, path: Path) -> Loaded:
        digest = _digest(path)
        loaded = read_experiment(path)
        self.digests[path] = digest
        return loaded

    def _load(self, read: Callable[[], Loaded], path: Path | None, otherwise: Then | None) -> None:
        def show(loaded: Loaded) -> None:
            # Another program's file is a source, never a place to save.
            home = None if path and loaded.imported else path
            self._document.load(loaded.experiment, home, loaded.text)
            if not self._document.runnable:
                self._workspace.show_tab("design")
            if path:
                _remember_recent(path)
            if loaded.notes:
                self._workspace.say("\n".join(map(str, loaded.notes)), "warning")

        def fail(error: InputError) -> None:
            self._workspace.say(str(error), "error")
            if otherwise:
                otherwise()

        self._workspace.runner.start(Lane.FILE, read, show, key="open", on_error=fail)

    def _write(self, path: Path, then: Then | None, check: bool) -> None:
        finish_typing()
        experiment, load = self._document.experiment, self._loads

        def done(text: str | None) -> None:
            if load != self._loads:
                if text is None:
                    self._workspace.say(f"{path} had changed on disk, and was not saved.", "error")
            elif text is None:
                self._settle_conflict(path, then)
            else:
                self._document.mark_saved(experiment, path, text)
                _remember_recent(path)
                self._workspace.say(f"Saved {path}")
                if then:
                    self.when_safe(then)

        work = partial(self._store, experiment, path, self._document.text, check)
        self._workspace.runner.start(Lane.FILE, work, done)

    def _store(
        self, experiment: AnyExperiment, path: Path, original: str, check: bool
    ) -> str | None:
        """The text written, or None if someone else has changed the file."""
        if check and _digest(path) not in ("", self.digests.get(path)):
            return None
        text = write_experiment(experiment, path, original)
        self.digests[path] = _digest(path)
        return text

    def _settle_conflict(self, path: Path, then: Then | None) -> None:
        question = (
            f"{path.name} has changed on disk since you opened it. "
            "Overwriting it would lose those changes."
        )
        answer = ask(self._window, question, ["Save under another name", "Overwrite"])
        if answer == "Overwrite":
            self._write(path, then, check=False)
        elif answer:
            self.save_as(then)


def recent_files() -> list[Path]:
    with suppress(ValueError, TypeError):
        return [Path(text) for text in json.loads(remembered("recent"))]
    return []


def _remember_recent(path: Path) -> None:
    paths = list(dict.fromkeys([path, *recent_files()]))[:_MOST_RECENT]
    remember("recent", json.dumps([str(path) for path in paths]))


def _digest(path: Path) -> str:
    """Empty if there is no such file."""
    try:
        return hashlib.sha256(read_bytes(path, limits.EXPERIMENT_BYTES)).hexdigest()
    except InputError:
        return "unreadable" if os.path.lexists(path) else ""
