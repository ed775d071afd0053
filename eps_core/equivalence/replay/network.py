"""A memory network at one moment, for one participant or as the mean of a group."""

from contextlib import closing
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from eps_core.base.jobs import Job, Progress, cores, in_order
from eps_core.base.problems import InputError, refuse_errors
from eps_core.equivalence.design.experiment import Experiment
from eps_core.equivalence.design.relations import teaches
from eps_core.equivalence.design.validation import check
from eps_core.equivalence.engine.buffers import new_memory, new_work
from eps_core.equivalence.engine.chunks import Cohort
from eps_core.equivalence.engine.kernels import layout
from eps_core.equivalence.engine.kernels.layout import Array, Trials
from eps_core.equivalence.engine.kernels.step import follow
from eps_core.equivalence.engine.probes import as_trials, probes_of_pair
from eps_core.equivalence.engine.rows import model_rows
from eps_core.equivalence.stimuli import Clips


@dataclass(frozen=True, eq=False)
class Network:
    """Matrices run from source clip to target clip, in the order of `clips.names`."""

    clips: Clips
    h: Array  # NaN where there is no link
    p: Array  # by the policy, over all of a clip's links; 0 where there is no link
    trained: Array  # bool: taught in this direction. The other links are symmetry links.
    met: Array  # bool, for each clip
    participants: int = 1


def transition_matrix(h: Array, models: Array) -> Array:
    """Equations 1 and 3 for whole networks: h is (participants, clips, clips)."""
    linked = ~np.isnan(h)
    weights = np.where(linked, h, 0.0)
    if models["softmax"][0]:
        top = np.where(linked, h, weights.min()).max(axis=-1, keepdims=True)
        weights = linked * np.exp(models["beta"][:, None, None] * np.minimum(weights - top, 0))
    return np.asarray(weights / np.maximum(weights.sum(axis=-1, keepdims=True), 1e-300))


def enhanced_matrix(clips: Clips, h: Array, models: Array) -> Array:
    """Enhanced EPS's W for whole networks: h is (participants, clips, clips)."""
    if not models["enhanced"].all():
        raise InputError("Only Enhanced EPS enhances its network.")
    memory, work, probe = new_memory(clips), new_work(clips), as_trials([(0, 0)])
    w = np.empty_like(h)
    for who, own in enumerate(h):
        memory.linked[:], memory.gain[:] = ~np.isnan(own), np.nan_to_num(own)
        memory.state["scale"], memory.state["indexed"], memory.state["spread"] = 1, False, False
        follow(memory, work, models[who : who + 1], probe, False)
        w[who] = work.matrices[layout.SPREAD]
    return w


def mean_network(
    experiment: Experiment, group: int = 0, phase: int = -1, enhanced: bool = False
) -> Job[Network]:
    """The mean at the end of a phase (from 0), over the participants who completed it.

    h is averaged over those who have the link; in p, a missing link counts as 0. With
    `enhanced`, both are Enhanced EPS's W.
    """
    refuse_errors(check(experiment))
    cohort = Cohort.of(experiment, group)
    protocol, clips = cohort.protocol, cohort.protocol.clips
    phase %= len(protocol.phases)
    completed = protocol.visit_column(phase, 0) + layout.BLOCKS

    def sums(participants: range) -> tuple[Array, int]:
        tally = cohort.run(participants, photo_phase=phase)
        h = tally.networks
        settings = {**experiment.settings(group), **cohort.drawn(participants)}
        models = model_rows(settings, len(participants))
        p = enhanced_matrix(clips, h, models) if enhanced else transition_matrix(h, models)
        if enhanced:
            h = np.where(p > 0, p, np.nan)
        totals = np.stack([np.nansum(h, axis=0), (~np.isnan(h)).sum(axis=0), p.sum(axis=0)])
        return totals, int((~np.isnan(tally.measures[:, completed])).sum())

    totals, count = np.zeros((3, len(clips), len(clips))), 0
    chunks, done = cohort.chunks(bytes_each=32 * len(clips) ** 2), 0
    with closing(in_order(sums, chunks, cores(), cohort.abort)) as parts:
        for part in parts:
            if part is not None:
                totals, count, done = totals + part[0], count + part[1], done + 1
            yield Progress(done / len(chunks), "Averaging networks")
    linked = totals[1] > 0
    trained = np.zeros_like(linked)
    for taught in filter(teaches, protocol.phases[: phase + 1]):
        for trial in taught.trials:
            for sample, _ in trial.pairs(clips.classes):
                trained[
                    clips.number(trial.sample_set, sample), clips.members(trial.comparison_set)
                ] = True
    h = np.where(linked, totals[0] / np.maximum(totals[1], 1), np.nan)
    return Network(clips, h, totals[2] / max(count, 1), trained & linked, linked.any(axis=0), count)


def set_probabilities(experiment: Experiment, group: int = 0) -> Job[tuple[Clips, Array]]:
    """The final chance of a same-number match from each set to each other one, tested or not.

    It is the mean over those who mastered training, and NaN on the diagonal or if nobody did.
    """
    refuse_errors(check(experiment))
    cohort = Cohort.of(experiment, group)
    clips, own = cohort.protocol.clips, cohort.protocol.probes
    probes = [
        (int(row["sample"]), *shown[: row["width"]].tolist())
        for row, shown in zip(own.rows, own.shown, strict=True)
    ]
    foils = experiment.stimuli.comparisons - 1
    for sample in range(len(clips)):
        for letter in clips.sets:
            pool = list(clips.members(letter))
            if sample not in pool:
                answer = pool.pop(sample % clips.classes)
                probes += probes_of_pair(sample, answer, pool, foils, experiment.seed)
        yield Progress(0.0, "Relating sets")
    trials: Trials = as_trials(probes)

    sums, count = np.zeros(len(probes)), 0
    chunks, done = cohort.chunks(bytes_each=100 * len(probes)), 0
    with closing(
        in_order(lambda who: cohort.run(who, more_probes=trials), chunks, cores(), cohort.abort)
    ) as tallies:
        for tally in tallies:
            if tally is not None:
                sums, done = sums + tally.probe_sums, done + 1
                count += int((tally.people["failed_phase"] < 0).sum())
            yield Progress(done / len(chunks), "Relating sets")
    sets = len(clips.sets)
    matrix = np.full((sets, sets), np.nan)
    if count and sets > 1:
        means = sums[len(own.rows) :].reshape(sets, clips.classes, sets - 1, -1).mean(axis=(1, 3))
        matrix[tuple(zip(*permutations(range(sets), 2), strict=True))] = means.ravel() / count
    return clips, matrix
