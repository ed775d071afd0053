"""The arrays that EPS's kernels work on."""

from typing import NamedTuple

import numpy as np

from eps_core.base.arrays import Array, record
from eps_core.base.lanes import WIDTH
from eps_core.equivalence.models.eps.links import Links, new_links
from eps_core.equivalence.stimuli import Clips

# The choices of the parameter table, in its order.
MAX_PRODUCT, BY_CATEGORY, TRELLIS, RANDOM_WALK = range(4)
NO_DECAY, LINEAR_DECAY, POWER_DECAY = range(3)
STANDARD, SOFTMAX = range(2)
REINFORCE_OTHERS, PUNISH = range(2)

REST = 1.0  # the weight that links fade to
AHEAD = 1024  # the most trials that are worked out in advance
# Rows of Work.clips come in blocks of one per clip.
WEIGHT, ABSORBS, LEAK, SETS_TO_GO, BLOCKS = range(5)
SCALE, STEPS = range(2)  # rows of Work.lanes
PENDING = record(
    scale="f8",  # of the links' gains, at its moment
    trial="i4", count="i4",  # several, if they are probes that differ only in their comparisons
    next="i2",  # the next one whose sample is the same clip, or -1
    lane="i1",  # where it is derived, or -1 if it need not be
    hops="i2",  # links to the nearest comparison, where that counts; 0 if it is direct
)  # fmt: skip
PROGRESS = record(
    batch="i8",  # how much of Work.batch is in the lanes
    cells="i8",  # of Work.cells that the walk fills
    summed="?",  # Work.gains, Work.sums and the sets that are joined are up to date
    explain="?",  # derive direct trials too, and always in logs
)
CHAINING = record(
    first="i8", next="i8", ready="i8",  # the trials whose derivations are in hand
    # Of the last trial without feedback:
    load="f8", steps="i8", theta="f8",
    credit="f8", odds="f8",  # the practice and the odds that its chain's end gets, if chosen
    end="i8",  # that clip, or -1
    remembered="?",  # a direct link answered it
    fresh="?",  # nothing has been taught since
)  # fmt: skip
SUM = record(count="f8", total="f8")  # of links, and of their gains
SET = record(
    joined="i8",  # a bit for each set that it has links into
    improved="i8",  # a bit for each member that has a better product to pass on
)  # fmt: skip
STOP = record(clip="i2", before="i2")  # where a chain arrives in a set, and the set before
_CACHE_LINE = 64


class Work(NamedTuple):
    """Scratch space for derivations."""

    progress: Array  # PROGRESS, one item
    pending: Array  # PENDING, for each trial that is being worked out
    batch: Array  # (AHEAD + clips,) the pending ones in the lanes, then each sample's first
    lanes: Array  # (2, WIDTH)
    clips: Array  # (BLOCKS × clips + 2 × classes, WIDTH)
    cells: Array  # (clips² + 1, WIDTH): each link's probability, then what elimination adds
    gains: Array  # (clips, clips): h − rest, by target and source; NaN where there is no link
    sums: Array  # (clips, sets) SUM: of a clip's links into each set, or of all under set 0
    sets: Array  # SET
    later: Array  # (clips, clips + 2) uint16: by turn, the clip, a count, its remaining neighbours
    arrivals: Array  # (2, clips, clips): see arrivals.py
    stop: Array


class Chains(NamedTuple):
    """What holding a chain and learning in tests need to know."""

    state: Array  # CHAINING, one item
    meaningful: Array  # (clips,) bool
    taught: Array  # (clips, sets) bool: it has been a sample for that set, with feedback
    practice: Array  # (clips, clips): at 1 a relation has become direct
    reached: Array  # (clips, sets) STOP: each sample's chains, as a tree of sets
    queue: Array  # (sets,)


class Memory(NamedTuple):
    links: Links
    work: Work
    chains: Chains


def new_memory(clips: Clips, stop: Array) -> Memory:
    count = len(clips)
    work = Work(
        progress=np.zeros(1, PROGRESS),
        pending=np.empty(AHEAD, PENDING),
        batch=np.empty(AHEAD + count, np.int16),
        lanes=_lane_rows(2),
        clips=_lane_rows(BLOCKS * count + 2 * clips.classes),
        cells=_lane_rows(count * count + 1),
        gains=np.empty((count, count)),
        sums=np.empty((count, len(clips.sets)), SUM),
        sets=np.zeros(len(clips.sets), SET),
        later=np.empty((count, count + 2), np.uint16),
        arrivals=np.empty((2, count, count)),
        stop=stop,
    )
    work.clips[: BLOCKS * count] = 0
    chains = Chains(
        state=np.zeros(1, CHAINING),
        meaningful=np.array([stimulus in clips.meaningful for stimulus in clips.stimuli]),
        taught=np.empty((count, len(clips.sets)), np.bool_),
        practice=np.empty((count, count)),
        reached=np.empty((count, len(clips.sets)), STOP),
        queue=np.empty(len(clips.sets), np.int16),
    )
    return Memory(new_links(clips, REST), work, chains)


def _lane_rows(count: int) -> Array:
    """Rows that start on a cache line, so that no vector straddles two."""
    raw = np.empty(count * WIDTH + _CACHE_LINE // 8)
    start = -raw.__array_interface__["data"][0] % _CACHE_LINE // 8
    rows: Array = raw[start : start + count * WIDTH].reshape(count, WIDTH)
    return rows
