"""Participants, seed and Live."""

import random
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from eps_core import kinds
from eps_core.base import limits
from eps_gui.widgets.buttons import check_box, icon_button
from eps_gui.widgets.fields import complaints, parse_within
from eps_gui.widgets.labels import Label, tooltip
from eps_gui.widgets.layouts import column, row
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
        self.live = check_box("Live", "Run again after every change, and while a slider moves.")
        self.live.toggled.connect(workspace.set_live)
        self.messages = MessageLine()
        self._participants_label = Label("Participants")
        dice = icon_button("dice", "Pick another seed", self._pick_seed)
        participants = row(self._participants_label, None, self.participants, gap=2)
        seed = row(Label("Seed"), None, dice, self.seed, gap=2)
        column(participants, seed, self.messages, on=self, gap=4)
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
        field = NumberField(name, partial(parse_within, name, least, most), form.format, digits=9)
        field.committed.connect(partial(self._set, name.lower()))
        field.complained.connect(self._show_problems)
        return field

    def _set(self, key: str, number: Any) -> None:
        if key == "seed" or self._document.kind.has_participants:
            changed = replace(self._document.experiment, **{key: number})
            self._document.edit(changed, f"Change {key}")

    def _pick_seed(self) -> None:
        self._set("seed", random.randrange(1, 100_000))

    def _show_live(self) -> None:
        self.live.setChecked(self._workspace.live)

    def _show_problems(self) -> None:
        found = self._document.problems_at("participants") + self._document.problems_at("seed")
        self.messages.show_problems(complaints(self.participants, self.seed) + found)
