import csv

import pytest

import eps_core
from eps_core.cli.main import main

LOG = """Navn;Del;Ord;V;H;Tast
Åse;en;dog;chien;chat;z
Åse;en;cat;chien;chat;z
Åse;to;chat;dog;cat;m
"""
FLAGS = (
    "--column participant=Navn --column phase=Del --column sample=Ord --column comparisons=V,H "
    "--column choice=Tast --stimulus dog=A1 --stimulus cat=A2 --stimulus chien=B1 "
    "--stimulus chat=B2 --key z=1 --key m=2 --phase en=train --phase to=test"
)


@pytest.fixture
def eps(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "log.dat").write_bytes(LOG.encode("cp1252"))

    def run(command, status=0):
        assert main(command.split()) == status
        printed = capsys.readouterr()
        return printed.err if status else printed.out

    return run


def rows(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


def test_flags_read_a_strange_log_and_the_saved_mapping_does_so_again(eps, tmp_path):
    printed = eps(f"import log.dat --out first {FLAGS}")
    assert "sample = Ord" in printed and "Training: 1 of 2 correct" in printed
    trials = rows(tmp_path / "first" / "trials.csv")
    assert [(t["participant"], t["feedback"], t["choice"], t["correct"]) for t in trials] == [
        ("Åse", "1", "B1", "1"),
        ("Åse", "1", "B1", "0"),
        ("Åse", "0", "A2", "1"),
    ]
    assert (tmp_path / "first" / "bars-by-type.png").exists()
    eps("import log.dat --out second --mapping first/mapping.toml --no-figures --semicolons")
    eps("import second --out third --no-figures")
    assert rows(tmp_path / "third" / "trials.csv") == trials


def test_run_then_fit(eps, tmp_path):
    eps("run fig2a --participants 2 --trials --no-figures --out run")
    eps("fit fig2a run/trials.csv --free gamma,K1 --no-figures --out each")
    estimates = rows(tmp_path / "each" / "fit.csv")
    assert list(estimates[0])[:5] == ["participant", "parameter", "estimate", "low", "high"]
    assert [row["participant"] + row["parameter"] for row in estimates] == [
        "1gamma", "1k1", "2gamma", "2k1",
    ]  # fmt: skip
    assert all(float(r["low"]) <= float(r["estimate"]) <= float(r["high"]) for r in estimates)
    assert "people = [" in (tmp_path / "each" / "experiment-people.toml").read_text("utf-8")
    assert rows(tmp_path / "each" / "fitted-yields.csv")[0]["n"] == "2"
    printed = eps("fit fig2a --free k1 --pooled run/trials.csv --out pooled")
    assert "not a prediction" in printed and "fit each person" in printed
    assert not (tmp_path / "pooled" / "experiment-people.toml").exists()
    assert (tmp_path / "pooled" / "observed-predicted.png").exists()
    eps("import run/trials.csv --out people --no-figures")
    eps("fit fig2a run --free k1 --mapping people/mapping.toml --out people --no-figures")
    assert (tmp_path / "people" / "mapping.toml").exists()
    eps("check pooled/experiment-fitted.toml")
    assert "would replace" in eps("import run/trials.csv --out run --no-figures", 2)


def test_the_population_fitted_to_a_yield_gives_it_when_run_and_from_python(eps, tmp_path):
    (tmp_path / "study.toml").write_text("[template]\nmembers = 3\n")
    assert "Typical adults" in eps("fit study.toml --yields All=3/12 --out fit")
    assert (tmp_path / "fit" / "fitted-yields.png").exists()
    [row] = rows(tmp_path / "fit" / "fitted-yields.csv")
    assert float(row["fitted"]) == pytest.approx(0.25, abs=0.014)  # the simulation's standard error
    saved = eps_core.load("fit/experiment-people.toml")
    assert saved.run().tables["participants"]["formed"].mean() == float(row["fitted"])
    fitted = eps_core.load("study.toml").fit_yields("3 of 12")
    assert fitted.people_like_mine().settings == saved.settings
    assert fitted.people_like_mine(eps_core.load("fig2a")).settings == saved.settings


def test_people_like_mine_from_python(eps):
    eps("run fig2a --participants 2 --trials --no-figures --out run")
    experiment = eps_core.load("fig2a")
    fitted = experiment.fit("run/trials.csv", "k1")
    estimates = fitted.tables["fit"]["estimate"].tolist()
    assert fitted.people_like_mine().settings["k1"].values == pytest.approx(estimates, rel=1e-3)
    with pytest.raises(eps_core.InputError, match="Only a fit"):
        experiment.change(participants=2).run().people_like_mine()


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("import log.dat", "--column sample=NAME"),
        ("import missing.csv", "no such file"),
        ("import log.dat --column smaple=Ord", 'Did you mean "sample"'),
        ("import log.dat --column sample", "Write it as"),
        ("import log.dat --stimulus dog=big", "not a stimulus"),
        ("fit fig2a", "either files of data, or a yield"),
        ("fit fig2a log.dat --yields 3/12", "either files of data, or a yield"),
        ("fit fig2a --yields 25%", "not a yield"),
        ("fit fig2a --yields 3/12 --free k1,k2", "cannot pin down 2 settings"),
        ("fit fig2a log.dat --free gama", 'Did you mean "gamma"'),
        ("fit fig2a log.dat --free k1 --bounds k1=5:2", "must rise"),
        ("fit fig2a log.dat --free k1 --bounds k2=0:2", "Only a free parameter"),
    ],
)
def test_bad_input_gets_one_message_and_writes_nothing(eps, tmp_path, command, words):
    message = eps(f"{command} --out out", 2)
    assert words in message and message.count("\n") == 1
    assert not (tmp_path / "out").exists()
