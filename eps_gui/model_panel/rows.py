"""One model setting: its controls, why it is off, who overrides it, and its problems."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtWidgets import QToolButton, QWidget

from eps_core.base.parameter import Parameter, Range, Value, middle
from eps_core.base.problems import Problem
from eps_core.groups import share_setting
from eps_gui.conditioning.prior_plots import prior_plot
from eps_gui.model_panel.slider import STEPS, Slider, position_of, value_at
from eps_gui.theme import SMALL_ICON, set_role
from eps_gui.widgets.buttons import icon_button
from eps_gui.widgets.choices import Choice
from eps_gui.widgets.fields import complaints
from eps_gui.widgets.labels import ElidedLabel, Label, tooltip
from eps_gui.widgets.layouts import column, row
from eps_gui.widgets.message_line import MessageLine
from eps_gui.widgets.number_field import NumberField
from eps_gui.workspace import Workspace


class Row(QWidget):
    def __init__(self, workspace: Workspace, parameter: Parameter) -> None:
        super().__init__()
        self.parameter = parameter
        self._workspace, self._document = workspace, workspace.document
        self._shown: object = None
        self._problems: list[Problem] = []
        self._retired = False
        self.label = Label(parameter.label)
        self.reset = _small(icon_button("reset", f"Share {parameter.label}", self._share))
        self.note = ElidedLabel(role="muted")
        self.messages = MessageLine()
        self.setToolTip(tooltip(parameter.help))
        self._line = row(self.label, None, self.reset, gap=2)
        self._column = column(self._line, self.note, self.messages, on=self, gap=0)

    def show_settings(self, settings: Mapping[str, Value], problems: list[Problem]) -> None:
        key, full_key, need = self.parameter.key, self.parameter.full_key, self.parameter.needs
        groups, group = self._document.experiment.groups, self._document.group
        setters = [g.name for g in groups if full_key in g.model] if group is None else []
        own = group is not None and len(groups) > 1 and full_key in groups[group].model
        reason = need.reason if need and not self._used(settings) else ""
        state = (settings[key], reason, own, setters, problems, group)
        if state == self._shown:
            return
        self._shown, self._problems = state, problems
        self._show_value(settings[key], enabled=not reason)
        self.label.setEnabled(not reason)
        set_role(self.label, "heading" if own else "")
        self.note.setText(reason or (f"Set separately for {', '.join(setters)}" * bool(setters)))
        self.note.setVisible(bool(self.note.text()))
        self.reset.setVisible(own or bool(setters))
        tip = "Go back to the value that the groups share" if own else "Give every group this value"
        self.reset.setToolTip(tip)
        self._show_problems()

    def retire(self) -> None:
        self._retired = True  # its field may yet commit, as it loses the focus
        self.hide()
        self.deleteLater()

    def _used(self, settings: Mapping[str, Value]) -> bool:
        """A shared setting is in use if any group uses it."""
        need, experiment = self.parameter.needs, self._document.experiment
        if need is None or need.is_met_by(settings.get(need.key)):
            return True
        own = (experiment.settings(at).get(need.key) for at in range(len(experiment.groups)))
        return self._document.group is None and any(map(need.is_met_by, own))

    def _show_value(self, value: Value, enabled: bool) -> None:
        raise NotImplementedError

    def _set(self, value: object, merge: bool = False) -> None:
        document, key = self._document, self.parameter.full_key
        now = document.experiment.settings(document.group).get(self.parameter.key, value)
        if value != now and not self._retired:
            changed = document.experiment.with_setting(key, value, document.group)
            document.edit(changed, f"Change {self.parameter.label}", key if merge else None)

    def _share(self) -> None:
        document = self._document
        shared = share_setting(document.experiment, self.parameter.full_key, document.group)
        document.edit(shared, f"Share {self.parameter.label}")

    def _show_problems(self) -> None:
        self.messages.show_problems(complaints(*self.findChildren(NumberField)) or self._problems)


class ChoiceRow(Row):
    def __init__(self, workspace: Workspace, parameter: Parameter) -> None:
        super().__init__(workspace, parameter)
        self.choice = Choice(parameter.label, parameter.choices)
        self.choice.chosen.connect(self._set)
        if max(map(len, parameter.choices.values())) > 18:
            self._column.insertWidget(1, self.choice)
        else:
            self.choice.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 18))
            self._line.addWidget(self.choice)
        self._column.setContentsMargins(0, 1, 0, 2)

    def _show_value(self, value: Value, enabled: bool) -> None:
        self.choice.set_value(value)
        self.choice.setEnabled(enabled)


class NumberRow(Row):
    """A typed value and a slider, or two sliders while the value is a range."""

    def __init__(self, workspace: Workspace, parameter: Parameter) -> None:
        super().__init__(workspace, parameter)
        name = parameter.label
        self._value: Value = parameter.default
        self.vary = _small(icon_button("range", f"Let {name} vary", self._toggle_range))
        self.vary.setCheckable(True)
        self.vary.setToolTip(tooltip("Individual differences: each participant draws from a range"))
        self.field = NumberField(name, parameter.parse, parameter.show)
        self.field.committed.connect(self._set)
        self.field.complained.connect(self._show_problems)
        self.slider = self._new_slider(name, upper=False)
        self.upper_slider = self._new_slider(f"{name}, upper end", upper=True)
        self.plot = prior_plot(parameter.key)
        self._line.addWidget(self.vary)
        self._line.addWidget(self.field)
        below = row(self.slider, gap=6)
        if self.plot:
            below.addWidget(self.plot)
            below.setContentsMargins(0, 2, 0, 5)
        self._column.insertLayout(1, below)
        self._column.insertWidget(2, self.upper_slider)
        self.note.setMinimumHeight(18)  # it takes the slider's place without moving the rest
        self.vary.setVisible(parameter.may_vary)

    def show_settings(self, settings: Mapping[str, Value], problems: list[Problem]) -> None:
        super().show_settings(settings, problems)
        if self.plot:
            self.plot.show_settings(settings)

    def _new_slider(self, name: str, upper: bool) -> Slider:
        slider = Slider(self.parameter, name)
        slider.grabbed.connect(self._workspace.begin_drag)
        slider.valueChanged.connect(partial(self._slide, upper))
        slider.let_go.connect(self._workspace.end_drag)
        slider.let_go.connect(self._place_sliders)
        return slider

    def _show_value(self, value: Value, enabled: bool) -> None:
        self._value, ranged = value, isinstance(value, Range)
        self.field.set_value(value)
        self.field.set_digits(max(12 if ranged else 7, min(14, len(self.field.text()) - 1)))
        self.field.setEnabled(enabled)
        self.vary.setChecked(ranged)
        self.vary.setEnabled(enabled)
        self.slider.setVisible(enabled)
        self.upper_slider.setVisible(enabled and ranged)
        self._place_sliders()

    def _place_sliders(self) -> None:
        low, high = self._value if isinstance(self._value, Range) else (self._value, self._value)
        self.slider.show_value(float(low))
        self.upper_slider.show_value(float(high))

    def _slide(self, upper: bool, position: int) -> None:
        number = value_at(self.parameter, position)
        value: Value = number
        if isinstance(now := self._value, Range):  # one end pushes the other along
            low, high = min(now.low, number), max(now.high, number)
            value = Range(low, number) if upper else Range(number, high)
        self._set(value, merge=self._workspace.dragging)

    def _toggle_range(self) -> None:
        if isinstance(now := self._value, Range):
            self._set(float(f"{middle(now):.6g}"))
            return
        # Evenly round the value where there is room, so that switching back restores it.
        value, (least, most) = float(now), self.parameter.legal
        half = min(value / 2, value - least, most - value)
        if half > 0:
            self._set(Range(float(f"{value - half:.6g}"), float(f"{value + half:.6g}")))
        else:
            position = position_of(self.parameter, value)
            other = value_at(self.parameter, STEPS // 4 if position == 0 else 3 * STEPS // 4)
            self._set(Range(min(value, other), max(value, other)))


def _small(button: QToolButton) -> QToolButton:
    button.setIconSize(SMALL_ICON)
    button.setFixedSize(22, 22)
    return button
