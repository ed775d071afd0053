import math
from typing import NamedTuple

import numpy as np

from eps_core.base.compiled import kernel
from eps_core.equivalence.models.stepping import Kernels, rescale, side_draw
from eps_core.equivalence.models.trials import FEEDBACK
from tests.equivalence.models.habit import MODEL


class Memory(NamedTuple):
    counts: np.ndarray


def reset(memory, model):
    for a in range(len(memory.counts)):
        for b in range(len(memory.counts)):
            memory.counts[a, b] = 0.0


def weigh(memory, model, trials, t):
    total = 0.0
    for place in range(trials.rows[t].width):
        trials.chances[t, place] = 1 + memory.counts[trials.rows[t].sample, trials.shown[t, place]]
        total += trials.chances[t, place]
    return total


_weigh = kernel(weigh)


def predict(memory, model, trials, t, end):
    rescale(trials.chances, t, trials.rows[t].width, 1 / _weigh(memory, model, trials, t), 0.0)
    return t + 1


def learn(memory, model, trials, t):
    """What it learns in a test depends on its own prediction, and on chance."""
    trial = trials.rows[t]
    gain = 3.0 * (trial.choice == 0)
    if trial.kind != FEEDBACK:
        gain = 20 * model.beta * trials.chances[t, trial.choice] * side_draw(trial, 0)
    memory.counts[trial.sample, trials.shown[t, trial.choice]] += gain


def wait(memory, model, length):
    pass


def relate(memory, model, sample, answer, strength):
    memory.counts[sample, answer] = strength


def copy_weights(memory, model, weights):
    for a in range(len(weights)):
        for b in range(len(weights)):
            weights[a, b] = memory.counts[a, b] if memory.counts[a, b] else math.nan


def new_memory(clips, stop):
    return Memory(np.empty((len(clips), len(clips))))


KERNELS = Kernels(
    Memory, new_memory, MODEL.parameters, reset, weigh, predict, learn, wait, relate, copy_weights
)
