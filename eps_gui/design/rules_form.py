"""The selected phase's rules. Only those that apply to its type are shown."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from eps_core.base.numbers import parse_count
from eps_core.base.problems import Problem
from eps_core.equivalence.design import editing
from eps_core.equivalence.design.phase import Phase, Rule, phase_names
from eps_core.equivalence.design.routing import go_back_target
from eps_core.equivalence.design.templates import TEST_CRITERION
from eps_gui.design.builder import Builder
from eps_gui.design.fields import Form, count_field, share_field
from eps_gui.widgets.choices import Choice
from eps_gui.widgets.labels import Label
from eps_gui.widgets.number_field import NumberField

_RULES = {
    "mastery": "Share correct",
    "at_least": "Number correct",
    "consecutive": "Correct in a row",
    "blocks": "Fixed blocks",
}
_JUDGING = {"none": "None", "overall": "Overall", "each": "In each type"}
_ON_FAIL = {"continue": "Go on", "stop": "Stop", "go-back": "Go back"}


class RulesForm(Form):
    """`fields` holds the number fields by the name of the Phase field that each one sets."""

    def __init__(self, builder: Builder, parent: QWidget) -> None:
        super().__init__(parent)
        self._builder = builder
        self.fields = {
            "mastery": share_field("Share correct for mastery"),
            "at_least": count_field("Number correct for mastery"),
            "consecutive": count_field("Correct in a row for mastery"),
            "blocks": count_field("Blocks"),
            "max_blocks": count_field("Most blocks"),
            "feedback": share_field("Share of trials with feedback"),
            "correction": count_field("Most correction trials"),
            "criterion": share_field("Share correct to pass"),
            "max_cycles": count_field("Most tries at this test"),
            "comparisons": NumberField("Comparisons in this phase", _count_or_none, str, 5),
            "length": NumberField("Length of the delay", parse_count, str),
            "strength": NumberField("Link strength"),
        }
        for key, field in self.fields.items():
            field.committed.connect(partial(self._set, key, field.accessibleName()))
        self.rule = Choice("Mastery rule", _RULES)
        self.judging = Choice("Pass criterion", _JUDGING)
        self.on_fail = Choice("On failure", _ON_FAIL)
        self.back_to = Choice("Phase to go back to")
        self.rule.chosen.connect(self._set_rule)
        self.judging.chosen.connect(self._set_judging)
        self.on_fail.chosen.connect(self._set_on_fail)
        self.back_to.chosen.connect(self._set_target)
        self._of_block = Label(role="muted")
        self._add_training_rows()
        self._add_other_rows()

    def _add_training_rows(self) -> None:
        field = self.fields
        self.add_row(
            "rule", "Mastery",
            "What ends the phase: a share or a number correct in one block, a streak of correct "
            "trials, or a fixed number of blocks with no criterion.",
            self.rule, field["mastery"], field["at_least"], field["consecutive"], self._of_block,
            None,
        )  # fmt: skip
        self.add_row(
            "blocks", "Blocks", "How many times the block is given.", field["blocks"], None
        )
        self.add_row(
            "max_blocks", "Give up after",
            "A participant who has not reached mastery by then is dismissed, and has not formed "
            "the classes.",
            field["max_blocks"], "blocks", None,
        )  # fmt: skip
        self.add_row(
            "feedback", "Feedback on",
            "Each trial's chance of feedback. Lower it over several phases to thin the feedback. "
            "Nothing is learned on a trial without it.",
            field["feedback"], "of trials", None,
        )  # fmt: skip
        self.add_row(
            "correction", "Correction",
            "After an error with feedback, the trial is repeated until it is right, at most this "
            "often. Only the first try is scored. 0 is no correction.",
            field["correction"], "repeats at most, after an error", None,
        )  # fmt: skip

    def _add_other_rows(self) -> None:
        field = self.fields
        self.add_row(
            "criterion", "Criterion",
            "The share correct that passes: over the whole test, or in each type of relation in "
            "it. Yield counts those who pass every test that has a criterion.",
            self.judging, field["criterion"], None,
        )  # fmt: skip
        self.add_row(
            "on_fail", "On failure",
            "Whoever fails goes on to the next phase, stops here, or goes back for retraining.",
            self.on_fail, None,
        )  # fmt: skip
        self.add_row(
            "back_to",
            "Back to",
            "Every phase from there to this test is given again.",
            self.back_to,
        )
        self.add_row(
            "max_cycles", "Tries",
            "Whoever has failed this test so many times goes on without passing it.",
            field["max_cycles"], "at most, at this test", None,
        )  # fmt: skip
        self.add_row(
            "comparisons", "Comparisons",
            "Leave it empty to show the experiment's number of comparisons.",
            field["comparisons"], "on each trial", None,
        )  # fmt: skip
        self.add_row(
            "length", "Length",
            "Every link forgets as much as it would in this many trials. How much that is "
            "depends on γ Forgetting.",
            field["length"], "trials of forgetting", None,
        )  # fmt: skip
        self.add_row(
            "strength", "Strength",
            "The weight h that these links start with. An untrained link has 1, and each "
            "reinforced trial adds K1.",
            field["strength"], "an untrained link has 1", None,
        )  # fmt: skip

    def refresh(self, problems: list[Problem]) -> None:
        phase = self._builder.phase
        for key, field in self.fields.items():
            field.set_value(getattr(phase, key))
        shared = self._builder.experiment.stimuli.comparisons
        self.fields["comparisons"].setPlaceholderText(str(shared))
        self.rule.set_value(phase.rule)
        self._of_block.setText(f"of {phase.block_size}" if phase.rule == "at_least" else "")
        judging = "none" if phase.criterion is None else "each" if phase.each_type else "overall"
        self.judging.set_value(judging)
        self.on_fail.set_value(phase.on_fail)
        if phase.on_fail == "go-back":
            self._show_targets()
        rule_keys = ["mastery", "at_least", "consecutive"]
        hidden: list[QWidget] = [self.fields[key] for key in rule_keys if key != phase.rule]
        hidden += [self.fields["criterion"]] if phase.criterion is None else []
        self.show_rows(_rows_for(phase), hidden)
        by_row: dict[str, list[Problem]] = {}
        for problem in problems:
            key = str(problem.field[0])
            by_row.setdefault("rule" if key in rule_keys else key, []).append(problem)
        self.show_problems(by_row)

    def _show_targets(self) -> None:
        phases, index = self._builder.phases, self._builder.index
        names = phase_names(phases[: index + 1])
        options: dict[int | None, str] = {at: f"{at + 1}. {name}" for at, name in enumerate(names)}
        if (target := go_back_target(phases, index)) is None:
            options = {None: "Choose a phase", **options}
        self.back_to.set_options(options)
        self.back_to.set_value(target)

    def _change(self, what: str, **changes: Any) -> None:
        self._builder.change_phase(f"Change {what}", lambda phase: replace(phase, **changes))

    def _set(self, key: str, name: str, value: object) -> None:
        self._change(name.lower(), **{key: value})

    def _set_rule(self, rule: Rule) -> None:
        self._builder.change_phase("Change mastery rule", lambda p: editing.with_rule(p, rule))

    def _set_judging(self, judging: str) -> None:
        old = self._builder.phase.criterion
        criterion = None if judging == "none" else TEST_CRITERION if old is None else old
        self._change("criterion", criterion=criterion, each_type=judging == "each")

    def _set_on_fail(self, on_fail: str) -> None:
        builder = self._builder
        if on_fail == "go-back" != builder.phase.on_fail:
            self._set_target(editing.retraining_target(builder.phases, builder.index))
        else:
            self._change("what follows a failure", on_fail=on_fail)

    def _set_target(self, target: int | None) -> None:
        group, index = self._builder.group, self._builder.index
        if target is not None:
            self._builder.apply(
                "Change retraining", lambda e: editing.set_go_back(e, group, index, target)
            )


def _count_or_none(text: str) -> int | None:
    return parse_count(text) if text.strip() else None


def _rows_for(phase: Phase) -> list[str]:
    if phase.type == "delay":
        return ["length"]
    if phase.type == "pretrained":
        return ["strength"]
    if phase.type == "train":
        blocks = "blocks" if phase.rule == "blocks" else "max_blocks"
        return ["rule", blocks, "feedback", "correction", "comparisons"]
    rows = ["blocks", "criterion", "comparisons"]
    rows += ["on_fail"] if phase.criterion is not None else []
    return rows + (["back_to", "max_cycles"] if phase.on_fail == "go-back" else [])
