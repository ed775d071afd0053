import math
import threading
from dataclasses import replace

import pytest
from scipy import stats
from scipy.optimize import brentq

from eps_core.analysis.fitting.yields import fit_yields, read_yields
from eps_core.base.jobs import finish
from eps_core.base.parameter import LogNormal, Range
from eps_core.base.problems import InputError
from eps_core.equivalence.design.experiment import Group
from eps_core.equivalence.results.simulation import simulate
from eps_core.files.experiment.populations import who_takes_part

ERROR = math.sqrt(0.25 / 1000)  # the largest standard error of a simulated yield
GROUPS = (Group("Abstract"), Group("Pictures", meaningful=("B",)))


def yields_at(experiment, strain=None):
    if strain is not None:
        experiment = experiment.with_setting("strain", LogNormal(strain, 15))
    return [group.formed.share for group in finish(simulate(experiment)).groups]


def codes(fitted):
    return {note.code for note in fitted.notes}


def test_one_yield_is_matched_and_its_interval_is_the_binomial_one(study):
    fitted = finish(fit_yields(study, {0: (9, 12)}))
    [row] = fitted.estimates.itertuples()
    assert fitted.fitted.settings()["strain"] == LogNormal(
        pytest.approx(row.estimate, rel=1e-3), 15
    )
    assert yields_at(fitted.fitted) == fitted.yields["fitted"].tolist()
    assert yields_at(study) == fitted.yields["before"].tolist()
    assert fitted.yields["fitted"][0] == pytest.approx(0.75, abs=ERROR)

    def excess(share):
        drop = stats.binom.logpmf(9, 12, 0.75) - stats.binom.logpmf(9, 12, share)
        return 2 * drop - stats.chi2.ppf(0.95, 1)

    ends = [brentq(excess, 0.75, 0.999), brentq(excess, 0.001, 0.75)]
    assert yields_at(study, row.low) + yields_at(study, row.high) == pytest.approx(ends, abs=ERROR)
    assert not fitted.notes


def test_groups_share_one_centre_and_a_blank_one_follows(study):
    experiment = replace(study, groups=(*GROUPS, Group("Blank")))
    true = yields_at(replace(experiment, participants=100, seed=2), 0.8)
    fitted = finish(fit_yields(experiment, {at: (round(100 * true[at]), 100) for at in (0, 1)}))
    [row] = fitted.estimates.itertuples()
    error = math.log(row.high / row.low) / (2 * 1.96)
    assert abs(math.log(row.estimate / 0.8)) < 3 * error < math.log(0.8 / 0.1)
    assert fitted.fitted.groups == experiment.groups
    assert fitted.fitted.settings(2)["strain"].median == pytest.approx(row.estimate, rel=1e-3)


def test_groups_of_different_people_are_fitted_apart(study):
    others = Group("Children", {"strain": LogNormal(1, 4)})
    fitted = finish(fit_yields(replace(study, groups=(Group(), others)), {0: (2, 10), 1: (6, 10)}))
    assert fitted.yields["fitted"].tolist() == pytest.approx([0.2, 0.6], abs=2 * ERROR)
    assert [fitted.fitted.settings(at)["strain"].spread for at in (0, 1)] == [15, 4]


def test_the_setting_in_which_people_differ_most_is_the_one_that_moves(study):
    experiment = study.with_setting("strain", 0).with_setting("theta", Range(0.5, 0.9))
    fitted = finish(fit_yields(experiment.with_setting("beta", LogNormal(0.6, 1.2)), {0: (2, 10)}))
    low, high = fitted.fitted.settings()["theta"]
    assert list(fitted.parameters) == ["theta"] and high - low == pytest.approx(0.4)


def test_people_who_are_all_alike_give_way_to_typical_adults(study):
    fitted = finish(fit_yields(replace(study, model={}), {0: (3, 12)}, simulated=200))
    assert "Typical adults" in fitted.notes[0].message
    assert who_takes_part(fitted.fitted).kind == "adjusted"


@pytest.mark.parametrize(("formed", "word"), [(0, "at least"), (10, "at most")])
def test_none_or_all_only_sets_a_limit(study, formed, word):
    fitted = finish(fit_yields(study, {0: (formed, 10)}))
    [note], [row] = fitted.notes, fitted.estimates.itertuples()
    assert "only sets a limit" in note.message and word in note.message
    [limit] = yields_at(study, row.high if formed else row.low)
    for share, chance in ((fitted.yields["fitted"][0], 0.5), (limit, 0.05)):
        assert (share if formed else 1 - share) == pytest.approx(chance**0.1, abs=ERROR)


def test_what_the_model_cannot_give_is_said(study):
    guessers = study.with_setting("theta", 0.2)
    assert "out-of-reach" in codes(finish(fit_yields(guessers, {0: (9, 12)}, simulated=200)))
    typed = {0: (18, 20), 1: (4, 20)}
    assert "misfit" in codes(
        finish(fit_yields(replace(study, groups=GROUPS), typed, simulated=200))
    )


def test_what_cannot_be_fitted_is_refused(study):
    untested = replace(study, phases=study.phases[:-1])
    for experiment, typed, free, cause in (
        (study, {}, None, "at least one group"),
        (study, {0: (3, 12)}, "strain,beta", "1 yield cannot pin down 2"),
        (study, {0: (3, 12)}, "k3", "no effect"),
        (untested, {0: (3, 12)}, None, "no test with a criterion"),
    ):
        with pytest.raises(InputError, match=cause):
            finish(fit_yields(experiment, typed, free))


def test_yields_go_to_groups_by_name_or_in_order(study):
    both = replace(study, groups=GROUPS)
    for texts in ([(None, " "), (None, "8/10")], [("Pictures", "8 of 10")]):
        assert read_yields(both, texts) == {1: (8, 10)}
    for texts, cause in (
        ([(None, "1/2")] * 3, "more yields"),
        ([("Picture", "1/2")], "Did you mean"),
        ([(None, "1/2"), ("Abstract", "1/2")], "two yields"),
    ):
        with pytest.raises(InputError, match=cause):
            read_yields(both, texts)


def test_closing_the_job_stops_its_threads(study):
    job = fit_yields(study, {0: (3, 12)}, simulated=20_000)
    assert next(job).fraction < 1
    job.close()
    assert not [thread for thread in threading.enumerate() if "eps-chunk" in thread.name]


def test_another_model_is_neither_replaced_nor_overwritten(study):
    hebbian = replace(study, model={"name": "hebbian"})
    fitted = finish(fit_yields(hebbian, {0: (3, 12)}, simulated=50))
    assert fitted.fitted.model_of(0).key == "hebbian" and "start" not in codes(fitted)
    rivals = replace(study, groups=(Group("EPS"), Group("Rival", {"name": "hebbian"})))
    loaded = finish(fit_yields(study, {0: (3, 12)}, simulated=50)).loaded_into(rivals)
    assert loaded.settings(1) == rivals.settings(1) and loaded.settings(0) != rivals.settings(0)
