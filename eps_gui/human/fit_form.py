"""What to fit: the free parameters, and for whom."""

from PySide6.QtWidgets import QCheckBox, QWidget

from eps_core.analysis.fitting.space import fittable, why_idle
from eps_core.base.parameter import Settings
from eps_gui import theme
from eps_gui.widgets.buttons import button, check_box
from eps_gui.widgets.choices import Segments
from eps_gui.widgets.focus import tab_through
from eps_gui.widgets.labels import Label, tooltip
from eps_gui.widgets.layouts import column

_FIRST_TICKED = frozenset({"gamma", "k1", "theta", "beta_test"})
_EXACT = "Every choice in the log is scored exactly."
_SIMULATED = (
    "Scores are fitted by simulating the open experiment, which should be the one that these "
    "people took."
)


class FitForm(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.boxes: dict[str, QCheckBox] = {}
        self._model = ""
        self._rows = column(gap=4)
        self.scope = Segments("Fit for", {False: "Each person", True: "Pooled"})
        self.scope.buttons[True].setToolTip(tooltip("One set of estimates for each group."))
        self.fit_button = button("Fit", role="primary")
        tip = "Fit each derivation, policy and model, and rank them and pure guessing by AIC."
        self.compare_button = button("Compare variants", tip=tip)
        self.method = Label(role="muted", wrap=True)
        heading = Label("Free parameters", "heading")
        below = (self.scope, self.fit_button, self.compare_button, self.method)
        column(heading, self._rows, *below, None, on=self, gap=theme.GAP)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("K4 Symmetry from errors") + 48)

    @property
    def free(self) -> list[str]:
        return [key for key, box in self.boxes.items() if box.isChecked() and box.isEnabled()]

    def show_model(self, settings: Settings, exact: bool) -> None:
        rows = fittable(settings)
        if settings["name"] != self._model:
            self._model, ticked = str(settings["name"]), _FIRST_TICKED.union(self.free)
            for box in self.boxes.values():
                self._rows.removeWidget(box)
                box.hide()
                box.deleteLater()
            self.boxes = {row.key: check_box(row.label, name=f"Fit {row.label}") for row in rows}
            for key, box in self.boxes.items():
                box.setChecked(key in ticked)
                box.toggled.connect(self._update_buttons)
                self._rows.addWidget(box)
            below = (*self.scope.buttons.values(), self.fit_button, self.compare_button)
            tab_through(*self.boxes.values(), *below)
        for row in rows:
            reason = why_idle(row, settings)
            self.boxes[row.key].setEnabled(not reason)
            self.boxes[row.key].setToolTip(tooltip(reason or row.help))
        scoring = _EXACT if exact else _SIMULATED
        self.method.setText(f"Parameters that are not ticked keep the sliders' values. {scoring}")
        self._update_buttons()

    def _update_buttons(self) -> None:
        ready = bool(self.free)
        self.fit_button.setEnabled(ready)
        self.compare_button.setEnabled(ready)
        tip = "Estimate the ticked parameters." if ready else "Tick a parameter first."
        self.fit_button.setToolTip(tooltip(tip))
