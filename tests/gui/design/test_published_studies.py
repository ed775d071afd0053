"""Published procedures, built in the real window from an empty document."""

import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtWidgets import QApplication, QLineEdit, QToolButton

from eps_core.base.jobs import finish
from eps_core.equivalence.design.experiment import Template
from eps_core.equivalence.results.simulation import simulate
from eps_core.files.experiment.examples import load_example
from eps_gui.design.new_experiment import NewExperimentDialog


@pytest.fixture
def new(window, window_user, qtbot, idle):
    """`new(answer)` clicks New, lets `answer` work the dialog, and clicks Create."""

    def create(answer):
        def work():
            dialog = QApplication.activeModalWidget()
            assert isinstance(dialog, NewExperimentDialog)
            try:
                answer(dialog)
                window_user.click(dialog.confirm)
            finally:
                if dialog.isVisible():
                    dialog.reject()

        poll = QTimer(interval=10)
        poll.timeout.connect(lambda: QApplication.activeModalWidget() and (poll.stop(), work()))
        poll.start()
        with qtbot.waitSignal(window.workspace.document.loaded, timeout=20_000):
            window_user.click(
                next(b for b in window.findChildren(QToolButton) if b.text() == "New")
            )
        with qtbot.waitActive(window):
            window.activateWindow()

    return create


def assert_same_results(window, idle, name):
    idle()
    built, shipped = window.workspace.results, finish(simulate(load_example(name)))
    assert not window.workspace.stale
    for table in ("relations", "phases", "participants"):
        assert getattr(built, table)().equals(getattr(shipped, table)()), table


def test_protocol_1(window, window_user, new, idle):
    user, tab = window_user, window_user.tab
    new(lambda dialog: user.click(dialog.start.buttons["empty"]))
    user.choose(window.panel.who.choice, "The paper's settings")
    assert user.phases == ()
    user.click(tab.structure.add_set)
    for relation in ("AB", "BC", "DC"):
        user.click(tab.phase_list.add_training)
        user.draw(relation)
    for name in ("Baseline", "Symmetry", "Transitivity", "Equivalence"):
        user.click(tab.phase_list.add_test)
        user.click(tab.editor.trials.add_all[name.lower()])
        user.fill(tab.editor.name, name)
    assert_same_results(window, idle, "fig2a")


def test_sidman_and_tailby(window, window_user, new, idle):
    user, tab = window_user, window_user.tab
    table = tab.editor.trials.table

    def teach_two_pairs_at_a_time(relation):
        for left_out in (2, 1, 0, None):
            user.click(tab.phase_list.add_training)
            user.draw(relation)
            if left_out is None:
                user.click(tab.editor.trials.split)
            else:
                user.click_cell(tab.answer_key.grid, left_out, left_out)

    def mix():
        user.click(tab.phase_list.add_training)
        user.click(tab.editor.trials.add_all["baseline"])
        user.click_cell(table, 0)
        user.press(Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
        user.type("15")

    new(lambda dialog: user.click(dialog.start.buttons["empty"]))
    user.choose(window.panel.who.choice, "The paper's settings")
    user.click(tab.structure.add_set)
    user.click(tab.pane.buttons["key"])
    teach_two_pairs_at_a_time("AB")
    teach_two_pairs_at_a_time("AC")
    mix()
    teach_two_pairs_at_a_time("DC")
    mix()
    for relation in ("AB", "AC", "DC", "BA", "CA", "CD", "AD", "DA", "CB", "BC", "BD", "DB"):
        user.click(tab.phase_list.add_test)
        user.fill(tab.editor.trials.entry, f"{relation}=30")
        user.fill(tab.editor.name, relation)
    for symbol, value in {"K1": "2", "K2": "1.8", "K3": "1", "K4": "0.9"}.items():
        fields = (field for field in window.findChildren(QLineEdit) if field.isVisible())
        user.fill(next(f for f in fields if f.accessibleName().startswith(symbol)), value)
    assert_same_results(window, idle, "fig3")


def test_a_linear_series_with_thinning_takes_five_clicks(window, window_user, new, idle):
    def answer(dialog):
        members, thinning = dialog.form.controls["members"], dialog.form.controls["thinning"]
        for _ in range(2):
            window_user.click(members, QPoint(members.width() - 8, 6))
        window_user.click(thinning, QPoint(8, thinning.height() // 2))

    new(answer)
    idle()
    assert window_user.clicks == 5
    results = window.workspace.results
    assert results.experiment.template == Template(classes=3, members=5, thinning=True)
    assert results.participants().mastered.mean() > 0.9
