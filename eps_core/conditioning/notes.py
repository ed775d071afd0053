"""What must be said beside conditioning results."""

from collections.abc import Iterator, Mapping

import numpy as np

from eps_core.base.problems import Problem
from eps_core.conditioning.design.experiment import ConditioningExperiment
from eps_core.conditioning.design.order import is_random
from eps_core.conditioning.learning import Learning
from eps_core.conditioning.models.latent.posterior import DISAGREEMENT, Posterior
from eps_core.conditioning.models.latent.problem import Point
from eps_core.conditioning.parameters import LATENT, MODELS, MOST_LATENTS


def notes_on(
    experiment: ConditioningExperiment,
    learning: Mapping[tuple[str, int], Learning],
    posteriors: Mapping[Point, Posterior],
    finished: bool,
) -> Iterator[Problem]:
    if not finished:
        message = "Sampling has not finished, so the latent-variable values are early estimates."
        yield Problem("unfinished", message, severity="note")
    yield from _disagreements(experiment, {p: f for p, f in posteriors.items() if f.finished})
    yield from _caps(experiment, posteriors)
    if not all(found.inference.wide for found in posteriors.values()):
        message = (
            "The narrow search can miss most of the posterior even when runs agree, as in XOR."
        )
        yield Problem("narrow-search", message, severity="warning")
    yield from _error_driven(experiment, learning)
    for index in {point.group for point in posteriors}:
        if is_random(experiment, index) and experiment.settings(index)[f"{LATENT}.drift"]:
            message = "With drift, the latent-variable model gets one random order, not an average."
            yield Problem("one-order", message, severity="note")
            break


def _place(experiment: ConditioningExperiment, point: Point, others: int) -> str:
    moment = f"phase {point.phase + 1}" if point.ends_phase else f"trial {point.trial}"
    more = f", and at {others} other {'point' if others == 1 else 'points'}" if others else ""
    return f"{experiment.groups[point.group].name}, after {moment}{more}"


def _disagreements(
    experiment: ConditioningExperiment, posteriors: Mapping[Point, Posterior]
) -> Iterator[Problem]:
    apart = [point for point, found in posteriors.items() if found.spread.max() > DISAGREEMENT]
    if not apart:
        return
    point = max(apart, key=lambda point: posteriors[point].spread.max())
    worst = posteriors[point]
    probe = int(worst.spread.argmax())
    runs, label = worst.by_run[:, probe], list(experiment.all_probes())[probe]
    thorough = worst.inference.effort == "thorough"
    yield Problem(
        "runs-disagree",
        f"Runs disagree ({_place(experiment, point, len(apart) - 1)}): {label} "
        f"ranges from {runs.min():.2f} to {runs.max():.2f}. "
        + ("Use more runs." if thorough else "Set Sampling (effort) to thorough."),
        severity="warning",
    )


def _caps(
    experiment: ConditioningExperiment, posteriors: Mapping[Point, Posterior]
) -> Iterator[Problem]:
    capped = [point for point, found in posteriors.items() if found.reaches_cap]
    if not capped:
        return
    point = max(capped, key=lambda point: posteriors[point].sizes[-1])
    sizes = posteriors[point].sizes
    fix = " Raise Most causes (max_latents)." if len(sizes) <= MOST_LATENTS else ""
    yield Problem(
        "latent-cap",
        f"The number of latent causes reaches its cap of {len(sizes) - 1} in {sizes[-1]:.0%} of "
        f"samples ({_place(experiment, point, len(capped) - 1)}), so the cap may shape these "
        f"values.{fix}",
        severity="warning",
    )


def _error_driven(
    experiment: ConditioningExperiment, learning: Mapping[tuple[str, int], Learning]
) -> Iterator[Problem]:
    for model in experiment.models:
        groups = [g for (name, g), one in learning.items() if name == model and one.unstable]
        if groups:
            yield Problem(
                "unstable",
                f"{MODELS[model]} overshoots in {experiment.groups[groups[0]].name}: β times the "
                "summed salience of a compound is above 2, so its errors can grow. Lower α or β.",
                severity="warning",
            )
    outcomes, cues = experiment.outcomes(), experiment.cues()
    for label, probe in experiment.all_probes().items():
        if learning and probe.target in cues and probe.target not in outcomes:
            message = (
                f"The error-driven models predict only outcomes, so they give 0 for {label}: "
                f"{probe.target} never follows > in a trial."
            )
            yield Problem("cue-as-target", message, severity="note")
            break
    if any(np.diff(one.trials).max(initial=0) > 1 for one in learning.values()):
        message = "The curves of long groups keep evenly spaced trials. Every trial was run."
        yield Problem("thinned-curve", message, severity="note")
