"""The panel beside every tab."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QScrollArea

from eps_gui.model_panel.form import ModelForm
from eps_gui.model_panel.group_bar import GroupBar
from eps_gui.model_panel.run_settings import RunSettings
from eps_gui.theme import MARGIN
from eps_gui.widgets.focus import tab_in_layout_order
from eps_gui.widgets.layouts import column
from eps_gui.workspace import Workspace


class ModelPanel(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._document = workspace.document
        self.groups = GroupBar(workspace.document)
        self.form = ModelForm(workspace)
        self.run_settings = RunSettings(workspace)
        self.setProperty("role", "side")
        self.setAccessibleName("Model")
        self.setFixedWidth(max(296, self.fontMetrics().horizontalAdvance("0" * 39)))
        scroll = QScrollArea(widgetResizable=True)
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroll.setWidget(self.form)
        for part in (self.groups, self.form, self.run_settings):
            part.setContentsMargins(MARGIN, 6, MARGIN, 6)
        column(self.groups, _rule(), scroll, _rule(), self.run_settings, on=self, gap=0)
        self.form.grew.connect(self._order_tabbing)
        workspace.document.changed.connect(self.refresh)
        workspace.document.group_changed.connect(self._follow_group)
        self.refresh()

    def refresh(self) -> None:
        self._group = self._document.group
        self.groups.refresh()
        self.form.refresh()
        self.run_settings.refresh()

    def _follow_group(self) -> None:
        if self._group != self._document.group:
            self.refresh()

    def _order_tabbing(self) -> None:
        tab_in_layout_order(self.groups.menu_button, self.form, self.run_settings)


def _rule() -> QFrame:
    rule = QFrame()
    rule.setProperty("role", "rule")
    return rule
