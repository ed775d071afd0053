import errno
import shlex
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eps_core.analysis.sweep import record, running
from eps_core.analysis.sweep.grid import Sweep
from eps_core.analysis.sweep.results import SweepResults
from eps_core.base.jobs import finish
from eps_core.base.problems import InputError
from eps_core.cli.main import main
from eps_core.export.folder import Options
from eps_core.export.sweep import COMMAND, read_sweep, sweep_in_folder, write_sweep
from eps_core.files import atomic
from eps_core.files.experiment.examples import load_example

SMALL = replace(load_example("fig2c"), participants=10)
VARY = ("k2=0:4:4", "gamma=0.001,1,2")
SWEEP = Sweep.of(SMALL, *VARY)
TABLES = Options(formats=())


def complete(folder, sweep=SWEEP):
    finish(write_sweep(finish(sweep_in_folder(sweep, folder)), folder, TABLES))
    return contents(folder)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return complete(tmp_path_factory.mktemp("whole"))


@pytest.fixture
def simulated(monkeypatch):
    cells, real = [], running.run_batch

    def counting(work, batch, **options):
        cells.extend(batch)
        return real(work, batch, **options)

    monkeypatch.setattr(running, "run_batch", counting)
    return cells


def test_a_torn_or_edited_line_costs_only_its_cell(tmp_path, whole, simulated):
    lines = whole[record.SAVED].splitlines(keepends=True)
    lines[3] = lines[3].replace(b"All", b"Any")
    (tmp_path / record.GROWING).write_bytes(b"".join(lines[:8]) + lines[8][:40])
    assert complete(tmp_path) == whole
    assert sorted(simulated) == [2, *range(7, 12)]


def test_a_finished_folder_runs_nothing(tmp_path, whole, simulated):
    (tmp_path / record.GROWING).write_bytes(whole[record.SAVED])
    assert complete(tmp_path) == complete(tmp_path) == whole
    assert not simulated


def test_an_unfinished_table_has_another_name_and_is_replaced(tmp_path, whole):
    done = finish(running.run_sweep(SWEEP)).cells
    finish(write_sweep(SweepResults(SWEEP, {3: done[3]}), tmp_path, TABLES))
    assert [path.name for path in tmp_path.glob("*.csv")] == ["sweep-so-far.csv"]
    assert finish(read_sweep(tmp_path)).cells == {3: done[3]}
    assert complete(tmp_path) == whole


@pytest.mark.parametrize(
    ("other", "named"),
    [
        (Sweep.of(replace(SMALL, seed=2), *VARY), "seed"),
        (Sweep.of(replace(SMALL, participants=11), *VARY), "participants"),
        (Sweep.of(SMALL.with_setting("theta", 0.5), *VARY), "eps.theta"),
        (Sweep.of(replace(SMALL, phases=SMALL.phases[:-1]), *VARY), "the design"),
        (Sweep.of(SMALL, "k2=0:4:5", VARY[1]), "what is varied"),
        (Sweep.of(SMALL, *VARY[::-1]), "what is varied"),
    ],
)
@pytest.mark.parametrize("name", [record.GROWING, record.SAVED])
def test_other_settings_are_refused_and_nothing_changes(tmp_path, whole, other, named, name):
    (tmp_path / name).write_bytes(whole[record.SAVED])
    for job in (sweep_in_folder(other, tmp_path), write_sweep(SweepResults(other, {}), tmp_path)):
        with pytest.raises(InputError, match=rf"other settings \({named}\)"):
            finish(job)
    assert contents(tmp_path) == {name: whole[record.SAVED]}


def test_a_new_title_or_a_varied_setting_is_no_other_sweep(tmp_path, whole):
    (tmp_path / record.GROWING).write_bytes(whole[record.SAVED])
    renamed = Sweep.of(replace(SMALL, title="Mine").with_setting("k2", 3), *VARY)
    assert complete(tmp_path, renamed)["sweep.csv"] == whole["sweep.csv"]


def test_a_full_disk_keeps_the_cells_and_leaves_no_half_table(tmp_path, whole, monkeypatch):
    results = finish(sweep_in_folder(SWEEP, tmp_path))

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(InputError, match="disk is full"):
        patch.setattr(atomic.os, "fsync", full)
        finish(write_sweep(results, tmp_path, TABLES))
    assert list(contents(tmp_path)) == [record.GROWING]
    assert complete(tmp_path) == whole


def test_the_folder_reproduces_itself(tmp_path, whole, monkeypatch):
    (tmp_path / "experiment-as-run.toml").write_bytes(whole["experiment-as-run.toml"])
    monkeypatch.chdir(tmp_path)
    words = shlex.split(whole[COMMAND].decode())[1:]
    assert main([*words, "--out", "again", "--no-figures"]) == 0
    assert contents(tmp_path / "again") == whole


@given(st.integers(0, 3000), st.integers(0, 200), st.binary(max_size=20))
def test_any_damage_gives_true_cells_or_our_error(whole, start, length, junk):
    text = whole[record.SAVED]
    with tempfile.TemporaryDirectory() as name:
        path = Path(name) / record.SAVED
        path.write_bytes(text)
        true = finish(read_sweep(name)).cells
        path.write_bytes(text[:start] + junk + text[start + length :])
        try:
            assert finish(read_sweep(name)).cells.items() <= true.items()
        except InputError as error:
            assert "damaged" in str(error)
