"""Choice probabilities on trials without feedback, worked out a run of trials at a time."""

import math

from eps_core.base.arrays import Record
from eps_core.base.compiled import as_index, as_int, inlined, kernel, short_loops, source_inlined
from eps_core.base.lanes import WIDTH, is_raised, put
from eps_core.equivalence.models.eps import layout
from eps_core.equivalence.models.eps.arithmetic import one, zero
from eps_core.equivalence.models.eps.arrivals import walk_within_sets
from eps_core.equivalence.models.eps.chances import (
    follows_chains,
    guess,
    is_direct,
    is_round_trip,
    read_direct,
    read_lanes,
)
from eps_core.equivalence.models.eps.layout import (
    AHEAD,
    RANDOM_WALK,
    SCALE,
    TRELLIS,
    Memory,
    Work,
)
from eps_core.equivalence.models.eps.links import (
    NO_ROUTE,
    UNKNOWN,
    Links,
    find_hops,
    index_links,
)
from eps_core.equivalence.models.eps.paths import best_paths, transitions
from eps_core.equivalence.models.eps.walk import order_elimination, walk
from eps_core.equivalence.models.trials import FEEDBACK, PROBE, TEST, Trials

_FAR = 32767  # more links than any route has


@inlined
def _start_at(links: Links, work: Work, clip: int, lane: int, weight: float) -> None:
    own = links.set_of[clip]
    work.clips[clip, lane] = weight
    work.sets[own].improved |= 1 << (clip - own * links.state[0].classes)


@kernel
def _set_out(links: Links, work: Work, trials: Trials, logs: bool) -> None:
    """A round trip must leave its sample, so it starts one link away."""
    short_loops()
    for at in range(work.progress[0].batch):
        t, lane = work.pending[work.batch[at]].trial, work.pending[work.batch[at]].lane
        if is_round_trip(trials, t):
            sample = trials.rows[t].sample
            work.clips[sample, lane] = zero(logs)
            for link in range(links.first_link[sample], links.first_link[sample + 1]):
                _start_at(links, work, links.ends[link].target, lane, work.cells[link, lane])


@kernel
def _load_lanes(links: Links, work: Work, derivation: int, trials: Trials, logs: bool) -> bool:
    """Returns whether any of the trials is a round trip."""
    short_loops()
    clips, classes, rows = len(links.set_of), links.state[0].classes, work.clips
    for clip in range(clips):
        put(rows, clip, zero(logs))
    for clip in range(clips if derivation >= TRELLIS else 0):
        put(rows, layout.ABSORBS * clips + clip, 0.0)
    returns = False
    for at in range(work.progress[0].batch):
        t, lane = work.pending[work.batch[at]].trial, work.pending[work.batch[at]].lane
        trial = trials.rows[t]
        _start_at(links, work, trial.sample, lane, one(logs))
        returns |= is_round_trip(trials, t)
        if derivation == RANDOM_WALK:
            for place in range(trial.width):
                rows[layout.ABSORBS * clips + trials.shown[t, place], lane] = 1.0
        elif derivation == TRELLIS:
            goal = as_int(links.set_of[trials.shown[t, 0]])
            rows[layout.ABSORBS * clips + trial.sample, lane] = is_round_trip(trials, t)
            if links.hops[clips + goal, goal] == UNKNOWN:
                find_hops(links, goal, classes)
            for each in range(clips // classes):
                rows[layout.SETS_TO_GO * clips + each, lane] = links.hops[clips + goal, each]
    return returns


@source_inlined
def _derive(memory: Memory, model: Record, trials: Trials, used: int, within_sets: bool) -> None:
    """Derive the trials that hold a lane: in plain probabilities, then in logs if need be."""
    links, work = memory.links, memory.work
    for lane in range(used, WIDTH):
        work.lanes[SCALE, lane] = work.lanes[SCALE, 0]
    for attempt in range(1 if work.progress[0].explain else 0, 2):
        logs, walks, accurate = attempt == 1, model.derivation == RANDOM_WALK, True
        if walks and within_sets and not logs:
            accurate = walk_within_sets(links, work, model, trials)
        else:
            in_cells = _load_lanes(links, work, model.derivation, trials, logs) or logs
            in_cells |= model.derivation >= TRELLIS or model.policy == layout.SOFTMAX
            if in_cells:
                transitions(links, work, model, logs)
                _set_out(links, work, trials, logs)
            if walks:
                if not links.state[0].ordered:
                    order_elimination(links, work)
                accurate = walk(links, work, logs)
            else:
                best_paths(links, work, model, in_cells, logs)
        if read_lanes(links, work, model, trials, logs) and accurate:
            break


@inlined
def _find_routes(links: Links, by_set: bool, sample: int, other: int) -> int:
    """The clip whose hops tell where the sample leads: the `other`, if given and joined to it."""
    if not links.state[0].indexed:
        index_links(links, by_set)
    if other >= 0 and links.hops[other, sample] != NO_ROUTE:
        return other
    if links.hops[sample, sample] == UNKNOWN:
        find_hops(links, sample, as_int(1))
    return sample


@inlined
def _nearest(links: Links, origin: int, trials: Trials, t: int) -> int:
    """The fewest links from a clip to one of a trial's comparisons."""
    nearest = _FAR
    for place in range(as_int(trials.rows[t].width)):
        hops = as_int(links.hops[origin, trials.shown[t, place]])
        if hops == 0:  # there and back, if it has any link
            hops = 2 if links.first_link[origin] < links.first_link[origin + 1] else NO_ROUTE
        nearest = nearest if hops == NO_ROUTE else min(nearest, hops)
    return nearest


@inlined
def _end_of_run(links: Links, model: Record, origin: int, trials: Trials, t: int, end: int) -> int:
    """Of the probes from t on that ask about one pair, if θ′ is the same for them all."""
    trial, classes = trials.rows[t], links.state[0].classes
    first = trials.shown[t, 0] // classes * classes
    for member in range(as_index(first), as_index(first + classes)):
        hops, decays = links.hops[origin, member], model.theta_decay != layout.NO_DECAY
        if hops == NO_ROUTE or (decays and hops != links.hops[origin, first]):
            return t + 1
    return min(end, t + 1 + as_int(trial.cell))


@source_inlined
def _derive_pending(memory: Memory, model: Record, trials: Trials, many_foils: bool) -> None:
    """Sample by sample, since searches that start near each other end sooner together."""
    links, work, shown = memory.links, memory.work, trials.shown
    progress, clips = work.progress[0], len(links.set_of)
    progress.summed = False
    sample, at = 0, as_int(work.batch[AHEAD])
    while not is_raised(work.stop):
        used = progress.batch = last = as_int(0)
        while True:
            while at < 0 and sample + 1 < clips:
                sample += 1
                at = as_int(work.batch[AHEAD + sample])
            if at < 0:
                break
            pending = work.pending[at]
            t = as_int(pending.trial)
            # A sample has the same best paths until its links fade, and so needs only one lane.
            shares = used > 0 and model.derivation != RANDOM_WALK
            shares = shares and trials.rows[last].sample == sample
            shares = shares and work.lanes[SCALE, used - 1] == pending.scale
            if shares and model.derivation == TRELLIS:
                shares = links.set_of[shown[last, 0]] == links.set_of[shown[t, 0]]
            unlike = many_foils and used > 0 and trials.rows[last].width != trials.rows[t].width
            if unlike or (used == WIDTH and not shares):
                break
            used += not shares
            work.lanes[SCALE, used - 1], pending.lane = pending.scale, used - 1
            work.batch[progress.batch] = at
            progress.batch, at, last = progress.batch + 1, as_int(pending.next), t
        if not used:
            break
        _derive(memory, model, trials, used, many_foils)


@source_inlined
def derive_ahead(memory: Memory, model: Record, trials: Trials, start: int, end: int) -> int:
    """Fill in the chances of trials from `start`, until one teaches.

    Only forgetting happens between them, so each differs from the last by its scale alone. A list
    of trials holds only probes, or none.
    """
    short_loops()
    links, work = memory.links, memory.work
    scale, walks = links.state[0].scale, model.derivation == RANDOM_WALK
    probing, explains = trials.rows[start].kind == PROBE, work.progress[0].explain
    many_foils = probing and links.state[0].classes > trials.rows[start].width and not explains
    in_runs = many_foils and not (walks or follows_chains(model))
    by_set, origin = model.derivation == layout.BY_CATEGORY, as_int(-1)
    # Mostly it matters only whether there is a route, and then one search serves many samples.
    counts_hops = explains or model.theta_decay != layout.NO_DECAY or follows_chains(model)
    for clip in range(len(links.set_of)):
        work.batch[AHEAD + clip] = -1
    t, at = start, 0
    while t < end and at < AHEAD:
        trial, pending = trials.rows[t], work.pending[at]
        if trial.kind == FEEDBACK or trial.kind > PROBE:
            break
        following, origin = t + 1, -1 if counts_hops else origin
        if in_runs:
            origin = _find_routes(links, by_set, as_int(trial.sample), origin)
            following = _end_of_run(links, model, origin, trials, t, end)
        scale *= 1.0 if probing else 1.0 - model.gamma
        pending.lane, trial.reading = -1, math.nan
        direct = following == t + 1 and is_direct(links, trials, t)
        if direct:
            read_direct(links, model, scale, trials, t)
        if not direct or explains or (walks and trial.kind == TEST):
            origin = _find_routes(links, by_set, as_int(trial.sample), origin)
            nearest, place = _nearest(links, origin, trials, t), AHEAD + trial.sample
            if nearest == _FAR:
                guess(trials.chances, t, as_int(trial.width))
            else:
                pending.trial, pending.count, pending.scale = t, following - t, scale
                pending.hops, pending.next = 0 if direct else nearest, work.batch[place]
                work.batch[place] = at
        t, at = following, at + 1
    _derive_pending(memory, model, trials, many_foils)
    return t
