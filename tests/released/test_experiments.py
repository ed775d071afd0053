"""Experiments saved by 1.0.0 open whole, and give the tables that they gave then."""

import tomllib

import pytest

import eps_core
from tests.released.saved import (
    AS_RUN,
    SAVED,
    assert_same_table,
    assert_same_tables,
    eps,
    lost,
    same_cell,
)

EXPERIMENTS = SAVED / "experiments"
NAMES = sorted(path.stem for path in EXPERIMENTS.glob("*.toml"))
FIGURES = sorted(path.stem for path in (SAVED / "figures").glob("*.csv"))
# What these were run with, to keep their tables small and their runs short.
OPTIONS = {
    "equivalence-shortest": ["--participants", 5],
    "equivalence-template": ["--participants", 5],
    "conditioning-by-hand": ["--set", "latent-variable.effort=quick"],
}


def run(source, folder, *options):
    assert eps("run", source, "--out", folder, "--no-figures", *options) == 0
    return (folder / AS_RUN).read_text("utf-8")


def test_none_is_missing():
    assert (len(NAMES), len(FIGURES)) == (18, 19)


@pytest.mark.parametrize("name", NAMES)
def test_it_opens_whole_and_gives_the_same_tables(name, tmp_path):
    written = run(EXPERIMENTS / f"{name}.toml", tmp_path / "first", *OPTIONS.get(name, ()))
    assert_same_tables(EXPERIMENTS / name, tmp_path / "first")
    assert not lost((EXPERIMENTS / name / AS_RUN).read_text("utf-8"), written)

    # That file was written from the experiment alone, with none of the old text to lean on.
    if (EXPERIMENTS / name / "sampling.csv").exists():  # too slow to run twice
        old, new = (eps_core.load(at / AS_RUN) for at in (EXPERIMENTS / name, tmp_path / "first"))
        assert (new.settings, new.methods()) == (old.settings, old.methods())
    else:
        assert run(tmp_path / "first" / AS_RUN, tmp_path / "second") == written
        assert_same_tables(EXPERIMENTS / name, tmp_path / "second")


@pytest.mark.parametrize("name", NAMES)
def test_an_edit_saves_over_the_old_text_and_changes_nothing_else(name, tmp_path):
    source, edited = EXPERIMENTS / f"{name}.toml", tmp_path / "edited.toml"
    old = eps_core.load(source).change(seed=999)
    old.save(edited)
    new = eps_core.load(edited)
    assert (new.settings, new.methods()) == (old.settings, old.methods())
    comments = [line.partition("#")[2] for line in source.read_text("utf-8").splitlines()]
    assert [comment for comment in comments if comment not in edited.read_text("utf-8")] == []


@pytest.mark.parametrize("name", [name for name in NAMES if name.startswith("shared-settings")])
def test_shared_settings_keep_their_results_through_an_edit(name, tmp_path):
    source, edited = EXPERIMENTS / f"{name}.toml", tmp_path / "edited.toml"
    assert any("to both" in warning for warning in eps_core.load(source).check())
    eps_core.load(source).change(seed=999).save(edited)
    assert not any("to both" in warning for warning in eps_core.load(edited).check())
    run(edited, tmp_path / "out", "--seed", tomllib.loads(source.read_text("utf-8"))["seed"])
    assert_same_tables(EXPERIMENTS / name, tmp_path / "out")


def test_a_conditioning_file_with_no_models_keeps_the_first_four():
    tables = eps_core.load(EXPERIMENTS / "conditioning-no-models.toml").run().tables
    models = ["rescorla-wagner", "added-elements", "pearce", "latent-variable"]
    assert list(tables["predictions"]["model"].unique()) == models


@pytest.mark.parametrize("name", FIGURES)
def test_the_papers_figures_keep_their_numbers(name, tmp_path):
    run(name, tmp_path, "--participants", 5)
    assert_same_table(SAVED / "figures" / f"{name}.csv", tmp_path / "relations.csv")


def test_the_samplers_tolerance_takes_another_seed_and_notices_another_prior(tmp_path):
    source, old = (
        EXPERIMENTS / "conditioning-no-models.toml",
        EXPERIMENTS / "conditioning-no-models",
    )
    run(source, tmp_path, "--seed", 1)
    assert_same_tables(old, tmp_path)
    run(source, tmp_path, "--set", "latent-variable.blanks=8")
    with pytest.raises(AssertionError, match="cells of curves differ"):
        assert_same_tables(old, tmp_path)


def test_the_comparisons_notice_small_changes():
    assert same_cell("0.500000", "0.500001")
    for was, now in [("0.500000", "0.500002"), ("0.500000", ""), ("", "0"), ("3", "4")]:
        assert not same_cell(was, now)
    text = (EXPERIMENTS / "procedures-eps.toml").read_text("utf-8")
    for line in ("k3 = 0.5\n", "each_type = true\n", "strength = 25\n"):
        assert len(lost(text, text.replace(line, ""))) == 1
