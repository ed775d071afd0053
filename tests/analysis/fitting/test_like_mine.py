import math
from dataclasses import replace

import pytest

from eps_core.analysis.fitting.fit import FitOptions, fit
from eps_core.analysis.fitting.like_mine import fitted_yields, people_like_mine
from eps_core.analysis.fitting.space import recentred, usual_free
from eps_core.base.jobs import finish
from eps_core.base.parameter import LogNormal, PerPerson, Range, number
from eps_core.base.problems import InputError
from eps_core.equivalence.design.experiment import Group
from eps_core.equivalence.results.simulation import simulate
from eps_core.files.experiment.examples import load_example

QUICK = FitOptions(intervals=False, simulated=100)
POOLED = replace(QUICK, pooled=True)


def yield_of(experiment, group=0):
    return finish(simulate(experiment)).groups[group].formed.share


@pytest.mark.parametrize("summary", [False, True], ids=["logs", "summaries"])
@pytest.mark.parametrize("start", ["a population", "the paper's settings"])
def test_people_like_mine_give_about_my_yield(study, read, start, summary):
    """Each person's result is one draw with their own chance, which gives the standard error."""
    data = read(replace(study, participants=18), summary)
    experiment = study if start == "a population" else replace(study, model={})
    fitted = finish(fit(experiment, data, None, QUICK))
    [row] = finish(fitted_yields(fitted, data, experiment)).table.itertuples()
    assert 0 < row.formed < row.n == 18
    assert yield_of(people_like_mine(fitted, experiment)) == row.fitted
    alone = [fitted.loaded_into(replace(experiment, participants=200), at) for at in range(18)]
    chances = [yield_of(each) for each in alone]
    error = math.sqrt(sum(p * (1 - p) for p in chances) / 18**2 + 0.25 / 1000)
    assert abs(row.fitted - row.formed / 18) <= 3 * error
    assert 3 * error < row.formed / 18  # or a yield of 0 would pass
    assert min(chances) < 0.05 and max(chances) > 0.95


def test_settings_stay_together_and_the_rest_are_as_the_fit_had_them(study, read):
    data = read(replace(study, participants=4))
    varied = study.with_setting("gamma", Range(0, 0.004))
    fitted = finish(fit(varied, data, "strain,beta", QUICK))
    [note] = [note.message for note in fitted.notes if note.code == "centre"]
    assert "γ Forgetting" in note and "median" in note
    mine = people_like_mine(fitted, varied)
    for key, rows in fitted.estimates().groupby("parameter"):
        assert mine.settings()[key].values == pytest.approx(rows["estimate"].tolist(), rel=1e-3)
    assert mine.settings()["gamma"] == 0.002
    assert fitted.suits(mine) and not fitted.suits(mine.with_setting("gamma", 0.1))


def test_groups_take_their_own_people_and_those_without_take_their_like(study, read):
    groups = (Group("Abstract"), Group("Pictures", meaningful=("B",)))
    data = read(replace(study, participants=3, groups=groups))
    more = (Group("New"), Group("Forgetful", {"gamma": 0.1}))
    experiment = replace(study, groups=groups + more)
    fitted = finish(fit(experiment, data, "beta", QUICK))
    mine = people_like_mine(fitted, experiment)
    first, second, new = (mine.settings(at)["beta"].values for at in range(3))
    assert len(first) == 3 and new == first + second
    assert mine.settings(3) == experiment.settings(3)
    assert people_like_mine(fitted, study).settings()["beta"] == PerPerson(new)
    table = finish(fitted_yields(fitted, data, experiment)).table
    assert table["fitted"].tolist() == [yield_of(mine, 0), yield_of(mine, 1)]


def test_a_pooled_fit_points_to_fitting_each_person_and_flattens_nothing(study, read):
    data = read(replace(study, participants=6))
    fitted = finish(fit(study, data, "strain", POOLED))
    with pytest.raises(InputError, match="fit each person"):
        people_like_mine(fitted, study)
    strain = fitted.loaded_into(study).settings()["strain"]
    assert strain == LogNormal(pytest.approx(fitted.estimates()["estimate"][0], rel=1e-3), 15)
    assert "pooled" in {note.code for note in finish(fitted_yields(fitted, data, study)).notes}


def test_pooled_summaries_find_the_centre_of_a_population(study, read):
    data = read(replace(study, participants=60, seed=2), summary=True)
    start = study.with_setting("strain", LogNormal(3, 15))
    fitted = finish(fit(start, data, "strain", FitOptions(pooled=True)))
    strain = fitted.loaded_into(start).settings()["strain"]
    error = 1.25 * math.log(15) / math.sqrt(60)  # of the log of a sample's median
    assert strain.spread == 15 and abs(math.log(strain.median / 0.1)) < 3 * error


@pytest.mark.parametrize("options", [QUICK, POOLED])
def test_a_distribution_that_is_not_free_is_simulated_whole(study, read, options):
    """At the median alone hardly anybody derives CA, and the population's mean is far higher."""
    hard = study.with_setting("strain", LogNormal(0.3, 100))
    data = read("id,relation,correct,trials\n1,BA,30,30\n1,CA,18,30\n")
    whole, centre = (
        finish(fit(each, data, "beta", options)).predictions().set_index("label")["predicted"]["CA"]
        for each in (hard, hard.with_setting("strain", 0.3))
    )
    assert whole - centre > 3 * 0.3 / math.sqrt(options.simulated)


def test_a_range_moves_whole_and_stays_legal(study):
    theta, gamma = study.parameter("theta"), study.parameter("gamma")
    assert recentred(theta, Range(0.2, 0.6), 0.7) == Range(0.5, 0.9)
    assert recentred(theta, Range(0.2, 0.6), 0.9) == Range(0.8, 1)
    assert recentred(gamma, Range(0.01, 0.03), 0.002) == Range(0.001, 0.003)


def test_what_is_usually_free_follows_from_the_settings(study):
    assert usual_free(replace(study, model={}).settings()) == ["gamma", "k1", "k2", "theta"]
    assert usual_free(study.settings()) == ["strain", "beta"]
    assert usual_free(study.with_setting("theta", Range(0, 1)).settings())[0] == "theta"


def test_the_additions_are_found_from_zero(study, read):
    """Going backwards has no effect until Strain has, and learning in tests acts in steps."""
    test = replace(study.phases[-1], blocks=4)
    study = replace(study, phases=(*study.phases[:-1], test), participants=8)
    true = {"strain": 0.3, "backward": 3, "rehearsal": 0.25}
    data = read(replace(study, model={**study.model, **{f"eps.{k}": v for k, v in true.items()}}))
    start = study.with_setting("strain", 0).with_setting("backward", 0)
    fitted = finish(fit(start, data, true, POOLED))
    at_truth = start
    for key, value in true.items():
        at_truth = at_truth.with_setting(key, value)
    truth = finish(fit(at_truth, data, "k3", POOLED))  # which has no effect, so nothing moves
    assert fitted.quality()["log_likelihood"][0] >= truth.quality()["log_likelihood"][0]
    assert all(number(fitted.settings_of(0)[key]) > 0 for key in true)


def test_a_yield_of_another_design_or_criterion_says_so(study, read):
    data = replace(read(replace(study, participants=2)), criterion=0.5)
    fitted = finish(fit(study, data, "strain", QUICK))
    codes = [
        {note.code for note in finish(fitted_yields(fitted, data, each)).notes}
        for each in (study, load_example("fig2a"))
    ]
    assert codes[0] == {"criterion"} and "other-design" in codes[1]


def test_people_whose_condition_is_not_known_make_no_population(study, read):
    groups = (Group("ABS"), Group("PIC", meaningful=("B",)))
    data = read(replace(study, participants=2, groups=groups))
    renamed = replace(study, groups=(groups[0], replace(groups[1], name="Pictures")))
    fitted = finish(fit(renamed, data, "strain", QUICK))
    with pytest.raises(InputError, match="which condition PIC took"):
        people_like_mine(fitted, renamed)
    assert "no-people" in {note.code for note in finish(fitted_yields(fitted, data, renamed)).notes}
