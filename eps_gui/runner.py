"""Work off the GUI thread. This is the only GUI code that knows about threads."""

import itertools
import sys
import threading
import time
from collections.abc import Callable, Generator, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from shiboken6 import isValid

from eps_core.base.jobs import Progress
from eps_core.base.problems import InputError

_PROGRESS_MILLISECONDS = 80


class Lane(Enum):
    """Each lane has its own threads, so that quick work never waits for slow work."""

    RUN = auto()  # the experiment's own run
    LONG = auto()  # sweeps, fits, imports, exports
    VIEW = auto()  # what a view needs at once: a replay, a sort, a preview
    DRAW = auto()  # charts
    FILE = auto()  # opening and saving the document, strictly in order


_THREADS = {Lane.RUN: 1, Lane.LONG: 4, Lane.VIEW: 2, Lane.DRAW: 1, Lane.FILE: 1}


@dataclass(eq=False)
class Task:
    number: int  # rises with every request
    lane: Lane
    key: Hashable
    label: str
    work: Callable[[], Any]
    owner: QObject | None
    on_result: Callable[[Any], object] | None
    on_progress: Callable[[Progress], object] | None
    on_error: Callable[[InputError], object] | None
    on_stopped: Callable[[], object] | None
    replaced: bool = False
    hurried: bool = False  # a live task waits for it, so a partial result will do
    progress: Progress | None = None  # the latest, written by the worker
    reported: Progress | None = None
    started: float = field(default_factory=time.monotonic)
    cancelled: threading.Event = field(default_factory=threading.Event)

    def cancel(self) -> None:
        """Stop at the job's next yield. Its `on_stopped` follows, and never its `on_result`."""
        self.cancelled.set()

    @property
    def heard(self) -> bool:
        return not self.replaced and (self.owner is None or isValid(self.owner))


class Runner(QObject):
    activity_changed = Signal()  # a labelled task began, advanced or ended
    refused = Signal(str)  # an InputError from a task with no `on_error`
    _ended = Signal(object, object, object)  # a task, its result and its error

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._pools = {
            lane: ThreadPoolExecutor(threads, f"eps-{lane.name.lower()}")
            for lane, threads in _THREADS.items()
        }
        self._numbers = itertools.count(1)
        self._running: dict[Hashable, Task] = {}
        self._waiting: dict[Hashable, Task] = {}
        self._closed = False
        self._prepared = threading.Event()
        self._prepared.set()
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._timer = QTimer(self, interval=_PROGRESS_MILLISECONDS)
        self._timer.timeout.connect(self._tick)

    def start(
        self,
        lane: Lane,
        work: Callable[[], Any],
        on_result: Callable[[Any], object] | None = None,
        *,
        key: Hashable = None,
        live: bool = False,
        label: str = "",
        owner: QObject | None = None,
        on_progress: Callable[[Progress], object] | None = None,
        on_error: Callable[[InputError], object] | None = None,
        on_stopped: Callable[[], object] | None = None,
    ) -> Task:
        """Call `work` on a worker. It returns a value, or a core Job, which is run to its end.

        A task replaces earlier ones with the same `key`: they are cancelled and never heard from
        again, and it starts once they have ended. A `live` task drops only the one that is
        waiting, and lets the running one reach its result, or its first partial one, so that
        results keep coming during a drag. A `label` such as "Sweeping" puts the task in the
        status bar, with its progress and Stop.

        Callbacks run on the GUI thread, while `owner` exists; a key that is a QObject stands in
        for it. `on_progress` is throttled, and always carries the latest partial result.
        `on_stopped` follows a cancel, or a failure that `on_error` does not take.
        """
        number = next(self._numbers)
        owner = owner or (key if isinstance(key, QObject) else None)
        key = ("task", number) if key is None else key
        task = Task(
            number, lane, key, label, work, owner, on_result, on_progress, on_error, on_stopped
        )
        if self._closed:
            return task
        if running := self._running.get(key):
            self._waiting[key] = task
            if live:
                running.hurried = True
            else:
                running.replaced = True
                running.cancel()
        else:
            self._submit(task)
        if label:
            self.activity_changed.emit()
        return task

    def prepare(self, work: Callable[[], object]) -> None:
        """Do something at launch that every lane but FILE waits for."""

        def first() -> None:
            with suppress(Exception):  # whichever task needs it will meet the fault and report it
                work()
            self._prepared.set()

        self._prepared.clear()
        self._pools[Lane.LONG].submit(first)

    def drop(self, key: Hashable) -> None:
        """Cancel the tasks with a key, and hear no more from them."""
        self._waiting.pop(key, None)
        if running := self._running.get(key):
            running.replaced = True
            running.cancel()
            self.activity_changed.emit()

    def stop(self) -> None:
        """Cancel every labelled task, as the Stop button does."""
        for task in self.activities:
            task.cancel()
        self.activity_changed.emit()

    def busy(self, key: Hashable) -> bool:
        return any(task.key == key and not task.cancelled.is_set() for task in self._tasks)

    @property
    def activities(self) -> list[Task]:
        """The labelled tasks under way, oldest first."""
        tasks = (task for task in self._tasks if task.label and not task.cancelled.is_set())
        return sorted(tasks, key=lambda task: task.number)

    @property
    def idle(self) -> bool:
        return not self._running

    def close(self) -> None:
        """Cancel everything but the writing of files, then wait for the threads."""
        self._closed = True
        self._timer.stop()
        self._waiting.clear()
        for task in self._running.values():
            task.replaced = True
            if task.lane is not Lane.FILE:
                task.cancel()
        for pool in self._pools.values():
            pool.shutdown()
        self._running.clear()

    @property
    def _tasks(self) -> list[Task]:
        return [*self._running.values(), *self._waiting.values()]

    def _submit(self, task: Task) -> None:
        self._running[task.key] = task
        task.started = time.monotonic()
        self._pools[task.lane].submit(self._work, task)
        if not self._timer.isActive():
            self._timer.start()

    def _work(self, task: Task) -> None:
        if task.lane is not Lane.FILE:
            self._prepared.wait()
        try:
            result = None if task.cancelled.is_set() else task.work()
            if isinstance(result, Generator):
                result = _drive(result, task)
        except BaseException as error:
            self._ended.emit(task, None, error)
        else:
            self._ended.emit(task, result, None)

    def _deliver(self, task: Task, result: Any, error: BaseException | None) -> None:
        if self._closed:
            return
        del self._running[task.key]
        if following := self._waiting.pop(task.key, None):
            self._submit(following)
        if self.idle:
            self._timer.stop()
        if task.label:
            self.activity_changed.emit()
        if error and not isinstance(error, InputError):
            sys.excepthook(type(error), error, error.__traceback__)
        if not task.heard:
            return
        if not error and not task.cancelled.is_set():
            if task.on_result:
                task.on_result(result)
        elif isinstance(error, InputError) and task.on_error:
            task.on_error(error)
        else:
            _report(task)  # what was finished before the stop is kept
            if task.on_stopped:
                task.on_stopped()
            if isinstance(error, InputError):
                self.refused.emit(str(error))

    def _tick(self) -> None:
        for task in list(self._running.values()):
            if task.heard:
                _report(task)
        if self.activities:
            self.activity_changed.emit()


def _drive(job: Generator[Progress, None, Any], task: Task) -> Any:
    with closing(job):
        while not task.cancelled.is_set():
            try:
                progress = next(job)
            except StopIteration as end:
                return end.value
            if progress.partial is None and task.progress:
                progress = replace(progress, partial=task.progress.partial)
            task.progress = progress
            if task.hurried and progress.partial is not None:
                task.cancel()
    return None


def _report(task: Task) -> None:
    progress = task.progress
    if progress and progress is not task.reported and task.on_progress:
        task.reported = progress
        task.on_progress(progress)
