"""Running the published groups' experiments under each model."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from eps_core.analysis.scorecard.card import Entry, Scorecard, overall_mean
from eps_core.analysis.scorecard.effects import effects
from eps_core.base.jobs import Job, Progress, part
from eps_core.base.parameter import Settings
from eps_core.equivalence.design.experiment import Experiment
from eps_core.equivalence.models.table import CHOICE, MODELS
from eps_core.equivalence.results.simulation import needs_compiling, simulate
from eps_core.files.experiment.document import equivalence_only
from eps_core.files.experiment.examples import load_example
from eps_core.files.experiment.populations import DEFAULT, population
from eps_core.human.studies import PublishedGroup, experiment_of, published_groups

PARTICIPANTS = 1000  # for each design, so that a yield's standard error is at most 1.6 points
_CALIBRATED_SHARE = 0.6  # of the work, roughly


class Contender(NamedTuple):
    name: str
    settings: Settings
    left_out: Mapping[str, Settings] | None = None  # by study, if it was fitted to them


def contenders() -> list[Contender]:
    adults, figure = population(DEFAULT), equivalence_only(load_example("fig2c"))
    return [
        Contender(adults.title, adults.settings, adults.left_out or None),
        Contender(f"{figure.model_of(None).name}, Figure 2c", figure.model),
        *(Contender(f"{model.name}, defaults", {CHOICE.key: key}) for key, model in MODELS.items()),
    ]


def score(jobs: int | None = None) -> Job[Scorecard]:
    """Its progress carries the scorecard of the models that are done."""
    every, mean = contenders(), overall_mean()
    entries: list[Entry] = []
    start = 0.0
    for one in every:
        share = (1 - _CALIBRATED_SHARE) / (len(every) - 1) if entries else _CALIBRATED_SHARE
        middle, end = start + 0.7 * share, start + share
        entries.append((yield from part(_entry(one, jobs), start, middle)))
        yield Progress(middle, f"Scoring {one.name}", Scorecard((*entries, mean)))
        found = yield from part(effects(one.settings, jobs), middle, end)
        found = [effect._replace(tuned=one.left_out is not None) for effect in found]
        entries[-1], start = entries[-1]._replace(effects=tuple(found)), end
        yield Progress(end, f"Scoring {one.name}", Scorecard((*entries, mean)))
    return Scorecard((*entries, mean))


def _entry(one: Contender, jobs: int | None) -> Job[Entry]:
    groups = published_groups()
    wanted = [(group, one.settings) for group in groups]
    wanted += [(g, one.settings if one.left_out is None else one.left_out[g.study]) for g in groups]
    experiments = [_experiment(group, settings) for group, settings in wanted]
    # Experiments hold dictionaries, so equal ones are found by their text.
    distinct = {repr(experiment): experiment for experiment in experiments}
    shares = {}
    for done, (key, experiment) in enumerate(distinct.items()):
        verb = "Compiling (first use only):" if needs_compiling(experiment) else "Scoring"
        start, end = done / len(distinct), (done + 1) / len(distinct)
        yield Progress(start, f"{verb} {one.name}")
        results = yield from part(simulate(experiment, jobs), start, end)
        formed = results.groups[0].formed
        assert formed is not None, "A standard design ends in a test with a criterion."
        shares[key] = formed.share
    found = tuple(shares[repr(experiment)] for experiment in experiments)
    return Entry(one.name, found[: len(groups)], found[len(groups) :], one.left_out is not None)


def _experiment(group: PublishedGroup, settings: Settings) -> Experiment:
    made = replace(experiment_of(group), model=settings, participants=PARTICIPANTS)
    if made.model_of(None).uses_meaning(made.settings()):
        return made
    return replace(made, stimuli=replace(made.stimuli, meaningful=()))  # so fewer designs differ
