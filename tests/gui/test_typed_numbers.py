"""The same text is the same number, or the same refusal, wherever it is typed."""

import argparse

import pytest
from PySide6.QtCore import Qt

from eps_core import api
from eps_core.analysis.sweep.axes import parse_axes
from eps_core.base.problems import InputError
from eps_core.cli import common
from eps_core.files.experiment.document import parse_experiment
from eps_core.files.experiment.examples import load_example
from eps_core.human.importing.cells import number_in
from eps_gui.model_panel.panel import ModelPanel
from eps_gui.results.controls import Controls

NUMBERS = {
    "0.9": 0.9, "0,9": 0.9, ".9": 0.9, "90%": 0.9, "90 %": 0.9, "9e-1": 0.9, "0,125": 0.125,
    "1,5": 1.5, "1.125": 1.125, "1.000": 1, "1000,125": 1000.125, "12,500%": 0.125, "1_000": 1000,
    "1,000": "The comma in 1,000 is ambiguous. Write 1000 or 1.000.",
    "+12,500": "The comma in +12,500 is ambiguous. Write +12500 or +12.500.",
    "1,000,000": '"1,000,000" is not a number. Write one such as 0.5.',
    "many": '"many" is not a number. Write one such as 0.5.',
    "nan": "nan is not a finite number. Write one such as 0.5.",
    "1e999": "inf is not a finite number. Write one such as 0.5.",
}  # fmt: skip
COUNTS = {
    "1000": 1000, "1,000": 1000, "1.000": 1000, "1 000": 1000, "1\u00a0000": 1000, "1'000": 1000,
    "1_000": 1000, "1e3": 1000, "1000.0": 1000, "1.500": 1500, "1,000,000": 1_000_000,
    "1,5": "1.5 is not a whole number. Round it.",
    "1,000.000": '"1,000.000" is not a number. Write one such as 0.5.',
    "1e40": "This number is far above every limit. Use a smaller one.",
}  # fmt: skip


def outcome(read):
    try:
        return read()
    except InputError as error:
        return error.problems[0].message


def from_file(lines):
    return parse_experiment(f"{lines}\n[stimuli]\nclasses = 3\n").experiment


def from_flags(*flags):
    parser = argparse.ArgumentParser(exit_on_error=False)
    common.add_experiment_arguments(parser)
    return common.load_experiment(parser.parse_args(["fig2a", *flags]), validate=False)


def by_flag(read, expected):
    """A flag words its own refusal, with its limits."""
    if isinstance(expected, str):
        with pytest.raises((argparse.ArgumentError, argparse.ArgumentTypeError)):
            read()
    else:
        assert read() == expected


@pytest.fixture
def panel(workspace, qtbot):
    workspace.live = False
    workspace.document.load(load_example("fig2a"))
    workspace.runner.stop()
    qtbot.addWidget(made := ModelPanel(workspace))
    return made


def from_field(qtbot, field, text):
    field.setText(text)
    qtbot.keyClick(field, Qt.Key.Key_Return)
    return field.complaint or field.value


@pytest.mark.parametrize(("text", "expected"), NUMBERS.items())
def test_a_setting(text, expected, panel, qtbot):
    design = load_example("fig2a")
    found = {
        "file": outcome(lambda: from_file(f"[model]\nk1 = {text}").settings()["k1"]),
        "quoted": outcome(lambda: from_file(f'[model]\nk1 = "{text}"').settings()["k1"]),
        "--set": outcome(lambda: from_flags("--set", f"k1={text}").settings()["k1"]),
        "--vary": outcome(lambda: parse_axes(design, [f"k1={text};7"])[0].values[0]),
        "change": outcome(lambda: api.load("fig2a").change(k1=text).settings["k1"]),
        "field": from_field(qtbot, panel.form.row("k1").field, text),
    }
    assert found == dict.fromkeys(found, expected)
    by_flag(lambda: common.number(0, 2000)(text), expected)


@pytest.mark.parametrize(("text", "expected"), COUNTS.items())
def test_a_count(text, expected, panel, qtbot):
    found = {
        "file": outcome(lambda: from_file(f"participants = {text}").participants),
        "change": outcome(lambda: api.load("fig2a").change(participants=text)._design.participants),
        "field": from_field(qtbot, panel.run_settings.participants, text),
    }
    assert found == dict.fromkeys(found, expected)
    by_flag(lambda: from_flags("--participants", text).participants, expected)


@pytest.mark.parametrize(("text", "expected"), COUNTS.items())
def test_a_participants_number(text, expected, qtbot):
    qtbot.addWidget(controls := Controls())
    box = controls.participant
    box.setMaximum(1_000_000)
    box.setValue(7)
    box.selectAll()
    box.lineEdit().insert(text)
    qtbot.keyClick(box, Qt.Key.Key_Return)
    number = 7 if isinstance(expected, str) else expected  # a refusal brings the value back
    assert (box.value(), box.text()) == (number, f"Participant {number}")


def test_an_end_of_a_range_may_not_be_ambiguous():
    with pytest.raises(InputError, match="ambiguous"):
        from_flags("--set", "k1=0,5..1,000")


def test_in_a_list_of_values_a_comma_separates():
    assert parse_axes(load_example("fig2a"), ["k1=1,100"])[0].values == (1, 100)


def test_cells_of_data_keep_their_decimal_comma():
    assert (number_in("1,250"), number_in("1_2"), number_in("nan")) == (1.25, None, None)
