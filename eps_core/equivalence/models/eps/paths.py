"""Transition probabilities (Equations 1 and 3) and the most probable paths (Equation 8)."""

import math

from eps_core.base.arrays import Array, Record
from eps_core.base.compiled import as_index, as_int, inlined, kernel, short_loops
from eps_core.base.lanes import Lanes, any_below, everywhere, get, if_equal, larger, put
from eps_core.equivalence.models.eps.arithmetic import exp, inverse, log, times, zero
from eps_core.equivalence.models.eps.layout import (
    ABSORBS,
    BLOCKS,
    SCALE,
    SETS_TO_GO,
    SOFTMAX,
    START,
    TRELLIS,
    Work,
)
from eps_core.equivalence.models.eps.links import Links

_UNDER_ONE = 1 - 1e-15  # so that rounding cannot make a loop gain for ever


@inlined
def _if_forward(rows: Array, set_of: Array, link: Record, then: Lanes, otherwise: float) -> Lanes:
    """The trellis keeps a link only if it comes one set nearer to the comparisons."""
    first = SETS_TO_GO * len(set_of)
    before, after = get(rows, first + set_of[link.source]), get(rows, first + set_of[link.target])
    sets_out = get(rows, ABSORBS * len(set_of) + link.source)  # a round trip's sample may leave
    return if_equal(before + sets_out * 2.0, after + 1.0, then, otherwise)


@kernel
def transitions(links: Links, work: Work, model: Record, logs: bool) -> None:
    """Put each link's probability, at each lane's moment of forgetting, in `work.cells`."""
    short_loops()
    scale, cells, gain = get(work.lanes, SCALE), work.cells, links.gain
    trellis, softmax = model.derivation == TRELLIS, model.policy == SOFTMAX
    sharpness = scale * model.beta
    for group in range(links.state[0].groups):
        first, end = links.first_in_group[group], links.first_in_group[group + 1]
        top = everywhere(-math.inf)
        for index in range(first, end if softmax else first):
            link = links.ends[index]
            level = everywhere(gain[link.source, link.target])
            if trellis:
                level = _if_forward(work.clips, links.set_of, link, level, -math.inf)
            top = larger(top, level)
        total = everywhere(0.0)
        for index in range(first, end):
            link = links.ends[index]
            if softmax:
                power = (gain[link.source, link.target] - top) * sharpness
                weight = exp(power)
                held = power if logs else weight
            else:
                weight = gain[link.source, link.target] * scale + 1.0
                held = log(weight) if logs else weight
            if trellis:
                weight = _if_forward(work.clips, links.set_of, link, weight, 0.0)
                held = _if_forward(work.clips, links.set_of, link, held, zero(logs))
            total = total + weight
            put(cells, index, held)
        share = inverse(log(larger(total, 1.0)) if logs else total, logs)
        for index in range(first, end):
            put(cells, index, times(get(cells, index), share, logs))


@inlined
def _raise(best: Array, clip: int, product: Lanes, nought: int) -> None:
    """Adding a 0 that LLVM cannot see through prevents a masked store, which is slow on AMD."""
    put(best, clip, larger(product, get(best, clip + nought)))


@kernel
def best_paths(links: Links, work: Work, in_cells: bool, logs: bool) -> None:
    """Turn the WEIGHT rows, one at the sample and zero elsewhere, into each clip's best product.

    A path has at least one link, so the sample's own is its best round trip. Unless `transitions`
    has put them `in_cells`, the links are weighed here by Equation 1, which is quicker than reading
    them. Bellman-Ford: sweep up and down, passing on whatever has improved, until nothing does.
    """
    short_loops()
    best, start, groups = work.clips, START * len(links.set_of), as_int(links.state[0].groups)
    scale, gain, ends = get(work.lanes, SCALE), links.gain, links.ends
    kept = BLOCKS * len(links.set_of)  # for each group: what it last passed on, its share, its sum
    now, gains = links.state[0].scale, work.gains
    faded, nought = scale / now, as_index(links.first_link[0])
    for clip in range(len(links.set_of)):
        put(best, start + clip, get(best, clip))
        put(best, clip, zero(logs))
    for group in range(groups):
        first, end = links.first_in_group[group], links.first_in_group[group + 1]
        put(best, kept + 3 * group, zero(logs))
        if in_cells:
            continue
        if not work.progress[0].summed:
            total = 0.0
            for index in range(as_index(first), as_index(end)):
                own = gain[ends[index].source, ends[index].target]
                total, gains[index] = total + own, own * now
            best[kept + 3 * group + 2, 0] = total
        total = best[kept + 3 * group + 2, 0]
        put(best, kept + 3 * group + 1, _UNDER_ONE / (scale * total + (end - first)))
    work.progress[0].summed |= not in_cells
    upward = improved = True
    while improved:
        improved = False
        for turn in range(groups):
            group = turn if upward else groups - 1 - turn
            first, end = links.first_in_group[group], links.first_in_group[group + 1]
            source = ends[first].source
            reach = larger(get(best, source), get(best, start + source))
            if not any_below(get(best, kept + 3 * group), reach):
                continue
            put(best, kept + 3 * group, reach)
            improved = True
            if in_cells:
                for index in range(first, end):
                    onward = times(reach, get(work.cells, index), logs)
                    _raise(best, ends[index].target, onward, nought)
                continue
            share = reach * get(best, kept + 3 * group + 1)
            slope = share * faded
            for index in range(as_index(first), as_index(end)):
                _raise(best, ends[index].target, slope * gains[index] + share, nought)
        upward = not upward
