"""The order in which a phase's trials are given."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from eps_core.conditioning.design.experiment import ConditioningExperiment
from eps_core.conditioning.design.notation import Trial


def is_random(experiment: ConditioningExperiment, group: int) -> bool:
    """Whether shuffling can change anything in this group."""
    return any(
        experiment.order_of(phase).startswith("random")
        and len({trial for count, trial in phase.cell.trials if count}) > 1
        for phase in experiment.groups[group].phases
    )


def arrange(counts: Sequence[int], order: str) -> NDArray[np.int16]:
    """For each trial, its place in the written list, before any shuffling."""
    places = np.arange(len(counts), dtype=np.int16)
    if not sum(counts):
        return places[:0]
    if order.endswith("miniblocks"):
        blocks = math.gcd(*counts)
        return np.tile(np.repeat(places, [count // blocks for count in counts]), blocks)
    written = np.repeat(places, counts)
    if order != "interleaved":
        return written
    # Division rounds correctly, so equal fractions tie exactly, and keep the written order.
    times = np.concatenate([(np.arange(count) + 0.5) / count for count in counts if count])
    return written[np.argsort(times, kind="stable")]


def sequences(
    experiment: ConditioningExperiment, group: int, phase: int, orders: int = 1
) -> NDArray[np.int16]:
    """[order, trial] → place in the phase's written list. Row 0 does not depend on `orders`."""
    given = experiment.groups[group].phases[phase]
    counts, order = [count for count, _ in given.cell.trials], experiment.order_of(given)
    rows = np.tile(arrange(counts, order), (orders, 1))
    if order.startswith("random") and rows.size:
        blocks = math.gcd(*counts) if order.endswith("miniblocks") else 1
        generator = np.random.default_rng([experiment.seed, group, phase])
        rows = generator.permuted(rows.reshape(orders * blocks, -1), axis=1).reshape(orders, -1)
    return rows


def trial_order(experiment: ConditioningExperiment, group: int, phase: int) -> list[Trial]:
    """A phase's trials one by one. Of random orders, this is the first."""
    written = experiment.groups[group].phases[phase].cell.trials
    return [written[place][1] for place in sequences(experiment, group, phase)[0].tolist()]
