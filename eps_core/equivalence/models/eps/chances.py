"""A trial's chances, from the sample's own links or from derived weights (Equation 10)."""

import math

from eps_core.base.arrays import Array, Record
from eps_core.base.compiled import as_index, as_int, inlined, kernel, short_loops
from eps_core.base.lanes import if_equal, larger, smaller
from eps_core.equivalence.models.eps import layout
from eps_core.equivalence.models.eps.arithmetic import exp, exponentiate
from eps_core.equivalence.models.eps.layout import RANDOM_WALK, REST, SOFTMAX, Work
from eps_core.equivalence.models.eps.links import Links, read_links
from eps_core.equivalence.models.stepping import rescale
from eps_core.equivalence.models.trials import Trials

_SAFE_WEIGHT = 1e-250
_MOST_LOG_STEPS = 300.0  # keeps sums of squares finite; far above what is reported


@inlined
def guess(chances: Array, t: int, width: int) -> None:
    for place in range(width):
        chances[t, place] = 1.0 / width


@inlined
def sharpness(model: Record, hops: int) -> float:
    """θ′, by D: the fewest clips between the sample and a comparison, and at least 1."""
    between, theta = max(1.0, hops - 1.0), float(model.theta)
    if model.theta_decay == layout.LINEAR_DECAY:
        return max(0.0, theta - between * float(model.theta_rate))
    if model.theta_decay == layout.POWER_DECAY:
        return theta * math.pow(between, -model.theta_rate)
    return theta


@inlined
def follows_chains(model: Record) -> bool:
    """If so, guessing is left to be mixed in trial by trial."""
    return bool(model.strain > 0 or model.rehearsal > 0)


@inlined
def is_round_trip(trials: Trials, t: int) -> bool:
    """Reflexivity: the sample is among the comparisons, though not always first in a question."""
    found = False
    for place in range(as_int(trials.rows[t].width)):
        found |= trials.shown[t, place] == trials.rows[t].sample
    return found


@inlined
def is_direct(links: Links, trials: Trials, t: int) -> bool:
    direct = True
    for place in range(as_int(trials.rows[t].width)):
        direct &= links.linked[trials.rows[t].sample, trials.shown[t, place]]
    return direct


@inlined
def read_direct(links: Links, model: Record, scale: float, trials: Trials, t: int) -> None:
    width, total = as_int(trials.rows[t].width), read_links(links, scale, trials, t, False)
    if model.policy == SOFTMAX:
        total = exponentiate(trials.chances, t, width, model.beta)
    rescale(trials.chances, t, width, 1.0 / total, 0.0)


@inlined
def _total(weights: Array, shown: Array, t: int, width: int) -> float:
    total: float = weights[shown[t, 0]] + weights[shown[t, 1]]
    for place in range(as_index(2), as_index(width)):
        total += weights[shown[t, place]]
    return total


@inlined
def _read_run(links: Links, work: Work, model: Record, trials: Trials, pending: Record) -> float:
    """Only the answers' chances, of probes that differ in their foils. Returns the least total."""
    short_loops()
    first, classes, shown = as_int(pending.trial), links.state[0].classes, trials.shown
    sample, width = trials.rows[first].sample, as_int(trials.rows[first].width)
    odds, derived = work.arrivals[1, 0], work.arrivals[1, 1]  # scratch
    answer, chances, top = shown[first, 0], trials.chances, -math.inf
    start, taught = as_index(answer // classes * classes), links.linked[sample, answer]
    end = start + as_index(classes)
    for member in range(start, end):
        derived[member] = work.clips[member, as_index(pending.lane)]
    for member in range(start, end if taught else start):
        h = REST + links.gain[sample, member] * pending.scale
        odds[member] = h if links.linked[sample, member] else math.nan
        top = larger(odds[member], top)
    for member in range(start, end if taught and model.policy == SOFTMAX else start):
        odds[member] = exp(model.beta * (odds[member] - top)) + 0.0 * odds[member]  # NaN stays
    theta, least = sharpness(model, pending.hops), 1.0
    linked, known, guessing = odds[answer], theta * derived[answer], (1.0 - theta) / width
    for t in range(as_index(first), as_index(first + pending.count)):
        total, part, extra = _total(derived, shown, t, width), known, guessing
        if taught:  # no branch on the foils, which the processor could not foresee
            own = _total(odds, shown, t, width)
            part, extra = if_equal(own, own, linked, part), if_equal(own, own, 0.0, extra)
            total = if_equal(own, own, own, total)
        chances[t, 0] = part / total + extra
        least = smaller(total, least)
    return least


@kernel
def read_lanes(links: Links, work: Work, model: Record, trials: Trials, logs: bool) -> bool:
    """Normalise the weights of the trials in the lanes, and mix in guessing. False on underflow."""
    short_loops()
    shown, chances, least = trials.shown, trials.chances, 1.0
    for at in range(work.progress[0].batch):
        pending = work.pending[work.batch[at]]
        first, lane = as_int(pending.trial), as_int(pending.lane)
        trial, width = trials.rows[first], as_int(trials.rows[first].width)
        if model.derivation == RANDOM_WALK:
            steps = work.lanes[layout.STEPS, lane]
            trial.reading = math.exp(min(steps, _MOST_LOG_STEPS)) if logs else steps
            trial.reading += is_round_trip(trials, first)
        if pending.hops == 0:  # a direct trial, here for its steps only
            continue
        if pending.count > 1 and not logs:
            least = smaller(_read_run(links, work, model, trials, pending), least)
            continue
        theta = 1.0 if follows_chains(model) else sharpness(model, pending.hops)
        for t in range(first, first + pending.count):
            if pending.count > 1 and is_direct(links, trials, t):
                read_direct(links, model, pending.scale, trials, t)
                continue
            total, top = 0.0, -math.inf
            for place in range(width):
                chances[t, place] = weight = work.clips[shown[t, place], lane]
                total, top = total + weight, larger(top, weight)
            if top == -math.inf:  # only dead ends
                guess(chances, t, width)
                continue
            total = exponentiate(chances, t, width, 1.0) if logs else total
            least = smaller(total, least)
            rescale(chances, t, width, theta / total, (1.0 - theta) / width)
    return least >= _SAFE_WEIGHT
