from pathlib import Path

import pandas as pd
import pytest

import eps_core as eps
from eps_core.cli.main import main

STUDY = Path(__file__).parents[2] / "docs" / "three-by-five.toml"


def test_it_writes_the_curve_and_says_how_far_it_holds(tmp_path, capsys):
    flags = ["--groups", "weak symmetry", "1", "--measure", "Symmetry", "--up-to", "12"]
    flags += ["--participants", "100", "--dpi", "50", "--out", str(tmp_path)]
    assert main(["power", "devany-groups", *flags]) == 0
    table = pd.read_csv(tmp_path / "power.csv")
    assert table["n"].tolist() == list(range(2, 13)) and table["power"].iloc[-1] > 0.99
    assert (tmp_path / "power.png").exists()
    assert "only as far as the model does" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["fig2a"], "two groups"),
        ([], "Give either an experiment"),
        (["fig2a", "--yields", "20%", "80%"], "Give either an experiment"),
        (["--yields", "20%", "80%"], "leave out --participants"),
        (["devany-groups", "--groups", "1", "1"], "two different groups"),
        (["devany-groups", "--groups", "1", "Weak symetry"], 'Did you mean "Weak symmetry"'),
        (["devany-groups", "--measure", "symetry"], 'Did you mean "symmetry"'),
    ],
)
def test_refusals(tmp_path, capsys, words, said):
    assert main(["power", *words, "--participants", "10", "--out", str(tmp_path)]) == 2
    assert said in capsys.readouterr().err


def test_typed_yields_need_no_experiment_and_agree_with_python(tmp_path, capsys):
    typed = ["power", "--yields", "3 of 12", "75%"]
    assert main(typed) == 0
    expected = eps.power("3 of 12", "75%")
    assert expected.notes[1] in capsys.readouterr().out
    assert main([*typed, "--out", str(tmp_path), "--dpi", "50"]) == 0
    assert pd.read_csv(tmp_path / "needed.csv")["n"][0] == expected.tables["needed"]["n"][0]
    assert list(pd.read_csv(tmp_path / "power.csv"))[:4] == ["n", "power", "low", "high"]


def test_the_standard_study_gets_its_forecast_and_a_usable_n(tmp_path, capsys):
    study = eps.load(STUDY).change(population="adults", study_size=20, participants=400)
    study.save(file := tmp_path / "study.toml")
    results = study.run()
    assert main(["run", str(file), "--no-figures", "--out", str(tmp_path / "run")]) == 0
    table = pd.read_csv(tmp_path / "run" / "forecast.csv")
    pd.testing.assert_frame_equal(table, results.tables["forecast"], check_dtype=False)
    said = capsys.readouterr().out
    assert "In a study of 20, expect {} to {}".format(*table.loc[0, ["low", "high"]]) in said
    assert "not the EPS authors'" in results.notes[0] and results.notes[0] in said

    flags = ["--study-size", "8", "--no-figures", "--out", str(tmp_path / "run")]
    assert main(["run", str(file), *flags]) == 0
    assert "In a study of 8, expect" in capsys.readouterr().out

    assert main(["power", str(file)]) == 0
    answer = results.power()
    assert "\n\n".join(answer.notes[1:]) in capsys.readouterr().out
    as_predicted, cautious = answer.tables["needed"]["n"]
    assert as_predicted < cautious and as_predicted <= 30  # published studies ran 10 to 20
