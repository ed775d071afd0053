from PySide6.QtCore import Qt

from eps_gui.human.split_dialog import SplitDialog

LOG = "phase,sample,comps,choice,response,RT\ntrain,A1,B1 B2,B1,B2,9\ntrain,A2,B1 B2,B2,B1,8\n"


def test_a_question_is_answered_by_a_button_and_the_saved_mapping_is_known_next_time(
    window, tmp_path, answers, idle, qtbot, monkeypatch
):
    def click(control):
        assert control.isVisible()
        qtbot.mouseClick(control, Qt.MouseButton.LeftButton)
        idle()

    (tmp_path / "log.csv").write_text(LOG)
    tab = window.open_tab("human")
    tab.session.open([tmp_path / "log.csv"])
    idle()
    page = tab.page("reading")
    assert "either could be the choice" in page.question.text.text()
    assert "--" not in page.question.text.text() + page.messages.text()
    assert [button.text() for button in page.question.buttons] == ["choice", "response"]
    click(page.question.buttons[1])
    assert tab.session.data.trials["correct"].tolist() == [0, 0]
    assert not page.question.isVisible()
    assert list(page.preview.table)[-2:] == ["choice (not used)", "RT (not used)"]
    answers.paths.append(tmp_path / "Lab.toml")
    click(page.save_button)
    click(page.reset_button)
    assert tab.session.data.findings.tables[0].known.name == "Lab"
    click(page.forget_button)
    assert page.question.isVisible()

    def type_in(dialog):
        dialog.header.setCurrentText("comps")
        dialog.shape.setText("LEFT RIGHT")
        return "LEFT = B1, RIGHT = B2" in dialog.example.text()

    monkeypatch.setattr(SplitDialog, "exec", type_in)
    click(page.split_button)
    assert page.columns.buttons["comparisons"].accessibleDescription().startswith("LEFT (comps)")
