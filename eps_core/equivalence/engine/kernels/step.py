"""One trial. Simulating, recording, replaying and scoring people's choices all take this step."""

import math

from eps_core.base.compiled import entry, inlined, kernel, source_inlined
from eps_core.equivalence.engine.kernels.layout import (
    DELAY,
    FEEDBACK,
    PROBE,
    Array,
    Memory,
    Record,
    Trials,
    Work,
    as_int,
)
from eps_core.equivalence.models.eps.derivation import exponentiate, predict, rescale
from eps_core.equivalence.models.eps.memory import clear, forget, learn, set_link


@inlined
def _choose(trial: Record, weights: Array, t: int, width: int, total: float) -> int:
    """The answer comes first, so that better parameters never spoil a lucky trial."""
    if trial.luck < 0:
        return as_int(trial.choice)
    place, mark = 0, trial.luck * total - weights[t, 0]
    while mark >= 0 and place + 1 < width:
        place += 1
        mark -= weights[t, place]
    trial.choice = place
    return place


@kernel
def _pretrain(
    gain: Array, linked: Array, state: Record, model: Record, trial: Record, answer: int
) -> None:
    """Link the sample to the answer's whole set, as training would, and set the pair's weight."""
    first = answer - answer % state.classes
    for other in range(first, first + state.classes):
        if other == answer or not linked[trial.sample, other]:
            weight = trial.amount if other == answer else 1.0
            set_link(gain, linked, state, trial.sample, other, weight - model.rest)


@source_inlined
def step(memory: Memory, work: Work, model: Record, trials: Trials, t: int, end: int) -> None:
    """Take step t of those before `end`. Reset `state.ready` before a new list of trials."""
    state, trial, gain, shown = memory.state[0], trials.rows[t], memory.gain, trials.shown
    chances, sample, width = trials.chances, trial.sample, as_int(trial.width)
    if trial.kind == FEEDBACK:
        scale, rest, total = state.scale, model.rest, 0.0
        for place in range(width):
            comparison = shown[t, place]
            if not memory.linked[sample, comparison]:
                set_link(gain, memory.linked, state, sample, comparison, 1.0 - rest)
            weight = rest + gain[sample, comparison] * scale  # Equation 1
            chances[t, place] = weight
            total += weight
        if model.softmax:
            total = exponentiate(chances, t, width, model.beta)
        choice = _choose(trial, chances, t, width, total)
        if state.reporting:
            rescale(chances, t, width, 1.0 / total, 0.0)
        forget(gain, state, 1.0 - model.gamma)
        learn(gain, 1.0 / state.scale, model, sample, shown, t, width, choice)
    elif trial.kind <= PROBE:
        if t >= state.ready:
            state.ready = predict(memory, work, model, trials, t, end)
        _choose(trial, chances, t, width, 1.0)
        if trial.kind != PROBE and not model.enhanced:
            forget(gain, state, 1.0 - model.gamma)
    elif trial.kind == DELAY:
        forget(gain, state, math.pow(1.0 - model.gamma, trial.amount))
    else:
        _pretrain(gain, memory.linked, state, model, trial, shown[t, 0])


@entry
def follow(memory: Memory, work: Work, models: Array, trials: Trials, afresh: bool) -> None:
    """Take given steps, filling in their chances, and leave the network as it then stands."""
    if afresh:
        clear(memory)
    memory.state[0].ready, memory.state[0].reporting = 0, True
    for t in range(len(trials.rows)):
        step(memory, work, models[0], trials, t, len(trials.rows))
