"""Who is worth watching."""

import numpy as np

from eps_core.base.arrays import Array
from eps_core.equivalence.engine.group_results import GroupResults

PICKS = ("typical", "best", "worst")


def notable_participants(group: GroupResults) -> dict[str, int]:
    """The number (from 1) of the typical, the best and the worst participant.

    They are ranked by getting through training, then by test accuracy (the mean over the types
    of relation), then by needing few training trials. The typical one shares the majority's
    fate in training, and is nearest to its median accuracy and trials.
    """
    people = group.people
    trials = people["training_trials"].astype(float)
    mastered = people["failed_phase"] < 0
    reached = np.where(mastered, np.inf, people["failed_phase"])
    shares = np.array([*group.shares.values()]).reshape(-1, len(people))
    accuracy = np.nansum(shares, axis=0) / np.maximum(np.isfinite(shares).sum(axis=0), 1)
    ranked = np.lexsort((trials, -accuracy, -reached))
    usual = np.flatnonzero(mastered == (mastered.mean() >= 0.5))
    typical = usual[np.argmin(_oddness(accuracy[usual]) + _oddness(trials[usual]))]
    return {"typical": int(typical) + 1, "best": int(ranked[0]) + 1, "worst": int(ranked[-1]) + 1}


def _oddness(values: Array) -> Array:
    return np.asarray(((values - np.median(values)) / (values.std() or 1.0)) ** 2)
