"""Participants, seed and Live."""

import random
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from eps_core import kinds
from eps_core.base import limits
from eps_core.base.numbers import parse_count
from eps_core.base.problems import InputError, Problem
from eps_gui.widgets.buttons import icon_button
from eps_gui.widgets.labels import Label, tooltip
from eps_gui.widgets.message_line import MessageLine
from eps_gui.widgets.number_field import NumberField
from eps_gui.workspace import Workspace


class RunSettings(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._document = workspace, workspace.document
        self.participants = self._field("Participants", 1, limits.PARTICIPANTS, "{:,}")
        self.participants.setToolTip(tooltip("In each group. More give narrower intervals."))
        self.seed = self._field("Seed", 0, limits.SEED, "{}")
        self.seed.setToolTip(tooltip("The same seed always gives the same results."))
        self.live = QCheckBox("Live")
        self.live.setAccessibleName("Live")
        self.live.setToolTip(tooltip("Run again after every change, and while a slider moves."))
        self.live.toggled.connect(workspace.set_live)
        self.messages = MessageLine()
        self._participants_label = Label("Participants")
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(2)
        grid.setVerticalSpacing(4)
        grid.setColumnStretch(0, 1)
        grid.addWidget(self._participants_label, 0, 0)
        grid.addWidget(self.participants, 0, 2)
        grid.addWidget(Label("Seed"), 1, 0)
        grid.addWidget(icon_button("dice", "Pick another seed", self._pick_seed), 1, 1)
        grid.addWidget(self.seed, 1, 2)
        grid.addWidget(self.messages, 2, 0, 1, 3)
        workspace.state_changed.connect(self._show_live)
        self._show_live()

    def refresh(self) -> None:
        experiment = self._document.experiment
        simulated = self._document.kind.has_participants
        self.participants.setVisible(simulated)
        self._participants_label.setVisible(simulated)
        self.participants.set_value(kinds.participants(experiment))
        self.seed.set_value(experiment.seed)
        self._show_problems()

    def _field(self, name: str, least: int, most: int, form: str) -> NumberField:
        def parse(text: str) -> int:
            if not least <= (number := parse_count(text)) <= most:
                raise InputError(f"{name} must be from {least} to {most:,}.")
            return number

        field = NumberField(name, parse, form.format, digits=9)
        field.committed.connect(partial(self._set, name.lower()))
        field.complained.connect(self._show_problems)
        return field

    def _set(self, key: str, number: Any) -> None:
        if hasattr(experiment := self._document.experiment, key):
            self._document.edit(replace(experiment, **{key: number}), f"Change {key}")

    def _pick_seed(self) -> None:
        self._set("seed", random.randrange(1, 100_000))

    def _show_live(self) -> None:
        self.live.setChecked(self._workspace.live)

    def _show_problems(self) -> None:
        typed = [
            Problem("typed", f.complaint) for f in (self.participants, self.seed) if f.complaint
        ]
        found = self._document.problems_at("participants") + self._document.problems_at("seed")
        self.messages.show_problems(typed + found)
