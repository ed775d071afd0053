"""The arrays that kernels work in, since they allocate none themselves."""

import numpy as np

from eps_core.base.lanes import WIDTH
from eps_core.equivalence.engine.kernels.layout import (
    LINK,
    PLACE,
    STATE,
    TRIAL,
    Array,
    Log,
    Memory,
    Trials,
    Work,
)
from eps_core.equivalence.stimuli import Clips

_CACHE_LINE = 64


def new_flag() -> Array:
    """Set item 0 to stop the kernels that were given it."""
    return np.zeros(1, np.uint8)


def new_memory(clips: Clips, stop: Array | None = None) -> Memory:
    count = len(clips)
    state = np.zeros(1, STATE)
    state["classes"] = clips.classes
    return Memory(
        state=state,
        gain=np.empty((count, count)),
        linked=np.empty((count, count), np.bool_),
        set_of=np.arange(count, dtype=np.uint16) // clips.classes,
        first_link=np.empty(count + 1, np.uint32),
        links=np.empty(count * count, LINK),
        first_in_group=np.empty(count * len(clips.sets) + 1, np.uint32),
        hops=np.empty((count + len(clips.sets), count), np.int16),
        queue=np.empty(count, np.uint16),
        stop=new_flag() if stop is None else stop,
    )


def new_work(clips: Clips) -> Work:
    count = len(clips)
    work = Work(
        lanes=_lane_rows(2),
        clips=_lane_rows(4 * count),
        cells=_lane_rows(count * count),
        cell_of=np.empty((count, count), np.int32),
        later=np.empty((count, count + 2), np.uint16),
        matrices=np.empty((4, count, count)),
    )
    work.clips.fill(0)
    return work


def new_trials(count: int, width: int) -> Trials:
    return Trials(
        np.zeros(count, TRIAL), np.zeros((count, width), np.uint16), np.zeros((count, width))
    )


def new_log(room: int, width: int, skip: int = 0) -> Log:
    """Room for so many steps, after the first `skip`."""
    return Log(np.array([1 - skip]), np.zeros(room + 1, PLACE), new_trials(room + 1, width))


def _lane_rows(count: int) -> Array:
    """Rows that start on a cache line, so that no vector straddles two."""
    raw = np.empty(count * WIDTH + _CACHE_LINE // 8)
    start = -raw.__array_interface__["data"][0] % _CACHE_LINE // 8
    rows: Array = raw[start : start + count * WIDTH].reshape(count, WIDTH)
    return rows
