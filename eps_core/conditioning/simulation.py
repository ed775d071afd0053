"""Run a conditioning experiment under each of its models."""

import time
from contextlib import closing
from dataclasses import replace

from eps_core.base.jobs import Job, Progress, cores, part
from eps_core.base.problems import refuse_errors
from eps_core.conditioning.design.experiment import ConditioningExperiment
from eps_core.conditioning.design.validation import check
from eps_core.conditioning.learning import Learning, learn
from eps_core.conditioning.models.latent import recent
from eps_core.conditioning.models.latent.problem import Inference, Point, inferences
from eps_core.conditioning.parameters import LATENT
from eps_core.conditioning.results import ConditioningResults

_SECONDS_BETWEEN_PARTIALS = 0.4


def needs_compiling(experiment: ConditioningExperiment) -> bool:
    if LATENT not in experiment.models:
        return False
    from eps_core.base import compiled
    from eps_core.conditioning.models.latent.kernels.sampler import advance

    return compiled.needs_compiling(advance)


def simulate(
    experiment: ConditioningExperiment, jobs: int | None = None
) -> Job[ConditioningResults]:
    """The error-driven models come first. Then `Progress.partial` holds the results so far."""
    refuse_errors(check(experiment))
    groups = range(len(experiment.groups))
    rivals = [(model, group) for model in experiment.models if model != LATENT for group in groups]
    share = 0.0 if not rivals else 0.05 if LATENT in experiment.models else 1.0
    learning: dict[tuple[str, int], Learning] = {}
    for index, (model, group) in enumerate(rivals):
        start, end = (share * step / len(rivals) for step in (index, index + 1))
        yield Progress(start, "Training")
        learning[model, group] = yield from part(learn(experiment, group, model), start, end)
    results = ConditioningResults(experiment, learning)
    if LATENT not in experiment.models:
        return results
    return (yield from _with_posteriors(results, jobs or cores(), share))


def _with_posteriors(
    results: ConditioningResults, threads: int, start: float
) -> Job[ConditioningResults]:
    experiment = results.experiment
    asked: list[tuple[Point, Inference]] = []
    for group in range(len(experiment.groups)):
        asked += inferences(experiment, group)
        yield Progress(start, "Sampling")
    found = {one: known for _, one in asked if (known := recent.recall(one, experiment.seed))}

    def so_far(finished: bool) -> ConditioningResults:
        posteriors = {point: found[one] for point, one in asked if one in found}
        return replace(results, posteriors=posteriors, finished=finished)

    # The ends of training come first: they are what the charts open on.
    by_urgency = sorted(asked, key=lambda pair: (not pair[0].ends_phase, -pair[0].phase))
    if not (wanted := [one for _, one in by_urgency if one not in found]):
        return so_far(True)
    yield Progress(start, "Sampling", so_far(False))
    from eps_core.conditioning.models.latent.sampling import sample

    message = (
        "Compiling the sampler (first use only)" if needs_compiling(experiment) else "Sampling"
    )
    due = time.monotonic() + _SECONDS_BETWEEN_PARTIALS / 2
    with closing(sample(wanted, experiment.seed, threads)) as steps:
        for fraction, posterior in steps:
            partial = None
            if posterior:
                found[posterior.inference], message = posterior, "Sampling"
                if posterior.finished:
                    recent.remember(posterior, experiment.seed)
                if time.monotonic() >= due:
                    partial, due = so_far(False), time.monotonic() + _SECONDS_BETWEEN_PARTIALS
            yield Progress(start + (1 - start) * fraction, message, partial)
    return so_far(True)
