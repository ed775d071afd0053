"""The row that chooses what the tab shows. Only the controls that the view uses are in it."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QStandardItemModel
from PySide6.QtWidgets import QWidget

from eps_core.equivalence.design.experiment import Printed
from eps_core.equivalence.results.selection import Selection
from eps_core.figures.marks import shorten
from eps_core.views.equivalence.catalogue import VIEWS, View
from eps_core.views.equivalence.groupings import GROUPINGS
from eps_gui.theme import GAP
from eps_gui.widgets.buttons import button, check_box
from eps_gui.widgets.choices import Choice, Segments
from eps_gui.widgets.fields import CountBox
from eps_gui.widgets.labels import Label
from eps_gui.widgets.layouts import row


class ViewChooser(Choice):
    """The views, under headings that cannot be chosen."""

    def __init__(self) -> None:
        super().__init__("Show")
        self.setMaxVisibleItems(24)
        self.offer([VIEWS["tests"]])

    def offer(self, views: Sequence[View]) -> None:
        wanted = self.value if any(view.key == self.value for view in views) else views[0].key
        options: dict[str, str] = {}
        for view in views:
            options |= {view.section: view.section, view.key: view.name}
        self.set_options(options)
        self.set_value(wanted)
        model = self.model()
        assert isinstance(model, QStandardItemModel)
        for at, key in enumerate(options):
            item = model.item(at)
            if key not in VIEWS and item.isEnabled():
                font = item.font()
                font.setBold(True)
                item.setFont(font)
                item.setEnabled(False)


class Controls(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.chooser = ViewChooser()
        self.grouping = Segments("By", {key: name.capitalize() for key, name in GROUPINGS.items()})
        self.by_phase = check_box("Per phase", "Show a relation's tests apart, phase by phase.")
        self.printed = check_box(
            "Paper's values",
            "Mark the values that the paper prints. Offered while the example is unchanged.",
        )
        self.group = Choice("Group")
        self.participant = CountBox()
        self.participant.setMinimum(1)
        self.participant.setPrefix("Participant ")
        self.participant.setKeyboardTracking(False)
        self.participant.setAccessibleName("Participant")
        self.watch = button("Watch", tip="Replay this participant in the Network tab.")
        self.pin = button(
            "Pin to compare", tip="Keep these results in view, then change anything and see both."
        )
        self._by = Label("by")
        self._printed: Printed | None = None
        self._repeats_tests = self._several = False
        show = Label("S&how")
        show.setBuddy(self.chooser)
        view = (show, self.chooser, self._by, self.grouping, self.by_phase, self.printed)
        row(*view, self.group, self.participant, self.watch, None, self.pin, on=self, gap=GAP)
        for signal in (
            self.chooser.chosen, self.grouping.chosen, self.group.chosen,
            self.by_phase.clicked, self.printed.clicked, self.participant.valueChanged,
        ):  # fmt: skip
            signal.connect(self._announce)
        self._arrange()

    @property
    def view(self) -> View:
        return VIEWS[self.chooser.value]

    @property
    def per_phase(self) -> bool:
        return self._repeats_tests and self.by_phase.isChecked()

    def choose(self, key: str) -> None:
        self.chooser.set_value(key)
        self._announce()

    def choose_participant(self, series: int, number: int) -> None:
        """Whom the views of one participant show, when they are next drawn."""
        self.group.set_value(series)
        with QSignalBlocker(self.participant):
            self.participant.setValue(number)

    def fit(self, selection: Selection, participants: int) -> None:
        """Offer what this selection has."""
        self.chooser.offer([view for view in VIEWS.values() if view.offered(selection)])
        self.group.set_options({at: shorten(s.name, 40) for at, s in enumerate(selection.series)})
        with QSignalBlocker(self.participant):
            self.participant.setMaximum(participants)
        self._repeats_tests, self._several = selection.repeats_tests, len(selection.series) > 1
        self._arrange()

    def offer_printed(self, printed: Printed | None) -> None:
        self._printed = printed
        self._arrange()

    def _announce(self) -> None:
        self._arrange()
        self.changed.emit()

    def _arrange(self) -> None:
        view = self.view
        self._by.setVisible(view.grouped)
        self.grouping.setVisible(view.grouped)
        apart = view.grouped and self.grouping.value != "phase"
        self.by_phase.setVisible(apart and self._repeats_tests)
        self.printed.setVisible(bool(getattr(self._printed, view.printed, None)))
        self.group.setVisible(view.personal and self._several)
        self.participant.setVisible(view.personal)
        self.watch.setVisible(view.personal)
