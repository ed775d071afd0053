"""Fit every group at every point of its training, with early estimates on the way."""

import time
from collections.abc import Callable, Sequence
from contextlib import closing

from eps_core.conditioning.models.interface import Fitting
from eps_core.conditioning.models.latent import recent
from eps_core.conditioning.models.latent.fits import Fits
from eps_core.conditioning.models.latent.problem import Inference, Point, inferences
from eps_core.conditioning.training.group import Training

_SECONDS_BETWEEN_PARTIALS = 0.4


def fit(groups: Sequence[Training], threads: int, needs_compiling: Callable[[], bool]) -> Fitting:
    asked: list[tuple[Point, Inference]] = []
    for training in groups:
        asked += inferences(training)
        yield 0, "Sampling", None
    seed = groups[0].seed
    found = {one: known for _, one in asked if (known := recent.recall(one, seed))}

    def so_far(finished: bool) -> Fits:
        return Fits(groups, {point: found[one] for point, one in asked if one in found}, finished)

    # The ends of training come first: they are what the charts open on.
    by_urgency = sorted(asked, key=lambda pair: (not pair[0].ends_phase, -pair[0].phase))
    if wanted := [one for _, one in by_urgency if one not in found]:
        yield 0, "Sampling", so_far(False)
        from eps_core.conditioning.models.latent.sampling import sample  # loads numba

        message = "Compiling the sampler (first use only)" if needs_compiling() else "Sampling"
        due = time.monotonic() + _SECONDS_BETWEEN_PARTIALS / 2
        with closing(sample(wanted, seed, threads)) as steps:
            for fraction, posterior in steps:
                partial = None
                if posterior:
                    found[posterior.inference], message = posterior, "Sampling"
                    if posterior.finished:
                        recent.remember(posterior, seed)
                    if time.monotonic() >= due:
                        partial, due = so_far(False), time.monotonic() + _SECONDS_BETWEEN_PARTIALS
                yield fraction, message, partial
    yield 1, "Sampling", so_far(True)
