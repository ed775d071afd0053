"""Saving and copying what is on screen, on a worker and with the user's export options."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QWidget

from eps_core.figures.chart import Chart
from eps_gui.runner import Lane
from eps_gui.workspace import Workspace

_LABEL = "Exporting"


def save_file(workspace: Workspace, write: Callable[[], object], path: Path) -> None:
    workspace.runner.start(Lane.FILE, write, lambda _: workspace.say(f"Saved {path}"))


def copy_image(workspace: Workspace, chart: Callable[[], Chart], noun: str, owner: QWidget) -> None:
    style = workspace.export_options.style

    def draw() -> QImage:
        from eps_core.figures.render import chart_bytes

        return QImage.fromData(chart_bytes(chart(), "png", replace(style, dpi=min(style.dpi, 600))))

    def paste(image: QImage) -> None:
        QApplication.clipboard().setImage(image)
        workspace.say(f"Copied the {noun} as an image.")

    workspace.runner.start(Lane.DRAW, draw, paste, key="clipboard", owner=owner)


def start_export(
    workspace: Workspace,
    work: Callable[[], Any],
    path: Path,
    on_saved: Callable[[Any], object] | None = None,
) -> None:
    """For what takes a while. It can be stopped, and quitting asks before giving it up."""
    workspace.runner.start(
        Lane.LONG,
        work,
        on_saved or (lambda _: workspace.say(f"Saved {path}")),
        key=path,
        label=_LABEL,
        on_stopped=lambda: workspace.say("The export was stopped, and nothing was saved."),
        on_error=lambda error: workspace.say(str(error), "error"),
    )


def is_exporting(workspace: Workspace) -> bool:
    return any(task.label == _LABEL for task in workspace.runner.activities)
