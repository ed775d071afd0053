"""The top of the tab: who mastered training, the yield, and trials to criterion."""

from collections.abc import Sequence

from PySide6.QtWidgets import QFrame, QWidget

from eps_core.equivalence.results.headline import MEASURES, Figure, Line
from eps_core.views.equivalence.contents import headline_table
from eps_gui.theme import GAP, set_role
from eps_gui.widgets.labels import ElidedLabel, Label, tooltip
from eps_gui.widgets.layouts import column, row
from eps_gui.widgets.table_view import TableView
from eps_gui.workspace import Workspace

_TIPS = (
    "Participants who met the criterion of every training phase that they reached.",
    "The yield: participants who passed every test that has a criterion. Those who failed "
    "training count as not having formed classes.",
    "All the training trials of a participant, averaged over those who mastered training.",
)
_LONGEST_LARGE = len("1,000 of 1,000")
_MOST_ROWS = 4.5  # half a row shows that there are more


class Card(QFrame):
    def __init__(self, name: str, tip: str) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setAccessibleName(name)
        self.setToolTip(tooltip(tip))
        self.value, self.detail = ElidedLabel(role="figure"), ElidedLabel(role="muted")
        top = row(Label(name, "heading"), None, self.value)
        column(top, self.detail, on=self, gap=0, margins=(10, 3, 10, 5))

    def show_figure(self, figure: Figure) -> None:
        self.value.setText(figure.value)
        set_role(self.value, "figure" if len(figure.value) <= _LONGEST_LARGE else "heading")
        self.detail.setText(figure.detail)
        self.setAccessibleDescription(str(figure))


class Headline(QWidget):
    """Cards for a lone group, and a table for several."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.cards = [Card(name, tip) for name, tip in zip(MEASURES, _TIPS, strict=True)]
        self.table = TableView(workspace, "Summary of each group")
        row(*((card, 1) for card in self.cards), self.table, on=self, gap=GAP)
        self.show_lines([])

    def show_lines(self, lines: Sequence[Line]) -> None:
        several = len(lines) > 1
        for card in self.cards:
            card.setVisible(not several)
        self.table.setVisible(several)
        if several:
            self._fill_table(lines)
            return
        figures = lines[0].figures if lines else [Figure("–")] * len(self.cards)
        for card, figure in zip(self.cards, figures, strict=True):
            card.show_figure(figure)

    def _fill_table(self, lines: Sequence[Line]) -> None:
        self.table.set_table(headline_table(lines), tips=dict(zip(MEASURES, _TIPS, strict=True)))
        self.table.resizeColumnsToContents()
        each = self.table.verticalHeader().defaultSectionSize()
        heading = self.table.horizontalHeader().sizeHint().height()
        self.table.setFixedHeight(heading + int(each * min(len(lines), _MOST_ROWS)) + 4)
