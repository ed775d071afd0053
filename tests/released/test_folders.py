"""Results, sweeps and mappings saved by 1.0.0, on the command line and from Python."""

import json
import shlex
import tomllib
import zlib

import pytest

import eps_core
from eps_core.base.jobs import finish
from eps_core.export.folder import Options
from eps_core.export.sweep import read_sweep, write_sweep
from tests.released.saved import AS_RUN, SAVED, assert_same_tables, contents, copy, eps


def sweep_again(folder, monkeypatch, *options):
    monkeypatch.chdir(folder)
    command = shlex.split((folder / "sweep-command.txt").read_text("utf-8"))
    return eps(*command[1:], "--no-figures", *options)


def test_the_checkout_has_the_bytes_that_were_saved():
    manifests = list(SAVED.rglob(".eps-lab-files"))
    assert len(manifests) == 6
    for manifest in manifests:
        for name, checksum in json.loads(manifest.read_bytes()).items():
            data = (manifest.parent / name).read_bytes()
            assert f"{len(data)}:{zlib.crc32(data):08x}" == checksum, name


def test_a_results_folder_reproduces_itself_in_place(tmp_path):
    folder = copy("results", tmp_path)
    (folder / "mine.txt").write_text("My notes")
    assert any("EPS Lab 1.0.0" in note for note in eps_core.load(folder / AS_RUN).check())
    assert eps("run", folder / AS_RUN, "--out", folder, "--no-figures", "--trials") == 0
    assert_same_tables(SAVED / "results", folder)
    assert (folder / "mine.txt").read_text() == "My notes"
    assert not (folder / "edited-earlier").exists()


def test_the_manifest_still_tells_an_edited_table_from_the_rest(tmp_path):
    folder = copy("results", tmp_path)
    (folder / "phases.csv").write_text("edited")
    assert eps("run", folder / AS_RUN, "--out", folder, "--no-figures") == 0
    assert contents(folder / "edited-earlier") == {"phases.csv": b"edited"}
    assert not (folder / "trials.csv").exists()


def test_a_saved_trial_log_imports():
    people = eps_core.import_data(SAVED / "results" / "trials.csv").tables["participants"]
    again = eps_core.load(SAVED / "results" / AS_RUN).run().tables["participants"]
    for column in ("training_trials", "symmetry", "equivalence"):
        assert list(people[column]) == pytest.approx(list(again[column]), abs=1e-9)


@pytest.mark.parametrize("name", ["finished", "conditioning"])
def test_a_sweeps_command_gives_the_same_table_in_another_folder(name, tmp_path, monkeypatch):
    folder = copy(f"sweeps/{name}", tmp_path)
    assert sweep_again(folder, monkeypatch, "--out", tmp_path / "again") == 0
    assert_same_tables(folder, tmp_path / "again")


@pytest.mark.parametrize("name", ["stopped", "finished", "conditioning", "both-models"])
def test_resuming_says_why_not_and_changes_nothing(name, tmp_path, monkeypatch, capsys):
    folder = copy(f"sweeps/{name}", tmp_path)
    assert sweep_again(folder, monkeypatch) == 2
    said = capsys.readouterr().err
    assert "made by EPS Lab 1.0.0" in said and "Use another folder" in said
    assert contents(folder) == contents(SAVED / "sweeps" / name)


@pytest.mark.parametrize("name", ["stopped", "finished", "conditioning", "both-models"])
def test_a_copy_of_a_sweep_names_the_version_that_ran_it(name, tmp_path):
    saved = SAVED / "sweeps" / name
    finish(write_sweep(finish(read_sweep(saved)), tmp_path, Options(formats=())))
    assert b'written_by = "EPS Lab 1.0.0"' in contents(tmp_path)[AS_RUN]
    assert contents(tmp_path)[AS_RUN] == contents(saved)[AS_RUN]


def test_a_mapping_reads_its_log_as_before(tmp_path):
    log, old = SAVED / "human" / "log.csv", SAVED / "human" / "imported"
    with pytest.raises(eps_core.InputError):  # so the mapping is what does the reading
        eps_core.import_data(log)
    mapping = old / "mapping.toml"
    assert eps("import", log, "--mapping", mapping, "--out", tmp_path, "--no-figures") == 0
    assert_same_tables(old, tmp_path)
    written = tomllib.loads((tmp_path / "mapping.toml").read_text("utf-8"))
    for table, entries in tomllib.loads(mapping.read_text("utf-8")).items():
        assert entries.items() <= written[table].items()
