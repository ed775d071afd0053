"""Enhanced EPS on each kind of step. It trains as EPS does under softmax with punished errors."""

from typing import NamedTuple

import numpy as np

from eps_core.base.arrays import Array, Record
from eps_core.base.compiled import as_int, short_loops
from eps_core.equivalence.models.enhanced import MODEL
from eps_core.equivalence.models.enhanced.enhancement import SHARES, enhance
from eps_core.equivalence.models.eps import links as clip_network
from eps_core.equivalence.models.eps.arithmetic import exponentiate
from eps_core.equivalence.models.eps.links import (
    Links,
    copy_weights,
    forget,
    read_links,
    relate,
    wait,
)
from eps_core.equivalence.models.stepping import Kernels, rescale
from eps_core.equivalence.models.trials import FEEDBACK, SILENT, Trials
from eps_core.equivalence.stimuli import Clips

REST = 0.0  # the weight that links fade to


class Memory(NamedTuple):
    links: Links
    matrices: Array  # (4, clips, clips)


def new_memory(clips: Clips, stop: Array) -> Memory:
    return Memory(clip_network.new_links(clips, REST), np.empty((4, len(clips), len(clips))))


def reset(memory: Memory, model: Record) -> None:
    clip_network.clear(memory.links)


def weigh(memory: Memory, model: Record, trials: Trials, t: int) -> float:
    read_links(memory.links, memory.links.state[0].scale, trials, t, True)
    return exponentiate(trials.chances, t, as_int(trials.rows[t].width), model.beta)


def predict(memory: Memory, model: Record, trials: Trials, t: int, end: int) -> int:
    short_loops()
    links, state, trial = memory.links, memory.links.state[0], trials.rows[t]
    width = as_int(trial.width)
    if trial.kind == SILENT:
        read_links(links, state.scale, trials, t, False)
    else:
        if not state.indexed:
            clip_network.index_links(links, False)
        if not state.spread:
            enhance(links, memory.matrices, model)
        for place in range(width):
            trials.chances[t, place] = memory.matrices[SHARES, trial.sample, trials.shown[t, place]]
    beta = model.beta if trial.kind == SILENT else model.beta_test
    rescale(trials.chances, t, width, 1.0 / exponentiate(trials.chances, t, width, beta), 0.0)
    return t + 1


def learn(memory: Memory, model: Record, trials: Trials, t: int) -> None:
    """Without feedback nothing is learned, and nothing is forgotten."""
    gain, state, trial = memory.links.gain, memory.links.state[0], trials.rows[t]
    if trial.kind == FEEDBACK:
        forget(gain, state, 1.0 - model.gamma)
        chosen, reward = (
            trials.shown[t, trial.choice],
            (-1.0 if trial.choice else 1.0) / state.scale,
        )
        gain[trial.sample, chosen] += reward
        gain[chosen, trial.sample] += model.k * reward


KERNELS = Kernels(
    Memory, new_memory, MODEL.parameters, reset, weigh, predict, learn, wait, relate, copy_weights
)
