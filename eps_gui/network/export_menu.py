"""Saving what the Network tab shows."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu

from eps_core.equivalence.replay.playback import Playback
from eps_core.export.animation import storyboard, write_gif
from eps_core.figures.chart import file_safe
from eps_core.figures.network.chart import frame_chart
from eps_core.figures.render import FORMATS, save_chart
from eps_core.figures.style import Style
from eps_core.files.tables.network import link_table, write_network
from eps_gui.network.canvas import Canvas
from eps_gui.widgets.exporting import copy_image, save_file, start_export
from eps_gui.widgets.file_dialogs import ask_save_path
from eps_gui.widgets.table_view import copy_table
from eps_gui.workspace import Workspace


class ExportMenu(QMenu):
    def __init__(self, workspace: Workspace, canvas: Canvas) -> None:
        super().__init__(canvas)
        self.playback: Playback | None = None
        self._workspace, self._canvas = workspace, canvas
        for suffix in FORMATS:
            self.addAction(f"Save frame as {suffix.upper()}…", partial(self.save_frame, suffix))
        self.addSeparator()
        self._animations = [
            self.addAction("Save replay as GIF…", partial(self.save_animation, False)),
            self.addAction("Save this phase as GIF…", partial(self.save_animation, True)),
        ]
        self.addSeparator()
        self.addAction("Save network as GraphML…", partial(self.save_network, "graphml"))
        self.addAction("Save network as CSV…", partial(self.save_network, "csv"))
        self.addSeparator()
        self.addAction("Copy image", self.copy_image)
        self.addAction("Copy data", self.copy_data)
        self.aboutToShow.connect(self._enable)

    def save_frame(self, suffix: str) -> None:
        frame, view, style = self._canvas.frame, self._canvas.view, self._style
        if frame and (path := self._ask("Save frame", f"{frame.title} {frame.heading}", suffix)):
            chart = partial(frame_chart, frame, view)
            save_file(self._workspace, lambda: save_chart(chart(), path, style), path)

    def save_network(self, suffix: str) -> None:
        frame, semicolons = self._canvas.frame, self._workspace.export_options.decimal_comma
        if frame and (path := self._ask("Save network", f"{frame.title} {frame.heading}", suffix)):
            write = partial(write_network, frame.network, path, semicolons)
            save_file(self._workspace, write, path)

    def save_animation(self, phase_only: bool) -> None:
        playback, frame, view = self.playback, self._canvas.frame, self._canvas.view
        if not (playback and frame and playback.timeline.end):
            return
        visit = playback.timeline.visit_at(frame.t)
        start, end = (visit.start, visit.end) if phase_only else (0, None)
        if path := self._ask("Save animation", f"{frame.title} {visit.name * phase_only}", "gif"):
            shots = storyboard(playback.timeline, start, end)
            work = partial(write_gif, playback, path, view, self._style, shots)
            start_export(self._workspace, work, path)

    def copy_image(self) -> None:
        if frame := self._canvas.frame:
            chart = partial(frame_chart, frame, self._canvas.view)
            copy_image(self._workspace, chart, "frame", self)

    def copy_data(self) -> None:
        if frame := self._canvas.frame:
            copy_table(self._workspace, partial(link_table, frame.network))

    @property
    def _style(self) -> Style:
        return self._workspace.export_options.style

    def _enable(self) -> None:
        for action in self.actions():
            needed = self.playback if action in self._animations else self._canvas.frame
            action.setEnabled(needed is not None)

    def _ask(self, title: str, name: str, suffix: str) -> Path | None:
        kind = "GraphML" if suffix == "graphml" else suffix.upper()
        filters = f"{kind} (*.{suffix})"
        return ask_save_path(self._canvas, title, f"{file_safe(name)}.{suffix}", filters)
