"""The questions that make a standard design, beside a preview of it."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QListWidget, QWidget

from eps_core.base.parameter import Parameter
from eps_core.base.problems import Problem, errors_in
from eps_core.base.wording import counted
from eps_core.equivalence.design.experiment import Template
from eps_core.equivalence.design.phase import phase_names
from eps_core.equivalence.design.templates import ANSWERS, answers_of, new_experiment, with_answer
from eps_core.equivalence.design.validation import check
from eps_core.equivalence.design.wording import summary
from eps_gui.design.diagram import StructureView
from eps_gui.design.diagram_layout import arrows_of
from eps_gui.widgets.choices import Choice
from eps_gui.widgets.fields import CountBox, Form, complaints, share_field
from eps_gui.widgets.labels import Label
from eps_gui.widgets.layouts import column, row

_AFTER = {
    "members": "in each class",
    "comparisons": "on each trial",
    "mastery": "correct in a block",
    "trials": "in training",
}


class TemplateForm(QWidget):
    """`controls` holds each answer's control by its key."""

    changed = Signal()

    def __init__(self, template: Template) -> None:
        super().__init__()
        self.template = template
        self.controls: dict[str, QWidget] = {}
        self.form = Form()
        self._errors: list[Problem] = []
        self._help = Label(role="muted", wrap=True)
        self._help.setAlignment(Qt.AlignmentFlag.AlignTop)
        for answer in ANSWERS:
            control = self.controls[answer.key] = self._control(answer)
            control.setAccessibleName(answer.name)
            rest = () if answer.choices else (_AFTER.get(answer.key, ""), None)
            self.form.add_row(answer.key, answer.name, answer.help, control, *rest)
        self.diagram = StructureView()
        self._heading = Label(role="heading")
        self.phases = QListWidget()
        self.phases.setAccessibleName("The phases that these answers make")
        self.phases.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.phases.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        questions = column(self.form, (self._help, 1), gap=14)
        preview = column((self.diagram, 1), self._heading, self.phases, gap=6)
        self.form.setFixedWidth(self.form.sizeHint().width() + 30)
        self._help.setFixedWidth(self.form.width())
        row(questions, (preview, 1), on=self, gap=20)
        self._preview("structure")

    @property
    def valid(self) -> bool:
        return not self._errors and not complaints(*self.controls.values())

    def _control(self, answer: Parameter) -> QWidget:
        value, take = answers_of(self.template)[answer.key], partial(self._answer, answer.key)
        if answer.key == "thinning":
            box = QCheckBox("100%, 75%, 50%, 0%")
            box.setChecked(self.template.thinning)
            box.toggled.connect(take)
            return box
        if answer.choices:
            choice = Choice(answer.name, answer.choices)
            choice.set_value(value)
            choice.chosen.connect(take)
            return choice
        if answer.whole:
            spin = CountBox(answer.parse)
            spin.setRange(*map(int, answer.legal))
            spin.setValue(getattr(self.template, answer.key))
            spin.setFixedWidth(76)
            spin.valueChanged.connect(take)
            spin.complained.connect(self.changed)
            return spin
        field = share_field(answer.name)
        field.setFixedWidth(76)
        field.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        field.set_value(value)
        field.committed.connect(take)
        field.complained.connect(self.changed)
        return field

    def _answer(self, key: str, value: object) -> None:
        self.template = with_answer(self.template, key, value)
        comparisons = self.controls["comparisons"]
        if key == "classes" and isinstance(comparisons, CountBox):
            comparisons.setValue(min(self.template.comparisons, self.template.classes))
        self._preview(key)
        self.changed.emit()

    def _preview(self, explained: str) -> None:
        experiment = new_experiment(self.template)
        phases = experiment.phases
        sets = dict.fromkeys(experiment.sets_of(None), "")
        self.diagram.show_structure(sets, arrows_of(phases, None))
        self._heading.setText(counted(len(phases), "phase"))
        self.phases.clear()
        for number, (name, phase) in enumerate(zip(phase_names(phases), phases, strict=True), 1):
            self.phases.addItem(f"{number}. {name}  ({summary(phase).partition(' · ')[2]})")
        self._help.setText(next(answer.help for answer in ANSWERS if answer.key == explained))
        self._errors = errors_in(check(experiment))
        self.form.show_problems(
            self._errors, lambda p: str(p.field[-1]) if p.field[-1] in self.controls else "members"
        )
