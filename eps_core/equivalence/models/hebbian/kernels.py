"""The Hebbian model on each kind of step. The numbered steps are those of docs/hebbian.md."""

import math
from typing import NamedTuple

import numpy as np

from eps_core.base.arrays import Array, Record
from eps_core.base.compiled import as_int, kernel, short_loops
from eps_core.equivalence.models.hebbian import MODEL
from eps_core.equivalence.models.stepping import Kernels, rescale, side_draw
from eps_core.equivalence.models.trials import FEEDBACK, Trials
from eps_core.equivalence.stimuli import Clips

_LEAST_NOISE, _NOISE_LEVELS = 70, 30  # in hundredths: 0.70, 0.71 … 0.99
_POLE = 1e-6


class Memory(NamedTuple):
    w: Array  # (units, units): symmetric, with a zero diagonal
    activation: Array  # (units,)
    # A count, then the units that the last trial with feedback activated. Only their links changed.
    active: Array


def new_memory(clips: Clips, stop: Array) -> Memory:
    units = len(clips)
    return Memory(np.empty((units, units)), np.empty(units), np.zeros(units + 1, np.int64))


def reset(memory: Memory, model: Record) -> None:
    memory.active[0] = 0
    for i in range(len(memory.w)):
        for j in range(len(memory.w)):
            memory.w[i, j] = 0.0


@kernel
def _mark_candidates(w: Array, trials: Trials, t: int) -> float:
    """Step 1: odds of 1 for the comparisons that the choice falls among. Returns how many."""
    short_loops()
    sample, width = trials.rows[t].sample, as_int(trials.rows[t].width)
    total, top = 0.0, -math.inf
    for place in range(width):
        total += w[sample, trials.shown[t, place]]
        top = max(top, w[sample, trials.shown[t, place]])
    least = top if total > 0 else 0.0 if top >= 0 else -math.inf
    count = 0.0
    for place in range(width):
        trials.chances[t, place] = w[sample, trials.shown[t, place]] >= least
        count += trials.chances[t, place]
    return count


def weigh(memory: Memory, model: Record, trials: Trials, t: int) -> float:
    return _mark_candidates(memory.w, trials, t)


def predict(memory: Memory, model: Record, trials: Trials, t: int, end: int) -> int:
    trial = trials.rows[t]
    trial.reading = memory.w[trial.sample, trials.shown[t, 0]]
    count = _mark_candidates(memory.w, trials, t)
    rescale(trials.chances, t, as_int(trial.width), 1.0 / count, 0.0)
    return t + 1


@kernel
def teach(
    memory: Memory, model: Record, sample: int, chosen: int, growth: float, decay: float
) -> None:
    """Steps 2 to 8. `growth` is u, or −u after a wrong choice, and `decay` is v."""
    short_loops()
    w, activation, active = memory
    for unit in range(len(w)):
        net = w[sample, unit] + w[chosen, unit]
        spread = net / (1 + net) if abs(1 + net) > _POLE else 0.0
        activation[unit] = min(1.0, (unit in (as_int(sample), as_int(chosen))) + spread)
    for a in range(1, active[0] + 1):
        for b in range(1, active[0] + 1):
            w[active[a], active[b]] = max(0.0, w[active[a], active[b]])
    active[0] = 0
    for unit in range(len(w)):
        if activation[unit] != 0:
            active[0] += 1
            active[active[0]] = unit
    for a in range(1, active[0] + 1):
        for b in range(1, a):
            i, j = active[a], active[b]
            together = activation[i] * activation[j]
            gap = (together if together > model.threshold else 0.0) - w[i, j]
            w[i, j] += model.rate * (decay if gap < 0 else growth) * together * gap
            w[j, i] = w[i, j]


def learn(memory: Memory, model: Record, trials: Trials, t: int) -> None:
    trial = trials.rows[t]
    if trial.kind == FEEDBACK:
        u = (_LEAST_NOISE + int(_NOISE_LEVELS * side_draw(trial, 0))) / 100
        v = (_LEAST_NOISE + int(_NOISE_LEVELS * side_draw(trial, 1))) / 100
        chosen = trials.shown[t, trial.choice]
        teach(memory, model, trial.sample, chosen, -u if trial.choice else u, v)


def wait(memory: Memory, model: Record, length: float) -> None:
    """Nothing fades."""


def relate(memory: Memory, model: Record, sample: int, answer: int, strength: float) -> None:
    """Our rule: a strength of 1 is nothing learned, as in EPS, and W stays under 1."""
    memory.w[sample, answer] = memory.w[answer, sample] = 1.0 - 1.0 / strength


def copy_weights(memory: Memory, model: Record, weights: Array) -> None:
    for i in range(len(weights)):
        for j in range(len(weights)):
            weights[i, j] = memory.w[i, j] if memory.w[i, j] != 0 else math.nan


KERNELS = Kernels(
    Memory, new_memory, MODEL.parameters, reset, weigh, predict, learn, wait, relate, copy_weights
)
