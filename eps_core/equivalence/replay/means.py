"""Means over a group's networks. The participants are simulated again for them."""

from collections.abc import Callable
from contextlib import closing
from itertools import permutations

import numpy as np

from eps_core.base.arrays import Array
from eps_core.base.jobs import Job, Progress, cores, in_order
from eps_core.base.problems import refuse_errors
from eps_core.equivalence.design.experiment import Experiment
from eps_core.equivalence.design.relations import teaches
from eps_core.equivalence.design.validation import check
from eps_core.equivalence.engine.chunks import Cohort
from eps_core.equivalence.engine.probes import probes_of_pair
from eps_core.equivalence.models.stepping import Learner
from eps_core.equivalence.replay.network import Network
from eps_core.equivalence.stimuli import Clips


def mean_network(
    experiment: Experiment, group: int = 0, phase: int = -1, enhanced: bool = False
) -> Job[Network]:
    """The mean at the end of a phase (from 0), over the participants who completed it.

    Weights are averaged over those who have the link; in p, a missing link counts as 0.
    `enhanced` is for a model that reworks its network before a test.
    """
    refuse_errors(check(experiment))
    cohort = Cohort.of(experiment, group)
    protocol, clips, display = cohort.protocol, cohort.protocol.clips, cohort.model.display
    phase %= len(protocol.phases)
    reworked = display.enhanced if enhanced else None

    def sums(participants: range) -> tuple[Array, int]:
        weights, count = cohort.networks(participants, phase)
        if reworked:
            learner = Learner(cohort.model.kernels, clips, cohort.settings)
            for own, who in zip(weights, participants, strict=True):
                learner.settings = cohort.settings_of(who)
                own[:] = display.enhance(learner, own)
            p = np.nan_to_num(weights)
        else:
            p = display.shares(weights, cohort.rows(participants))
        return np.stack([np.nan_to_num(weights), ~np.isnan(weights), p]).sum(axis=1), count

    totals, count = yield from _added(cohort, sums, 64 * len(clips) ** 2, "Averaging networks")
    linked = totals[1] > 0
    trained = np.zeros_like(linked)
    for taught in filter(teaches, protocol.phases[: phase + 1]):
        for trial in taught.trials:
            for sample, _ in trial.pairs(clips.classes):
                trained[
                    clips.number(trial.sample_set, sample), clips.members(trial.comparison_set)
                ] = True
    weights = np.where(linked, totals[0] / np.maximum(totals[1], 1), np.nan)
    p, kind = totals[2] / max(count, 1), reworked or display.weight_under(cohort.settings)
    return Network(clips, kind, weights, p, trained & linked, linked.any(axis=0), count)


def set_probabilities(experiment: Experiment, group: int = 0) -> Job[tuple[Clips, Array]]:
    """The final chance of a same-number match from each set to each other one, tested or not.

    It is the mean over those who mastered training, and NaN on the diagonal or if nobody did.
    """
    refuse_errors(check(experiment))
    cohort = Cohort.of(experiment, group)
    clips, foils, probes = cohort.protocol.clips, experiment.stimuli.comparisons - 1, []
    for sample in range(len(clips)):
        for letter in clips.sets:
            pool = list(clips.members(letter))
            if sample not in pool:
                answer = pool.pop(sample % clips.classes)
                probes += probes_of_pair(sample, answer, pool, foils, experiment.seed)
        yield Progress(0.0, "Relating sets")
    room = 100 * (len(probes) + len(cohort.protocol.probes.rows))
    sums, count = yield from _added(cohort, cohort.probed(probes), room, "Relating sets")
    sets = len(clips.sets)
    matrix = np.full((sets, sets), np.nan)
    if count and sets > 1:
        means = sums.reshape(sets, clips.classes, sets - 1, -1).mean(axis=(1, 3))
        matrix[tuple(zip(*permutations(range(sets), 2), strict=True))] = means.ravel() / count
    return clips, matrix


def _added(
    cohort: Cohort, work: Callable[[range], tuple[Array, int]], bytes_each: int, doing: str
) -> Job[tuple[Array, int]]:
    """The sums of what `work` gives for each chunk of participants."""
    chunks, totals, count, done = cohort.chunks(bytes_each=bytes_each), np.zeros(()), 0, 0
    with closing(in_order(work, chunks, cores(), cohort.abort)) as parts:
        for part in parts:
            if part is not None:
                totals, count, done = totals + part[0], count + part[1], done + 1
            yield Progress(done / len(chunks), doing)
    return totals, count
