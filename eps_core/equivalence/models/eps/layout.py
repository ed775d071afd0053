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
WEIGHT, ABSORBS, LEAK, SETS_TO_GO = range(4)
SCALE, STEPS = range(2)  # rows of Work.lanes
PENDING = record(
    lane="i1",  # where a trial is being derived, or -1
    hops="i2",  # links from its sample to the nearest comparison
)
PROGRESS = record(
    cells="i8",  # of Work.cells that the walk fills
    explain="?",  # derive direct trials too, and always in logs
)
_CACHE_LINE = 64


class Work(NamedTuple):
    """Scratch space for derivations."""

    progress: Array  # PROGRESS, one item
    pending: Array  # PENDING, for each trial that is being worked out
    lanes: Array  # (2, WIDTH)
    clips: Array  # (4 × clips, WIDTH)
    cells: Array  # (clips², WIDTH): each link's probability, then what elimination adds
    later: Array  # (clips, clips + 2) uint16: by turn, the clip, a count, its remaining neighbours
    stop: Array


class Memory(NamedTuple):
    links: Links
    work: Work


def new_memory(clips: Clips, stop: Array) -> Memory:
    count = len(clips)
    work = Work(
        progress=np.zeros(1, PROGRESS),
        pending=np.empty(AHEAD, PENDING),
        lanes=_lane_rows(2),
        clips=_lane_rows(4 * count),
        cells=_lane_rows(count * count),
        later=np.empty((count, count + 2), np.uint16),
        stop=stop,
    )
    work.clips.fill(0)
    return Memory(new_links(clips, REST), work)


def _lane_rows(count: int) -> Array:
    """Rows that start on a cache line, so that no vector straddles two."""
    raw = np.empty(count * WIDTH + _CACHE_LINE // 8)
    start = -raw.__array_interface__["data"][0] % _CACHE_LINE // 8
    rows: Array = raw[start : start + count * WIDTH].reshape(count, WIDTH)
    return rows
