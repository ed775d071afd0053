"""EPS on each kind of step. Learning is Equations 4 to 7 and 9."""

from eps_core.base.arrays import Record
from eps_core.base.compiled import as_int
from eps_core.equivalence.models.eps import MODEL
from eps_core.equivalence.models.eps.arithmetic import exponentiate
from eps_core.equivalence.models.eps.derivation import predict
from eps_core.equivalence.models.eps.layout import PUNISH, SOFTMAX, Memory, new_memory
from eps_core.equivalence.models.eps.links import (
    clear,
    copy_weights,
    forget,
    read_links,
    relate,
    wait,
)
from eps_core.equivalence.models.stepping import Kernels
from eps_core.equivalence.models.trials import FEEDBACK, Trials


def reset(memory: Memory, model: Record) -> None:
    clear(memory.links)


def weigh(memory: Memory, model: Record, trials: Trials, t: int) -> float:
    total = read_links(memory.links, memory.links.state[0].scale, trials, t, True)
    if model.policy == SOFTMAX:
        total = exponentiate(trials.chances, t, as_int(trials.rows[t].width), model.beta)
    return total


def learn(memory: Memory, model: Record, trials: Trials, t: int) -> None:
    gain, state, trial = memory.links.gain, memory.links.state[0], trials.rows[t]
    forget(gain, state, 1.0 - model.gamma)
    if trial.kind == FEEDBACK:
        sample, choice, unit = trial.sample, trial.choice, 1.0 / state.scale  # adds 1 to h
        if choice == 0 or model.errors == PUNISH:
            chosen, reward = trials.shown[t, choice], unit if choice == 0 else -unit
            gain[sample, chosen] += model.k1 * reward
            gain[chosen, sample] += model.k2 * reward
        else:
            for place in range(as_int(trial.width)):
                reward = 0.0 if place == choice else unit
                gain[sample, trials.shown[t, place]] += model.k3 * reward
                gain[trials.shown[t, place], sample] += model.k4 * reward


KERNELS = Kernels(
    Memory, new_memory, MODEL.parameters, reset, weigh, predict, learn, wait, relate, copy_weights
)
