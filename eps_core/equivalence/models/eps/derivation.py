"""Choice probabilities on trials without feedback, worked out a run of trials at a time."""

import math

from eps_core.base.compiled import inlined, kernel, source_inlined
from eps_core.base.lanes import WIDTH, is_raised, larger, put
from eps_core.equivalence.engine.kernels.layout import (
    ABSORBS,
    FEEDBACK,
    LINEAR_DECAY,
    NO_ROUTE,
    POWER_DECAY,
    PROBE,
    RANDOM_WALK,
    SCALE,
    SETS_TO_GO,
    SHARES,
    SILENT,
    STEPS,
    TEST,
    TRELLIS,
    UNKNOWN,
    Array,
    Memory,
    Record,
    Trials,
    Work,
    as_int,
)
from eps_core.equivalence.models.enhanced.enhancement import enhance
from eps_core.equivalence.models.eps.arithmetic import exp, one, zero
from eps_core.equivalence.models.eps.memory import find_hops, index_links
from eps_core.equivalence.models.eps.paths import best_paths, transitions
from eps_core.equivalence.models.eps.walk import order_elimination, walk

_SAFE_WEIGHT = 1e-250
_MOST_LOG_STEPS = 300.0  # keeps sums of squares finite; far above what is reported


@inlined
def exponentiate(chances: Array, t: int, width: int, beta: float) -> float:
    """Turn weights h into exp(βh) (Equation 3), scaled against overflow. Returns their sum."""
    top, total = chances[t, 0], 0.0
    for place in range(1, width):
        top = larger(top, chances[t, place])
    for place in range(width):
        below_top = chances[t, place] - top
        weight = 1.0 if below_top == 0 else exp(beta * below_top)
        chances[t, place] = weight
        total += weight
    return total


@inlined
def rescale(chances: Array, t: int, width: int, factor: float, offset: float) -> None:
    for place in range(width):
        chances[t, place] = chances[t, place] * factor + offset


@inlined
def _guess(chances: Array, t: int, width: int) -> None:
    for place in range(width):
        chances[t, place] = 1.0 / width


@inlined
def sharpness(model: Record, hops: int) -> float:
    """θ′, by D: the fewest clips between the sample and a comparison, and at least 1."""
    between, theta = max(1.0, hops - 1.0), float(model.theta)
    if model.theta_decay == LINEAR_DECAY:
        return max(0.0, theta - between * float(model.theta_rate))
    if model.theta_decay == POWER_DECAY:
        return theta * math.pow(between, -model.theta_rate)
    return theta


@kernel
def _load_lanes(
    memory: Memory, rows: Array, derivation: int, trials: Trials, first: int, end: int, logs: bool
) -> None:
    clips, classes = len(memory.set_of), memory.state[0].classes
    for clip in range(clips):
        put(rows, clip, zero(logs))
        put(rows, ABSORBS * clips + clip, 0.0)
    for t in range(first, end):
        trial = trials.rows[t]
        if trial.lane < 0:
            continue
        rows[trial.sample, trial.lane] = one(logs)
        if derivation == RANDOM_WALK:
            for place in range(trial.width):
                rows[ABSORBS * clips + trials.shown[t, place], trial.lane] = 1.0
        elif derivation == TRELLIS:
            goal = as_int(memory.set_of[trials.shown[t, 0]])
            if memory.hops[clips + goal, goal] == UNKNOWN:
                find_hops(memory, goal, classes)
            for each in range(clips // classes):
                rows[SETS_TO_GO * clips + each, trial.lane] = memory.hops[clips + goal, each]


@kernel
def _read_lanes(
    work: Work, model: Record, trials: Trials, first: int, end: int, logs: bool
) -> bool:
    """Normalise each trial's weights and mix in guessing (Equation 10). False on underflow."""
    chances, accurate = trials.chances, True
    for t in range(first, end):
        trial = trials.rows[t]
        if trial.lane < 0:
            continue
        if model.derivation == RANDOM_WALK:
            steps = work.lanes[STEPS, trial.lane]
            trial.steps = math.exp(min(steps, _MOST_LOG_STEPS)) if logs else steps
        if trial.hops == 0:  # a direct trial, here for its steps only
            continue
        width, lane, total = as_int(trial.width), as_int(trial.lane), 0.0
        for place in range(width):
            weight = work.clips[trials.shown[t, place], lane]
            chances[t, place] = weight
            total = larger(total, 1.0 if weight > -math.inf else 0.0) if logs else total + weight
        accurate &= total >= _SAFE_WEIGHT
        if total == 0:  # only dead ends
            _guess(chances, t, width)
            continue
        if logs:
            total = exponentiate(chances, t, width, 1.0)
        theta = sharpness(model, trial.hops)
        rescale(chances, t, width, theta / total, (1.0 - theta) / width)
    return accurate


@kernel
def _derive(
    memory: Memory, work: Work, model: Record, trials: Trials, first: int, end: int, used: int
) -> None:
    """Derive the trials that hold a lane: in plain probabilities, then in logs if need be."""
    state = memory.state[0]
    for lane in range(used, WIDTH):
        work.lanes[SCALE, lane] = work.lanes[SCALE, 0]
    for attempt in range(1 if state.explain else 0, 2):
        logs = attempt == 1
        _load_lanes(memory, work.clips, model.derivation, trials, first, end, logs)
        transitions(memory, work, model, logs)
        accurate = True
        if model.derivation == RANDOM_WALK:
            if not state.ordered:
                order_elimination(memory, work)
            accurate = walk(memory, work, logs)
        else:
            best_paths(memory, work, logs)
        if _read_lanes(work, model, trials, first, end, logs) and accurate:
            break


@source_inlined
def _predict_enhanced(memory: Memory, work: Work, model: Record, trials: Trials, t: int) -> None:
    state, trial = memory.state[0], trials.rows[t]
    if not state.indexed:
        index_links(memory, work.cell_of, model.derivation)
    if not state.spread:
        enhance(memory, work, model)
    width = as_int(trial.width)
    for place in range(width):
        trials.chances[t, place] = work.matrices[SHARES, trial.sample, trials.shown[t, place]]
    total = exponentiate(trials.chances, t, width, model.beta_test)
    rescale(trials.chances, t, width, 1.0 / total, 0.0)


@kernel
def predict(memory: Memory, work: Work, model: Record, trials: Trials, start: int, end: int) -> int:
    """Fill in the chances of trials from `start` up to the next one that teaches; return that one.

    Only forgetting happens between them, so each differs from the last by its scale alone.
    """
    state, shown, chances = memory.state[0], trials.shown, trials.chances
    scale, walks = state.scale, model.derivation == RANDOM_WALK
    first, used, last = start, as_int(0), start
    for t in range(start, end):
        trial = trials.rows[t]
        if trial.kind == FEEDBACK or trial.kind > PROBE:
            end = t
            break
        sample, width = trial.sample, as_int(trial.width)
        trial.lane, trial.steps = -1, math.nan
        if model.enhanced and trial.kind != SILENT:
            _predict_enhanced(memory, work, model, trials, t)
            continue
        if trial.kind != PROBE and not model.enhanced:
            scale *= 1.0 - model.gamma
        direct = True
        for place in range(width):
            direct &= memory.linked[sample, shown[t, place]]
        if direct or model.enhanced:
            total = 0.0
            for place in range(width):
                weight = model.rest + memory.gain[sample, shown[t, place]] * scale
                weight = weight if memory.linked[sample, shown[t, place]] else 1.0
                chances[t, place] = weight
                total += weight
            if model.softmax:
                total = exponentiate(chances, t, width, model.beta)
            rescale(chances, t, width, 1.0 / total, 0.0)
            if model.enhanced or not (state.explain or (walks and trial.kind == TEST)):
                continue
        if not state.indexed:
            index_links(memory, work.cell_of, model.derivation)
        if memory.hops[sample, sample] == UNKNOWN:
            find_hops(memory, as_int(sample), as_int(1))
        nearest = len(memory.set_of)
        for place in range(width):
            hops = memory.hops[sample, shown[t, place]]
            nearest = nearest if hops == NO_ROUTE else min(nearest, hops)
        if nearest == len(memory.set_of):
            _guess(chances, t, width)
            continue
        trial.hops = 0 if direct else nearest
        # Probes of one sample at one moment have the same best paths, and so share a lane.
        shares = (
            used > 0 and trial.kind == PROBE and not walks and trials.rows[last].sample == sample
        )
        if shares and model.derivation == TRELLIS:
            shares = memory.set_of[shown[last, 0]] == memory.set_of[shown[t, 0]]
        if not shares:
            if used == WIDTH:
                _derive(memory, work, model, trials, first, t, used)
                first, used = t, 0
                if is_raised(memory.stop):
                    return end
            work.lanes[SCALE, used] = scale
            used += 1
        trial.lane, last = used - 1, t
    if used:
        _derive(memory, work, model, trials, first, end, used)
    return end
