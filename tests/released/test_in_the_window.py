"""Sweeps and an autosave left by 1.0.0, in the real window."""

import json
import shutil
from dataclasses import replace

import pytest

from tests.gui import conftest as gui
from tests.released.saved import SAVED, assert_same_tables, contents, copy, eps, lost

answers, home, idle, window = gui.answers, gui.home, gui.idle, gui.window
STOPPED = SAVED / "sweeps" / "stopped"


@pytest.fixture
def explore(window, idle):
    options = window.workspace.export_options  # small charts are saved sooner
    window.workspace.set_export_options(replace(options, style=replace(options.style, dpi=72)))

    def show():
        window.workspace.set_live(False)
        window.open_tab("explore")
        idle()
        return window.open_tab("explore").sweep

    return show


def open_folder(pane, folder, answers, idle):
    answers.paths.append(folder)
    pane.files.menu.actions()[0].trigger()
    idle()


@pytest.mark.parametrize("name", ["finished", "stopped", "conditioning", "both-models"])
def test_a_sweep_opens_with_its_chart_and_table(name, explore, answers, idle, tmp_path):
    pane, folder = explore(), copy(f"sweeps/{name}", tmp_path)
    open_folder(pane, folder, answers, idle)
    assert pane.session.results.complete == (name != "stopped")
    assert len(pane.display.chart.chart.table)
    assert "out of date" not in pane.messages.text()
    pane.display.form.buttons["table"].click()
    [table] = folder.glob("*.csv")
    assert len(pane.display.table.table) == len(table.read_bytes().splitlines()) - 1

    answers.paths.append(tmp_path / "copy")
    pane.files.save_button.click()
    idle()
    assert_same_tables(folder, tmp_path / "copy")
    # The copy still says which version made its cells, so no other can add to them.
    assert contents(tmp_path / "copy")["sweep.record"] == contents(folder)["sweep.record"]
    assert contents(folder) == contents(SAVED / "sweeps" / name)


def test_resume_says_why_it_starts_afresh_and_spares_the_folder(
    window, explore, answers, idle, tmp_path
):
    pane, folder = explore(), copy("sweeps/stopped", tmp_path)
    open_folder(pane, folder, answers, idle)
    said = window.message_banner.label.text()
    assert "made by EPS Lab 1.0.0" in said and "afresh" in said
    pane.run_button.click()
    idle()
    assert pane.session.results.complete and window.message_banner.isVisible()
    assert contents(folder) == contents(STOPPED)


def test_a_sweep_that_the_window_kept_is_still_listed(home, explore, answers, idle, tmp_path):
    shutil.copytree(SAVED / "home" / "sweeps", home / "sweeps")
    pane = explore()
    assert pane.files.menu.actions()[-1].text().endswith("(4 of 12 cells)")
    pane.files.menu.actions()[-1].trigger()
    idle()
    answers.paths.append(tmp_path)
    pane.files.save_button.click()
    idle()
    assert_same_tables(STOPPED, tmp_path)


def test_an_autosave_is_offered_and_restored_whole(window, home, answers, idle, tmp_path):
    [autosave] = (SAVED / "home" / "autosave").iterdir()
    shutil.copytree(autosave.parent, home / "autosave", dirs_exist_ok=True)
    window.autosave.offer_recovery()
    idle()
    assert '"Unsaved work"' in window.recovery_banner.label.text()
    window.recovery_banner.buttons["Restore"].click()
    idle()
    answers.paths.append(restored := tmp_path / "restored.toml")
    window.files.save()
    idle()
    assert "# from the pilot" in restored.read_text("utf-8")
    assert eps("run", restored, "--out", tmp_path / "out", "--no-figures") == 0
    as_run = (tmp_path / "out" / "experiment-as-run.toml").read_text("utf-8")
    assert not lost(json.loads(autosave.read_bytes())["text"], as_run)
