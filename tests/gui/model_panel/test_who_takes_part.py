"""Who takes part, and sliders over settings in which people differ."""

import pytest
from PySide6.QtCore import QPoint, Qt

from eps_core.base.parameter import LogNormal, PerPerson
from eps_core.equivalence.models.table import with_defaults
from eps_core.files.experiment.examples import load_example
from eps_core.files.experiment.populations import population, with_people

ADULTS = with_defaults(population("adults").settings)
MINE = {"theta": PerPerson((0.1, 0.5, 0.9)), "k1": PerPerson((1, 2, 4))}


@pytest.fixture
def panel(window):
    window.workspace.set_live(False)
    return window.panel


def choose(panel, caption):
    choice = panel.who.choice
    index = max(choice.findText(caption), choice.findText(caption, Qt.MatchFlag.MatchStartsWith))
    assert index >= 0
    choice.setCurrentIndex(index)
    choice.activated.emit(index)


def type_in(qtbot, field, text):
    field.selectAll()
    qtbot.keyClicks(field, text + "\r")


def test_a_figure_takes_adults_in_one_step_and_gets_its_settings_back(qtbot, window, panel):
    document, figure = window.document, load_example("fig2c")
    document.load(figure)
    assert panel.who.choice.currentText() == "The paper's settings"
    qtbot.keyClick(panel.who.choice, Qt.Key.Key_Down)
    assert (document.experiment.settings(), document.undo_stack.count()) == (ADULTS, 1)
    qtbot.keyClick(panel.form.row("k1").slider, Qt.Key.Key_PageUp)
    assert panel.who.choice.currentText() == "Typical adults, changed"
    choose(panel, "Typical adults")
    assert document.experiment.settings() == ADULTS
    choose(panel, "The paper's")
    assert document.experiment == figure
    type_in(qtbot, panel.form.row("k1").field, "7")
    assert panel.who.choice.currentText() == "Your own settings"


def test_it_acts_on_the_chosen_group(window, panel):
    document = window.document
    paper = document.experiment.settings()
    panel.groups.add()
    choose(panel, "Typical adults")
    assert [document.experiment.settings(at) for at in (0, 1)] == [paper, ADULTS]
    document.select_group(None)
    assert panel.who.choice.currentText() == "Differs by group"
    choose(panel, "Typical adults")
    assert [document.experiment.settings(at) for at in (0, 1)] == [ADULTS, ADULTS]


def test_with_nobody_fitted_it_leads_to_the_data(window, panel, idle):
    choose(panel, "People fitted")
    idle()
    assert (window.tabs.name, window.document.modified) == ("human", False)
    assert panel.who.choice.currentText() == "The paper's settings"


def test_fitted_people_can_take_part_in_another_design(window, panel):
    document = window.document
    document.edit(with_people(document.experiment, MINE), "Fit")
    assert panel.who.choice.currentText() == "3 fitted people"
    document.load(load_example("fig2c"))
    choose(panel, "People fitted")
    assert document.experiment.settings() == with_defaults(MINE)


def test_conditioning_has_nobody_to_choose(window, panel):
    window.document.load(load_example("blocking"))
    assert not panel.who.isVisible()


def test_the_papers_sliders_stay_in_view_for_two_groups_of_adults(qtbot, window, panel):
    choose(panel, "Typical adults")
    panel.groups.add()
    last = panel.form.row("beta")
    qtbot.wait(20)
    assert last.mapTo(panel, QPoint(0, last.height())).y() < panel.run_settings.y()


def test_the_settings_of_adults_are_one_click_away(qtbot, window, panel):
    choose(panel, "Typical adults")
    qtbot.mouseClick(panel.who.details, Qt.MouseButton.LeftButton)
    for key in ("strain", "rehearsal"):
        slider = panel.form.row(key).slider
        qtbot.waitUntil(lambda slider=slider: not slider.visibleRegion().isEmpty())


def test_a_value_gets_a_spread_which_its_slider_keeps(qtbot, window, panel):
    row = panel.form.row("k1")

    def k1():
        return window.document.experiment.settings()["k1"]

    plain = row.slider.grab().toImage()
    assert not row.spread.isVisible()
    row.shapes[LogNormal].trigger()
    type_in(qtbot, row.spread, "0.5")
    assert (k1(), "factor from 1" in row.messages.text()) == (LogNormal(1, 2), True)
    type_in(qtbot, row.spread, "4")
    assert row.slider.grab().toImage() != plain
    qtbot.keyClick(row.slider, Qt.Key.Key_End)
    assert k1() == LogNormal(50, 4)
    type_in(qtbot, row.field, "3")
    assert k1() == LogNormal(3, 4)
    row.shapes[float].trigger()
    assert (k1(), row.vary.isChecked(), row.spread.isVisible()) == (3, False, False)


def test_people_pressed_against_a_limit_part_again(qtbot, window, panel):
    document = window.document
    document.edit(with_people(document.experiment, MINE), "Fit")
    row = panel.form.row("theta")
    qtbot.keyClick(row.slider, Qt.Key.Key_End)
    assert document.experiment.settings()["theta"] == PerPerson((0.6, 1, 1))
    type_in(qtbot, row.field, "0.5")
    assert document.experiment.settings()["theta"] == MINE["theta"]
