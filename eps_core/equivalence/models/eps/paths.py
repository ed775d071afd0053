"""Transition probabilities (Equations 1 and 3) and the most probable paths (Equation 8)."""

import math

from numba.cpython.unsafe.numbers import trailing_zeros

from eps_core.base.arrays import Array, Record
from eps_core.base.compiled import as_index, as_int, inlined, kernel, short_loops
from eps_core.base.lanes import Lanes, any_below, everywhere, get, if_equal, larger, put
from eps_core.equivalence.models.eps.arithmetic import exp, inverse, log, times, zero
from eps_core.equivalence.models.eps.layout import (
    ABSORBS,
    BLOCKS,
    BY_CATEGORY,
    SCALE,
    SETS_TO_GO,
    SOFTMAX,
    TRELLIS,
    Work,
)
from eps_core.equivalence.models.eps.links import Links, fill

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


@kernel
def _tabulate(links: Links, work: Work, by_set: bool) -> None:
    """What Equation 1 needs for as long as the links only fade."""
    short_loops()
    set_of, sums, now = links.set_of, work.sums, links.state[0].scale
    fill(work.gains, math.nan)
    for clip in range(len(set_of)):
        for other in range(sums.shape[1]):
            sums[clip, other].count = sums[clip, other].total = 0.0
    for each in range(len(work.sets)):
        work.sets[each].joined = 0
    for group in range(links.state[0].groups):
        first, end = links.first_in_group[group], links.first_in_group[group + 1]
        source, total, reached = links.ends[first].source, 0.0, 0
        for index in range(as_index(first), as_index(end)):
            target = links.ends[index].target
            total += links.gain[source, target]
            work.gains[target, source] = links.gain[source, target] * now
            reached |= 1 << set_of[target]
        work.sets[set_of[source]].joined |= reached
        own = sums[source, set_of[links.ends[first].target] if by_set else 0]
        own.count, own.total = end - first, total


@inlined
def _weigh(links: Links, work: Work, count: int, other: int) -> None:
    """By Equation 1, a queued clip passes on share + slope × gain. These are its two rows."""
    rows, clips, scale = work.clips, len(links.set_of), get(work.lanes, SCALE)
    faded = scale / links.state[0].scale
    for at in range(as_index(count)):
        own = work.sums[links.queue[at], other]
        share = _UNDER_ONE / (scale * own.total + own.count)
        share = get(rows, links.queue[at]) * share
        put(rows, BLOCKS * clips + 2 * as_int(at), share)
        put(rows, BLOCKS * clips + 2 * as_int(at) + 1, share * faded)


@inlined
def _best_into(links: Links, work: Work, count: int, target: int, cells: bool, logs: bool) -> Lanes:
    """From the queued clips. A missing link is a NaN, which never wins. Branching is slower."""
    rows, clips, most = work.clips, len(links.set_of), get(work.clips, target)
    for at in range(as_index(count if cells else 0)):
        source = links.queue[at]
        cell = links.cell_of[source, target] if links.linked[source, target] else clips * clips
        most = larger(times(get(rows, source), get(work.cells, cell), logs), most)
    for at in range(as_index(0 if cells else count)):
        row, gain = BLOCKS * clips + 2 * as_int(at), work.gains[target, links.queue[at]]
        most = larger(get(rows, row + 1) * gain + get(rows, row), most)
    return most


@kernel
def best_paths(links: Links, work: Work, model: Record, in_cells: bool, logs: bool) -> None:
    """Turn the WEIGHT rows, which are zero but where paths start, into each clip's best product.

    Unless `transitions` has put them `in_cells`, the links are weighed here by Equation 1, which is
    quicker than reading them. Bellman-Ford: sweep the sets up and down, passing on whatever has
    improved, until nothing has.
    """
    short_loops()
    rows, clips, classes, sets = work.clips, len(links.set_of), links.state[0].classes, work.sets
    by_set = model.derivation == BY_CATEGORY
    if not work.progress[0].summed:
        _tabulate(links, work, by_set)
        work.progress[0].summed = True
    put(work.cells, clips * clips, math.nan)
    upward = stirred = True
    while stirred:
        stirred = False
        for turn in range(len(sets)):
            each, count = turn if upward else len(sets) - 1 - turn, as_int(0)
            fresh, sets[each].improved = sets[each].improved, 0
            while fresh:
                links.queue[as_index(count)] = each * classes + trailing_zeros(fresh)
                count, fresh = count + 1, fresh & (fresh - 1)
            others, weighed = sets[each].joined if count else 0, in_cells
            while others:
                other, others, stirred = trailing_zeros(others), others & (others - 1), True
                if not weighed:
                    _weigh(links, work, count, other if by_set else 0)
                    weighed = not by_set
                improved = 0
                for member in range(classes):
                    target = other * classes + member
                    most = _best_into(links, work, count, as_index(target), in_cells, logs)
                    improved |= any_below(get(rows, target), most) << member
                    put(rows, target, most)
                sets[other].improved |= improved
        upward = not upward
