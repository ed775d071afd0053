"""How long the Design tab holds the window's thread, with 12 sets, 6 classes and 60 phases."""

import itertools
import os
import time
from collections.abc import Callable
from dataclasses import replace

from benchmarks.harness import Figure, median_seconds, report
from eps_core.equivalence.design.experiment import Template
from eps_core.equivalence.design.templates import new_experiment

_TARGET_MS = 50


def measure() -> list[Figure]:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtWidgets import QApplication

    from eps_gui.design.tab import DesignTab
    from eps_gui.theme import apply_theme
    from eps_gui.workspace import Workspace

    application = QApplication.instance() or QApplication([])
    apply_theme(dark=False)
    made = new_experiment(Template(6, 12, protocol="simple-to-complex", thinning=True))
    phases = made.phases + made.phases[-1:] * (60 - len(made.phases))
    workspace = Workspace()
    workspace.set_live(False)
    workspace.document.load(replace(made, phases=phases, template=None))
    tab = DesignTab(workspace)
    tab.finish_building()
    tab.resize(1070, 620)
    tab.show()
    while not workspace.runner.idle:
        application.processEvents()
        time.sleep(0.01)

    def timed(name: str, act: Callable[[], object]) -> Figure:
        def painted() -> None:
            act()
            application.processEvents()
            application.processEvents()

        seconds = median_seconds(painted, repeats=15, clock=time.thread_time)
        note = "CPU of the window's thread, with checks and repaint"
        return Figure(
            f"Builder, 12 × 6, 60 phases: {name}", 1000 * seconds, "ms", _TARGET_MS, note=note
        )

    builder, numbers = tab.builder, itertools.count(2)

    def select_the_largest() -> None:
        builder.select(0)
        builder.select(len(phases) - 1)

    figures = [
        timed("select a test of 132 relations", select_the_largest),
        timed(
            "edit it",
            lambda: builder.change_phase("Edit", lambda p: replace(p, blocks=next(numbers))),
        ),
        timed("undo", workspace.document.undo_stack.undo),
        timed("move a phase", tab.phase_list.up.click),
    ]
    workspace.runner.close()
    tab.close()
    return figures


if __name__ == "__main__":
    report(measure())
