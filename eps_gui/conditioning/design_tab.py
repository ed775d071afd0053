"""The Design tab of a conditioning experiment."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QMenu, QVBoxLayout

from eps_core import groups
from eps_core.base.numbers import parse_count
from eps_core.base.problems import InputError
from eps_core.conditioning.design import editing
from eps_core.conditioning.design.experiment import ConditioningExperiment
from eps_core.conditioning.training.group import ORDERS
from eps_core.conditioning.training.notation import split_probes
from eps_gui import theme
from eps_gui.conditioning.controls import ModelTicks, boxed, experiment_of, row
from eps_gui.conditioning.grid import DesignGrid
from eps_gui.conditioning.phase_card import PhaseCard
from eps_gui.widgets.buttons import button, icon_button
from eps_gui.widgets.choices import Choice
from eps_gui.widgets.focus import tab_in_layout_order
from eps_gui.widgets.labels import Label, tooltip
from eps_gui.widgets.message_line import MessageLine
from eps_gui.widgets.number_field import NumberField
from eps_gui.widgets.tab import Tab
from eps_gui.workspace import Workspace

_PROBE_HELP = (
    "What to test at the end of each phase, without learning. AB asks how strongly A and B "
    "together predict the US. B>(food) asks about another outcome."
)
_ORDER_HELP = (
    "Interleaved spreads each type evenly. Blocked goes as written. Random is averaged over many "
    "shuffles. Miniblocks are calmr's: equal blocks that each hold every type."
)
_NOTATION = "Type in a cell: 10A+ is reinforced, 4AB- is not, 16A>(food) names the outcome."


class ConditioningDesignTab(Tab):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.models = ModelTicks(self.document)
        self.prior = Choice("Prior")
        self.prior.setToolTip(tooltip("Sets the Bayesian model's sliders all at once."))
        self.probes = QLineEdit(placeholderText="every trained pattern, or list some: A, B, AB")
        self.probes.setAccessibleName("Probes")
        self.probes.setToolTip(tooltip(_PROBE_HELP))
        self.order = Choice("Trial order", ORDERS)
        self.order.setToolTip(tooltip(_ORDER_HELP))
        self.orders = NumberField("Number of random orders to average", parse_count, str, digits=5)
        self.messages = MessageLine()
        self.grid = DesignGrid(workspace)
        self.add_phase = button(
            "Add phase", self._append_phase, "A new last phase for every group."
        )
        self.add_group = button("Add group", self._append_group)
        self.card = PhaseCard(self.document)
        self._lay_out()

        self.prior.chosen.connect(self._set_prior)
        self.probes.editingFinished.connect(self._set_probes)
        self.order.chosen.connect(
            lambda v: self._edit("Change order", lambda e: replace(e, order=v))
        )
        self.orders.committed.connect(
            lambda n: self._edit("Change random orders", lambda e: replace(e, orders=n))
        )
        self.orders.complained.connect(self.messages.show_message)
        self.grid.selectionModel().currentChanged.connect(self._show_cell)
        self.follow(self.document.changed)

    def _lay_out(self) -> None:
        self.menu = QMenu(self)
        self.menu.addAction("Insert a phase before this one", self._insert_phase)
        self.menu.addAction("Remove this phase", self._remove_phase)
        self.menu.addSeparator()
        self.menu.addAction("Duplicate this group", self._duplicate_group)
        self.menu.addAction("Remove this group", self._remove_group)
        self.grid.addActions(self.menu.actions())
        self.grid.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        more = icon_button("more", "Insert, duplicate or remove a phase or group", self.menu)
        self._prior_box = boxed("Prior", self.prior)
        self._orders_box = boxed("Averaged over", self.orders)
        column = QVBoxLayout(self)
        column.setContentsMargins(*[theme.MARGIN] * 4)
        column.setSpacing(theme.GAP)
        column.addLayout(row("Models", self.models, None, self._prior_box))
        column.addLayout(row("Probes", self.probes, "Trial order", self.order, self._orders_box))
        column.addWidget(self.messages)
        column.addLayout(row(Label(_NOTATION, "muted"), None, self.add_phase, self.add_group, more))
        column.addWidget(self.grid, 1)
        column.addWidget(self.card)
        tab_in_layout_order(next(iter(self.models.boxes.values())), self)

    def refresh(self) -> None:
        experiment = experiment_of(self.document)
        self.models.refresh()
        for model in experiment.samplers[:1]:
            preset = editing.prior_name(experiment, model)
            presets: dict[str | None, str] = {name: name for name in model.priors}
            self.prior.set_options(presets if preset else presets | {None: "Your own"})
            self.prior.set_value(preset)
        self._prior_box.setVisible(bool(experiment.samplers))
        self.probes.setText(", ".join(experiment.probes))
        self.probes.setCursorPosition(0)
        wrong = any(problem.severity == "error" for problem in self.document.problems_at("probes"))
        theme.set_role(self.probes, "invalid" if wrong else "")
        self.order.set_value(experiment.order)
        self.orders.set_value(experiment.orders)
        phases = (phase for group in experiment.groups for phase in group.phases)
        self._orders_box.setVisible(
            any(experiment.order_of(phase).startswith("random") for phase in phases)
            or bool(self.document.problems_at("orders"))
        )
        # A cell's problems are marked in the cell, and spelled out in its card.
        self.messages.show_problems(
            p for p in self.document.problems if "phases" not in p.field[2:3]
        )
        self.grid.show_experiment(experiment)
        self._show_cell()

    def _show_cell(self, *_: object) -> None:
        if self.document.experiment is self.grid.cells.experiment:
            self.card.show_cell(*self.grid.place)

    def _edit(self, label: str, change: Callable[[ConditioningExperiment], Any]) -> None:
        # A field also commits when another experiment takes this one's place.
        if self.document.experiment is not self.grid.cells.experiment:
            return
        try:
            self.document.edit(change(self.grid.cells.experiment), label)
        except InputError as error:
            self.workspace.say(str(error), "error")

    def _set_prior(self, preset: str | None) -> None:
        if preset and (models := experiment_of(self.document).samplers):
            self._edit("Choose prior", lambda e: editing.with_prior(e, models[0], preset))

    def _set_probes(self) -> None:
        if self.probes.isModified():
            probes = split_probes(self.probes.text())
            self._edit("Edit probes", lambda e: replace(e, probes=probes))

    def _append_phase(self) -> None:
        last = self.grid.cells.columnCount()
        self._edit("Add phase", lambda e: editing.insert_phase(e, last))
        self._go_to(self.grid.place[0], last)

    def _append_group(self) -> None:
        self._edit("Add group", groups.add_group)
        self._go_to(self.grid.cells.rowCount(), 0)

    def _insert_phase(self) -> None:
        self._edit("Insert phase", lambda e: editing.insert_phase(e, self.grid.place[1]))

    def _remove_phase(self) -> None:
        self._edit("Remove phase", lambda e: editing.remove_phase(e, self.grid.place[1]))

    def _duplicate_group(self) -> None:
        self._edit("Duplicate group", lambda e: groups.duplicate_group(e, self.grid.place[0]))

    def _remove_group(self) -> None:
        self._edit("Remove group", lambda e: groups.delete_group(e, self.grid.place[0]))

    def _go_to(self, group: int, phase: int) -> None:
        self.grid.select(group, phase)
        self.grid.setFocus()
