"""The Network tab: frames a second, and the time from a seek to its picture.

The real tab is used, at the size that a 1366×768 window leaves it, on Qt's offscreen platform
unless QT_QPA_PLATFORM names another. A seek is timed from the request until the picture, the
trial panel and the timeline have been painted.
"""

import gc
import os
import random
import sys
import time
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QEvent, QEventLoop, QObject, QTimer
from PySide6.QtWidgets import QApplication
from shiboken6 import delete

from benchmarks.harness import Figure, report
from eps_core.equivalence.design.experiment import Experiment, Template
from eps_core.equivalence.design.templates import new_experiment
from eps_core.files.experiment.examples import load_example
from eps_gui import theme
from eps_gui.network.tab import NetworkTab
from eps_gui.shell.responsiveness import tune
from eps_gui.workspace import Workspace

_SEEKS = 200
_PLAY_SECONDS = 4


class _FrameCounter(QObject):
    """Collects the moments that the canvas has painted."""

    def __init__(self, tab: NetworkTab) -> None:
        super().__init__()
        self.painted: list[int] = []
        self._canvas = tab.canvas
        tab.canvas.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint and self._canvas.frame:
            self.painted.append(self._canvas.frame.t)
        return False


def _wait_for(done: Callable[[], object]) -> None:
    while not done():
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


def _frames_a_second(tab: NetworkTab, counter: _FrameCounter) -> float:
    """Over the end of training and the start of the test, when every link is there."""
    assert tab.playback
    tab.player.speed = 60
    tab.player.seek(tab.playback.timeline.visits[-1].start - 30 * _PLAY_SECONDS)
    _wait_for(lambda: tab.workspace.runner.idle)
    counter.painted.clear()
    loop, start = QEventLoop(), time.perf_counter()
    QTimer.singleShot(1000 * _PLAY_SECONDS, loop.quit)
    tab.player.toggle()
    loop.exec()
    tab.player.pause()
    return len(set(counter.painted)) / (time.perf_counter() - start)


def _seek_milliseconds(tab: NetworkTab, counter: _FrameCounter) -> list[float]:
    assert tab.playback
    times = []
    for t in random.Random(1).sample(range(tab.playback.timeline.end + 1), _SEEKS):
        if t != tab.player.t:
            start = time.perf_counter()
            tab.player.seek(t)
            _wait_for(lambda t=t: counter.painted[-1] == t)
            times.append(1000 * (time.perf_counter() - start))
    return sorted(times)


def _figures(name: str, experiment: Experiment, picture: str, targets: bool) -> list[Figure]:
    workspace, switch_seconds = Workspace(), sys.getswitchinterval()
    tune(workspace)  # as the program does
    workspace.document.load(replace(experiment, participants=20))
    tab = NetworkTab(workspace)
    counter = _FrameCounter(tab)
    tab.resize(1060, 630)
    tab.show()
    tab.options.picture.buttons[picture].click()
    _wait_for(lambda: counter.painted and workspace.runner.idle)
    rate, cpu_before = _frames_a_second(tab, counter), time.process_time()
    seeks = _seek_milliseconds(tab, counter)
    cpu = 1000 * (time.process_time() - cpu_before) / len(seeks)
    tab.hide()
    workspace.runner.close()
    delete(tab)
    delete(workspace)
    sys.setswitchinterval(switch_seconds)
    gc.enable()
    median = seeks[len(seeks) // 2]
    note = f"slowest of {len(seeks)} at random; median {median:.0f} ms; mean CPU time {cpu:.0f} ms"
    return [
        Figure(f"{name}: playing", rate, "frames/s", 30 if targets else None, at_least=True),
        Figure(f"{name}: seek", seeks[-1], "ms", 50 if targets else None, note=note),
    ]


def measure() -> list[Figure]:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    _application = QApplication.instance() or QApplication([])
    theme.apply_theme(dark=False)
    spencer, walk = load_example("fig5ef"), load_example("fig9")
    large = new_experiment(Template(classes=10, members=6))
    return [
        *_figures("Network, Spencer and Chase (21 clips)", spencer, "columns", True),
        *_figures("Network, the same with the random walk", walk, "columns", True),
        *_figures("Network, the same as clusters", spencer, "force", True),
        *_figures("Network, the same as a heat map", spencer, "heat-map", True),
        *_figures("Network, 60 clips and up to 1,000 links", large, "columns", False),
    ]


if __name__ == "__main__":
    report(measure())
