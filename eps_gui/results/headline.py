"""The top of the tab: the few numbers that come first."""

from PySide6.QtWidgets import QFrame, QWidget

from eps_core.equivalence.results.headline import MEASURES, Figure
from eps_core.views.equivalence import summary
from eps_core.views.equivalence.summary import Summary
from eps_gui.theme import GAP, set_role
from eps_gui.widgets.labels import ElidedLabel, Label, tooltip
from eps_gui.widgets.layouts import column, row
from eps_gui.widgets.table_view import TableView
from eps_gui.workspace import Workspace

_TIPS = {
    summary.MASTERED: "Those who met the criterion of every training phase that they reached.",
    summary.FORMED: "The yield: participants who passed every test that has a criterion. Those "
    "who failed training count as not having formed classes.",
    summary.TRIALS: "All the training trials of a participant, averaged over those who mastered "
    "training.",
    summary.TRAINED: "The mean share correct in tests of the baseline.",
    summary.DERIVED: "The mean share correct in tests of relations that were never trained.",
    summary.HUMAN: "Real people who formed classes.",
}
_STUDY_TIP = (
    "How many would form classes in at least 19 of 20 studies of this size, if the simulated "
    "yield is right. The model's own error comes on top."
)
_MOST_CARDS = 4
_LONGEST_LARGE = len("1,000 of 1,000")
_MOST_ROWS = 4.5  # half a row shows that there are more


class Card(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.name = Label(role="heading")
        self.value, self.detail = ElidedLabel(role="figure"), ElidedLabel(role="muted")
        top = row(self.name, None, self.value)
        column(top, self.detail, on=self, gap=0, margins=(10, 3, 10, 5))

    def show_figure(self, name: str, figure: Figure) -> None:
        self.name.setText(name)
        self.value.setText(figure.value)
        set_role(self.value, "figure" if len(figure.value) <= _LONGEST_LARGE else "heading")
        self.detail.setText(figure.detail)
        self.setAccessibleName(name)
        self.setAccessibleDescription(str(figure))
        self.setToolTip(tooltip(_TIPS.get(name, _STUDY_TIP)))


class Headline(QWidget):
    """Cards for a lone group, and a table for several."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.cards = [Card() for _ in range(_MOST_CARDS)]
        self.table = TableView(workspace, "Summary of each group")
        self.table.horizontalScrollBar().rangeChanged.connect(self._fit_table)
        self._row = row(*self.cards, self.table, on=self, gap=GAP)
        self.show_summary(None)

    def show_summary(self, said: Summary | None) -> None:
        several = said is not None and len(said.lines) > 1
        measures, figures = (said.measures, said.lines[0][1]) if said else (list(MEASURES), {})
        for at, card in enumerate(self.cards):
            card.setVisible(not several and at < len(measures))
        self.table.setVisible(several)
        if said and several:
            self._fill_table(said)
            return
        for at, name in enumerate(measures):
            self.cards[at].show_figure(name, figures.get(name, Figure("–")))
            self._row.setStretch(at, 3 if name in _TIPS else 4)

    def _fill_table(self, said: Summary) -> None:
        tips = {name: _TIPS.get(name, _STUDY_TIP) for name in said.measures}
        self.table.set_table(said.table(), tips=tips)
        self.table.resizeColumnsToContents()
        self._fit_table()

    def _fit_table(self) -> None:
        table, bar = self.table, self.table.horizontalScrollBar()
        count = table.model().rowCount()
        rows = table.verticalHeader().defaultSectionSize() * min(count, _MOST_ROWS)
        heading = table.horizontalHeader().sizeHint().height()
        scroller = bar.sizeHint().height() if bar.maximum() else 0
        table.setFixedHeight(heading + int(rows) + scroller + 4)
